use std::ops::Deref;
use std::rc::Rc;

use glam::Vec2;
use moai_sim::{Host, Id, World};

use crate::change::{BodyChange, Change};
use crate::error::{Error, Result};
use crate::joint::JointSet;
use crate::solver::{BodyState, SolverBody};
use crate::units::{LARGEST, Unit};
use crate::{Live, Space, node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BodyKind {
    Static,
    Kinematic,
    Dynamic,
}

#[derive(Clone)]
pub struct Body(Rc<Shared>);

pub struct Shared {
    pub(crate) space: Space,
    pub(crate) raw: Box<dyn SolverBody>,
    pub(crate) state: Rc<BodyState>,
    /// The joints that are attached to this body.
    pub(crate) joints: JointSet,
}

impl Deref for Body {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Space {
    /// Makes `id` a body in this space.
    pub fn add_body(&self, world: &mut World, id: Id, kind: BodyKind, position: Vec2) -> Result {
        self.require_open()?;
        let state = Rc::new(BodyState { id, ..BodyState::default() });
        let raw = self.solver().add_body(state.clone(), kind, self.scale().import_point(position)?)?;
        self.has_had_body.set(true);
        let body = Body(Rc::new(Shared { space: self.clone(), raw, state, joints: JointSet::default() }));
        body.update_mass();
        node::attach(world, id);
        node::sync_node(world, &body.state, body.raw.pose(), self.scale());
        Live::begin(world, self, id, body);
        Ok(())
    }
}

impl Body {
    pub fn id(&self) -> Id {
        self.state.id
    }

    pub fn position(&self) -> Vec2 {
        self.space.scale().export_vector(self.raw.pose().position)
    }

    pub fn angle(&self) -> f32 {
        self.space.scale().export(Unit::Degrees, self.raw.pose().radians)
    }

    pub fn place(&self, world: &mut World, position: Vec2, angle: f32) -> Result {
        self.space.require_open()?;
        self.move_to(world, position, angle)
    }

    pub(crate) fn move_to(&self, world: &mut World, position: Vec2, angle: f32) -> Result {
        let scale = self.space.scale();
        self.set_pose(world, scale.import_point(position)?, scale.import(Unit::Degrees, angle)?);
        Ok(())
    }

    /// The position is in metres.
    pub(crate) fn set_pose(&self, world: &mut World, position: Vec2, radians: f32) {
        self.raw.set_pose(position, radians);
        node::sync_node(world, &self.state, self.raw.pose(), self.space.scale());
    }

    pub fn velocity(&self) -> Vec2 {
        self.space.scale().export_vector(self.raw.velocity())
    }

    pub fn set_velocity(&self, velocity: Vec2) -> Result {
        let velocity = self.space.scale().import_vector(Unit::Linear, velocity);
        velocity.map(|velocity| self.raw.set_velocity(velocity))
    }

    pub fn spin(&self) -> f32 {
        self.space.scale().export(Unit::Degrees, self.raw.spin())
    }

    pub fn set_spin(&self, spin: f32) -> Result {
        self.space.scale().import(Unit::Degrees, spin).map(|spin| self.raw.set_spin(spin))
    }

    pub fn apply_force(&self, force: Vec2, point: Vec2, wake: bool) -> Result {
        let scale = self.space.scale();
        self.raw.apply_force(scale.import_vector(Unit::Linear, force)?, scale.import_point(point)?, wake);
        Ok(())
    }

    pub fn apply_impulse(&self, impulse: Vec2, point: Vec2, wake: bool) -> Result {
        let scale = self.space.scale();
        let (impulse, point) = (scale.import_vector(Unit::Linear, impulse)?, scale.import_point(point)?);
        self.raw.apply_impulse(impulse, point, wake);
        self.limit_velocity();
        Ok(())
    }

    pub fn apply_torque(&self, torque: f32, wake: bool) -> Result {
        self.space.scale().import(Unit::Square, torque).map(|torque| self.raw.apply_torque(torque, wake))
    }

    /// Moai scales this by one length, not two, and games are tuned to that.
    pub fn apply_angular_impulse(&self, impulse: f32, wake: bool) -> Result {
        self.raw.apply_angular_impulse(self.space.scale().import(Unit::Linear, impulse)?, wake);
        self.limit_velocity();
        Ok(())
    }

    /// A large impulse on a light body could otherwise overflow.
    fn limit_velocity(&self) {
        let (velocity, spin) = (self.raw.velocity(), self.raw.spin());
        if velocity.abs().max_element().max(spin.abs()) > LARGEST {
            self.raw.set_velocity(velocity.map(|part| part.clamp(-LARGEST, LARGEST)));
            self.raw.set_spin(spin.clamp(-LARGEST, LARGEST));
        }
    }

    pub fn set_linear_damping(&self, damping: f32) -> Result {
        let damping = self.space.scale().import_unsigned(Unit::Plain, damping);
        damping.map(|damping| self.raw.set_linear_damping(damping))
    }

    pub fn set_angular_damping(&self, damping: f32) -> Result {
        let damping = self.space.scale().import_unsigned(Unit::Plain, damping);
        damping.map(|damping| self.raw.set_angular_damping(damping))
    }

    pub fn gravity_scale(&self) -> f32 {
        self.raw.gravity_scale()
    }

    pub fn set_gravity_scale(&self, factor: f32) -> Result {
        self.space.scale().import(Unit::Factor, factor).map(|factor| self.raw.set_gravity_scale(factor))
    }

    pub fn is_awake(&self) -> bool {
        self.raw.is_awake()
    }

    pub fn set_awake(&self, awake: bool) {
        self.raw.set_awake(awake);
    }

    pub fn is_bullet(&self) -> bool {
        self.raw.is_bullet()
    }

    pub fn set_bullet(&self, is_bullet: bool) {
        self.raw.set_bullet(is_bullet);
    }

    pub fn is_active(&self) -> bool {
        self.raw.is_active()
    }

    pub fn set_active(&self, host: &mut dyn Host, active: bool) {
        self.request(host, BodyChange::Activate(active));
    }

    pub fn has_fixed_rotation(&self) -> bool {
        self.raw.has_fixed_rotation()
    }

    pub fn set_fixed_rotation(&self, host: &mut dyn Host, is_fixed: bool) {
        self.request(host, BodyChange::FixRotation(is_fixed));
    }

    pub fn set_kind(&self, host: &mut dyn Host, kind: BodyKind) -> Result {
        self.space.require_open()?;
        self.request(host, BodyChange::Become(kind));
        Ok(())
    }

    pub fn destroy(&self, host: &mut dyn Host) {
        self.request(host, BodyChange::Destroy);
    }

    pub(crate) fn request(&self, host: &mut dyn Host, change: BodyChange) {
        self.space.request(host, Change::Body(self.id(), change));
    }

    /// Making the object for a fixture or a joint can run a finalizer, which may have destroyed the body.
    pub(crate) fn require_usable(&self, world: &World) -> Result {
        Live::<Self>::of(world, self.id()).ok_or(Error::BodyGone)?;
        self.space.require_open()
    }
}
