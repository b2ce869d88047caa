//! The edges of the graph.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::{DefaultIx, EdgeIndex, NodeIndex, StableDiGraph, WalkNeighbors};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{Attr, attr};
use crate::{Id, World};

/// petgraph removes an edge by searching the lists at both ends, so emptying a large parent would take quadratic time.
/// A node with more edges than this gets helper vertices, each with at most this many edges. A relay vertex holds
/// outgoing links, and an inlet vertex holds incoming links.
pub(crate) const MAX_DEGREE: usize = 64;

/// Identifies a link among those of its target: by the target attribute, or by the source if there is none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Attr(Attr),
    Node(Id),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) source: Id,
    pub(crate) from: Attr,
    pub(crate) to: Attr,
}

#[derive(Default)]
pub(crate) struct Vertex {
    /// `None` for a relay or an inlet.
    pub(crate) node: Option<Id>,
    fan_out: u32,
    /// The relay that takes this node's next link.
    pub(super) open_relay: Option<NodeIndex>,
    /// These two fields summarise the edges, so that a step need not follow edges in an ordinary hierarchy.
    pub(crate) sources: Sources,
    pub(crate) targets: Targets,
}

/// A summary of a node's sources, for the fast update of a node that has only moved.
#[derive(Clone, Copy, Default)]
pub(crate) enum Sources {
    #[default]
    None,
    /// The node inherits this parent's transform, and perhaps its colour and visibility, but nothing else.
    Parent(Id),
    Other,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Targets {
    #[default]
    None,
    One(NodeIndex),
    Several,
}

impl Link {
    fn key(&self) -> Key {
        if self.to == attr::NONE { Key::Node(self.source) } else { Key::Attr(self.to) }
    }

    /// Returns whether the link passes on colour or visibility. A change to those sets `FULL_UPDATE` on the target.
    pub(crate) fn is_style(&self) -> bool {
        matches!(
            (self.from, self.to),
            (attr::COLOR_TRAIT, attr::INHERIT_COLOR) | (attr::VISIBLE, attr::INHERIT_VISIBLE)
        )
    }

    pub(crate) fn is_parent(&self) -> bool {
        (self.from, self.to) == (attr::TRANSFORM_TRAIT, attr::INHERIT_TRANSFORM)
    }
}

/// The index of a target that has inlet vertices.
struct Inlets {
    /// The inlet that takes the next link.
    open: NodeIndex,
    /// All the links of the target.
    edges: FxHashMap<Key, EdgeIndex>,
}

#[derive(Default)]
pub(crate) struct Links {
    /// The edge from a node to one of its relays has no weight, nor has the edge from an inlet to its node.
    pub(crate) edges: StableDiGraph<Vertex, Option<Link>>,
    inlets: FxHashMap<NodeIndex, Inlets>,
}

/// Walks a node's links, newest first, and borrows nothing between them.
pub(crate) struct Inputs {
    direct: WalkNeighbors<DefaultIx>,
    inlet: Option<WalkNeighbors<DefaultIx>>,
}

impl Inputs {
    #[inline]
    pub(crate) fn of(links: &Links, vertex: NodeIndex) -> Self {
        Self { direct: links.edges.neighbors_directed(vertex, Incoming).detach(), inlet: None }
    }

    #[inline]
    pub(crate) fn next(&mut self, Links { edges, .. }: &Links) -> Option<(EdgeIndex, Link)> {
        loop {
            let within_inlet = self.inlet.as_mut().and_then(|inlet| inlet.next(edges));
            let (edge, start) = within_inlet.or_else(|| self.direct.next(edges))?;
            match edges[edge] {
                Some(link) => return Some((edge, link)),
                None => self.inlet = Some(edges.neighbors_directed(start, Incoming).detach()),
            }
        }
    }
}

impl Links {
    #[inline]
    pub(crate) fn inputs(&self, vertex: NodeIndex) -> impl Iterator<Item = (EdgeIndex, Link)> {
        let mut inputs = Inputs::of(self, vertex);
        std::iter::from_fn(move || inputs.next(self))
    }

