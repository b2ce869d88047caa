//! `moai-host dap`: speaks the Debug Adapter Protocol to an editor, and passes most requests on to a game.
//!
//! The game is a process of its own, so nothing that happens here can harm it. To go back in time, the adapter leaves
//! the game paused, and starts another process that replays the game's journal.

mod breakpoints;
mod editor;
mod past;
mod peer;
mod process;

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::net::TcpStream;
use std::process::ExitCode;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use moai_host_common::Failure;
use moai_host_native::Signals;
use moai_host_native::debugging::{DebugFlags, DebugPort, connect, wire};
use moai_script::Configuration;
use serde::Deserialize;
use serde_json::{Value, json};

use self::breakpoints::Breakpoints;
use self::editor::Editor;
use self::past::{Goal, Past, Stopped};
use self::peer::Peer;
use self::process::{Launch, Process};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Beyond this, a game that prints faster than the editor reads must wait.
const MAX_WAITING_INPUTS: usize = 1024;
const NO_GAME: &str = "no game is running";

/// Something that one of the adapter's threads has read.
enum Input {
    Editor(Result<Value, String>),
    EditorGone,
    Connection(TcpStream),
    /// From the peer with this ID, or with `None` the end of its connection.
    Peer(u64, Option<Value>),
    /// A category of the protocol, and the text.
    Output(&'static str, String),
}

struct Adapter {
    editor: Editor,
    inputs: SyncSender<Input>,
    /// The processes that the adapter starts connect to it.
    port: DebugPort,
    breakpoints: Breakpoints,
    configuration: Configuration,
    /// The editor has sent its first breakpoints, so a game may start.
    is_configured: bool,
    has_begun: bool,
    process: Option<Process>,
    /// What the launch has added to the environment.
    environment: BTreeMap<String, String>,
    /// Connections that have yet to say who they are.
    pending_connections: Vec<Peer>,
    game: Option<Peer>,
    /// Where the game has stopped, if it has.
    present: Option<Stopped>,
    past: Option<Past>,
    /// The step in which the user first ran code that may have changed the game.
    first_change: Option<u64>,
}

pub(super) fn run() -> Result<ExitCode, Failure> {
    let (inputs, received) = mpsc::sync_channel(MAX_WAITING_INPUTS);
    let (for_port, for_editor) = (inputs.clone(), inputs.clone());
    let port = DebugPort::listen(0, move |stream| _ = for_port.send(Input::Connection(stream)));
    let port = port.map_err(|cause| Failure::System(format!("cannot listen on loopback: {cause}")))?;
    thread::spawn(move || {
        let mut stdin = BufReader::new(io::stdin());
        std::iter::from_fn(|| wire::read(&mut stdin)).for_each(|message| _ = for_editor.send(Input::Editor(message)));
        _ = for_editor.send(Input::EditorGone);
    });
    let mut adapter = Adapter {
        editor: Editor::default(),
        inputs,
        port,
        breakpoints: Breakpoints::default(),
        configuration: Configuration { stops_on_errors: true, ..Configuration::default() },
        is_configured: false,
        has_begun: false,
        process: None,
        environment: BTreeMap::new(),
        pending_connections: Vec::new(),
        game: None,
        present: None,
        past: None,
        first_change: None,
    };
    // After a signal too, the adapter removes its key and the game's history.
    let signals = Signals::catch(false).map_err(|cause| Failure::System(format!("cannot catch signals: {cause}")))?;
    while adapter.editor.is_there() && !signals.has_arrived() {
        match received.recv_timeout(POLL_INTERVAL) {
            Ok(input) => adapter.handle(input),
            Err(_) => adapter.check_processes(),
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Adapter {
    fn handle(&mut self, input: Input) {
        match input {
            Input::Editor(Ok(request)) if request["type"] == "request" && request["seq"].is_i64() => {
                if let Some(outcome) = self.serve(&request).transpose() {
                    self.editor.respond(&request, outcome);
                }
                self.follow_up(&request);
            }
            Input::Editor(Ok(_)) => self.editor.say("A message that is not a request has been ignored."),
            Input::Editor(Err(problem)) => self.editor.say(&format!("A message has been ignored: {problem}.")),
            Input::EditorGone => self.editor.leave(),
            Input::Connection(stream) => self.pending_connections.extend(Peer::new(stream, self.inputs.clone())),
            Input::Output(category, text) => {
                self.editor.emit("output", json!({ "category": category, "output": text }))
            }
            Input::Peer(id, Some(message)) if message["event"] == "hello" => {
                self.identify(id, message["body"]["replay"].as_u64())
            }
            Input::Peer(id, message) if self.past.as_ref().is_some_and(|past| past.has_peer(id)) => {
                self.handle_replay_message(message)
            }
            Input::Peer(id, Some(message)) if message["event"] == "output" || self.is_game(id) => {
                self.handle_game_message(message)
            }
            Input::Peer(id, None) if self.is_game(id) => self.lose_game(),
            Input::Peer(id, None)
                if self.process.is_none() && self.pending_connections.iter().any(|it| it.id == id) =>
            {
                self.lose_game()
            }
            Input::Peer(..) => {}
        }
    }

    fn is_game(&self, id: u64) -> bool {
        self.game.as_ref().is_some_and(|game| game.id == id)
    }

    /// Whether the process that the editor is looking at has stopped.
    fn is_stopped(&self) -> bool {
        self.past.as_ref().map_or(self.present.is_some(), Past::is_stopped)
    }

    /// Returns the flags with which a process connects to this adapter.
    fn flags(&self) -> DebugFlags {
        let (debug_adapter, debug_key) = (Some(self.port.number), Some(self.port.key_file.clone()));
        DebugFlags { debug_adapter, debug_key, ..DebugFlags::default() }
    }

    /// Returns the response's body, or `None` if a game will answer.
    fn serve(&mut self, request: &Value) -> Result<Option<Value>, String> {
        let arguments = &request["arguments"];
        match request["command"].as_str().unwrap_or_default() {
            "initialize" if arguments["linesStartAt1"] == false || arguments["pathFormat"] == "uri" => {
                return Err("moai-host needs lines that count from 1, and paths that are not URIs".into());
            }
            "initialize" => return Ok(Some(editor::capabilities())),
            "launch" | "attach" if self.has_begun => return Err("this session has its game already".into()),
            "launch" => {
                let launch = Launch::deserialize(arguments).map_err(|cause| format!("bad launch settings: {cause}"))?;
                self.process = Some(launch.start(&self.flags(), &self.inputs)?);
                self.environment = launch.env;
                (self.has_begun, self.configuration.stops_on_entry) = (true, launch.stop_on_entry);
            }
            "attach" => {
                let port = u16::deserialize(&arguments["port"])
                    .map_err(|_| "\"port\" must be the number of the game's --debug-port")?;
                let stream = connect(port, None).map_err(|cause| format!("cannot attach to port {port}: {cause}"))?;
                self.pending_connections.extend(Peer::new(stream, self.inputs.clone()));
                self.has_begun = true;
            }
            "setBreakpoints" => {
                let body = self.breakpoints.set(arguments)?;
                self.configuration.breakpoints = self.breakpoints.all();
                self.send_configuration();
                return Ok(Some(body));
            }
            "setExceptionBreakpoints" => {
                self.configuration.stops_on_errors = arguments["filters"].as_array().is_some_and(|all| !all.is_empty());
                self.send_configuration();
            }
            "configurationDone" => {
                self.is_configured = true;
                self.send_configuration();
            }
            "stepBack" => self.go_back(Goal::PreviousLine)?,
            "reverseContinue" => self.go_back(Goal::PreviousHit)?,
            "terminate" => self.end_game(),
            "disconnect" if arguments["terminateDebuggee"].as_bool().unwrap_or(self.process.is_some()) => {
                self.end_game()
            }
            "disconnect" => {}
            "threads" if !self.is_stopped() => return Ok(Some(json!({ "threads": [{ "id": 1, "name": "main" }] }))),
            "pause" if self.past.as_ref().is_some_and(Past::is_seeking) => {}
            "continue" | "next" | "stepIn" | "stepOut" | "pause" | "threads" | "stackTrace" | "scopes"
            | "variables" | "setVariable" | "evaluate" | "exceptionInfo" => {
                self.current_peer()?.forward(request);
                return Ok(None);
            }
            other => return Err(format!("moai-host has no request '{other}'")),
        }
        Ok(Some(Value::Null))
    }

    /// Does what must come after a request's response.
    fn follow_up(&mut self, request: &Value) {
        match request["command"].as_str().unwrap_or_default() {
            "initialize" => self.editor.emit("initialized", Value::Null),
            "disconnect" => self.editor.leave(),
            "pause" if self.past.as_ref().is_some_and(Past::is_seeking) => {
                self.return_to_present("The search has been cancelled.")
            }
            _ => {}
        }
    }

    /// Returns the process that the editor is looking at.
    fn current_peer(&mut self) -> Result<&mut Peer, &'static str> {
        match &mut self.past {
            Some(past) => past.peer_if_arrived().ok_or("the debugger is going back; wait, or pause to cancel that"),
            None => self.game.as_mut().filter(|_| self.is_configured).ok_or(NO_GAME),
        }
    }

    fn send_configuration(&mut self) {
        if let Some(game) = self.game.as_mut().filter(|_| self.is_configured) {
            game.ask("configure", json!(self.configuration));
        }
        self.past.iter_mut().for_each(|past| past.configure(&self.configuration));
    }

    /// Takes a new connection as the game's or the replay's. Each case of a test run is a game of its own.
    fn identify(&mut self, id: u64, replay: Option<u64>) {
        let Some(peer) = self.pending_connections.extract_if(.., |peer| peer.id == id).next() else { return };
        match (replay, &mut self.past) {
            (Some(replay), Some(past)) => past.adopt(peer, replay),
            (Some(_), None) => return,
            (None, _) => self.replace_game(Some(peer)),
        }
        self.send_configuration();
    }

    fn handle_game_message(&mut self, message: Value) {
        match message["event"].as_str() {
            Some("stopped") => {
                self.present = Stopped::read(&message["body"]);
                self.present.iter().for_each(|stopped| self.editor.emit("stopped", stopped.body.clone()));
            }
            Some(event) => {
                if event == "continued" {
                    self.drop_past();
                    self.present = None;
                }
                self.editor.emit(event, message["body"].clone());
            }
            None => {
                let Some(request) = self.game.as_mut().and_then(|game| game.take_request(&message)) else { return };
                if request["command"] == "history" {
                    return self.receive_history(&message);
                }
                if message["body"]["changes"].is_string() && self.first_change.is_none() {
                    self.first_change = self.present.as_ref().map(|stopped| stopped.position.moment.step);
                }
                if message["body"]["allThreadsContinued"] == true {
                    self.present = None;
                }
                self.editor.relay(&request, message);
            }
        }
    }

    fn replace_game(&mut self, new: Option<Peer>) {
        self.drop_past();
        (self.present, self.first_change) = (None, None);
        for request in std::mem::replace(&mut self.game, new).map(Peer::into_unanswered).unwrap_or_default() {
            self.editor.respond(&request, Err("the game has ended".into()));
        }
    }

    fn lose_game(&mut self) {
        self.replace_game(None);
        if self.process.is_none() {
            self.editor.emit("terminated", Value::Null);
        }
    }

    /// Shuts the game down in good order. A test run is killed, so that it starts no further case.
    fn end_game(&mut self) {
        self.drop_past();
        self.game.iter_mut().for_each(|game| game.ask("terminate", Value::Null));
        let is_asked = self.game.is_some();
        self.process.iter_mut().for_each(|process| process.end(is_asked));
    }

    /// It is called when no input is waiting, so a process's last output has been passed on.
    fn check_processes(&mut self) {
        if let Some(status) = self.process.as_mut().and_then(Process::status) {
            self.process = None;
            self.editor.emit("exited", json!({ "exitCode": status }));
            self.lose_game();
        }
        if self.past.as_mut().is_some_and(Past::has_ended) {
            self.return_to_present("The replay diverges: it has ended before it got there.");
        }
    }
}
