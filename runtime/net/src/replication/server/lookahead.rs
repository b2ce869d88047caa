//! [Prefetches](super::prefetch) what a few clients are about to need, one level of pointers at a time. It saves a busy
//! server a few percent of its time, and changes nothing else.

use smallvec::SmallVec;

use super::Server;
use super::prefetch::prefetch;
use super::slots::Slot;
use super::viewer::{Viewer, ViewerKey};

/// How many clients are taken together. All that they need fits in the second-level cache.
pub const GROUP: usize = 16;
/// Of each client.
const MAX_SLOTS: usize = 128;

impl Server {
    /// What a survey needs.
    pub(super) fn prefetch_survey(&self, group: &[ViewerKey]) {
        self.prefetch_views(group);
        self.viewers_of(group).for_each(|viewer| viewer.slots.prefetch_vacancies());
    }

    fn prefetch_views(&self, group: &[ViewerKey]) {
        self.viewers_of(group).for_each(prefetch);
        for viewer in self.viewers_of(group) {
            viewer.slots.prefetch_sets();
            prefetch(&viewer.kind_numbers[..]);
        }
    }

    /// What their parts of a snapshot need.
    pub(super) fn prefetch_records(&self, group: &[ViewerKey]) {
        self.prefetch_views(group);
        let mut loose = SmallVec::<[&Slot; GROUP * MAX_SLOTS]>::new();
        for Viewer { outbox, slots, .. } in self.viewers_of(group) {
            outbox.flights.prefetch_landed();
            slots.cohort.prefetch_lanes();
            loose.extend(
                slots.loose().iter().take(MAX_SLOTS).map(|index| &slots[index]).inspect(|&slot| prefetch(slot)),
            );
        }
        loose.iter().filter_map(|slot| self.entities.get(slot.entity)).for_each(prefetch);
    }

    fn viewers_of(&self, group: &[ViewerKey]) -> impl Iterator<Item = &Viewer> {
        group.iter().filter_map(|&key| self.viewers.get(key))
    }
}
