//! Games as players get them.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::rig::*;
use crate::support::{Process, copy_of, example_folder, folder_with, host, run};

/// Prints a line when the game has run its first frames, and a line for each kind of input that has come.
const REPORTER: &str = "
    local seen, device = {}, MOAIInputMgr.device
    local function note(what, isTrue) if isTrue and not seen[what] then seen[what] = true print(what) end end
    reporter = MOAICoroutine.new()
    reporter:run(function()
      for step = 1, math.huge do
        coroutine.yield()
        note('ready', step > 10)
        note('clicked', device.mouseLeft:isDown())
        note('pressed', device.keyboard:keyIsDown ' ')
      end
    end)
";

#[test]
#[ignore = "needs Wine"]
fn each_example_can_be_played() {
    for (name, title, moves) in [
        ("hello", "Hello", "sleep 0.1"),
        ("breaker", "Breaker", "keydown Left sleep 0.2 keyup Left sleep 1.5"),
        ("firefly", "Firefly", "keydown space sleep 0.5 keyup space sleep 0.4 keydown space sleep 0.3 keyup space"),
        (
            "topple",
            "Topple",
            "key r sleep 1 keydown Left keydown Down sleep 0.5 keyup Down sleep 0.5 keyup Left key space sleep 1",
        ),
        ("belt", "Belt", "keydown Up keydown space sleep 1 keyup Up keyup space"),
        ("lobby", "Lobby", "key h e l l o Return sleep 0.3"),
        ("arena", "Arena", "keydown d mousedown 1 sleep 1.5 mouseup 1 keyup d"),
    ] {
        let copy = copy_of(&example_folder(name));
        let mut command = windows_host();
        command.args(["--strict", "--bind=127.0.0.1", "--port=0", "-s", REPORTER]).arg(copy.path());
        let (mut game, window) = Window::of(&mut command, title);
        game.expect("ready");
        window.point_at(400, 200);
        window.send("mousedown 1");
        game.expect("clicked");
        window.send("mouseup 1 keydown space");
        game.expect("pressed");
        window.send(&format!("keyup space {moves}"));
        window.keep_picture(name);
        let colours: HashSet<_> = window.picture().pixels().copied().collect();
        assert!(colours.len() > if name == "hello" { 3 } else { 100 }, "{name} has {} colours", colours.len());
        window.close();
        let outcome = game.finish();
        assert!(
            outcome.status == Some(0) && !outcome.stderr.lines().any(|line| line.starts_with("error")),
            "{name}: {outcome:?}"
        );
    }
}

/// Packages a game on Linux, into a folder with an awkward name. Returns the folder and the program.
fn package(game: &TempDir, id: &str) -> (TempDir, PathBuf) {
    fs::write(game.path().join("moai.toml"), format!("[game]\nname = 'Bataille à Orléans'\nid = '{id}'")).unwrap();
    let out = awkward_folder();
    let mut command = host();
    command.arg("package").arg(game.path()).arg("--runtime").arg(runtimes()).arg("--out").arg(out.path());
    (out, succeed(&mut command).stdout.lines().last().unwrap().into())
}

const COUNTS_MATCHES: &str = "
    local save = require 'moai.save'
    local record = save.read 'José' or { matches = 0 }
    print('matches before', record.matches)
    local ship
    MOAICoroutine.new():run(function()
      repeat coroutine.yield() ship = replication.mine 'ship' until ship
      print 'joined'
      repeat coroutine.yield() until ship.state.reload > 0
      print 'fired'
    end)
    MOAISim.setListener(MOAISim.EVENT_FINALIZE, function()
      if ship then assert(save.write('José', { matches = record.matches + 1 })) end
    end)
    if net.role() == 'server' then
      net.on('connect', function(peer)
        MOAICoroutine.new():run(function()
          while true do
            coroutine.yield()
            for _, other in ipairs(replication.objects 'ship') do
              if replication.owner(other) == peer and other.state.reload > 0 then return print 'the server has seen a shot' end
            end
          end
        end)
      end)
    end
";

#[test]
#[ignore = "needs Wine"]
fn a_packaged_arena_plays_against_a_linux_server_and_finds_its_save_again() {
    let arena = copy_of(&example_folder("arena"));
    let main = arena.path().join("main.lua");
    fs::write(&main, fs::read_to_string(&main).unwrap() + COUNTS_MATCHES).unwrap();
    let (_folder, program) = package(&arena, "org.example.arena");
    let mut server = Process::start(host().args(["--server", "--bind=127.0.0.1", "--port=0"]).arg(arena.path()));
    let (address, key) = (server.logged("listening on "), server.logged("public key "));
    for before in 0..2 {
        let (mut game, window) =
            Window::of(wine(&program).args(["--connect", &address, "--server-key", &key]), "Arena");
        game.expect(&format!("matches before\t{before}\n"));
        game.expect("joined");
        window.point_at(480, 100);
        window.send("keydown w mousedown 1");
        game.expect("fired");
        server.expect("the server has seen a shot");
        window.keep_picture("arena-online");
        window.send("mouseup 1 keyup w");
        window.close();
        assert_eq!(game.finish().status, Some(0));
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_player_without_opengl_gets_a_message_box_and_a_log() {
    let game = folder_with(&[("main.lua", "print 'héllo' MOAISim.openWindow('game', 200, 100)".as_bytes())]);
    let (folder, program) = package(&game, "org.example.old");
    let mut command = wine(&program);
    command.env("MESA_GL_VERSION_OVERRIDE", "2.1").args(["--dir", "Données"]).current_dir(&folder);
    let (game, window) = Window::of(&mut command, "Bataille");
    window.send("sleep 0.5");
    window.keep_picture("message-box");
    window.close();
    assert_eq!(game.finish().status, Some(1));
    let log = fs::read_to_string(folder.path().join("Données/Saved/Logs/log.txt")).unwrap();
    assert!(
        log.contains("windows x86_64)\nhéllo\n") && log.contains("error: cannot open a window with OpenGL 3.3"),
        "{log}"
    );

    fs::remove_file(program.with_extension("pak")).unwrap();
    let unattended = run(wine(&program).arg("--headless"));
    assert!(unattended.status == Some(1) && unattended.stderr.contains("Unpack all"), "{unattended:?}");
}
