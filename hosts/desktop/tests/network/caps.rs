//! `--max-handler-time` and `--max-lua-memory`.

use crate::rig::{Game, assert_ends, assert_logs, get};
use crate::support::{eventually, run};

const RUNAWAY: &str = include_str!("scripts/runaway.lua");
const TOO_LONG: &str = "stopped: this has run for more than the 1 s of --max-handler-time";
const TOO_MUCH: &str = "the 16 MiB of --max-lua-memory";
const FAILED: &str = "nil\tthe handler failed";

fn site_of(code: &str) -> String {
    format!("error: main.lua:{}: ", 1 + RUNAWAY.lines().position(|line| line.contains(code)).unwrap())
}

/// Has a server run the cases while another player looks on. Each is given with its caller's answer. Returns the
/// server's log.
fn survive(flag: &str, cases: &[(&str, &str)], counted_as: &str, count: usize) -> String {
    let game = Game::new(RUNAWAY);
    let mut server = game.serve(&[flag, "--health-port=0"]);
    let health = server.process.logged("serving health on ");
    let mut bystander = game.join(&server, &[]);
    bystander.expect("joined");

    let arguments: Vec<_> = ["--"].into_iter().chain(cases.iter().map(|(name, _)| *name)).collect();
    let answers: String = cases.iter().map(|(name, answer)| format!("{name}\t{answer}\n")).collect();
    assert_ends(&game.join(&server, &arguments).finish(), 0, &format!("joined\n{answers}"));

    let field = format!("\"{counted_as}Stops\":{count}");
    eventually(&field, || get(&health, "/status").contains(&field).then_some(()));
    assert!(get(&health, "/metrics").contains(&format!("\nmoai_{counted_as}_stops_total {count}\n")));
    let outcome = server.stop();
    assert_ends(&outcome, 1, "stopped\n");
    assert_ends(&bystander.finish(), 0, "joined\nthe server is stopping\n");
    outcome.stderr
}

#[test]
fn a_handler_that_runs_too_long_is_stopped_and_the_others_go_on() {
    let cases = [("compiled", FAILED), ("pattern", FAILED), ("protected", FAILED), ("patient", "ran")];
    let log = survive("--max-handler-time=1", &cases, "time", 3);
    for code in ["cases.compiled", "cases.pattern", "function spin"] {
        assert!(log.contains(&format!("{}{TOO_LONG}\nstack traceback:", site_of(code))), "{code}: {log}");
    }
    assert_eq!(log.matches("error: ").count(), 3, "{log}");
}

#[test]
fn coroutines_and_timers_are_timed_too() {
    let cases = [("nested", FAILED), ("coroutine", "ran"), ("timer", "ran")];
    let log = survive("--max-handler-time=1", &cases, "time", 3);
    assert_eq!(log.matches(&format!("{}{TOO_LONG}", site_of("function spin"))).count(), 3, "{log}");
}

#[test]
fn a_listener_that_has_run_too_long_is_not_called_again_for_that_object_in_that_step() {
    survive("--max-handler-time=1", &[("spans", "ran"), ("shared", "ran")], "time", 2);
}

#[test]
fn clients_stay_while_one_step_stops_many_coroutines() {
    survive("--max-handler-time=1", &[("crowd", "ran")], "time", 12);
}

#[test]
fn loading_is_not_timed() {
    let game = Game::new("socket.sleep(0.2) print 'loaded'");
    assert_ends(&run(&mut game.command(&["--max-handler-time=0.01", "--frames=0", "--headless"])), 0, "loaded\n");
}

#[test]
fn a_handler_that_takes_too_much_memory_is_stopped_and_the_others_go_on() {
    let stopped = ["hoard", "huge", "hugeWhenHot", "doubling", "array", "objects", "bound"].map(|name| (name, FAILED));
    let log = survive("--max-lua-memory=16", &[&stopped[..], &[("garbage", "ran")]].concat(), "memory", 7);
    let passed = format!("stopped: Lua's memory has passed {TOO_MUCH}\nstack traceback:");
    assert!(log.contains(&format!("{}{passed}", site_of("function hoard"))), "{log}");
    for code in ["cases.huge()", "cases.hugeWhenHot"] {
        let refused = format!("{}stopped: 1024 MiB more would take Lua's memory past {TOO_MUCH}", site_of(code));
        assert!(log.contains(&refused), "{code}: {log}");
    }
}

#[test]
fn garbage_is_not_held_against_a_large_string() {
    survive("--max-lua-memory=16", &[("largeAmongGarbage", "ran"), ("huge", FAILED)], "memory", 1);
}

#[test]
fn what_a_stopped_handler_has_stored_is_not_held_against_the_others() {
    survive("--max-lua-memory=16", &[("keep", FAILED), ("garbage", "ran"), ("keep", FAILED)], "memory", 2);
}

#[test]
fn a_server_that_keeps_twice_its_cap_shuts_down_in_good_order() {
    let game = Game::new(RUNAWAY);
    let server = game.serve(&["--max-lua-memory=8", "--", "1000000"]);
    let client = game.join(&server, &[&["--"], &["keep"; 40][..]].concat());
    let outcome = server.process.finish();
    assert_ends(&outcome, 1, "stopped\n");
    assert_logs(&outcome, "error: shutting down: the game keeps twice the 8 MiB of --max-lua-memory");
    assert!(client.finish().stdout.contains("the server is stopping"));
}
