//! A Box2D world, as an action.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Deref;
use std::rc::Rc;

use moai_sim::action::{Action, Behavior, Kind};
use moai_sim::{Host, Id, Part, World};

use crate::change::Change;
use crate::contact::Handlers;
use crate::error::{Error, Result};
use crate::replay::History;
use crate::settings::Settings;
use crate::solver::{Solver, StepOutcome};
use crate::solver2::Solver2;
use crate::solver3::Solver3;
use crate::{Arbiter, Fixture, Live, node, show};

/// In seconds. The solver divides by the step, and squares it.
const SHORTEST_STEP: f32 = 1e-6;
const LONGEST_STEP: f32 = 1.0;

#[derive(Clone)]
pub struct Space(Rc<Shared>);

impl Part for Space {}

pub struct Shared {
    pub(crate) id: Id,
    solver: RefCell<Rc<dyn Solver>>,
    pub(crate) handlers: Rc<Handlers>,
    pub(crate) settings: RefCell<Settings>,
    pub(crate) state: Cell<State>,
    pub(crate) changes: RefCell<VecDeque<Change>>,
    /// Fixtures whose filter has changed since the last step.
    pub(crate) refiltered: RefCell<Vec<Id>>,
    pub(crate) has_had_body: Cell<bool>,
    pub(crate) joints_made: Cell<u64>,
    pub(crate) shown: Cell<u32>,
    pub(crate) history: RefCell<History>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Open,
    /// Handlers may run, so nothing may be added or removed.
    Locked,
    Failed,
}

impl Deref for Space {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

static STEPPING: Behavior = Behavior {
    advance: |host, id, dt| {
        if let Some(space) = host.world().get::<Space>(id).cloned() {
            space.step(host, dt);
        }
    },
    is_done: |_, _| false,
};

impl Space {
    /// Makes `id` a space with solver 2, and `arbiter` the object that its handlers are given.
    pub fn create(world: &mut World, id: Id, arbiter: Id) {
        let handlers = Rc::new(Handlers::new(arbiter));
        let shared = Shared {
            id,
            solver: RefCell::new(Rc::new(Solver2::new(handlers.clone()))),
            handlers,
            settings: RefCell::default(),
            state: Cell::new(State::Open),
            changes: RefCell::default(),
            refiltered: RefCell::default(),
            has_had_body: Cell::new(false),
            joints_made: Cell::new(0),
            shown: Cell::new(show::DEFAULT),
            history: RefCell::default(),
        };
        world.add(id, Self(Rc::new(shared)));
        world.add(id, Action::new(Kind::Custom(&STEPPING)));
        world.add(arbiter, Arbiter::default());
        world.retain(id, [arbiter]);
    }

    /// Returns the major version of Box2D that solves this space.
    pub fn version(&self) -> u32 {
        if self.solver_as::<Solver2>().is_some() { 2 } else { 3 }
    }

    pub fn set_version(&self, version: u32) -> Result {
        let (handlers, sleep) = (self.handlers.clone(), self.settings.borrow().sleep);
        let (sleep, solver): (_, Rc<dyn Solver>) = match version {
            _ if version == self.version() => return Ok(()),
            2 | 3 if self.has_had_body.get() => return Err(Error::SolverInUse),
            2 => (sleep.for_solver_2(), Rc::new(Solver2::new(handlers))),
            3 => (sleep.for_solver_3()?, Rc::new(Solver3::new(handlers))),
            _ => return Err(Error::UnknownSolver),
        };
        self.settings.borrow_mut().sleep = sleep;
        self.solver.replace(solver);
        Ok(())
    }

    pub(crate) fn solver(&self) -> Rc<dyn Solver> {
        self.solver.borrow().clone()
    }

    /// Returns the solver if it is an `S`, for what only that version of Box2D can do.
    pub(crate) fn solver_as<S: Solver>(&self) -> Option<Rc<S>> {
        (self.solver() as Rc<dyn Any>).downcast().ok()
    }

    pub(crate) fn require_open(&self) -> Result {
        match self.state.get() {
            State::Open => Ok(()),
            State::Locked => Err(Error::Locked),
            State::Failed => Err(Error::Failed),
        }
    }

    pub(crate) fn step(&self, host: &mut dyn Host, dt: f32) {
        if self.state.get() != State::Open {
            return;
        }
        let dt = if dt >= SHORTEST_STEP { dt.min(LONGEST_STEP) } else { 0.0 };
        self.state.set(State::Locked);
        for id in self.refiltered.take() {
            if let Some(fixture) = Live::<Fixture>::of(host.world(), id) {
                fixture.raw.update_filter(host);
            }
        }
        let (solver, settings) = (self.solver(), *self.settings.borrow());
        match solver.step(host, &settings, dt) {
            StepOutcome::Solved => {}
            StepOutcome::Overflowed => host.complain(
                "a MOAIBox2DWorld has stopped bodies that overflowed; look for extreme masses, or joints that disagree",
            ),
            // No input check can guarantee that the solver converges. If it panics, only this space stops.
            StepOutcome::Failed => {
                self.state.set(State::Failed);
                host.complain("a MOAIBox2DWorld has stopped, because its solver failed; look for extreme masses, or joints that disagree");
                return;
            }
        }
        self.state.set(State::Open);
        self.apply_changes(host);
        let (world, scale) = (host.world(), self.scale());
        solver.visit_moved(&mut |body, pose| node::sync_node(world, body, pose, scale));
        self.note_step(dt);
    }
}
