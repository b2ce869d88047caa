//! A set of props that can be searched by position.
//!
//! A prop that has moved recently is "awake": it is in no spatial index, so moving it is cheap, and every search tests
//! it. A prop that has been still for a while "settles" into a loose grid, where only nearby searches test it.

mod changes;
mod grid;
mod isometric;
mod sort;

use std::cell::RefCell;

use fixedbitset::FixedBitSet;
use glam::Vec3;
use smallvec::SmallVec;

pub use changes::Changes;
pub use grid::Plane;
pub use sort::{Sort, SortKey, Sortable};

use crate::Id;
use crate::geometry::Bounds;
use crate::part::packed_part;

/// A prop settles after between one and two times this many steps of rest.
const SETTLE_PERIOD: u32 = 8;
/// Putting a prop in the grid and taking it out again costs as much as about this many tests.
const SEARCHES_WORTH_SETTLING: u32 = 64;
/// Below this many props, testing them all is faster than any grid.
const MIN_PROPS_TO_SETTLE: usize = 256;
/// Sorting one candidate of a search costs as much as passing over this many members in a bit set.
const MEMBERS_FOR_EACH_SORTED: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) bounds: Bounds,
    /// `None` where a prop has left.
    prop: Option<Id>,
    pub(super) priority: i32,
    /// Where it is in its cell, if it has settled.
    cell_slot: u32,
}

/// A prop that a search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub prop: Id,
    pub priority: i32,
    /// Its position among the partition's members.
    pub position: u32,
}

#[derive(Default)]
pub struct Partition {
    /// In order of arrival, which is the order of every search's results.
    pub(super) members: Vec<Member>,
    prop_count: usize,
    awake: FixedBitSet,
    /// All awake members, and some that have left. It saves a small search a scan of `awake`.
    awake_list: Vec<u32>,
    /// The members that have moved since the last settling, and are still awake.
    moved_lately: FixedBitSet,
    grid: grid::Grid,
    steps_since_settling: u32,
    /// This count restarts in each step.
    searches_since_settling: u32,
    pub(super) next_priority: i32,
    /// The renderer takes these and clears them.
    pub changes: RefCell<Changes>,
}

packed_part!(Partition, partitions);

impl Partition {
    /// Every prop, wherever it is.
    pub fn all(&self) -> impl Iterator<Item = Found> {
        (0..self.members.len()).filter_map(|position| Some(self.member(position)?.0))
    }

    /// Returns the prop at a position and its bounds, unless that prop has left.
    #[inline]
    pub fn member(&self, position: usize) -> Option<(Found, &Bounds)> {
        let member = self.members.get(position)?;
        Some((Found { prop: member.prop?, priority: member.priority, position: position as u32 }, &member.bounds))
    }

    /// Returns a number that is above every member's position.
    pub fn position_count(&self) -> usize {
        self.members.len()
    }

    /// Call this before a search. When a game searches often, as for collisions, even moving props settle.
    pub fn expect_search(&mut self) {
        self.searches_since_settling += 1;
        if self.searches_since_settling < SEARCHES_WORTH_SETTLING {
            return;
        }
        self.searches_since_settling = 0;
        if self.prop_count >= MIN_PROPS_TO_SETTLE {
            self.settle_where(|_, _| true);
        }
    }

    /// Calls `found` for each prop whose bounds overlap `region`.
    #[inline]
    pub fn search(&self, region: &Bounds, mut found: impl FnMut(Found, &Bounds)) {
        let overlaps = |position: &u32| self.members[*position as usize].bounds.overlaps(region);
        let mut test = |position: usize| {
            if let Some((member, bounds)) = self.member(position).filter(|(_, bounds)| bounds.overlaps(region)) {
                found(member, bounds);
            }
        };
        if self.grid.is_empty() {
            return self.awake.ones().for_each(test);
        }
        let mut settled = SmallVec::<[u32; 256]>::new();
        self.grid.search(region, |positions| settled.extend_from_slice(positions));
        // Without a branch, which would be taken at random.
        let (candidates, mut count) = (&mut settled[..], 0);
        for index in 0..candidates.len() {
            candidates[count] = candidates[index];
            count += usize::from(overlaps(&candidates[index]));
        }
        settled.truncate(count);
        if (settled.len() + self.awake_list.len()) * MEMBERS_FOR_EACH_SORTED < self.members.len() {
            settled.extend(self.awake_list.iter().copied().filter(overlaps));
            settled.sort_unstable();
            return settled.into_iter().for_each(|position| test(position as usize));
        }
        let mut candidates = self.awake.clone();
        candidates.extend(settled.into_iter().map(|position| position as usize));
        candidates.ones().for_each(test);
    }

    /// The props whose bounds a ray meets, nearest first.
    pub fn along_ray(&mut self, origin: Vec3, direction: Vec3) -> Vec<Found> {
        self.expect_search();
        let mut hits = Vec::new();
        let far = origin + direction.map(|along| if along == 0.0 { 0.0 } else { along * f32::INFINITY });
        self.search(&Bounds::between(origin, far), |found, bounds| {
            hits.extend(bounds.ray_distance(origin, direction).map(|distance| (distance, found)));
        });
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits.into_iter().map(|(_, found)| found).collect()
    }

