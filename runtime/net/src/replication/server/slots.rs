//! The entities in one client's view, by the small numbers under which they travel.

use std::ops::{Index, IndexMut};

use fixedbitset::FixedBitSet;

use super::entity::EntityKey;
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
    /// Its place in the convoy's frames, if its record in this snapshot is a plain move. Otherwise the width is 0.
    pub lane_start: u32,
    pub lane_width: u8,
}

#[derive(Default)]
pub struct Slots {
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// Those that may have something to send.
    pub pending: SlotSet,
    /// Those that the game's rule is asked about.
    pub ruled: SlotSet,
    /// How many are in that phase.
    pub leaving: usize,
}

impl Slots {
    pub fn insert(&mut self, slot: Slot) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(slot);
            self.slots.len() as u32 - 1
        });
        self[index] = slot;
        index
    }

    pub fn remove(&mut self, index: u32) {
        self.leaving -= usize::from(self[index].phase == Phase::Leaving);
        self[index] = Slot::default();
        self.pending.remove(index);
        self.free.push(index);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter()
    }
}

impl Index<u32> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, index: u32) -> &Slot {
        &self.slots[index as usize]
    }
}

impl IndexMut<u32> for Slots {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Slot {
        &mut self.slots[index as usize]
    }
}

#[derive(Default)]
pub struct SlotSet(FixedBitSet);

impl SlotSet {
    pub fn insert(&mut self, index: u32) {
        self.0.grow_and_insert(index as usize);
    }

    pub fn remove(&mut self, index: u32) {
        if self.0.contains(index as usize) {
            self.0.remove(index as usize);
        }
    }

    /// In ascending order.
    pub fn to_vec(&self) -> Vec<u32> {
        let mut indices = Vec::with_capacity(self.0.count_ones(..));
        indices.extend(self.0.ones().map(|index| index as u32));
        indices
    }
}
