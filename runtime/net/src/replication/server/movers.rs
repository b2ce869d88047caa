//! The entities that have moved in one snapshot, laid out so that a view tests several at once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::batch::{BATCH, Batch, NOWHERE};
use super::entity::EntityKey;
use super::shift::Shift;
use super::space::{Cell, Point, Sphere, Tiling};

#[derive(Clone, Copy)]
struct Mover {
    position: Point,
    origin: Point,
    entity: EntityKey,
}

#[derive(Clone)]
struct Moves {
    positions: Batch,
    origins: Batch,
}

#[derive(Default)]
pub struct Movers {
    movers: Vec<Mover>,
    /// Cell by cell, and those column by column. One that has changed cells is in both.
    batches: Vec<Moves>,
    entities: Vec<EntityKey>,
    /// The rank of each cell that has any, in order, and its first place.
    cells: Vec<(u64, u32)>,
    /// For `arrange`: a place in `movers`, and the number of its cell in order of discovery.
    entries: Vec<(u32, u32)>,
}

impl Movers {
    /// A new entity has no origin.
    #[inline]
    pub fn push(&mut self, entity: EntityKey, origin: Option<Point>, position: Point) {
        self.movers.push(Mover { position, origin: origin.unwrap_or(NOWHERE), entity });
    }

    /// Comes between the last `push` and the first search. It sorts by counting, since cells are far fewer than movers.
    pub fn arrange(&mut self, tiling: Tiling) {
        let (mut numbers, mut cursors) = self.count_by_cell(tiling);
        let mut start = 0;
        numbers.sort_unstable();
        for (rank, number) in numbers {
            self.cells.push((rank, start));
            start += std::mem::replace(&mut cursors[number as usize], start);
        }
        let empty = Moves { positions: Batch::EMPTY, origins: Batch::EMPTY };
        self.batches.resize(self.entries.len().div_ceil(BATCH), empty);
        self.entities.resize(self.entries.len(), EntityKey::default());
        for (index, cell) in self.entries.drain(..) {
            let (Mover { position, origin, entity }, place) =
                (self.movers[index as usize], cursors[cell as usize] as usize);
            let (batch, offset) = (&mut self.batches[place / BATCH], place % BATCH);
            batch.positions.set(offset, position);
            batch.origins.set(offset, origin);
            self.entities[place] = entity;
            cursors[cell as usize] += 1;
        }
    }

    /// Fills `entries`. Returns the rank and the number of each cell, and how many entries each number has.
    fn count_by_cell(&mut self, tiling: Tiling) -> (Vec<(u64, u32)>, Vec<u32>) {
        let (mut numbers, mut counts) = (FxHashMap::default(), Vec::new());
        for (index, mover) in (0..).zip(&self.movers) {
            let mut enter = |cell| {
                let number = *numbers.entry(rank(cell)).or_insert(counts.len() as u32);
                match counts.get_mut(number as usize) {
                    Some(count) => *count += 1,
                    None => counts.push(1),
                }
                self.entries.push((index, number));
            };
            let (cell, old_cell) = (tiling.cell_of(mover.position), tiling.cell_of(mover.origin));
            enter(cell);
            if old_cell != cell && !mover.origin[0].is_nan() {
                enter(old_cell);
            }
        }
        (numbers.into_iter().collect(), counts)
    }

    /// Visits, at least once each, those that have come into a view or left it, and are or were in a region.
    pub fn crossing(&self, tiling: Tiling, region: Sphere, shift: &Shift, mut visit: impl FnMut(EntityKey)) {
        for run in self.runs(tiling.cells_of(region)) {
            for number in run.start / BATCH..run.end.div_ceil(BATCH) {
                let Moves { positions, origins } = &self.batches[number];
                positions.crossing(origins, shift, |offset| visit(self.entities[number * BATCH + offset]));
            }
        }
    }

    /// For each column of a block of cells that has any movers, their places.
    fn runs(&self, [(left, bottom), (right, top)]: [Cell; 2]) -> impl Iterator<Item = Range<usize>> {
        let before = |cell| self.cells.partition_point(|&(other, _)| other < rank(cell));
        let through = |cell| self.cells.partition_point(|&(other, _)| other <= rank(cell));
        let start = |index| self.cells.get(index).map_or(self.entities.len(), |&(_, start)| start as usize);
        let mut next = before((left, bottom));
        std::iter::from_fn(move || {
            let column = self.cells.get(next).map(|&(rank, _)| column_of(rank)).filter(|&column| column <= right)?;
            next = through((column, i32::MAX));
            Some(start(before((column, bottom)))..start(through((column, top))))
        })
    }

    pub fn clear(&mut self) {
        self.movers.clear();
        self.batches.clear();
        self.entities.clear();
        self.cells.clear();
    }
}

/// Orders cells as their tuples would be, with one comparison.
fn rank((column, row): Cell) -> u64 {
    u64::from(column.abs_diff(i32::MIN)) << 32 | u64::from(row.abs_diff(i32::MIN))
}

fn column_of(rank: u64) -> i32 {
    i32::MIN.wrapping_add_unsigned((rank >> 32) as u32)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::shift::MARGIN;
    use super::*;

    #[test]
    fn a_search_finds_what_a_look_at_every_mover_does() {
        let (mut random, mut keys) = (fastrand::Rng::with_seed(1), slotmap::SlotMap::<EntityKey, ()>::default());
        for round in 0..200 {
            let extent = [10.0, 1e3, 1e15][round % 3];
            let mut point = || [(); 3].map(|()| (random.f32() - 0.5) * extent);
            let all: Vec<_> = (0..round).map(|n| (keys.insert(()), (n % 5 > 0).then(&mut point), point())).collect();
            let old = Sphere { center: point(), radius: extent / 4.0 };
            let (far, near) = (point(), old.center.map(|middle| middle + extent / 50.0));
            let [old, new] = match round % 7 {
                0 => [old, Sphere::EVERYWHERE],
                1 => [Sphere::EVERYWHERE, old],
                2 | 3 => [old, Sphere { center: far, ..old }],
                _ => [old, Sphere { center: near, ..old }],
            };

            let (mut movers, mut found) = (Movers::default(), BTreeSet::new());
            all.iter().for_each(|&(key, origin, position)| movers.push(key, origin, position));
            movers.arrange(Tiling(50.0));
            let shift = Shift { old, new };
            shift
                .regions()
                .for_each(|region| movers.crossing(Tiling(50.0), region, &shift, |key| _ = found.insert(key)));
            let has_crossed = |origin: Option<Point>, to| {
                let was_in = |sphere: Sphere| origin.is_some_and(|at| sphere.contains(at));
                (new.contains(to) && !was_in(old)) || (was_in(old.scaled(MARGIN)) && !new.scaled(MARGIN).contains(to))
            };
            let expected = all.iter().filter(|&&(_, origin, to)| has_crossed(origin, to)).map(|&(key, ..)| key);
            assert_eq!(found, expected.collect(), "round {round}");
        }
    }
}
