//! The entities that are at rest, by their cells.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::batch::{BATCH, Batch, NOWHERE};
use super::entity::EntityKey;
use super::prefetch::prefetch_start;
use super::shift::Shift;
use super::space::{Cell, Point, Sphere, Tiling};

/// Those of one cell.
#[derive(Default)]
struct Neighbours {
    /// The last is filled up with [`NOWHERE`].
    positions: Vec<Batch>,
    entities: Vec<EntityKey>,
}

pub struct Residents {
    tiling: Tiling,
    cells: FxHashMap<Cell, Neighbours>,
}

impl Default for Residents {
    fn default() -> Self {
        Self::new(Tiling(256.0))
    }
}

impl Residents {
    pub fn new(tiling: Tiling) -> Self {
        Self { tiling, cells: FxHashMap::default() }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Returns its place in its cell.
    pub fn insert(&mut self, point: Point, entity: EntityKey) -> u32 {
        let Neighbours { positions, entities } = self.cells.entry(self.tiling.cell_of(point)).or_default();
        let place = entities.len();
        entities.push(entity);
        // In a sparse world, most cells never need a second.
        positions.reserve_exact(usize::from(place == 0));
        positions.resize(entities.len().div_ceil(BATCH), Batch::EMPTY);
        positions[place / BATCH].set(place % BATCH, point);
        place as u32
    }

    /// Returns the entity that takes its place, if any does.
    pub fn remove(&mut self, point: Point, place: u32) -> Option<EntityKey> {
        let Entry::Occupied(mut cell) = self.cells.entry(self.tiling.cell_of(point)) else { return None };
        let (Neighbours { positions, entities }, place) = (cell.get_mut(), place as usize);
        entities.swap_remove(place);
        let last = entities.len();
        if last == 0 {
            cell.remove();
            return None;
        }
        let successor = positions[last / BATCH].get(last % BATCH);
        positions[place / BATCH].set(place % BATCH, successor);
        positions[last / BATCH].set(last % BATCH, NOWHERE);
        positions.truncate(last.div_ceil(BATCH));
        entities.get(place).copied()
    }

    /// Visits those in or near a region that a view has come to reach, or ceased to.
    pub fn crossing(&self, region: Sphere, shift: &Shift, mut visit: impl FnMut(EntityKey)) {
        let cells = self.cells_near(region);
        cells.iter().for_each(|cell| prefetch_start(&cell.positions));
        for Neighbours { positions, entities } in cells {
            for (batch, entities) in positions.iter().zip(entities.chunks(BATCH)) {
                batch.crossing(batch, shift, |offset| visit(entities[offset]));
            }
        }
    }

    fn cells_near(&self, sphere: Sphere) -> Vec<&Neighbours> {
        let [(left, bottom), (right, top)] = self.tiling.cells_of(sphere);
        let span = |low: i32, high: i32| f64::from(high) - f64::from(low) + 1.0;
        if span(left, right) * span(bottom, top) > self.cells.len() as f64 {
            let near = self.cells.iter().filter(|((x, y), _)| (left..=right).contains(x) && (bottom..=top).contains(y));
            return near.map(|(_, cell)| cell).collect();
        }
        let mut near = Vec::with_capacity((span(left, right) * span(bottom, top)) as usize);
        for x in left..=right {
            near.extend((bottom..=top).filter_map(|y| self.cells.get(&(x, y))));
        }
        near
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn a_search_finds_what_a_look_at_every_resident_does_while_they_come_and_go() {
        let (mut random, mut keys) = (fastrand::Rng::with_seed(1), slotmap::SlotMap::<EntityKey, ()>::default());
        let (mut residents, mut all, mut crossings) = (Residents::new(Tiling(50.0)), BTreeMap::new(), 0);
        for round in 0..3000 {
            let mut point = || [(); 3].map(|()| (random.f32() - 0.5) * 200.0);
            let (position, old, new) = (point(), point(), point());
            // The world fills, and then empties.
            if random.u32(..3000) > round {
                let key = keys.insert(());
                all.insert(key, (position, residents.insert(position, key)));
            } else if let Some(&key) = all.keys().nth(random.usize(..all.len().max(1))) {
                let (position, place) = all.remove(&key).unwrap();
                residents.remove(position, place).into_iter().for_each(|key| all.get_mut(&key).unwrap().1 = place);
            }

            let [old, new] = [old, new].map(|center| Sphere { center, radius: 60.0 });
            let shift = Shift { old: if round % 9 == 0 { Sphere::EVERYWHERE } else { old }, new };
            let mut found = BTreeSet::new();
            shift.regions().for_each(|region| residents.crossing(region, &shift, |key| _ = found.insert(key)));
            let expected = all.iter().filter(|&(_, &(at, _))| shift.is_crossed(at, at)).map(|(&key, _)| key);
            assert_eq!(found, expected.collect(), "round {round}");
            crossings += found.len();
        }
        assert!(crossings > 100_000);
    }
}
