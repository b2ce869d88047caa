//! Interest management: finds the entities of one room that have entered or left each view since the last snapshot.
//!
//! Entities that have moved are tested in every snapshot. Those at rest are tested only when a view moves.

use std::collections::BTreeSet;

use super::entity::{Entities, Entity, EntityKey};
use super::grid::Grid;
use super::rooms::RoomId;
use super::space::{Point, RangeChange};
use super::viewer::Viewer;
use crate::replication::Tick;

#[derive(Default)]
pub struct Interest {
    pub members: BTreeSet<EntityKey>,
    resting: Grid,
    moving: Grid,
    /// The entities that have moved in this snapshot, each with its origin and its position.
    moves: Vec<(EntityKey, Option<Point>, Point)>,
    /// The entities that moved in the last snapshot.
    moved_before: Vec<EntityKey>,
    /// Entities that may have entered or left any view for a reason other than distance, such as a new owner.
    pub to_recheck: Vec<EntityKey>,
}

impl Interest {
    /// Returns whether the next snapshot has anything to do here.
    pub fn is_active(&self) -> bool {
        self.has_changes() || !self.moved_before.is_empty()
    }

    pub fn has_changes(&self) -> bool {
        !self.moves.is_empty() || !self.to_recheck.is_empty()
    }

    /// Moves an entity, or with no position removes it.
    pub fn place(&mut self, entities: &mut Entities, key: EntityKey, position: Option<Point>) {
        let entity = &mut entities[key];
        let (origin, index) = (std::mem::replace(&mut entity.position, position), entity.index_in_cell.take());
        self.moves.extend(position.map(|position| (key, origin, position)));
        if let Some(successor) = origin.zip(index).and_then(|(origin, index)| self.resting.remove(origin, index)) {
            entities[successor].index_in_cell = index;
        }
    }

    /// Prepares both grids for the snapshot at `tick`.
    pub fn begin_update(&mut self, entities: &mut Entities, room: RoomId, tick: Tick, has_viewers: bool) {
        for key in self.moved_before.drain(..) {
            let has_stopped = |entity: &&mut Entity| entity.moved != tick && entity.index_in_cell.is_none();
            if let Some(entity) = entities.get_mut(key).filter(|entity| entity.room == room).filter(has_stopped) {
                entity.index_in_cell = entity.position.map(|position| self.resting.insert(key, position));
            }
        }
        self.moving.clear();
        for (key, origin, position) in self.moves.drain(..) {
            self.moved_before.push(key);
            if has_viewers {
                self.moving.insert_move(key, origin, position);
            }
        }
    }

    /// Brings entities into one view and out of it.
    pub fn update_view(&self, entities: &mut Entities, viewer: &mut Viewer, change: &RangeChange, since: Tick) {
        if viewer.needs_full_scan {
            return self.members.iter().for_each(|&key| viewer.update_entity(entities, key, since));
        }
        let mut candidates = self.to_recheck.clone();
        for region in change.regions() {
            self.moving.find_crossings(region, change, &mut candidates);
            if change.old != change.new {
                self.resting.find_crossings(region, change, &mut candidates);
            }
        }
        candidates.into_iter().for_each(|key| viewer.update_entity(entities, key, since));
    }

    /// Rebuilds the grids if their cells have another size. Call it between snapshots.
    pub fn set_cell_size(&mut self, entities: &mut Entities, size: f32) {
        if size == self.resting.cell_size {
            return;
        }
        (self.resting, self.moving) = (Grid::new(size), Grid::new(size));
        for &key in &self.members {
            let entity = &mut entities[key];
            if entity.index_in_cell.is_some() {
                entity.index_in_cell = entity.position.map(|position| self.resting.insert(key, position));
            }
        }
    }
}
