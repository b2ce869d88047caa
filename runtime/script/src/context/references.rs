//! Keeps what the world refers to alive, in a way that Lua's collector can see.
//!
//! Each reference is an entry in its owner's own table. A cycle of objects and closures is then collected like any
//! other garbage, which it would not be if the runtime held them from one table of its own.

use moai_sim::action::Action;
use moai_sim::scene::deck::Deck;
use moai_sim::{Event, Hold, Id, World};
use moai_vm::{Kind, Local, Push};
use rustc_hash::FxHashMap;

use super::{Cx, State};

/// Names a Lua value that an object holds, by a negative number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot(i32);

impl Slot {
    pub(crate) const SERIALIZED: Self = Self(-7);
    pub(crate) const RENDER_TABLE: Self = Self(-1);
    pub(crate) const THREAD: Self = Self(-2);

    /// Where the listener for one of Moai's `EVENT_` numbers is.
    pub(crate) fn listener(number: u32) -> Self {
        Self(-(1 << 16) - number.min(1 << 30) as i32)
    }
}

impl From<Event> for Slot {
    fn from(Event(number): Event) -> Self {
        if number < Event::FIRST_CALLBACK { Self::listener(number.into()) } else { Self(-i32::from(number)) }
    }
}

#[derive(Default)]
pub(crate) struct Holds {
    /// The references to actions that were dropped during this step. They are released at its end, so that every action
    /// that the walk of the tree can still reach stays alive.
    postponed: Option<Vec<(Id, Id)>>,
    /// For an owner that holds a target several times, the count less one.
    extra_counts: FxHashMap<(Id, Id), u32>,
    /// An empty list, kept to reuse its memory.
    spare: Vec<Hold>,
}

impl Holds {
    pub(crate) fn is_in_step(&self) -> bool {
        self.postponed.is_some()
    }

    /// Returns how many times an owner holds a target. The owner must hold the target at least once.
    pub(crate) fn count(&self, owner: Id, target: Id) -> u32 {
        1 + self.extra_counts.get(&(owner, target)).unwrap_or(&0)
    }

    pub(crate) fn forget_destroyed(&mut self, world: &World) {
        self.extra_counts.retain(|&(owner, _), _| world.contains(owner));
    }
}

/// Pushes a value that an object holds.
pub(crate) fn push_held(cx: &mut Cx, owner: Id, slot: impl Into<Slot>) -> Local {
    cx.reference(owner, slot.into().0)
}

pub(crate) fn hold(cx: &mut Cx, owner: Id, slot: impl Into<Slot>, value: impl Push<State>) {
    cx.scope(|cx| {
        let table = cx.reference_table(owner);
        if cx.kind(table) == Kind::Table {
            cx.set(table, slot.into().0, value);
        }
    });
}

/// Sets or clears the function that is called for an event.
pub(crate) fn listen(cx: &mut Cx, owner: Id, event: Event, listener: Option<impl Push<State>>) {
    cx.world.set_listens(owner, event, listener.is_some());
    hold(cx, owner, event, listener);
}

/// Tells the collector of the references that the world has made and dropped. It must run before any Lua does.
#[inline]
pub(crate) fn apply_holds(cx: &mut Cx) {
    if !cx.world.holds.is_empty() {
        apply_pending_holds(cx);
    }
}

fn apply_pending_holds(cx: &mut Cx) {
    let spare = std::mem::take(&mut cx.holds.spare);
    let mut changes = std::mem::replace(&mut cx.world.holds, spare);
    // Retains go first: making a table can start a collection, which must not find a moved object unowned.
    for change in &changes {
        if let Hold::Retain { owner, target } = *change {
            let is_deck = cx.world.get::<Deck>(target).is_some();
            if !cx.add_reference(owner, target, is_deck) {
                *cx.holds.extra_counts.entry((owner, target)).or_default() += 1;
            }
        }
    }
    for change in changes.drain(..) {
        let Hold::Release { owner, target } = change else { continue };
        let is_action = cx.world.get::<Action>(target).is_some();
        match &mut cx.holds.postponed {
            Some(postponed) if is_action => postponed.push((owner, target)),
            _ => release_now(cx, owner, target),
        }
    }
    cx.holds.spare = changes;
}

/// Runs `body`, and keeps all actions alive until it has ended.
pub(crate) fn keeping_actions(cx: &mut Cx, body: impl FnOnce(&mut Cx)) {
    cx.holds.postponed.get_or_insert_default();
    body(cx);
    apply_holds(cx);
    for (owner, target) in cx.holds.postponed.take().unwrap_or_default() {
        release_now(cx, owner, target);
    }
}

fn release_now(cx: &mut Cx, owner: Id, target: Id) {
    match cx.holds.extra_counts.remove(&(owner, target)) {
        None => cx.remove_reference(owner, target),
        Some(1) => {}
        Some(extra) => _ = cx.holds.extra_counts.insert((owner, target), extra - 1),
    }
}
