//! Updates the dirty nodes of the graph, sources first: their links, transforms, colours and bounds.

use std::num::NonZeroU32;

use petgraph::stable_graph::NodeIndex;

use crate::geometry::Bounds;
use crate::graph::links::{Inputs, Link, Sources};
use crate::graph::{Flags, Hooks, Inherited, Value, attr};
use crate::scene::prop;
use crate::world::Object;
use crate::{Event, Host, Id, World};

/// Callbacks that make and mark new nodes could keep the phase from ending. After this many rounds of them, the
/// rest wait for the next step.
const MAX_ROUNDS: usize = 1000;

/// Limits the native stack that nested forced updates use, as those of camera fitters do.
const MAX_NESTING: u32 = 256;

/// Updates every dirty node once. A node that a callback changes after its update waits for the next step.
pub(crate) fn update_dirty(host: &mut dyn Host) {
    let world = host.world();
    // A stack overflow in a script may have cut an update short.
    world.graph.nesting = 0;
    world.graph.clean_targets.clear();
    world.mark_deferred();
    world.mark_users_of_changed_decks();
    world.graph.phases_run = world.graph.phases_run.wrapping_add(1).max(1);
    world.graph.schedule.phase = NonZeroU32::new(world.graph.phases_run);

    let (mut next, mut stack) = (0, Vec::new());
    for _ in 0..MAX_ROUNDS {
        let end = host.world().graph.schedule.dirty.len();
        if next == end {
            break;
        }
        while let Some(id) = host.world().update_plain_nodes(&mut next, end) {
            resolve(host, id, &mut stack);
        }
    }

    let world = host.world();
    world.report_updates(next);
    world.note_moves(next);
    world.graph.schedule.forget_first(next);
    world.graph.updated_in_last_phase = next;
    world.graph.schedule.phase = None;
    world.mark_deferred();
}

/// Updates a node and its dirty sources now. What is downstream still waits for the graph's phase.
pub fn force_update(host: &mut dyn Host, id: Id) {
    let world = host.world();
    if world.graph.nesting >= MAX_NESTING {
        world.mark(id);
        return host.complain(&format!("a node's update is put off: updates are nested more than {MAX_NESTING} deep"));
    }
    world.mark_users_of_changed_decks();
    if let Some(object) = world.objects.get_mut(id) {
        object.node.updated_in = None;
    }
    world.mark(id);
    resolve(host, id, &mut Vec::new());
}

enum Visit {
    Enter(Id),
    Update(Id),
}

/// A depth-first walk upstream. It skips busy nodes, which is what ends a cycle.
fn resolve(host: &mut dyn Host, id: Id, stack: &mut Vec<Visit>) {
    host.world().graph.nesting += 1;
    stack.push(Visit::Enter(id));
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(id) => host.world().enter(id, stack),
            Visit::Update(id) => update_node(host, id),
        }
    }
    host.world().graph.nesting -= 1;
}

fn update_node(host: &mut dyn Host, id: Id) {
    let world = host.world();
    let Some(object) = world.objects.get(id) else { return };
    let mut inherited = Inherited::default();
    if let Some(vertex) = object.node.vertex() {
        world.pull(id, vertex, &mut inherited);
    }
    host.emit(id, Event::UPDATE, &[]);

    let world = host.world();
    world.compute(id, &inherited);
    if let Some(&hooks) = world.get::<Hooks>(id) {
        (hooks.update)(host, id);
    }
    let scripted_bounds = prop::scripted_bounds(host, id);

    host.world().finish_update(id, &inherited, scripted_bounds);
}

impl World {
    /// The fast path of [`resolve`], for nodes that call no script and have no dirty source. Updates the dirty list
    /// from `next` to `end`, and returns the first node that needs the general path.
    fn update_plain_nodes(&mut self, next: &mut usize, end: usize) -> Option<Id> {
        let mut position = *next;
        let general = loop {
            let Some(&id) = self.graph.schedule.dirty[..end].get(position) else { break None };
            position += 1;
            let Some(object) = self.objects.get_mut(id) else { continue };
            let (flags, vertex) = (object.node.flags, object.node.vertex());
            object.node.flags.remove(Flags::LISTED);
            if !flags.contains(Flags::DIRTY) {
                continue;
            }
            let calls_script = flags.contains(Flags::HAS_HOOKS) || object.listeners & Event::UPDATE.bit() != 0;
            let is_updated = !calls_script
                && ((!flags.contains(Flags::FULL_UPDATE) && self.update_if_only_moved(id, vertex))
                    || self.update_if_self_contained(id, vertex));
            if !is_updated {
                break Some(id);
            }
        };
        *next = position;
        general
    }

