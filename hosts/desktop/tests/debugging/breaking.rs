//! Ctrl+C in a script that never returns.

use crate::support::{Process, host};
use crate::{await_log, game};

const FAREWELL: &str = "MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() print 'bye' end)";

#[test]
fn a_break_says_where_the_loop_was_and_shuts_down_in_good_order() {
    let ways_in = [
        "spin()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, function() end) end",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "MOAICoroutine.new():run(function() while true do pcall(spin) end end)",
        "MOAISim.setTraceback(print) local n = MOAIScriptNode.new() n:setCallback(spin) while true do n:forceUpdate() end",
    ];
    let spin = "local function spin() print 'stuck'\nwhile true do end end";
    let folders = ways_in.map(|way_in| game(&format!("{FAREWELL}\n{spin}\n{way_in}")));
    for (folder, way_in) in folders.iter().zip(ways_in) {
        let mut process = Process::start(host().arg("--headless").arg(folder.path()));
        process.expect("stuck");
        process.signal("INT");
        let outcome = process.finish();
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), "stuck\nbye\n"), "{way_in}: {outcome:?}");
        assert!(outcome.stderr.starts_with("error: main.lua:3: interrupted"), "{way_in}: {outcome:?}");
        assert!(outcome.stderr.contains("stack traceback:\n\tmain.lua:3: in"), "{way_in}: {outcome:?}");
        assert_eq!(outcome.stderr.matches("error: ").count(), 1, "{way_in}: {outcome:?}");
    }
}

#[test]
fn a_loop_that_cannot_be_broken_into_still_ends() {
    let folder = game("print 'stuck' socket.sleep(1000)");
    let mut process = Process::start(host().arg("--headless").arg(folder.path()));
    process.expect("stuck");
    process.signal("INT");
    let outcome = process.finish();
    assert!(outcome.status == Some(1) && outcome.stderr.contains("a script is stuck"), "{outcome:?}");
}

#[test]
fn under_watch_the_process_outlives_a_break_and_waits() {
    let folder = game(&format!(
        "{FAREWELL} node = MOAIScriptNode.new() node:setCallback(function() print 'stuck' while true do end end)
        MOAICoroutine.new():run(function() while true do node:scheduleUpdate() coroutine.yield() end end)"
    ));
    let mut process = Process::start_fed(host().args(["--headless", "--watch", "--console"]).arg(folder.path()));
    process.expect("stuck");
    process.signal("INT");
    await_log(&process, "main.lua:1: interrupted", 1);
    process.feed("'still ' .. 'here'\n");
    process.expect("still here");
    process.signal("INT");
    let outcome = process.finish();
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), "stuck\n\"still here\"\nbye\n"), "{outcome:?}");
}

#[test]
fn a_break_into_a_typed_line_leaves_the_game_running() {
    let folder = game("");
    let mut process = Process::start_fed(host().arg("--console").arg(folder.path()));
    process.feed("print 'stuck' while true do pcall(function() while true do end end) end\n");
    process.expect("stuck");
    process.signal("INT");
    await_log(&process, "console:1: interrupted", 1);
    process.feed("6 * 7\n");
    process.child.stdin = None;
    let outcome = process.finish();
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "stuck\n42\n"), "{outcome:?}");
}
