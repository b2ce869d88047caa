//! Box2D 2.4, from the crate box2d-rs, adjusted to behave as the 2.3 that Moai has.

mod body;
mod contact;
mod debug_draw;
mod definition;
mod engine;
mod filter;
mod fixture;
mod joint;
mod overflow;
mod property;
mod ray;
mod removal;
mod shape;
mod sleep;
mod spring;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use box2d_rs::b2_math::B2vec2;
use box2d_rs::b2_world::B2world;
use glam::Vec2;
use moai_sim::{Host, Id};
use rustc_hash::FxHashMap;

pub(crate) use joint::Joint;

use self::body::{Body, pose_of};
use self::contact::ContactListener;
use self::engine::{ContactsByFixture, RawBody, RawBroadPhase, RawWorld, body_tag, broad_phase_of, to_raw};
use self::filter::PairFilter;
use self::removal::MovedProxies;
use self::spring::tune_spring;
use crate::contact::Handlers;
use crate::debug_draw::Sketch;
use crate::error::Result;
use crate::settings::{Settings, Sleep};
use crate::solver::{BodyState, Pose, Solver, SolverBody, SolverJoint, StepOutcome, own};
use crate::{BodyKind, JointDef};

/// Box2D's world is borrowed for the whole of a step, so what a handler may read is kept beside it.
pub(crate) struct Solver2 {
    raw: RawWorld,
    broad_phase: RawBroadPhase,
    listener: ContactListener,
    /// The head of the list of bodies, during a step.
    first_body: RefCell<Option<RawBody>>,
    /// A cache of some bodies' contacts after the last step. Between steps, contacts can only be removed.
    contact_index: RefCell<FxHashMap<Id, ContactsByFixture>>,
    moved_proxies: MovedProxies,
    /// Steps a second, as of the last one. It turns a joint's impulse into a force.
    rate: Cell<f32>,
}

impl Solver2 {
    pub(crate) fn new(handlers: Rc<Handlers>) -> Self {
        let (raw, listener) = (B2world::new(B2vec2::zero()), ContactListener::new(handlers));
        raw.borrow_mut().set_contact_filter(Rc::new(RefCell::new(PairFilter)));
        raw.borrow_mut().set_contact_listener(Rc::new(RefCell::new(listener.clone())));
        Self {
            broad_phase: broad_phase_of(&raw),
            raw,
            listener,
            first_body: RefCell::default(),
            contact_index: RefCell::default(),
            moved_proxies: MovedProxies::default(),
            rate: Cell::new(0.0),
        }
    }

    fn solve(&self, host: &mut dyn Host, settings: &Settings, dt: f32) {
        let (mut raw, sleep) = (self.raw.borrow_mut(), settings.sleep);
        raw.set_gravity(to_raw(settings.gravity));
        raw.set_auto_clear_forces(settings.clears_forces);
        raw.set_allow_sleeping(sleep == Sleep::MOAI);
        raw.get_joint_list().iter().for_each(|joint| tune_spring(&joint));
        if dt > 0.0 {
            self.rate.set(dt.recip());
        }
        let [velocity, position] = settings.iterations;
        self.first_body.replace(raw.get_body_list().iter().next());
        self.listener.during(host, || raw.step(dt, velocity as i32, position as i32));
        self.first_body.take();
        if sleep != Sleep::MOAI && dt > 0.0 {
            sleep.apply(&raw, dt);
        }
    }
}

impl Solver for Solver2 {
    fn add_body(self: Rc<Self>, state: Rc<BodyState>, kind: BodyKind, position: Vec2) -> Result<Box<dyn SolverBody>> {
        Ok(Box::new(Body::new(self, state, kind, position)))
    }

    fn add_joint(self: Rc<Self>, bodies: [&dyn SolverBody; 2], definition: JointDef) -> Result<Box<dyn SolverJoint>> {
        Ok(Box::new(Joint::new(self, &definition.for_solver_2(bodies.map(|body| &own::<Body>(body).raw)))))
    }

    fn step(&self, host: &mut dyn Host, settings: &Settings, dt: f32) -> StepOutcome {
        self.restore_moved_proxies();
        self.contact_index.take();
        if catch_unwind(AssertUnwindSafe(|| self.solve(host, settings, dt))).is_err() {
            StepOutcome::Failed
        } else if self.reset_overflowed_bodies(settings.scale) {
            StepOutcome::Overflowed
        } else {
            StepOutcome::Solved
        }
    }

    fn visit_moved(&self, visit: &mut dyn FnMut(&BodyState, Pose)) {
        self.raw.borrow().get_body_list().iter().for_each(|body| visit(&body_tag(&body).shared, pose_of(&body)));
    }

    fn cast_ray(&self, from: Vec2, to: Vec2) -> Option<(f32, Id)> {
        self.nearest_hit(to_raw(from), to_raw(to))
    }

    fn draw(&self, sketch: &mut Sketch, shown: u32) {
        debug_draw::draw(&self.raw, sketch, shown);
    }
}
