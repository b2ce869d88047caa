//! Chooses the connection that a full table gives up for a newcomer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::Instant;

use super::ConnectionId;

/// An IPv4 address or IPv6 /64. Handshakes from trusted proxies share `None`, because their clients are not known yet.
pub type Origin = Option<SocketAddr>;
/// When a connection began, and its ID. The oldest connection sorts first.
pub type Candidate = (Instant, ConnectionId);
/// An origin's number of candidates, and its oldest candidate.
type Rank = (usize, Reverse<Candidate>);

/// The connections that may be evicted. Each method takes logarithmic time.
#[derive(Default)]
pub struct EvictionOrder {
    by_origin: BTreeMap<Origin, BTreeSet<Candidate>>,
    ranks: BTreeSet<Rank>,
}

impl EvictionOrder {
    pub fn insert(&mut self, origin: Origin, candidate: Candidate) {
        self.update(origin, |candidates| _ = candidates.insert(candidate));
    }

    pub fn remove(&mut self, origin: Origin, candidate: Candidate) {
        self.update(origin, |candidates| _ = candidates.remove(&candidate));
    }

    /// Returns the oldest candidate of the origin that has the most. Between equal origins, the older candidate goes.
    pub fn first(&self) -> Option<ConnectionId> {
        self.ranks.last().map(|&(_, Reverse((_, id)))| id)
    }

    fn update(&mut self, origin: Origin, change: impl FnOnce(&mut BTreeSet<Candidate>)) {
        let mut candidates = self.by_origin.remove(&origin).unwrap_or_default();
        if let Some(rank) = rank(&candidates) {
            self.ranks.remove(&rank);
        }
        change(&mut candidates);
        if let Some(rank) = rank(&candidates) {
            self.ranks.insert(rank);
            self.by_origin.insert(origin, candidates);
        }
    }
}

fn rank(candidates: &BTreeSet<Candidate>) -> Option<Rank> {
    candidates.first().map(|&oldest| (candidates.len(), Reverse(oldest)))
}
