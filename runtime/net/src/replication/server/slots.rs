//! The entities in one client's view, by the small numbers under which they travel.

use std::ops::{Index, IndexMut};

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
pub struct SlotSet(Vec<u64>);

impl SlotSet {
    pub fn insert(&mut self, index: u32) {
        let word = (index / u64::BITS) as usize;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (index % u64::BITS);
    }

    pub fn remove(&mut self, index: u32) {
        if let Some(word) = self.0.get_mut((index / u64::BITS) as usize) {
            *word &= !(1 << (index % u64::BITS));
        }
    }

    /// In ascending order.
    pub fn to_vec(&self) -> Vec<u32> {
        let mut indices = Vec::with_capacity(self.0.iter().map(|word| word.count_ones() as usize).sum());
        for (first, mut word) in (0..).step_by(u64::BITS as usize).zip(self.0.iter().copied()) {
            while word != 0 {
                indices.push(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
        indices
    }
}
