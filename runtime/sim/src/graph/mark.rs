//! Marks nodes as dirty.

use std::num::NonZeroU32;

use petgraph::stable_graph::NodeIndex;
use slotmap::SlotMap;

use super::links::Targets;
use super::{Flags, Graph, NodeState};
use crate::world::Object;
use crate::{Event, Id, World};

#[derive(Default)]
pub(crate) struct Schedule {
    /// Nodes to update, in the order in which they were marked.
    pub(crate) dirty: Vec<Id>,
    /// Nodes that were changed too late for their update, to be marked when the phase ends.
    deferred: Vec<Id>,
    /// The number of the phase under way, if one is.
    pub(crate) phase: Option<NonZeroU32>,
}

impl Schedule {
    /// Removes the updated nodes from the list, and frees the capacity left by a burst such as loading a level.
    pub(crate) fn forget_first(&mut self, count: usize) {
        self.dirty.drain(..count);
        let ample = 2 * count.max(1024);
        if self.dirty.capacity() > 16 * ample {
            self.dirty.shrink_to(ample);
        }
    }

    /// Marks one node. Returns whether what is downstream needs marking too.
    #[inline]
    fn mark(&mut self, id: Id, node: &mut NodeState) -> bool {
        if node.flags.contains(Flags::DIRTY) {
            return false;
        }
        if self.phase.is_some() && node.updated_in == self.phase {
            self.defer(id, node);
            return false;
        }
        if !node.flags.contains(Flags::LISTED) {
            self.dirty.push(id);
        }
        node.flags.insert(Flags::DIRTY | Flags::LISTED);
        true
    }

    /// Like `mark`, for a change that a node whose update is under way may already have missed.
    #[inline]
    fn mark_from_outside(&mut self, id: Id, node: &mut NodeState) -> bool {
        if node.flags.contains(Flags::BUSY) {
            self.defer(id, node);
        }
        self.mark(id, node)
    }

    #[cold]
    pub(crate) fn defer(&mut self, id: Id, node: &mut NodeState) {
        if !node.flags.contains(Flags::DEFERRED) {
            node.flags.insert(Flags::DEFERRED);
            self.deferred.push(id);
        }
    }
}

impl Graph {
    /// [`World::mark_moved`], for a caller that has borrowed other parts of the world.
    #[inline]
    pub(crate) fn mark_moved(&mut self, objects: &mut SlotMap<Id, Object>, id: Id) {
        if let Some(object) = objects.get_mut(id)
            && self.schedule.mark(id, &mut object.node)
            && let Some(vertex) = object.node.vertex()
        {
            self.mark_downstream(objects, vertex);
        }
    }

    fn mark_downstream(&mut self, objects: &mut SlotMap<Id, Object>, start: NodeIndex) {
        // petgraph lists the newest edge first, so the stack gives the oldest first. That is mostly the order in
        // memory, which the update then follows.
        let mut marked = Some(start);
        loop {
            let only_target = marked.and_then(|vertex| match self.links.edges[vertex].targets {
                Targets::None => None,
                Targets::One(target) => Some(target),
                Targets::Several => {
                    if self.clean_targets.is_empty() || !self.stack_clean_targets(objects, vertex) {
                        self.mark_stack.extend(self.links.edges.neighbors(vertex));
                    }
                    None
                }
            });
            let Some(vertex) = only_target.or_else(|| self.mark_stack.pop()) else { return };
            // A relay or an inlet has no node, and passes everything on.
            let node = self.links.edges[vertex].node;
            let goes_on = node.is_none_or(|id| self.schedule.mark_from_outside(id, &mut objects[id].node));
            marked = goes_on.then_some(vertex);
        }
    }

    /// Sets `FULL_UPDATE` on the targets of `vertex`, which are already dirty.
    pub(crate) fn flag_targets(&mut self, objects: &mut SlotMap<Id, Object>, vertex: NodeIndex) {
        self.for_each_target(vertex, |id| objects[id].node.flags.insert(Flags::FULL_UPDATE));
    }

    #[inline]
    pub(crate) fn for_each_target(&mut self, vertex: NodeIndex, mut visit: impl FnMut(Id)) {
        self.mark_stack.push(vertex);
        while let Some(vertex) = self.mark_stack.pop() {
            for target in self.links.edges.neighbors(vertex) {
                match self.links.edges[target].node {
                    Some(id) => visit(id),
                    None => self.mark_stack.push(target),
                }
            }
        }
    }
}

impl World {
    /// Schedules an update of a node and of everything downstream.
    #[inline]
    pub fn mark(&mut self, id: Id) {
        if let Some(object) = self.objects.get_mut(id) {
            object.node.flags.insert(Flags::FULL_UPDATE);
        }
        self.mark_moved(id);
    }

    /// Like [`mark`](Self::mark), when only the node's transform has changed, which makes its update cheaper.
    #[inline]
    pub fn mark_moved(&mut self, id: Id) {
        self.graph.mark_moved(&mut self.objects, id);
    }

    /// Whether a node's update leads to another's, or calls a listener. As in Moai, such a node is then updated whenever
    /// it is written to, even with the value that it has.
    #[inline]
    pub(crate) fn has_dependants(&self, id: Id) -> bool {
        let has_targets = |vertex: NodeIndex| !matches!(self.graph.links.edges[vertex].targets, Targets::None);
        let object = self.objects.get(id);
        object.is_some_and(|object| {
            object.node.vertex().is_some_and(has_targets) || object.listeners & Event::UPDATE.bit() != 0
        })
    }

    pub(crate) fn mark_input_changed(&mut self, id: Id) {
        if let Some(object) = self.objects.get_mut(id)
            && object.node.flags.contains(Flags::BUSY)
        {
            self.graph.schedule.defer(id, &mut object.node);
        }
        self.mark(id);
    }

    pub(crate) fn mark_deferred(&mut self) {
        for id in std::mem::take(&mut self.graph.schedule.deferred) {
            if let Some(object) = self.objects.get_mut(id) {
                object.node.flags.remove(Flags::DEFERRED);
                self.mark(id);
            }
        }
    }

    /// Drops destroyed nodes from the dirty list, which would otherwise grow until the next step.
    pub fn forget_destroyed_nodes(&mut self) {
        if self.graph.schedule.phase.is_none() {
            self.graph.schedule.dirty.retain(|&id| self.objects.contains_key(id));
        }
    }
}
