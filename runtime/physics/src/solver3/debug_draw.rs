//! Draws the world in the colours of Box2D 2, so that both solvers look the same.

use box2d_rust::Aabb;
use box2d_rust::collision::{ChainSegment, ShapeGeometry};
use box2d_rust::core::NULL_INDEX;
use box2d_rust::joint::JointType;
use box2d_rust::shape::Shape;
use box2d_rust::solver_set::{AWAKE_SET, DISABLED_SET};
use box2d_rust::types::BodyType;
use glam::{Vec2, Vec3, vec3};

use super::engine::{Engine, from_raw};
use super::shape::is_back;
use crate::debug_draw::{Sketch, Style, show};

const INACTIVE: Vec3 = vec3(0.5, 0.5, 0.3);
const STATIC: Vec3 = vec3(0.5, 0.9, 0.5);
const KINEMATIC: Vec3 = vec3(0.5, 0.5, 0.9);
const AWAKE: Vec3 = vec3(0.9, 0.7, 0.7);
const ASLEEP: Vec3 = vec3(0.6, 0.6, 0.6);
const JOINT: Vec3 = vec3(0.5, 0.8, 0.8);
const PAIR: Vec3 = vec3(0.3, 0.9, 0.9);
const BOUNDS: Vec3 = vec3(0.9, 0.3, 0.9);

impl Engine {
    pub(super) fn draw(&self, sketch: &mut Sketch, shown: u32) {
        let world = &self.world;
        let shapes = || world.shapes.iter().filter(|shape| shape.id != NULL_INDEX && !is_back(shape));
        if shown & show::SHAPES != 0 {
            shapes().for_each(|shape| self.draw_shape(sketch, shape));
        }
        if shown & show::JOINTS != 0 {
            let joints = world.joints.iter().filter(|joint| joint.joint_id != NULL_INDEX);
            for joint in joints.filter(|joint| joint.type_ != JointType::Filter) {
                let [a, b] = self.anchors(joint.joint_id);
                let origin = |end: usize| {
                    let body = self.bodies.get(joint.edges[end].body_id).filter(|_| joint.type_ != JointType::Distance);
                    body.map(|body| body.pose.position)
                };
                sketch.add(Style::Line, JOINT, origin(0).into_iter().chain([a, b]).chain(origin(1)));
            }
        }
        if shown & show::PAIRS != 0 {
            for contact in world.contacts.iter().filter(|contact| contact.contact_id != NULL_INDEX) {
                let bounds = self.shapes_in(contact.contact_id).map(|shape| corners(world.shapes[shape as usize].aabb));
                sketch.add(Style::Line, PAIR, bounds.map(|corners| corners[0].midpoint(corners[2])));
            }
        }
        if shown & show::BOUNDS != 0 {
            for shape in shapes().filter(|shape| shape.proxy_key != NULL_INDEX) {
                sketch.add(Style::Outline, BOUNDS, corners(shape.fat_aabb));
            }
        }
        if shown & show::CENTERS != 0 {
            for (index, record) in self.bodies.iter() {
                sketch.add_axes(from_raw(self.sim(index).center), record.pose.turn);
            }
        }
    }

    fn draw_shape(&self, sketch: &mut Sketch, shape: &Shape) {
        let (body, pose) = (&self.world.bodies[shape.body_id as usize], self.bodies[shape.body_id].pose);
        let color = match (body.set_index, body.type_) {
            (DISABLED_SET, _) => INACTIVE,
            (_, BodyType::Static) => STATIC,
            (_, BodyType::Kinematic) => KINEMATIC,
            (AWAKE_SET, BodyType::Dynamic) => AWAKE,
            (_, BodyType::Dynamic) => ASLEEP,
        };
        let place = |point| pose.world_point(from_raw(point));
        match shape.geometry {
            ShapeGeometry::Circle(circle) => sketch.add_disc(color, place(circle.center), circle.radius, pose.turn),
            ShapeGeometry::Capsule(capsule) => {
                sketch.add_capsule(color, [capsule.center1, capsule.center2].map(place), capsule.radius);
            }
            ShapeGeometry::Polygon(polygon) => {
                sketch.add(Style::Solid, color, polygon.vertices.into_iter().take(polygon.count as usize).map(place));
            }
            ShapeGeometry::Segment(segment) | ShapeGeometry::ChainSegment(ChainSegment { segment, .. }) => {
                sketch.add(Style::Line, color, [segment.point1, segment.point2].map(place));
            }
        }
    }
}

fn corners(bounds: Aabb) -> [Vec2; 4] {
    let (min, max) = (from_raw(bounds.lower_bound), from_raw(bounds.upper_bound));
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}
