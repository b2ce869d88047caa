//! Writes the records that have been chosen for one client, a datagram at a time.

use super::convoy::Lane;
use super::entity::{Entities, Recipient};
use super::outbox::Occasion;
use super::slots::Slots;
use crate::replication::Tick;
use crate::replication::snapshot::{Baseline, Head, MAX_HEAD_BITS, SnapshotWriter};

/// A record that says only where an entity of the convoy has got to.
#[derive(Clone, Copy)]
pub struct PlainMove {
    pub slot: u32,
    pub lane: Lane,
}

/// A slot that is to have a record of its own making, not being in the cohort.
#[derive(Clone, Copy)]
pub enum Choice {
    Plain(PlainMove),
    Other(u32),
}

impl Choice {
    pub fn slot(&self) -> u32 {
        match *self {
            Self::Plain(PlainMove { slot, .. }) | Self::Other(slot) => slot,
        }
    }
}

pub struct Packer<'a> {
    pub slots: &'a mut Slots,
    pub entities: &'a Entities,
    pub occasion: &'a Occasion<'a>,
    pub recipient: Recipient<'a>,
    /// What has yet to be written, each in order of its slots.
    pub in_step: &'a [PlainMove],
    pub chosen: &'a [Choice],
    /// What the cohort's records have taken.
    pub bits_in_step: usize,
}

impl Packer<'_> {
    pub fn next_slot(&self) -> Option<u32> {
        self.in_step.first().map(|plain| plain.slot).into_iter().chain(self.chosen.first().map(Choice::slot)).min()
    }

    /// Writes as many records as fit. One that is too long for any datagram goes alone, in fragments.
    pub fn fill(&mut self, writer: &mut SnapshotWriter) {
        loop {
            let next = self.chosen.first();
            if !self.write_in_step(writer, next.map_or(u32::MAX, Choice::slot)) {
                return;
            }
            let (Some(&choice), start) = (next, writer.length()) else { return };
            let has_fitted = match choice {
                Choice::Plain(plain) => self.write_moves(writer, self.slots[plain.slot].acknowledged, &[plain]) > 0,
                Choice::Other(slot) => self.write_other(writer, slot),
            };
            if !has_fitted {
                return;
            }
            let slot = &mut self.slots[choice.slot()];
            (slot.sent, slot.bits) = (self.occasion.tick, (writer.length() - start).min(MAX_HEAD_BITS) as u16);
            self.chosen = &self.chosen[1..];
        }
    }

    /// Writes the cohort's records up to a slot, and says whether they have all fitted.
    fn write_in_step(&mut self, writer: &mut SnapshotWriter, end: u32) -> bool {
        if self.in_step.first().is_none_or(|plain| plain.slot > end) {
            return true;
        }
        let (run, start) = (&self.in_step[..self.in_step.partition_point(|plain| plain.slot < end)], writer.length());
        let count = self.write_moves(writer, self.slots.cohort.acknowledged, run);
        self.bits_in_step += writer.length() - start;
        self.in_step = &self.in_step[count..];
        count == run.len()
    }

    /// Returns how many have fitted.
    fn write_moves(&self, writer: &mut SnapshotWriter, ticks: [Tick; 2], run: &[PlainMove]) -> usize {
        let &Occasion { tick, convoy, .. } = self.occasion;
        let baseline = Baseline::new(tick, ticks);
        if let Some(errors) = convoy.errors(ticks) {
            return writer.plain_records(baseline, run, move |&PlainMove { slot, lane }| {
                (slot, errors[lane.range()].iter().map(|&error| u64::from(error)))
            });
        }
        let [values, newer, older] = [tick, ticks[0], ticks[1]].map(|tick| convoy.frame(tick));
        writer.plain_records(baseline, run, move |&PlainMove { slot, lane }| {
            (slot, baseline.errors([&values[lane.range()], &newer[lane.range()], &older[lane.range()]]))
        })
    }

    /// Says whether it has fitted.
    fn write_other(&self, writer: &mut SnapshotWriter, index: u32) -> bool {
        let slot = &self.slots[index];
        let baselines = self.occasion.baselines(slot);
        match self.entities.get(slot.entity) {
            Some(entity) if writer.has_room(entity.max_bits(baselines[0])) => {
                entity.write(writer, &self.recipient, index, slot.since, baselines);
            }
            None if writer.has_room(MAX_HEAD_BITS) => writer.head(index, &Head { is_gone: true, ..Head::default() }),
            _ => return false,
        }
        true
    }
}
