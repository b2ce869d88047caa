//! Reads and sets what each kind of joint has.

use std::cell::Cell;
use std::f32::consts::PI;
use std::rc::Rc;

use box2d_rust::body::{get_body_transform, make_body_id};
use box2d_rust::joint::JointPayload::{Distance, Motor, Prismatic, Revolute, Wheel};
use box2d_rust::joint::{self as b2, JointPayload, JointSim};
use box2d_rust::math_functions::transform_point;
use box2d_rust::prismatic_joint::{prismatic_joint_get_speed, prismatic_joint_get_translation};
use box2d_rust::{BodyId, JointId};
use glam::Vec2;

use super::Solver3;
use super::definition::CORRECTION_FACTOR;
use super::engine::{Engine, from_raw, raw_transform, to_raw, turn_of};
use crate::error::{Result, WRONG_KIND, require};
use crate::solver::SolverJoint;
use crate::units::SLOP;
use crate::{JointDef, Property, Spring, Switch};

/// Box2D 3 measures a hinge's angle within half a turn each way, so a limit must be short of that.
const WIDEST_LIMIT: f32 = 0.99 * PI;

/// Which of Moai's joints one of Box2D's motor joints stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Friction,
    Motor,
    Mouse,
    /// The joint is not a motor joint.
    Other,
}

pub(super) struct Joint {
    solver: Rc<Solver3>,
    id: JointId,
    /// The joint that keeps the two bodies of a mouse joint from colliding.
    filter: Option<JointId>,
    role: Role,
    spring: Cell<Option<Spring>>,
    /// The second body's angle less the first one's, with whole turns: a hinge's zero, or a motor joint's aim.
    rest_angle: Cell<f32>,
}

impl Engine {
    pub(super) fn anchors(&self, joint: i32) -> [Vec2; 2] {
        let sim = b2::get_joint_sim_ref(&self.world, joint);
        [(sim.body_id_a, sim.local_frame_a), (sim.body_id_b, sim.local_frame_b)]
            .map(|(body, frame)| from_raw(transform_point(get_body_transform(&self.world, body), frame.p)))
    }

    fn angle_between(&self, [a, b]: [i32; 2]) -> f32 {
        self.bodies[b].pose.radians - self.bodies[a].pose.radians
    }
}

impl Joint {
    pub(super) fn new(solver: Rc<Solver3>, bodies: [BodyId; 2], definition: JointDef) -> Result<Self> {
        let role = match definition {
            JointDef::Friction { .. } => Role::Friction,
            JointDef::Motor => Role::Motor,
            JointDef::Mouse { .. } => Role::Mouse,
            _ => Role::Other,
        };
        let rest_angle = Cell::new(match definition {
            JointDef::RevoluteLocal { .. } => 0.0,
            _ => solver.with(|engine| engine.angle_between(bodies.map(|body| body.index1 - 1))),
        });
        let spring = definition.spring();
        let (id, filter) = solver.try_with(|engine| engine.create_joint(bodies, definition))??;
        let joint = Self { solver, id, filter, role, spring: Cell::new(None), rest_angle };
        spring.into_iter().for_each(|spring| joint.set_spring(spring));
        Ok(joint)
    }

    fn index(&self) -> i32 {
        self.id.index1 - 1
    }

    fn with_sim<T>(&self, call: impl FnOnce(&mut JointSim) -> Option<T>) -> Option<T> {
        self.solver.with(|engine| call(b2::get_joint_sim(&mut engine.world, self.index())))
    }

    fn wake(&self) {
        self.solver.with(|engine| b2::joint_wake_bodies(&mut engine.world, self.id));
    }

