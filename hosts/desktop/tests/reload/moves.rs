//! Code that is moved, renamed or given another scope.

use crate::rig::Watched;

#[test]
fn a_global_becomes_a_local_and_a_local_a_global() {
    let mut game =
        Watched::script("x = 5\nlocal function f() return x end\nfunction probe() return f(), _G.x end", "5 5");
    game.restart(&[("x = 5", "local x = 5")], "the scope of x has changed at main.lua:1", "5 nil");
    game.restart(
        &[("local function", "function"), ("_G.x", "_G.f()")],
        "the scope of f has changed at main.lua:2",
        "5 5",
    );
}

#[test]
fn a_function_moves_above_the_code_that_wanted_it() {
    let (function, user) = ("function onKey() end\n", "local kind = type(onKey)\n");
    let mut game = Watched::script(&format!("{user}{function}function probe() return kind end"), "nil");
    game.patch(&[(function, ""), ("kind end", &format!("kind, 1 end {function}"))], "nil 1");
    let reason = "onKey has moved past the code that uses it at main.lua:2";
    game.restart(&[(function, ""), (user, &format!("{function}{user}"))], reason, "function 1");
}

#[test]
fn a_renamed_constant_is_patched_and_renamed_state_is_not_lost() {
    let source = r#"local LIMIT, steps = 9, 0
        function probe() steps = math.min(steps + 1, LIMIT) return steps end"#;
    let mut game = Watched::script(source, "9");
    game.patch(&[("local LIMIT", "local MOST"), ("LIMIT) return steps", "MOST) return -steps")], "-9");
    let renaming =
        [("steps = 9", "count = 9"), ("steps = math.min(steps", "count = math.min(count"), ("-steps", "count")];
    game.restart(&renaming, "steps would lose its value as count", "9");
}

#[test]
fn a_function_moves_to_another_file_in_two_saves() {
    let main = "require 'lib'\nfunction f() return 1 end\nfunction probe() return f() end";
    let mut game = Watched::start(&[("main.lua", main), ("lib.lua", "-- Empty")], "1");
    let line = game.save("lib.lua", "function f() return 2 end");
    assert!(line.starts_with("restarted, because f is also set at main.lua:2"), "{line}");
    game.restart(&[("function f() return 1 end", "")], "f is also set at lib.lua:1", "2");
}

#[test]
fn modules_may_use_the_same_names() {
    let main = "require 'a' require 'b' SPEED = 0 function probe() return a.SPEED, b.SPEED, SPEED end";
    let module = "module(...) SPEED = 1";
    let mut game = Watched::start(&[("main.lua", main), ("a.lua", module), ("b.lua", module)], "1 1 0");
    assert_eq!(game.edit("a.lua", &[("1", "2")]), "patched a.lua: SPEED");
    game.shows("2 1 0");
}

#[test]
fn a_new_module_does_not_keep_the_code_that_the_same_save_replaces() {
    let main = r#"function loop() local a = 1 while true do coroutine.yield(a) end end
        function make() return function() return "old" end end
        function probe() return waiting and waiting(), made and made() end -- More"#;
    let files =
        [("main.lua", main), ("waits.lua", "waiting = coroutine.wrap(loop) waiting()"), ("makes.lua", "made = make()")];
    let mut game = Watched::start(&files, "nil nil");
    let edits = [("a = 1", "b, a = {}, 2"), ("-- More", "local waits = require 'waits' -- More")];
    game.restart(&edits, "loop has changed, and a new module uses it as it loads", "2 nil");
    let edits = [("old", "new"), ("-- More", "local makes = require 'makes'")];
    game.restart(&edits, "the function at main.lua:2 has changed, and a new module uses it as it loads", "2 new");
}
