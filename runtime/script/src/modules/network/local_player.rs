//! The local player's joining and leaving, its RPCs, and the hiding of the entities that it does not see.

use moai_net::replication::EntityId;
use moai_net::rpc::{self, Value};
use moai_net::{PeerId, Reason, Role};

use super::delivery::deliver_or_defer;
use super::native::error;
use super::visibility::will_show;
use crate::bind::prelude::*;
use crate::network::event::{ScriptEvent, number, text};
use crate::network::local_player::{LOCAL_KEY, Presence};

/// Its key, its ID and its address.
fn identity() -> [Value; 3] {
    [number(LOCAL_KEY), number(0u32), text("local")]
}

/// Lets the local player ask to join, or leave, as the role and the options call for.
pub(crate) fn update_local_player(cx: &mut Cx) {
    match (cx.network.local.presence, cx.network.wants_local_player()) {
        (Presence::Absent, true) => {
            cx.network.local.presence = Presence::Outside;
            let token = Value::String(cx.network.configured.token.clone().unwrap_or_default());
            deliver_or_defer(cx, ScriptEvent::new("request", identity().into_iter().chain([token])));
        }
        (Presence::Outside | Presence::Joined, false) => {
            dismiss(cx, "");
            deliver_local_events(cx);
            cx.network.local.presence = Presence::Absent;
        }
        _ => {}
    }
}

/// Returns false if the local player is no longer asking to join.
pub(crate) fn admit(cx: &mut Cx) -> bool {
    let is_asking = cx.network.local.presence == Presence::Outside;
    if is_asking {
        let network = &mut cx.network;
        network.local.presence = Presence::Joined;
        // The time is never used, because the local player is sent nothing.
        network.replication.server.join(std::time::Instant::now(), PeerId::LOCAL);
        network.local.undecided = network.replication.by_entity.keys().copied().collect();
        network.local.undecided.sort_unstable();
        network.local.events.push_back((ScriptEvent::new("connect", identity()), false));
    }
    is_asking
}

pub(crate) fn dismiss(cx: &mut Cx, detail: &str) {
    let network = &mut cx.network;
    if network.local.presence != Presence::Joined {
        return;
    }
    network.local.presence = Presence::Outside;
    network.local.undecided.clear();
    network.replication.server.leave(PeerId::LOCAL);
    network.replication.views.remove(&PeerId::LOCAL);
    let values = [number(LOCAL_KEY), text(Reason::Disconnected), text(detail)];
    network.local.events.push_back((ScriptEvent::new(ScriptEvent::DISCONNECT, values), false));
    for entity in network.replication.by_entity.keys().copied().collect::<Vec<_>>() {
        conceal(cx, entity, false);
    }
}

/// Delivers the events that have been queued before this call.
pub(crate) fn deliver_local_events(cx: &mut Cx) {
    for (event, is_from_server) in std::mem::take(&mut cx.network.local.events) {
        cx.network.replication.is_delivering_locally = is_from_server;
        deliver_or_defer(cx, event);
    }
    cx.network.replication.is_delivering_locally = false;
}

/// Queues an RPC in either direction. For a call, it returns the call's number, which no remote call has.
pub(crate) fn invoke(cx: &mut Cx, index: u32, arguments: Vec<Value>, is_call: bool) -> Fallible<f64> {
    let network = &mut cx.network;
    let (rpcs, local) = (&network.router.rpcs, &mut network.local);
    let rpc = network.rpcs[index as usize];
    rpcs.encode_arguments(rpc, &arguments).map_err(error)?;
    local.last_call = local.last_call.wrapping_add(is_call.into());
    let head = [number(LOCAL_KEY), number(index), if is_call { number(local.last_call) } else { Value::Nil }];
    let event = ScriptEvent::new(ScriptEvent::INVOCATION, head.into_iter().chain(arguments));
    local.events.push_back((event, rpcs.definition(rpc).runs_on == Role::Client));
    Ok(-f64::from(local.last_call))
}

/// Queues the results of a call, or the reason why it has failed. Says why results could not be passed on.
pub(crate) fn answer(cx: &mut Cx, call: u32, results: Result<Vec<Value>, String>) -> Option<String> {
    let problem = results.as_ref().ok().and_then(|results| rpc::encode(results).err()).map(|cause| cause.to_string());
    let results = problem.clone().map_or(results, Err);
    let head = [Value::Number(-f64::from(call)), Value::Boolean(results.is_ok())];
    let values = head.into_iter().chain(results.unwrap_or_else(|reason| vec![text(reason)]));
    cx.network.local.events.push_back((ScriptEvent::new("outcome", values), true));
    problem
}

/// A host has every entity, and draws only those that its player sees. Call it after a frame's steps.
pub(crate) fn conceal_unseen_entities(cx: &mut Cx, has_taken_snapshot: bool) {
    let Some(peer) = cx.network.local_peer() else { return };
    if !has_taken_snapshot {
        for entity in cx.network.local.undecided.clone() {
            let is_seen = will_show(cx, peer, entity);
            conceal(cx, entity, !is_seen);
        }
        return;
    }
    let changes = cx.network.replication.server.take_local_changes();
    for entity in std::mem::take(&mut cx.network.local.undecided).into_iter().chain(changes) {
        conceal(cx, entity, !cx.network.replication.server.is_shown(peer, entity));
    }
}

/// Hides or shows an entity's props: itself, and its children that are not entities.
fn conceal(cx: &mut Cx, entity: EntityId, is_concealed: bool) {
    let state = &mut **cx;
    let (world, replication) = (&mut state.world, &state.network.replication);
    let Some(link) = replication.by_entity.get(&entity) else { return };
    let is_part = |node| node == link.node || !replication.by_node.contains_key(node);
    for node in world.descendants(link.body.unwrap_or(link.node), is_part).into_iter().chain([link.node]) {
        if let Some(prop) = world.props.get_mut(node).filter(|prop| prop.is_concealed != is_concealed) {
            prop.is_concealed = is_concealed;
            world.mark(node);
        }
    }
}
