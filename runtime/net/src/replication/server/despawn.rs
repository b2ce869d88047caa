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
            // From here on a change of room evicts no one, so a room's peers get the end of a room that closes.
            for (viewer, _) in entity.watchers.clone() {
                if !self.viewers[viewer].is_in_room_of(entity) {
                    self.viewers[viewer].evict(entity, self.sent + 1);
                }
            }
            entity.ending = Some(Box::new(Ending { reason, values: values.to_vec(), tick: None }));
            self.pending_despawns.push(key);
        }
    }

    /// Returns the clients for which an entity's visibility rule must be asked before the entity is despawned: those
    /// that see it, or all of them if it has events and has been in no snapshot.
    pub fn peers_to_check(&self, id: EntityId) -> Vec<PeerId> {
        let Some(entity) = self.entities.get(self.key(id)).filter(|entity| entity.schema.has_rule) else {
            return Vec::new();
        };
        if !entity.is_captured() && entity.state.has_events_after(0) {
            return self.peers.keys().copied().collect();
        }
        let viewers = entity.watchers.iter().map(|&(viewer, _)| &self.viewers[viewer]);
        viewers.filter(|viewer| viewer.shows(entity)).map(|viewer| viewer.peer).collect()
    }

    /// Applies the rule's last answer, for an entity that is about to be despawned.
    pub fn set_visible_at_end(&mut self, peer: PeerId, id: EntityId, is_visible: bool) {
        self.set_visible(peer, id, is_visible);
        self.visible_at_end.extend(is_visible.then_some((peer, self.key(id))));
    }

    /// Captures the last attributes of the entities that have been despawned since the last snapshot.
    pub(super) fn capture_despawned(&mut self) -> Vec<EntityKey> {
        let keys = std::mem::take(&mut self.pending_despawns);
        for &key in &keys {
            let values = self.entities[key].ending.as_mut().map(|ending| std::mem::take(&mut ending.values));
            self.capture(key, &values.unwrap_or_default());
        }
        keys
    }

    /// Ends the entities from `capture_despawned`, once the views have been updated.
    pub(super) fn end_despawned(&mut self, keys: Vec<EntityKey>) {
        for (peer, key) in std::mem::take(&mut self.visible_at_end) {
            if let (Some(&viewer), Some(entity)) = (self.peers.get(&peer), self.entities.get_mut(key)) {
                self.viewers[viewer].set_visible(key, entity, true, self.sent + 1);
            }
        }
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
            self.unacknowledged_despawns.push(key);
        }
    }

    /// Frees the slots of the clients that have an entity's last record, and the entities that no client needs.
    pub(super) fn forget_ended(&mut self) {
        self.unacknowledged_despawns.retain(|&key| {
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
            parent.remove_child(key);
        }
    }
}
