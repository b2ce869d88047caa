//! Ties `moai_net::replication` to the node graph below, and to `lua/moai/replication.lua` above.
//!
//! A step begins with owners' inputs on a server, and with snapshots' effects on a client. After a frame's steps the
//! server reads the nodes that the graph has updated, and no others.

mod authority;
mod definition;
mod mentions;
mod native;
mod replicas;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Instant;

use moai_net::replication::{Client, EntityId, EntityKey, KindId, Kinds, Server, SnapshotCounters, View};
use moai_net::rpc::Value;
use moai_net::{Event, PeerId, Role, verbs};
use moai_sim::Id;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use self::definition::Channels;
pub(super) use self::mentions::mentions_entities;
pub(super) use self::native::ReplicationNative;
use super::Network;
use crate::vm::{Cx, Local};

/// An entity, and the node that stands for it. The Lua module keeps that alive.
#[derive(Clone, Copy)]
struct Bond {
    entity: EntityId,
    /// Null on a client.
    key: EntityKey,
    node: Id,
    kind: KindId,
}

/// Whose entities there are. They all go when that changes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Origin {
    #[default]
    Here,
    /// By the number of the session, and the generation of its connection.
    Server(u32, Option<u64>),
}

#[derive(Default)]
pub(super) struct Replication {
    kinds: Kinds,
    /// By kind.
    channels: Vec<Rc<Channels>>,
    origin: Origin,
    by_entity: FxHashMap<EntityId, Bond>,
    /// Not hashed, so that entities at rest do not scatter those that move.
    by_node: SecondaryMap<Id, Bond>,

    server: Server,
    /// Each with the node that it follows, which the Lua module keeps alive.
    views: BTreeMap<PeerId, (Option<Id>, View)>,
    /// While an owner's input is being run, the owner and the time that it was showing.
    mover: Option<(PeerId, f64)>,

    client: Option<Client>,
    /// Replicas that have just gone, which a message on its way may still name, with when they are let go.
    departed: VecDeque<(f64, Bond)>,
}

impl Replication {
    /// Looks at each of the endpoint's events, and says whether it was one of replication's own messages.
    pub(super) fn observe(&mut self, now: Instant, role: Role, event: &Event) -> Result<bool, String> {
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

    pub(super) fn end_session(&mut self) {
        self.client = None;
        self.server.counters = SnapshotCounters::default();
    }

    pub(super) fn counters(&self) -> SnapshotCounters {
        self.client.as_ref().map_or(self.server.counters, |client| client.counters)
    }

    pub(super) fn entity_count(&self) -> usize {
        self.by_entity.len()
    }

    /// In seconds, on a client that has had a snapshot.
    pub(super) fn delay(&self) -> Option<f64> {
        self.client.as_ref()?.delay()
    }

    fn bind(&mut self, bond: Bond) {
        self.by_entity.insert(bond.entity, bond);
        self.by_node.insert(bond.node, bond);
    }

    fn unbind(&mut self, bond: Bond) {
        if self.by_entity.remove(&bond.entity).is_some() {
            self.by_node.remove(bond.node);
            self.server.despawn(bond.entity);
        }
    }
}

impl Network {
    fn origin(&self) -> Origin {
        let generation = self.replication.client.as_ref().map(|client| client.server().generation());
        match &self.session {
            Some(session) if session.role == Role::Client => Origin::Server(self.sessions_opened, generation),
            _ => Origin::Here,
        }
    }
}

impl Cx {
    /// Runs before the input queue.
    pub(crate) fn begin_replication_step(&mut self, dt: f64) {
        self.clear_foreign_entities();
        match self.network.replication.origin {
            Origin::Here => self.run_inputs(dt),
            Origin::Server(..) => self.follow_snapshots(dt),
        }
    }

    /// Runs after a frame's steps, before what they have sent goes out.
    pub(crate) fn end_replication_frame(&mut self) {
        let network = &mut self.network;
        if network.replication.kinds.all().is_empty() {
            return;
        }
        if network.origin() == Origin::Here {
            return self.take_snapshot();
        }
        let now = network.now();
        let Replication { client, kinds, .. } = &mut network.replication;
        if let (Some(client), Some(endpoint)) = (client, network.session.as_mut().and_then(|s| s.endpoint.as_mut())) {
            client.send(now, kinds, endpoint.as_mut());
        }
    }

    /// Destroys the entities of a former role, or of a former connection.
    fn clear_foreign_entities(&mut self) {
        let origin = self.network.origin();
        if std::mem::replace(&mut self.network.replication.origin, origin) == origin {
            return;
        }
        self.release_departed(f64::INFINITY);
        let mut bonds: Vec<_> = self.network.replication.by_entity.values().copied().collect();
        bonds.sort_unstable_by_key(|bond| bond.entity);
        // First, because a callback may spawn an entity with the same ID as one of these.
        bonds.iter().for_each(|&bond| self.network.replication.unbind(bond));
        bonds.iter().for_each(|bond| self.tell("destroy", bond.node, |_| {}));
    }

    /// Calls one of the Lua module's hooks.
    fn call_hook<const N: usize>(&mut self, name: &str, push: impl FnOnce(&mut Self)) -> Option<[Local; N]> {
        let hooks = self.private("replicationHooks");
        let hook = self.get(hooks, name);
        self.call(hook, push)
    }

    /// Calls a hook about a node, for its effect.
    fn tell(&mut self, name: &str, node: Id, push_rest: impl FnOnce(&mut Self)) {
        self.scope(|cx| {
            cx.call_hook::<0>(name, |cx| {
                cx.push(node);
                push_rest(cx);
            })
        });
    }

    /// Runs a kind's `move`. Every input stands for one whole step, on both sides.
    fn run_move(&mut self, node: Id, input: &[Value], is_replay: bool) {
        let dt = self.pacer.step;
        self.tell("move", node, |cx| {
            cx.push(dt);
            cx.push(is_replay);
            input.iter().for_each(|value| _ = cx.push(value));
        });
    }

    fn channels(&self, kind: KindId) -> Rc<Channels> {
        self.network.replication.channels[kind].clone()
    }
}
