//! Works out what has come into each view and left it, from what has moved. An entity at rest is looked at only when
//! a view moves over it.

use super::entity::{Entities, EntityKey};
use super::grid::{Cell, Grid, Point, Sphere};
use super::viewer::{MARGIN, Viewer};
use crate::replication::Tick;

struct Resident {
    position: Point,
    entity: EntityKey,
}

struct Mover {
    position: Point,
    /// `None` for a new entity.
    origin: Option<Point>,
    entity: EntityKey,
}

#[derive(Default)]
pub struct Interest {
    residents: Grid<Resident>,
    /// Since the last snapshot.
    movers: Grid<Mover>,
    /// Entities that may be visible to anyone, or no longer, for a reason other than their place.
    pub unsettled: Vec<EntityKey>,
}

impl Interest {
    pub fn cell_of(&self, point: Point) -> Cell {
        self.residents.cell_of(point)
    }

    /// Moves an entity, or with no position takes it out.
    pub fn place(&mut self, entities: &mut Entities, key: EntityKey, position: Option<Point>) {
        let entity = &mut entities[key];
        let (origin, place) = (std::mem::replace(&mut entity.position, position), entity.place_in_cell);
        let cell = |point: Option<Point>| point.map(|point| self.residents.cell_of(point));
        let has_left_cell = cell(origin) != cell(position);
        if let Some(position) = position {
            self.movers.insert(position, Mover { position, origin, entity: key });
            let resident = Resident { position, entity: key };
            if has_left_cell {
                entity.place_in_cell = self.residents.insert(position, resident);
            } else if let Some(old) = self.residents.get_mut(position, place) {
                *old = resident;
            }
        }
        if let Some(origin) = origin.filter(|_| has_left_cell) {
            self.residents.remove(origin, place);
            if let Some(successor) = self.residents.get_mut(origin, place) {
                entities[successor.entity].place_in_cell = place;
            }
        }
    }

    /// An entity that has moved out of the view is found later, because it has something to send.
    pub fn survey(&self, entities: &mut Entities, viewer: &mut Viewer, since: Tick) {
        let (old, new) = (viewer.range, viewer.next_range());
        viewer.range = new;
        if std::mem::take(&mut viewer.is_stale) {
            return entities.iter_mut().for_each(|(key, entity)| viewer.consider(key, entity, since));
        }
        let mut consider = |key| {
            if let Some(entity) = entities.get_mut(key) {
                viewer.consider(key, entity, since);
            }
        };
        self.unsettled.iter().copied().for_each(&mut consider);
        self.movers.search(new, |mover| {
            if new.contains(mover.position) & !mover.origin.is_some_and(|origin| old.contains(origin)) {
                consider(mover.entity);
            }
        });
        if old == new {
            return;
        }
        let (old_outer, new_outer) = (old.scaled(MARGIN), new.scaled(MARGIN));
        // After a short move, one search does for what has come and for what has gone.
        let shift = old.squared_distance(new.center).sqrt();
        let both = [Sphere { radius: new.radius.max(old_outer.radius + shift), ..new }];
        let apart = [new, old_outer];
        for &sphere in if shift < new.radius / 4.0 { &both[..] } else { &apart[..] } {
            self.residents.search(sphere, |&Resident { position, entity }| {
                let has_come = new.contains(position) & !old.contains(position);
                if has_come | (old_outer.contains(position) & !new_outer.contains(position)) {
                    consider(entity);
                }
            });
        }
    }

    /// Forgets what has moved, and sizes the cells to suit the views.
    pub fn end_survey(&mut self, entities: &mut Entities, mut radii: Vec<f32>) {
        self.movers.clear();
        self.unsettled.clear();
        radii.sort_unstable_by(f32::total_cmp);
        let Some(size) = radii.get(radii.len() / 2).map(|radius| (radius / 2.0).max(1e-6)) else { return };
        if (0.5..=2.0).contains(&(size / self.residents.cell_size())) {
            return;
        }
        (self.residents, self.movers) = (Grid::new(size), Grid::new(size));
        for (key, entity) in entities {
            if let Some(position) = entity.position {
                entity.place_in_cell = self.residents.insert(position, Resident { position, entity: key });
            }
        }
    }
}
