//! Our calls that await an outcome.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use crate::{PeerId, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallId(pub(super) u64);

impl CallId {
    /// Counts from 1, and is never used again.
    pub fn number(self) -> u64 {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// The handler failed, or the peer would not run it.
    #[error("{0}")]
    Failed(String),
    #[error("Timed out")]
    TimedOut,
    /// The connection ended, for the reason given.
    #[error("Disconnected")]
    Disconnected(Reason),
}

#[derive(Default)]
pub struct Calls {
    last: u64,
    waiting: BTreeMap<(PeerId, CallId), Option<Instant>>,
    deadlines: BTreeSet<(Instant, PeerId, CallId)>,
}

impl Calls {
    pub fn next_id(&mut self) -> CallId {
        self.last += 1;
        CallId(self.last)
    }

    pub fn begin(&mut self, peer: PeerId, call: CallId, deadline: Option<Instant>) {
        self.waiting.insert((peer, call), deadline);
        self.deadlines.extend(deadline.map(|deadline| (deadline, peer, call)));
    }

    /// False if the call has ended already, or was made to another peer.
    pub fn end(&mut self, peer: PeerId, call: CallId) -> bool {
        let waiting = self.waiting.remove(&(peer, call));
        if let Some(Some(deadline)) = waiting {
            self.deadlines.remove(&(deadline, peer, call));
        }
        waiting.is_some()
    }

    pub fn end_all(&mut self, peer: PeerId) -> Vec<CallId> {
        let to_peer = self.waiting.range((peer, CallId(0))..=(peer, CallId(u64::MAX)));
        let mut calls: Vec<_> = to_peer.map(|(&(_, call), _)| call).collect();
        calls.retain(|call| self.end(peer, *call));
        calls
    }

    pub fn end_overdue(&mut self, now: Instant) -> Option<CallId> {
        let &(_, peer, call) = self.deadlines.first().filter(|(deadline, ..)| *deadline <= now)?;
        self.end(peer, call).then_some(call)
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.deadlines.first().map(|&(deadline, ..)| deadline)
    }
}
