//! `--clients`, which runs a server and its clients together.

use std::fs;

use crate::rig::{Game, assert_logs};

const GAME: &str = r#"
local net = require "moai.net"
local function word() return "first" end
MOAISim.setStep(1 / 60)
MOAICoroutine.new():run(function()
  local shown
  while coroutine.yield() do
    local now = ("%s %d %d"):format(word(), #net.peers(), 1 / MOAISim.getStep() + 0.5)
    if now ~= shown then print(now) end
    shown = now
  end
end)"#;

#[test]
fn edits_reach_a_server_and_its_clients_and_restart_them_together() {
    let game = Game::new(GAME);
    let save = |source: &str| fs::write(game.0.path().join("main.lua"), source).unwrap();
    let mut group = game.start(&["--clients=2", "--headless", "--port=0"]);
    let mut expect_all = |word: &str, rate: u32| {
        for (name, peers) in [("server", 2), ("client 1", 1), ("client 2", 1)] {
            group.expect(&format!("[{name}] {word} {peers} {rate}"));
        }
    };
    expect_all("first", 60);
    let patched = GAME.replace("first", "second");
    save(&patched);
    expect_all("second", 60);
    save(&patched.replace("1 / 60", "1 / 30"));
    expect_all("second", 30);
    group.signal("TERM");
    let outcome = group.finish();
    assert_eq!((outcome.status, outcome.stderr.matches("[server] listening on").count()), (Some(0), 2), "{outcome:?}");
    assert_logs(&outcome, "each client has the link latency=40ms");
}

#[test]
fn a_server_that_fails_starts_again_after_the_fix() {
    let game = Game::new("error 'a typo'");
    let mut group = game.start(&["--clients=1", "--headless", "--port=0"]);
    group.logged("the server has failed; ");
    fs::write(game.0.path().join("main.lua"), GAME).unwrap();
    group.expect("[client 1] first 1 60");
}
