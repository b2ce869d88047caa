use glam::Vec2;
use moai_physics::{Body, Joint, Live, Property, Result, Switch};

use crate::bind::prelude::*;
use crate::classes::object::MOAILuaObject;

fn drive(joint: &Joint, speed: f32, max_effort: f32, always: bool) -> Result {
    joint.set(Property::MaxMotorEffort, max_effort)?;
    joint.set(Property::MotorSpeed, speed)?;
    joint.turn(Switch::Motor, always || speed != 0.0)
}

/// A constraint between two bodies, which is destroyed with either.
#[class(hidden, extends(MOAILuaObject), part = Live<Joint>)]
impl MOAIBox2DJoint {
    /// Removes the joint, if it is still there. In a handler it waits for the step to end.
    fn destroy(cx: &mut Cx, this: Obj<Live<Joint>>) {
        if let Some(joint) = Live::<Joint>::of(&cx.world, this.id) { joint.destroy(cx); }
    }

    /// Returns where in the world the joint holds its first body.
    fn getAnchorA(_: &mut World, this: Joint) -> Vec2 {
        this.anchors()[0]
    }

    /// Returns where in the world the joint holds its second body.
    fn getAnchorB(_: &mut World, this: Joint) -> Vec2 {
        this.anchors()[1]
    }

    /// Returns the first body.
    #[returns(body)]
    fn getBodyA(_: &mut World, this: Joint) -> Body {
        this.bodies()[0].clone()
    }

    /// Returns the second body.
    #[returns(body)]
    fn getBodyB(_: &mut World, this: Joint) -> Body {
        this.bodies()[1].clone()
    }

    /// Returns the force on the second body in the last step.
    fn getReactionForce(_: &mut World, this: Joint) -> Vec2 {
        this.reaction_force()
    }

    /// Returns the torque on the second body in the last step.
    #[returns(torque)]
    fn getReactionTorque(_: &mut World, this: Joint) -> f32 {
        this.reaction_torque()
    }
}

/// A rod or a spring.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DDistanceJoint {
    /// Returns the length at rest.
    #[returns(length)]
    fn getLength(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Length)
    }

    /// Sets the length at rest.
    fn setLength(_: &mut World, this: Joint, #[or(0.0)] length: f32) -> Result {
        this.set(Property::Length, length)
    }

    /// Returns how many times a second the spring swings.
    #[returns(hertz)]
    fn getFrequency(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Frequency)
    }

    /// Sets how many times a second the spring swings.
    fn setFrequency(_: &mut World, this: Joint, #[or(0.0)] hertz: f32) -> Result {
        this.set(Property::Frequency, hertz)
    }

    /// Returns the spring's damping, from 0 for none to 1 for no overshoot.
    #[returns(ratio)]
    fn getDampingRatio(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::DampingRatio)
    }

    /// Sets the spring's damping, from 0 for none to 1 for no overshoot.
    fn setDampingRatio(_: &mut World, this: Joint, #[or(0.0)] ratio: f32) -> Result {
        this.set(Property::DampingRatio, ratio)
    }
}

/// A brake on sliding and turning.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DFrictionJoint {
    /// Returns the most force that the joint uses.
    #[returns(force)]
    fn getMaxForce(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxForce)
    }

    /// Sets the most force that the joint uses.
    fn setMaxForce(_: &mut World, this: Joint, #[or(0.0)] force: f32) -> Result {
        this.set(Property::MaxForce, force)
    }

    /// Returns the most torque that the joint uses.
    #[returns(torque)]
    fn getMaxTorque(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxTorque)
    }

    /// Sets the most torque that the joint uses.
    fn setMaxTorque(_: &mut World, this: Joint, #[or(0.0)] torque: f32) -> Result {
        this.set(Property::MaxTorque, torque)
    }
}

/// Keeps one joint's position plus a ratio times another's the same, in radians and metres.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DGearJoint {
    /// Returns the first joint.
    #[returns(joint)]
    fn getJointA(world: &mut World, this: Joint) -> Result<Joint> {
        Ok(this.geared_joints(world)?[0].clone())
    }

    /// Returns the second joint.
    #[returns(joint)]
    fn getJointB(world: &mut World, this: Joint) -> Result<Joint> {
        Ok(this.geared_joints(world)?[1].clone())
    }

    /// Returns how far the first joint moves for each unit that the second moves back.
    #[returns(ratio)]
    fn getRatio(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Ratio)
    }

    /// Sets how far the first joint moves for each unit that the second moves back.
    fn setRatio(_: &mut World, this: Joint, #[or(0.0)] ratio: f32) -> Result {
        this.set(Property::Ratio, ratio)
    }
}

