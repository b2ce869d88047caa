use std::rc::Rc;

use box2d_rs::b2_body::{B2body, B2bodyDef, B2bodyType};
use box2d_rs::b2_shape::B2massData;
use box2d_rs::b2_world::B2world;
use glam::Vec2;
use moai_sim::{Host, Id};

use super::Solver2;
use super::engine::{BodyTag, RawBody, body_tag, contacts_of, fixture_tag, from_raw, to_raw};
use super::fixture::Fixture;
use crate::BodyKind;
use crate::error::Result;
use crate::shape::Geometry;
use crate::solver::{BodyState, FixtureState, Mass, Pose, SolverBody, SolverFixture};

#[derive(Clone)]
pub(super) struct Body {
    pub(super) solver: Rc<Solver2>,
    pub(super) raw: RawBody,
}

impl Body {
    pub(super) fn new(solver: Rc<Solver2>, state: Rc<BodyState>, kind: BodyKind, position: Vec2) -> Self {
        let definition = B2bodyDef {
            body_type: raw_kind(kind),
            position: to_raw(position),
            user_data: Some(Rc::new(BodyTag { shared: state, ..BodyTag::default() })),
            ..Default::default()
        };
        Self { raw: B2world::create_body(solver.raw.clone(), &definition), solver }
    }

    pub(super) fn id(&self) -> Id {
        body_tag(&self.raw).shared.id
    }
}

fn raw_kind(kind: BodyKind) -> B2bodyType {
    match kind {
        BodyKind::Static => B2bodyType::B2StaticBody,
        BodyKind::Kinematic => B2bodyType::B2KinematicBody,
        BodyKind::Dynamic => B2bodyType::B2DynamicBody,
    }
}

pub(super) fn pose_of(body: &RawBody) -> Pose {
    let body = body.borrow();
    let turn = from_raw(body.get_transform().q.get_xaxis());
    Pose { position: from_raw(body.get_position()), radians: body.get_angle(), turn }
}

pub(super) fn mass_of(body: &RawBody) -> Mass {
    let body = body.borrow();
    Mass { mass: body.get_mass(), center: from_raw(body.get_local_center()), inertia: body.get_inertia() }
}

impl SolverBody for Body {
    fn pose(&self) -> Pose {
        pose_of(&self.raw)
    }

    fn velocity(&self) -> Vec2 {
        from_raw(self.raw.borrow().get_linear_velocity())
    }

    fn set_velocity(&self, velocity: Vec2) {
        self.raw.borrow_mut().set_linear_velocity(to_raw(velocity));
    }

    fn spin(&self) -> f32 {
        self.raw.borrow().get_angular_velocity()
    }

    fn set_spin(&self, spin: f32) {
        self.raw.borrow_mut().set_angular_velocity(spin);
    }

    fn apply_force(&self, force: Vec2, point: Vec2, wake: bool) {
        self.raw.borrow_mut().apply_force(to_raw(force), to_raw(point), wake);
    }

    fn apply_impulse(&self, impulse: Vec2, point: Vec2, wake: bool) {
        self.raw.borrow_mut().apply_linear_impulse(to_raw(impulse), to_raw(point), wake);
    }

    fn apply_torque(&self, torque: f32, wake: bool) {
        self.raw.borrow_mut().apply_torque(torque, wake);
    }

    fn apply_angular_impulse(&self, impulse: f32, wake: bool) {
        self.raw.borrow_mut().apply_angular_impulse(impulse, wake);
    }

    fn set_linear_damping(&self, damping: f32) {
        self.raw.borrow_mut().set_linear_damping(damping);
    }

    fn set_angular_damping(&self, damping: f32) {
        self.raw.borrow_mut().set_angular_damping(damping);
    }

    fn gravity_scale(&self) -> f32 {
        self.raw.borrow().get_gravity_scale()
    }

    fn set_gravity_scale(&self, factor: f32) {
        self.raw.borrow_mut().set_gravity_scale(factor);
    }

    fn is_awake(&self) -> bool {
        self.raw.borrow().is_awake()
    }

    fn set_awake(&self, awake: bool) {
        self.raw.borrow_mut().set_awake(awake);
    }

    fn is_bullet(&self) -> bool {
        self.raw.borrow().is_bullet()
    }

    fn set_bullet(&self, is_bullet: bool) {
        self.raw.borrow_mut().set_bullet(is_bullet);
    }

    fn is_active(&self) -> bool {
        self.raw.borrow().is_enabled()
    }

    fn has_fixed_rotation(&self) -> bool {
        self.raw.borrow().is_fixed_rotation()
    }

    fn mass(&self) -> Mass {
        mass_of(&self.raw)
    }

    fn world_center(&self) -> Vec2 {
        from_raw(self.raw.borrow().get_world_center())
    }

    fn set_pose(&self, position: Vec2, radians: f32) {
        self.raw.borrow_mut().set_transform(to_raw(position), radians);
    }

    fn set_fixed_rotation(&self, is_fixed: bool) {
        self.raw.borrow_mut().set_fixed_rotation(is_fixed);
    }

    fn kind(&self) -> BodyKind {
        match self.raw.borrow().get_type() {
            B2bodyType::B2StaticBody => BodyKind::Static,
            B2bodyType::B2KinematicBody => BodyKind::Kinematic,
            B2bodyType::B2DynamicBody => BodyKind::Dynamic,
        }
    }

    fn visit_shapes(&self, visit: &mut dyn FnMut(&FixtureState, Mass)) {
        for side in self.raw.borrow().get_fixture_list().iter() {
            let mut unit = B2massData::default();
            side.borrow().get_shape().compute_mass(&mut unit, 1.0);
            visit(&fixture_tag(&side).shared, Mass { mass: unit.mass, center: from_raw(unit.center), inertia: unit.i });
        }
    }

    fn add_fixture(&self, state: Rc<FixtureState>, geometry: Geometry) -> Result<Box<dyn SolverFixture>> {
        Ok(Box::new(Fixture::new(self.clone(), state, geometry)?))
    }

    fn set_mass(&self, mass: f32, central_inertia: f32, center: Vec2) {
        let i = if central_inertia > 0.0 { mass * center.length_squared() + central_inertia } else { 0.0 };
        self.raw.borrow_mut().set_mass_data(&B2massData { mass, center: to_raw(center), i });
    }

    fn report_end(&self, host: &mut dyn Host) {
        self.solver.listener.report_end(host, &contacts_of(&self.raw));
    }

    fn set_active(&self, active: bool) {
        if !active {
            self.expect_removal();
        }
        B2body::set_enabled(self.raw.clone(), active);
    }

    fn set_kind(&self, kind: BodyKind) {
        B2body::set_type(self.raw.clone(), raw_kind(kind));
        self.solver.moved_proxies.has_unflagged.set(true);
    }

    fn remove(&self) {
        self.solver.contact_index.borrow_mut().remove(&self.id());
        self.expect_removal();
        self.solver.raw.borrow_mut().destroy_body(self.raw.clone());
    }
}
