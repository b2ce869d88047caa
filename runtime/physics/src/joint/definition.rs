//! Makes the joints that are between two bodies.

use glam::Vec2;
use moai_sim::{Id, World};

use super::JointKind;
use crate::error::{Error, Result, require};
use crate::units::{Scale, Unit};
use crate::{Body, Space, Spring};

/// A joint to be made. Its points and axes are in the world, unless they are called local.
pub enum JointDef {
    Distance { anchors: [Vec2; 2], spring: Spring, collides: bool },
    Friction { anchor: Vec2, max_force: f32, max_torque: f32 },
    Motor,
    Mouse { target: Vec2, max_force: f32, spring: Spring },
    Prismatic { anchor: Vec2, axis: Vec2 },
    Pulley { ground_anchors: [Vec2; 2], anchors: [Vec2; 2], ratio: f32, lengths: [f32; 2] },
    Revolute { anchor: Vec2 },
    RevoluteLocal { anchors: [Vec2; 2] },
    Rope { anchors: [Vec2; 2], max_length: f32, collides: bool },
    Weld { anchor: Vec2 },
    Wheel { anchor: Vec2, axis: Vec2 },
}

impl Space {
    /// Makes `id` a joint.
    pub fn add_joint(&self, world: &mut World, id: Id, bodies: [Body; 2], joint_def: JointDef) -> Result {
        self.require_joinable(world, &bodies)?;
        let kind = match joint_def {
            JointDef::Prismatic { .. } => JointKind::Prismatic,
            JointDef::Revolute { .. } | JointDef::RevoluteLocal { .. } => JointKind::Revolute,
            _ => JointKind::Other,
        };
        let raw_bodies = bodies.each_ref().map(|body| &*body.raw);
        let raw = self.solver().add_joint(raw_bodies, joint_def.in_meters(self.scale())?)?;
        self.begin_joint(world, id, kind, bodies, raw);
        Ok(())
    }

    pub(super) fn require_joinable(&self, world: &World, bodies: &[Body; 2]) -> Result {
        for body in bodies {
            require(body.space.id == self.id, "a body is in another world")?;
            body.require_usable(world)?;
        }
        require(bodies[0].id() != bodies[1].id(), "a body cannot be joined to itself")
    }
}

fn direction(axis: Vec2) -> Result<Vec2> {
    axis.try_normalize().ok_or(Error::Invalid("the axis has no direction"))
}

impl JointDef {
    /// Returns the spring that the joint starts with, if it has one.
    pub(crate) fn spring(&self) -> Option<Spring> {
        match *self {
            Self::Distance { spring, .. } | Self::Mouse { spring, .. } => Some(spring),
            Self::Wheel { .. } => Some(Spring::SUSPENSION),
            _ => None,
        }
    }

    /// Checks every value, and makes each axis of length 1.
    fn in_meters(self, scale: Scale) -> Result<Self> {
        let point = |point| scale.import_point(point);
        let points = |[a, b]: [Vec2; 2]| Result::Ok([point(a)?, point(b)?]);
        let linear = |amount| scale.import_unsigned(Unit::Linear, amount);
        Ok(match self {
            Self::Distance { anchors, spring, collides } => {
                Self::Distance { spring: spring.checked()?, anchors: points(anchors)?, collides }
            }
            Self::Friction { anchor, max_force, max_torque } => Self::Friction {
                max_force: linear(max_force)?,
                max_torque: scale.import_unsigned(Unit::Square, max_torque)?,
                anchor: point(anchor)?,
            },
            Self::Motor => Self::Motor,
            Self::Mouse { target, max_force, spring } => {
                Self::Mouse { spring: spring.checked()?, target: point(target)?, max_force: linear(max_force)? }
            }
            Self::Prismatic { anchor, axis } => Self::Prismatic { anchor: point(anchor)?, axis: direction(axis)? },
            Self::Pulley { ground_anchors, anchors, ratio, lengths: [first, second] } => {
                let ratio = scale.import(Unit::Factor, ratio)?;
                require(ratio > f32::EPSILON, "the ratio must be more than 0")?;
                let (ground_anchors, anchors) = (points(ground_anchors)?, points(anchors)?);
                let length = |length| scale.import_unsigned(Unit::Length, length);
                Self::Pulley { ground_anchors, anchors, ratio, lengths: [length(first)?, length(second)?] }
            }
            Self::Revolute { anchor } => Self::Revolute { anchor: point(anchor)? },
            Self::RevoluteLocal { anchors } => Self::RevoluteLocal { anchors: points(anchors)? },
            Self::Rope { anchors, max_length, collides } => {
                Self::Rope { anchors: points(anchors)?, max_length: linear(max_length)?, collides }
            }
            Self::Weld { anchor } => Self::Weld { anchor: point(anchor)? },
            Self::Wheel { anchor, axis } => Self::Wheel { anchor: point(anchor)?, axis: direction(axis)? },
        })
    }
}