/// Drives one body to an offset from another.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DMotorJoint {
    /// Returns where the second body should be, in the first one's space.
    fn getLinearOffset(_: &mut World, this: Joint) -> Result<Vec2> {
        this.goal()
    }

    /// Sets where the second body should be, in the first one's space.
    fn setLinearOffset(_: &mut World, this: Joint, #[or(Vec2::ZERO)] point: Vec2) -> Result {
        this.set_goal(point)
    }

    /// Returns how far the second body should be turned from the first.
    #[returns(degrees)]
    fn getAngularOffset(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::AngularOffset)
    }

    /// Sets how far the second body should be turned from the first.
    fn setAngularOffset(_: &mut World, this: Joint, #[or(0.0)] degrees: f32) -> Result {
        this.set(Property::AngularOffset, degrees)
    }

    /// Returns the most force that the joint uses.
    #[returns(force)]
    fn getMaxForce(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxForce)
    }

    /// Sets the most force that the joint uses.
    fn setMaxForce(_: &mut World, this: Joint, #[or(0.0)] force: f32) -> Result {
        this.set(Property::MaxForce, force)
    }

    /// Returns the most torque that the joint uses.
    #[returns(torque)]
    fn getMaxTorque(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxTorque)
    }

    /// Sets the most torque that the joint uses.
    fn setMaxTorque(_: &mut World, this: Joint, #[or(0.0)] torque: f32) -> Result {
        this.set(Property::MaxTorque, torque)
    }

    /// Returns the share of the remaining way that each step tries to cover.
    #[returns(factor)]
    fn getCorrectionFactor(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::CorrectionFactor)
    }
}

/// Pulls a point of a body towards a target, as if on a spring.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DMouseJoint {
    /// Returns the point in the world that the body is pulled to.
    fn getTarget(_: &mut World, this: Joint) -> Result<Vec2> {
        this.goal()
    }

    /// Sets the point in the world that the body is pulled to.
    fn setTarget(_: &mut World, this: Joint, #[or(Vec2::ZERO)] point: Vec2) -> Result {
        this.set_goal(point)
    }

    /// Returns the most force that the joint uses.
    #[returns(force)]
    fn getMaxForce(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxForce)
    }

    /// Sets the most force that the joint uses.
    fn setMaxForce(_: &mut World, this: Joint, #[or(0.0)] force: f32) -> Result {
        this.set(Property::MaxForce, force)
    }

    /// Returns how many times a second the spring swings.
    #[returns(hertz)]
    fn getFrequency(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Frequency)
    }

    /// Sets how many times a second the spring swings.
    fn setFrequency(_: &mut World, this: Joint, #[or(0.0)] hertz: f32) -> Result {
        this.set(Property::Frequency, hertz)
    }

    /// Returns the spring's damping, from 0 for none to 1 for no overshoot.
    #[returns(ratio)]
    fn getDampingRatio(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::DampingRatio)
    }

    /// Sets the spring's damping, from 0 for none to 1 for no overshoot.
    fn setDampingRatio(_: &mut World, this: Joint, #[or(0.0)] ratio: f32) -> Result {
        this.set(Property::DampingRatio, ratio)
    }
}

