//! A value for each of one view's slots.
//!
//! Slot numbers go in alternate runs to entities that come into view moving and at rest, and each sort is stored apart.
//! So movers lie together: their records skip few slots, and few cache lines hold them.

use std::ops::{Index, IndexMut};

/// Going from one run of a sort to its next takes 17 bits in a datagram.
const RUN: u32 = 256;

/// How an entity was when it came into view, where a new one counts as moving. It keeps its slot if that changes.
#[derive(Clone, Copy)]
pub enum Pace {
    Moving,
    Resting,
}

impl Pace {
    #[inline(always)]
    pub fn of(slot: u32) -> Self {
        if (slot / RUN).is_multiple_of(2) { Self::Moving } else { Self::Resting }
    }
}

/// Among those of its pace.
#[inline(always)]
fn rank(slot: u32) -> usize {
    (slot / (2 * RUN) * RUN + slot % RUN) as usize
}

pub struct BySlot<T>([Vec<T>; 2]);

impl<T> Default for BySlot<T> {
    fn default() -> Self {
        Self([Vec::new(), Vec::new()])
    }
}

impl<T: Copy> BySlot<T> {
    /// Returns its slot.
    pub fn push(&mut self, pace: Pace, value: T) -> u32 {
        let values = &mut self.0[pace as usize];
        let rank = values.len() as u32;
        values.push(value);
        (rank / RUN * 2 + pace as u32) * RUN + rank % RUN
    }

    /// Any slots before it that have no value get this one too.
    pub fn set(&mut self, slot: u32, value: T) {
        let values = &mut self.0[Pace::of(slot) as usize];
        values.resize(values.len().max(rank(slot) + 1), value);
        self[slot] = value;
    }

    pub fn of_pace(&self, pace: Pace) -> &[T] {
        &self.0[pace as usize]
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }
}

impl<T> Index<u32> for BySlot<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: u32) -> &T {
        &self.0[Pace::of(slot) as usize][rank(slot)]
    }
}

impl<T> IndexMut<u32> for BySlot<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.0[Pace::of(slot) as usize][rank(slot)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn movers_get_the_same_slots_however_many_are_at_rest_and_every_value_is_found_again() {
        let slots_of_movers = |resting_between: usize| {
            let (mut table, mut copy, mut slots) = (BySlot::default(), BySlot::default(), Vec::new());
            for _ in 0..700 {
                slots.push(table.push(Pace::Moving, slots.len()));
                (0..resting_between).for_each(|_| slots.push(table.push(Pace::Resting, slots.len())));
            }
            slots.iter().enumerate().rev().for_each(|(value, &slot)| copy.set(slot, value));
            assert!(slots.iter().enumerate().all(|(value, &slot)| table[slot] == value && copy[slot] == value));
            slots.into_iter().step_by(1 + resting_between).collect::<Vec<_>>()
        };
        assert_eq!(slots_of_movers(10), slots_of_movers(0));
        assert!(slots_of_movers(10).starts_with(&Vec::from_iter(0..RUN)));
    }
}