    /// Updates a node's transform and bounds, if nothing else can have changed.
    #[inline(always)]
    fn update_if_only_moved(&mut self, id: Id, vertex: Option<NodeIndex>) -> bool {
        let sources = vertex.map_or(Sources::None, |vertex| self.graph.links.edges[vertex].sources);
        let parent = match (sources, vertex) {
            (Sources::Parent(parent), _) if self.is_dirty(parent) => return false,
            (Sources::Parent(parent), _) => Some(parent),
            (Sources::Other, Some(vertex)) => {
                let links = || self.graph.links.inputs(vertex).map(|(_, link)| link);
                if !links().all(|link| (link.is_parent() || link.is_style()) && !self.is_dirty(link.source)) {
                    return false;
                }
                links().find(Link::is_parent).map(|link| link.source)
            }
            _ => None,
        };
        let parent = parent.and_then(|parent| self.transforms.get(parent)).map(|parent| parent.world);
        let (Some(transform), prop) = (self.transforms.get_mut(id), self.props.get(id)) else { return false };
        if prop.is_some_and(|prop| prop.has_script_deck) {
            return false;
        }
        transform.update(parent.as_ref(), None);
        if let Some(prop) = prop {
            prop.place(&mut self.partitions, &transform.world);
        }
        let node = &mut self.objects[id].node;
        node.flags.remove(Flags::DIRTY);
        node.updated_in = self.graph.schedule.phase;
        true
    }

    #[inline(never)]
    fn update_if_self_contained(&mut self, id: Id, vertex: Option<NodeIndex>) -> bool {
        if self.has_scripted_bounds(id) || vertex.is_some_and(|vertex| self.dirty_sources(vertex).next().is_some()) {
            return false;
        }
        let mut inherited = Inherited::default();
        if let Some(vertex) = vertex {
            self.pull(id, vertex, &mut inherited);
        }
        self.compute(id, &inherited);
        self.finish_update(id, &inherited, None);
        true
    }

    fn finish_update(&mut self, id: Id, inherited: &Inherited, scripted_bounds: Option<Bounds>) {
        self.update_prop(id, inherited, scripted_bounds);
        let Some(Object { node, .. }) = self.objects.get_mut(id) else { return };
        node.flags.remove(Flags::DIRTY | Flags::BUSY | Flags::FULL_UPDATE);
        node.updated_in = self.graph.schedule.phase;
        let vertex = node.vertex();
        if self.graph.schedule.phase.is_none() && self.note_forced_update(id) {
            return;
        }
        // A node without a colour, such as a body, passes on only a transform, so its targets keep the fast path.
        if let Some(vertex) = vertex.filter(|_| self.colors.get(id).is_some()) {
            self.graph.flag_targets(&mut self.objects, vertex);
        }
    }

    #[inline]
    fn dirty_sources(&self, vertex: NodeIndex) -> impl Iterator<Item = Id> {
        let sources = self.graph.links.inputs(vertex).map(|(_, link)| link.source);
        sources.filter(|&source| self.is_dirty(source))
    }

    #[inline]
    fn is_dirty(&self, id: Id) -> bool {
        self.objects[id].node.flags.contains(Flags::DIRTY)
    }

    fn enter(&mut self, id: Id, stack: &mut Vec<Visit>) {
        let Some(object) = self.objects.get_mut(id) else { return };
        if object.node.flags & (Flags::DIRTY | Flags::BUSY) != Flags::DIRTY {
            return;
        }
        object.node.flags.insert(Flags::BUSY);
        stack.push(Visit::Update(id));
        let Some(vertex) = object.node.vertex() else { return };
        let mut reads_busy_source = false;
        for source in self.dirty_sources(vertex) {
            reads_busy_source |= self.objects[source].node.flags.contains(Flags::BUSY);
            stack.push(Visit::Enter(source));
        }
        // A source's own callback forced this update, so the source's new values are still to come.
        if reads_busy_source && self.graph.nesting > 1 {
            self.graph.schedule.defer(id, &mut self.objects[id].node);
        }
    }

    #[inline]
    fn pull(&mut self, id: Id, vertex: NodeIndex, inherited: &mut Inherited) {
        let mut inputs = Inputs::of(&self.graph.links, vertex);
        while let Some((_, link)) = inputs.next(&self.graph.links) {
            self.pull_link(id, link, inherited);
        }
    }

    fn pull_link(&mut self, id: Id, link: Link, inherited: &mut Inherited) {
        let Some(value) = self.attr(link.source, link.from) else { return };
        match (link.to, value) {
            (attr::INHERIT_TRANSFORM, Value::Matrix(matrix)) => inherited.transform = Some(matrix),
            (attr::INHERIT_LOC, Value::Matrix(matrix)) => inherited.loc = Some(matrix),
            (attr::INHERIT_COLOR, Value::Color(color)) => inherited.color = Some(color),
            (attr::ADD_COLOR, Value::Color(color)) => inherited.added_color = Some(color),
            (attr::INHERIT_FRAME, Value::Bounds(frame)) => inherited.frame = Some(frame),
            (attr::INHERIT_VISIBLE, Value::Number(visible)) => inherited.hidden = visible == 0.0,
            (to, value) => self.write_attr(id, to, value),
        }
    }

    fn compute(&mut self, id: Id, inherited: &Inherited) {
        if let Some(transform) = self.transforms.get_mut(id) {
            transform.update(inherited.transform.as_ref(), inherited.loc.as_ref());
        }
        self.colors.update(id, inherited);
    }
}
