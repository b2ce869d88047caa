//! A client's state machine for both protocols: when it connects, when it gives up, and which events it reports.

use std::time::{Duration, Instant};

use crate::mailbox::Mailbox;
use crate::timer::{deadline, is_due};
use crate::{ClientConfig, Event, PeerId, Reason, Reconnect};

pub struct Reconnector {
    phase: Phase,
    generation: u64,
    interval: Duration,
    attempts: u32,
}

#[derive(Clone, Copy)]
enum Phase {
    First {
        until: Option<Instant>,
    },
    Connected(PeerId),
    /// Attempt 0 is the wait before the first.
    Retrying {
        attempt: u32,
        until: Option<Instant>,
    },
    Finished,
}

impl Reconnector {
    pub fn new(now: Instant, config: &ClientConfig) -> Self {
        Self {
            phase: Phase::First { until: deadline(now, config.connect_timeout) },
            generation: 0,
            interval: config.retry_interval,
            attempts: config.retry_attempts,
        }
    }

    pub fn peer(&self) -> Option<PeerId> {
        if let Phase::Connected(peer) = self.phase { Some(peer) } else { None }
    }

    pub fn is_dialing(&self) -> bool {
        matches!(self.phase, Phase::First { .. } | Phase::Retrying { attempt: 1.., .. })
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finished)
    }

    pub fn next_timer(&self) -> Option<Instant> {
        match self.phase {
            Phase::First { until } | Phase::Retrying { until, .. } => until,
            Phase::Connected(_) | Phase::Finished => None,
        }
    }

    pub fn tick(&mut self, now: Instant, mailbox: &mut Mailbox) {
        if !is_due(self.next_timer(), now) {
            return;
        }
        match self.phase {
            Phase::Retrying { attempt, .. } if attempt < self.attempts => {
                self.phase = Phase::Retrying { attempt: attempt + 1, until: now.checked_add(self.interval) };
                mailbox.report(Event::Reconnect(Reconnect::Attempt(attempt + 1)));
            }
            _ => self.finish(Reason::TimedOut, "the server did not answer", mailbox),
        }
    }

    pub fn connected(&mut self, client_id: u32, mailbox: &mut Mailbox) {
        self.generation += 1;
        let peer = PeerId { generation: self.generation, client_id };
        self.phase = Phase::Connected(peer);
        mailbox.report(Event::Connected { peer });
        if self.generation > 1 {
            mailbox.report(Event::Reconnect(Reconnect::Succeeded));
        }
    }

    /// Handles the end of a connection. If the server had not accepted the connection yet, the client keeps trying.
    pub fn lost(&mut self, now: Instant, reason: Reason, detail: &str, mailbox: &mut Mailbox) {
        let peer = self.peer();
        if reason == Reason::Denied || (peer.is_some() && self.attempts == 0) {
            self.finish(reason, detail, mailbox);
        } else if peer.is_some() {
            self.phase = Phase::Retrying { attempt: 0, until: now.checked_add(self.interval) };
            mailbox.report(Event::Disconnected { peer, reason, detail: detail.to_owned(), retrying: true });
        }
    }

    /// Skips the wait before the first attempt, because the server is known to be there.
    pub fn retry_at_once(&mut self, now: Instant) {
        if let Phase::Retrying { attempt: 0, until } = &mut self.phase {
            *until = Some(now);
        }
    }

    pub fn finish(&mut self, reason: Reason, detail: &str, mailbox: &mut Mailbox) {
        if self.is_finished() {
            return;
        }
        // While the client retries, the loss has been reported already, so only a denial is reported.
        let retrying = matches!(self.phase, Phase::Retrying { .. });
        if !retrying || reason == Reason::Denied {
            let (peer, detail) = (self.peer(), detail.to_owned());
            mailbox.report(Event::Disconnected { peer, reason, detail, retrying: false });
        }
        if retrying {
            mailbox.report(Event::Reconnect(Reconnect::GaveUp));
        }
        self.phase = Phase::Finished;
    }
}
