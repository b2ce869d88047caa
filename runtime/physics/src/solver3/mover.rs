//! The character mover: it slides a capsule along the shapes in its way, with no forces.

use box2d_rust::collision::{Capsule, ShapeCastInput, ShapeGeometry};
use box2d_rust::distance::make_proxy;
use box2d_rust::mover::{CollisionPlane, solve_planes};
use box2d_rust::shape::{Shape, collide_mover, shape_cast_shape};
use box2d_rust::world::world_overlap_aabb;
use box2d_rust::{Aabb, Plane, Transform};
use glam::Vec2;

use super::engine::{Engine, from_raw, raw_transform, to_raw};
use super::fixture::Fixture;
use super::shape::EVERY_SHAPE;
use crate::Slide;
use crate::error::{Error, Result, require};
use crate::units::SLOP;

/// Each pass goes as far as the next surface. A corner between a floor and a wall takes three.
const MAX_PASSES: usize = 5;
/// In metres. The mover sinks into surfaces by the slop, and must still keep its middle outside them.
const SMALLEST_RADIUS: f32 = 4.0 * SLOP;

impl Fixture {
    /// Returns how far the fixture can get towards `offset`. `up` chooses among the surfaces that it then touches.
    pub(crate) fn slide(&self, offset: Vec2, up: Vec2) -> Result<Slide> {
        self.body.solver.try_with(|engine| {
            let (ends, radius) = match engine.world.shapes[self.shapes[0] as usize].geometry {
                ShapeGeometry::Circle(circle) => ([circle.center; 2], circle.radius),
                ShapeGeometry::Capsule(capsule) => ([capsule.center1, capsule.center2], capsule.radius),
                _ => return Err(Error::Invalid("only a circle or a capsule can be a mover")),
            };
            require(radius >= SMALLEST_RADIUS, "a mover needs a radius of 2 centimetres or more")?;
            let pose = engine.bodies[self.body.index()].pose;
            let ends = ends.map(|end| pose.turn.rotate(from_raw(end)));
            let reach = ends[0].length().max(ends[1].length()) + 2.0 * radius + offset.length();
            let obstacles = self.obstacles(engine, pose.position, reach);
            let capsule = Capsule { center1: to_raw(ends[0]), center2: to_raw(ends[1]), radius };
            Ok(Mover { engine, capsule, origin: pose.position, up, obstacles }.slide(offset))
        })?
    }

    /// Returns the solid shapes of other bodies that are near a point, and that this fixture collides with.
    fn obstacles(&self, engine: &mut Engine, point: Vec2, reach: f32) -> Vec<i32> {
        let bounds = Aabb { lower_bound: to_raw(Vec2::splat(-reach)), upper_bound: to_raw(Vec2::splat(reach)) };
        let mut shapes = Vec::new();
        world_overlap_aabb(&mut engine.world, to_raw(point), bounds, EVERY_SHAPE, |shape| {
            shapes.push(shape.index1 - 1);
            true
        });
        shapes.retain(|&shape| {
            let (other, body) = (&engine.fixtures[shape], engine.world.shapes[shape as usize].body_id);
            body != self.body.index() && !other.is_sensor.get() && self.state.filter.get().allows(other.filter.get())
        });
        shapes
    }
}

struct Mover<'a> {
    engine: &'a Engine,
    /// It is measured from the body's origin, along the world's axes.
    capsule: Capsule,
    /// Where the body's origin is before the move.
    origin: Vec2,
    up: Vec2,
    obstacles: Vec<i32>,
}

impl Mover<'_> {
    fn slide(&self, offset: Vec2) -> Slide {
        let (mut moved, mut planes) = (Vec2::ZERO, self.planes(Vec2::ZERO));
        for _ in 0..MAX_PASSES {
            let wish = from_raw(solve_planes(to_raw(offset - moved), &mut planes).translation);
            let advance = wish * self.free_fraction(moved, wish);
            moved += advance;
            planes = self.planes(moved);
            if advance.length() < SLOP / 10.0 {
                break;
            }
        }
        let normals = planes.iter().map(|plane| from_raw(plane.plane.normal));
        Slide { moved, normal: normals.max_by(|a, b| a.dot(self.up).total_cmp(&b.dot(self.up))).unwrap_or_default() }
    }

    /// Returns each obstacle with its transform, as seen from the body after it has moved.
    fn obstacles(&self, moved: Vec2) -> impl Iterator<Item = (&Shape, Transform)> {
        self.obstacles.iter().map(move |&shape| {
            let shape = &self.engine.world.shapes[shape as usize];
            let pose = self.engine.bodies[shape.body_id].pose;
            (shape, raw_transform(pose.position - self.origin - moved, pose.turn))
        })
    }

    /// Returns the surfaces that the capsule touches after it has moved.
    fn planes(&self, moved: Vec2) -> Vec<CollisionPlane> {
        let results = self.obstacles(moved).map(|(shape, transform)| collide_mover(&self.capsule, shape, transform));
        let planes = results.filter(|result| result.hit).map(|result| {
            // A shape that reaches the capsule's middle has no normal. The capsule leaves it upwards.
            let has_normal = from_raw(result.plane.normal).is_normalized();
            if has_normal {
                result.plane
            } else {
                Plane { normal: to_raw(self.up.normalize_or(Vec2::Y)), offset: self.capsule.radius }
            }
        });
        planes.map(|plane| CollisionPlane { plane, push_limit: f32::MAX, push: 0.0, clip_velocity: false }).collect()
    }

    /// Returns the part of `wish` that the capsule can go before it meets a new surface.
    fn free_fraction(&self, moved: Vec2, wish: Vec2) -> f32 {
        let proxy = make_proxy(&[self.capsule.center1, self.capsule.center2], self.capsule.radius);
        let input = ShapeCastInput { proxy, translation: to_raw(wish), max_fraction: 1.0, can_encroach: true };
        let casts = self.obstacles(moved).map(|(shape, transform)| shape_cast_shape(&input, shape, transform));
        casts.filter(|cast| cast.hit && cast.fraction > 0.0).map(|cast| cast.fraction).fold(1.0, f32::min)
    }
}
