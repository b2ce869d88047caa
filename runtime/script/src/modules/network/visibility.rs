//! Whether a peer sees an entity, between two snapshots.

use moai_net::PeerId;
use moai_net::replication::EntityId;
use moai_net::rpc::Value;

use super::definition::{Numbers, read_entity};
use super::replication::{attributes_of, call_hook, schema_of};
use crate::bind::prelude::*;
use crate::context::callbacks::{Caller, unless_timed_out};
use crate::network::entity_arguments::hide_entities;
use crate::network::replication::{EntityLink, Origin};

/// Calls the game's visibility rule. A rule that raises an error hides its entity.
pub(crate) fn rule_allows(cx: &mut Cx, peer: PeerId, entity: EntityId) -> bool {
    let (Some(key), Some(&link)) = (cx.network.key_of(peer), cx.network.replication.by_entity.get(&entity)) else {
        return false;
    };
    cx.scope(|cx| {
        let ask = |cx: &mut Cx| call_hook(cx, "isVisible", |cx| _ = (cx.push(link.node), cx.push(key as f64)));
        let answer = unless_timed_out(cx, Caller::Rule(link.kind), ask);
        answer.and_then(|[answer]| cx.boolean(answer)) == Some(true)
    })
}

/// On a server, hides the entities that a client does not see, and will not with the next snapshot.
pub(crate) fn hide_unseen_entities(cx: &mut Cx, peer: Option<PeerId>, values: &mut [Value]) {
    if let Some(peer) = peer.filter(|_| cx.network.replication.origin == Origin::Here) {
        values.iter_mut().for_each(|value| hide_entities(value, &mut |entity| will_show(cx, peer, entity)));
    }
}

/// Returns whether a peer sees an entity, or will with the next snapshot.
pub(crate) fn will_show(cx: &mut Cx, peer: PeerId, entity: EntityId) -> bool {
    let Some(&link) = cx.network.replication.by_entity.get(&entity) else { return false };
    let is_near = match cx.network.replication.server.parent_of(entity) {
        Some(parent) => will_show(cx, peer, parent),
        None => cx.network.replication.server.is_shown(peer, entity) || is_in_range(cx, peer, link),
    };
    // The rule may give another answer than it did in the last snapshot.
    is_near && (!schema_of(cx, link.kind).has_rule || rule_allows(cx, peer, entity))
}

fn is_in_range(cx: &mut Cx, peer: PeerId, link: EntityLink) -> bool {
    let (attributes, mut values) = (attributes_of(cx, link.kind), Numbers::new());
    if attributes.sources != attributes.targets {
        moai_sim::force_update(&mut Callbacks(cx), link.node);
    }
    read_entity(&cx.world, &link, &attributes, &mut values);
    cx.network.replication.server.is_in_range(peer, link.entity, &values)
}