    fn find(&self, target: NodeIndex, key: Key) -> Option<(EdgeIndex, Link)> {
        let Some(inlets) = self.inlets.get(&target) else {
            return self.inputs(target).find(|(_, link)| link.key() == key);
        };
        let edge = *inlets.edges.get(&key)?;
        Some((edge, self.edges[edge]?))
    }

    fn add_vertex(&mut self, node: Option<Id>) -> NodeIndex {
        self.edges.add_node(Vertex { node, ..Vertex::default() })
    }

    fn summarise_sources(&mut self, vertex: NodeIndex) {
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

    fn summarise_targets(&mut self, vertex: NodeIndex) {
        let mut targets = self.edges.neighbors(vertex);
        let summary = match targets.next() {
            None => Targets::None,
            Some(first) if targets.all(|target| target == first) => Targets::One(first),
            Some(_) => Targets::Several,
        };
        self.edges[vertex].targets = summary;
    }

    fn add(&mut self, source: NodeIndex, target: NodeIndex, link: Link) {
        let has_room = |vertex: &NodeIndex| (self.edges[*vertex].fan_out as usize) < MAX_DEGREE;
        let port = [source].into_iter().chain(self.edges[source].open_relay).find(has_room).unwrap_or_else(|| {
            let relay = self.add_vertex(None);
            self.edges.add_edge(source, relay, None);
            self.edges[source].open_relay = Some(relay);
            self.summarise_targets(source);
            relay
        });
        self.edges[port].fan_out += 1;
        let end = self.end_for_link(target);
        let edge = self.edges.add_edge(port, end, Some(link));
        if let Some(inlets) = self.inlets.get_mut(&target) {
            inlets.edges.insert(link.key(), edge);
        }
        self.summarise_targets(port);
        self.summarise_sources(target);
    }

    /// The vertex at which a target's next link ends: its own, or an inlet.
    fn end_for_link(&mut self, target: NodeIndex) -> NodeIndex {
        let open = self.inlets.get(&target).map_or(target, |inlets| inlets.open);
        if self.edges.neighbors_directed(open, Incoming).count() < MAX_DEGREE {
            return open;
        }
        let edges = match self.inlets.remove(&target) {
            Some(inlets) => inlets.edges,
            None => self.inputs(target).map(|(edge, link)| (link.key(), edge)).collect(),
        };
        let open = self.add_vertex(None);
        self.edges.add_edge(open, target, None);
        self.summarise_targets(open);
        self.inlets.insert(target, Inlets { open, edges });
        open
    }

    /// The vertex of the node that a link feeds, given the vertex at which the link ends.
    fn target_at(&self, end: NodeIndex) -> NodeIndex {
        match self.edges[end] {
            Vertex { node: None, targets: Targets::One(target), .. } => target,
            _ => end,
        }
    }

    /// Brings a target up to date after the edge of one of its links has been removed.
    fn forget_input(&mut self, target: NodeIndex, end: NodeIndex, link: Link) {
        if let Some(inlets) = self.inlets.get_mut(&target) {
            inlets.edges.remove(&link.key());
            if end != target && end != inlets.open && self.edges.neighbors_directed(end, Incoming).next().is_none() {
                self.edges.remove_node(end);
            }
        }
        self.summarise_sources(target);
    }

    fn remove(&mut self, edge: EdgeIndex) {
        let (Some((port, end)), Some(link)) = (self.edges.edge_endpoints(edge), self.edges.remove_edge(edge).flatten())
        else {
            return;
        };
        self.summarise_targets(port);
        self.forget_input(self.target_at(end), end, link);
        let vertex = &mut self.edges[port];
        vertex.fan_out -= 1;
        if vertex.node.is_none()
            && vertex.fan_out == 0
            && let Some(source) = self.edges.neighbors_directed(port, Incoming).next()
            && self.edges[source].open_relay != Some(port)
        {
            self.edges.remove_node(port);
            self.summarise_targets(source);
        }
    }

    /// Removes a node's vertex, relays and inlets, and returns the nodes that it fed.
    fn remove_vertex(&mut self, vertex: NodeIndex) -> Vec<Id> {
        let inputs: Vec<_> = self.inputs(vertex).collect();
        for (edge, _) in inputs {
            self.remove(edge);
        }
        if let Some(inlets) = self.inlets.remove(&vertex) {
            self.edges.remove_node(inlets.open);
        }
        let (mut ports, mut outputs) = (vec![vertex], Vec::new());
        while let Some(port) = ports.pop() {
            for edge in self.edges.edges_directed(port, Outgoing) {
                match *edge.weight() {
                    Some(link) => outputs.push((self.target_at(edge.target()), edge.target(), link)),
                    None => ports.push(edge.target()),
                }
            }
            self.edges.remove_node(port);
        }
        for &(target, end, link) in &outputs {
            self.forget_input(target, end, link);
        }
        outputs.into_iter().filter_map(|(target, ..)| self.edges[target].node).collect()
    }
}

impl World {
    /// Feeds `target`'s attribute `to` from `source`'s attribute `from`, in place of any earlier link to it.
    /// A link keeps its source alive.
    pub fn link_attr(&mut self, target: Id, to: Attr, source: Id, from: Attr) {
        let link = Link { source, from, to };
        self.remove_link(target, link.key());
        self.add_link(target, link);
    }

