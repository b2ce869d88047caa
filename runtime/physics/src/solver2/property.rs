//! Reads and sets what each kind of joint has.

use box2d_rs::b2_joint::JointAsDerived::{
    EDistanceJoint, EFrictionJoint, EGearJoint, EMotorJoint, EMouseJoint, EPrismaticJoint, EPulleyJoint,
    ERevoluteJoint, EWheelJoint,
};
use box2d_rs::b2_joint::JointAsDerivedMut as Mut;
use glam::Vec2;

use super::engine::{from_raw, joint_tag, to_raw};
use super::joint::Joint;
use crate::error::{Result, WRONG_KIND};
use crate::solver::SolverJoint;
use crate::{Property, Spring, Switch};

impl SolverJoint for Joint {
    fn anchors(&self) -> [Vec2; 2] {
        let raw = self.raw();
        [raw.borrow().get_anchor_a(), raw.borrow().get_anchor_b()].map(from_raw)
    }

    fn reaction_force(&self) -> Vec2 {
        from_raw(self.raw().borrow().get_reaction_force(self.solver.rate.get()))
    }

    fn reaction_torque(&self) -> f32 {
        self.raw().borrow().get_reaction_torque(self.solver.rate.get())
    }

    fn get(&self, property: Property) -> Option<f32> {
        use Property as P;
        let rate = self.solver.rate.get();
        Some(match (self.raw().borrow().as_derived(), property) {
            (EDistanceJoint(joint), P::CurrentLength) => joint.get_current_length(),
            (EDistanceJoint(joint), P::Length) => joint.get_length(),
            (EDistanceJoint(joint), P::MaxLength) => joint.get_max_length(),
            (EFrictionJoint(joint), P::MaxForce) => joint.get_max_force(),
            (EFrictionJoint(joint), P::MaxTorque) => joint.get_max_torque(),
            (EGearJoint(joint), P::Ratio) => joint.get_ratio(),
            (EMotorJoint(joint), P::AngularOffset) => joint.get_angular_offset(),
            (EMotorJoint(joint), P::CorrectionFactor) => joint.get_correction_factor(),
            (EMotorJoint(joint), P::MaxForce) => joint.get_max_force(),
            (EMotorJoint(joint), P::MaxTorque) => joint.get_max_torque(),
            (EMouseJoint(joint), P::MaxForce) => joint.get_max_force(),
            (EPrismaticJoint(joint), P::LowerLimit) => joint.get_lower_limit(),
            (EPrismaticJoint(joint), P::MotorEffort) => joint.get_motor_force(rate),
            (EPrismaticJoint(joint), P::MotorSpeed) => joint.get_motor_speed(),
            (EPrismaticJoint(joint), P::Position) => joint.get_joint_translation(),
            (EPrismaticJoint(joint), P::Speed) => joint.get_joint_speed(),
            (EPrismaticJoint(joint), P::UpperLimit) => joint.get_upper_limit(),
            (EPulleyJoint(joint), P::LengthA) => joint.get_length_a(),
            (EPulleyJoint(joint), P::LengthB) => joint.get_length_b(),
            (EPulleyJoint(joint), P::Ratio) => joint.get_ratio(),
            (ERevoluteJoint(joint), P::LowerLimit) => joint.get_lower_limit(),
            (ERevoluteJoint(joint), P::MotorEffort) => joint.get_motor_torque(rate),
            (ERevoluteJoint(joint), P::MotorSpeed) => joint.get_motor_speed(),
            (ERevoluteJoint(joint), P::Position) => joint.get_joint_angle(),
            (ERevoluteJoint(joint), P::Speed) => joint.get_joint_speed(),
            (ERevoluteJoint(joint), P::UpperLimit) => joint.get_upper_limit(),
            (EWheelJoint(joint), P::MaxMotorEffort) => joint.get_max_motor_torque(),
            (EWheelJoint(joint), P::MotorEffort) => joint.get_motor_torque(rate),
            (EWheelJoint(joint), P::MotorSpeed) => joint.get_motor_speed(),
            (EWheelJoint(joint), P::Position) => joint.get_joint_translation(),
            (EWheelJoint(joint), P::Speed) => joint.get_joint_angular_speed(),
            _ => return None,
        })
    }

