//! A client's part: nodes that follow the server's, and those that it predicts.

use moai_net::replication::{BODY_ATTRIBUTES, Changes, Client, ClientEvent, EntityId, EntityKey, KindId};
use moai_net::rpc::Value;

use super::bodies::{body_of, find_body, motion_in, pose_body, predict_bodies};
use super::collections::push_extra_changes;
use super::definition::{read_attrs, write_attrs};
use super::replication::{Turn, attributes_of, call_hook, call_node_hook, run_move, schema_of};
use crate::bind::prelude::*;
use crate::network::replication::{EntityLink, Replication};

/// For this many seconds after a replica has gone, an RPC can still name it.
const KEEP_DEPARTED_SECONDS: f64 = 2.0;

pub(crate) fn follow_snapshots(cx: &mut Cx, dt: f64) {
    let state = &mut **cx;
    let Replication { client: Some(client), by_entity, attributes, .. } = &mut state.network.replication else {
        return;
    };
    let mut bodies = Vec::new();
    client.advance(dt);
    client.pose(dt, |entity, values, is_predicted| {
        if let Some(link) = by_entity.get(&entity) {
            write_attrs(&mut state.world, link.node, &attributes[link.kind].targets, values);
            bodies.extend(link.body.map(|_| (*link, motion_in(values), is_predicted)));
        }
    });
    bodies.into_iter().for_each(|(link, motion, is_predicted)| pose_body(cx, &link, motion, is_predicted));
    let mut has_changed = false;
    while let Some(event) = cx.network.replication.client.as_mut().and_then(Client::poll) {
        apply_event(cx, event);
        has_changed = true;
    }
    if has_changed {
        cx.scope(|cx| call_hook::<0>(cx, "runCallbacks", |_| {}));
    }
    predict_bodies(cx);
}

/// Applies an event to its node. An entity whose `create` has failed has no node, so its events are ignored.
fn apply_event(cx: &mut Cx, event: ClientEvent) -> Option<()> {
    let link = |cx: &Cx, entity| cx.network.replication.by_entity.get(&entity).copied();
    match event {
        ClientEvent::Spawned { entity, kind, values } => cx.scope(|cx| create_replica(cx, entity, kind, &values))?,
        ClientEvent::Changed { entity, changes } => {
            let link = link(cx, entity)?;
            let fields = changes.fields.iter().map(|(index, value)| (*index, value));
            pass_changes(cx, "change", &link, fields, &changes);
        }
        ClientEvent::Despawned { entity, reason } => {
            // The callbacks of its last changes come while it is still an entity.
            cx.scope(|cx| call_hook::<0>(cx, "runCallbacks", |_| {}));
            let link = link(cx, entity)?;
            cx.network.replication.unbind(link, &[], &[]);
            keep_departed(cx, link);
            let reason = reason.map_or("hidden".into(), |reason| moai_net::printable(&reason));
            call_node_hook(cx, "destroy", link.node, |cx| _ = (!reason.is_empty()).then(|| cx.push(reason.as_str())));
        }
        ClientEvent::Corrected { entity, values, state, changes, inputs } => {
            let link = link(cx, entity)?;
            roll_back_state(cx, &link, &state, &changes);
            cx.network.replication.is_replaying = true;
            run_predicted(cx, link, &values, &inputs, Turn::Replay);
            cx.network.replication.is_replaying = false;
            call_node_hook(cx, "endReplay", link.node, |_| {});
        }
    }
    Some(())
}

/// Gives a predicted entity the server's state, in place of what the client has made of it.
pub(crate) fn roll_back_state(cx: &mut Cx, link: &EntityLink, state: &[Value], changes: &Changes) {
    pass_changes(cx, "rollBack", link, state.iter().enumerate(), changes);
}

fn pass_changes<'a>(
    cx: &mut Cx,
    hook: &str,
    link: &EntityLink,
    fields: impl Iterator<Item = (usize, &'a Value)>,
    changes: &Changes,
) {
    let schema = schema_of(cx, link.kind);
    call_node_hook(cx, hook, link.node, |cx| {
        push_extra_changes(cx, &schema, changes);
        fields.for_each(|(index, value)| _ = (cx.push(index + 1), cx.push(value)));
    });
}

fn create_replica(cx: &mut Cx, entity: EntityId, kind: KindId, values: &[f64]) -> Option<()> {
    let origin = cx.network.replication.origin;
    let [object] = call_hook(cx, "create", |cx| _ = (cx.push(kind + 1), cx.push(entity as f64)))?;
    let node = cx.id(object)?;
    if origin != cx.network.replication.origin {
        call_node_hook(cx, "destroy", node, |cx| _ = cx.push("disconnected"));
        return None;
    }
    let body = find_body(&cx.world, node).filter(|_| schema_of(cx, kind).has_body).map(|body| body.id());
    let link = EntityLink { entity, key: EntityKey::default(), node, kind, body, is_attached: false };
    cx.network.replication.bind(link);
    let attributes = attributes_of(cx, kind);
    write_attrs(&mut cx.world, node, &attributes.targets, values);
    pose_body(cx, &link, motion_in(values), false);
    Some(())
}

/// Runs an input at once, and says whether the entity is ours to predict.
pub(crate) fn predict(cx: &mut Cx, link: EntityLink, input: Vec<Value>) -> bool {
    let step = body_of(&cx.world, &link).map_or(0, |body| body.space().steps());
    let client = cx.network.replication.client.as_mut();
    let Some(values) = client.and_then(|client| client.steer(link.entity, input.clone(), step)) else { return false };
    run_predicted(cx, link, &values, &[input], Turn::First);
    true
}

/// Runs inputs from the attributes `from`. The node's own attributes include smoothing, which `move` must not see.
fn run_predicted(cx: &mut Cx, link: EntityLink, from: &[f64], inputs: &[Vec<Value>], turn: Turn) {
    let EntityLink { entity, node, kind, body, .. } = link;
    let targets = &attributes_of(cx, kind).targets;
    write_attrs(&mut cx.world, node, targets, from);
    inputs.iter().for_each(|input| run_move(cx, node, input, turn));
    let mut values = read_attrs(&cx.world, node, targets);
    values.resize(values.len() + body.map_or(0, |_| BODY_ATTRIBUTES), 0.0);
    match &mut cx.network.replication.client {
        Some(client) if turn == Turn::Replay => client.replayed(entity, &mut values),
        Some(client) => client.moved(entity, &mut values),
        None => {}
    }
    write_attrs(&mut cx.world, node, targets, &values);
}

/// Keeps the node of an entity that has gone, for the messages about it that are on their way.
pub(crate) fn keep_departed(cx: &mut Cx, link: EntityLink) {
    let (anchor, until) = (cx.singletons.anchor, cx.world.elapsed + KEEP_DEPARTED_SECONDS);
    cx.network.replication.departed.push_back((until, link));
    cx.world.retain(anchor, [link.node]);
}

pub(crate) fn release_departed(cx: &mut Cx, now: f64) {
    while let Some(&(_, link)) = cx.network.replication.departed.front().filter(|&&(until, _)| until <= now) {
        cx.network.replication.departed.pop_front();
        let anchor = cx.singletons.anchor;
        cx.world.release(anchor, [link.node]);
    }
}
