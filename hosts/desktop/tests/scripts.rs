//! Runs each script of the Lua suites as a test. `tests/README.md` describes the suites.
//!
//! They run from a scratch copy, which also has fonts from a crate in `conformance/assets`, and the audio crate's
//! `sounds`. `scripts/memcheck` sets `MEMCHECK`, which runs them under valgrind with a collection in every step.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};
use support::{ONLY_ES, Outcome, copy_folder, folder_with, host, pictures, run, suites_folder};
use tempfile::TempDir;

type Check = fn(&Path);

/// The conformance scripts that are meant to leave an error uncaught, each with that one error.
const DELIBERATE_ERRORS: [(&str, &str); 1] = [("core/coroutine-error.lua", "coroutine-error.lua:7: deliberate")];

fn main() -> ExitCode {
    let suites: [(&str, Check); 4] = [
        ("conformance/core", prints_as_moai_did),
        ("conformance/library", prints_as_moai_did),
        ("conformance/scenes", draws_as_moai_did),
        ("lua", passes_its_assertions),
    ];
    let scratch = scratch_copy();
    let mut trials = Vec::new();
    for (folder, check) in suites {
        for script in scripts_in(&scratch.path().join(folder)) {
            trials.push(Trial::test(format!("{folder}/{}", script.file_stem().unwrap().display()), move || {
                check(&script);
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn scratch_copy() -> TempDir {
    let scratch = folder_with(&[
        ("conformance/assets/DejaVuSans.ttf", dejavu::sans::regular()),
        ("conformance/assets/DejaVuSansMono.ttf", dejavu::sans_mono::regular()),
    ]);
    copy_folder(&suites_folder(), scratch.path());
    copy_folder(&suites_folder().join("../runtime/audio/tests/sounds"), &scratch.path().join("sounds"));
    scratch
}

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "lua")).collect();
    scripts.sort();
    scripts
}

fn run_frames(script: &Path, frames: u32, flags: &[&str], environment: &[(&str, &str)]) -> Outcome {
    let mut command = std::env::var_os("SUITE_HOST").map_or_else(host, Command::new);
    command.args(["--offscreen", "--frames", &frames.to_string()]).args(flags).envs(environment.iter().copied());
    if std::env::var_os("MEMCHECK").is_some() { check_memory(&command, script) } else { run(command.arg(script)) }
}

fn check_memory(host: &Command, script: &Path) -> Outcome {
    // With no limit on its pace, each turn of the collector is a whole cycle.
    let prelude = folder_with(&[("collect.lua", b"collectgarbage('setstepmul', 0) MOAISim.setGCStep(2 ^ 20)")]);
    let report = prelude.path().join("report");
    let output = Command::new("valgrind")
        .args(["--quiet", "--leak-check=no", &format!("--log-file={}", report.display())])
        .arg(host.get_program())
        .args(host.get_args())
        .args([&prelude.path().join("collect.lua"), script])
        .output()
        .expect("valgrind is installed");
    let errors = fs::read_to_string(report).unwrap();
    assert!(errors.is_empty(), "{errors}");
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Outcome { status: output.status.code(), stdout, stderr }
}

fn prints_as_moai_did(script: &Path) {
    check_output(script, &[]);
    // The hooks of hot reload must change nothing that a script does.
    if std::env::var_os("SUITE_HOST_LACKS_WATCH").is_none() {
        check_output(script, &["--watch"]);
    }
}

fn check_output(script: &Path, flags: &[&str]) {
    let same_word = |a: &str, b: &str| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= (0.001 * a.abs().max(b.abs())).max(0.002),
        _ => a == b,
    };
    let (outcome, expected) =
        (run_frames(script, 120, flags, &[]), fs::read_to_string(script.with_extension("out")).unwrap());
    let actual: Vec<_> = outcome.stdout.lines().filter(|line| line.starts_with("> ")).collect();
    for (actual, expected) in actual.iter().zip(expected.lines()) {
        let (words, expected_words): (Vec<_>, Vec<_>) =
            (actual.split_whitespace().collect(), expected.split_whitespace().collect());
        let is_same =
            words.len() == expected_words.len() && words.iter().zip(expected_words).all(|(a, b)| same_word(a, b));
        assert!(is_same, "printed {actual:?} instead of {expected:?}\n{}", outcome.stderr);
    }
    assert_eq!(actual.len(), expected.lines().count(), "{}", outcome.stderr);
    let meant = DELIBERATE_ERRORS.iter().find(|(name, _)| script.ends_with(name)).map(|&(_, error)| error);
    let errors: Vec<_> = outcome.stderr.lines().filter(|line| line.starts_with("error:")).collect();
    match meant {
        Some(meant) => {
            assert!(outcome.status == Some(1) && matches!(errors[..], [error] if error.contains(meant)), "{outcome:?}")
        }
        None => assert!(outcome.status == Some(0) && errors.is_empty(), "{outcome:?}"),
    }
}

/// Returns the environments that select each kind of OpenGL that the host can use.
fn kinds_of_opengl() -> &'static [&'static [(&'static str, &'static str)]] {
    if cfg!(target_os = "linux") && std::env::var_os("SUITE_HOST").is_none() { &[&[], &ONLY_ES] } else { &[&[]] }
}

fn draws_as_moai_did(script: &Path) {
    kinds_of_opengl().iter().for_each(|environment| check_picture(script, environment));
}

fn check_picture(script: &Path, environment: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let screenshot = folder.path().join("frame.png");
    let outcome = run_frames(script, 30, &["--screenshot", screenshot.to_str().unwrap()], environment);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);

    // Font rasterisers differ more than GPUs do.
    let has_text = fs::read_to_string(script).unwrap().contains("MOAITextBox");
    let (blur_radius, allowed) = if has_text { (3, 0.2) } else { (1, 0.05) };
    let difference =
        pictures::difference(&pictures::open(&screenshot), &pictures::open(&script.with_extension("png")), blur_radius);
    assert!(difference <= allowed, "{:.0}% of the drawn area differs, with {environment:?}", 100.0 * difference);
}

/// The script exits by itself, long before the last frame. Any warning that it has not asked for fails it.
fn passes_its_assertions(script: &Path) {
    for environment in kinds_of_opengl() {
        let Outcome { status, stdout, stderr } = run_frames(script, 100_000, &[], environment);
        let has_passed = status == Some(0) && stderr.is_empty() && stdout.ends_with("all passed\n");
        assert!(has_passed, "{status:?}, with {environment:?}\n{stdout}{stderr}");
    }
}
