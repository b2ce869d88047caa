//! The entities that have moved in one snapshot, laid out so that a view tests several at once.

use std::array;
use std::ops::Range;

use super::entity::EntityKey;
use super::grid::{Cell, Point, Sphere, Tiling};

const LANES: usize = 8;
/// No sphere contains it.
const NOWHERE: Point = [f32::NAN; 3];

#[derive(Clone, Copy)]
struct Mover {
    position: Point,
    origin: Point,
    entity: EntityKey,
}

/// By axis, and then by lane.
struct Batch {
    positions: [[f32; LANES]; 3],
    origins: [[f32; LANES]; 3],
}

#[derive(Default)]
pub struct Movers {
    movers: Vec<Mover>,
    /// Each mover's cell and its place in `movers`, column by column. The batches are in this order.
    order: Vec<(u64, u32)>,
    batches: Vec<Batch>,
}

impl Movers {
    /// A new entity has no origin.
    #[inline]
    pub fn push(&mut self, entity: EntityKey, origin: Option<Point>, position: Point) {
        self.movers.push(Mover { position, origin: origin.unwrap_or(NOWHERE), entity });
    }

    /// Comes between the last `push` and the first search.
    pub fn arrange(&mut self, tiling: Tiling) {
        let places = self.movers.iter().zip(0..).map(|(mover, index)| (rank(tiling.cell_of(mover.position)), index));
        self.order.extend(places);
        self.order.sort_unstable_by_key(|&(rank, _)| rank);
        self.batches.extend(self.order.chunks(LANES).map(|chunk| {
            let mut batch = Batch { positions: [[f32::NAN; LANES]; 3], origins: [[f32::NAN; LANES]; 3] };
            for (lane, &(_, index)) in chunk.iter().enumerate() {
                let Mover { position, origin, .. } = self.movers[index as usize];
                for axis in 0..3 {
                    (batch.positions[axis][lane], batch.origins[axis][lane]) = (position[axis], origin[axis]);
                }
            }
            batch
        }));
    }

    /// Visits, at least once each, those that are in `new` and were not in `old`.
    pub fn entering(&self, tiling: Tiling, old: Sphere, new: Sphere, mut visit: impl FnMut(EntityKey)) {
        for run in self.runs(tiling.cells_of(new)) {
            for number in run.start / LANES..run.end.div_ceil(LANES) {
                let Batch { positions, origins } = &self.batches[number];
                let point = |axes: &[[f32; LANES]; 3], lane: usize| [axes[0][lane], axes[1][lane], axes[2][lane]];
                // As wide as a coordinate, which the compiler needs to use vector instructions throughout.
                let has_come: [u32; LANES] = array::from_fn(|lane| {
                    u32::from(new.contains(point(positions, lane)) & !old.contains(point(origins, lane)))
                });
                if has_come.iter().fold(0, |any, lane| any | lane) != 0 {
                    for lane in (0..LANES).filter(|&lane| has_come[lane] != 0) {
                        visit(self.movers[self.order[number * LANES + lane].1 as usize].entity);
                    }
                }
            }
        }
    }

    /// For each column of a block of cells that has any movers, where they are in `order`.
    fn runs(&self, [(left, bottom), (right, top)]: [Cell; 2]) -> impl Iterator<Item = Range<usize>> {
        let before = |cell| self.order.partition_point(|&(other, _)| other < rank(cell));
        let through = |cell| self.order.partition_point(|&(other, _)| other <= rank(cell));
        let mut next = before((left, bottom));
        std::iter::from_fn(move || {
            let column = self.order.get(next).map(|&(rank, _)| column_of(rank)).filter(|&column| column <= right)?;
            next = through((column, i32::MAX));
            Some(before((column, bottom))..through((column, top)))
        })
    }

    /// Forgets them all, and gives their entities.
    pub fn drain(&mut self) -> impl Iterator<Item = EntityKey> {
        self.order.clear();
        self.batches.clear();
        self.movers.drain(..).map(|mover| mover.entity)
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

    use super::*;

    #[test]
    fn a_search_finds_what_a_look_at_every_mover_does() {
        let (mut random, mut keys) = (fastrand::Rng::with_seed(1), slotmap::SlotMap::<EntityKey, ()>::default());
        for round in 0..200 {
            let extent = [10.0, 1e3, 1e15][round % 3];
            let mut point = || [(); 3].map(|()| (random.f32() - 0.5) * extent);
            let all: Vec<_> = (0..round).map(|n| (keys.insert(()), (n % 5 > 0).then(&mut point), point())).collect();
            let old = Sphere { center: point(), radius: extent / 4.0 };
            let new = if round % 7 == 0 { Sphere::EVERYWHERE } else { Sphere { center: point(), ..old } };

            let (mut movers, mut found) = (Movers::default(), BTreeSet::new());
            all.iter().for_each(|&(key, origin, position)| movers.push(key, origin, position));
            movers.arrange(Tiling(50.0));
            movers.entering(Tiling(50.0), old, new, |key| _ = found.insert(key));
            let has_come = |origin: Option<Point>, to| new.contains(to) && !origin.is_some_and(|at| old.contains(at));
            let expected = all.iter().filter(|&&(_, origin, to)| has_come(origin, to)).map(|&(key, ..)| key);
            assert_eq!(found, expected.collect(), "round {round}");
        }
    }
}
