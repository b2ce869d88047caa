//! Plays `examples/belt`.

use moai_sim::controls::PadControl;
use moai_sim::input::InputEvent;
use moai_sim::touch::TouchPhase::{Down, Move, Up};

use crate::player::{Player, pad, press, release, touch};
use crate::support::{example, example_folder, host, pictures};

/// Its world is in `world`, and `ship()` gives where the ship is. Its overlay is half the size of the canvas.
fn belt() -> Player {
    let code = r#"
        math.randomseed(1)
        local ecs = require "moai.ecs"
        local newWorld = ecs.newWorld
        function ecs.newWorld() world = newWorld() return world end
        function ship() return world:query("ship"):first():getLoc() end
        local model = require "moai.model"
        local load = model.load
        function model.load(name) return load((package.path:gsub("%?.*", name))) end
        require "main""#;
    let mut game =
        Player::without_module(&format!("package.path = [[{}/?.lua]] {code}", example_folder("belt").display()));
    game.wait(1);
    game
}

#[test]
fn the_ship_is_flown_with_keys_a_pad_and_the_overlay() {
    let ways: [&[InputEvent]; 3] = [
        &[press("right"), press("space")],
        &[pad(1, PadControl::LeftX, 1.0), pad(1, PadControl::A, 1.0)],
        &[
            touch(1, Down, 450, 200),
            touch(1, Up, 450, 200),
            touch(2, Down, 150, 400),
            touch(2, Move, 300, 400),
            touch(3, Down, 830, 472),
        ],
    ];
    for events in ways {
        let mut game = belt();
        game.step(events.iter().cloned()).wait(20);
        game.sees("ship() > 5, world:query('bolt'):count() > 0", "true true");
    }
}

#[test]
fn pausing_holds_the_ship_and_three_rocks_end_the_flight() {
    let mut game = belt();
    game.step([press("p"), release("p")]).step([press("left")]).wait(5).sees("(ship())", "0");
    game.step([press("p"), release("p")]).wait(5).sees("ship() < 0", "true");
    for again in [[press("enter"), release("enter")], [touch(1, Down, 450, 200), touch(1, Up, 450, 200)]] {
        for _ in 0..3 {
            game.run("world:query('rock', 'near'):first():setLoc(ship())").wait(1);
        }
        game.sees("world:query('ship'):count()", "0").step(again).sees("world:query('ship'):count()", "1");
    }
}

#[test]
fn rocks_are_drawn_at_every_level() {
    let folder = tempfile::tempdir().unwrap();
    let screenshot = folder.path().join("belt.png");
    let press_l = "local input = require 'moai.input' local new = input.new function input.new(actions)
        local controls, isNew = new(actions), true
        function controls:pressed(name) if name == 'levels' and isNew then isNew = false return true end end
        return controls
    end";
    example("belt", host().args(["--offscreen", "--frames", "5", "-s", press_l, "--screenshot"]).arg(&screenshot));
    let picture = pictures::open(&screenshot);
    let count = |tint: fn(f32, f32, f32) -> bool| {
        picture.pixels().filter(|pixel| tint(pixel[0].into(), pixel[1].into(), f32::from(pixel[2]) + 10.0)).count()
    };
    let green = count(|r, g, b| g > 2.0 * r && g > 2.0 * b);
    let yellow = count(|r, g, b| r > g && g > 2.0 * b);
    let red = count(|r, g, b| r > 2.5 * g && r > 2.0 * b);
    assert!(green > 500 && yellow > 500 && red > 500, "{green} {yellow} {red}");
}
