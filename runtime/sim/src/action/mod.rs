//! The action tree: the only place where time passes.

mod anim;
mod ease_driver;
mod timer;
mod tree;
mod walk;

pub(crate) use anim::SteadySpan;
pub use anim::{Anim, AnimLink, apply_anim};
pub use ease_driver::{EaseDriver, EaseLink};
pub use timer::{Mode, Timer};
pub use tree::{CycleError, attach, clear, detach, start, stop};
pub(crate) use walk::advance_tree;
pub use walk::start_coroutine_now;

use crate::part::packed_part;
use crate::{Host, Id, World};

/// What an action does in each step.
#[derive(Clone, Copy, Default)]
pub enum Kind {
    /// Only passes time on to its children.
    #[default]
    Group,
    /// Has a [`Timer`].
    Timer,
    /// Has a [`Timer`] and an [`EaseDriver`].
    Ease,
    /// Has a [`Timer`] and an [`Anim`].
    Anim,
    /// Is resumed by the host.
    Coroutine,
    Custom(&'static Behavior),
}

/// The functions of an action that another module defines.
pub struct Behavior {
    pub advance: fn(&mut dyn Host, Id, f32),
    /// A done action leaves the tree.
    pub is_done: fn(&World, Id) -> bool,
}

#[derive(Default)]
pub struct Action {
    kind: Kind,
    parent: Option<Id>,
    /// The action's index among its parent's children.
    position: u32,
    /// Scales the time that this action and its children get.
    pub throttle: f32,
    pub paused: bool,
    /// Whether a group is done once it has no children.
    pub auto_stop: bool,
    /// Whether a coroutine is done. The host sets it.
    pub finished: bool,
    /// The action has not been visited since it started. Its first visit gets a time step of 0.
    fresh: bool,
    /// The pass in which the action was last visited or started.
    visited_in: u64,
    /// The action that this one waits for.
    blocker: Option<Id>,
    dependants: Option<Box<Dependants>>,
}

#[derive(Default)]
struct Dependants {
    /// In the order of attachment. A detached child becomes `None`, so that a walk's index stays valid.
    children: Vec<Option<Id>>,
    child_count: usize,
    /// At least this many entries at the front are `None`. Gaps cannot be closed during a walk.
    leading_gaps: usize,
    /// Actions that have been blocked on this one.
    waiters: Vec<Id>,
}

packed_part!(Action, actions);

impl Action {
    pub fn new(kind: Kind) -> Self {
        Self { kind, throttle: 1.0, auto_stop: true, finished: true, fresh: true, ..Self::default() }
    }

    pub fn is_active(&self) -> bool {
        self.parent.is_some()
    }

    /// Returns the action that this action waits for.
    pub fn blocker(&self) -> Option<Id> {
        self.blocker
    }

    pub fn parent(&self) -> Option<Id> {
        self.parent
    }

    pub fn children(&self) -> impl Iterator<Item = Id> {
        self.dependants
            .iter()
            .flat_map(|dependants| dependants.children[dependants.leading_gaps..].iter().flatten().copied())
    }

    #[inline]
    fn has_children(&self) -> bool {
        self.dependants.as_ref().is_some_and(|dependants| dependants.child_count > 0)
    }

    #[inline]
    fn is_halted(&self) -> bool {
        self.paused || self.blocker.is_some()
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    root: Option<Id>,
    /// The root of the runtime's own actions, which scripts cannot replace. It is walked first.
    hidden_root: Option<Id>,
    /// Counts walks: the main one of each step, and then one for each round of actions started during it.
    pass: u64,
    /// The first pass of the step under way, if one is.
    first_pass: Option<u64>,
    /// Actions started during the pass under way.
    started: Vec<Id>,
}

impl World {
    pub fn root_action(&self) -> Option<Id> {
        self.tree.root.filter(|&root| self.contains(root))
    }

    /// From the next step on, only the descendants of `root` advance.
    pub fn set_root_action(&mut self, root: Option<Id>) {
        self.tree.root = root;
    }

    pub fn hidden_root_action(&self) -> Option<Id> {
        self.tree.hidden_root
    }

    /// The descendants of this root always advance, whatever the game's root is.
    pub fn set_hidden_root_action(&mut self, root: Id) {
        self.tree.hidden_root = Some(root);
    }

    #[inline]
    pub fn is_done(&self, id: Id) -> bool {
        self.actions.get(id).is_none_or(|action| self.is_action_done(id, action))
    }

    #[inline]
    fn is_action_done(&self, id: Id, action: &Action) -> bool {
        match action.kind {
            Kind::Group => action.auto_stop && !action.has_children(),
            Kind::Timer | Kind::Ease | Kind::Anim => self.timers[id].is_done(),
            Kind::Coroutine => action.finished,
            Kind::Custom(behavior) => (behavior.is_done)(self, id),
        }
    }

    pub fn is_busy(&self, id: Id) -> bool {
        self.actions.get(id).is_some_and(Action::is_active) && !self.is_done(id)
    }

    /// Suspends `waiter` and its children until `blocker` leaves the tree.
    pub fn block(&mut self, waiter: Id, blocker: Id) {
        self.actions[waiter].blocker = Some(blocker);
        self.actions[blocker].dependants.get_or_insert_default().waiters.push(waiter);
    }
}
