//! Rooms: sets of entities that only the clients in the same room see. A room in which nothing moves costs nothing.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::entity::{Entities, EntityKey};
use super::grid::{Cell, Grid};
use super::interest::Interest;
use super::space::{Point, RangeChange};
use super::viewer::Viewer;
use crate::replication::Tick;

pub type RoomId = u64;
/// Every client may see the entities that are in no room.
pub const NO_ROOM: RoomId = 0;

#[derive(Default)]
pub struct Rooms {
    /// The rooms that have entities.
    rooms: FxHashMap<RoomId, Interest>,
    /// The rooms in which something has changed, or has just stopped.
    active: BTreeSet<RoomId>,
    /// An empty grid, with the size of cell that suits the views.
    layout: Grid,
}

impl Rooms {
    pub fn cell_of(&self, point: Point) -> Cell {
        self.layout.cell_of(point)
    }

    /// Adds an entity to the room that it names.
    pub fn enter(&mut self, entities: &mut Entities, key: EntityKey) {
        let (room, size) = (entities[key].room, self.layout.cell_size);
        let interest = self.rooms.entry(room).or_default();
        interest.set_cell_size(entities, size);
        interest.members.insert(key);
    }

    pub fn leave(&mut self, entities: &mut Entities, key: EntityKey) {
        let room = entities[key].room;
        let Some(interest) = self.rooms.get_mut(&room) else { return };
        interest.place(entities, key, None);
        interest.members.remove(&key);
        if interest.members.is_empty() && room != NO_ROOM {
            self.rooms.remove(&room);
        }
    }

    /// Moves an entity within its room, or with no position takes it out of the grids.
    pub fn place(&mut self, entities: &mut Entities, key: EntityKey, position: Option<Point>) {
        self.activate(entities[key].room).into_iter().for_each(|interest| interest.place(entities, key, position));
    }

    /// Notes that an entity may have entered or left any view for a reason other than distance.
    pub fn recheck(&mut self, entities: &Entities, key: EntityKey) {
        self.activate(entities[key].room).into_iter().for_each(|interest| interest.to_recheck.push(key));
    }

    pub fn to_recheck(&self) -> impl Iterator<Item = EntityKey> {
        self.active.iter().filter_map(|room| self.rooms.get(room)).flat_map(|room| room.to_recheck.iter().copied())
    }

    pub fn begin_update(&mut self, entities: &mut Entities, tick: Tick, has_viewers: bool) {
        for &room in &self.active {
            if let Some(interest) = self.rooms.get_mut(&room) {
                interest.begin_update(entities, room, tick, has_viewers);
            }
        }
    }

    /// Brings entities into one view and out of it.
    pub fn update_view(&self, entities: &mut Entities, viewer: &mut Viewer, since: Tick) {
        let change = RangeChange { old: viewer.range, new: viewer.next_range() };
        viewer.range = change.new;
        let own = Some(viewer.room).filter(|&room| room != NO_ROOM);
        for room in [NO_ROOM].into_iter().chain(own) {
            let has_changed = viewer.needs_full_scan || change.old != change.new || self.active.contains(&room);
            if let Some(interest) = self.rooms.get(&room).filter(|_| has_changed) {
                interest.update_view(entities, viewer, &change, since);
            }
        }
        viewer.needs_full_scan = false;
    }

    /// Ends a snapshot's update. It rebuilds the grids if their cells are far from half the median radius of the views.
    pub fn end_update(&mut self, entities: &mut Entities, radii: impl Iterator<Item = f32>) {
        self.active.retain(|room| {
            self.rooms.get_mut(room).is_some_and(|interest| {
                interest.to_recheck.clear();
                interest.is_active()
            })
        });
        let mut radii: Vec<_> = radii.collect();
        radii.sort_unstable_by(f32::total_cmp);
        let Some(size) = radii.get(radii.len() / 2).map(|radius| (radius / 2.0).max(1e-6)) else { return };
        if !(0.5..=2.0).contains(&(size / self.layout.cell_size)) {
            self.layout = Grid::new(size);
            self.rooms.values_mut().for_each(|interest| interest.set_cell_size(entities, size));
        }
    }

    fn activate(&mut self, room: RoomId) -> Option<&mut Interest> {
        let interest = self.rooms.get_mut(&room)?;
        if !interest.has_changes() {
            self.active.insert(room);
        }
        Some(interest)
    }
}
