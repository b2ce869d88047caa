//! The thread that brings the sidecar up to date with what the main loop has told it.

use std::collections::HashSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use moai_script::{AgonesState, log_line};

use super::sidecar::{Sidecar, Trouble};

const RETRY_INTERVAL: Duration = Duration::from_millis(250);

pub(super) enum Report {
    /// The main loop is alive.
    Pulse {
        players: u64,
        key: Option<String>,
    },
    Enter(AgonesState),
}

/// What the sidecar has yet to hear. A later report of a kind takes an earlier one's place, so nothing piles up.
#[derive(Default)]
struct Backlog {
    health: bool,
    key: Latest<String>,
    players: Latest<u64>,
    has_been_ready: bool,
    state: Option<AgonesState>,
}

#[derive(Default)]
struct Latest<T> {
    wanted: Option<T>,
    sent: Option<T>,
}

impl<T: Clone + PartialEq> Latest<T> {
    fn send(&mut self, send: impl FnOnce(&T) -> Result<(), Trouble>) -> Result<(), Trouble> {
        let Some(wanted) = self.wanted.as_ref().filter(|&wanted| Some(wanted) != self.sent.as_ref()) else {
            return Ok(());
        };
        let outcome = send(wanted);
        // What it has refused, such as a counter that the fleet does not have, it would refuse again.
        if !matches!(outcome, Err(Trouble::Away(_))) {
            self.sent = self.wanted.clone();
        }
        outcome
    }
}

impl Backlog {
    fn add(&mut self, report: Report) {
        match report {
            Report::Pulse { players, key } => {
                (self.health, self.players.wanted, self.key.wanted) = (true, Some(players), key)
            }
            Report::Enter(_) if self.state == Some(AgonesState::Shutdown) => {}
            Report::Enter(state) => self.state = Some(state),
        }
    }

    fn send(&mut self, sidecar: &Sidecar) -> Result<(), Trouble> {
        // A pulse that could not be passed on is dropped, since it says nothing of a later time.
        if std::mem::take(&mut self.health) {
            sidecar.report_health()?;
        }
        // These come first, so that whoever is given the server finds them.
        self.key.send(|key| sidecar.publish_key(key))?;
        self.players.send(|&count| sidecar.count_players(count))?;
        if !self.has_been_ready {
            sidecar.enter(AgonesState::Ready)?;
            self.has_been_ready = true;
            self.state.take_if(|state| *state == AgonesState::Ready);
            log_line!("ready for Agones");
        }
        if let Some(state) = self.state {
            sidecar.enter(state)?;
            self.state = None;
        }
        Ok(())
    }
}

/// Runs until the sidecar has heard of a shutdown, or nobody is left to report.
pub(super) fn run(sidecar: &Sidecar, reports: &Receiver<Report>) {
    let (mut backlog, mut complaints) = (Backlog::default(), HashSet::new());
    // The first pulse brings the key, which must not come after readiness.
    reports.recv().into_iter().for_each(|pulse| backlog.add(pulse));
    loop {
        match reports.recv_timeout(RETRY_INTERVAL) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.into_iter().chain(reports.try_iter()).for_each(|report| backlog.add(report)),
        }
        let outcome = match backlog.state {
            Some(AgonesState::Shutdown) => match sidecar.enter(AgonesState::Shutdown) {
                Ok(()) => return,
                failure => failure,
            },
            _ => backlog.send(sidecar),
        };
        if let Err(trouble) = outcome
            && complaints.insert(trouble.to_string().replace(|c: char| c.is_ascii_digit(), ""))
        {
            log_line!("warning: {trouble}");
        }
    }
}
