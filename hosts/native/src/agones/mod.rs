//! Agones, which runs fleets of servers on Kubernetes. Two threads talk to its sidecar, so the main loop never waits.

mod reporter;
mod sidecar;

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use moai_host_common::Failure;
use moai_net::Role;
use moai_script::{AgonesState, Runtime};
use moai_sim::input::InputEvent;

use self::reporter::Report;
use self::sidecar::Sidecar;
use crate::network::MappedPort;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
const RECONNECT_INTERVAL: Duration = Duration::from_millis(500);
/// How long the process waits at exit for the sidecar to accept the shutdown.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Agones {
    sidecar: Sidecar,
    webtransport_port: Option<MappedPort>,
    /// `None` until the game is a server, so that a bot or a tool in the same pod does not report as the server.
    connection: Option<Connection>,
}

struct Connection {
    reports: Sender<Report>,
    descriptions: Receiver<String>,
    /// Is closed when the reporter ends.
    reporter_ended: Receiver<()>,
    next_heartbeat: Instant,
    /// The reporter has been told that an error has ended the game's main loop, and has had no heartbeat since.
    has_failed: bool,
}

impl Agones {
    /// `None` unless Agones has started this process.
    pub(crate) fn from_environment(webtransport_port: Option<MappedPort>) -> Result<Option<Self>, Failure> {
        let Some(text) = env::var_os(PORT_VARIABLE).filter(|text| !text.is_empty()) else { return Ok(None) };
        let port = text.to_str().and_then(|text| text.parse().ok()).filter(|&port| port != 0);
        let port = port.ok_or_else(|| Failure::Usage(format!("{PORT_VARIABLE} must be a port, not {text:?}")))?;
        Ok(Some(Self { sidecar: Sidecar::new(port), webtransport_port, connection: None }))
    }

    pub(crate) fn note_frame(&mut self, runtime: &mut Runtime) {
        if self.connection.is_none() && runtime.network_status().role == Some(Role::Server) && !runtime.wants_exit() {
            // If no thread can be started, Agones gets no reports and replaces the server.
            self.connection = Connection::open(&self.sidecar, self.webtransport_port.clone()).ok();
        }
        let Some(connection) = &mut self.connection else { return };
        if runtime.has_lost_main_loop() {
            if !std::mem::replace(&mut connection.has_failed, true) {
                _ = connection.reports.send(Report::Failure);
            }
        } else if Instant::now() >= connection.next_heartbeat {
            connection.has_failed = false;
            connection.next_heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
            let status = runtime.network_status();
            let key = status.public_key.map(|key| key.to_string());
            _ = connection.reports.send(Report::Heartbeat { players: status.peers, key });
        }
        if let Some(state) = runtime.take_agones_request() {
            _ = connection.reports.send(Report::Enter(state));
        }
        connection.descriptions.try_iter().for_each(|json| runtime.push_input(InputEvent::HostInfo(json)));
    }

    /// Makes Agones delete the server, so call it only when all files are saved.
    pub(crate) fn report_shutdown(self) {
        if let Some(connection) = self.connection {
            _ = connection.reports.send(Report::Enter(AgonesState::Shutdown));
            _ = connection.reporter_ended.recv_timeout(SHUTDOWN_TIMEOUT);
        }
    }
}

impl Connection {
    fn open(sidecar: &Sidecar, webtransport_port: Option<MappedPort>) -> io::Result<Self> {
        let ((reports, inbox), (outbox, descriptions), (done, reporter_ended)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let (reported, watched) = (sidecar.clone(), sidecar.clone());
        thread::Builder::new().name("agones".into()).spawn(move || {
            reporter::run(&reported, &inbox);
            drop(done);
        })?;
        thread::Builder::new()
            .name("agones watch".into())
            .spawn(move || watch(&watched, &outbox, webtransport_port))?;
        Ok(Self { reports, descriptions, reporter_ended, next_heartbeat: Instant::now(), has_failed: false })
    }
}

/// Forwards each new description of the server. Repeats are dropped: the sidecar sends one at the start of each
/// stream, and for changes that scripts cannot see.
fn watch(sidecar: &Sidecar, outbox: &Sender<String>, webtransport_port: Option<MappedPort>) {
    let mut last = String::new();
    loop {
        sidecar.watch(|description, public_port| {
            if let Some((mapped, public_port)) = webtransport_port.as_ref().zip(public_port) {
                mapped.set(public_port);
            }
            if description != last {
                last = description.clone();
                _ = outbox.send(description);
            }
        });
        thread::sleep(RECONNECT_INTERVAL);
    }
}
