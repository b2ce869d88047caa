//! Top-level values follow their initialisers only if those are edited.

use crate::rig::Watched;

#[test]
fn an_edited_value_is_new_and_the_others_keep_what_play_has_made_them() {
    let source = r#"
        local START, speed = 3, 10
        local lives, double = START, speed * 2
        level = 1
        function probe()
          if level == 1 then level, lives = 5, 1 end
          return START, speed, lives, double, level
        end"#;
    let mut game = Watched::script(source, "3 10 1 20 5");
    game.patch(&[("3, 10", "4, math.floor(11.5)")], "4 11 1 22 5");
    game.patch(&[("\n        level = 1", "\n        level = 2")], "4 11 1 22 2");
}

#[test]
fn a_table_is_edited_in_place_for_all_who_hold_it() {
    let main = r#"
        local config = require "config"
        local JUMP, colors = config.player.jump, config.colors
        local played
        function probe()
          if not played then played, config.score = true, 9 end
          return JUMP, config.score, table.concat(colors, "+"), config.old, config.new and config.new.deep[1]
        end"#;
    let config = "return { score = 0, old = true, player = { jump = 1 }, colors = { 'r', 'g' } }";
    let mut game = Watched::start(&[("main.lua", main), ("config.lua", config)], "1 9 r+g true nil");
    assert_eq!(game.edit("config.lua", &[("jump = 1", "jump = 2")]), "patched config.lua: player.jump, JUMP");
    game.shows("2 9 r+g true nil");
    assert!(
        game.edit("config.lua", &[("'g'", "'b'"), ("old = true", "new = { deep = { 8 } }")]).starts_with("patched")
    );
    game.shows("2 9 r+b nil 8");
    assert!(game.edit("config.lua", &[("'r', 'b'", "'x'")]).starts_with("patched"));
    game.shows("2 9 x nil 8");
}

#[test]
fn a_table_becomes_a_number_a_module_gains_a_table_and_a_function_goes() {
    let source = r#"
        local M, size = {}, { 1, 2 }
        function M.old() end
        function probe() return type(size), M.sub and M.sub.get(), type(M.old) end"#;
    let mut game = Watched::script(source, "table nil function");
    game.patch(&[("{ 1, 2 }", "3")], "number nil function");
    game.patch(
        &[("function probe", "M.sub = {}\nfunction M.sub.get() return size end\nfunction probe")],
        "number 3 function",
    );
    game.restart(&[("function M.old() end", "")], "M.old has gone, and main.lua:6 may have kept it", "number 3 nil");
    game.patch(&[("function M.sub.get() return size end", ""), ("M.sub.get()", "next(M.sub)")], "number nil nil");
}

#[test]
fn only_the_branch_that_was_taken_is_patched() {
    let source = r#"
        local M = {}
        if arg[1] then
          M.first = "a"
        else
          local LIMIT = 1
          function probe() return M.first, M.second, M.late, LIMIT end
          return
        end
        M.late = 1"#;
    let mut game = Watched::script(source, "nil nil nil 1");
    game.patch(
        &[("\"a\"", "\"b\""), ("LIMIT = 1", "LIMIT = 2 M.second = 'c'"), ("late = 1", "late = 2")],
        "nil c nil 2",
    );
}

#[test]
fn a_new_module_is_required_and_then_watched() {
    let mut game =
        Watched::start(&[("main.lua", "function probe() return 0 end"), ("new.lua", "return { n = 1 }")], "0");
    game.patch(&[("function", "local new = require 'new'\nfunction"), ("return 0", "return new.n")], "1");
    assert_eq!(game.edit("new.lua", &[("1", "2")]), "patched new.lua: n");
    game.shows("2");
}

#[test]
fn a_new_wrapper_wraps_the_old_function() {
    let mut game = Watched::script("function probe() return math.abs(-1) end", "1");
    game.patch(
        &[("function probe", "local abs = math.abs\nfunction math.abs(x) return abs(x) + 1 end\nfunction probe")],
        "2",
    );
}

#[test]
fn a_field_is_patched_however_its_table_is_written() {
    let source = r#"local t = { inner = {} }
        t.inner["a b"] = 1;
        (t).last = 2
        function probe() return t.inner["a b"], t.last end"#;
    let mut game = Watched::script(source, "1 2");
    game.patch(&[("= 1", "= 3"), ("= 2", "= 4")], "3 4");
}
