//! Starts programs and waits for them. The tests of `moai-server` use this too.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A new folder with these files in it.
pub fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Outcome {
    Process::start(command).finish()
}

/// Waits for `probe` to give something, and fails the test if it never does.
pub fn eventually<T>(what: &str, probe: impl FnMut() -> Option<T>) -> T {
    poll(probe).unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

fn poll<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let found = probe();
        if found.is_some() || start.elapsed() > PATIENCE {
            return found;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A running program, which is killed if the test ends first.
pub struct Process {
    pub child: Child,
    output: TempDir,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::start_with_input(command, Stdio::null())
    }

    /// With a pipe for its standard input.
    pub fn start_fed(command: &mut Command) -> Self {
        Self::start_with_input(command, Stdio::piped())
    }

    pub fn feed(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn start_with_input(command: &mut Command, input: Stdio) -> Self {
        let output = tempfile::tempdir().unwrap();
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(output.path().join(name)).unwrap());
        let child = command.stdin(input).stdout(stdout).stderr(stderr).spawn();
        Self { child: child.unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}")), output }
    }

    pub fn stdout(&self) -> String {
        self.read("stdout")
    }

    pub fn stderr(&self) -> String {
        self.read("stderr")
    }

    /// Waits until standard output contains `text`.
    pub fn expect(&mut self, text: &str) {
        poll(|| (self.child.try_wait().unwrap().is_some() || self.stdout().contains(text)).then_some(()));
        assert!(self.stdout().contains(text), "it has not printed {text:?}:\n{}{}", self.stdout(), self.stderr());
    }

    /// Waits until the runtime logs `label`, and returns the word that follows it.
    pub fn logged(&mut self, label: &str) -> String {
        eventually(label, || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let log = self.stderr();
            let line = log.split_once(label).and_then(|(_, rest)| rest.split_once('\n'));
            assert!(line.is_some() || !has_ended, "it ended without logging {label:?}:\n{log}");
            Some(line?.0.split(' ').next()?.to_owned())
        })
    }

    /// Sends it a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let command = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    pub fn finish(mut self) -> Outcome {
        let status = eventually("the program to end", || self.child.try_wait().unwrap());
        Outcome { status: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path().join(name)).unwrap()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
