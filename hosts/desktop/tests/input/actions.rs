use moai_sim::controls::PadControl::{A, DpadUp, LeftX, LeftY, RightTrigger};
use moai_sim::input::{InputEvent, MouseButton};

use crate::player::{Player, pad, press, release};

#[test]
fn an_action_is_down_while_any_of_its_sources_is() {
    let click = |down| InputEvent::Button { button: MouseButton::Left, down };
    let mut game = Player::new("c = input.new { jump = { 'space', 'mouse:left', 'pad:a' } }");
    game.step([press("space")]).sees("state(c, 'jump'), input.pressed 'space'", "pressed,down true");
    game.step([click(true), release("space")]).sees("state(c, 'jump'), input.released 'space'", "down true");
    game.step([pad(2, A, 1.0), click(false)]).sees("state(c, 'jump'), input.down 'space'", "down false");
    game.step([pad(2, A, 0.0)]).sees("state(c, 'jump')", "released");
    game.step([press("space"), release("space")]).sees("state(c, 'jump')", "pressed,released");
    game.wait(1).sees("state(c, 'jump')", "");
}

#[test]
fn axes_and_vectors_follow_the_strongest_source() {
    let mut game = Player::new(
        "c = input.new({ move = { 'arrows', 'pad:leftstick', 'pad:dpad' }, gas = 'pad:righttrigger', turn = 'q/e' },
          { deadZone = 0.2 })",
    );
    game.step([press("left"), press("up")]).sees("c:axis 'move', c:vector 'move'", "-1 -0.7071 0.7071");
    game.step([press("right"), pad(1, LeftX, 0.6)]).sees("c:axis 'move', c:vector 'move'", "0.5 0 1");
    game.step(["left", "right", "up"].map(release)).sees("c:vector 'move'", "0.5 0");
    game.step([pad(1, LeftX, -0.1), pad(1, LeftY, -0.1)]).sees("c:axis 'move', c:vector 'move'", "0 0 0");
    game.step([pad(1, LeftX, -0.36), pad(1, LeftY, -0.48)]).sees("c:vector 'move'", "-0.3 -0.4");
    game.step([pad(1, DpadUp, 1.0)]).sees("c:vector 'move'", "0 1");
    game.step([pad(1, RightTrigger, 0.6), press("q")]).sees("c:axis 'gas', c:axis 'turn'", "0.5 -1");
    game.step([pad(1, RightTrigger, 7.0), pad(1, LeftX, f32::NAN)]).sees("c:axis 'gas', c:axis 'move'", "1 0");
}

#[test]
fn a_trigger_near_half_way_does_not_chatter() {
    let mut game = Player::new("c = input.new { fire = 'pad:righttrigger' }");
    for (value, state) in [(0.45, ""), (0.55, "pressed,down"), (0.45, "down"), (0.55, "down"), (0.3, "released")] {
        game.step([pad(1, RightTrigger, value)]).sees("state(c, 'fire')", state);
    }
}

#[test]
fn a_chord_needs_all_its_keys() {
    let mut game = Player::new("c = input.new { save = 'ctrl+s', zoom = 'ctrl+plus' }");
    game.step([press("s"), release("s"), press("rctrl")]).sees("state(c, 'save')", "");
    game.step([press("lctrl"), release("rctrl"), press("s")]).sees("state(c, 'save')", "pressed,down");
    game.step([press("plus"), release("lctrl")])
        .sees("state(c, 'save'), state(c, 'zoom')", "released pressed,released");
}

#[test]
fn wasd_is_in_the_same_place_on_every_keyboard() {
    let key = |typed: char, place: char| {
        [
            InputEvent::KeyPlace { code: typed.into(), place: place.into() },
            InputEvent::Key { code: typed.into(), down: true },
        ]
    };
    let mut game = Player::new("c = input.new { move = 'wasd' } watch 'press'");
    game.step(key('z', 'w')).noted("press z").sees("input.down 'w', c:vector 'move'", "false 0 1");
    game.step(key('к', 'r')).noted("press r");
    // This letter has the code of F9.
    game.step(key('ł', ';')).noted("press ł").sees("input.down 'f9', input.down 'ł'", "false true");
}

#[test]
fn each_player_has_a_pad() {
    let mut game =
        Player::new("one, two = input.new({ go = 'pad:a' }, { pad = 1 }), input.new({ go = 'pad:a' }, { pad = 2 })");
    game.step([pad(2, A, 1.0)]).sees("one:down 'go', two:down 'go'", "false true");
    game.sees("input.down 'pad:a', input.down('pad:a', 1), input.pressed('pad:a', 2)", "true false true");
    game.run("two:setPad(3)").sees("state(two, 'go')", "pressed,released");
    game.step([pad(3, A, 1.0)]).sees("state(two, 'go')", "pressed,down");
}

