//! The window is as large as the overlay's canvas, unless a test changes it.

use moai_sim::input::{InputEvent, Insets, MouseButton};
use moai_sim::touch::TouchPhase::{Cancel, Down, Move, Up};

use crate::player::{Player, press, touch};
use crate::support::{folder_with, host, pictures, run};

const WATCH_MOUSE: &str =
    "device.mouseLeft:setCallback(function(down) note('left', down, device.pointer:getLoc()) end)";
const A: (i32, i32) = (1660, 945);

fn tap((x, y): (i32, i32)) -> [InputEvent; 2] {
    [touch(9, Down, x, y), touch(9, Up, x, y)]
}

/// With the overlay up.
fn gamepad(code: &str) -> Player {
    let mut game = Player::new("c = input.new { move = 'pad:leftstick', jump = 'pad:a' }");
    game.step(tap((900, 500))).wait(1).run(code);
    game
}

#[test]
fn a_game_without_the_module_gets_no_clicks_from_touches() {
    let mut game = Player::without_module(WATCH_MOUSE);
    game.step(tap(A)).wait(1).noted("").sees("device.pointer:getLoc()", "0 0");
    assert!(!game.runtime.controls().overlay.is_shown());
}

#[test]
fn a_tap_clicks_for_one_step_and_taps_count_on() {
    let mut game = Player::new(&format!("{WATCH_MOUSE} watch 'tap'"));
    game.step([touch(1, Down, 100, 200)]).wait(10).sees("input.down 'touch:finger', input.pointer()", "true 100 200");
    game.step([touch(1, Up, 105, 200)]).noted("left true 105 200; tap 105 200 1");
    game.sees("input.pressed 'touch:tap', input.down 'mouse:left', input.lastDevice()", "true true touch");
    game.step(tap((110, 200))).noted("left false 105 200; left true 110 200; tap 110 200 2");
    game.wait(30).step(tap((110, 200))).noted("left false 110 200; left true 110 200; tap 110 200 1");
}

#[test]
fn an_action_for_both_a_finger_and_the_mouse_is_pressed_once_by_a_tap() {
    let mut game =
        Player::new("input.new { go = { 'touch:finger', 'mouse:left' } }:onPress('go', function() note 'go' end)");
    game.step(tap(A)).wait(2).noted("go");
}

#[test]
fn a_drag_pans_and_never_clicks_even_if_it_comes_back() {
    let mut game = Player::new(&format!("{WATCH_MOUSE} watch('tap', 'pan', 'swipe', 'longPress')"));
    game.step([touch(1, Down, 100, 100), touch(1, Move, 110, 100)]).noted("");
    game.step([touch(1, Move, 150, 100)]).noted("pan begin 100 100 0 0; pan move 150 100 50 0");
    game.wait(60).sees("input.pointer()", "150 100");
    game.step([touch(1, Up, 100, 100)]).wait(1).noted("pan move 100 100 -50 0; pan end 100 100 0 0");
}

#[test]
fn a_long_press_comes_after_half_a_second_of_steps_and_does_not_click() {
    let mut game = Player::new(&format!("{WATCH_MOUSE} watch('tap', 'longPress')"));
    game.step([touch(1, Down, 100, 100)]).wait(28).noted("").wait(3).noted("longPress 100 100");
    game.wait(60).step([touch(1, Up, 100, 100)]).wait(1).noted("");
}

#[test]
fn a_swipe_is_a_drag_that_is_fast_when_it_lifts() {
    let mut game = Player::new("watch 'swipe' c = input.new { next = 'touch:swipe-up' }");
    for ((x, y), direction) in [((1, 0), "right"), ((-1, 0), "left"), ((0, 1), "down"), ((0, -1), "up")] {
        game.step([touch(1, Down, 500, 500)]).wait(100);
        (1..5).for_each(|step| _ = game.step([touch(1, Move, 500 + 40 * step * x, 500 + 40 * step * y)]));
        game.step([touch(1, Up, 500 + 200 * x, 500 + 200 * y)]).noted(&format!("swipe {direction} 500 500"));
    }
    game.sees("state(c, 'next')", "pressed,down");
    game.step([touch(1, Down, 500, 500), touch(1, Move, 900, 500)]).wait(10).step([touch(1, Up, 900, 500)]).noted("");
}