    pub fn unlink_attr(&mut self, target: Id, to: Attr) {
        self.remove_link(target, Key::Attr(to));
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
        self.find_link(target, Key::Attr(to)).map(|(_, link)| (link.source, link.from))
    }

    /// Each link into a node: its source, the source's attribute and the node's own.
    pub fn links_into(&self, target: Id) -> impl Iterator<Item = (Id, Attr, Attr)> {
        let vertex = self.objects.get(target).and_then(|object| object.node.vertex());
        let links = vertex.into_iter().flat_map(|vertex| self.graph.links.inputs(vertex));
        links.map(|(_, link)| (link.source, link.from, link.to))
    }

    /// Returns a node's children in the hierarchy of transforms, their children and so on, each after its parent. It
    /// leaves out the nodes that `include` refuses, with all that is below them.
    pub fn descendants(&self, id: Id, include: impl Fn(Id) -> bool) -> Vec<Id> {
        let (links, mut found) = (&self.graph.links, Vec::new());
        let vertex_of = |id| self.objects.get(id).and_then(|object| object.node.vertex());
        let mut ports: Vec<_> = vertex_of(id).into_iter().collect();
        while let Some(port) = ports.pop() {
            for edge in links.edges.edges_directed(port, Outgoing) {
                let Some(link) = *edge.weight() else {
                    ports.extend(Some(edge.target()).filter(|&relay| links.edges[relay].node.is_none()));
                    continue;
                };
                // A node has one parent, so only a cycle through the first node could lead to a node twice.
                let child = links.edges[links.target_at(edge.target())].node;
                if let Some(child) = child.filter(|&child| link.is_parent() && child != id && include(child)) {
                    found.push(child);
                    ports.extend(vertex_of(child));
                }
            }
        }
        found
    }

    /// Makes `target` update after each update of `source`.
    pub fn link_node(&mut self, target: Id, source: Id) {
        if source != target && self.find_link(target, Key::Node(source)).is_none() {
            self.add_link(target, Link { source, from: attr::NONE, to: attr::NONE });
        }
    }

    pub fn unlink_node(&mut self, target: Id, source: Id) {
        self.remove_link(target, Key::Node(source));
    }

    fn find_link(&self, target: Id, key: Key) -> Option<(EdgeIndex, Link)> {
        self.graph.links.find(self.objects.get(target)?.node.vertex()?, key)
    }

    fn add_link(&mut self, target: Id, link: Link) {
        self.note_new_dependant(link.source);
        if let (Some(from), Some(to)) = (self.vertex_for(link.source), self.vertex_for(target)) {
            self.graph.links.add(from, to, link);
            self.retain(target, [link.source]);
            self.mark_input_changed(target);
        }
    }

    fn remove_link(&mut self, target: Id, key: Key) {
        if let Some((edge, link)) = self.find_link(target, key) {
            self.graph.links.remove(edge);
            if let Some(clean) = self.graph.clean_targets.get_mut(&link.source) {
                clean.remove(&target);
            }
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
