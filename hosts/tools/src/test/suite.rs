//! Finds a game's cases, runs them on all cores, and reports in their order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;
use std::{env, fs, thread};

use moai_host_common::Failure;

use super::Arguments;
use super::child::{Job, Outcome};
use super::pictures::ACCEPTED;

const TESTS_FOLDER: &str = "tests";

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let (began, (folder, files)) = (Instant::now(), find_files(&arguments.path)?);
    let run_job = |job: &Job| job.run(&folder, &arguments.settings);
    let mut tally = Tally { is_verbose: arguments.verbose, passed: 0, failed: 0 };

    let (loads, mut cases): (Vec<_>, _) =
        (files.into_iter().map(|file| Job { file, case: None }).collect(), Vec::new());
    in_parallel(&loads, run_job, |job, outcome| match outcome.report {
        Ok(names) => cases.extend(names.into_iter().map(|name| Job { file: job.file.clone(), case: Some(name) })),
        Err(_) => tally.add(job, &outcome),
    });
    let (declared, filter) = (cases.len(), arguments.filter.as_deref().unwrap_or_default().to_lowercase());
    cases.retain(|job| title(job).to_lowercase().contains(&filter));
    cases.retain(|job| arguments.case.is_none() || job.case == arguments.case);
    if cases.is_empty() && tally.failed == 0 {
        return Err(Failure::Usage(match &arguments.filter {
            Some(filter) if declared > 0 => format!("none of the {declared} cases has '{filter}' in its name"),
            _ => "no file declares a case; begin one with require('moai.test').case(name, body)".into(),
        }));
    }
    // A debugger follows one case at a time.
    match arguments.settings.debugging.debug_adapter {
        Some(_) => cases.iter().for_each(|job| tally.add(job, &run_job(job))),
        None => in_parallel(&cases, run_job, |job, outcome| tally.add(job, &outcome)),
    }

    let Tally { passed, failed, .. } = tally;
    let left_out =
        if cases.len() < declared { format!(", {} filtered out", declared - cases.len()) } else { "".into() };
    say(&format!("\n{passed} passed, {failed} failed{left_out}, in {:.1} s\n", began.elapsed().as_secs_f64()));
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns the game's folder, and the test files' paths relative to it.
fn find_files(path: &Path) -> Result<(PathBuf, Vec<String>), Failure> {
    let usage = |problem: &str| Failure::Usage(format!("{problem} '{}'", path.display()));
    let found = std::path::absolute(path).ok().filter(|path| path.exists()).ok_or_else(|| usage("there is no"))?;
    let game_around = |tests: &Path| tests.parent().filter(|_| tests.ends_with(TESTS_FOLDER)).map(Path::to_owned);
    let name_from_game = |file: &Path| format!("{TESTS_FOLDER}/{}", file.file_name().unwrap_or_default().display());
    if found.is_file() {
        let game = found.parent().and_then(game_around);
        let game = game.ok_or_else(|| usage("a test file must be directly in a game's tests folder, unlike"))?;
        return Ok((game, vec![name_from_game(&found)]));
    }
    let game = game_around(&found).filter(|_| !found.join(TESTS_FOLDER).is_dir()).unwrap_or(found);
    let tests = game.join(TESTS_FOLDER);
    let no_tests = |cause: &str| Failure::Usage(format!("there are no tests in '{}': {cause}", tests.display()));
    let entries = fs::read_dir(&tests).map_err(|cause| no_tests(&cause.to_string()))?;
    // Editors and archivers leave hidden files beside the real ones.
    let is_test = |file: &PathBuf| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua")) && !is_hidden && !file.is_dir()
    };
    let files = entries.flatten().map(|entry| entry.path()).filter(is_test);
    let mut files: Vec<_> = files.map(|file| name_from_game(&file)).collect();
    files.sort();
    if files.is_empty() { Err(no_tests("it has no .lua file")) } else { Ok((game, files)) }
}

/// Runs the jobs on all cores, and passes the outcomes to `receive` in the order of the jobs.
fn in_parallel(jobs: &[Job], run: impl Fn(&Job) -> Outcome + Sync, mut receive: impl FnMut(&Job, Outcome)) {
    let (taken, (sender, finished)) = (AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(jobs.len()) {
            let (sender, taken, run) = (sender.clone(), &taken, &run);
            scope.spawn(move || {
                loop {
                    let number = taken.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(number) else { break };
                    _ = sender.send((number, run(job)));
                }
            });
        }
        drop(sender);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (number, outcome) in finished {
            early.insert(number, outcome);
            while let Some(outcome) = early.remove(&next) {
                receive(&jobs[next], outcome);
                next += 1;
            }
        }
    });
}

struct Tally {
    is_verbose: bool,
    passed: usize,
    failed: usize,
}

impl Tally {
    fn add(&mut self, job: &Job, Outcome { report, output }: &Outcome) {
        let (count, word, color) =
            if report.is_ok() { (&mut self.passed, "ok  ", 32) } else { (&mut self.failed, "FAIL", 31) };
        *count += 1;
        let has_color = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none() && !cfg!(windows);
        let word = if has_color { format!("\x1b[{color}m{word}\x1b[0m") } else { word.into() };
        let is_shown = |line: &&str| report.is_err() || self.is_verbose || line.starts_with(ACCEPTED);
        let problem = report.as_ref().err().into_iter().flat_map(|problem| problem.lines());
        let details = output.lines().filter(is_shown).chain(problem);
        say(&format!("{word}  {}\n{}", title(job), details.map(|line| format!("      {line}\n")).collect::<String>()));
    }
}

fn title(Job { file, case }: &Job) -> String {
    case.as_ref().map_or_else(|| file.clone(), |case| format!("{file}: {case}"))
}

/// Prints text, and ignores a closed pipe, such as one to `head`.
fn say(text: &str) {
    _ = io::stdout().write_all(text.as_bytes());
}
