//! Advances the action tree by one step: parents before children, and children in order.

use rustc_hash::FxHashSet;

use super::{CycleError, Kind, detach, start, timer};
use crate::{Host, Id, World};

/// Actions that start actions at once could keep a step from ending. After this many rounds, the rest wait for
/// the next step.
const MAX_ROUNDS: usize = 1000;

/// An action that is to run now, and the time that it gets.
struct Visit {
    id: Id,
    kind: Kind,
    dt: f32,
    has_children: bool,
}

/// A parent whose children are being visited.
struct Frame {
    id: Id,
    next_child: usize,
    dt: f32,
}

/// Visits each running action once. Actions that start during the walk are then visited with a time step of 0, so a
/// coroutine begins in the step that started it.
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
        let mut suspended = FxHashSet::default();
        for id in started {
            if host.world().awaits_first_visit(id, roots, &mut suspended) {
                walk(host, id, 0.0, &mut stack);
                // A script may have changed the tree.
                suspended = FxHashSet::default();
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
    if let Some(first) = host.world().begin_visit(top, dt) {
        visit(host, first, stack);
    }
    while let Some(frame) = stack.last_mut() {
        let world = host.world();
        match world.next_visit(frame) {
            Some(next) => visit(host, next, stack),
            None => {
                let id = frame.id;
                stack.pop();
                world.compact_children(id);
                if world.is_done(id) {
                    detach(host, id);
                }
            }
        }
    }
}

#[inline]
fn visit(host: &mut dyn Host, Visit { id, kind, dt, .. }: Visit, stack: &mut Vec<Frame>) {
    match kind {
        Kind::Group => {}
        Kind::Timer | Kind::Ease | Kind::Anim => timer::advance(host, id, kind, dt),
        Kind::Coroutine => host.resume(id, dt),
        Kind::Custom(behavior) => (behavior.advance)(host, id, dt),
    }
    let world = host.world();
    let Some(action) = world.actions.get(id) else { return };
    if action.has_children() {
        stack.push(Frame { id, next_child: 0, dt });
    } else if world.is_action_done(id, action) {
        detach(host, id);
    }
}

impl World {
    /// Marks an action as visited. Returns `None` if it must not run now.
    #[inline]
    fn begin_visit(&mut self, id: Id, dt: f32) -> Option<Visit> {
        let action = self.actions.get_mut(id)?;
        let visited_since = if action.fresh { self.tree.pass } else { self.tree.first_pass? };
        if action.visited_in >= visited_since {
            return None;
        }
        action.visited_in = self.tree.pass;
        let fresh = std::mem::take(&mut action.fresh);
        let dt = if fresh { 0.0 } else { dt * action.throttle };
        (!action.is_halted()).then_some(Visit { id, kind: action.kind, dt, has_children: action.has_children() })
    }

    /// Returns the next child to visit. Simple eases and animations are advanced here, because there may be very many.
    #[inline]
    fn next_visit(&mut self, frame: &mut Frame) -> Option<Visit> {
        loop {
            let child = *self.actions.get(frame.id)?.dependants.as_ref()?.children.get(frame.next_child)?;
            frame.next_child += 1;
            let Some(visit) = child.and_then(|child| self.begin_visit(child, frame.dt)) else { continue };
            let Visit { id, kind, dt, has_children } = visit;
            let is_advanced = match kind {
                Kind::Ease if !has_children => self.try_advance_ease_fast(id, dt),
                Kind::Anim if !has_children => self.try_advance_anim_fast(id, dt),
                _ => false,
            };
            if !is_advanced {
                return Some(visit);
            }
        }
    }

    /// `suspended` caches the actions that cannot run, so that a long chain of ancestors is searched only once.
    fn awaits_first_visit(&self, id: Id, roots: [Option<Id>; 2], suspended: &mut FxHashSet<Id>) -> bool {
        if !self.actions.get(id).is_some_and(|action| action.fresh) {
            return false;
        }
        let is_open = |ancestor: &Id| !self.actions[*ancestor].is_halted() && !suspended.contains(ancestor);
        let gets_time = self.ancestors(id).take_while(is_open).any(|ancestor| roots.contains(&Some(ancestor)));
        if !gets_time {
            let closed: Vec<_> = self.ancestors(id).take_while(is_open).collect();
            suspended.extend(closed);
        }
        gets_time
    }
}
