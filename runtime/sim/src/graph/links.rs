//! The edges of the graph.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::{EdgeIndex, NodeIndex, StableDiGraph};
use petgraph::visit::EdgeRef;

use super::{Attr, attr};
use crate::{Id, World};

/// petgraph removes an edge by searching its source's list, so emptying a large parent would take quadratic time.
/// Beyond this many edges, a source's links hang from relay vertices of this many each.
const MAX_FAN_OUT: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) source: Id,
    pub(super) from: Attr,
    pub(super) to: Attr,
}

pub(super) struct Vertex {
    /// `None` for a relay.
    pub(super) node: Option<Id>,
    fan_out: u32,
    /// The relay that takes this node's next link.
    open_relay: Option<NodeIndex>,
    /// These two sum the edges up, so that a step need not follow them in an ordinary hierarchy.
    pub(super) sources: Sources,
    pub(super) targets: Targets,
}

/// What a node needs of its sources when it has only moved.
#[derive(Clone, Copy)]
pub(super) enum Sources {
    None,
    /// It inherits this node's transform, and besides that at most its colour and visibility.
    Parent(Id),
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Targets {
    None,
    One(NodeIndex),
    Several,
}

impl Link {
    /// Whether it passes on something that cannot change without restyling its target.
    pub(super) fn is_style(&self) -> bool {
        matches!(
            (self.from, self.to),
            (attr::COLOR_TRAIT, attr::INHERIT_COLOR) | (attr::VISIBLE, attr::INHERIT_VISIBLE)
        )
    }

    pub(super) fn is_parent(&self) -> bool {
        (self.from, self.to) == (attr::TRANSFORM_TRAIT, attr::INHERIT_TRANSFORM)
    }
}

#[derive(Default)]
pub(super) struct Links {
    /// The edge from a node to one of its relays has no weight.
    pub(super) edges: StableDiGraph<Vertex, Option<Link>>,
}

impl Links {
    #[inline]
    pub(super) fn inputs(&self, vertex: NodeIndex) -> impl Iterator<Item = (EdgeIndex, Link)> {
        self.edges.edges_directed(vertex, Incoming).filter_map(|edge| Some((edge.id(), (*edge.weight())?)))
    }

    fn add_vertex(&mut self, node: Option<Id>) -> NodeIndex {
        self.edges.add_node(Vertex {
            node,
            fan_out: 0,
            open_relay: None,
            sources: Sources::None,
            targets: Targets::None,
        })
    }

    fn sum_up_sources(&mut self, vertex: NodeIndex) {
        let links = || self.inputs(vertex).map(|(_, link)| link);
        let fits = |link: Link, parent| link.source == parent && (link.is_parent() || link.is_style());
        let sources = match links().next() {
            None => Sources::None,
            Some(Link { source, .. })
                if links().all(|link| fits(link, source)) && links().any(|link| link.is_parent()) =>
            {
                Sources::Parent(source)
            }
            Some(_) => Sources::Other,
        };
        self.edges[vertex].sources = sources;
    }

    fn sum_up_targets(&mut self, vertex: NodeIndex) {
        let mut targets = self.edges.neighbors(vertex);
        let summary = match targets.next() {
            None => Targets::None,
            Some(first) if targets.all(|target| target == first) => Targets::One(first),
            Some(_) => Targets::Several,
        };
        self.edges[vertex].targets = summary;
    }

    fn add(&mut self, source: NodeIndex, target: NodeIndex, link: Link) {
        let has_room = |vertex: &NodeIndex| self.edges[*vertex].fan_out < MAX_FAN_OUT;
        let port = [source].into_iter().chain(self.edges[source].open_relay).find(has_room).unwrap_or_else(|| {
            let relay = self.add_vertex(None);
            self.edges.add_edge(source, relay, None);
            self.edges[source].open_relay = Some(relay);
            self.sum_up_targets(source);
            relay
        });
        self.edges[port].fan_out += 1;
        self.edges.add_edge(port, target, Some(link));
        self.sum_up_targets(port);
        self.sum_up_sources(target);
    }

    fn remove(&mut self, edge: EdgeIndex) {
        let Some((port, target)) = self.edges.edge_endpoints(edge) else { return };
        self.edges.remove_edge(edge);
        self.sum_up_targets(port);
        self.sum_up_sources(target);
        let vertex = &mut self.edges[port];
        vertex.fan_out -= 1;
        if vertex.node.is_none()
            && vertex.fan_out == 0
            && let Some(source) = self.edges.neighbors_directed(port, Incoming).next()
            && self.edges[source].open_relay != Some(port)
        {
            self.edges.remove_node(port);
            self.sum_up_targets(source);
        }
    }

