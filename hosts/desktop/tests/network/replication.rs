//! `moai.replication` between a server and its clients.

use crate::lan::play;
use crate::rig::{Game, assert_logs};
use crate::support::{example, example_folder, host};

const REMOTE: &str = include_str!("scripts/remote.lua");
/// A round trip of 150 ms.
const BAD_LINK: &str = "latency=75ms,jitter=10ms,loss=5%";

#[test]
fn the_swarm_moves_smoothly_and_converges() {
    // The script has an exit of its own, so the tests' coroutine only has to wait.
    let wait = r#"if t then t.test("the swarm", function() t.wait(math.huge) end) end"#;
    for link in ["loss=0", "loss=20%"] {
        play(link, 1, &[wait, include_str!("scripts/swarm.lua")]);
    }
}

#[test]
fn entities_reach_those_who_may_see_them() {
    play(BAD_LINK, 1, &[REMOTE, include_str!("scripts/entities.lua")]);
}

#[test]
fn an_action_game_feels_right_on_a_bad_link() {
    play(BAD_LINK, 1, &[REMOTE, include_str!("scripts/action.lua")]);
}

#[test]
fn the_flags_set_what_snapshots_have_and_a_kind_that_differs_is_refused() {
    let game = Game::new(
        r#"local net, replication = require "moai.net", require "moai.replication"
        replication.define("rock", { create = MOAITransform.new, state = { weight = arg[1] } })
        if net.role() == "server" then replication.spawn("rock").state.weight = 7 return end
        MOAICoroutine.new():run(function()
          repeat coroutine.yield() until net.status().entityUpdates > 100 and net.status().entities == 1
          print(replication.objects("rock")[1].state.weight)
          os.exit()
        end)"#,
    );
    let server = game.serve(&["--replication=full", "--snapshot-rate=0", "--", "u8"]);
    assert_eq!(game.join(&server, &["--", "u8"]).finish().stdout, "7\n");
    let problem = r#"kind "rock": field "weight" is u8 on the server and f32 on the client"#;
    assert_logs(&game.join(&server, &["--", "f32"]).finish(), problem);
    assert_logs(&server.stop(), problem);
}

#[test]
fn the_arena_s_bots_play_a_match_offline() {
    let watch = r#"MOAICoroutine.new():run(function()
      while true do
        coroutine.yield()
        for _, ship in ipairs(require("moai.replication").objects "ship") do
          if ship.state.score == 10 then print(ship.state.name:sub(1, 3)) os.exit() end
        end
      end
    end)"#;
    assert_eq!(example("arena", host().args(["--headless", "--frames=20000", "-s", watch])), "Bot\n");
}

#[test]
fn two_players_share_the_arena() {
    let read = |name| std::fs::read_to_string(example_folder("arena").join(name)).unwrap();
    let look = format!("package.preload.look = function() {} end", read("look.lua"));
    let player = r#"if not t then return end
    local replication, controls = require "moai.replication", getmetatable(require("moai.input").new {}).__index
    function controls.down(_, action) return action == "fire" end
    require("look").pointAt = function()
      for _, ship in ipairs(replication.objects "ship") do
        if ship ~= replication.mine "ship" and ship.state.health > 0 then return ship end
      end
      return MOAITransform2D.new()
    end
    t.test("a player who aims well scores", function()
      repeat t.wait() until replication.mine "ship" and replication.mine("ship").state.score >= 2
      local names = {}
      for index, ship in ipairs(replication.objects "ship") do names[index] = ship.state.name end
      table.sort(names)
      t.equal(names, { "Bot 1", "Bot 2", "Player 1", "Player 2" })
    end)"#;
    play(BAD_LINK, 2, &[&look, &read("main.lua"), player]);
}
