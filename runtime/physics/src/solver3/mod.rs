//! Box2D 3, from the crate box2d-rust.

mod body;
mod contact;
mod corner;
mod debug_draw;
mod definition;
mod engine;
mod fixture;
mod joint;
mod mover;
mod proxies;
mod query;
mod saved;
mod sensor;
mod shape;
mod step;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use glam::Vec2;
use moai_sim::{Host, Id};

pub(crate) use fixture::Fixture;
pub(crate) use saved::SavedBodies;

use self::body::Body;
use self::engine::Engine;
use self::joint::Joint;
use crate::contact::Handlers;
use crate::debug_draw::Sketch;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::solver::{BodyState, Pose, Solver, SolverBody, SolverJoint, StepOutcome, own};
use crate::{BodyKind, JointDef};

pub(crate) struct Solver3 {
    /// It is never borrowed while a handler runs.
    engine: RefCell<Engine>,
    handlers: Rc<Handlers>,
    /// Box2D has panicked, so its world may be inconsistent and is not touched again.
    has_failed: Cell<bool>,
}

impl Solver3 {
    pub(crate) fn new(handlers: Rc<Handlers>) -> Self {
        Self { engine: RefCell::new(Engine::new()), handlers, has_failed: Cell::new(false) }
    }

    /// Every call into Box2D goes through here, so that a panic stops only this world. The next step reports it.
    #[inline]
    fn try_with<T>(&self, call: impl FnOnce(&mut Engine) -> T) -> Result<T> {
        if self.has_failed.get() {
            return Err(Error::Failed);
        }
        catch_unwind(AssertUnwindSafe(|| call(&mut self.engine.borrow_mut()))).map_err(|_| {
            self.has_failed.set(true);
            Error::Failed
        })
    }

    /// Like [`try_with`](Self::try_with), but a world that has failed gives the default value.
    #[inline]
    fn with<T: Default>(&self, call: impl FnOnce(&mut Engine) -> T) -> T {
        self.try_with(call).unwrap_or_default()
    }
}

impl Solver for Solver3 {
    fn add_body(self: Rc<Self>, state: Rc<BodyState>, kind: BodyKind, position: Vec2) -> Result<Box<dyn SolverBody>> {
        Ok(Box::new(Body::new(self, state, kind, position)?))
    }

    fn add_joint(self: Rc<Self>, bodies: [&dyn SolverBody; 2], definition: JointDef) -> Result<Box<dyn SolverJoint>> {
        Ok(Box::new(Joint::new(self, bodies.map(|body| own::<Body>(body).id), definition)?))
    }

    fn step(&self, host: &mut dyn Host, settings: &Settings, dt: f32) -> StepOutcome {
        self.advance(host, settings, dt).unwrap_or(StepOutcome::Failed)
    }

    fn visit_moved(&self, visit: &mut dyn FnMut(&BodyState, Pose)) {
        self.with(|engine| {
            let moved = engine.world.body_move_events.iter();
            // A handler may have destroyed a body since it moved.
            for record in moved.filter_map(|event| engine.bodies.get(event.body_id.index1 - 1)) {
                visit(&record.state, record.pose);
            }
        });
    }

    fn cast_ray(&self, from: Vec2, to: Vec2) -> Option<(f32, Id)> {
        self.with(|engine| engine.cast_ray(from, to))
    }

    fn draw(&self, sketch: &mut Sketch, shown: u32) {
        self.with(|engine| engine.draw(sketch, shown));
    }
}