    fn read(&self, engine: &Engine, property: Property) -> Option<f32> {
        use Property as P;
        let (world, sim) = (&engine.world, b2::get_joint_sim_ref(&engine.world, self.index()));
        let bodies = [sim.body_id_a, sim.body_id_b];
        let span = || engine.anchors(self.index())[1] - engine.anchors(self.index())[0];
        let spin = |end: usize| engine.motion(make_body_id(world, bodies[end])).1;
        Some(match (&sim.payload, property) {
            (Distance(_), P::CurrentLength) => span().length(),
            (Distance(joint), P::Length) => joint.length,
            (Distance(joint), P::MaxLength) => joint.max_length,
            (Motor(joint), P::MaxForce) if self.role == Role::Friction => joint.max_velocity_force,
            (Motor(joint), P::MaxTorque) if self.role == Role::Friction => joint.max_velocity_torque,
            (Motor(joint), P::MaxForce) => joint.max_spring_force,
            (Motor(joint), P::MaxTorque) if self.role == Role::Motor => joint.max_spring_torque,
            (Motor(_), P::AngularOffset) if self.role == Role::Motor => self.rest_angle.get(),
            (Motor(_), P::CorrectionFactor) if self.role == Role::Motor => CORRECTION_FACTOR,
            (Prismatic(joint), P::LowerLimit) => joint.lower_translation,
            (Prismatic(joint), P::MotorEffort) => joint.motor_impulse * world.inv_h,
            (Prismatic(joint), P::MotorSpeed) => joint.motor_speed,
            (Prismatic(_), P::Position) => prismatic_joint_get_translation(world, self.id),
            (Prismatic(_), P::Speed) => prismatic_joint_get_speed(world, self.id),
            (Prismatic(joint), P::UpperLimit) => joint.upper_translation,
            (Revolute(joint), P::LowerLimit) => joint.lower_angle,
            (Revolute(joint), P::MotorEffort) => joint.motor_impulse * world.inv_h,
            (Revolute(joint), P::MotorSpeed) => joint.motor_speed,
            (Revolute(_), P::Position) => engine.angle_between(bodies) - self.rest_angle.get(),
            (Revolute(joint), P::UpperLimit) => joint.upper_angle,
            (Revolute(_) | Wheel(_), P::Speed) => spin(1) - spin(0),
            (Wheel(joint), P::MaxMotorEffort) => joint.max_motor_torque,
            (Wheel(joint), P::MotorEffort) => joint.motor_impulse * world.inv_h,
            (Wheel(joint), P::MotorSpeed) => joint.motor_speed,
            (Wheel(_), P::Position) => {
                let axis = Vec2::new(sim.local_frame_a.q.c, sim.local_frame_a.q.s);
                engine.bodies[bodies[0]].pose.local_vector(span()).dot(axis)
            }
            _ => return None,
        })
    }

    fn write(&self, sim: &mut JointSim, property: Property, value: f32) -> Option<()> {
        use Property as P;
        match (&mut sim.payload, property) {
            (Distance(joint), P::Length) => joint.length = value.max(SLOP),
            (Distance(joint), P::MaxLength) => joint.max_length = value.max(joint.min_length),
            (Motor(joint), P::MaxForce) if self.role == Role::Friction => joint.max_velocity_force = value,
            (Motor(joint), P::MaxTorque) if self.role == Role::Friction => joint.max_velocity_torque = value,
            (Motor(joint), P::MaxForce) => joint.max_spring_force = value,
            (Motor(joint), P::MaxTorque) if self.role == Role::Motor => joint.max_spring_torque = value,
            (Motor(_), P::AngularOffset) if self.role == Role::Motor => {
                sim.local_frame_a = raw_transform(from_raw(sim.local_frame_a.p), turn_of(value));
                self.rest_angle.set(value);
            }
            (Prismatic(joint), P::MaxMotorEffort) => joint.max_motor_force = value,
            (Prismatic(joint), P::MotorSpeed) => joint.motor_speed = value,
            (Revolute(joint), P::MaxMotorEffort) => joint.max_motor_torque = value,
            (Revolute(joint), P::MotorSpeed) => joint.motor_speed = value,
            (Wheel(joint), P::MaxMotorEffort) => joint.max_motor_torque = value,
            (Wheel(joint), P::MotorSpeed) => joint.motor_speed = value,
            _ => return None,
        }
        Some(())
    }

    fn has_goal(&self) -> bool {
        matches!(self.role, Role::Motor | Role::Mouse)
    }
}

fn flag(payload: &mut JointPayload, switch: Switch) -> Option<&mut bool> {
    match (payload, switch) {
        (Prismatic(joint), Switch::Limit) => Some(&mut joint.enable_limit),
        (Prismatic(joint), Switch::Motor) => Some(&mut joint.enable_motor),
        (Revolute(joint), Switch::Limit) => Some(&mut joint.enable_limit),
        (Revolute(joint), Switch::Motor) => Some(&mut joint.enable_motor),
        (Wheel(joint), Switch::Motor) => Some(&mut joint.enable_motor),
        _ => None,
    }
}

