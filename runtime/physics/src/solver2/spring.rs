//! Springs as Box2D 2.3 had them: a frequency and a damping ratio that hold whatever the bodies weigh. Version 2.4
//! takes a stiffness, so that is worked out afresh for each step.

use std::f32::consts::TAU;

use box2d_rs::b2_joint::JointAsDerivedMut;
use glam::Vec2;

use super::body::mass_of;
use super::engine::{RawBody, RawJoint, bodies_of, from_raw, joint_tag};
use crate::Spring;

/// A length, in metres, that no spring reaches.
const UNLIMITED: f32 = 1e9;

impl Spring {
    /// Returns the stiffness and the damping.
    fn for_mass(self, mass: f32) -> (f32, f32) {
        let omega = TAU * self.frequency;
        (mass * omega * omega, 2.0 * mass * self.damping_ratio * omega)
    }
}

pub(super) fn tune_spring(joint: &RawJoint) {
    let Some(spring) = joint_tag(joint).spring.get() else { return };
    let ([a, b], mut joint) = (bodies_of(joint), joint.borrow_mut());
    let (on_a, on_b) = (from_raw(joint.get_anchor_a()), from_raw(joint.get_anchor_b()));
    // Either body pushes along the line through the second anchor.
    let mass_along = |axis: Vec2| inverse(inverse_mass_at(&a, on_b, axis) + inverse_mass_at(&b, on_b, axis));
    match joint.as_derived_mut() {
        JointAsDerivedMut::EDistanceJoint(rod) => {
            let (stiffness, damping) = spring.for_mass(mass_along((on_b - on_a).normalize_or_zero()));
            rod.set_stiffness(stiffness);
            rod.set_damping(damping);
            let length = rod.get_length();
            let (min, max) = if spring.frequency > 0.0 { (0.0, UNLIMITED) } else { (length, length) };
            // Each limit is clamped by the other.
            rod.set_max_length(UNLIMITED);
            rod.set_min_length(min);
            rod.set_max_length(max);
        }
        JointAsDerivedMut::EMouseJoint(mouse) => {
            let (stiffness, damping) = spring.for_mass(b.borrow().get_mass());
            mouse.set_stiffness(stiffness);
            mouse.set_damping(damping);
        }
        JointAsDerivedMut::EWheelJoint(wheel) => {
            let axis = from_raw(a.borrow().get_world_vector(wheel.get_local_axis_a()));
            let (stiffness, damping) = spring.for_mass(mass_along(axis));
            wheel.set_stiffness(stiffness);
            wheel.set_damping(damping);
        }
        _ => {}
    }
}

/// Returns the inverse effective mass of a body at `point`, along `axis`.
fn inverse_mass_at(body: &RawBody, point: Vec2, axis: Vec2) -> f32 {
    let lever = (point - from_raw(body.borrow().get_world_center())).perp_dot(axis);
    inverse(body.borrow().get_mass()) + inverse(mass_of(body).central_inertia()) * lever * lever
}

fn inverse(value: f32) -> f32 {
    if value > 0.0 { value.recip() } else { 0.0 }
}