#[test]
fn a_second_finger_turns_a_pan_into_a_pinch() {
    let mut game = Player::new("watch('tap', 'pan', 'pinch', 'swipe')");
    game.step([touch(1, Down, 50, 100), touch(1, Move, 100, 100)]).noted("pan begin 50 100 0 0; pan move 100 100 50 0");
    game.step([touch(2, Down, 200, 100)]).noted("pan cancel 100 100 0 0; pinch begin 150 100 1");
    game.step([touch(2, Move, 300, 100), touch(3, Down, 0, 0), touch(3, Up, 9, 9)]).noted("pinch move 200 100 2");
    game.step([touch(1, Up, 100, 100), touch(2, Up, 900, 100)]).noted("pinch end 200 100 1");
    game.step([touch(1, Down, 0, 0), touch(2, Down, 20, 0), touch(1, Cancel, 0, 0), touch(2, Up, 20, 0)]);
    game.noted("pinch begin 10 0 1; pinch cancel 10 0 1").sees("input.down 'touch:finger'", "false");
}

#[test]
fn the_stick_centres_under_the_thumb_and_keeps_its_finger() {
    let mut game = gamepad("watch('tap', 'pan') device.touch = MOAITouchSensor.new() device.touch:setCallback(note)");
    // X11 sends the first of these.
    game.step([InputEvent::Pointer { x: 600, y: 700 }, touch(1, Down, 600, 700)]).sees("c:vector 'move'", "0 0");
    game.step([touch(1, Move, 600, 560)]).sees("c:vector 'move'", "0 1");
    game.step([touch(1, Move, 600 + 1200, 700 + 900)]).sees("c:vector 'move'", "0.8 -0.6");
    game.step([touch(1, Move, A.0, A.1)]).sees("c:down 'jump', input.pointer()", "false 900 500");
    game.step([touch(2, Down, A.0, A.1), touch(2, Move, 0, 0)])
        .sees("c:down 'jump', input.down('pad:a', 1)", "true true");
    game.step(tap((300, 800))).noted("0 0 300 800 1; 2 0 300 800 1; tap 300 800 1");
    game.step([touch(1, Up, 0, 0)]).sees("c:down 'jump', c:vector 'move'", "true 0 0");
    game.step([touch(2, Cancel, 0, 0)]).sees("c:down 'jump', #input.pads()", "false 0");
}

#[test]
fn a_finger_that_starts_elsewhere_never_presses_a_button() {
    let mut game = gamepad("watch 'press'");
    game.step([touch(1, Down, 1200, 500), touch(1, Move, A.0, A.1)]).noted("press touch:finger");
}

#[test]
fn the_overlay_comes_with_a_touch_and_goes_with_a_key() {
    let mut game = Player::new("c = input.new { jump = 'pad:a' } watch 'tap'");
    game.step(tap(A)).noted("tap 1660 945 1").sees("state(c, 'jump')", "");
    game.step([touch(1, Down, A.0, A.1)]).sees("state(c, 'jump')", "pressed,down");
    game.step([press("x"), touch(1, Up, A.0, A.1)]).sees("state(c, 'jump')", "released");
    assert!(!game.runtime.controls().overlay.is_shown());
    assert!(!Player::new("input.new { jump = 'space' }").step(tap(A)).runtime.controls().overlay.is_shown());
    game.step([InputEvent::TouchControls { shown: false }]).wait(30).step(tap(A)).step(tap(A));
    game.noted("tap 1660 945 1; tap 1660 945 2");
}

#[test]
fn a_game_chooses_the_controls() {
    let mut game = gamepad("watch('press', 'release')");
    game.step(
        [(1785, 820), (1535, 820), (1660, 695), (960, 76)]
            .into_iter()
            .zip(1..)
            .map(|((x, y), id)| touch(id, Down, x, y)),
    );
    game.noted("press pad:b 1; press pad:x 1; press pad:y 1; press pad:start 1");
    game.run("input.setTouchControls { 'pad:x', 'pad:y', 'pad:start' }").wait(1).noted("release pad:b 1");
    game.step([touch(5, Down, A.0, A.1)]).noted("press touch:finger");
    game.is_refused(
        "input.setTouchControls { 'a' }",
        "bad argument #1 to 'setTouchControls' \
         (any of pad:leftstick, pad:a, pad:b, pad:x, pad:y, pad:start expected, got \"a\")",
    );
}

