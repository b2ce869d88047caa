//! Makes Moai's joints out of Box2D 3's. Its motor joint stands in for the friction joint and the mouse joint too.

use box2d_rust::body::create_body;
use box2d_rust::types::{
    BodyDef, DistanceJointDef, FilterJointDef, JointDef as BaseDef, MotorJointDef, PrismaticJointDef, RevoluteJointDef,
    WeldJointDef, WheelJointDef,
};
use box2d_rust::{BodyId, JointId, joint as b2};
use glam::Vec2;

use super::engine::{Engine, raw_transform};
use crate::error::{Error, Result};
use crate::units::SLOP;
use crate::{JointDef, Spring};

/// The part of its remaining offset that Moai's motor joint corrects in a step.
pub(super) const CORRECTION_FACTOR: f32 = 0.3;
/// A spring that is so stiff and so damped that it corrects about as much, at 60 steps a second.
const MOTOR_SPRING: Spring = Spring { frequency: 60.0, damping_ratio: 10.0 };

impl Engine {
    /// Returns the joint. A mouse joint has a second one, which keeps its two bodies from colliding.
    pub(super) fn create_joint(
        &mut self,
        bodies: [BodyId; 2],
        definition: JointDef,
    ) -> Result<(JointId, Option<JointId>)> {
        let (world, poses) = (&mut self.world, bodies.map(|body| self.bodies[body.index1 - 1].pose));
        // A frame is a point and a direction in a body's own space.
        let between = |[a, b]: [(Vec2, Vec2); 2], collide_connected| BaseDef {
            body_id_a: bodies[0],
            body_id_b: bodies[1],
            local_frame_a: raw_transform(a.0, a.1),
            local_frame_b: raw_transform(b.0, b.1),
            collide_connected,
            ..FilterJointDef::default().base
        };
        let frame = |end: usize, anchor, axis| (poses[end].local_point(anchor), poses[end].local_vector(axis));
        let along = |anchor, axis| between([0, 1].map(|end| frame(end, anchor, axis)), false);
        let rod = |anchors: [Vec2; 2], collides| DistanceJointDef {
            base: between([0, 1].map(|end| frame(end, anchors[end], Vec2::X)), collides),
            length: anchors[0].distance(anchors[1]).max(SLOP),
            ..Default::default()
        };
        let mut filter = None;
        let joint = match definition {
            JointDef::Distance { anchors, collides, .. } => b2::create_distance_joint(world, &rod(anchors, collides)),
            // A rope is a spring with no stiffness, and a limit.
            JointDef::Rope { anchors, max_length, collides } => {
                let rope =
                    DistanceJointDef { enable_spring: true, enable_limit: true, max_length, ..rod(anchors, collides) };
                b2::create_distance_joint(world, &rope)
            }
            JointDef::Friction { anchor, max_force, max_torque } => {
                let friction = MotorJointDef {
                    base: along(anchor, Vec2::X),
                    max_velocity_force: max_force,
                    max_velocity_torque: max_torque,
                    ..Default::default()
                };
                b2::create_motor_joint(world, &friction)
            }
            JointDef::Motor => {
                let motor = MotorJointDef {
                    base: between([frame(0, poses[1].position, poses[1].turn), (Vec2::ZERO, Vec2::X)], false),
                    linear_hertz: MOTOR_SPRING.frequency,
                    angular_hertz: MOTOR_SPRING.frequency,
                    linear_damping_ratio: MOTOR_SPRING.damping_ratio,
                    angular_damping_ratio: MOTOR_SPRING.damping_ratio,
                    max_spring_force: 1.0,
                    max_spring_torque: 1.0,
                    ..Default::default()
                };
                b2::create_motor_joint(world, &motor)
            }
            // The target is in the world, so the joint pulls from a body that never moves.
            JointDef::Mouse { target, max_force, .. } => {
                let base = between([(target, Vec2::X), frame(1, target, Vec2::X)], false);
                filter = Some(b2::create_filter_joint(world, &FilterJointDef { base, ..Default::default() }));
                let ground = *self.mouse_ground.get_or_insert_with(|| create_body(world, &BodyDef::default()));
                let base = BaseDef { body_id_a: ground, ..base };
                b2::create_motor_joint(
                    world,
                    &MotorJointDef { base, max_spring_force: max_force, ..Default::default() },
                )
            }
            JointDef::Prismatic { anchor, axis } => b2::create_prismatic_joint(
                world,
                &PrismaticJointDef { base: along(anchor, axis), ..Default::default() },
            ),
            JointDef::Pulley { .. } => return Err(Error::NeedsSolver2("pulley joints")),
            JointDef::Revolute { anchor } => b2::create_revolute_joint(
                world,
                &RevoluteJointDef { base: along(anchor, Vec2::X), ..Default::default() },
            ),
            JointDef::RevoluteLocal { anchors } => {
                let base = between(anchors.map(|anchor| (anchor, Vec2::X)), false);
                b2::create_revolute_joint(world, &RevoluteJointDef { base, ..Default::default() })
            }
            JointDef::Weld { anchor } => {
                b2::create_weld_joint(world, &WeldJointDef { base: along(anchor, Vec2::X), ..Default::default() })
            }
            JointDef::Wheel { anchor, axis } => {
                b2::create_wheel_joint(world, &WheelJointDef { base: along(anchor, axis), ..Default::default() })
            }
        };
        Ok((joint, filter))
    }
}
