//! Stops the bodies that have overflowed.

use box2d_rs::b2_math::B2vec2;
use glam::Vec2;

use super::Solver2;
use super::engine::{RawBody, body_tag, from_raw, to_raw};
use crate::solver;
use crate::units::{Scale, Unit};

impl Solver2 {
    /// Puts the bodies that overflowed back where they were, and stops them. Returns whether there were any.
    pub(super) fn reset_overflowed_bodies(&self, scale: Scale) -> bool {
        let overflowed: Vec<_> = self.raw.borrow().get_body_list().iter().filter(has_overflowed).collect();
        for body in &overflowed {
            let (pose, mut body) = (body_tag(body).shared.pose.get(), body.borrow_mut());
            let position = scale.import_point(pose.truncate()).unwrap_or_default();
            body.set_transform(to_raw(position), scale.import(Unit::Degrees, pose.z).unwrap_or_default());
            body.set_linear_velocity(B2vec2::zero());
            body.set_angular_velocity(0.0);
        }
        // The impulses that joints and contacts carry into the next step are spoiled too.
        self.raw.borrow_mut().set_warm_starting(overflowed.is_empty());
        !overflowed.is_empty()
    }
}

fn has_overflowed(body: &RawBody) -> bool {
    let body = body.borrow();
    let turning = Vec2::new(body.get_angle(), body.get_angular_velocity());
    solver::has_overflowed([from_raw(body.get_position()), from_raw(body.get_linear_velocity()), turning])
}
