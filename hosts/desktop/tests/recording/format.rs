//! Recordings of every format so far must go on replaying. Never make a fixture anew, nor edit the scripts that
//! one was made from.

use std::fs;

use moai_sim::controls::PadControl;
use moai_sim::input::{InputEvent, MouseButton};
use moai_sim::touch::TouchPhase;

use crate::support::{folder_with, tests_folder};
use crate::{RECORDING, replay};

#[test]
fn recordings_of_format_1_replay() {
    let read = |name: String| fs::read(tests_folder().join("recording").join(name)).unwrap();
    let fixtures = [
        ("outside", "outside", 3),
        ("server", "talk", 0),
        ("client", "talk", 0),
        ("collections", "collections", 0),
        ("budget", "budget", 0),
    ];
    for (name, script, status) in fixtures {
        let (source, recording) = (read(format!("scripts/{script}.lua")), read(format!("format-1/{name}.rec")));
        let folder = folder_with(&[("main.lua", &source), (RECORDING, &recording)]);
        let outcome = replay(&folder, &[]);
        assert!(outcome.status == Some(status) && !outcome.stderr.contains("recording"), "{name}: {outcome:?}");
        assert_eq!(outcome.stdout.as_bytes(), read(format!("format-1/{name}.out")), "{name}");
    }
}

#[test]
fn input_events_keep_their_encoding() {
    use InputEvent::*;
    let touch = |phase| Touch { finger: 9, phase, x: 0.0, y: 2.0 };
    let events: &[(InputEvent, &[u8])] = &[
        (Key { code: 338, down: true }, &[0, 210, 2, 1]),
        (Button { button: MouseButton::Left, down: true }, &[1, 0, 1]),
        (Button { button: MouseButton::Middle, down: true }, &[1, 1, 1]),
        (Button { button: MouseButton::Right, down: false }, &[1, 2, 0]),
        (Pointer { x: -1, y: 2 }, &[2, 1, 4]),
        (Wheel { delta: 2.0 }, &[3, 0, 0, 0, 64]),
        (touch(TouchPhase::Down), &[4, 9, 0, 0, 0, 0, 0, 0, 0, 0, 64]),
        (touch(TouchPhase::Move), &[4, 9, 1, 0, 0, 0, 0, 0, 0, 0, 64]),
        (touch(TouchPhase::Up), &[4, 9, 2, 0, 0, 0, 0, 0, 0, 0, 64]),
        (touch(TouchPhase::Cancel), &[4, 9, 3, 0, 0, 0, 0, 0, 0, 0, 64]),
        (Joystick { x: 0.5, y: 0.0 }, &[5, 0, 0, 0, 63, 0, 0, 0, 0]),
        (Resize { width: 3, height: 4 }, &[7, 3, 4]),
        (KeyRepeat { code: 97 }, &[9, 97]),
        (KeyPlace { code: 97, place: 113 }, &[10, 97, 113]),
        (Text { text: "a".into() }, &[11, 1, 97]),
        (Composition { text: "a".into() }, &[12, 1, 97]),
        (PadConnected { pad: 2, name: "a".into() }, &[13, 2, 1, 97]),
        (PadDisconnected { pad: 2 }, &[14, 2]),
        (PadInput { pad: 2, control: PadControl::B, value: 0.5 }, &[15, 2, 1, 0, 0, 0, 63]),
        (Focus { focused: true }, &[16, 1]),
        (CloseRequest, &[17]),
        (WindowShape { width: 3, height: 4 }, &[18, 3, 4]),
        (TouchControls { shown: true }, &[19, 1]),
        (Command("a".into()), &[20, 1, 97]),
        (HostInfo("a".into()), &[21, 1, 97]),
        (Background { is_in_background: true }, &[25, 1]),
        (Insets(moai_sim::input::Insets { left: 1, top: 2, right: 3, bottom: 4 }), &[26, 1, 2, 3, 4]),
        (TouchScreen, &[27]),
    ];
    for (event, bytes) in events {
        assert_eq!(postcard::to_stdvec(event).unwrap(), *bytes, "{event:?}");
    }
    let controls = "a b x y back guide start leftshoulder rightshoulder lefttrigger righttrigger leftstick-click \
        rightstick-click dpad-left dpad-right dpad-down dpad-up leftx lefty rightx righty";
    for (name, number) in controls.split(' ').zip(0..) {
        assert_eq!(postcard::to_stdvec(&PadControl::named(name).unwrap()).unwrap(), [number], "{name}");
    }
}
