//! What all clients' parts of one snapshot are made from.

use std::time::Instant;

use super::convoy::Convoy;
use super::entity::Entities;
use super::history::History;
use super::slots::Slot;
use crate::replication::Tick;

/// Guesses at the size of a record.
const DEPARTURE_BITS: usize = 16;
const ARRIVAL_BITS: usize = 32;
const BITS_PER_ATTRIBUTE: usize = 18;

pub struct Occasion<'a> {
    pub now: Instant,
    pub tick: Tick,
    pub interval: Tick,
    /// Acknowledgements of entities are ignored, so each record is whole.
    pub is_full: bool,
    pub entities: &'a Entities,
    pub convoy: &'a Convoy,
    pub history: &'a History,
}

impl Occasion<'_> {
    #[inline]
    pub fn baselines(&self, slot: &Slot) -> [Tick; 2] {
        if self.is_full { [0; 2] } else { slot.acknowledged }
    }

    /// About what a slot's record will take.
    #[inline]
    pub fn estimate_bits(&self, slot: &Slot) -> usize {
        let Some(entity) = self.entities.get(slot.entity) else { return DEPARTURE_BITS };
        // A number mostly takes far less than the most that it can.
        let state = entity.max_state_bits(self.baselines(slot)[0]) / 2;
        let first = || ARRIVAL_BITS + BITS_PER_ATTRIBUTE * entity.schema.attributes.len();
        state + if slot.sent == 0 { first() } else { slot.bits.into() }
    }
}
