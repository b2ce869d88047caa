use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec4;

/// Colours for ranges of a string's bytes. Each entry holds until the next.
#[derive(Debug, Default)]
pub struct Highlights(BTreeMap<usize, Option<Vec4>>);

impl Highlights {
    pub fn set(&mut self, bytes: Range<usize>, color: Option<Vec4>) {
        if bytes.is_empty() {
            return;
        }
        let after = self.at(bytes.end);
        while let Some((&covered, _)) = self.0.range(bytes.clone()).next() {
            self.0.remove(&covered);
        }
        self.0.extend([(bytes.start, color), (bytes.end, after)]);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn at(&self, byte: usize) -> Option<Vec4> {
        if self.0.is_empty() { None } else { *self.0.range(..=byte).next_back()?.1 }
    }
}
