//! A loose grid for each size of prop. A prop lies in the cell of its centre, and reaches at most half a cell beyond it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::Bounds;

/// Cells are at least this many times as wide as their props, so that a view spans few of them.
const CELL_TO_PROP_RATIO: f32 = 8.0;

/// The two axes along which the grid runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plane {
    #[default]
    Xy,
    Xz,
    Yz,
}

impl Plane {
    fn flatten(self, point: Vec3) -> Vec2 {
        match self {
            Self::Xy => point.xy(),
            Self::Xz => point.xz(),
            Self::Yz => point.yz(),
        }
    }
}

struct Level {
    cell_size: f32,
    /// How far from its centre any of its props has ever reached.
    reach: f32,
    /// The positions, among the partition's members, of the props in each cell.
    cells: FxHashMap<IVec2, SmallVec<[u32; 6]>>,
}

#[derive(Default)]
pub(super) struct Grid {
    pub(super) plane: Plane,
    pub(super) preferred_sizes: Vec<f32>,
    levels: Vec<Level>,
}

/// The outermost cells take all that lies beyond them.
#[inline]
fn cell_at(point: Vec2, cell_size: f32) -> IVec2 {
    // `floor` is a call on processors without SSE4.1, which the default target allows.
    let cells = point / cell_size;
    let truncated = cells.as_ivec2();
    truncated.saturating_sub(truncated.as_vec2().cmpgt(cells).into())
}

/// Returns the least power of four that is at least `size`, from 4^-8 up. Such sizes keep the levels few.
#[inline]
fn power_of_four_above(size: f32) -> f32 {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let exponent = size.max(1.0 / 65536.0).to_bits().div_ceil(1 << MANTISSA_BITS);
    // The exponent's bias is odd, and the largest exponent is that of infinity.
    f32::from_bits((exponent | 1).min(255) << MANTISSA_BITS)
}

impl Grid {
    pub(super) fn is_empty(&self) -> bool {
        self.levels.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.levels.clear();
    }

    /// Returns the member's slot in its cell.
    pub(super) fn insert(&mut self, bounds: &Bounds, position: u32) -> u32 {
        let (cell_size, cell) = self.locate(bounds);
        let level = self.levels.iter().position(|level| level.cell_size == cell_size).unwrap_or_else(|| {
            self.levels.push(Level { cell_size, reach: 0.0, cells: FxHashMap::default() });
            self.levels.len() - 1
        });
        let Level { reach, cells, .. } = &mut self.levels[level];
        let centre = bounds.min.midpoint(bounds.max);
        // The factor outweighs rounding errors.
        *reach = reach.max(1.001 * self.plane.flatten((bounds.max - centre).max(centre - bounds.min)).max_element());
        let members = cells.entry(cell).or_default();
        members.push(position);
        members.len() as u32 - 1
    }

    /// Returns the member that has taken over the slot, if any.
    pub(super) fn remove(&mut self, bounds: &Bounds, slot: u32) -> Option<u32> {
        let (cell_size, cell) = self.locate(bounds);
        let cells = &mut self.levels.iter_mut().find(|level| level.cell_size == cell_size)?.cells;
        let members = cells.get_mut(&cell)?;
        members.swap_remove(slot as usize);
        let moved = members.get(slot as usize).copied();
        if members.is_empty() {
            cells.remove(&cell);
            self.levels.retain(|level| !level.cells.is_empty());
        }
        moved
    }

    /// Calls `candidates` with lists that have at least the members that overlap `region`.
    pub(super) fn search(&self, region: &Bounds, mut candidates: impl FnMut(&[u32])) {
        let (min, max) = (self.plane.flatten(region.min), self.plane.flatten(region.max));
        for Level { cell_size, reach, cells } in &self.levels {
            let (low, high) = (cell_at(min - reach, *cell_size), cell_at(max + reach, *cell_size));
            if (high.as_dvec2() - low.as_dvec2() + 1.0).abs().element_product() <= cells.len() as f64 {
                for y in low.y..=high.y {
                    (low.x..=high.x)
                        .filter_map(|x| cells.get(&IVec2::new(x, y)))
                        .for_each(|members| candidates(members));
                }
            } else {
                let covered = cells.iter().filter(|(cell, _)| low.cmple(**cell).all() && cell.cmple(high).all());
                covered.for_each(|(_, members)| candidates(members));
            }
        }
    }

    pub(super) fn renumber(&mut self, new_positions: &[u32]) {
        for position in self.levels.iter_mut().flat_map(|level| level.cells.values_mut().flatten()) {
            *position = new_positions[*position as usize];
        }
    }

    fn locate(&self, bounds: &Bounds) -> (f32, IVec2) {
        let extent = self.plane.flatten(bounds.max - bounds.min).max_element();
        let fitting =
            self.preferred_sizes.iter().copied().filter(|&size| size >= extent && size > 0.0).reduce(f32::min);
        let cell_size = fitting.unwrap_or_else(|| power_of_four_above(extent * CELL_TO_PROP_RATIO));
        (cell_size, cell_at(self.plane.flatten(bounds.min.midpoint(bounds.max)), cell_size))
    }
}
