//! Points, spheres, and the cells by which entities are found.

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
