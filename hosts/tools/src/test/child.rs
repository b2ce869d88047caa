//! The child processes of a run. A child reads its job from its scratch folder, and writes its report there.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::process::{self, Command, ExitCode, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use moai_host_common::Failure;
use moai_host_native::debugging::Rerun;
use serde::{Deserialize, Serialize};

use super::games::Games;
use super::watchdog::Watchdog;
use super::{Settings, case};
use crate::NewRenderer;

const JOB_FILE: &str = "job.json";
const REPORT_FILE: &str = "report.json";
/// Only the end of a case's output is kept, since it may print without end.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// How long to wait for output after a child has ended. A program that the case has started may hold the pipe open.
const OUTPUT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// Relative to the game's folder.
    pub(super) file: String,
    /// With none, the file is only loaded.
    pub(super) case: Option<String>,
}

/// The names of the file's cases, or why the job has failed.
pub(super) type Report = Result<Vec<String>, String>;

pub(super) struct Outcome {
    pub(super) report: Report,
    /// Standard output and standard error, together.
    pub(super) output: String,
}

impl Job {
    pub(super) fn run(&self, game_folder: &Path, settings: &Settings) -> Outcome {
        self.spawn(game_folder, settings).unwrap_or_else(|cause| Outcome {
            report: Err(format!("cannot start a process for it: {cause}")),
            output: String::new(),
        })
    }

    /// A case does the same in each run, so the debugger goes back in it by running it again.
    fn rerun(&self, settings: &Settings) -> io::Result<Rerun> {
        let case = self.case.iter().map(|case| format!("--case={case}"));
        Rerun::new(Some("test"), settings.as_flags().chain(case).chain([self.file.clone()]).collect())
    }

    fn spawn(&self, game_folder: &Path, settings: &Settings) -> io::Result<Outcome> {
        let scratch = moai_script::private_temporary_folder("moai-test-")?;
        fs::write(scratch.path().join(JOB_FILE), serde_json::to_vec(self)?)?;
        let (reader, writer) = io::pipe()?;
        let mut child = Command::new(env::current_exe()?)
            .args(["test", "--job"])
            .arg(scratch.path())
            .args(settings.as_flags())
            .args(self.case.iter().flat_map(|_| settings.debugging.as_flags()))
            .current_dir(game_folder)
            // The child's temporary files are then deleted with the scratch folder, however the child ends.
            .env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, scratch.path())
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let output = collect(reader);
        let status = child.wait()?;
        let report = fs::read(scratch.path().join(REPORT_FILE)).ok();
        let report = report.and_then(|report| serde_json::from_slice(&report).ok());
        let report = report.unwrap_or_else(|| Err(format!("its process has ended early, with {status}")));
        Ok(Outcome { report, output: output() })
    }
}

/// Reads a pipe in the background, and returns a function that returns the end of the output.
fn collect(mut pipe: io::PipeReader) -> impl FnOnce() -> String {
    let (shared, (is_reading, has_ended)) = (Arc::new(Mutex::new(VecDeque::new())), mpsc::channel::<()>());
    let tail = Arc::clone(&shared);
    thread::spawn(move || {
        let (_is_reading, mut buffer) = (is_reading, [0; 8 << 10]);
        while let (Ok(length @ 1..), Ok(mut tail)) = (pipe.read(&mut buffer), tail.lock()) {
            tail.extend(&buffer[..length]);
            let excess = tail.len().saturating_sub(MAX_OUTPUT_BYTES);
            tail.drain(..excess);
        }
    });
    move || {
        _ = has_ended.recv_timeout(OUTPUT_TIMEOUT);
        let tail: Vec<u8> = shared.lock().map(|tail| tail.iter().copied().collect()).unwrap_or_default();
        let omission = if tail.len() == MAX_OUTPUT_BYTES { "(earlier output is left out)\n" } else { "" };
        format!("{omission}{}", String::from_utf8_lossy(&tail))
    }
}

/// Runs in the child: does the job, and writes the report.
pub(super) fn do_job(scratch: &Path, settings: &Settings, new_renderer: NewRenderer) -> ExitCode {
    let (report_file, seconds) = (scratch.join(REPORT_FILE), settings.timeout);
    let write_report = move |report: Report| {
        serde_json::to_vec(&report).map_err(io::Error::from).and_then(|report| fs::write(&report_file, report))
    };
    let timeout_report = move || Err(format!("it was stopped after {seconds} s; --timeout sets that limit"));
    let write_late_report = write_report.clone();
    let is_debugged = settings.debugging.debug_adapter.is_some();
    let limit = if is_debugged { Duration::MAX } else { Duration::from_secs(seconds.into()) };
    let watchdog = Watchdog::start(limit, move || {
        _ = write_late_report(timeout_report());
        process::exit(1);
    });
    let job = fs::read(scratch.join(JOB_FILE)).and_then(|job| Ok(serde_json::from_slice(&job)?));
    let report = job.map(|job: Job| {
        let debugger = settings.debugging.open(None, || job.rerun(settings)).map_err(|it| it.text().to_owned())?;
        case::run(&job, Games::new(scratch, settings, &watchdog, debugger, new_renderer)?)
    });
    match report.and_then(|report| write_report(if watchdog.is_late() { timeout_report() } else { report })) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => Failure::System(format!("cannot use '{}': {cause}", scratch.display())).report(),
    }
}
