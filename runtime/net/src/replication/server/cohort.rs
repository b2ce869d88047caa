//! The slots of one view that all go alike: each is a plain move in every snapshot, and the client has acknowledged the
//! same snapshots of them all.
//!
//! In a busy view that is nearly every slot. What they have in common is kept here once, so a snapshot and its
//! acknowledgement touch none of their [`Slot`]s. Those are out of date until they are [released](Cohort::release).
//! Nor is any entity looked at, so whatever ends its run of plain moves must release its slots: a stop, a change of
//! another sort, or leaving the view.

use super::by_slot::{BySlot, Pace};
use super::convoy::{Lane, PlainMove};
use super::prefetch::prefetch_start;
use super::slot_set::SlotSet;
use super::slots::Slot;
use crate::replication::Tick;

#[derive(Default)]
pub struct Cohort {
    members: SlotSet,
    /// Only a member's means anything.
    lanes: BySlot<Lane>,
    /// As in a [`Slot`].
    pub acknowledged: [Tick; 2],
    /// The last snapshot that the client was sent at all, or 0. Every member was in it.
    pub sent: Tick,
    /// What a record is likely to take. A slot keeps its own guess, from when it joined.
    pub bits: u16,
}

impl Cohort {
    pub fn members(&self) -> &SlotSet {
        &self.members
    }

    pub fn prefetch_lanes(&self) {
        prefetch_start(self.lanes.of_pace(Pace::Moving));
    }

    /// Lists its members' moves, in order.
    pub fn list(&self, moves: &mut Vec<PlainMove>) {
        moves.clear();
        self.members.iter().for_each(|slot| moves.push(PlainMove { slot, lane: self.lanes[slot] }));
    }

    /// Takes in a slot that has just been sent a plain move, if its acknowledgements are the same.
    pub fn enlist(&mut self, index: u32, slot: &Slot, lane: Lane) {
        if slot.acknowledged == self.acknowledged {
            self.lanes.set(index, lane);
            self.members.insert(index);
        }
    }

    /// Brings a slot up to date and lets it go, if it is a member.
    pub fn release(&mut self, index: u32, slot: &mut Slot) {
        if self.members.remove(index) {
            (slot.acknowledged, slot.sent) = (self.acknowledged, self.sent);
        }
    }
}
