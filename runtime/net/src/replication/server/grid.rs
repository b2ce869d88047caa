//! Finds what is near a point.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

/// x, y and z. An entity with no z has NaN there, and is then at every depth.
pub type Point = [f32; 3];
pub type Cell = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    pub center: Point,
    pub radius: f32,
}

impl Sphere {
    pub const EVERYWHERE: Self = Self { center: [0.0; 3], radius: f32::INFINITY };

    #[inline]
    pub fn squared_distance(&self, point: Point) -> f32 {
        let (x, y, z) = (point[0] - self.center[0], point[1] - self.center[1], point[2] - self.center[2]);
        x * x + y * y + (z * z).max(0.0)
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.squared_distance(point) <= self.radius * self.radius
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { radius: self.radius * factor, ..self }
    }
}

/// Cuts x and y into square cells of this size.
#[derive(Clone, Copy)]
pub struct Tiling(pub f32);

impl Tiling {
    #[inline]
    pub fn cell_of(self, [x, y, _]: Point) -> Cell {
        let index = |coordinate: f32| {
            let scaled = coordinate / self.0;
            (scaled as i32).saturating_sub((scaled < 0.0).into())
        };
        (index(x), index(y))
    }

    /// The lowest and the highest cell of a block that holds the sphere.
    pub fn cells_of(self, sphere: Sphere) -> [Cell; 2] {
        // A little further, for the rounding of a distance.
        [-1.001, 1.001].map(|reach| self.cell_of(sphere.center.map(|middle| middle + reach * sphere.radius)))
    }
}

/// Items by their cells.
pub struct Grid<T> {
    tiling: Tiling,
    cells: FxHashMap<Cell, Vec<T>>,
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self::new(Tiling(256.0))
    }
}

impl<T> Grid<T> {
    pub fn new(tiling: Tiling) -> Self {
        Self { tiling, cells: FxHashMap::default() }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Returns its place in its cell.
    pub fn insert(&mut self, point: Point, item: T) -> u32 {
        let items = self.cells.entry(self.tiling.cell_of(point)).or_default();
        items.push(item);
        items.len() as u32 - 1
    }

    /// Returns the item that takes its place, if any does.
    pub fn remove(&mut self, point: Point, place: u32) -> Option<&T> {
        let Entry::Occupied(mut items) = self.cells.entry(self.tiling.cell_of(point)) else { return None };
        items.get_mut().swap_remove(place as usize);
        if items.get().is_empty() {
            items.remove();
            return None;
        }
        items.into_mut().get(place as usize)
    }

    /// Visits at least all that is in the sphere.
    #[inline(always)]
    pub fn search(&self, sphere: Sphere, mut visit: impl FnMut(&T)) {
        for items in self.cells_near(sphere) {
            for item in items {
                visit(item);
            }
        }
    }

    fn cells_near(&self, sphere: Sphere) -> Vec<&[T]> {
        let [(left, bottom), (right, top)] = self.tiling.cells_of(sphere);
        let span = |low: i32, high: i32| f64::from(high) - f64::from(low) + 1.0;
        if span(left, right) * span(bottom, top) > self.cells.len() as f64 {
            let near = self.cells.iter().filter(|((x, y), _)| (left..=right).contains(x) && (bottom..=top).contains(y));
            return near.map(|(_, items)| items.as_slice()).collect();
        }
        let mut near = Vec::with_capacity((span(left, right) * span(bottom, top)) as usize);
        for x in left..=right {
            near.extend((bottom..=top).filter_map(|y| self.cells.get(&(x, y))).map(Vec::as_slice));
        }
        near
    }
}
