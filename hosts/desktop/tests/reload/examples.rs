//! Each example has a function edited while it runs. The new code shows state that only the old code has made.

use crate::rig::Watched;
use crate::support::{Process, copy_of, example_folder, host};

const SHOW_SEEN: &str = "function probe() return seen end";
const LOOPBACK: [&str; 4] = ["--bind", "127.0.0.1", "--port", "0"];

/// Adds `seen = state` to the function that begins with `header`.
#[track_caller]
fn reveal(game: &mut Watched, file: &str, header: &str, state: &str, shown: &str) {
    let line = game.edit(file, &[(header, &format!("{header} seen = {state};"))]);
    assert!(line.starts_with(&format!("patched {file}: ")) && !line.contains("is needed"), "{line}");
    game.shows(shown);
}

fn start(example: &str) -> Watched {
    Watched::in_folder(copy_of(&example_folder(example)), &["--headless", "-s", SHOW_SEEN], "nil")
}

#[test]
fn breaker() {
    reveal(&mut start("breaker"), "main.lua", "function movePaddle(x)", "lives .. ' ' .. bricksLeft", "3 66");
}

#[test]
fn firefly() {
    reveal(&mut start("firefly"), "hud.lua", "function hud.nameKey(key)", "promptText:sub(1, 4)", "Hold");
}

#[test]
fn topple() {
    reveal(
        &mut start("topple"),
        "game.lua",
        "function game.update()",
        "sinceShot >= RELOAD_TIME and game.state",
        "playing",
    );
}

#[test]
fn belt() {
    reveal(&mut start("belt"), "main.lua", "function obey()", "flight.speed > START_SPEED", "true");
}

#[test]
fn lobby() {
    let probe = "function probe() require('view').setMembers {} return seen end";
    let mut game = Watched::in_folder(
        copy_of(&example_folder("lobby")),
        &[&["--headless", "-s", probe], &LOOPBACK[..]].concat(),
        "nil",
    );
    reveal(&mut game, "view.lua", "function view.setMembers(names)", "lines[1]:match 'hosting'", "hosting");
}

/// It has no function, so the edit is caught up with.
#[test]
fn hello() {
    let probe =
        "function probe() return turned and turned:getRot() > 10 or MOAISim.getElapsedTime() > 1.5 and 'late' end";
    let mut game = Watched::in_folder(copy_of(&example_folder("hello")), &["--headless", "-s", probe], "late");
    let line = game.edit("main.lua", &[("square:moveRot(", "turned = square\nsquare:moveRot(-1 * -")]);
    assert!(line.starts_with("restarted"), "{line}");
    game.shows("true");
    assert_eq!(game.history(), ["[false]", "[late]", "[true]"]);
}

#[test]
fn the_arenas_server_is_patched_and_neither_client_drops() {
    let flags = [&["--server", "-s", "function probe() return #require('moai.net').peers(), seen end"], &LOOPBACK[..]];
    let mut server = Watched::in_folder(copy_of(&example_folder("arena")), &flags.concat(), "0 nil");
    let address = server.process.logged("listening on ");
    let watcher = r#"
        local net, replication = require "moai.net", require "moai.replication"
        net.on("disconnect", function() print "dropped" end)
        MOAICoroutine.new():run(function()
          repeat coroutine.yield() until replication.mine "ship" and replication.mine("ship").state.name == "Patched"
          print "renamed"
        end)"#;
    let join = || {
        Process::start(host().args(["--headless", "--connect", &address, "-s", watcher]).arg(example_folder("arena")))
    };
    let clients = [join(), join()];
    server.shows("2 nil");
    let rename = "#replication.objects 'ship'; ship.state.name = 'Patched'";
    reveal(&mut server, "main.lua", "function fly(ship, stick, dt)", rename, "2 4");
    for mut client in clients {
        client.expect("renamed");
        assert_eq!(client.stdout(), "renamed\n");
    }
}