/// Each step begins by applying the impulses of the last one. A part that is turned off would go on applying its own.
fn drop_idle_impulses(payload: &mut JointPayload) {
    let keep_if = |is_on: bool, impulse: &mut f32| *impulse = if is_on { *impulse } else { 0.0 };
    match payload {
        Distance(joint) => keep_if(!joint.enable_spring || joint.hertz > 0.0, &mut joint.impulse),
        Motor(joint) => {
            keep_if(joint.max_velocity_force > 0.0, &mut joint.linear_velocity_impulse.x);
            keep_if(joint.max_velocity_force > 0.0, &mut joint.linear_velocity_impulse.y);
            keep_if(joint.max_velocity_torque > 0.0, &mut joint.angular_velocity_impulse);
            keep_if(joint.max_spring_force > 0.0 && joint.linear_hertz > 0.0, &mut joint.linear_spring_impulse.x);
            keep_if(joint.max_spring_force > 0.0 && joint.linear_hertz > 0.0, &mut joint.linear_spring_impulse.y);
            keep_if(joint.max_spring_torque > 0.0, &mut joint.angular_spring_impulse);
        }
        Prismatic(joint) => {
            keep_if(joint.enable_motor, &mut joint.motor_impulse);
            keep_if(joint.enable_limit, &mut joint.lower_impulse);
            keep_if(joint.enable_limit, &mut joint.upper_impulse);
        }
        Revolute(joint) => {
            keep_if(joint.enable_motor, &mut joint.motor_impulse);
            keep_if(joint.enable_limit, &mut joint.lower_impulse);
            keep_if(joint.enable_limit, &mut joint.upper_impulse);
        }
        Wheel(joint) => {
            keep_if(joint.enable_motor, &mut joint.motor_impulse);
            keep_if(joint.enable_spring, &mut joint.spring_impulse);
        }
        _ => {}
    }
}

impl SolverJoint for Joint {
    fn anchors(&self) -> [Vec2; 2] {
        self.solver.with(|engine| engine.anchors(self.index()))
    }

    fn reaction_force(&self) -> Vec2 {
        self.solver.with(|engine| from_raw(b2::joint_get_constraint_force(&engine.world, self.id)))
    }

    fn reaction_torque(&self) -> f32 {
        self.solver.with(|engine| b2::joint_get_constraint_torque(&engine.world, self.id))
    }

    fn get(&self, property: Property) -> Option<f32> {
        self.solver.with(|engine| self.read(engine, property))
    }

    fn set(&self, property: Property, value: f32) -> Option<()> {
        let old = self.get(property);
        self.with_sim(|sim| self.write(sim, property, value).map(|()| drop_idle_impulses(&mut sim.payload)))?;
        if old != Some(value) {
            self.wake();
        }
        Some(())
    }

    fn spring(&self) -> Option<Spring> {
        self.spring.get()
    }

    fn set_spring(&self, spring: Spring) {
        self.spring.set(Some(spring));
        let settings = (spring.frequency > 0.0, spring.frequency, spring.damping_ratio);
        self.with_sim(|sim| {
            match &mut sim.payload {
                Distance(joint) => (joint.enable_spring, joint.hertz, joint.damping_ratio) = settings,
                Wheel(joint) => (joint.enable_spring, joint.hertz, joint.damping_ratio) = settings,
                Motor(joint) => (_, joint.linear_hertz, joint.linear_damping_ratio) = settings,
                _ => return None,
            }
            drop_idle_impulses(&mut sim.payload);
            Some(())
        });
    }

    fn is_on(&self, switch: Switch) -> Option<bool> {
        self.with_sim(|sim| flag(&mut sim.payload, switch).copied())
    }

    fn turn(&self, switch: Switch, on: bool) -> Option<()> {
        let was_on = self.with_sim(|sim| {
            let was_on = std::mem::replace(flag(&mut sim.payload, switch)?, on);
            drop_idle_impulses(&mut sim.payload);
            Some(was_on)
        })?;
        if was_on != on {
            self.wake();
        }
        Some(())
    }

    fn set_limits(&self, lower: f32, upper: f32) -> Result {
        let old = (self.get(Property::LowerLimit), self.get(Property::UpperLimit));
        self.solver.try_with(|engine| {
            match &mut b2::get_joint_sim(&mut engine.world, self.index()).payload {
                Prismatic(joint) => (joint.lower_translation, joint.upper_translation) = (lower, upper),
                Revolute(joint) => {
                    let is_in_range = -WIDEST_LIMIT <= lower && upper <= WIDEST_LIMIT;
                    require(is_in_range, "in Box2D 3, a revolute joint's limits must be from -178 to 178 degrees")?;
                    (joint.lower_angle, joint.upper_angle) = (lower, upper);
                }
                _ => return Err(WRONG_KIND),
            }
            Ok(())
        })??;
        if old != (Some(lower), Some(upper)) {
            self.wake();
        }
        Ok(())
    }

    fn goal(&self) -> Option<Vec2> {
        self.with_sim(|sim| self.has_goal().then(|| from_raw(sim.local_frame_a.p)))
    }

    fn set_goal(&self, goal: Vec2) -> Option<()> {
        self.with_sim(|sim| self.has_goal().then(|| sim.local_frame_a.p = to_raw(goal)))
    }

    fn remove(&self) {
        for joint in self.filter.into_iter().chain([self.id]) {
            self.solver.with(|engine| b2::destroy_joint(&mut engine.world, joint, true));
        }
    }
}
