//! The server's side of replication. It needs no endpoint until it has a client, so an offline game uses it too.
//!
//! In each step, call [`Server::advance`] and run the moves that it returns. After a frame's steps, call [`replicate`].

mod despawn;
mod entity;
mod grid;
mod history;
mod in_flight;
mod input_queue;
mod inputs;
mod interest;
mod log;
mod move_cache;
mod placement;
mod priority;
mod rooms;
mod sender;
mod slot_set;
mod slots;
mod snapshot;
mod space;
mod state;
mod transfer;
mod viewer;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

pub use self::entity::EntityKey;
use self::entity::{Entities, Entity};
use self::history::History;
pub use self::inputs::Move;
use self::move_cache::MoveCache;
use self::rooms::Rooms;
pub use self::rooms::{NO_ROOM, RoomId};
use self::sender::SendBuffers;
use self::slots::Phase;
use self::snapshot::SecondBatch;
pub use self::snapshot::{SnapshotSource, replicate};
pub use self::space::Point;
use self::state::StateChange;
pub use self::viewer::View;
use self::viewer::{Viewer, ViewerKey};
use super::messages::read_ack;
use super::schema::{KindId, Kinds};
use super::{Edit, HISTORY_TICKS, LinkQuality, SnapshotCounters, TICKS_PER_SECOND, Tick};
use crate::{EntityId, PeerId, ReadError, Value, verbs};

/// The most seconds that entities can be rewound, which is all the history that is kept.
pub const MAX_REWIND: f64 = HISTORY_TICKS as f64 / TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Snapshots a second, or 0 for one in every frame.
    pub snapshot_rate: u32,
    /// Every snapshot has all of every visible entity.
    pub is_full: bool,
    /// Bytes a second for each client.
    pub budget: f64,
    /// In seconds, up to [`MAX_REWIND`].
    pub max_rewind: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { snapshot_rate: 30, is_full: false, budget: 256.0 * 1024.0, max_rewind: 0.5 }
    }
}

#[derive(Default)]
pub struct Server {
    pub settings: Settings,
    pub counters: SnapshotCounters,
    entities: Entities,
    keys: FxHashMap<EntityId, EntityKey>,
    last_id: EntityId,
    /// How many entities there are of each kind.
    populations: Vec<usize>,
    /// The entities that have had an input from their owner.
    steered: BTreeMap<EntityId, EntityKey>,
    /// The inputs of this step that other clients are to know, and `None` for those that have stopped.
    shared_inputs: BTreeMap<EntityId, Option<Vec<Value>>>,
    /// The entities that have edits or events in their logs.
    logging: BTreeSet<EntityKey>,
    /// Entities that have been despawned: since the last snapshot, and before it.
    pending_despawns: Vec<EntityKey>,
    unacknowledged_despawns: Vec<EntityKey>,
    /// The pending despawns that a visibility rule has allowed, each with its client.
    visible_at_end: Vec<(PeerId, EntityKey)>,
    viewers: SlotMap<ViewerKey, Viewer>,
    peers: BTreeMap<PeerId, ViewerKey>,
    rooms: Rooms,
    history: History,
    move_cache: MoveCache,
    buffers: SendBuffers,
    /// A buffer for the attributes of the entity that is being captured.
    quantized: Vec<f64>,
    second_batch: Option<SecondBatch>,
    seconds: f64,
    /// The length of the last step.
    step: f64,
    /// The tick of the last finished snapshot. A change that is made now is stamped with `sent + 1`.
    sent: Tick,
    /// The tick of the snapshot that is being taken, or else the same as `sent`.
    tick: Tick,
    next_due: f64,
    /// The real and the simulated time of the last snapshot.
    last_snapshot: Option<(Instant, f64)>,
}

impl Server {
    /// Adds an entity. No client sees it until it has been captured.
    pub fn spawn(&mut self, kinds: &Kinds, kind: KindId) -> EntityId {
        self.last_id += 1;
        let key = self.entities.insert(Entity::new(self.last_id, kind, kinds.all()[kind].clone()));
        self.keys.insert(self.last_id, key);
        self.rooms.enter(&mut self.entities, key);
        self.populations.resize(kinds.all().len(), 0);
        self.populations[kind] += 1;
        self.last_id
    }

    /// Returns a key that finds the entity without a hash lookup, for as long as the entity exists.
    pub fn key(&self, id: EntityId) -> EntityKey {
        self.keys.get(&id).copied().unwrap_or_default()
    }

    pub fn entity_count(&self) -> usize {
        self.keys.len()
    }

    /// Sets a field of an entity's state. The value must have passed [`validate`](super::FieldType::validate).
    pub fn set_field(&mut self, id: EntityId, field: usize, value: Value) {
        self.change_state(self.key(id), StateChange::Field(field, value));
    }

