//! Connects a game to `moai-host dap`, which has either started the game or attaches to it.

use std::io::{self, BufReader};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{env, process, thread};

use clap::Args;
use moai_host_common::Failure;
use moai_script::{DebugLink, Debugger, Interrupter, LinkEvent, log_line};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{DebugPort, connect, wire};

/// A game that has not taken a request after this long is probably in an endless loop.
const TIME_TO_NOTICE: Duration = Duration::from_millis(300);
const MAX_WAITING_REQUESTS: usize = 64;

/// The flags that `moai-host dap` gives to the processes that it starts.
#[derive(Clone, Debug, Default, Args)]
pub struct DebugFlags {
    /// The adapter's port.
    #[arg(long, hide = true)]
    pub debug_adapter: Option<u16>,

    /// The file with that port's key.
    #[arg(long, hide = true, requires = "debug_adapter")]
    pub debug_key: Option<PathBuf>,

    /// Tells this replay from the adapter's earlier ones.
    #[arg(long, hide = true, requires = "debug_history")]
    pub debug_replay: Option<u64>,

    /// This process shows the past of another, whose journal is in this file unless it had one of its own.
    #[arg(long, hide = true, requires = "debug_adapter")]
    pub debug_history: Option<PathBuf>,
}

/// How to run a process again. The adapter puts its own flags between the command and the arguments.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rerun {
    pub program: PathBuf,
    pub command: Option<String>,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
}

impl Rerun {
    /// Call it before the working folder changes.
    pub fn new(command: Option<&str>, arguments: Vec<String>) -> io::Result<Self> {
        let (program, folder) = (env::current_exe()?, env::current_dir()?);
        Ok(Self { program, command: command.map(String::from), arguments, folder })
    }
}

enum Incoming {
    Opened(TcpStream),
    Request(Value),
    Closed,
}

/// What the game's thread shares with the thread that reads the connection.
#[derive(Default)]
struct Shared {
    is_connected: AtomicBool,
    /// The game has yet to take a request that has come.
    has_unread_request: AtomicBool,
    interrupters: Mutex<Vec<Interrupter>>,
}

struct Link {
    incoming: Receiver<Incoming>,
    stream: Option<TcpStream>,
    shared: Arc<Shared>,
    flags: DebugFlags,
    rerun: Rerun,
    _port: Option<DebugPort>,
}

impl DebugFlags {
    /// Returns the same flags, for a child process.
    pub fn as_flags(&self) -> impl Iterator<Item = String> {
        let flag = |name: &str, value: Option<String>| value.map(|value| format!("--debug-{name}={value}"));
        let text = |file: &Option<PathBuf>| file.as_ref().map(|file| file.display().to_string());
        let flags = [
            flag("adapter", self.debug_adapter.map(|port| port.to_string())),
            flag("key", text(&self.debug_key)),
            flag("replay", self.debug_replay.map(|id| id.to_string())),
            flag("history", text(&self.debug_history)),
        ];
        flags.into_iter().flatten()
    }

    /// Connects to the adapter, or else listens on `port` for one. With neither there is no debugger.
    pub fn open(
        &self,
        port: Option<u16>,
        rerun: impl FnOnce() -> io::Result<Rerun>,
    ) -> Result<Option<Debugger>, Failure> {
        let (sender, incoming) = mpsc::sync_channel(MAX_WAITING_REQUESTS);
        let (shared, is_replay) = (Arc::<Shared>::default(), self.debug_history.is_some());
        let reader = Arc::clone(&shared);
        let accept = move |stream| read_in_background(stream, sender.clone(), Arc::clone(&reader), is_replay);
        let port = match (self.debug_adapter, port) {
            (Some(adapter), _) => connect(adapter, self.debug_key.as_deref()).map(accept).map(|()| None),
            (None, Some(port)) => DebugPort::listen(port, accept).map(Some),
            (None, None) => return Ok(None),
        };
        let failure = |cause| Failure::System(format!("cannot open the debugger's connection: {cause}"));
        let port = port.map_err(failure)?.inspect(|port| log_line!("a debugger can attach to port {}", port.number));
        let link =
            Link { incoming, stream: None, shared, flags: self.clone(), rerun: rerun().map_err(failure)?, _port: port };
        Ok(Some(Debugger::new(Box::new(link))))
    }
}

fn read_in_background(mut stream: TcpStream, sender: SyncSender<Incoming>, shared: Arc<Shared>, is_replay: bool) {
    if shared.is_connected.swap(true, SeqCst) {
        let body = json!({ "category": "important", "output": "Another debugger is attached to this game.\n" });
        return drop(wire::write(&mut stream, &json!({ "type": "event", "event": "output", "body": body })));
    }
    thread::spawn(move || {
        _ = stream.try_clone().map(|writer| sender.send(Incoming::Opened(writer)));
        let mut reader = BufReader::new(stream);
        while let Some(Ok(request)) = wire::read(&mut reader) {
            if !shared.has_unread_request.swap(true, SeqCst) {
                wake_if_stuck(&shared);
            }
            _ = sender.send(Incoming::Request(request));
        }
        // A replay is of use only to its adapter.
        if is_replay {
            process::exit(0);
        }
        _ = sender.send(Incoming::Closed);
        shared.is_connected.store(false, SeqCst);
    });
}

fn wake_if_stuck(shared: &Arc<Shared>) {
    let shared = Arc::clone(shared);
    thread::spawn(move || {
        thread::sleep(TIME_TO_NOTICE);
        if shared.has_unread_request.load(SeqCst) {
            shared.interrupters.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(Interrupter::wake);
        }
    });
}

impl DebugLink for Link {
    fn receive(&mut self, wait: Duration) -> Option<LinkEvent> {
        let incoming =
            if wait.is_zero() { self.incoming.try_recv().ok() } else { self.incoming.recv_timeout(wait).ok() };
        match incoming? {
            Incoming::Opened(stream) => {
                self.stream = Some(stream);
                self.send(&json!({ "type": "event", "event": "hello", "body": { "replay": self.flags.debug_replay } }));
                self.receive(wait)
            }
            Incoming::Request(request) => {
                self.shared.has_unread_request.store(false, SeqCst);
                Some(LinkEvent::Request(request))
            }
            Incoming::Closed => {
                self.stream = None;
                Some(LinkEvent::Closed)
            }
        }
    }

    fn send(&mut self, message: &Value) {
        if let Some(stream) = self.stream.take_if(|stream| wire::write(stream, message).is_err()) {
            _ = stream.shutdown(Shutdown::Both);
        }
    }

    fn add_interrupter(&mut self, interrupter: Interrupter) {
        self.shared.interrupters.lock().unwrap_or_else(PoisonError::into_inner).push(interrupter);
    }

    fn is_launched(&self) -> bool {
        self.flags.debug_adapter.is_some()
    }

    fn command(&self) -> Value {
        serde_json::to_value(&self.rerun).unwrap_or_default()
    }
}
