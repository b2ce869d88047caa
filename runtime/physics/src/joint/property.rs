//! Reads and sets what each kind of joint has, in the units that go with that kind.

use glam::Vec2;

use super::{Joint, JointKind};
use crate::Spring;
use crate::error::{Result, WRONG_KIND, require};
use crate::units::{SLOP, Unit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    AngularOffset,
    CorrectionFactor,
    /// How far apart the anchors of a rod or a rope are now.
    CurrentLength,
    DampingRatio,
    Frequency,
    Length,
    LengthA,
    LengthB,
    LowerLimit,
    MaxForce,
    MaxLength,
    /// A force or a torque, as is [`MotorEffort`](Self::MotorEffort).
    MaxMotorEffort,
    MaxTorque,
    MotorEffort,
    MotorSpeed,
    /// An angle or a translation.
    Position,
    Ratio,
    Speed,
    UpperLimit,
}

#[derive(Clone, Copy)]
pub enum Switch {
    Limit,
    Motor,
}

impl Joint {
    fn unit(&self, property: Property) -> Unit {
        use Property as P;
        let slides = self.kind == JointKind::Prismatic;
        match property {
            P::CorrectionFactor | P::DampingRatio | P::Frequency | P::Ratio => Unit::Factor,
            P::CurrentLength | P::Length | P::LengthA | P::LengthB => Unit::Length,
            P::MaxForce | P::MaxLength => Unit::Linear,
            P::Position if self.kind != JointKind::Revolute => Unit::Length,
            P::LowerLimit | P::UpperLimit | P::MotorSpeed | P::Speed if slides => Unit::Linear,
            P::MaxMotorEffort | P::MotorEffort if slides => Unit::Linear,
            P::MaxMotorEffort | P::MotorEffort | P::MaxTorque => Unit::Square,
            P::AngularOffset | P::LowerLimit | P::UpperLimit | P::MotorSpeed | P::Speed | P::Position => Unit::Degrees,
        }
    }

    pub fn get(&self, property: Property) -> Result<f32> {
        let value = match property {
            Property::Frequency => self.spring()?.frequency,
            Property::DampingRatio => self.spring()?.damping_ratio,
            _ => self.raw.get(property).ok_or(WRONG_KIND)?,
        };
        Ok(self.space().scale().export(self.unit(property), value))
    }

    pub fn set(&self, property: Property, value: f32) -> Result {
        use Property as P;
        let (scale, unit) = (self.space().scale(), self.unit(property));
        let value = match property {
            P::Frequency => return self.set_spring(Spring { frequency: value, ..self.spring()? }),
            P::DampingRatio => return self.set_spring(Spring { damping_ratio: value, ..self.spring()? }),
            P::AngularOffset | P::MotorSpeed | P::Ratio => scale.import(unit, value)?,
            _ => scale.import_unsigned(unit, value)?,
        };
        self.raw.set(property, value).ok_or(WRONG_KIND)?;
        if matches!(property, P::MotorSpeed | P::MaxMotorEffort) {
            self.wake();
        }
        Ok(())
    }

    pub fn is_on(&self, switch: Switch) -> Result<bool> {
        self.raw.is_on(switch).ok_or(WRONG_KIND)
    }

    pub fn turn(&self, switch: Switch, on: bool) -> Result {
        self.raw.turn(switch, on).ok_or(WRONG_KIND)
    }

    pub fn set_limits(&self, lower: f32, upper: f32) -> Result {
        require(lower <= upper, "the lower limit must not be above the upper")?;
        let import = |limit| self.space().scale().import(self.unit(Property::LowerLimit), limit);
        self.raw.set_limits(import(lower)?, import(upper)?)?;
        self.turn(Switch::Limit, true)
    }

    /// Where a mouse or a motor joint pulls its second body to.
    pub fn goal(&self) -> Result<Vec2> {
        Ok(self.space().scale().export_vector(self.raw.goal().ok_or(WRONG_KIND)?))
    }

    pub fn set_goal(&self, goal: Vec2) -> Result {
        self.raw.set_goal(self.space().scale().import_point(goal)?).ok_or(WRONG_KIND)?;
        self.wake();
        Ok(())
    }

    pub fn is_taut(&self) -> Result<bool> {
        let get = |property| self.raw.get(property).ok_or(WRONG_KIND);
        Ok(get(Property::CurrentLength)? >= get(Property::MaxLength)? - SLOP)
    }

    /// Box2D 2.3 woke a body that slept on any such call, and later versions may not.
    fn wake(&self) {
        self.bodies.iter().filter(|body| !body.is_awake()).for_each(|body| body.set_awake(true));
    }

    fn spring(&self) -> Result<Spring> {
        self.raw.spring().ok_or(WRONG_KIND)
    }

    fn set_spring(&self, spring: Spring) -> Result {
        spring.checked().map(|spring| self.raw.set_spring(spring))
    }
}
