//! The console through a pipe.

use crate::game;
use crate::support::{Outcome, Process, host, run};

/// The script has no window, so it ends with its input.
pub fn type_into(source: &str, flags: &[&str], input: &str) -> Outcome {
    let folder = game(source);
    let mut process = Process::start_fed(host().args(flags).arg(folder.path()));
    process.feed(input);
    process.child.stdin = None;
    process.finish()
}

fn answer(input: &str) -> String {
    let outcome = type_into("score = 5 function award() end", &["--console"], input);
    assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{outcome:?}");
    outcome.stdout
}

#[test]
fn expressions_print_their_values() {
    let input =
        "score + 1\n=score, nil, 'a\\n'\nscore = 7\nscore\naward\naward()\n{ 1, 2, z = { y = true }, ['a b'] = 3 }
        t = {} t.t = t\nt\n{{{{{ 1 }}}}}\nsetmetatable({}, { __tostring = error, __index = error }) ~= nil";
    let expected = "6\n5\tnil\t\"a\\n\"\n7\nfunction at main.lua:1\n{ 1, 2, [\"a b\"] = 3, z = { y = true } }\n\
        { t = <cycle> }\n{ { { {...} } } }\ntrue\n";
    assert_eq!(answer(input), expected);
    assert_eq!(answer("'é€', 'a\\255'"), "\"é€\"\t\"a\\255\"\n");
    let prop = answer("p = MOAIProp.new() p.health = 3 return p");
    assert!(prop.ends_with(" <MOAIProp> { health = 3 }\n"), "{prop}");
    assert!(answer("t = {} for i = 1, 1000 do t[i] = i end return t").ends_with("  100,\n  ... 900 more\n}\n"));
}

#[test]
fn an_entry_may_take_several_lines_and_may_wait() {
    assert_eq!(
        answer("\u{feff}function twice(n)\r\n\r\n  return n *\r\n2\r\nend\r\ntwice(\n4)\n[[a\nb]]"),
        "8\n\"a\\nb\"\n"
    );
    let waits = "repeat coroutine.yield() until go print 'done' os.exit()\nprint 'meanwhile' go = true";
    let outcome = type_into("", &["--console", "--headless"], waits);
    assert_eq!(outcome.stdout, "meanwhile\ndone\n", "{outcome:?}");
}

#[test]
fn a_mistake_is_reported_and_changes_no_exit_status() {
    let input = "1 +* 2\nnothing.x\nfail()\nerror {code = 1}\nerror 'plain'\nnet.reptest 5\nnet.reptest many\ngraph.nodes no/such/x\n1\nif x then";
    let outcome = type_into("\nfunction fail() error 'no' end", &["--console"], input);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "1\n"), "{outcome:?}");
    for part in [
        "console:1: unexpected symbol",
        "console:1: attempt to index global 'nothing' (a nil value)\nmain.lua:2: no\nstack traceback:",
        "{ code = 1 }",
        "console:1: plain",
        "only on a server",
        "needs a number",
        "cannot write the graph",
        "'end' expected",
    ] {
        assert!(outcome.stderr.contains(part), "{part}: {}", outcome.stderr);
    }
}

#[test]
fn commands_give_way_to_lua_that_uses_their_names() {
    assert!(answer("help").contains("net.reptest N"));
    assert_eq!(
        answer("net.status\nhelp = 3\n=help\nnet = require 'moai.net'\nnet.status().role"),
        "offline\n3\n\"offline\"\n"
    );
}

#[test]
fn a_paused_game_still_answers() {
    assert_eq!(answer("MOAISim.pauseTimer(true)\nscore\nMOAISim.pauseTimer(false)\nscore"), "5\n5\n");
}

#[test]
fn without_the_flag_a_pipe_is_the_games() {
    let reader =
        "MOAICoroutine.new():run(function() for _ = 1, 5 do coroutine.yield() end print(io.read()) os.exit() end)";
    assert_eq!(type_into(reader, &["--headless"], "1 + 1\n").stdout, "1 + 1\n");
}

#[test]
fn a_server_tells_of_its_peers() {
    let folder = game("require('moai.net').on('connect', function() print 'joined' end)");
    let flags = ["--server", "--bind", "127.0.0.1", "--port", "0", "--console"];
    let mut server = Process::start_fed(host().args(flags).arg(folder.path()));
    let address = server.logged("listening on ");
    let _client = Process::start(host().args(["--headless", "--connect", &address]).arg(folder.path()));
    server.expect("joined");
    server.feed("net.status\n");
    server.expect("(127.0.0.1), ping ");
    assert!(server.stdout().contains("  peers = 1,\n"), "{}", server.stdout());
}

#[test]
fn a_recording_holds_what_was_typed() {
    let folder =
        game("steps = 0 MOAICoroutine.new():run(function() while true do steps = steps + 1 coroutine.yield() end end)");
    let recording = folder.path().join("run.rec");
    let mut process =
        Process::start_fed(host().args(["--headless", "--console", "--record"]).arg(&recording).arg(folder.path()));
    process.feed("steps = steps + 1000\nsteps, math.random()\nMOAISim.pauseTimer()\nsteps\nos.exit(3)\n");
    let recorded = process.finish();
    let replayed = run(host().args(["--headless", "--replay"]).arg(&recording).arg(folder.path()));
    assert_eq!((recorded.status, recorded.stdout.lines().count()), (Some(3), 2), "{recorded:?}");
    assert_eq!((replayed.status, &replayed.stdout), (Some(3), &recorded.stdout), "{replayed:?}");
}

#[test]
fn reptest_reaches_clients_that_know_nothing_of_it() {
    let folder = game(
        r#"local net = require "moai.net"
        net.on("connect", function()
          print "joined"
          local count, place = 0
          while net.role() == "client" do
            local entities = net.status().entities
            if entities ~= count then count = entities print(count .. " entities") end
            local mote = count > 0 and require("moai.replication").objects("moai.reptest")[1]
            if mote and place and mote:getLoc() ~= place then print "moved" end
            place = mote and mote:getLoc()
            coroutine.yield()
          end
        end)"#,
    );
    let flags = ["--server", "--bind", "127.0.0.1", "--port", "0", "--console"];
    let mut server = Process::start_fed(host().args(flags).arg(folder.path()));
    let address = server.logged("listening on ");
    let join = || Process::start(host().args(["--headless", "--connect", &address]).arg(folder.path()));
    let mut early = join();
    server.expect("joined");
    server.feed("net.reptest 5\nnet.reptest 123\n");
    server.expect("replicating 123 transforms");
    for client in [&mut early, &mut join()] {
        client.expect("123 entities\n");
        client.expect("moved");
    }
    server.feed("net.reptest 0\n");
    early.expect("\n0 entities\n");
    server.signal("TERM");
    assert_eq!(server.finish().status, Some(0));
}