#[test]
fn the_wheel_is_held_for_a_step_at_each_notch() {
    let turn = |delta| InputEvent::Wheel { delta };
    let mut game = Player::new("c = input.new { zoom = 'mouse:wheel' } watch 'press'");
    game.step([turn(-1.0), turn(-1.0)])
        .noted("press mouse:wheel-down; press mouse:wheel-down")
        .sees("c:axis 'zoom'", "-1");
    game.step([turn(0.6)]).sees("c:axis 'zoom'", "0");
    game.step([turn(0.6)]).noted("press mouse:wheel-up").sees("c:axis 'zoom'", "1");
}

#[test]
fn a_key_that_is_held_when_its_action_comes_into_force_does_not_fire_it() {
    let mut game = Player::new(
        "c = input.new { jump = 'space' }
        c:onPress('jump', function() note 'jump' end)
        c:onRelease('jump', function() note 'land' end)
        stop = input.on('press', function(source) c:bind('jump', source) stop() end)",
    );
    game.step([press("j"), press("k")]).noted("").sees("state(c, 'jump'), unpack(c:bindings().jump)", " j");
    game.step([release("j"), press("j")]).noted("jump");
    game.run("c:setEnabled(false)").noted("land").sees("c:axis 'jump'", "0");
    game.step([release("j"), press("j")]).run("c:setEnabled(true)").step([release("k")]).noted("");
    game.step([release("j"), press("j")]).noted("jump");
}

#[test]
fn handlers_run_while_the_root_action_is_swapped_and_keep_their_controls_alive() {
    let mut game = Player::new(
        "local playing, paused = MOAIActionMgr.getRoot(), MOAIAction.new()
        input.new { pause = 'p' }:onPress('pause', function()
          MOAIActionMgr.setRoot(MOAIActionMgr.getRoot() == playing and paused or playing)
        end)
        steps = 0
        MOAICoroutine.new():run(function() while true do coroutine.yield() steps = steps + 1 end end)
        collectgarbage()",
    );
    game.wait(2).step([press("p"), release("p")]).wait(10).sees("steps, input.pressed 'p'", "2 false");
    game.step([press("p")]).wait(1).sees("steps", "4");
}

#[test]
fn handlers_run_in_a_fixed_order() {
    let mut game = Player::new(
        "for number = 1, 5 do
          local c = input.new { b = 'x', a = 'x' }
          c:onPress('b', function() note(number) end)
          c:onPress('a', function() note(c:down 'b') end)
        end",
    );
    game.step([press("x")]).noted("true; 1; true; 2; true; 3; true; 4; true; 5");
}

#[test]
fn mistakes_are_named_at_the_line_that_made_them() {
    let mut game = Player::new("c = input.new { jump = 'space', fire = {} }");
    for (code, message) in [
        (
            "input.new { go = 'Space' }",
            r#"action "go": there is no key, button or gesture "Space"; did you mean "space"?"#,
        ),
        (
            "c:bind('jump', 'return')",
            r#"action "jump": there is no key, button or gesture "return"; did you mean "enter"?"#,
        ),
        ("input.down 'start'", r#"down: there is no key, button or gesture "start"; did you mean "pad:start"?"#),
        ("input.down 'wasd'", r#"down: "wasd" has several directions, and one is expected"#),
        ("c:bind('jump', 'a/')", r#"action "jump": there is no key, button or gesture """#),
        ("c:bind('jump', 'a/b/c')", r#"action "jump": "a/b/c" has 3 directions, and a binding has 1, 2 or 4"#),
        ("c:bind('jump', { key = 'a' })", r#"action "jump": a string or a list of strings is expected"#),
        ("c:down 'jmup'", r#"there is no action "jmup"; there are: fire, jump"#),
        ("c.down 'jump'", "'down' is a method of controls; call it with a colon"),
        ("c:setPad(0)", "bad argument #1 to 'setPad' (a pad's number expected, got 0)"),
        (
            "input.new({}, { deadzone = 0 })",
            r#"bad argument #2 to 'new' ("pad" or "deadZone" expected, got "deadzone")"#,
        ),
        ("input.on('tap')", "bad argument #2 to 'on' (function expected, got nil)"),
    ] {
        game.is_refused(code, message);
    }
    game.step([press("space")]).sees("c:down 'jump'", "true");
}
