//! Finds what is near a point.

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

/// Items by square cells of x and y.
pub struct Grid<T> {
    cell_size: f32,
    cells: FxHashMap<Cell, Vec<T>>,
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self::new(256.0)
    }
}

impl<T> Grid<T> {
    pub fn new(cell_size: f32) -> Self {
        Self { cell_size, cells: FxHashMap::default() }
    }

    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    #[inline]
    pub fn cell_of(&self, [x, y, _]: Point) -> Cell {
        let index = |coordinate: f32| {
            let scaled = coordinate / self.cell_size;
            (scaled as i32).saturating_sub((scaled < 0.0).into())
        };
        (index(x), index(y))
    }

    /// Returns its place in its cell.
    pub fn insert(&mut self, point: Point, item: T) -> usize {
        let items = self.cells.entry(self.cell_of(point)).or_default();
        items.push(item);
        items.len() - 1
    }

    pub fn get_mut(&mut self, point: Point, place: usize) -> Option<&mut T> {
        self.cells.get_mut(&self.cell_of(point))?.get_mut(place)
    }

    /// The cell's last item takes its place.
    pub fn remove(&mut self, point: Point, place: usize) {
        let cell = self.cell_of(point);
        let Some(items) = self.cells.get_mut(&cell) else { return };
        items.swap_remove(place);
        if items.is_empty() {
            self.cells.remove(&cell);
        }
    }

    /// Keeps the memory of the cells that were in use.
    pub fn clear(&mut self) {
        self.cells.retain(|_, items| items.drain(..).len() > 0);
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
        // A little further, for the rounding of a distance.
        let corner = |sign: f32| self.cell_of(sphere.center.map(|middle| middle + sign * 1.001 * sphere.radius));
        let ((left, bottom), (right, top)) = (corner(-1.0), corner(1.0));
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
