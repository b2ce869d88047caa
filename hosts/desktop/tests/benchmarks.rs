//! Keeps the cases of `scripts/bench --report calls` and `--report functions` running. Nothing here looks at their times.

mod support;

use support::{folder_with, host, run, suites_folder};

#[test]
fn every_family_of_calls_runs_without_a_warning() {
    let printed = |case: &str| {
        let mut command = host();
        command
            .args(["--offscreen", "--strict", "--frames", "10000"])
            .arg(suites_folder().join("bench/calls/main.lua"));
        let outcome = run(command.env("CASE", case).env("TIMES", "0.01"));
        assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{case}: {outcome:?}");
        outcome.stdout
    };
    let cases = printed("");
    assert!(cases.lines().count() > 90, "{cases}");
    for case in cases.lines() {
        assert!(printed(case).contains("large="), "{case} has not finished");
    }
}

#[test]
fn most_functions_can_be_timed() {
    let script = std::fs::read(suites_folder().join("bench/calls/each_function.lua")).unwrap();
    let folder = folder_with(&[("main.lua", &script)]);
    let mut command = host();
    command.args(["--headless", "--strict"]).arg(folder.path()).arg("--");
    let outcome = run(command.arg(suites_folder().join("../lua/annotations/moai.lua")).env("SECONDS_EACH", "0.00001"));
    let timed = outcome.stdout.lines().filter(|line| !line.ends_with('\t')).count();
    assert!(outcome.status == Some(0) && 2 * timed > outcome.stdout.lines().count(), "{outcome:?}");
}
