//! Sets of one view's slots, which are worked on a word at a time.

use std::ops::RangeInclusive;

use fixedbitset::{Block, FixedBitSet};

use super::prefetch::prefetch_start;

const WORD: u32 = Block::BITS;

#[derive(Default)]
pub struct SlotSet(FixedBitSet);

impl SlotSet {
    pub fn insert(&mut self, index: u32) {
        self.0.grow_and_insert(index as usize);
    }

    pub fn remove(&mut self, index: u32) {
        if self.contains(index) {
            self.0.remove(index as usize);
        }
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.0.contains(index as usize)
    }

    pub fn prefetch(&self) {
        prefetch_start(self.0.as_slice());
    }

    pub fn word_count(&self) -> u32 {
        self.0.as_slice().len() as u32
    }

    /// A copy, so the set may change while that is gone through.
    #[inline]
    pub fn word(&self, number: u32) -> Word {
        Word { number, bits: self.0.as_slice().get(number as usize).copied().unwrap_or(0) }
    }

    /// The words that have any of its slots within a range, with only those.
    pub fn words_in(&self, range: RangeInclusive<u32>) -> impl Iterator<Item = Word> {
        let (first, last) = range.into_inner();
        let words = (first / WORD..=last / WORD).map(move |number| {
            let below = Block::MAX << first.saturating_sub(number * WORD);
            let above = Block::MAX >> (number * WORD + WORD - 1).saturating_sub(last);
            Word { number, bits: self.word(number).bits & below & above }
        });
        words.filter(|word| word.bits != 0)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.ones().map(|index| index as u32)
    }
}

/// Some neighbouring slots. It gives them in ascending order.
#[derive(Clone, Copy)]
pub struct Word {
    pub number: u32,
    bits: Block,
}

impl Word {
    pub fn empty(number: u32) -> Self {
        Self { number, bits: 0 }
    }

    pub fn with(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, ..self }
    }

    pub fn without(self, other: Self) -> Self {
        Self { bits: self.bits & !other.bits, ..self }
    }
}

impl Iterator for Word {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let lowest = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
        self.bits &= self.bits - 1;
        Some(self.number * WORD + lowest)
    }
}
