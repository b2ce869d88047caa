//! What has changed in a partition since a renderer last asked. Members are named by their positions.

use fixedbitset::FixedBitSet;

#[derive(Debug, Default)]
pub struct Changes {
    /// The members whose transforms or bounds have been updated.
    pub moved: FixedBitSet,
    /// The members that have a new colour.
    pub recolored: FixedBitSet,
    /// The members that may look different in another way, and those that have left.
    pub altered: FixedBitSet,
    /// A member has a new priority.
    pub is_reordered: bool,
    /// Members have new positions, so the sets above mean nothing.
    pub is_renumbered: bool,
    has_any: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        !self.has_any
    }

    #[inline(always)]
    pub(crate) fn note_move(&mut self, position: usize) {
        self.moved.insert(position);
        self.has_any = true;
    }

    #[inline]
    pub fn note_alteration(&mut self, position: usize) {
        self.altered.grow_and_insert(position);
        self.has_any = true;
    }

    #[inline]
    pub(crate) fn note_color(&mut self, position: usize) {
        self.recolored.grow_and_insert(position);
        self.has_any = true;
    }

    pub(crate) fn note_priority(&mut self) {
        (self.is_reordered, self.has_any) = (true, true);
    }

    pub(super) fn note_renumbering(&mut self, count: usize) {
        *self =
            Self { moved: FixedBitSet::with_capacity(count), is_renumbered: true, has_any: true, ..Self::default() };
    }

    pub fn add(&mut self, other: &Self) {
        self.moved.union_with(&other.moved);
        self.recolored.union_with(&other.recolored);
        self.altered.union_with(&other.altered);
        self.is_reordered |= other.is_reordered;
        self.is_renumbered |= other.is_renumbered;
        self.has_any |= other.has_any;
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.has_any) {
            self.moved.clear();
            self.recolored.clear();
            self.altered.clear();
            (self.is_reordered, self.is_renumbered) = (false, false);
        }
    }
}
