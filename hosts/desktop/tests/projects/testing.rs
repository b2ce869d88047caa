use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{Outcome, eventually, example_folder, folder_with, host, pictures, run, run_script, tests_folder};

fn test(folder: &Path, arguments: &[&str]) -> Outcome {
    run(host().current_dir(folder).arg("test").args(arguments))
}

pub fn assert_passes(folder: &Path) {
    let outcome = run(host().args(["test", "--strict", "--timeout", "100"]).arg(folder));
    assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{}{}", outcome.stdout, outcome.stderr);
}

/// The game in `game/`, with one test file. Its cases begin on line 2.
fn game_with(cases: &str) -> TempDir {
    folder_with(&[
        ("main.lua", include_bytes!("game/main.lua")),
        ("state.lua", include_bytes!("game/state.lua")),
        ("tests/t.lua", format!("local test, state = require 'moai.test', require 'state'\n{cases}").as_bytes()),
    ])
}

#[test]
fn the_cases_that_use_all_of_the_module_pass() {
    assert_passes(&tests_folder().join("projects/game"));
}

#[test]
fn the_stage_and_its_menus_pass_their_cases() {
    assert_passes(&tests_folder().join("stage"));
}

#[test]
fn the_examples_pass_their_own_tests() {
    let examples = fs::read_dir(example_folder("")).unwrap().map(|entry| entry.unwrap().path());
    let tested: Vec<_> = examples.filter(|example| example.join("tests").is_dir()).collect();
    assert!(tested.len() >= 2);
    tested.iter().for_each(|example| assert_passes(example));
}

#[test]
fn a_failure_gives_its_place_its_line_and_what_the_case_printed() {
    let game = game_with(
        "local function check(ship) test.equal(ship, { hull = { 1, 2 } }, 'after the hit') end
test.case('passes', function() print 'unseen' end)
test.case('differs', function()
  print 'seen'
  check { hull = { 1, '2' } }
end)
test.case('asserts', function() assert(state.steps > 0) end)",
    );
    let outcome = test(game.path(), &[]);
    let expected = r#"ok    tests/t.lua: passes
FAIL  tests/t.lua: differs
      seen
      tests/t.lua:2: after the hit: at .hull[2], expected 2, got "2"
        expected { hull = { 1, 2 } }
        got      { hull = { 1, "2" } }
        | local function check(ship) test.equal(ship, { hull = { 1, 2 } }, 'after the hit') end
        called from tests/t.lua:6
FAIL  tests/t.lua: asserts
      tests/t.lua:8: assertion failed!
        | test.case('asserts', function() assert(state.steps > 0) end)

1 passed, 2 failed, in "#;
    assert!(outcome.status == Some(1) && outcome.stdout.starts_with(expected), "{}", outcome.stdout);
    let filtered = test(game.path(), &["tests/t.lua", "--filter", "PASS", "--verbose"]);
    assert_eq!(filtered.status, Some(0));
    assert!(filtered.stdout.contains("unseen\n\n1 passed, 0 failed, 2 filtered out"), "{filtered:?}");
}

#[test]
fn every_way_to_go_wrong_fails() {
    let cases = [
        ("test.near(1, 1.1, 0.01)", "expected 1.1 give or take 0.01, got 1"),
        ("test.contains({ 1 }, 2)", "expected to find 2 in { 1 }"),
        ("test.raises(function() end)", "expected an error, but there was none"),
        ("test.raises(function() error 'a' end, 'b')", "expected an error with \"b\" in it"),
        ("test.start():waitForText('won', 1)", "\"won\" has not appeared in 1 s"),
        ("error { code = '\\255' }", "was raised as an error"),
        (
            "test.launch():run(function()\nreturn state.none.x end)",
            "| return state.none.x end) end)\n        called from",
        ),
        ("local function deep() deep() end deep()", "stack overflow"),
        ("coroutine.yield()", "waits with test.step"),
        ("os.exit(0)", "os.exit has ended the test"),
        ("test.launch():run(function() os.exit(3) end)", "os.exit"),
        ("test.start { scripts = { 'absent.lua' } }", "cannot open absent.lua"),
        ("MOAICoroutine.new():run(error, 'late') pcall(test.step)", "an error in 'game' has gone uncaught"),
        (
            "test.launch { role = 'server' }:run(function() MOAICoroutine.new():run(error, 'x') end) test.step()",
            "'server'",
        ),
    ];
    let declare = |(number, (body, _))| format!("test.case('{number}', function() {body} end)\n");
    let outcome = test(game_with(&cases.into_iter().enumerate().map(declare).collect::<String>()).path(), &[]);
    let failures: Vec<_> = outcome.stdout.split("FAIL  ").skip(1).collect();
    assert_eq!(failures.len(), cases.len(), "{}", outcome.stdout);
    for (failure, (_, problem)) in failures.into_iter().zip(cases) {
        assert!(failure.contains(problem), "{failure}");
    }
}

