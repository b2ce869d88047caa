//! The server's side of replication, which an offline game also runs.

use std::time::Instant;

use moai_net::replication::{EntityId, Kinds, Move, Server, SnapshotSource, View, replicate};
use moai_net::rpc::Value;
use moai_net::{Endpoint, PeerId};

use super::bodies::motion_in;
use super::definition::{Numbers, read_entity};
use super::local_player::conceal_unseen_entities;
use super::replicas::keep_departed;
use super::replication::{Turn, attributes_of, run_move};
use super::visibility::{rule_allows, will_show};
use crate::bind::prelude::*;
use crate::network::Network;
use crate::network::replication::{EntityLink, Replication};
use crate::network::session::Session;
use crate::network::settings::{Protocol, ReplicationMode};

fn endpoint(session: &mut Option<Session>) -> Option<&mut dyn Endpoint> {
    Some(session.as_mut()?.endpoint.as_mut()?.as_mut())
}

/// Returns the view, centred on the present position of its node.
pub(crate) fn centered(world: &World, center: Option<Id>, view: View) -> View {
    let coordinate = |axis| center.and_then(|node| world.number_attr(node, attr::WORLD_X_LOC.offset(axis)));
    View { center: [0, 1, 2].map(|axis| coordinate(axis).unwrap_or(0.0)), ..view }
}

pub(crate) fn run_inputs(cx: &mut Cx, dt: f64) {
    for Move { entity, input, peer, drawn } in cx.network.replication.server.advance(dt) {
        let Some(&link) = cx.network.replication.by_entity.get(&entity) else { continue };
        cx.network.replication.mover = Some((peer, drawn));
        run_input(cx, link, &input);
        cx.network.replication.mover = None;
    }
}

pub(crate) fn run_input(cx: &mut Cx, link: EntityLink, input: &[Value]) {
    if link.body.is_some() {
        cx.network.replication.server.share_input(link.entity, input);
    }
    run_move(cx, link.node, input, Turn::First);
}

/// Ends an entity. Its clients get its last changes, unless its visibility rule now hides it from them.
pub(crate) fn despawn(cx: &mut Cx, link: EntityLink, reason: &[u8]) {
    for peer in cx.network.replication.server.peers_to_check(link.entity) {
        let is_visible = will_show(cx, peer, link.entity);
        cx.network.replication.server.set_visible_at_end(peer, link.entity, is_visible);
    }
    let mut values = Numbers::new();
    read_entity(&cx.world, &link, &attributes_of(cx, link.kind), &mut values);
    cx.network.replication.unbind(link, &values, reason);
    if cx.network.local_peer().is_some() {
        keep_departed(cx, link);
    }
}

/// Takes a snapshot and sends it, if one is due.
pub(crate) fn take_snapshot(cx: &mut Cx) {
    let Network { session, replication: Replication { server, .. }, .. } = &mut cx.network;
    if let Some(Session { settings, .. }) = session {
        server.settings.snapshot_rate = settings.snapshot_rate.unwrap_or(server.settings.snapshot_rate);
        server.settings.is_full = settings.replication == Some(ReplicationMode::Full);
    }
    let has_taken = replicate(&mut ScriptGame(cx));
    conceal_unseen_entities(cx, has_taken);
}

/// Gives the replication server the nodes and the visibility rules of the running game.
struct ScriptGame<'a>(&'a mut Cx);

impl SnapshotSource for ScriptGame<'_> {
    fn parts(&mut self) -> (&mut Server, &Kinds, Option<&mut dyn Endpoint>) {
        let Network { session, replication, .. } = &mut self.0.network;
        (&mut replication.server, &replication.kinds, endpoint(session))
    }

    fn now(&mut self) -> Instant {
        self.0.network.now()
    }

    fn capture(&mut self) {
        let state = &mut **self.0;
        let (world, Replication { server, attributes, by_node, views, .. }) =
            (&mut state.world, &mut state.network.replication);
        let mut values = Numbers::new();
        for node in world.take_reported_nodes() {
            if let Some(link) = by_node.get(node) {
                values.clear();
                read_entity(world, link, &attributes[link.kind], &mut values);
                server.capture(link.key, &values);
                world.report_next_update(node);
                // A body can stop without moving, and the graph would not report that.
                if link.body.is_some() && motion_in(&values)[1] != Vec3::ZERO {
                    world.mark(node);
                }
            }
        }
        views.iter().for_each(|(&peer, &(center, view))| server.set_view(peer, centered(world, center, view)));
    }

    fn is_visible(&mut self, peer: PeerId, entity: EntityId) -> bool {
        rule_allows(self.0, peer, entity)
    }

    fn report_fault(&mut self, now: Instant, peer: PeerId, problem: String) {
        let is_moksha = self.0.network.session.as_ref().is_some_and(|session| session.protocol() == Protocol::Moksha);
        let problem = if is_moksha { "moksha's protocol carries no entities".into() } else { problem };
        let text = self.0.network.fault_log.pass(now, format!("client {}: {problem}", peer.client_id()));
        text.iter().for_each(|text| self.0.log.status(text));
    }
}
