//! Works out what has come into each view and left it, from what has moved. An entity at rest is looked at only when
//! a view moves over it.

use super::entity::{Entities, Entity, EntityKey};
use super::movers::Movers;
use super::prefetch::prefetch;
use super::residents::Residents;
use super::shift::Shift;
use super::space::{Cell, Point, Tiling};
use super::viewer::Viewer;
use crate::replication::Tick;

#[derive(Default)]
pub struct Interest {
    /// Those that have not moved in this snapshot.
    residents: Residents,
    movers: Movers,
    /// Those that have had their first place in this snapshot, and in the last.
    newcomers: Vec<EntityKey>,
    last_newcomers: Vec<EntityKey>,
    /// Entities that may be visible to anyone, or no longer, for a reason other than their place.
    pub unsettled: Vec<EntityKey>,
    /// For `survey`: those that may have come into one view, or left it.
    candidates: Vec<EntityKey>,
}

impl Interest {
    pub fn cell_of(&self, point: Point) -> Cell {
        self.residents.tiling().cell_of(point)
    }

    /// Moves an entity, or with no position takes it out.
    #[inline]
    pub fn place(&mut self, entities: &mut Entities, key: EntityKey, position: Option<Point>) {
        let entity = &mut entities[key];
        let (origin, place) = (std::mem::replace(&mut entity.position, position), entity.place_in_cell.take());
        if let Some(position) = position {
            self.movers.push(key, origin, position);
            self.newcomers.extend(origin.is_none().then_some(key));
        }
        if let Some(successor) = origin.zip(place).and_then(|(origin, place)| self.residents.remove(origin, place)) {
            entities[successor].place_in_cell = place;
        }
    }

    /// Takes in what has moved in the snapshot at `tick`, and what has stopped.
    pub fn begin_survey(&mut self, entities: &mut Entities, stopped: &[EntityKey], tick: Tick, has_viewers: bool) {
        for key in self.last_newcomers.drain(..).chain(stopped.iter().copied()) {
            if let Some(entity) = entities.get_mut(key).filter(|entity| entity.moved != tick) {
                settle(&mut self.residents, key, entity);
            }
        }
        if has_viewers {
            self.movers.arrange(self.residents.tiling());
        }
    }

    pub fn survey(&mut self, entities: &mut Entities, viewer: &mut Viewer, since: Tick) {
        let shift = Shift { old: viewer.range, new: viewer.next_range() };
        viewer.range = shift.new;
        if std::mem::take(&mut viewer.is_stale) {
            return entities.iter_mut().for_each(|(key, entity)| viewer.consider(key, entity, since));
        }
        let candidates = &mut self.candidates;
        candidates.extend_from_slice(&self.unsettled);
        for region in shift.regions() {
            self.movers.crossing(self.residents.tiling(), region, &shift, |key| candidates.push(key));
            if shift.old != shift.new {
                self.residents.crossing(region, &shift, |key| candidates.push(key));
            }
        }
        let found = || candidates.iter().filter_map(|&key| entities.get(key));
        found().for_each(prefetch);
        found().for_each(|entity| prefetch(&entity.watchers[..]));
        found().filter_map(|entity| entity.slot_of(viewer.key)).for_each(|slot| prefetch(&viewer.slots[slot]));
        for key in candidates.drain(..) {
            if let Some(entity) = entities.get_mut(key) {
                viewer.consider(key, entity, since);
            }
        }
    }

    /// Forgets what has moved, and sizes the cells to suit the views.
    pub fn end_survey(&mut self, entities: &mut Entities, mut radii: Vec<f32>) {
        self.movers.clear();
        std::mem::swap(&mut self.newcomers, &mut self.last_newcomers);
        self.unsettled.clear();
        radii.sort_unstable_by(f32::total_cmp);
        let Some(size) = radii.get(radii.len() / 2).map(|radius| (radius / 2.0).max(1e-6)) else { return };
        if (0.5..=2.0).contains(&(size / self.residents.tiling().0)) {
            return;
        }
        self.residents = Residents::new(Tiling(size));
        for (key, entity) in entities.iter_mut().filter(|(_, entity)| entity.place_in_cell.is_some()) {
            settle(&mut self.residents, key, entity);
        }
    }
}

fn settle(residents: &mut Residents, key: EntityKey, entity: &mut Entity) {
    entity.place_in_cell = entity.position.map(|position| residents.insert(position, key));
}
