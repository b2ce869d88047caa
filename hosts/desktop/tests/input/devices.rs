//! A real window, with a real keyboard's events and a pretence of gamepads.

use std::ffi::c_long;
use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use tempfile::TempDir;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, InputFocus};

use crate::support::display::Display;
use crate::support::{Process, eventually, folder_with, host, run, tests_folder};

const REPORTER: &str = r#"
    MOAISim.openWindow("reporter", 320, 180)
    input = require "moai.input"
    function watch(...)
      for _, event in ipairs { ... } do input.on(event, function(...) print(table.concat({ event, ... }, " ")) end) end
    end
    MOAICoroutine.new():run(function() coroutine.yield() print "ready" end)
"#;

fn reporter(code: &str) -> TempDir {
    folder_with(&[("main.lua", format!("{REPORTER} {code}").as_bytes())])
}

fn open(display: &Display, command: &mut Command, folder: &TempDir) -> (Process, String) {
    let command = command.arg(folder.path()).env("WINIT_X11_SCALE_FACTOR", "1").env("LC_ALL", "C.UTF-8");
    let (mut game, window) = display.open_with(command.env_remove("XMODIFIERS"), "reporter");
    game.expect("ready");
    (game, window)
}

fn succeed(command: &mut Command) {
    let outcome = run(command);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
}

#[test]
fn a_french_keyboard_types_accents_with_and_without_the_input_method() {
    let display = Display::start();
    // The first key from xdotool brings its own keyboard, which is the one to be laid out.
    display.xdotool("key shift");
    succeed(Command::new("setxkbmap").args(["-display", &display.name, "fr"]));
    let folder = reporter(
        "watch 'text'
        input.new { up = 'physical:w' }:onPress('up', function() print('up', input.down 'z') end)
        input.new { ask = 'f1' }:onPress('ask', function()
          input.beginTextEntry()
          MOAIRenderMgr.grabNextFrame(MOAIImage.new(), function() print 'entering' end)
        end)",
    );
    let (mut game, _) = open(&display, &mut host(), &folder);
    // A dead key that is down when the game gets round to its new focus would count as typed before all others.
    display.xdotool("key b");
    game.expect("text b");
    for round in 1..=2 {
        display.xdotool("key z ctrl+s Return dead_circumflex e eacute shift+a F1");
        game.expect(&"up\ttrue\ntext z\ntext ê\ntext é\ntext A\nentering\n".repeat(round));
    }
}

#[test]
fn a_window_that_loses_the_focus_lets_go_of_its_keys() {
    let (display, folder) = (Display::start(), reporter("watch('press', 'release') input.on('focus', print)"));
    let (mut game, window) = open(&display, &mut host(), &folder);
    display.xdotool("keydown shift");
    game.expect("press lshift");
    let (server, _) = x11rb::connect(Some(&display.name)).unwrap();
    server.set_input_focus(InputFocus::NONE, x11rb::NONE, x11rb::CURRENT_TIME).unwrap().check().unwrap();
    game.expect("false\n");
    display.xdotool(&format!("windowfocus {window}"));
    game.expect("true\n");
    assert_eq!(game.stdout(), "ready\npress lshift\nrelease lshift\nfalse\ntrue\n");
}

#[test]
fn a_game_can_refuse_to_close() {
    let (display, folder) = (
        Display::start(),
        reporter("input.on('close', function() asked = not asked return not asked end) watch 'close'"),
    );
    let (mut game, window) = open(&display, &mut host(), &folder);
    let ((server, _), window) = (x11rb::connect(Some(&display.name)).unwrap(), window.parse().unwrap());
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let close = ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    for round in 1..=2 {
        server.send_event(false, window, EventMask::NO_EVENT, close).unwrap().check().unwrap();
        game.expect(&"close\n".repeat(round));
    }
    assert_eq!(game.finish().status, Some(0));
}

#[test]
fn the_picture_keeps_its_colours_between_bars_and_the_overlay_lies_in_them() {
    for flag in ["--touch-controls", "--no-touch-controls"] {
        let (display, folder) = (Display::start(), reporter("MOAIGfxDevice.setClearColor(0.2, 0.2, 0.2, 1)"));
        let (_game, window) = open(&display, host().arg(flag), &folder);
        display.xdotool(&format!("windowsize --sync {window} 270 800"));
        let ((server, _), window) = (x11rb::connect(Some(&display.name)).unwrap(), window.parse().unwrap());
        let blue =
            |x, y| server.get_image(ImageFormat::Z_PIXMAP, window, x, y, 1, 1, !0).unwrap().reply().unwrap().data[0];
        eventually("the picture, a bar and the stick", || {
            (blue(135, 400) == 51 && blue(5, 5) == 0 && (blue(62, 737) > 60) == (flag == "--touch-controls"))
                .then_some(())
        });
    }
}