#[test]
fn the_controls_keep_to_the_corners_of_the_window_and_not_of_the_picture() {
    let mut game = gamepad("c:onPress('jump', function() note 'jump' end)");
    game.step([InputEvent::WindowShape { width: 5840, height: 2160 }]).step(tap((A.0 + 500, A.1))).noted("jump");
    // Upright, the picture is 1920 wide and the canvas 1080.
    game.step([InputEvent::WindowShape { width: 1080, height: 1920 }]).step(tap((1458, 2007))).noted("jump");
}

#[test]
fn on_a_phone_the_controls_work_from_the_first_touch_and_keep_to_the_safe_area() {
    let mut game = Player::new("input.new { jump = 'pad:a' }:onPress('jump', function() note 'jump' end)");
    game.step([InputEvent::TouchScreen]).step(tap(A)).noted("jump");
    game.run("window = require 'moai.window' window.on('change', function() note(window.getSafeArea()) end)");
    let insets = InputEvent::Insets(Insets { left: 100, top: 20, right: 500, bottom: 40 });
    game.step([insets]).noted("100 20 1420 1040").step(tap(A)).noted("").step(tap((A.0 - 500, A.1 - 40))).noted("jump");
    // Twice the pixels, and bars of 200 pixels at the sides, which hold the cutout at the left.
    game.step([InputEvent::WindowShape { width: 4240, height: 2160 }]).sees("window.getSafeArea()", "0 10 1770 1060");
}

#[test]
fn with_the_flag_the_mouse_is_a_finger_in_any_game() {
    let mut game = Player::without_module(&format!("{WATCH_MOUSE} device.joystick = MOAIJoystickSensor.new()"));
    let (to, button) =
        (|x, y| InputEvent::Pointer { x, y }, |down| InputEvent::Button { button: MouseButton::Left, down });
    game.step([InputEvent::TouchControls { shown: true }, to(200, 800), button(true), to(270, 800)]);
    game.sees("device.joystick:getVector()", "0.5 0").step([button(false), to(900, 300)]);
    game.sees("device.pointer:getLoc()", "0 0").step([button(true), button(false)]).noted("left true 900 300");
}

#[test]
fn the_overlay_is_drawn_over_the_picture_and_leaves_no_mark_on_it() {
    let script = "MOAISim.openWindow('test', 480, 270)
        MOAIGfxDevice.setClearColor(0, 0, 1, 1)
        MOAICoroutine.new():run(function()
          for _ = 1, 2 do coroutine.yield() end
          MOAIGfxDevice.setClearColor()
          local image = MOAIImage.new()
          MOAIRenderMgr.grabNextFrame(image, function() print(MOAIRenderMgr.getPerformanceDrawCount(), image:getRGBA(62, 207)) end)
        end)";
    let folder = folder_with(&[("main.lua", script.as_bytes())]);
    let draw = |flag, frames| {
        let outcome =
            run(host().current_dir(&folder).args(["--offscreen", "--screenshot", "a.png", flag, "--frames", frames]));
        assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("0\t0\t0\t1\t1\n", ""));
        pictures::open(&folder.path().join("a.png"))
    };
    let (shown, hidden) = (draw("--touch-controls", "4"), draw("--no-touch-controls", "4"));
    assert!(hidden.pixels().all(|pixel| pixel.0 == [0, 0, 255]));
    assert_eq!((shown.dimensions(), shown.get_pixel(240, 135).0), ((480, 270), [0, 0, 255]));
    assert!(shown.get_pixel(62, 207).0[0] > 60, "the stick's knob");
    assert!(matches!(shown.get_pixel(383, 205).0, [90..=115, 150..=185, 240..=255]), "the middle of the X");
    assert!(shown == draw("--touch-controls", "20"));
}
