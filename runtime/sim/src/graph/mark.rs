//! Marks nodes as dirty.

use petgraph::stable_graph::NodeIndex;

use super::{Flags, Graph, NodeState};
use crate::{Event, Id, World};

impl Graph {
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
    pub(super) fn defer(&mut self, id: Id, node: &mut NodeState) {
        if !node.flags.contains(Flags::DEFERRED) {
            node.flags.insert(Flags::DEFERRED);
            self.deferred.push(id);
        }
    }
}

impl World {
    /// Schedules an update of a node and of everything downstream.
    pub fn mark(&mut self, id: Id) {
        self.mark_with(id, Flags::RESTYLED);
    }

    /// Like [`mark`](Self::mark), when only the node's transform has changed, which makes its update cheaper.
    #[inline]
    pub fn mark_moved(&mut self, id: Id) {
        self.mark_with(id, Flags::empty());
    }

    /// Marks a node whose update does nothing, if a link or a listener would notice.
    #[inline]
    pub(crate) fn mark_if_observed(&mut self, id: Id) {
        let Some(object) = self.objects.get(id) else { return };
        if object.node.vertex().is_some() || object.listeners & Event::UPDATE.bit() != 0 {
            self.mark(id);
        }
    }

    #[inline]
    fn mark_with(&mut self, id: Id, reason: Flags) {
        let Some(object) = self.objects.get_mut(id) else { return };
        object.node.flags.insert(reason);
        if self.graph.mark(id, &mut object.node)
            && let Some(vertex) = object.node.vertex()
        {
            self.mark_downstream(vertex);
        }
    }

    pub(super) fn mark_input_changed(&mut self, id: Id) {
        if let Some(object) = self.objects.get_mut(id)
            && object.node.flags.contains(Flags::BUSY)
        {
            self.graph.defer(id, &mut object.node);
        }
        self.mark(id);
    }

    fn mark_downstream(&mut self, start: NodeIndex) {
        let mut stack = std::mem::take(&mut self.graph.mark_stack);
        stack.push(start);
        while let Some(vertex) = stack.pop() {
            let mut targets = self.graph.links.edges.neighbors(vertex).detach();
            while let Some(target) = targets.next_node(&self.graph.links.edges) {
                let passes_on = match self.graph.links.edges[target].node {
                    Some(id) => self.graph.mark_from_outside(id, &mut self.objects[id].node),
                    None => true,
                };
                if passes_on {
                    stack.push(target);
                }
            }
        }
        self.graph.mark_stack = stack;
    }

    pub(super) fn mark_deferred(&mut self) {
        for id in std::mem::take(&mut self.graph.deferred) {
            if let Some(object) = self.objects.get_mut(id) {
                object.node.flags.remove(Flags::DEFERRED);
                self.mark(id);
            }
        }
    }

    /// Drops destroyed nodes from the dirty list, which would otherwise grow until the next step.
    pub fn forget_destroyed_nodes(&mut self) {
        if self.graph.phase.is_none() {
            self.graph.dirty.retain(|&id| self.objects.contains_key(id));
        }
    }
}
