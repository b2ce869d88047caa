use moai_sim::controls::PadControl::{A, LeftX, LeftY};
use moai_sim::input::InputEvent;

use crate::player::{Player, pad, press, release};

#[test]
fn keys_repeat_and_text_is_apart_from_them() {
    let mut game = Player::new("watch('press', 'release', 'key', 'text', 'compose')");
    game.step([press("backspace"), InputEvent::KeyRepeat { code: 8 }, release("backspace")]);
    game.noted("press backspace; key backspace false; key backspace true; release backspace");
    game.step([InputEvent::Composition { text: "にほ".into() }, InputEvent::Text { text: "日本".into() }]);
    game.noted("compose にほ; text 日本");
    game.run("input.beginTextEntry(10, 20)");
    assert_eq!(game.runtime.controls().requests.text_entry, Some(glam::ivec2(10, 20)));
    assert_eq!(game.run("input.endTextEntry()").runtime.controls().requests.text_entry, None);
}

#[test]
fn the_key_that_opens_a_text_field_does_not_type_into_it() {
    let mut game = Player::new("watch 'text' input.new { chat = 't' }:onPress('chat', input.beginTextEntry)");
    let key = || [press("t"), InputEvent::Text { text: "t".into() }, release("t")];
    game.step(key()).noted("").step(key()).noted("text t");
}

#[test]
fn pads_come_and_go_and_let_go_of_their_buttons() {
    let plug = |pad, name: &str| InputEvent::PadConnected { pad, name: name.into() };
    let mut game = Player::new("watch('padConnect', 'padDisconnect', 'press', 'release')");
    game.step([plug(1, "Red"), plug(2, "Blue"), pad(1, A, 1.0), pad(1, LeftX, -1.0), pad(1, LeftX, 1.0)]);
    game.noted(
        "padConnect 1 Red; padConnect 2 Blue; press pad:a 1; \
         press pad:leftstick-left 1; release pad:leftstick-left 1; press pad:leftstick-right 1",
    );
    game.step([InputEvent::PadDisconnected { pad: 1 }]);
    game.noted("release pad:a 1; release pad:leftstick-right 1; padDisconnect 1");
    game.sees("#input.pads(), input.pads()[1].number, input.pads()[1].name, input.lastDevice()", "1 2 Blue pad");
}

#[test]
fn pads_are_looked_for_only_when_a_game_has_a_use_for_them() {
    let asks = |code| Player::new(code).runtime.controls().requests.pads;
    assert!(!asks("input.new { jump = 'space' } input.on('text', print)"));
    assert!(asks("input.new { jump = 'pad:a' }") && asks("input.pads()") && asks("MOAIJoystickSensor.new()"));
}

#[test]
fn pads_rest_while_the_window_is_out_of_focus() {
    let mut game = Player::new("watch('focus', 'press', 'release')");
    game.step([pad(1, A, 1.0), InputEvent::Focus { focused: false }])
        .noted("press pad:a 1; release pad:a 1; focus false");
    game.step([pad(1, A, 0.0), pad(1, LeftY, 1.0)]).sees("input.hasFocus()", "false");
    game.step([InputEvent::Focus { focused: true }]).noted("press pad:leftstick-up 1; focus true");
}

#[test]
fn the_joystick_sensor_follows_the_left_stick_that_leans_furthest() {
    let mut game =
        Player::without_module("device.joystick = MOAIJoystickSensor.new() device.joystick:setCallback(note)");
    game.step([pad(1, LeftX, 0.5), pad(1, A, 1.0), pad(2, LeftX, 0.1), pad(2, LeftY, 1.0)]).noted("0.5 0; 0.1 -1");
    game.step([InputEvent::PadDisconnected { pad: 2 }, pad(1, LeftX, 0.0)]).noted("0 -1; 0.5 0; 0 0");
}

#[test]
fn a_game_that_listens_lays_itself_out() {
    let mut game = Player::new("");
    assert!(!game.runtime.handles_resize());
    assert!(game.run("stop = input.on('resize', note)").runtime.handles_resize());
    game.step([InputEvent::Resize { width: 300, height: 200 }]).noted("300 200");
    assert!(!game.run("stop() stop()").runtime.handles_resize());
}

#[test]
fn a_close_handler_can_keep_the_window_open() {
    let mut game = Player::new("input.on('close', function() return isSaved end) watch 'close' isSaved = false");
    assert!(!game.step([InputEvent::CloseRequest]).noted("close").runtime.wants_exit());
    assert!(game.run("isSaved = nil").step([InputEvent::CloseRequest]).runtime.wants_exit());
    assert_eq!(game.runtime.finish(), 0);
}

#[test]
fn a_handler_that_fails_stops_neither_the_others_nor_the_closing() {
    let mut game =
        Player::new("MOAISim.setTraceback(note) input.on('close', error) input.on('close', function() os.exit(3) end)");
    assert!(game.step([InputEvent::CloseRequest]).runtime.has_failed());
    assert_eq!(game.runtime.finish(), 3);
}

#[test]
fn handlers_may_come_and_go_while_their_event_is_handled() {
    let mut game = Player::new(
        "heard, remove = {}, {}
        for i = 1, 6 do remove[i] = input.on('press', function() heard[#heard + 1] = i end) end
        local once
        once = input.on('key', function()
          once()
          for _, i in ipairs { 1, 3, 3, 4, 6 } do remove[i]() end
          input.on('key', function() heard[#heard + 1] = 'new' end)
        end)
        input.on('key', function() heard[#heard + 1] = 'old' end)",
    );
    game.step([InputEvent::KeyRepeat { code: 8 }]).sees("table.concat(heard, ',')", "old");
    game.run("heard = {}").step([press("a")]).sees("table.concat(heard, ',')", "2,5,old,new");
}

#[test]
fn moai_1_6s_callbacks_get_key_codes_and_characters() {
    let mut player =
        Player::without_module("device.keyboard:setKeyCallback(note) device.keyboard:setCharCallback(note)");
    player.runtime.push_input(InputEvent::Key { code: 485, down: true });
    player.runtime.push_input(InputEvent::Text { text: "é!".into() });
    player.runtime.step();
    player.run("noted(MOAIKeyCode.SHIFT .. ' true; é; !') assert(device.keyboard:keyIsDown(MOAIKeyCode.SHIFT))");
}

#[test]
fn a_dropped_file_reaches_the_game_and_the_last_rumble_reaches_the_host() {
    let mut player =
        Player::new("require('moai.window').on('drop', note) input.rumble(2, 1, 1, 1) input.rumble(2, 0.5, 0, 2)");
    player.runtime.push_input(InputEvent::FileDropped { path: "map.tmx".into() });
    player.runtime.step();
    player.run("noted 'map.tmx'");
    assert_eq!(
        player.runtime.take_rumbles(),
        [(2, moai_script::Rumble { strong: 0.5, weak: 0.0, seconds: 2.0 })].into()
    );
    assert!(player.runtime.take_rumbles().is_empty());
}
