//! Keeps a body from catching on the far side of a chain.
//!
//! A chain is made twice, once for each side. A box that slides towards a ledge sinks in a little, so it reaches the
//! inner side of the link that drops away. Box2D takes that for a wall in a hollow corner, and stops the box.

use box2d_rust::collision::ShapeGeometry;
use box2d_rust::contact::get_contact_sim_ref;
use glam::Vec2;

use super::engine::{Engine, from_raw};

/// In metres. A contact point that is this close to a corner, along the link, is at that corner.
const NEAR: f32 = 0.05;

impl Engine {
    /// Disables the contacts at the inside of a corner whose bodies are outside that corner.
    pub(super) fn disable_far_sides(&mut self) {
        if self.has_had_chain {
            let contacts: Vec<_> = self.touching().filter(|&contact| self.is_on_far_side(contact)).collect();
            self.disabled.extend(contacts);
        }
    }

    fn is_on_far_side(&self, contact: i32) -> bool {
        // A link is always the first shape of its contact.
        let [chain, other] = self.shapes_in(contact).map(|shape| &self.world.shapes[shape as usize]);
        let ShapeGeometry::ChainSegment(link) = chain.geometry else { return false };
        let [before, from, to, after] =
            [link.ghost1, link.segment.point1, link.segment.point2, link.ghost2].map(from_raw);
        let pose = self.bodies[chain.body_id].pose;
        let middle = pose.local_point(self.bodies[other.body_id].pose.world_point(from_raw(other.local_centroid)));

        let manifold = &get_contact_sim_ref(&self.world, contact).manifold;
        let center = from_raw(self.sim(chain.body_id).center);
        let is_at = |corner: Vec2| {
            let mut points = manifold.points.iter().take(manifold.point_count as usize);
            let along = (to - from).normalize_or_zero();
            points.any(|point| (pose.local_point(center + from_raw(point.anchor_a)) - corner).dot(along).abs() < NEAR)
        };
        // A link is solid on its right, so the chain turns right at a hollow corner, and the far side is on the left.
        let is_hollow = |a: Vec2, b: Vec2, c: Vec2| (b - a).perp_dot(c - b) < 0.0;
        let is_behind = |start: Vec2, end: Vec2| (end - start).perp_dot(middle - start) > 0.0;
        (is_hollow(before, from, to) && is_behind(before, from) && is_at(from))
            || (is_hollow(from, to, after) && is_behind(to, after) && is_at(to))
    }
}
