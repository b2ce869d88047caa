//! Points that are laid out so that a view tests several at once.

use std::array;

use super::shift::Shift;
use super::space::Point;

pub const BATCH: usize = 8;
/// No sphere contains it.
pub const NOWHERE: Point = [f32::NAN; 3];

/// By axis, and then by point.
#[derive(Clone, Copy)]
pub struct Batch([[f32; BATCH]; 3]);

impl Batch {
    pub const EMPTY: Self = Self([[f32::NAN; BATCH]; 3]);

    #[inline(always)]
    pub fn get(&self, offset: usize) -> Point {
        [self.0[0][offset], self.0[1][offset], self.0[2][offset]]
    }

    #[inline(always)]
    pub fn set(&mut self, offset: usize, point: Point) {
        [self.0[0][offset], self.0[1][offset], self.0[2][offset]] = point;
    }

    /// Visits the offsets of those that have come into a view or left it, on their way here from `origins`.
    #[inline(always)]
    pub fn crossing(&self, origins: &Self, shift: &Shift, mut visit: impl FnMut(usize)) {
        // As wide as a coordinate, which the compiler needs to use vector instructions throughout.
        let flags: [u32; BATCH] =
            array::from_fn(|offset| u32::from(shift.is_crossed(origins.get(offset), self.get(offset))) << offset);
        let mut crossed = flags.iter().fold(0, |all, flag| all | flag);
        while crossed != 0 {
            visit(crossed.trailing_zeros() as usize);
            crossed &= crossed - 1;
        }
    }
}