    /// The cell sizes that a game has asked for. A prop that fits none gets a size of the grid's choosing.
    pub fn cell_sizes(&self) -> &[f32] {
        &self.grid.preferred_sizes
    }

    pub fn set_cell_sizes(&mut self, sizes: Vec<f32>) {
        self.wake_all();
        self.grid.preferred_sizes = sizes;
    }

    pub fn set_plane(&mut self, plane: Plane) {
        self.wake_all();
        self.grid.plane = plane;
    }

    #[inline(always)]
    pub(super) fn place(&mut self, position: u32, bounds: Bounds) {
        let position = position as usize;
        if !self.moved_lately.contains(position) {
            self.wake(position);
            self.moved_lately.insert(position);
        }
        self.members[position].bounds = bounds;
        self.changes.get_mut().note_move(position);
    }

    #[inline(always)]
    fn wake(&mut self, position: usize) {
        if !self.awake.put(position) {
            self.leave_grid(position);
        }
    }

    #[cold]
    fn leave_grid(&mut self, position: usize) {
        let Member { bounds, cell_slot, .. } = self.members[position];
        if bounds != Bounds::EMPTY
            && let Some(moved) = self.grid.remove(&bounds, cell_slot)
        {
            self.members[moved as usize].cell_slot = cell_slot;
        }
        self.awake_list.push(position as u32);
    }

    fn list_awake(&mut self) {
        self.awake_list.clear();
        self.awake_list.extend(self.awake.ones().map(|position| position as u32));
    }

    fn wake_all(&mut self) {
        self.grid.clear();
        self.awake.clear();
        self.awake
            .extend(self.members.iter().enumerate().filter_map(|(position, member)| member.prop.and(Some(position))));
        self.list_awake();
    }

    pub(super) fn settle(&mut self) {
        self.searches_since_settling = 0;
        self.steps_since_settling = self.steps_since_settling.saturating_add(1);
        if self.steps_since_settling < SETTLE_PERIOD || self.prop_count < MIN_PROPS_TO_SETTLE {
            return;
        }
        self.steps_since_settling = 0;
        self.settle_where(|this, position| !this.moved_lately[position]);
        self.moved_lately.clear();
    }

    fn settle_where(&mut self, is_chosen: impl Fn(&Self, usize) -> bool) {
        let mut list = std::mem::take(&mut self.awake_list);
        list.retain(|&position| {
            let position = position as usize;
            self.awake[position] && !(is_chosen(self, position) && self.move_to_grid(position))
        });
        self.awake_list = list;
    }

    /// Settles a member, unless its bounds are endless. One with no bounds needs no cell, since no search finds it.
    fn move_to_grid(&mut self, position: usize) -> bool {
        let member = &mut self.members[position];
        if member.bounds.is_finite() {
            member.cell_slot = self.grid.insert(&member.bounds, position as u32);
        } else if member.bounds != Bounds::EMPTY {
            return false;
        }
        self.awake.remove(position);
        self.moved_lately.remove(position);
        true
    }

    pub(super) fn push(&mut self, prop: Id, priority: i32) -> u32 {
        let position = self.members.len();
        self.members.push(Member { bounds: Bounds::EMPTY, prop: Some(prop), priority, cell_slot: 0 });
        self.prop_count += 1;
        self.awake.grow_and_insert(position);
        self.moved_lately.grow_and_insert(position);
        self.awake_list.push(position as u32);
        self.changes.get_mut().moved.grow(position + 1);
        position as u32
    }

    /// Removes a member. If that compacts the list, `moved` is called with each remaining prop's new position.
    pub(super) fn remove(&mut self, position: usize, moved: impl FnMut(Id, u32)) {
        self.wake(position);
        self.awake.remove(position);
        self.members[position].prop = None;
        self.prop_count -= 1;
        self.changes.get_mut().note_alteration(position);
        if self.members.len() > 2 * self.prop_count {
            self.compact(moved);
        }
    }

    /// Closes the gaps that props have left, and tells `moved` each remaining prop's new position.
    fn compact(&mut self, mut moved: impl FnMut(Id, u32)) {
        self.changes.get_mut().note_renumbering(self.prop_count);
        let (awake, moved_lately) = (std::mem::take(&mut self.awake), std::mem::take(&mut self.moved_lately));
        self.awake.grow(self.prop_count);
        self.moved_lately.grow(self.prop_count);
        let (mut new_positions, mut next) = (Vec::with_capacity(self.members.len()), 0);
        for (old, member) in self.members.iter().enumerate() {
            new_positions.push(next as u32);
            if let Some(prop) = member.prop {
                self.awake.set(next, awake[old]);
                self.moved_lately.set(next, moved_lately[old]);
                moved(prop, next as u32);
                next += 1;
            }
        }
        self.members.retain(|member| member.prop.is_some());
        self.grid.renumber(&new_positions);
        self.list_awake();
    }
}
