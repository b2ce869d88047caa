//! The developer's commands.

use std::fs;
use std::process::Command;

use crate::rig::*;
use crate::support::{Process, eventually, folder_with, tests_folder};

#[test]
#[ignore = "needs Wine"]
fn a_new_game_passes_its_tests_and_its_package_runs() {
    let folder = awkward_folder();
    let game = folder.path().join("Étoile");
    succeed(windows_host().current_dir(&folder).args(["new", "Étoile"]));
    assert!(succeed(windows_host().current_dir(&game).arg("test")).stdout.contains("ok  "));
    let packaged = succeed(windows_host().current_dir(&game).args(["package", "--target", "windows", "--zip"]));
    assert!(packaged.stdout.ends_with("dist\\Étoile-windows-x86_64.zip\n"), "{packaged:?}");
    let program = game.join("dist/Étoile-windows-x86_64/Étoile.exe");
    succeed(wine(program).current_dir(&folder).args(["--offscreen", "--strict", "--frames=30", "--screenshot=é.png"]));
    assert!(folder.path().join("é.png").is_file());
}

#[test]
#[ignore = "needs Wine"]
fn watch_patches_a_running_game() {
    let folder = awkward_folder();
    let module = folder.path().join("code/colour.lua");
    fs::create_dir(module.parent().unwrap()).unwrap();
    fs::write(&module, "local M = {}\r\nfunction M.get() return 1, 0, 0 end\r\nreturn M\r\n").unwrap();
    let main = "local colour = require 'code.Colour'
        MOAISim.openWindow('watched', 200, 200)
        MOAICoroutine.new():run(function()
          while true do MOAIGfxDevice.getFrameBuffer():setClearColor(colour.get()) coroutine.yield() end
        end)";
    fs::write(folder.path().join("main.lua"), main).unwrap();
    let (game, window) = Window::of(windows_host().current_dir(&folder).arg("--watch"), "watched");
    window.wait_for_colour([255, 0, 0]);
    fs::write(&module, fs::read_to_string(&module).unwrap().replace("1, 0, 0", "0, 0, 1")).unwrap();
    window.wait_for_colour([0, 0, 255]);
    window.close();
    let log = game.finish().stderr;
    assert!(log.contains("patched code/colour.lua") && !log.contains("restart"), "{log}");
}

/// `wineconsole` gives the program a console window of its own, as a double click does.
#[test]
#[ignore = "needs Wine"]
fn the_console_runs_typed_lua_and_closing_it_shuts_the_game_down() {
    let main = "function mark(name) io.open(name, 'w'):close() end
        MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() mark 'finalized' end)
        print 'Grüße'
        MOAICoroutine.new():run(function() mark 'started' end)";
    let folder = folder_with(&[("main.lua", main.as_bytes())]);
    let wait_for = |name: &str| eventually(name, || folder.path().join(name).exists().then_some(()));
    let mut command = wine("wineconsole");
    let _console = Process::start(command.arg(runtimes().join("moai-host.exe")).arg("--headless").current_dir(&folder));
    wait_for("started");
    let window = Window::find("moai-host");
    window.point_at(300, 200);
    window.send("click 1 sleep 0.3");
    for line in ["mark(", "'typed'..6*7)"] {
        window.send(&format!("type --delay 30 {line}"));
        window.send("key Return");
    }
    wait_for("typed42");
    window.send("sleep 0.3");
    window.keep_picture("console");
    let closer = folder.path().join("close.exe");
    succeed(
        Command::new("x86_64-w64-mingw32-gcc").arg(tests_folder().join("wine/close_console.c")).arg("-o").arg(&closer),
    );
    succeed(&mut wine(closer));
    wait_for("finalized");
}
