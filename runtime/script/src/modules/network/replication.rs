//! Ties `moai_net::replication` to the node graph below, and to `lua/moai/replication.lua` above.
//!
//! A step begins with owners' inputs on a server, and with snapshots' effects on a client. After a frame's steps the
//! server reads the nodes that the graph has updated, and no others.

use moai_net::replication::{KindId, Schema};
use moai_net::rpc::Value;

use super::authority::{run_inputs, take_snapshot};
use super::local_player::{deliver_local_events, update_local_player};
use super::replicas::{follow_snapshots, release_departed};
use crate::bind::prelude::*;
use crate::network::replication::{KindAttributes, Origin, Replication};

/// Runs before the input queue.
pub(crate) fn begin_replication_step(cx: &mut Cx, dt: f64) {
    update_local_player(cx);
    clear_foreign_entities(cx);
    release_departed(cx, cx.world.elapsed);
    match cx.network.replication.origin {
        Origin::Here => run_inputs(cx, dt),
        Origin::Server(..) => follow_snapshots(cx, dt),
    }
    deliver_local_events(cx);
}

/// Runs after a frame's steps, before what they have sent goes out.
pub(crate) fn end_replication_frame(cx: &mut Cx) {
    let network = &mut cx.network;
    if network.replication.kinds.all().is_empty() {
        return;
    }
    if network.origin() == Origin::Here {
        return take_snapshot(cx);
    }
    let now = network.now();
    let Replication { client, kinds, .. } = &mut network.replication;
    if let (Some(client), Some(endpoint)) = (client, network.session.as_mut().and_then(|s| s.endpoint.as_mut())) {
        client.send(now, kinds, endpoint.as_mut());
    }
}

/// Destroys the entities of a former role, or of a former connection.
pub(crate) fn clear_foreign_entities(cx: &mut Cx) {
    let origin = cx.network.origin();
    if std::mem::replace(&mut cx.network.replication.origin, origin) == origin {
        return;
    }
    release_departed(cx, f64::INFINITY);
    let mut links: Vec<_> = cx.network.replication.by_entity.values().copied().collect();
    links.sort_unstable_by_key(|link| link.entity);
    // First, because a callback may spawn an entity with the same ID as one of these.
    links.iter().for_each(|&link| cx.network.replication.unbind(link, &[], &[]));
    links.iter().for_each(|link| call_node_hook(cx, "destroy", link.node, |cx| _ = cx.push("disconnected")));
}

/// Calls one of the Lua module's hooks.
pub(crate) fn call_hook<const N: usize>(cx: &mut Cx, name: &str, push: impl FnOnce(&mut Cx)) -> Option<[Local; N]> {
    let hooks = cx.private(Private::REPLICATION_HOOKS);
    let hook = cx.get(hooks, name);
    cx.call(hook, push)
}

/// Calls a hook about a node, for its effect.
pub(crate) fn call_node_hook(cx: &mut Cx, name: &str, node: Id, push_rest: impl FnOnce(&mut Cx)) {
    cx.scope(|cx| {
        call_hook::<0>(cx, name, |cx| {
            cx.push(node);
            push_rest(cx);
        })
    });
}

/// Why an input is being run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    First,
    Replay,
    /// It is another player's last input, in place of the next one.
    Guess,
}

/// Runs a kind's `move`. Every input stands for one whole step, on both sides.
pub(crate) fn run_move(cx: &mut Cx, node: Id, input: &[Value], turn: Turn) {
    let dt = cx.pacer.step;
    call_node_hook(cx, "move", node, |cx| {
        cx.push(dt);
        cx.push(turn != Turn::First);
        input.iter().for_each(|value| _ = cx.push(value));
    });
}

pub(crate) fn attributes_of(cx: &Cx, kind: KindId) -> Rc<KindAttributes> {
    cx.network.replication.attributes[kind].clone()
}

pub(crate) fn schema_of(cx: &Cx, kind: KindId) -> Rc<Schema> {
    cx.network.replication.kinds.all()[kind].clone()
}
