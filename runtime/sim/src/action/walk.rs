//! Hands one step's time down the tree, parents before children and children in order.

use super::{CycleError, Kind, detach, start, timer};
use crate::{Host, Id, World};

/// Actions that start actions at once could keep a step from ending. After this many rounds, the rest wait for
/// the next step.
const MAX_ROUNDS: usize = 1000;

/// A parent whose children are being visited.
struct Frame {
    id: Id,
    next_child: usize,
    dt: f32,
}

/// Visits each running action once. Then those that were started on the way get their first visit, which takes
/// no time, so a coroutine begins in the step that started it.
pub(crate) fn advance_tree(host: &mut dyn Host, dt: f32) {
    let tree = &mut host.world().tree;
    let roots = [tree.hidden_root, tree.root];
    tree.pass += 1;
    tree.first_pass = Some(tree.pass);

    let mut stack = Vec::new();
    for root in roots.into_iter().flatten() {
        walk(host, root, dt, &mut stack);
    }
    for _ in 0..MAX_ROUNDS {
        let tree = &mut host.world().tree;
        let started = std::mem::take(&mut tree.started);
        if started.is_empty() {
            break;
        }
        tree.pass += 1;
        for id in started {
            if host.world().awaits_first_visit(id, roots) {
                walk(host, id, 0.0, &mut stack);
            }
        }
    }

    let tree = &mut host.world().tree;
    tree.started.clear();
    tree.first_pass = None;
}

/// Starts a coroutine while input is being delivered, and runs it at once. That counts as its visit in this step.
pub fn start_coroutine_now(host: &mut dyn Host, id: Id, parent: Id) -> Result<(), CycleError> {
    start(host, id, parent)?;
    let world = host.world();
    let action = &mut world.actions[id];
    (action.fresh, action.visited_in) = (false, world.tree.pass + 1);
    host.resume(id, 0.0);
    Ok(())
}

fn walk(host: &mut dyn Host, top: Id, dt: f32, stack: &mut Vec<Frame>) {
    visit(host, top, dt, stack);
    while let Some(frame) = stack.last_mut() {
        let world = host.world();
        match world.next_child_needing_host(frame) {
            Some(child) => visit(host, child, frame.dt, stack),
            None => {
                let id = frame.id;
                stack.pop();
                world.compact_children(id);
                detach_if_done(host, id);
            }
        }
    }
}

fn visit(host: &mut dyn Host, id: Id, dt: f32, stack: &mut Vec<Frame>) {
    let Some((kind, dt)) = host.world().begin_visit(id, dt) else { return };
    match kind {
        Kind::Group => {}
        Kind::Timer | Kind::Ease | Kind::Anim => timer::advance(host, id, kind, dt),
        Kind::Coroutine => host.resume(id, dt),
        Kind::Custom(behavior) => (behavior.advance)(host, id, dt),
    }
    let world = host.world();
    if world.actions.get(id).is_some_and(|action| action.has_children()) {
        stack.push(Frame { id, next_child: 0, dt });
    } else if world.is_done(id) {
        detach(host, id);
    }
}

fn detach_if_done(host: &mut dyn Host, id: Id) {
    if host.world().is_done(id) {
        detach(host, id);
    }
}

impl World {
    /// What an action is and how much time it gets, or `None` if it is not to run now.
    #[inline]
    fn begin_visit(&mut self, id: Id, dt: f32) -> Option<(Kind, f32)> {
        let action = self.actions.get_mut(id)?;
        let visited_since = if action.fresh { self.tree.pass } else { self.tree.first_pass? };
        if action.visited_in >= visited_since {
            return None;
        }
        action.visited_in = self.tree.pass;
        let fresh = std::mem::take(&mut action.fresh);
        (!action.is_halted()).then_some((action.kind, if fresh { 0.0 } else { dt * action.throttle }))
    }

    /// Moves on through a frame's children. Eases that have nothing to report are advanced on the way, because
    /// there may be very many.
    #[inline]
    fn next_child_needing_host(&mut self, frame: &mut Frame) -> Option<Id> {
        loop {
            let child = *self.actions.get(frame.id)?.dependants.as_ref()?.children.get(frame.next_child)?;
            frame.next_child += 1;
            let Some(id) = child else { continue };
            let action = &self.actions[id];
            let is_plain_ease = matches!(action.kind, Kind::Ease)
                && !action.fresh
                && !action.is_halted()
                && !action.has_children()
                && Some(action.visited_in) < self.tree.first_pass;
            if !(is_plain_ease && self.advance_quietly(id, Kind::Ease, frame.dt * action.throttle)) {
                return child;
            }
            self.actions[id].visited_in = self.tree.pass;
        }
    }

    fn awaits_first_visit(&self, id: Id, roots: [Option<Id>; 2]) -> bool {
        self.actions.get(id).is_some_and(|action| action.fresh)
            && self
                .ancestors(id)
                .take_while(|&ancestor| !self.actions[ancestor].is_halted())
                .any(|a| roots.contains(&Some(a)))
    }
}