    /// Removes a node's vertex and relays, and returns the nodes that it fed.
    fn remove_vertex(&mut self, vertex: NodeIndex) -> Vec<Id> {
        let inputs: Vec<_> = self.inputs(vertex).collect();
        for (edge, _) in inputs {
            self.remove(edge);
        }
        let (mut ports, mut targets) = (vec![vertex], Vec::new());
        while let Some(port) = ports.pop() {
            for next in self.edges.neighbors_directed(port, Outgoing) {
                match self.edges[next].node {
                    Some(target) => targets.push((next, target)),
                    None => ports.push(next),
                }
            }
            self.edges.remove_node(port);
        }
        for &(vertex, _) in &targets {
            self.sum_up_sources(vertex);
        }
        targets.into_iter().map(|(_, target)| target).collect()
    }
}

impl World {
    /// Feeds `target`'s attribute `to` from `source`'s attribute `from`, in place of any earlier link to it.
    /// A link keeps its source alive.
    pub fn link_attr(&mut self, target: Id, to: Attr, source: Id, from: Attr) {
        self.remove_link(target, |link| link.to == to);
        self.add_link(target, Link { source, from, to });
    }

    pub fn unlink_attr(&mut self, target: Id, to: Attr) {
        self.remove_link(target, |link| link.to == to);
    }

    /// Links to `source` if there is one and it has the attribute `from`, and unlinks otherwise.
    pub fn inherit(&mut self, target: Id, to: Attr, source: Option<Id>, from: Attr) {
        match source.filter(|&source| from == attr::NONE || self.attr(source, from).is_some()) {
            Some(source) => self.link_attr(target, to, source, from),
            None => self.unlink_attr(target, to),
        }
    }

    /// The node and the attribute that feed `target`'s attribute `to`.
    pub fn attr_link(&self, target: Id, to: Attr) -> Option<(Id, Attr)> {
        self.find_link(target, |link| link.to == to).map(|(_, link)| (link.source, link.from))
    }

    /// Each link into a node: its source, the source's attribute and the node's own.
    pub fn links_into(&self, target: Id) -> impl Iterator<Item = (Id, Attr, Attr)> {
        let vertex = self.objects.get(target).and_then(|object| object.node.vertex());
        let links = vertex.into_iter().flat_map(|vertex| self.graph.links.inputs(vertex));
        links.map(|(_, link)| (link.source, link.from, link.to))
    }

    /// Has `target` update after `source` whenever that one does.
    pub fn link_node(&mut self, target: Id, source: Id) {
        if source != target && self.find_link(target, |link| link.to == attr::NONE && link.source == source).is_none() {
            self.add_link(target, Link { source, from: attr::NONE, to: attr::NONE });
        }
    }

    pub fn unlink_node(&mut self, target: Id, source: Id) {
        self.remove_link(target, |link| link.to == attr::NONE && link.source == source);
    }

    fn find_link(&self, target: Id, matches: impl Fn(&Link) -> bool) -> Option<(EdgeIndex, Link)> {
        self.graph.links.inputs(self.objects.get(target)?.node.vertex()?).find(|(_, link)| matches(link))
    }

    fn add_link(&mut self, target: Id, link: Link) {
        if let (Some(from), Some(to)) = (self.vertex_for(link.source), self.vertex_for(target)) {
            self.graph.links.add(from, to, link);
            self.retain(target, [link.source]);
            self.mark_input_changed(target);
        }
    }

    fn remove_link(&mut self, target: Id, matches: impl Fn(&Link) -> bool) {
        if let Some((edge, link)) = self.find_link(target, matches) {
            self.graph.links.remove(edge);
            self.release(target, [link.source]);
            self.mark_input_changed(target);
        }
    }

    fn vertex_for(&mut self, id: Id) -> Option<NodeIndex> {
        let node = &mut self.objects.get_mut(id)?.node;
        if node.vertex().is_none() {
            node.vertex = self.graph.links.add_vertex(Some(id));
        }
        Some(node.vertex)
    }

    pub(crate) fn destroy_links(&mut self, id: Id) {
        let node = &mut self.objects[id].node;
        let Some(vertex) = node.vertex() else { return };
        node.vertex = NodeIndex::end();
        for target in self.graph.links.remove_vertex(vertex) {
            self.mark_input_changed(target);
        }
    }
}
