//! What a player who has no terminal gets: a log file, and a message box for a fatal error.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::rig::*;
use crate::support::run;

const LOGS: &str = "XDG_DATA_HOME/org.example.demo/Logs";

#[test]
fn the_log_has_what_the_game_printed_and_the_run_before() {
    let main =
        "print('run', arg[1]) io.write(1.5, '\\n') MOAILogMgr.log 'logged\\n' MOAIProp.new():setLoc 'x' error 'oops'";
    let studio = Studio::with(&[("main.lua", main.as_bytes())]);
    studio.package(&[]);
    studio.play(&["--headless", "--", "unattended"]);
    assert!(!studio.home.path().join(LOGS).exists());
    for number in ["1", "2"] {
        assert_eq!(studio.play(&["--", number]).stdout, format!("run\t{number}\n1.5\nlogged\n"));
    }
    let read = |name| fs::read_to_string(studio.home.path().join(LOGS).join(name)).unwrap();
    let log = read("log.txt");
    assert!(log.starts_with("Demo 1.2.3 (moai-host ") && log.contains("run\t2\n1.5\nlogged\nwarning: "), "{log}");
    assert!(log.contains("error: main.lua:1: oops") && read("previous.txt").contains("run\t1\n"), "{log}");
}

#[test]
fn a_fatal_error_is_shown_unless_the_run_is_unattended() {
    let studio = Studio::with(&[("main.lua", b"MOAISim.openWindow('', 100, 100)")]);
    studio.package(&[]);
    // It stands in for the program that shows the box.
    let (zenity, shown) = (studio.home.path().join("zenity"), studio.home.path().join("zenity.shown"));
    fs::write(&zenity, "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.shown\"").unwrap();
    fs::set_permissions(&zenity, fs::Permissions::from_mode(0o755)).unwrap();
    let play = |flags: &[&str]| {
        let mut command = studio.as_player(Command::new(studio.program()));
        let no_server = studio.home.path().join("no-display");
        run(command.env("PATH", studio.home.path()).env("WAYLAND_DISPLAY", no_server).args(flags))
    };
    assert_fails(&play(&["--frames=1"]), 1, "cannot open a window");
    assert!(!shown.exists());
    assert_fails(&play(&[]), 1, "cannot open a window");
    let arguments = fs::read_to_string(shown).unwrap();
    assert!(arguments.contains("--no-markup\n") && arguments.contains("--title=Demo\n"), "{arguments}");
    assert!(arguments.contains("cannot open a window") && arguments.contains("Logs/log.txt"), "{arguments}");
}