/// A slider, with limits and a motor.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DPrismaticJoint {
    /// Returns how far the joint has slid.
    #[returns(translation)]
    fn getJointTranslation(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Position)
    }

    /// Returns how fast the joint slides.
    #[returns(speed)]
    fn getJointSpeed(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Speed)
    }

    /// Returns whether the limits are on.
    #[returns(enabled)]
    fn isLimitEnabled(_: &mut World, this: Joint) -> Result<bool> {
        this.is_on(Switch::Limit)
    }

    /// Turns the limits on or off.
    fn setLimitEnabled(_: &mut World, this: Joint, #[or(true)] enabled: bool) -> Result {
        this.turn(Switch::Limit, enabled)
    }

    /// Returns the least translation.
    #[returns(limit)]
    fn getLowerLimit(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::LowerLimit)
    }

    /// Returns the greatest translation.
    #[returns(limit)]
    fn getUpperLimit(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::UpperLimit)
    }

    /// Sets the least and the greatest translation, and turns the limits on.
    fn setLimit(_: &mut World, this: Joint, #[or(0.0)] lower: f32, #[or(0.0)] upper: f32) -> Result {
        this.set_limits(lower, upper)
    }

    /// Returns whether the motor is on.
    #[returns(enabled)]
    fn isMotorEnabled(_: &mut World, this: Joint) -> Result<bool> {
        this.is_on(Switch::Motor)
    }

    /// Turns the motor on or off.
    fn setMotorEnabled(_: &mut World, this: Joint, #[or(true)] enabled: bool) -> Result {
        this.turn(Switch::Motor, enabled)
    }

    /// Returns the units a second that the motor aims for.
    #[returns(speed)]
    fn getMotorSpeed(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MotorSpeed)
    }

    /// Sets the units a second that the motor aims for.
    fn setMotorSpeed(_: &mut World, this: Joint, #[or(0.0)] speed: f32) -> Result {
        this.set(Property::MotorSpeed, speed)
    }

    /// Sets the motor's speed and its greatest force. It is then on, unless the speed is 0 and `always` is false.
    fn setMotor(_: &mut World, this: Joint, #[or(0.0)] speed: f32, #[or(0.0)] max_force: f32, #[or(false)] always: bool) -> Result {
        drive(&this, speed, max_force, always)
    }

    /// Sets the most force that the motor uses.
    fn setMaxMotorForce(_: &mut World, this: Joint, #[or(0.0)] force: f32) -> Result {
        this.set(Property::MaxMotorEffort, force)
    }

    /// Returns the force that the motor used in the last step.
    #[returns(force)]
    fn getMotorForce(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MotorEffort)
    }
}

/// A rope over two fixed points.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DPulleyJoint {
    /// Returns the point that the first body hangs from.
    fn getGroundAnchorA(_: &mut World, this: Joint) -> Result<Vec2> {
        Ok(this.ground_anchors()?[0])
    }

    /// Returns the point that the second body hangs from.
    fn getGroundAnchorB(_: &mut World, this: Joint) -> Result<Vec2> {
        Ok(this.ground_anchors()?[1])
    }

    /// Returns the length that the first side was made with.
    #[returns(length)]
    fn getLength1(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::LengthA)
    }

    /// Returns the length that the second side was made with.
    #[returns(length)]
    fn getLength2(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::LengthB)
    }

    /// Returns how much the first side lengthens for each unit that the second shortens.
    #[returns(ratio)]
    fn getRatio(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Ratio)
    }
}

/// A hinge, with limits and a motor.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DRevoluteJoint {
    /// Returns the degrees that the joint has turned.
    #[returns(degrees)]
    fn getJointAngle(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Position)
    }

    /// Returns the degrees a second that the joint turns.
    #[returns(speed)]
    fn getJointSpeed(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Speed)
    }

    /// Returns whether the limits are on.
    #[returns(enabled)]
    fn isLimitEnabled(_: &mut World, this: Joint) -> Result<bool> {
        this.is_on(Switch::Limit)
    }

    /// Turns the limits on or off.
    fn setLimitEnabled(_: &mut World, this: Joint, #[or(true)] enabled: bool) -> Result {
        this.turn(Switch::Limit, enabled)
    }

    /// Returns the least angle.
    #[returns(limit)]
    fn getLowerLimit(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::LowerLimit)
    }

    /// Returns the greatest angle.
    #[returns(limit)]
    fn getUpperLimit(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::UpperLimit)
    }

    /// Sets the least and the greatest angle, and turns the limits on.
    fn setLimit(_: &mut World, this: Joint, #[or(0.0)] lower: f32, #[or(0.0)] upper: f32) -> Result {
        this.set_limits(lower, upper)
    }

    /// Returns whether the motor is on.
    #[returns(enabled)]
    fn isMotorEnabled(_: &mut World, this: Joint) -> Result<bool> {
        this.is_on(Switch::Motor)
    }

    /// Turns the motor on or off.
    fn setMotorEnabled(_: &mut World, this: Joint, #[or(true)] enabled: bool) -> Result {
        this.turn(Switch::Motor, enabled)
    }

    /// Returns the degrees a second that the motor aims for.
    #[returns(speed)]
    fn getMotorSpeed(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MotorSpeed)
    }

    /// Sets the degrees a second that the motor aims for.
    fn setMotorSpeed(_: &mut World, this: Joint, #[or(0.0)] speed: f32) -> Result {
        this.set(Property::MotorSpeed, speed)
    }

    /// Sets the motor's speed and its greatest torque. It is then on, unless the speed is 0 and `always` is false.
    fn setMotor(_: &mut World, this: Joint, #[or(0.0)] speed: f32, #[or(0.0)] max_torque: f32, #[or(false)] always: bool) -> Result {
        drive(&this, speed, max_torque, always)
    }

    /// Sets the most torque that the motor uses.
    fn setMaxMotorTorque(_: &mut World, this: Joint, #[or(0.0)] torque: f32) -> Result {
        this.set(Property::MaxMotorEffort, torque)
    }

    /// Returns the torque that the motor used in the last step.
    #[returns(torque)]
    fn getMotorTorque(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MotorEffort)
    }
}