#[test]
fn the_overlay_and_gestures_replay_with_no_window_and_no_flag() {
    let display = Display::start();
    let folder = reporter(
        "watch('press', 'tap', 'pan')
        input.on('longPress', function() print('held at', MOAISim.getElapsedTime()) end)
        input.new { quit = 'pad:start' }:onPress('quit', os.exit)",
    );
    let recording = folder.path().join("recording");
    let (mut game, _) = open(&display, host().args(["--touch-controls", "--record"]).arg(&recording), &folder);
    display.xdotool("mousemove 60 140 mousedown 1 mousemove 90 140 mouseup 1 mousemove 200 50 mousedown 1");
    game.expect("press pad:leftstick-right 1\npress touch:finger\npress touch:longpress\nheld at");
    display.xdotool("mousemove 220 50 mouseup 1 mousemove 160 12 click 1");
    let played = game.finish();
    assert!(played.stdout.contains("pan end 220 50"), "{played:?}");
    let replayed = run(host().args(["--headless", "--replay"]).arg(&recording).arg(folder.path()));
    assert_eq!((replayed.status, replayed.stdout), (Some(0), played.stdout));
}

/// Sends what evdev would: a time, a type, a code and a value, and then a report.
fn send(pad: &mut File, kind: u16, code: u16, value: i32) {
    let time = [0; 2 * size_of::<c_long>()];
    pad.write_all(
        &[&time[..], &kind.to_ne_bytes(), &code.to_ne_bytes(), &value.to_ne_bytes(), &time, &[0; 8]].concat(),
    )
    .unwrap();
}

#[test]
fn pads_are_found_mapped_and_plugged_in_and_out() {
    const BUTTON: u16 = 1;
    const AXIS: u16 = 3;
    let (display, folder) = (Display::start(), reporter("watch('padConnect', 'padDisconnect', 'press', 'release')"));
    let library = folder.path().join("libudev.so.1");
    succeed(
        Command::new("cc")
            .args(["-shared", "-fPIC", "-Wl,-soname,libudev.so.1", "-o"])
            .arg(&library)
            .arg(tests_folder().join("input/fake_pads.c")),
    );
    let [mut plugs, mut first, mut second] = ["plugs", "pad0", "pad1"].map(|name| {
        succeed(Command::new("mkfifo").arg(folder.path().join(name)));
        File::options().read(true).write(true).open(folder.path().join(name)).unwrap()
    });
    let (mut game, _) = open(&display, host().env("LD_PRELOAD", &library), &folder);
    eventually("the first pad", || game.stdout().contains("padConnect 1 Xbox 360 Controller").then_some(()));
    for (kind, code, value, name) in [
        (BUTTON, 0x130, 1, "a"),
        (BUTTON, 0x131, 1, "b"),
        (BUTTON, 0x133, 1, "x"),
        (BUTTON, 0x134, 1, "y"),
        (BUTTON, 0x136, 1, "leftshoulder"),
        (BUTTON, 0x13a, 1, "back"),
        (BUTTON, 0x13b, 1, "start"),
        (BUTTON, 0x13e, 1, "rightstick-click"),
        (AXIS, 0, -32767, "leftstick-left"),
        (AXIS, 1, -32767, "leftstick-up"),
        (AXIS, 3, 32767, "rightstick-right"),
        (AXIS, 5, 255, "righttrigger"),
        (AXIS, 0x10, -1, "dpad-left"),
        (AXIS, 0x11, 1, "dpad-down"),
    ] {
        send(&mut first, kind, code, value);
        game.expect(&format!("press pad:{name} 1\n"));
        send(&mut first, kind, code, 0);
        game.expect(&format!("release pad:{name} 1\n"));
    }
    plugs.write_all(b"+1").unwrap();
    game.expect("padConnect 2 Xbox 360 Controller");
    send(&mut second, BUTTON, 0x130, 1);
    game.expect("press pad:a 2");
    plugs.write_all(b"-1").unwrap();
    game.expect("release pad:a 2\npadDisconnect 2");
}

#[test]
fn without_libudev_a_game_runs_on_with_no_pads() {
    let (display, folder) = (Display::start(), reporter("watch 'press'"));
    fs::write(folder.path().join("libudev.so.1"), "").unwrap();
    let (mut game, _) = open(&display, host().env("LD_LIBRARY_PATH", folder.path()), &folder);
    eventually("the warning", || game.stderr().contains("no gamepads (they need libudev.so.1)").then_some(()));
    display.xdotool("key space");
    game.expect("press space");
}