    /// Changes one of an entity's collections. The edit's values must have been validated.
    pub fn edit(&mut self, id: EntityId, edit: Edit) {
        self.change_state(self.key(id), StateChange::Edit(edit));
    }

    /// Sends an event to the clients that see an entity. The arguments are at most
    /// [`MAX_EVENT_BYTES`](super::MAX_EVENT_BYTES) long.
    pub fn emit(&mut self, id: EntityId, event: usize, arguments: Vec<u8>) {
        self.change_state(self.key(id), StateChange::Event(event, arguments));
    }

    fn change_state(&mut self, key: EntityKey, change: StateChange) {
        let Some(entity) = self.entities.get_mut(key) else { return };
        if let Some(batch) = &mut self.second_batch {
            return batch.delayed_changes.push((key, change));
        }
        if matches!(change, StateChange::Edit(_) | StateChange::Event(..)) {
            self.logging.insert(key);
        }
        let Some(is_private) = entity.state.change(&entity.schema, change, self.sent + 1) else { return };
        if !is_private {
            self.move_cache.invalidate(key);
            self.mark_changed(key, self.sent + 1);
        } else if let Some(&viewer) = entity.owner.and_then(|owner| self.peers.get(&owner))
            && let Some(slot) = entity.slot_of(viewer)
        {
            self.viewers[viewer].slots.pending.insert(slot);
        }
    }

    /// Drops the edits and events that every client has acknowledged, or has had too long to acknowledge.
    fn trim_logs(&mut self) {
        self.logging.retain(|&key| {
            let Some(entity) = self.entities.get_mut(key) else { return false };
            let needs = entity.watchers.iter().filter_map(|&(viewer, index)| {
                let (peer, slot) = (self.viewers[viewer].peer, &self.viewers[viewer].slots[index]);
                let recipient = entity.recipient(peer, slot, slot.acknowledged[0]);
                let is_waiting = slot.phase == Phase::Shown && peer != PeerId::LOCAL;
                (is_waiting && entity.state.has_news_for(recipient)).then(|| recipient.up_to_date())
            });
            let oldest = needs.min().unwrap_or(self.sent).max(self.sent.saturating_sub(despawn::MAX_WAIT));
            entity.state.forget_until(oldest)
        });
    }

    pub fn set_owner(&mut self, id: EntityId, owner: Option<PeerId>) {
        let Some(&key) = self.keys.get(&id).filter(|&&key| self.entities[key].owner != owner) else { return };
        let entity = &mut self.entities[key];
        (entity.owner, entity.owner_changed, entity.inputs) = (owner, self.sent + 1, None);
        self.steered.remove(&id);
        self.rooms.recheck(&self.entities, key);
        self.move_cache.invalidate(key);
        self.mark_changed(key, self.sent + 1);
    }

    /// Has clients show the entity's move in the next snapshot as a jump.
    pub fn teleport(&mut self, id: EntityId) {
        if let Some(&key) = self.keys.get(&id) {
            self.entities[key].is_teleporting = true;
        }
    }

    /// Marks an entity as changed, for each client until that client has acknowledged `tick`.
    fn mark_changed(&mut self, key: EntityKey, tick: Tick) {
        let entity = &mut self.entities[key];
        // If it has changed since the last snapshot, its slots are pending already.
        if entity.changed <= self.sent {
            entity.watchers.iter().for_each(|&(viewer, slot)| self.viewers[viewer].slots.pending.insert(slot));
        }
        entity.changed = entity.changed.max(tick);
    }

    /// Adds a client, or the local player.
    pub fn join(&mut self, now: Instant, peer: PeerId) {
        self.leave(peer);
        let key = self.viewers.insert_with_key(|key| Viewer::new(now, key, peer));
        self.viewers[key].needs_full_scan = peer == PeerId::LOCAL;
        self.peers.insert(peer, key);
    }

    /// Forgets a client. The entities that it owns keep it as their owner.
    pub fn leave(&mut self, peer: PeerId) {
        let Some(viewer) = self.peers.remove(&peer).and_then(|key| self.viewers.remove(key)) else { return };
        for slot in viewer.slots.iter() {
            if let Some(entity) = self.entities.get_mut(slot.entity) {
                entity.watchers.retain(|&(watcher, _)| watcher != viewer.key);
            }
        }
    }

    pub fn set_view(&mut self, peer: PeerId, view: View) {
        if let Some(&viewer) = self.peers.get(&peer) {
            let center = view.center.map(|coordinate| if coordinate.is_finite() { coordinate } else { 0.0 });
            self.viewers[viewer].view = View { center, ..view };
        }
    }

