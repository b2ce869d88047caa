//! Entities among the arguments and results of RPCs.

use std::time::{Duration, Instant};

use moai_net::PeerId;
use moai_net::replication::EntityId;
use moai_net::rpc::Value;
use moai_sim::Id;

use super::Network;
use super::replication::Replication;

/// The longest that a client holds a message, and those after it, for an entity that has yet to arrive.
const MAX_WAIT: Duration = Duration::from_secs(2);
/// Stands for an entity that the receiver may not see.
const HIDDEN: EntityId = 0;

fn any_entity(value: &Value, test: &impl Fn(EntityId) -> bool) -> bool {
    match value {
        Value::Entity(entity) => test(*entity),
        Value::Table(pairs) => pairs.iter().any(|(_, value)| any_entity(value, test)),
        _ => false,
    }
}

pub(crate) fn contains_entities(values: &[Value]) -> bool {
    values.iter().any(|value| any_entity(value, &|_| true))
}

pub(crate) fn hide_entities(value: &mut Value, is_visible: &mut impl FnMut(EntityId) -> bool) {
    match value {
        Value::Entity(entity) if !is_visible(*entity) => *entity = HIDDEN,
        Value::Table(pairs) => pairs.iter_mut().for_each(|(_, value)| hide_entities(value, is_visible)),
        _ => {}
    }
}

impl Replication {
    pub(crate) fn entity_of(&self, node: Id) -> Option<EntityId> {
        self.by_node.get(node).map(|link| link.entity)
    }

    pub(crate) fn node_of(&self, entity: EntityId) -> Option<Id> {
        let departed = || self.departed.iter().rev().map(|(_, link)| link).find(|link| link.entity == entity);
        let is_for_client = self.client.is_some() || self.is_delivering_locally;
        self.by_entity.get(&entity).or_else(|| is_for_client.then(departed)?).map(|link| link.node)
    }

    /// On a server, hides the entities in a client's message that the client has not been shown.
    pub(crate) fn hide_unshown_entities(&self, peer: PeerId, arguments: &mut [Value]) {
        if self.client.is_none() {
            arguments.iter_mut().for_each(|value| hide_entities(value, &mut |id| self.server.is_shown(peer, id)));
        }
    }
}

impl Network {
    /// Returns how many events scripts can be given now. A message waits if it has overtaken the snapshot with an
    /// entity that it names.
    pub(crate) fn count_ready_events(&mut self, now: Option<Instant>) -> usize {
        let Some(now) = now.filter(|_| self.replication.client.is_some()) else { return self.events.len() };
        let is_missing = |entity| entity != HIDDEN && self.replication.node_of(entity).is_none();
        let mut first_held = None;
        for (index, event) in self.events.iter_mut().enumerate().skip(self.queued) {
            if now < *event.arrived.get_or_insert(now) + MAX_WAIT
                && first_held.is_none()
                && event.values.iter().any(|value| any_entity(value, &is_missing))
            {
                first_held = Some(index);
            }
        }
        first_held.unwrap_or(self.events.len())
    }
}
