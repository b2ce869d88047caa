//! The replicated entities of this side, and the nodes that stand for them.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Instant;

use moai_net::replication::{Client, EntityId, EntityKey, KindId, Kinds, LinkQuality, Server, SnapshotCounters, View};
use moai_net::{Event, PeerId, Role, verbs};
use moai_sim::Id;
use moai_sim::graph::Attr;
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::SecondaryMap;

use super::Network;

/// An entity, and the node that stands for it. The Lua module keeps that alive.
#[derive(Clone, Copy)]
pub(crate) struct EntityLink {
    pub(crate) entity: EntityId,
    /// Null on a client.
    pub(crate) key: EntityKey,
    pub(crate) node: Id,
    pub(crate) kind: KindId,
    /// The node or its parent, if the kind has a body.
    pub(crate) body: Option<Id>,
    /// On the server, it is attached to another entity. So its place is sent as one within its parent.
    pub(crate) is_attached: bool,
}

/// Where the entities come from. When that changes, they are all destroyed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Here,
    /// A server, named by the number of the session and the generation of the connection.
    Server(u32, Option<u64>),
}

/// Where a kind's attributes are on its nodes.
pub(crate) struct KindAttributes {
    /// What the server reads.
    pub(crate) sources: Vec<Attr>,
    /// What a client writes. Its node has no parent, so a place in the world is a local one there.
    pub(crate) targets: Vec<Attr>,
}

#[derive(Default)]
pub(crate) struct Replication {
    pub(crate) kinds: Kinds,
    /// By kind.
    pub(crate) attributes: Vec<Rc<KindAttributes>>,
    pub(crate) origin: Origin,
    pub(crate) by_entity: FxHashMap<EntityId, EntityLink>,
    /// Not hashed, so that entities at rest do not scatter those that move.
    pub(crate) by_node: SecondaryMap<Id, EntityLink>,

    pub(crate) server: Server,
    /// Each client's view, with the node that it follows. The Lua module keeps that node alive.
    pub(crate) views: BTreeMap<PeerId, (Option<Id>, View)>,
    /// While an owner's input is being run, the owner and the time that it was showing.
    pub(crate) mover: Option<(PeerId, f64)>,

    pub(crate) client: Option<Client>,
    /// Replicas that have just been destroyed, each with the time until which a message may still name it.
    pub(crate) departed: VecDeque<(f64, EntityLink)>,
    /// A message from the server is being given to the local player, for whom `departed` counts too.
    pub(crate) is_delivering_locally: bool,
    /// Dynamic bodies that the client has made kinematic, because it does not predict them.
    pub(crate) held_bodies: FxHashSet<Id>,
    pub(crate) is_replaying: bool,
}

impl Replication {
    /// Handles one of the endpoint's events, and returns whether it was a replication message.
    pub(crate) fn observe(&mut self, now: Instant, role: Role, event: &Event) -> Result<bool, String> {
        match (role, event) {
            (Role::Server, &Event::Connected { peer }) => self.server.join(now, peer),
            (Role::Client, &Event::Connected { peer }) => self.client = Some(Client::new(peer)),
            (Role::Server, &Event::Disconnected { peer: Some(peer), .. }) => {
                self.server.leave(peer);
                self.views.remove(&peer);
            }
            (_, &Event::Message { peer, verb, ref payload, .. }) if verbs::REPLICATION.contains(&verb) => {
                let outcome = match &mut self.client {
                    Some(client) => client.receive(now, &self.kinds, verb, payload),
                    None => self.server.receive(peer, verb, payload),
                };
                return outcome.map(|()| true).map_err(|problem| format!("verb {verb:#04x}: {problem}"));
            }
            _ => {}
        }
        Ok(false)
    }

    pub(crate) fn end_session(&mut self) {
        self.client = None;
        self.server.counters = SnapshotCounters::default();
    }

    pub(crate) fn counters(&self) -> SnapshotCounters {
        self.client.as_ref().map_or(self.server.counters, |client| client.counters)
    }

    pub(crate) fn quality(&self) -> LinkQuality {
        self.client.as_ref().map_or_else(|| self.server.quality(), Client::quality)
    }

    pub(crate) fn entity_count(&self) -> usize {
        self.by_entity.len()
    }

    /// In seconds, on a client that has had a snapshot.
    pub(crate) fn delay(&self) -> Option<f64> {
        self.client.as_ref()?.delay()
    }

    pub(crate) fn bind(&mut self, link: EntityLink) {
        self.by_entity.insert(link.entity, link);
        self.by_node.insert(link.node, link);
    }

    /// On the server, `values` are the entity's last attributes, and `reason` is what its clients are told.
    pub(crate) fn unbind(&mut self, link: EntityLink, values: &[f64], reason: &[u8]) {
        if self.by_entity.remove(&link.entity).is_some() {
            self.by_node.remove(link.node);
            link.body.iter().for_each(|body| _ = self.held_bodies.remove(body));
            self.server.despawn(link.entity, values, reason);
        }
    }
}

impl Network {
    pub(crate) fn origin(&self) -> Origin {
        let generation = self.replication.client.as_ref().map(|client| client.server().generation());
        match &self.session {
            Some(session) if session.role == Role::Client => Origin::Server(self.sessions_opened, generation),
            _ => Origin::Here,
        }
    }
}
