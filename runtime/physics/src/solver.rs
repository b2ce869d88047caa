//! What a version of Box2D must provide. All values here are in metres and radians, and have been checked.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use moai_sim::{Host, Id};

use crate::debug_draw::Sketch;
use crate::error::Result;
use crate::settings::Settings;
use crate::shape::Geometry;
use crate::{BodyKind, Filter, JointDef, Property, Spring, Switch};

/// What a body's handle shares with the solver.
#[derive(Debug, Default)]
pub(crate) struct BodyState {
    pub(crate) id: Id,
    /// The x, y and angle that the node was last given, in game units and degrees.
    pub(crate) pose: Cell<Vec3>,
    /// It is added to that pose in the node's matrix, so that a correction from a server does not look like a jump.
    pub(crate) drawn_offset: Cell<Vec3>,
}

/// What a fixture's handle shares with the solver.
#[derive(Debug, Default)]
pub(crate) struct FixtureState {
    pub(crate) id: Id,
    /// The solver's contacts follow a change to this at the start of the next step.
    pub(crate) filter: Cell<Filter>,
    pub(crate) density: Cell<f32>,
    /// The solver learns of a change to this when the step ends.
    pub(crate) is_sensor: Cell<bool>,
    /// The phases and categories that the collision handler is called for.
    pub(crate) phases: Cell<u32>,
    pub(crate) categories: Cell<u32>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    pub(crate) position: Vec2,
    /// It counts whole turns too.
    pub(crate) radians: f32,
    /// The cosine and the sine of the angle.
    pub(crate) turn: Vec2,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Mass {
    pub(crate) mass: f32,
    /// In the body's own space.
    pub(crate) center: Vec2,
    /// About the body's origin.
    pub(crate) inertia: f32,
}

impl Mass {
    /// Returns the inertia about the centre of mass.
    pub(crate) fn central_inertia(self) -> f32 {
        (self.inertia - self.mass * self.center.length_squared()).max(0.0)
    }
}

pub(crate) enum StepOutcome {
    Solved,
    /// Some bodies overflowed. They have been put back where they were, and stopped.
    Overflowed,
    /// The solver panicked, and cannot step again.
    Failed,
}

/// In metres, radians and their rates. Only an overflow produces a value this large.
const OVERFLOW: f32 = 1e20;

/// Extreme masses and forces can make a solver overflow. One NaN would then spread to all that it touches.
pub(crate) fn has_overflowed(state: [Vec2; 3]) -> bool {
    !state.iter().all(|pair| pair.abs().cmplt(Vec2::splat(OVERFLOW)).all())
}

/// Returns a solver's own type for one of its objects. Callers have checked that it is in the same space.
pub(crate) fn own<T: Any>(object: &dyn Any) -> &T {
    object.downcast_ref().expect("all the objects of a space have the same solver")
}

pub(crate) trait Solver: Any {
    fn add_body(self: Rc<Self>, state: Rc<BodyState>, kind: BodyKind, position: Vec2) -> Result<Box<dyn SolverBody>>;
    fn add_joint(self: Rc<Self>, bodies: [&dyn SolverBody; 2], definition: JointDef) -> Result<Box<dyn SolverJoint>>;
    /// Advances the world, and calls the collision handlers. `dt` may be 0.
    fn step(&self, host: &mut dyn Host, settings: &Settings, dt: f32) -> StepOutcome;
    /// Visits at least the bodies that the last step has moved.
    fn visit_moved(&self, visit: &mut dyn FnMut(&BodyState, Pose));
    /// Returns the fraction of the line at which it first enters a fixture, and that fixture.
    fn cast_ray(&self, from: Vec2, to: Vec2) -> Option<(f32, Id)>;
    /// `shown` has the bits of [`show`](crate::show).
    fn draw(&self, sketch: &mut Sketch, shown: u32);
}

pub(crate) trait SolverBody: Any {
    fn pose(&self) -> Pose;
    fn velocity(&self) -> Vec2;
    fn set_velocity(&self, velocity: Vec2);
    fn spin(&self) -> f32;
    fn set_spin(&self, spin: f32);
    fn apply_force(&self, force: Vec2, point: Vec2, wake: bool);
    fn apply_impulse(&self, impulse: Vec2, point: Vec2, wake: bool);
    fn apply_torque(&self, torque: f32, wake: bool);
    fn apply_angular_impulse(&self, impulse: f32, wake: bool);
    fn set_linear_damping(&self, damping: f32);
    fn set_angular_damping(&self, damping: f32);
    fn gravity_scale(&self) -> f32;
    fn set_gravity_scale(&self, factor: f32);
    fn is_awake(&self) -> bool;
    fn set_awake(&self, awake: bool);
    fn is_bullet(&self) -> bool;
    fn set_bullet(&self, is_bullet: bool);
    fn is_active(&self) -> bool;
    fn has_fixed_rotation(&self) -> bool;
    fn kind(&self) -> BodyKind;
    fn mass(&self) -> Mass;
    fn world_center(&self) -> Vec2;
    /// Visits each of the body's shapes, with its fixture and its mass at a density of 1. A chain is several shapes.
    fn visit_shapes(&self, visit: &mut dyn FnMut(&FixtureState, Mass));

    // The rest are never called during a step.

    fn add_fixture(&self, state: Rc<FixtureState>, geometry: Geometry) -> Result<Box<dyn SolverFixture>>;
    fn set_pose(&self, position: Vec2, radians: f32);
    /// Only a dynamic body takes a mass. The inertia is about the centre, and at 0 forces cannot turn the body.
    fn set_mass(&self, mass: f32, central_inertia: f32, center: Vec2);
    fn set_fixed_rotation(&self, is_fixed: bool);
    /// Tells the handlers that the body's contacts end. It comes before each of the three calls below.
    fn report_end(&self, host: &mut dyn Host);
    fn set_active(&self, active: bool);
    fn set_kind(&self, kind: BodyKind);
    /// Removes the body and its fixtures. Its joints have been removed already.
    fn remove(&self);
}

pub(crate) trait SolverFixture: Any {
    fn set_friction(&self, friction: f32);
    fn set_restitution(&self, restitution: f32);

    // The rest are never called during a step.

    /// Follows [`FixtureState::is_sensor`].
    fn update_sensor(&self, host: &mut dyn Host);
    /// Follows [`FixtureState::filter`]: ends the contacts that it forbids, and looks for those that it allows.
    fn update_filter(&self, host: &mut dyn Host);
    /// Tells the handlers that the fixture's contacts end, and removes it.
    fn remove(&self, host: &mut dyn Host);
}

/// A function that returns `Option` gives `None` if the joint's kind has no such thing.
pub(crate) trait SolverJoint: Any {
    fn anchors(&self) -> [Vec2; 2];
    fn reaction_force(&self) -> Vec2;
    fn reaction_torque(&self) -> f32;
    fn get(&self, property: Property) -> Option<f32>;
    fn set(&self, property: Property, value: f32) -> Option<()>;
    fn spring(&self) -> Option<Spring>;
    /// Only called on a joint that has a spring.
    fn set_spring(&self, spring: Spring);
    fn is_on(&self, switch: Switch) -> Option<bool>;
    fn turn(&self, switch: Switch, on: bool) -> Option<()>;
    fn set_limits(&self, lower: f32, upper: f32) -> Result;
    fn goal(&self) -> Option<Vec2>;
    fn set_goal(&self, goal: Vec2) -> Option<()>;
    fn remove(&self);
}
