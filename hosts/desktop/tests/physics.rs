//! What a script cannot see of physics from the inside, and the example that uses it.

mod support;

use support::{example, example_folder, host, run, run_script, tests_folder};

#[test]
fn an_error_in_a_collision_handler_names_its_line_and_the_world_goes_on() {
    let script = "
        local world = MOAIBox2DWorld.new()
        world:addBody(MOAIBox2DBody.STATIC):addCircle(0, 0, 1):setSensor()
        local ball = world:addBody(MOAIBox2DBody.DYNAMIC, -3, 0)
        ball:addCircle(0, 0, 1):setCollisionHandler(function() error 'ouch' end, MOAIBox2DArbiter.BEGIN)
        ball:setLinearVelocity(10, 0)
        world:start()
        MOAICoroutine.new():run(function()
          repeat coroutine.yield() until ball:getPosition() > 5
          print 'far side'
        end)";
    let outcome = run_script(script, &["--headless", "--frames", "60"]);
    assert!(outcome.stderr.contains("main.lua:5: ouch"), "{outcome:?}");
    assert_eq!((outcome.stdout.as_str(), outcome.status), ("far side\n", Some(1)));
}

#[test]
fn a_body_that_overflows_is_stopped_and_reported() {
    let script = "
        local world = MOAIBox2DWorld.new()
        local speck = world:addBody(MOAIBox2DBody.DYNAMIC)
        speck:setMassData(1e-30, 1e-30)
        speck:setAngularVelocity(1e15)
        world:addRevoluteJoint(world:addBody(MOAIBox2DBody.STATIC), speck, 1e6, 1e6)
        world:start()
        MOAICoroutine.new():run(function()
          for _ = 1, 5 do coroutine.yield() end
          print(speck:getPosition())
        end)";
    let outcome = run_script(script, &["--headless", "--frames", "10"]);
    assert_eq!(outcome.stderr.matches("overflowed").count(), 1, "{outcome:?}");
    assert_eq!((outcome.stdout.as_str(), outcome.status), ("0\t0\n", Some(0)));
}

#[test]
fn extreme_values_leave_the_bodies_of_solver_3_finite() {
    let script = "
        local world = MOAIBox2DWorld.new()
        world:setSolver(3)
        world:setGravity(0, -math.huge)
        local ground, speck = world:addBody(MOAIBox2DBody.STATIC), world:addBody(MOAIBox2DBody.DYNAMIC)
        ground:addRect(-1e6, -1e6, 1e6, 0)
        speck:addCircle(0, 0, 1)
        speck:setMassData(1e-30, 1e-30)
        world:addRevoluteJoint(ground, speck, 1e6, 1e6)
        world:start()
        MOAICoroutine.new():run(function()
          for _ = 1, 5 do
            speck:applyForce(math.huge, math.huge, -1e6, 1e6)
            coroutine.yield()
          end
          print(speck:getPosition())
        end)";
    let outcome = run_script(script, &["--headless", "--frames", "10"]);
    assert_eq!(outcome.stderr.matches("overflowed").count(), 1, "{outcome:?}");
    assert_eq!((outcome.stdout.as_str(), outcome.status), ("0\t0\n", Some(0)));
}

#[test]
fn the_example_can_be_lost_and_won() {
    let game = example_folder("topple");
    let flags = ["--headless", "--strict", "--frames", "100000", "--dir"];
    let outcome = run(host().args(flags).arg(&game).arg(game.join("main.lua")).arg(tests_folder().join("topple.lua")));
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str(), outcome.status), ("won\n", "", Some(0)));
}

#[test]
fn the_example_draws_without_a_warning() {
    example("topple", host().args(["--offscreen", "--frames", "5"]));
}
