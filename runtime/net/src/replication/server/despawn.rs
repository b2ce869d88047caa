//! Despawning. An entity takes part in one more snapshot, and stays until its clients have acknowledged that.

use super::Server;
use super::entity::{Ending, EntityKey};
use super::slots::Phase;
use crate::replication::Tick;
use crate::replication::snapshot::MAX_REASON;
use crate::{EntityId, PeerId};

/// How long a client may take to acknowledge an entity's edits, events or last state: half a minute.
pub const MAX_WAIT: Tick = 36_000;

impl Server {
    /// Removes an entity. `values` are its last attributes. Whatever is attached to it must have been despawned.
    pub fn despawn(&mut self, id: EntityId, values: &[f64], reason: &[u8]) {
        let Some(key) = self.keys.remove(&id) else { return };
        let (entity, reason) = (&mut self.entities[key], reason[..reason.len().min(MAX_REASON)].to_vec());
        self.populations[entity.kind] -= 1;
        self.steered.remove(&id);
        self.shared_inputs.remove(&id);
        if self.viewers.is_empty() {
            self.take_out_of_world(key);
            self.entities.remove(key);
        } else {
            entity.ending = Some(Box::new(Ending { reason, values: values.to_vec(), tick: None }));
            self.despawned.push(key);
        }
    }

    /// Returns the clients whose visibility rule has yet to allow an entity's latest state.
    pub fn unchecked_watchers(&self, id: EntityId) -> Vec<PeerId> {
        let Some(entity) = self.entities.get(self.key(id)).filter(|entity| entity.schema.has_rule) else {
            return Vec::new();
        };
        let has_changed = entity.state.changed(true) > self.sent || self.second_batch.is_some();
        let viewers = entity.watchers.iter().map(|&(viewer, _)| &self.viewers[viewer]);
        viewers.filter(|viewer| has_changed && viewer.shows(entity)).map(|viewer| viewer.peer).collect()
    }

    /// Captures the last attributes of the entities that have been despawned since the last snapshot.
    pub(super) fn capture_despawned(&mut self) -> Vec<EntityKey> {
        let keys = std::mem::take(&mut self.despawned);
        for &key in &keys {
            let values = self.entities[key].ending.as_mut().map(|ending| std::mem::take(&mut ending.values));
            self.capture(key, &values.unwrap_or_default());
        }
        keys
    }

    /// Ends those entities, once the views have been updated.
    pub(super) fn end_despawned(&mut self, keys: Vec<EntityKey>) {
        for key in keys {
            self.take_out_of_world(key);
            self.move_cache.invalidate(key);
            self.mark_changed(key, self.tick);
            let entity = &mut self.entities[key];
            entity.ending.iter_mut().for_each(|ending| ending.tick = Some(self.tick));
            for (viewer, index) in entity.watchers.clone() {
                let viewer = &mut self.viewers[viewer];
                let slot = viewer.slots[index];
                viewer.slots.leaving += 1;
                // A client that has never had the entity needs it only for its events.
                let is_needed = slot.sent != 0 || entity.state.has_events_after(slot.since - 1);
                if slot.phase != Phase::Shown || !is_needed || viewer.peer == PeerId::LOCAL {
                    viewer.evict(entity, self.sent + 1);
                }
            }
            self.ended.push(key);
        }
    }

    /// Frees the slots of the clients that have an entity's last record, and the entities that no client needs.
    pub(super) fn forget_ended(&mut self) {
        self.ended.retain(|&key| {
            let entity = &mut self.entities[key];
            let ended = entity.ended().unwrap_or_default();
            for (viewer, index) in entity.watchers.clone() {
                let viewer = &mut self.viewers[viewer];
                if viewer.slots[index].acknowledged[0] >= ended {
                    viewer.release(entity);
                } else if self.sent > ended + MAX_WAIT {
                    viewer.evict(entity, self.sent + 1);
                }
            }
            !entity.watchers.is_empty() || self.entities.remove(key).is_none()
        });
    }

    fn take_out_of_world(&mut self, key: EntityKey) {
        self.rooms.leave(&mut self.entities, key);
        if let Some(parent) = self.entities[key].parent.and_then(|parent| self.entities.get_mut(parent)) {
            parent.children.retain(|&child| child != key);
        }
    }
}
