//! Makes the joints that are between two bodies.

use std::cell::Cell;
use std::rc::Rc;

use box2d_rs::b2_joint::{B2JointDefEnum as Definition, B2jointDef, B2jointType};
use box2d_rs::joints::b2_distance_joint::B2distanceJointDef;
use box2d_rs::joints::b2_friction_joint::B2frictionJointDef;
use box2d_rs::joints::b2_motor_joint::B2motorJointDef;
use box2d_rs::joints::b2_mouse_joint::B2mouseJointDef;
use box2d_rs::joints::b2_prismatic_joint::B2prismaticJointDef;
use box2d_rs::joints::b2_pulley_joint::B2pulleyJointDef;
use box2d_rs::joints::b2_revolute_joint::B2revoluteJointDef;
use box2d_rs::joints::b2_weld_joint::B2weldJointDef;
use box2d_rs::joints::b2_wheel_joint::B2wheelJointDef;

use super::engine::{JointTag, RawBody, Tags, to_raw};
use crate::JointDef;

impl JointDef {
    pub(super) fn for_solver_2(self, bodies: [&RawBody; 2]) -> Definition<Tags> {
        let [a, b] = bodies.map(RawBody::clone);
        let tag = Rc::new(JointTag { spring: Cell::new(self.spring()) });
        let base = |jtype, collide_connected| B2jointDef {
            jtype,
            user_data: Some(tag.clone()),
            body_a: Some(bodies[0].clone()),
            body_b: Some(bodies[1].clone()),
            collide_connected,
        };
        match self {
            Self::Distance { anchors: [from, to], collides, .. } | Self::Rope { anchors: [from, to], collides, .. } => {
                let base = base(B2jointType::EDistanceJoint, collides);
                let mut joint = B2distanceJointDef { base, ..Default::default() };
                joint.initialize(a, b, to_raw(from), to_raw(to));
                // Since 2.4 a rope is a distance joint that may go slack.
                if let Self::Rope { max_length, .. } = self {
                    (joint.min_length, joint.max_length) = (0.0, max_length);
                }
                Definition::DistanceJoint(joint)
            }
            Self::Friction { anchor, max_force, max_torque } => {
                let mut joint = B2frictionJointDef {
                    base: base(B2jointType::EFrictionJoint, false),
                    max_force,
                    max_torque,
                    ..Default::default()
                };
                joint.initialize(a, b, to_raw(anchor));
                Definition::FrictionJoint(joint)
            }
            Self::Motor => {
                let mut joint = B2motorJointDef { base: base(B2jointType::EMotorJoint, false), ..Default::default() };
                joint.initialize(a, b);
                Definition::MotorJoint(joint)
            }
            Self::Mouse { target, max_force, .. } => Definition::MouseJoint(B2mouseJointDef {
                base: base(B2jointType::EMouseJoint, false),
                target: to_raw(target),
                max_force,
                ..Default::default()
            }),
            Self::Prismatic { anchor, axis } => {
                let base = base(B2jointType::EPrismaticJoint, false);
                let mut joint = B2prismaticJointDef { base, ..Default::default() };
                joint.initialize(a, b, to_raw(anchor), to_raw(axis));
                Definition::PrismaticJoint(joint)
            }
            Self::Pulley { ground_anchors: [over_a, over_b], anchors: [on_a, on_b], ratio, lengths } => {
                let mut joint = B2pulleyJointDef { base: base(B2jointType::EPulleyJoint, true), ..Default::default() };
                joint.initialize(a, b, to_raw(over_a), to_raw(over_b), to_raw(on_a), to_raw(on_b), ratio);
                joint.length_a = lengths[0];
                joint.length_b = lengths[1];
                Definition::PulleyJoint(joint)
            }
            Self::Revolute { anchor } => {
                let base = base(B2jointType::ERevoluteJoint, false);
                let mut joint = B2revoluteJointDef { base, ..Default::default() };
                joint.initialize(a, b, to_raw(anchor));
                Definition::RevoluteJoint(joint)
            }
            Self::RevoluteLocal { anchors: [on_a, on_b] } => Definition::RevoluteJoint(B2revoluteJointDef {
                base: base(B2jointType::ERevoluteJoint, false),
                local_anchor_a: to_raw(on_a),
                local_anchor_b: to_raw(on_b),
                ..Default::default()
            }),
            Self::Weld { anchor } => {
                let mut joint = B2weldJointDef { base: base(B2jointType::EWeldJoint, false), ..Default::default() };
                joint.initialize(a, b, to_raw(anchor));
                Definition::WeldJoint(joint)
            }
            Self::Wheel { anchor, axis } => {
                let mut joint = B2wheelJointDef { base: base(B2jointType::EWheelJoint, false), ..Default::default() };
                joint.initialize(a, b, to_raw(anchor), to_raw(axis));
                Definition::WheelJoint(joint)
            }
        }
    }
}