#[test]
fn a_file_that_does_not_load_fails_and_the_others_run() {
    let game = game_with("test.case('passes', function() end)");
    fs::write(game.path().join("tests/broken.lua"), "\nif then").unwrap();
    let outcome = test(game.path(), &[]);
    assert!(outcome.stdout.starts_with("FAIL  tests/broken.lua\n      tests/broken.lua:2:"), "{outcome:?}");
    assert!(outcome.status == Some(1) && outcome.stdout.contains("1 passed, 1 failed"), "{outcome:?}");
}

#[test]
fn having_nothing_to_run_is_bad_usage() {
    let (game, empty) = (game_with("test.case('one', function() end)"), game_with(""));
    let outcomes = [
        (test(game.path(), &["--filter", "two"]), "none of the 1 cases"),
        (test(game.path(), &["absent"]), "there is no 'absent'"),
        (test(game.path(), &["main.lua"]), "directly in a game's tests folder"),
        (test(empty.path(), &[]), "no file declares a case"),
        (test(folder_with(&[]).path(), &[]), "there are no tests in"),
    ];
    for (outcome, problem) in outcomes {
        assert!(outcome.status == Some(2) && outcome.stderr.contains(problem), "{outcome:?}");
    }
    assert!(run_script("require 'moai.test'", &[]).stderr.contains("main.lua:1: moai.test works only under"));
}

#[test]
fn a_case_that_never_ends_is_stopped_and_says_where_it_was() {
    let game = game_with(
        "test.case('floods', function() while true do pcall(print, 'flood') end end)
test.case('spins', function() test.launch():run(function()
  while true do end
end) end)
test.case('cannot be broken into', function() (('a'):rep(99)):find(('a*'):rep(99) .. 'b') end)",
    );
    // On a busy machine the time may be up before a loop has begun.
    let outcome = eventually("a run that gets as far as the loop", || {
        Some(test(game.path(), &["--timeout", "1"])).filter(|outcome| outcome.stdout.contains("t.lua:4: interrupted"))
    });
    assert_eq!((outcome.status, outcome.stdout.matches("stopped after 1 s").count()), (Some(1), 3));
    assert!(outcome.stdout.len() < 200_000);
}

#[test]
fn a_picture_fails_until_it_is_accepted_and_again_when_it_changes() {
    let game = game_with(
        "test.case('looks', function()
  local game = test.launch()
  game:run(function(x) state.square:setLoc(x, 0) state.square:setColor(1 - x / 100, 1, 1, 1) end, require 'place')
  test.step()
  game:picture('square', { pixels = 32 })
end)",
    );
    let test_at = |x: u32, arguments: &[&str]| {
        fs::write(game.path().join("place.lua"), format!("return {x}")).unwrap();
        test(game.path(), arguments)
    };
    let folder = game.path().join("tests/pictures");
    assert!(test_at(0, &[]).stdout.contains("square.png does not exist yet"));
    assert!(test_at(0, &["--accept"]).stdout.contains("accepted tests/pictures/square.png"));
    assert_eq!(test_at(1, &[]).status, Some(0));

    let outcome = test_at(2, &[]);
    assert!(outcome.status == Some(1) && outcome.stdout.contains("differs in 64 pixels, and 32 may"), "{outcome:?}");
    assert_eq!(pictures::open(&folder.join("square.actual.png")).get_pixel(41, 24).0[1], 255);
    let difference = pictures::open(&folder.join("square.difference.png"));
    assert_eq!(difference.pixels().filter(|pixel| pixel.0 == [255, 0, 64]).count(), 64);
    assert_eq!(test_at(0, &[]).status, Some(0));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn tests_do_not_see_the_players_saves_and_change_no_file() {
    let game = game_with(
        "test.case('saves', function()
  local save = require 'moai.save'
  test.equal({ save.read 'slot' }, {})
  assert(save.write('slot', {}))
  assert(not io.open 'Saved/slot.save')
  MOAIFileSystem.affirmPath 'Saved/new'
  for _, name in ipairs { MOAIEnvironment.documentDirectory .. '/own', 'Saved/slot.save', 'scores.txt' } do
    local file = assert(io.open(name, 'a'))
    file:write '1'
    file:close()
  end
  test.equal(io.open('scores.txt'):read '*a', '01')
  test.equal(test.launch():run(function() return io.open('scores.txt'):read '*a' end), '0')
  assert(os.remove 'main.lua' and not io.open 'main.lua')
end)",
    );
    fs::create_dir(game.path().join("Saved")).unwrap();
    fs::write(game.path().join("Saved/slot.save"), "the player's").unwrap();
    fs::write(game.path().join("scores.txt"), "0").unwrap();
    assert_passes(game.path());
    assert_eq!(fs::read(game.path().join("scores.txt")).unwrap(), b"0");
    assert!(game.path().join("main.lua").exists());
    assert_eq!(fs::read(game.path().join("Saved/slot.save")).unwrap(), b"the player's");
    assert_eq!(fs::read_dir(game.path().join("Saved")).unwrap().count(), 1);
}
