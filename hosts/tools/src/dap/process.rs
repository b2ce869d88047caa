//! Starts games, test runs and replays, and passes on their output.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::SyncSender;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use moai_host_native::debugging::{DebugFlags, Rerun};
use moai_script::REPLAY_WARNINGS;
use serde::Deserialize;

use super::Input;

const MAX_OUTPUT_LINE: u64 = 64 << 10;
const TIME_TO_SHUT_DOWN: Duration = Duration::from_secs(8);
/// A program that the game has started may keep a pipe open after the game has ended.
const TIME_FOR_LAST_OUTPUT: Duration = Duration::from_millis(300);

/// The arguments of the `launch` request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Launch {
    program: PathBuf,
    #[serde(default)]
    args: Vec<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    pub(super) env: BTreeMap<String, String>,
    recording: Option<PathBuf>,
    #[serde(default)]
    test: bool,
    #[serde(default)]
    pub(super) stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
}

pub(super) struct Process {
    child: Child,
    readers: Vec<JoinHandle<()>>,
    ended: Option<Instant>,
    /// It starts other processes, one after another.
    is_test_run: bool,
    end_asked: Option<Instant>,
}

impl Launch {
    pub(super) fn start(&self, flags: &DebugFlags, inputs: &SyncSender<Input>) -> Result<Process, String> {
        let cannot_start = |cause| format!("cannot start '{}': {cause}", self.program.display());
        let folder = self.cwd.clone().map_or_else(env::current_dir, Ok).map_err(cannot_start)?;
        let program = folder.join(&self.program);
        if !program.exists() {
            return Err(format!("there is no script or folder '{}'", program.display()));
        }
        let mut command = Command::new(env::current_exe().map_err(cannot_start)?);
        command.current_dir(&folder).envs(&self.env).args(self.test.then_some("test"));
        command.args(flags.as_flags().filter(|_| !self.no_debug)).arg(program);
        self.recording.iter().for_each(|file| _ = command.arg("--replay").arg(file));
        let process = Process::start(command.args(&self.args), inputs, |_| true).map_err(cannot_start)?;
        Ok(Process { is_test_run: self.test, ..process })
    }
}

impl Process {
    /// Starts a replay, whose temporary files go beside its history.
    pub(super) fn replay(
        rerun: &Rerun,
        flags: &DebugFlags,
        environment: &BTreeMap<String, String>,
        inputs: &SyncSender<Input>,
    ) -> io::Result<Self> {
        let mut command = Command::new(&rerun.program);
        // A launched game has some of the same flags among its own arguments, where the later ones win.
        command.current_dir(&rerun.folder).args(&rerun.command).args(flags.as_flags()).args(&rerun.arguments);
        let folder = flags.debug_history.as_deref().and_then(Path::parent);
        command.envs(environment).envs(folder.map(|folder| (if cfg!(windows) { "TMP" } else { "TMPDIR" }, folder)));
        Self::start(&mut command, inputs, |line| REPLAY_WARNINGS.iter().any(|warning| line.contains(warning)))
    }

    fn start(command: &mut Command, inputs: &SyncSender<Input>, is_shown: fn(&str) -> bool) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let readers = [
            child.stdout.take().map(|pipe| relay(pipe, "stdout", inputs.clone(), is_shown)),
            child.stderr.take().map(|pipe| relay(pipe, "stderr", inputs.clone(), is_shown)),
        ];
        Ok(Self {
            child,
            readers: readers.into_iter().flatten().collect(),
            ended: None,
            is_test_run: false,
            end_asked: None,
        })
    }

    /// Returns the exit status, once the process has ended and its output has been read.
    pub(super) fn status(&mut self) -> Option<i32> {
        if self.end_asked.is_some() {
            self.end(true);
        }
        let status = self.child.try_wait().ok()??;
        let is_late = self.ended.get_or_insert_with(Instant::now).elapsed() > TIME_FOR_LAST_OUTPUT;
        (is_late || self.readers.iter().all(JoinHandle::is_finished)).then(|| status.code().unwrap_or(1))
    }

    /// Kills the process, unless it is a game that has been asked to shut down, and still has time for that.
    pub(super) fn end(&mut self, is_asked: bool) {
        let is_overdue = self.end_asked.get_or_insert_with(Instant::now).elapsed() > TIME_TO_SHUT_DOWN;
        if is_overdue || self.is_test_run || !is_asked {
            _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

fn relay(
    pipe: impl Read + Send + 'static,
    category: &'static str,
    inputs: SyncSender<Input>,
    is_shown: fn(&str) -> bool,
) -> JoinHandle<()> {
    thread::spawn(move || {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while pipe.by_ref().take(MAX_OUTPUT_LINE).read_until(b'\n', &mut line).is_ok_and(|count| count > 0) {
            let text = String::from_utf8_lossy(&std::mem::take(&mut line)).into_owned();
            if is_shown(&text) {
                _ = inputs.send(Input::Output(category, text));
            }
        }
    })
}