/// A limit on the distance between two points.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DRopeJoint {
    /// Returns how far apart the points may get.
    #[returns(length)]
    fn getMaxLength(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxLength)
    }

    /// Sets how far apart the points may get.
    fn setMaxLength(_: &mut World, this: Joint, #[or(0.0)] length: f32) -> Result {
        this.set(Property::MaxLength, length)
    }

    /// Returns 2 if the rope is taut, and 0 if it is slack.
    #[returns(state)]
    fn getLimitState(_: &mut World, this: Joint) -> Result<u32> {
        Ok(if this.is_taut()? { 2 } else { 0 })
    }
}

/// Makes two bodies move as one.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DWeldJoint {
}

/// An axle on a suspension, with a motor.
#[class(extends(MOAIBox2DJoint))]
impl MOAIBox2DWheelJoint {
    /// Returns how far the wheel is along its axis.
    #[returns(translation)]
    fn getJointTranslation(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Position)
    }

    /// Returns the degrees a second that the wheel turns.
    #[returns(speed)]
    fn getJointSpeed(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Speed)
    }

    /// Returns how many times a second the spring swings.
    #[returns(hertz)]
    fn getSpringFrequencyHz(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::Frequency)
    }

    /// Sets how many times a second the spring swings.
    fn setSpringFrequencyHz(_: &mut World, this: Joint, #[or(0.0)] hertz: f32) -> Result {
        this.set(Property::Frequency, hertz)
    }

    /// Returns the spring's damping, from 0 for none to 1 for no overshoot.
    #[returns(ratio)]
    fn getSpringDampingRatio(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::DampingRatio)
    }

    /// Sets the spring's damping, from 0 for none to 1 for no overshoot.
    fn setSpringDampingRatio(_: &mut World, this: Joint, #[or(0.0)] ratio: f32) -> Result {
        this.set(Property::DampingRatio, ratio)
    }

    /// Returns whether the motor is on.
    #[returns(enabled)]
    fn isMotorEnabled(_: &mut World, this: Joint) -> Result<bool> {
        this.is_on(Switch::Motor)
    }

    /// Turns the motor on or off.
    fn setMotorEnabled(_: &mut World, this: Joint, #[or(true)] enabled: bool) -> Result {
        this.turn(Switch::Motor, enabled)
    }

    /// Returns the degrees a second that the motor aims for.
    #[returns(speed)]
    fn getMotorSpeed(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MotorSpeed)
    }

    /// Sets the degrees a second that the motor aims for.
    fn setMotorSpeed(_: &mut World, this: Joint, #[or(0.0)] speed: f32) -> Result {
        this.set(Property::MotorSpeed, speed)
    }

    /// Sets the motor's speed and its greatest torque. It is then on, unless the speed is 0 and `always` is false.
    fn setMotor(_: &mut World, this: Joint, #[or(0.0)] speed: f32, #[or(0.0)] max_torque: f32, #[or(false)] always: bool) -> Result {
        drive(&this, speed, max_torque, always)
    }

    /// Sets the most torque that the motor uses.
    fn setMaxMotorTorque(_: &mut World, this: Joint, #[or(0.0)] torque: f32) -> Result {
        this.set(Property::MaxMotorEffort, torque)
    }

    /// Returns the torque that the motor used in the last step.
    #[returns(torque)]
    fn getMotorTorque(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MotorEffort)
    }

    /// Returns the most torque that the motor uses.
    #[returns(torque)]
    fn getMaxMotorTorque(_: &mut World, this: Joint) -> Result<f32> {
        this.get(Property::MaxMotorEffort)
    }
}
