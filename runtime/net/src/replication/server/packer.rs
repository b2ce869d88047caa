//! Writes the records that have been chosen for one client, a datagram at a time.

use super::convoy::PlainMove;
use super::entity::Recipient;
use super::occasion::Occasion;
use super::slots::Slots;
use crate::replication::Tick;
use crate::replication::snapshot::{Baseline, Head, MAX_HEAD_BITS, SnapshotWriter};

/// The record of a slot that is not in the cohort.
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
    slots: &'a mut Slots,
    occasion: &'a Occasion<'a>,
    recipient: Recipient<'a>,
    /// What has yet to be written, each in order of its slots.
    cohort: &'a [PlainMove],
    chosen: &'a [Choice],
    /// The plain moves that have been written, and their bits.
    plain_count: usize,
    plain_bits: usize,
}

impl<'a> Packer<'a> {
    pub fn new(
        slots: &'a mut Slots,
        occasion: &'a Occasion,
        recipient: Recipient<'a>,
        cohort: &'a [PlainMove],
        chosen: &'a [Choice],
    ) -> Self {
        Self { slots, occasion, recipient, cohort, chosen, plain_count: 0, plain_bits: 0 }
    }

    /// It counts those from outside the cohort too, because they may be all of the next one.
    pub fn mean_plain_bits(&self) -> Option<u16> {
        (self.plain_count > 0).then(|| self.plain_bits.div_ceil(self.plain_count) as u16)
    }

    pub fn next_slot(&self) -> Option<u32> {
        self.cohort.first().map(|plain| plain.slot).into_iter().chain(self.chosen.first().map(Choice::slot)).min()
    }

    /// Writes as many records as fit. One that is too long for any datagram goes alone, in fragments.
    pub fn fill(&mut self, writer: &mut SnapshotWriter) {
        loop {
            let next = self.chosen.first();
            if !self.write_cohort(writer, next.map_or(u32::MAX, Choice::slot)) {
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
    fn write_cohort(&mut self, writer: &mut SnapshotWriter, end: u32) -> bool {
        if self.cohort.first().is_none_or(|plain| plain.slot > end) {
            return true;
        }
        let run = &self.cohort[..self.cohort.partition_point(|plain| plain.slot < end)];
        let count = self.write_moves(writer, self.slots.cohort.acknowledged, run);
        self.cohort = &self.cohort[count..];
        count == run.len()
    }

    /// Returns how many have fitted.
    fn write_moves(&mut self, writer: &mut SnapshotWriter, ticks: [Tick; 2], run: &[PlainMove]) -> usize {
        let &Occasion { tick, convoy, .. } = self.occasion;
        let (baseline, start) = (Baseline::new(tick, ticks), writer.length());
        let count = if let Some(errors) = convoy.errors(ticks) {
            writer.plain_records(baseline, run, move |&PlainMove { slot, lane }| {
                (slot, errors[lane.range()].iter().map(|&error| u64::from(error)))
            })
        } else {
            let [values, newer, older] = [tick, ticks[0], ticks[1]].map(|tick| convoy.frame(tick));
            writer.plain_records(baseline, run, move |&PlainMove { slot, lane }| {
                (slot, baseline.errors([&values[lane.range()], &newer[lane.range()], &older[lane.range()]]))
            })
        };
        self.plain_count += count;
        self.plain_bits += writer.length() - start;
        count
    }

    /// Says whether it has fitted.
    fn write_other(&self, writer: &mut SnapshotWriter, index: u32) -> bool {
        let slot = &self.slots[index];
        let baselines = self.occasion.baselines(slot);
        match self.occasion.entities.get(slot.entity) {
            Some(entity) if writer.has_room(entity.max_bits(baselines[0])) => {
                entity.write(writer, &self.recipient, index, slot.since, baselines);
            }
            None if writer.has_room(MAX_HEAD_BITS) => writer.head(index, &Head { is_gone: true, ..Head::default() }),
            _ => return false,
        }
        true
    }
}
