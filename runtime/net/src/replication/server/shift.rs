//! How one view's range has changed between two snapshots, and so what may have come into it or left it.

use super::space::{Point, Sphere};

/// An entity leaves this much further out than it enters, so that one on the edge does not flicker.
pub const MARGIN: f32 = 1.015;

pub struct Shift {
    pub old: Sphere,
    pub new: Sphere,
}

impl Shift {
    /// Whether an entity that was at `origin` has come or gone. It has no branch, so several are tested at once.
    #[inline(always)]
    pub fn is_crossed(&self, origin: Point, position: Point) -> bool {
        let has_come = self.new.contains(position) & !self.old.contains(origin);
        has_come | (self.old.scaled(MARGIN).contains(origin) & !self.new.scaled(MARGIN).contains(position))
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
