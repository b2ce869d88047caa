//! `--clients`: runs a watched server and its clients, each in a process of its own, and restarts them together.
//!
//! A process stops when its standard input closes, so none outlives this one. It asks for a restart in its log.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use moai_host_common::{Failure, RESTART_REQUEST};
use moai_script::log_line;
use notify::Watcher;

use crate::cli::{Cli, DEFAULT_LINK};
use crate::signals::Signals;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Stop handlers and goodbyes take at most seven seconds.
const TIME_TO_STOP: Duration = Duration::from_secs(8);

/// What a process has said in its log.
enum Notice {
    Listening { address: String, key: String },
    NeedsRestart,
}

impl Notice {
    fn parse(line: &str) -> Option<Self> {
        if line.starts_with(RESTART_REQUEST) {
            return Some(Self::NeedsRestart);
        }
        let (address, key) = line.strip_prefix("listening on ")?.split_once(" with the public key ")?;
        // A server that listens on every address is reached on loopback.
        let address = address.replace("0.0.0.0:", "127.0.0.1:").replace("[::]:", "[::1]:");
        Some(Self::Listening { address, key: key.into() })
    }
}

enum Ending {
    Restart,
    ServerFailed,
    Quit,
}

struct Group {
    /// The server is first.
    processes: Vec<Child>,
    relays: Vec<thread::JoinHandle<()>>,
    sender: Sender<Notice>,
    notices: Receiver<Notice>,
}

/// Runs the server and the clients, if the command line asks for that.
pub fn supervise(cli: &Cli) -> Option<ExitCode> {
    let outcome = cli.supervision().transpose()?.and_then(|(clients, folder)| {
        if cli.network.net_sim.is_none() {
            log_line!("each client has the link {DEFAULT_LINK}; --net-sim sets another");
        }
        run(clients, &folder)
            .map_err(|cause| Failure::System(format!("cannot run the server and its clients: {cause}")))
    });
    Some(outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS))
}

fn run(clients: u8, folder: &Path) -> io::Result<()> {
    let signals = Signals::catch(false)?;
    // The processes have their own time limits for stopping.
    signals.note_shutdown();
    let (sender, saves) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_script = |path: &std::path::PathBuf| path.extension().is_some_and(|end| end == "lua");
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(is_script)) {
            _ = sender.send(());
        }
    })
    .map_err(io::Error::other)?;
    watcher.watch(folder, notify::RecursiveMode::Recursive).map_err(io::Error::other)?;
    loop {
        saves.try_iter().for_each(drop);
        match Group::new().run(clients, &signals)? {
            Ending::Restart => {}
            Ending::Quit => return Ok(()),
            Ending::ServerFailed => {
                log_line!("the server has failed; save a script to start again");
                while saves.recv_timeout(POLL_INTERVAL).is_err() {
                    if signals.has_arrived() {
                        return Ok(());
                    }
                }
                // An editor may write a file in several parts.
                thread::sleep(2 * POLL_INTERVAL);
            }
        }
    }
}

impl Group {
    fn new() -> Self {
        let (sender, notices) = mpsc::channel();
        Self { processes: Vec::new(), relays: Vec::new(), sender, notices }
    }

    fn run(&mut self, clients: u8, signals: &Signals) -> io::Result<Ending> {
        self.start("server", &[])?;
        while !signals.has_arrived() {
            match self.notices.recv_timeout(POLL_INTERVAL) {
                Ok(Notice::NeedsRestart) => return Ok(Ending::Restart),
                Ok(Notice::Listening { address, key }) if self.processes.len() == 1 => {
                    let flags = ["--supervised-server", &address, "--supervised-key", &key];
                    (1..=clients).try_for_each(|number| self.start(&format!("client {number}"), &flags))?;
                }
                _ => {}
            }
            let statuses = self.processes.iter_mut().map(Child::try_wait).collect::<io::Result<Vec<_>>>()?;
            match &statuses[..] {
                [Some(server), ..] if !server.success() && !signals.has_arrived() => return Ok(Ending::ServerFailed),
                [Some(_), ..] => break,
                [None, clients @ ..] if !clients.is_empty() && clients.iter().all(Option::is_some) => break,
                _ => {}
            }
        }
        Ok(Ending::Quit)
    }

    fn start(&mut self, name: &str, flags: &[&str]) -> io::Result<()> {
        let arguments = ["--supervised"].iter().chain(flags).map(OsString::from).chain(env::args_os().skip(1));
        let mut command = Command::new(env::current_exe()?);
        let mut child =
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        self.relays.extend(child.stdout.take().map(|output| relay(name, output, io::stdout(), None)));
        self.relays.extend(child.stderr.take().map(|log| relay(name, log, io::stderr(), Some(self.sender.clone()))));
        self.processes.push(child);
        Ok(())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.processes.iter_mut().for_each(|process| drop(process.stdin.take()));
        let deadline = Instant::now() + TIME_TO_STOP;
        for process in &mut self.processes {
            while process.try_wait().is_ok_and(|status| status.is_none()) && Instant::now() < deadline {
                thread::sleep(POLL_INTERVAL / 5);
            }
            _ = process.kill().and_then(|()| process.wait());
        }
        // A program that a game has started may keep a pipe open, so the last lines get only a moment.
        if !self.relays.iter().all(thread::JoinHandle::is_finished) {
            thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Copies a process's lines, each after the process's name.
fn relay(
    name: &str,
    from: impl Read + Send + 'static,
    mut to: impl Write + Send + 'static,
    notices: Option<Sender<Notice>>,
) -> thread::JoinHandle<()> {
    let label = format!("[{name}] ");
    thread::spawn(move || {
        for line in BufReader::new(from).split(b'\n').map_while(Result::ok) {
            _ = to.write_all(&[label.as_bytes(), &line, b"\n"].concat());
            if let Some((notices, notice)) =
                notices.as_ref().zip(Notice::parse(String::from_utf8_lossy(&line).trim_end()))
            {
                _ = notices.send(notice);
            }
        }
    })
}
