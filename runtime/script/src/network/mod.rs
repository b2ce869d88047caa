//! The state of a server or a client, between `moai-net` and the scripts. It has no Lua: `modules/network` has that.
//!
//! Before a frame's steps, datagrams become [`ScriptEvent`]s, each with a place in the input queue. After the steps,
//! the messages that scripts have sent go out.

pub(crate) mod backlog;
pub(crate) mod entity_arguments;
pub(crate) mod event;
pub(crate) mod local_player;
pub(crate) mod replication;
pub(crate) mod session;
pub(crate) mod settings;
pub(crate) mod status;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use moai_net::rpc::RpcId;
use moai_net::{NetworkDevice, Router};

use self::backlog::Backlogs;
use self::event::ScriptEvent;
use self::local_player::LocalPlayer;
use self::replication::Replication;
use self::session::Session;
use self::settings::NetworkSettings;
use crate::diagnostics::throttle::Throttle;

/// A closed endpoint needs up to a second, and a simulated link may hold its goodbye for longer.
const MAX_GOODBYE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Network {
    pub(crate) device: Option<Box<dyn NetworkDevice>>,
    /// The settings from the command line. They override `configured`, and a call's own options override them.
    pub(crate) flags: NetworkSettings,
    pub(crate) configured: NetworkSettings,
    pub(crate) session: Option<Session>,
    pub(crate) sessions_opened: u32,
    /// The command line has made it a server, so nobody plays at it.
    pub(crate) is_dedicated: bool,
    pub(crate) local: LocalPlayer,
    /// Closed sessions that are still saying goodbye, with the time at which they must stop.
    pub(crate) leaving: Vec<(Session, Instant)>,
    pub(crate) router: Router,
    pub(crate) rpcs: Vec<RpcId>,
    pub(crate) replication: Replication,
    pub(crate) events: VecDeque<ScriptEvent>,
    /// How many of `events` have a place in the input queue.
    pub(crate) queued: usize,
    pub(crate) backlogs: Backlogs,
    /// Connections that have been accepted in this run.
    pub(crate) generation: u64,
    /// Peers' messages that were malformed or excessive.
    pub(crate) faults: u64,
    pub(crate) fault_log: Throttle,
    pub(crate) error_log: Throttle,
    pub(crate) shutdown: Shutdown,
}

impl Network {
    /// Returns whether there is a session, or scripts have yet to get the last events of one.
    pub(crate) fn is_active(&self) -> bool {
        self.session.is_some() || !self.events.is_empty()
    }

    /// With no device there is no session, so the time does not matter.
    pub(crate) fn now(&self) -> Instant {
        self.device.as_ref().map_or_else(Instant::now, |device| device.now())
    }

    pub(crate) fn open(&mut self, session: Session) {
        self.session = Some(session);
        self.sessions_opened += 1;
        self.events.push_back(ScriptEvent::new("start", []));
    }

    pub(crate) fn close(&mut self) {
        let Some(mut session) = self.session.take() else { return };
        let now = self.now();
        if !session.has_ended {
            if let Some(endpoint) = &mut session.endpoint {
                endpoint.close(now);
            }
            session.admit(now, &mut self.events);
            session.collect_events(now, &mut self.router, &mut self.replication, &mut self.events);
            self.events.push_back(ScriptEvent::new("stop", []));
        }
        self.replication.end_session();
        session.transmit(now);
        self.leaving.push((session, now + MAX_GOODBYE));
    }

    /// Keeps connections alive during a step that is taking long. Messages that arrive wait in the endpoint.
    pub(crate) fn keep_alive(&mut self) {
        let now = self.now();
        if let Some(session) = self.session.as_mut().filter(|session| !session.has_ended) {
            session.receive(now);
            session.transmit(now);
        }
    }

    /// Sends what scripts have queued, and keeps connections alive.
    pub(crate) fn transmit(&mut self) {
        if self.session.is_none() && self.leaving.is_empty() {
            return;
        }
        let now = self.now();
        if let Some(session) = &mut self.session {
            session.transmit(now);
        }
        self.leaving.retain_mut(|(session, deadline)| {
            session.receive(now);
            session.transmit(now);
            !session.is_closed() && now < *deadline
        });
    }
}

/// How far the end of the program has got.
#[derive(Clone, Copy, Default)]
pub(crate) enum Shutdown {
    #[default]
    NotBegun,
    Draining {
        until: Instant,
    },
    SayingGoodbye,
}