    fn set(&self, property: Property, value: f32) -> Option<()> {
        use Property as P;
        match (self.raw().borrow_mut().as_derived_mut(), property) {
            (Mut::EDistanceJoint(joint), P::Length) => _ = joint.set_length(value),
            (Mut::EDistanceJoint(joint), P::MaxLength) => _ = joint.set_max_length(value),
            (Mut::EFrictionJoint(joint), P::MaxForce) => joint.set_max_force(value),
            (Mut::EFrictionJoint(joint), P::MaxTorque) => joint.set_max_torque(value),
            (Mut::EGearJoint(joint), P::Ratio) => joint.set_ratio(value),
            (Mut::EMotorJoint(joint), P::AngularOffset) => joint.set_angular_offset(value),
            (Mut::EMotorJoint(joint), P::MaxForce) => joint.set_max_force(value),
            (Mut::EMotorJoint(joint), P::MaxTorque) => joint.set_max_torque(value),
            (Mut::EMouseJoint(joint), P::MaxForce) => joint.set_max_force(value),
            (Mut::EPrismaticJoint(joint), P::MaxMotorEffort) => joint.set_max_motor_force(value),
            (Mut::EPrismaticJoint(joint), P::MotorSpeed) => joint.set_motor_speed(value),
            (Mut::ERevoluteJoint(joint), P::MaxMotorEffort) => joint.set_max_motor_torque(value),
            (Mut::ERevoluteJoint(joint), P::MotorSpeed) => joint.set_motor_speed(value),
            (Mut::EWheelJoint(joint), P::MaxMotorEffort) => joint.set_max_motor_torque(value),
            (Mut::EWheelJoint(joint), P::MotorSpeed) => joint.set_motor_speed(value),
            _ => return None,
        }
        Some(())
    }

    fn is_on(&self, switch: Switch) -> Option<bool> {
        match (self.raw().borrow().as_derived(), switch) {
            (EPrismaticJoint(joint), Switch::Limit) => Some(joint.is_limit_enabled()),
            (EPrismaticJoint(joint), Switch::Motor) => Some(joint.is_motor_enabled()),
            (ERevoluteJoint(joint), Switch::Limit) => Some(joint.is_limit_enabled()),
            (ERevoluteJoint(joint), Switch::Motor) => Some(joint.is_motor_enabled()),
            (EWheelJoint(joint), Switch::Motor) => Some(joint.is_motor_enabled()),
            _ => None,
        }
    }

    fn turn(&self, switch: Switch, on: bool) -> Option<()> {
        match (self.raw().borrow_mut().as_derived_mut(), switch) {
            (Mut::EPrismaticJoint(joint), Switch::Limit) => joint.enable_limit(on),
            (Mut::EPrismaticJoint(joint), Switch::Motor) => joint.enable_motor(on),
            (Mut::ERevoluteJoint(joint), Switch::Limit) => joint.enable_limit(on),
            (Mut::ERevoluteJoint(joint), Switch::Motor) => joint.enable_motor(on),
            (Mut::EWheelJoint(joint), Switch::Motor) => joint.enable_motor(on),
            _ => return None,
        }
        Some(())
    }

    fn set_limits(&self, lower: f32, upper: f32) -> Result {
        match self.raw().borrow_mut().as_derived_mut() {
            Mut::EPrismaticJoint(joint) => joint.set_limits(lower, upper),
            Mut::ERevoluteJoint(joint) => joint.set_limits(lower, upper),
            _ => return Err(WRONG_KIND),
        }
        Ok(())
    }

    fn goal(&self) -> Option<Vec2> {
        match self.raw().borrow().as_derived() {
            EMotorJoint(joint) => Some(from_raw(joint.get_linear_offset())),
            EMouseJoint(joint) => Some(from_raw(joint.get_target())),
            _ => None,
        }
    }

    fn set_goal(&self, goal: Vec2) -> Option<()> {
        match self.raw().borrow_mut().as_derived_mut() {
            Mut::EMotorJoint(joint) => joint.set_linear_offset(to_raw(goal)),
            Mut::EMouseJoint(joint) => joint.set_target(to_raw(goal)),
            _ => return None,
        }
        Some(())
    }

    fn spring(&self) -> Option<Spring> {
        joint_tag(&self.raw()).spring.get()
    }

    fn set_spring(&self, spring: Spring) {
        joint_tag(&self.raw()).spring.set(Some(spring));
    }

    fn remove(&self) {
        self.uninstall();
    }
}