    /// Takes a client's message with one of [`verbs::REPLICATION`].
    pub fn receive(&mut self, peer: PeerId, verb: u8, payload: &[u8]) -> Result<(), ReadError> {
        let Some(viewer) = self.peers.get(&peer).map(|&viewer| &mut self.viewers[viewer]) else { return Ok(()) };
        match verb {
            verbs::KIND => viewer.declare(payload)?,
            verbs::SNAPSHOT_ACK => {
                let (acks, drawn) = read_ack(payload)?;
                viewer.sender.in_flight.acknowledge(acks);
                viewer.sender.transfers.acknowledge(acks);
                viewer.drawn = Some(drawn);
            }
            verbs::INPUTS => self.receive_inputs(peer, payload)?,
            _ => return Err(ReadError::Invalid("verb for this direction")),
        }
        Ok(())
    }

    /// Returns the seconds that have been simulated.
    pub fn time(&self) -> f64 {
        self.seconds
    }

    pub fn quality(&self) -> LinkQuality {
        let losses: Vec<_> = self.viewers.values().filter_map(|viewer| viewer.sender.in_flight.loss).collect();
        let loss = (!losses.is_empty()).then(|| losses.iter().sum::<f64>() / losses.len() as f64);
        LinkQuality { loss, input_queue: self.longest_input_queue(), correction: None }
    }

    /// Stores an entity's attributes in the snapshot. Call it from [`SnapshotSource::capture`], at most once for each entity.
    pub fn capture(&mut self, key: EntityKey, values: &[f64]) {
        let Some(entity) = self.entities.get_mut(key) else { return };
        let attributes = entity.schema.attributes.iter();
        self.quantized.clear();
        self.quantized.extend(attributes.zip(values).map(|(attribute, &value)| attribute.quantize(value)));
        // A body that a script has destroyed gives no values.
        self.quantized.extend_from_slice(&entity.quantized[self.quantized.len()..]);
        let is_new = !entity.is_captured();
        if !self.history.record(entity, &self.quantized) {
            return;
        }
        let position = if values.len() < self.quantized.len() { entity.position } else { entity.position_of(values) };
        let owner = entity.owner.filter(|_| is_new).and_then(|owner| self.peers.get(&owner));
        if !is_new {
            self.move_cache.add(key, entity);
        }
        self.rooms.place(&mut self.entities, key, position);
        if is_new && position.is_none() {
            self.rooms.recheck(&self.entities, key);
        } else if let Some(&viewer) = owner {
            self.viewers[viewer].update_entity(&mut self.entities, key, self.sent + 1);
        }
        // One more snapshot tells clients that it has stopped, so that they need not guess.
        self.mark_changed(key, self.tick + 1);
    }

    /// Returns the entities in a client's view that have moved since the time `drawn`, in seconds, each with the
    /// attributes that the client drew then. The default is the time that the client last reported.
    pub fn rewind(&self, peer: PeerId, drawn: Option<f64>) -> Vec<(EntityId, Vec<f64>)> {
        let Some(viewer) = self.viewer(peer) else { return Vec::new() };
        let drawn = drawn.or(viewer.drawn.map(|tick| tick as f64 / TICKS_PER_SECOND)).unwrap_or(self.seconds);
        let tick = drawn.max(self.seconds - self.settings.max_rewind) * TICKS_PER_SECOND;
        let shown = viewer.slots.iter().filter(|slot| slot.phase == Phase::Shown);
        let moved = shown.map(|slot| &self.entities[slot.entity]).filter(|entity| entity.moved as f64 > tick);
        let interpolated = moved.filter(|entity| !entity.schema.is_predicted(entity.owner == Some(peer)));
        interpolated.map(|entity| (entity.id, self.history.blend(entity, tick))).collect()
    }

    /// Returns whether an entity was in a client's view in the last snapshot.
    pub fn is_shown(&self, peer: PeerId, id: EntityId) -> bool {
        let (Some(viewer), Some(entity)) = (self.viewer(peer), self.entities.get(self.key(id))) else { return false };
        viewer.is_in_room_of(entity) && viewer.shows(entity)
    }

    /// Returns the entities that may have come into the local player's view or left it since the last call.
    pub fn take_local_changes(&mut self) -> Vec<EntityId> {
        let viewer = self.peers.get(&PeerId::LOCAL).map(|&viewer| &mut self.viewers[viewer]);
        viewer.and_then(|viewer| viewer.local_changes.as_mut()).map(std::mem::take).unwrap_or_default()
    }

    /// Returns whether an entity with these attributes will be in a client's range in the next snapshot.
    pub fn is_in_range(&self, peer: PeerId, id: EntityId, values: &[f64]) -> bool {
        let (Some(viewer), Some(entity)) = (self.viewer(peer), self.entities.get(self.key(id))) else { return false };
        viewer.reaches(viewer.next_range(), entity, entity.position_of(values))
    }

    fn viewer(&self, peer: PeerId) -> Option<&Viewer> {
        self.peers.get(&peer).map(|&viewer| &self.viewers[viewer])
    }
}

#[cfg(test)]
mod tests;
