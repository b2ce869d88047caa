//! How one view's range has changed between two snapshots, and so what may have come into it or left it.

use super::grid::{Point, Sphere};

/// An entity leaves this much further out than it enters, so that one on the edge does not flicker.
pub const MARGIN: f32 = 1.015;

pub struct Shift {
    pub old: Sphere,
    pub new: Sphere,
    /// The squares of the radii at which entities come and go, before and after.
    old_limits: [f32; 2],
    new_limits: [f32; 2],
}

impl Shift {
    pub fn new(old: Sphere, new: Sphere) -> Self {
        let limits = |range: Sphere| [range, range.scaled(MARGIN)].map(|sphere| sphere.radius * sphere.radius);
        Self { old, new, old_limits: limits(old), new_limits: limits(new) }
    }

    /// Whether an entity that was at `origin` has come or gone. It has no branch, so several are tested at once.
    #[inline(always)]
    pub fn is_crossed(&self, origin: Point, position: Point) -> bool {
        let (before, after) = (self.old.squared_distance(origin), self.new.squared_distance(position));
        let [was_inside, was_near] = self.old_limits.map(|limit| before <= limit);
        let [is_inside, is_near] = self.new_limits.map(|limit| after <= limit);
        (is_inside & !was_inside) | (was_near & !is_near)
    }

    /// Spheres that hold the place of all that has come, and the origin of all that has gone. After a short move, one
    /// does for both.
    pub fn regions(&self) -> impl Iterator<Item = Sphere> {
        let (new, outer) = (self.new, self.old.scaled(MARGIN));
        let distance = outer.squared_distance(new.center).sqrt();
        let both = Sphere { radius: new.radius.max(outer.radius + distance), ..new };
        if distance < new.radius / 4.0 { [Some(both), None] } else { [Some(new), Some(outer)] }.into_iter().flatten()
    }
}
