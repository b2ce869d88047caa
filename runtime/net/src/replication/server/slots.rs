//! The entities in one client's view, by the small numbers under which they travel.

use std::ops::{Index, IndexMut};

use super::by_slot::{BySlot, Pace};
use super::cohort::Cohort;
use super::convoy::Lane;
use super::entity::EntityKey;
use super::prefetch::prefetch;
use super::slot_set::SlotSet;
use crate::replication::Tick;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Free,
    /// In range, but the game's rule has not allowed it.
    Hidden,
    Shown,
    /// The entity has left, and the client has yet to acknowledge that.
    Leaving,
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub phase: Phase,
    pub entity: EntityKey,
    /// Snapshots before this were about something else.
    pub since: Tick,
    /// The last two snapshots of it that the client has acknowledged, newest first, or 0.
    pub acknowledged: [Tick; 2],
    /// The last that it was in, or 0.
    pub sent: Tick,
    /// What its attributes took then.
    pub bits: u16,
}

#[derive(Default)]
pub struct Slots {
    slots: BySlot<Slot>,
    /// By [`Pace`].
    free: [Vec<u32>; 2],
    /// Those that may have something to send.
    pub pending: SlotSet,
    /// Those that the game's rule is asked about.
    pub ruled: SlotSet,
    /// Its members are all pending.
    pub cohort: Cohort,
    /// How many are in that phase.
    pub leaving: usize,
}

impl Slots {
    pub fn insert(&mut self, slot: Slot, pace: Pace) -> u32 {
        let index = self.free[pace as usize].pop().unwrap_or_else(|| self.slots.push(pace, slot));
        self[index] = slot;
        index
    }

    pub fn remove(&mut self, index: u32) {
        self.leaving -= usize::from(self[index].phase == Phase::Leaving);
        self[index] = Slot::default();
        self.pending.remove(index);
        self.free[Pace::of(index) as usize].push(index);
    }

    /// See [`Cohort::enlist`].
    pub fn enlist(&mut self, index: u32, lane: Lane) {
        self.cohort.enlist(index, &self.slots[index], lane);
    }

    /// Comes before any look at what a slot has been sent.
    pub fn release(&mut self, index: u32) {
        self.cohort.release(index, &mut self.slots[index]);
    }

    pub fn release_all(&mut self) {
        self.cohort.members().clone().iter().for_each(|index| self.release(index));
    }

    /// Notes that the client has these slots' records from a snapshot, which is no older than any before.
    pub fn acknowledge(&mut self, tick: Tick, arrived: &SlotSet) {
        arrived.without(self.cohort.members()).iter().for_each(|index| self.acknowledge_one(tick, index));
        // A snapshot's datagrams may be acknowledged apart. The first to be releases every member that it lacks, so a
        // later one has no members, and must leave the cohort as it is.
        if tick > self.cohort.acknowledged[0] {
            self.cohort.members().without(arrived).iter().for_each(|index| self.release(index));
            self.cohort.acknowledged = [tick, self.cohort.acknowledged[0]];
        }
    }

    fn acknowledge_one(&mut self, tick: Tick, index: u32) {
        let slot = &mut self[index];
        match slot.phase {
            _ if tick < slot.since => {}
            Phase::Shown => slot.acknowledged = [tick, slot.acknowledged[0]],
            Phase::Leaving => self.remove(index),
            Phase::Free | Phase::Hidden => {}
        }
    }

    pub fn prefetch_sets(&self) {
        [&self.pending, &self.ruled, self.cohort.members()].into_iter().for_each(SlotSet::prefetch);
        self.free.iter().filter_map(|free| free.last()).for_each(prefetch);
    }

    /// The slots that are to be given out next.
    pub fn prefetch_vacancies(&self) {
        const COUNT: usize = 8;
        self.free[Pace::Moving as usize].iter().rev().take(COUNT).for_each(|&index| prefetch(&self[index]));
    }

    /// The pending slots that are not in the cohort.
    pub fn loose(&self) -> SlotSet {
        self.pending.without(self.cohort.members())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Slot> {
        self.slots.values()
    }
}

impl Index<u32> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, index: u32) -> &Slot {
        &self.slots[index]
    }
}

impl IndexMut<u32> for Slots {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Slot {
        &mut self.slots[index]
    }
}
