//! Rations key exchanges, so that they use up neither the processor nor other clients' turns.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use crate::address;
use crate::budget::Budget;
use crate::mailbox::Rejected;

/// About a tenth of a core.
const IN_ALL_PER_SECOND: f64 = 500.0;
/// For each seat that an origin may hold.
const PER_SEAT_PER_SECOND: f64 = 0.5;
const ORIGIN_BURST: Duration = Duration::from_secs(4);

pub struct Exchanges {
    in_all: Budget,
    origin_rate: f64,
    /// An entry takes an exchange to make and lasts until it has refilled, so `in_all` bounds their number.
    by_origin: BTreeMap<SocketAddr, Budget>,
}

impl Exchanges {
    pub fn new(now: Instant, seats_per_origin: usize) -> Self {
        Self {
            in_all: Budget::new(now, IN_ALL_PER_SECOND, Duration::from_secs(1)),
            origin_rate: PER_SEAT_PER_SECOND * seats_per_origin.max(1) as f64,
            by_origin: BTreeMap::new(),
        }
    }

    /// Pays for one beforehand, since an exchange that fails has cost as much and holds no seat.
    pub fn take(&mut self, now: Instant, from: SocketAddr) -> Result<(), Rejected> {
        if !self.in_all.is_ready(now) {
            return Err(Rejected);
        }
        let fresh = || Budget::new(now, self.origin_rate, ORIGIN_BURST);
        let own = self.by_origin.entry(address::origin(from)).or_insert_with(fresh);
        if !own.is_ready(now) {
            return Err(Rejected);
        }
        own.spend(now, 1);
        self.in_all.spend(now, 1);
        Ok(())
    }

    pub fn expire(&mut self, now: Instant) {
        self.by_origin.retain(|_, budget| !budget.is_full(now));
    }
}
