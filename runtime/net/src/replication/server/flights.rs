//! The snapshot datagrams that are on their way to one client, and what follows when they arrive.

use std::collections::VecDeque;

use super::prefetch::prefetch;
use super::slot_set::SlotSet;
use super::slots::Slots;
use crate::replication::Tick;
use crate::replication::messages::Receipts;

/// Datagrams that have gone unanswered for this many more are given up.
const MAX_FLIGHTS: usize = 256;

struct Flight {
    sequence: u64,
    tick: Tick,
    slots: SlotSet,
}

#[derive(Default)]
pub struct Flights {
    /// In order. The first `landed` have arrived since the last snapshot, and the rest have not been answered.
    flights: VecDeque<Flight>,
    landed: usize,
}

impl Flights {
    pub fn launch(&mut self, sequence: u64, tick: Tick, slots: SlotSet) {
        if self.flights.len() - self.landed == MAX_FLIGHTS {
            self.flights.remove(self.landed);
        }
        self.flights.push_back(Flight { sequence, tick, slots });
    }

    pub fn prefetch_landed(&self) {
        self.flights.range(..self.landed).for_each(prefetch);
    }

    pub fn oldest_unanswered(&self) -> Option<Tick> {
        self.flights.get(self.landed).map(|flight| flight.tick)
    }

    pub fn acknowledge(&mut self, receipts: Receipts) {
        while let Some(flight) = self.flights.get(self.landed).filter(|flight| flight.sequence <= receipts.newest) {
            if receipts.contains(flight.sequence) {
                self.landed += 1;
            } else {
                self.flights.remove(self.landed);
            }
        }
    }

    /// Tells the slots what has arrived. It waits for the next snapshot, so that they are brought into the cache only
    /// once for both.
    pub fn settle(&mut self, slots: &mut Slots) {
        while let Some(tick) = self.flights.front().filter(|_| self.landed > 0).map(|flight| flight.tick) {
            let count = self.flights.range(..self.landed).take_while(|flight| flight.tick == tick).count();
            let mut parts = self.flights.drain(..count).map(|flight| flight.slots);
            let mut arrived = parts.next().unwrap_or_default();
            parts.for_each(|part| arrived.insert_all(&part));
            slots.acknowledge(tick, &arrived);
            self.landed -= count;
        }
    }
}
