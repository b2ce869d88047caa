//! The entities in one client's view. Each has a slot: a small number that stands for it in that client's records.
//!
//! Slot numbers come in blocks, which belong in turn to entities that enter the view moving and to those that enter
//! it at rest. So moving entities have consecutive numbers, which take the fewest bits to write.

use std::ops::{Index, IndexMut};

use super::entity::EntityKey;
use super::move_cache::CachedSlots;
use super::slot_set::SlotSet;
use crate::replication::Tick;

/// The slots in a block. Skipping a block takes 17 bits in a datagram.
const BLOCK: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Free,
    /// The entity is in range, but the game's visibility rule has not allowed it.
    Hidden,
    Shown,
    /// The entity has left the view, and the client has yet to acknowledge that.
    Leaving,
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub phase: Phase,
    pub entity: EntityKey,
    /// When the slot entered its phase. Acknowledgements of earlier snapshots do not apply to it.
    pub since: Tick,
    /// The last two snapshots with a record of this slot that the client has acknowledged, newest first, or 0.
    pub acknowledged: [Tick; 2],
    /// The last snapshot with a record of this slot, or 0.
    pub sent: Tick,
    /// The size of the last record that the plain path wrote.
    pub bits: u16,
}

#[derive(Default)]
pub struct Slots {
    /// The slots of the even blocks, for moving entities, and of the odd blocks.
    slots: [Vec<Slot>; 2],
    free: [Vec<u32>; 2],
    /// The slots that may have a record to send.
    pub pending: SlotSet,
    /// The slots whose entities have a visibility rule.
    pub with_rule: SlotSet,
    /// The pending slots that the move cache writes. Their `acknowledged` and `sent` are out of date.
    pub cached: CachedSlots,
    /// How many slots are in [`Phase::Leaving`], or have an entity that has ended.
    pub leaving: usize,
}

/// Returns which of the two lists has a slot, and the slot's place in that list.
fn locate(index: u32) -> (usize, usize) {
    let (block, offset) = (index as usize / BLOCK, index as usize % BLOCK);
    (block % 2, block / 2 * BLOCK + offset)
}

impl Slots {
    /// Adds a pending slot, and returns its number.
    pub fn insert(&mut self, slot: Slot, is_resting: bool) -> u32 {
        let list = usize::from(is_resting);
        let index = self.free[list].pop().unwrap_or_else(|| {
            let place = self.slots[list].len();
            self.slots[list].push(slot);
            ((place / BLOCK * 2 + list) * BLOCK + place % BLOCK) as u32
        });
        self[index] = slot;
        self.pending.insert(index);
        index
    }

    pub fn remove(&mut self, index: u32) {
        self.leaving -= usize::from(self[index].phase == Phase::Leaving);
        self[index] = Slot::default();
        self.pending.remove(index);
        self.free[locate(index).0].push(index);
    }

    /// Takes a slot out of the move cache, which brings its `acknowledged` and `sent` up to date.
    pub fn uncache(&mut self, index: u32) {
        let (list, place) = locate(index);
        self.cached.remove(index, &mut self.slots[list][place]);
    }

    pub fn uncache_all(&mut self) {
        self.cached.members.clone().iter().for_each(|index| self.uncache(index));
    }

    /// Returns the pending slots that the move cache does not write.
    pub fn uncached(&self) -> SlotSet {
        self.pending.without(&self.cached.members)
    }

    /// Notes that the client has these slots' records from a snapshot. Snapshots must be given in order.
    pub fn acknowledge(&mut self, tick: Tick, arrived: &SlotSet) {
        for index in arrived.without(&self.cached.members).iter() {
            let slot = &mut self[index];
            match slot.phase {
                _ if tick < slot.since => {}
                Phase::Shown => slot.acknowledged = [tick, slot.acknowledged[0]],
                Phase::Leaving => self.remove(index),
                Phase::Free | Phase::Hidden => {}
            }
        }
        // The datagrams of one snapshot may be acknowledged at different times. The first acknowledgement takes every
        // slot that it lacks out of the cache, so a later one has no cached slots.
        if tick > self.cached.acknowledged[0] {
            self.cached.members.without(arrived).iter().for_each(|index| self.uncache(index));
            self.cached.acknowledged = [tick, self.cached.acknowledged[0]];
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().flatten()
    }
}

impl Index<u32> for Slots {
    type Output = Slot;

    fn index(&self, index: u32) -> &Slot {
        let (list, place) = locate(index);
        &self.slots[list][place]
    }
}

impl IndexMut<u32> for Slots {
    fn index_mut(&mut self, index: u32) -> &mut Slot {
        let (list, place) = locate(index);
        &mut self.slots[list][place]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_entities_get_the_same_slots_however_many_are_at_rest_and_every_slot_is_found_again() {
        let slots_of_movers = |resting_between: u64| {
            let mut slots = Slots::default();
            let mut insert = |since| slots.insert(Slot { since, ..Slot::default() }, since % (1 + resting_between) > 0);
            let indices: Vec<_> = (0..700 * (1 + resting_between)).map(&mut insert).collect();
            assert!((0..).zip(&indices).all(|(since, &index)| slots[index].since == since));
            indices.into_iter().step_by(1 + resting_between as usize).collect::<Vec<_>>()
        };
        assert_eq!(slots_of_movers(10), slots_of_movers(0));
        assert!(slots_of_movers(10).starts_with(&Vec::from_iter(0..BLOCK as u32)));
    }
}
