//! How a sound's place changes what the listener hears.

use glam::{Affine3A, Vec3A};

/// In world units. A sound has its full volume up to `near`, and is silent from `far` on.
#[derive(Clone, Copy, Debug)]
pub struct Falloff {
    pub near: f32,
    pub far: f32,
}

impl Default for Falloff {
    fn default() -> Self {
        Self { near: 100.0, far: 1000.0 }
    }
}

impl Falloff {
    /// Returns the attenuation and the pan of a sound at `place`. The listener's x axis points to its right.
    pub fn heard_from(self, listener: &Affine3A, place: Vec3A) -> (f32, f32) {
        let offset = place - listener.translation;
        let distance = offset.length();
        let closeness = ((self.far - distance) / (self.far - self.near)).clamp(0.0, 1.0);
        // A sound that passes through the listener crosses over gradually.
        (closeness * closeness, offset.dot(listener.x_axis.normalize_or_zero()) / (distance + self.near))
    }
}
