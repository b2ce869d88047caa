//! The authority's side. It needs no endpoint until it has a client, so a game that is offline uses it too.
//!
//! In each step, call [`Server::advance`] and run the moves that it gives. After a frame's steps, call
//! [`Server::send_rest`]. Then, if [`Server::begin_snapshot`] says so, [`capture`](Server::capture) each entity that is
//! new or may have moved, put the questions of [`survey`](Server::survey) to the game, and [`send`](Server::send).

mod batch;
mod by_slot;
mod cohort;
mod convoy;
mod dispatch;
mod entity;
mod flights;
mod history;
mod interest;
mod lookahead;
mod movers;
mod occasion;
mod outbox;
mod packer;
mod prefetch;
mod priority;
mod residents;
mod shift;
mod slot_set;
mod slots;
mod space;
mod steering;
mod survey;
mod viewer;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use self::convoy::Convoy;
use self::dispatch::Round;
pub use self::entity::EntityKey;
use self::entity::{Entities, Entity};
use self::history::History;
use self::interest::Interest;
use self::outbox::Desk;
use self::slots::Phase;
pub use self::space::Point;
pub use self::survey::Question;
pub use self::viewer::View;
use self::viewer::{Viewer, ViewerKey};
use super::messages::{InputReader, read_ack};
use super::schema::{KindId, Kinds};
use super::{EntityId, HORIZON, SnapshotCounters, TICKS_PER_SECOND, Tick};
use crate::rpc::Value;
use crate::{PeerId, ReadError, verbs};

/// In seconds. No more of the past is kept.
pub const MAX_REWIND: f64 = HORIZON as f64 / TICKS_PER_SECOND;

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

/// An owner's input, which is to be run now.
#[derive(Debug)]
pub struct Move {
    pub entity: EntityId,
    pub input: Vec<Value>,
    pub peer: PeerId,
    /// The time, in seconds, that the owner was showing.
    pub drawn: f64,
}

#[derive(Default)]
pub struct Server {
    pub settings: Settings,
    pub counters: SnapshotCounters,
    entities: Entities,
    keys: FxHashMap<EntityId, EntityKey>,
    last_id: EntityId,
    /// By kind.
    populations: Vec<usize>,
    /// Those that have had an input from their owner.
    steered: BTreeSet<EntityId>,
    viewers: SlotMap<ViewerKey, Viewer>,
    peers: BTreeMap<PeerId, ViewerKey>,
    interest: Interest,
    history: History,
    convoy: Convoy,
    desk: Desk,
    /// Of the entity that is being captured.
    quanta: Vec<f64>,
    /// The last snapshot, while some clients have yet to be sent it.
    unfinished: Option<Round>,
    seconds: f64,
    /// The length of the last step.
    step: f64,
    /// Of the last snapshot that has been sent, and of the one that has been begun.
    sent: Tick,
    tick: Tick,
    next_due: f64,
}

impl Server {
    /// Nobody sees it until it has been captured.
    pub fn spawn(&mut self, kinds: &Kinds, kind: KindId) -> EntityId {
        self.last_id += 1;
        let key = self.entities.insert(Entity::new(self.last_id, kind, kinds.all()[kind].clone()));
        self.keys.insert(self.last_id, key);
        self.populations.resize(kinds.all().len(), 0);
        self.populations[kind] += 1;
        self.last_id
    }

    /// Finds an entity without a search, for as long as it exists.
    pub fn key(&self, id: EntityId) -> EntityKey {
        self.keys.get(&id).copied().unwrap_or_default()
    }

    pub fn despawn(&mut self, id: EntityId) {
        let Some(key) = self.keys.remove(&id) else { return };
        self.interest.place(&mut self.entities, key, None);
        self.convoy.remove(key);
        self.steered.remove(&id);
        let Some(mut entity) = self.entities.remove(key) else { return };
        self.populations[entity.kind] -= 1;
        while let Some(&(viewer, _)) = entity.watchers.first() {
            self.viewers[viewer].evict(&mut entity, self.sent + 1);
        }
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// The field's type must have [admitted](super::FieldType::admit) the value.
    pub fn set_field(&mut self, id: EntityId, field: usize, value: Value) {
        let Some(&key) = self.keys.get(&id) else { return };
        if let Some(round) = &mut self.unfinished {
            return round.later_fields.push((id, field, value));
        }
        let entity = &mut self.entities[key];
        if entity.state[field].0 != value {
            entity.state[field] = (value, self.sent + 1);
            entity.state_changed = self.sent + 1;
            self.interrupt(key, self.sent + 1);
            self.touch(key, self.sent + 1);
        }
    }

    pub fn set_owner(&mut self, id: EntityId, owner: Option<PeerId>) {
        let Some(&key) = self.keys.get(&id).filter(|&&key| self.entities[key].owner != owner) else { return };
        let entity = &mut self.entities[key];
        (entity.owner, entity.owner_changed, entity.steering) = (owner, self.sent + 1, None);
        self.steered.remove(&id);
        self.interest.unsettled.push(key);
        self.interrupt(key, self.sent + 1);
        self.touch(key, self.sent + 1);
    }

    /// Its move in the next snapshot is not to be interpolated.
    pub fn teleport(&mut self, id: EntityId) {
        if let Some(&key) = self.keys.get(&id) {
            self.entities[key].is_teleporting = true;
        }
    }

    /// Notes a change that a plain move does not carry.
    fn interrupt(&mut self, key: EntityKey, tick: Tick) {
        if self.convoy.interrupt(key, tick) {
            self.release_from_cohorts(key);
        }
    }

    fn release_from_cohorts(&mut self, key: EntityKey) {
        self.entities[key].watchers.iter().for_each(|&(viewer, slot)| self.viewers[viewer].slots.release(slot));
    }

    /// Notes a change that a client has once it has acknowledged `tick`.
    fn touch(&mut self, key: EntityKey, tick: Tick) {
        let entity = &mut self.entities[key];
        // Otherwise no client can have caught up, so an entity that keeps moving costs nothing here.
        if entity.changed <= self.sent {
            entity.watchers.iter().for_each(|&(viewer, slot)| self.viewers[viewer].slots.pending.insert(slot));
        }
        entity.changed = entity.changed.max(tick);
    }

    pub fn join(&mut self, now: Instant, peer: PeerId) {
        self.leave(peer);
        self.peers.insert(peer, self.viewers.insert_with_key(|key| Viewer::new(now, key, peer)));
    }

    /// Its entities stay, and are still its own.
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
                let (receipts, drawn) = read_ack(payload)?;
                viewer.outbox.flights.acknowledge(receipts);
                viewer.drawn = Some(drawn);
            }
            verbs::INPUTS => {
                let reader = InputReader::new(payload)?;
                // The client may not have heard yet that the entity has gone, or is another's.
                let entity = self.keys.get(&reader.entity).map(|&key| &mut self.entities[key]);
                let Some(entity) = entity.filter(|entity| entity.owner == Some(peer)) else { return Ok(()) };
                if entity.schema.input.is_empty() {
                    return Err(ReadError::Invalid("input"));
                }
                entity.steering.get_or_insert_default().accept(reader, &entity.schema.input)?;
                self.steered.insert(entity.id);
            }
            _ => return Err(ReadError::Invalid("verb for this direction")),
        }
        Ok(())
    }

    /// The seconds that have been simulated.
    pub fn time(&self) -> f64 {
        self.seconds
    }

    /// Begins a step.
    pub fn advance(&mut self, seconds: f64) -> Vec<Move> {
        self.seconds += seconds;
        self.step = seconds;
        let mut moves = Vec::new();
        for id in &self.steered {
            let entity = &mut self.entities[self.keys[id]];
            let (Some(peer), Some(steering)) = (entity.owner, &mut entity.steering) else { continue };
            moves.extend(steering.step(self.sent + 1).map(|input| Move {
                entity: *id,
                input: input.values,
                peer,
                drawn: input.drawn as f64 / TICKS_PER_SECOND,
            }));
            // One that is on the move is pending already.
            if entity.changed <= self.sent
                && let Some(&viewer) = self.peers.get(&peer)
                && let Some(slot) = entity.slot_of(viewer)
            {
                self.viewers[viewer].slots.pending.insert(slot);
            }
        }
        moves
    }

    /// Says whether a snapshot is due.
    pub fn begin_snapshot(&mut self) -> bool {
        let tick = (self.seconds * TICKS_PER_SECOND).round();
        if tick as Tick <= self.sent || tick + 1.0 < self.next_due {
            return false;
        }
        let rate = self.settings.snapshot_rate;
        let interval = if rate == 0 { 0.0 } else { TICKS_PER_SECOND / f64::from(rate) };
        self.next_due = (self.next_due + interval).max(tick + interval / 2.0 + 2.0);
        self.tick = tick as Tick;
        self.history.begin_frame(self.sent, self.tick);
        self.convoy.begin_frame(self.tick);
        for id in &self.steered {
            self.entities[self.keys[id]].steering.iter_mut().for_each(|steering| steering.report());
        }
        true
    }

    /// Gives an entity's attributes to the snapshot that has been begun, once.
    pub fn capture(&mut self, key: EntityKey, values: &[f64]) {
        let Some(entity) = self.entities.get_mut(key) else { return };
        let attributes = entity.schema.attributes.iter();
        self.quanta.clear();
        self.quanta.extend(attributes.zip(values).map(|(attribute, &value)| attribute.quantize(value)));
        self.quanta.resize(entity.quanta.len(), 0.0);
        let is_new = !entity.is_captured();
        if !self.history.record(entity, &self.quanta) {
            return;
        }
        let position = entity.position_of(values);
        if is_new && position.is_none() {
            self.interest.unsettled.push(key);
        } else if is_new && let Some(&viewer) = entity.owner.and_then(|owner| self.peers.get(&owner)) {
            self.viewers[viewer].admit(key, entity, self.sent + 1);
        }
        if !is_new {
            self.convoy.add(key, entity);
        }
        if entity.teleported == self.tick {
            self.interrupt(key, self.tick);
        }
        self.interest.place(&mut self.entities, key, position);
        // One more snapshot tells clients that it has stopped, so that they need not guess.
        self.touch(key, self.tick + 1);
    }

    /// The entities in a client's view that have moved since it drew them, each with its attributes as they were
    /// drawn. With no `drawn`, in seconds, that is the time which the client last reported.
    pub fn rewind(&self, peer: PeerId, drawn: Option<f64>) -> Vec<(EntityId, Vec<f64>)> {
        let Some(viewer) = self.peers.get(&peer).map(|&viewer| &self.viewers[viewer]) else { return Vec::new() };
        let drawn = drawn.or(viewer.drawn.map(|tick| tick as f64 / TICKS_PER_SECOND)).unwrap_or(self.seconds);
        let tick = drawn.max(self.seconds - self.settings.max_rewind) * TICKS_PER_SECOND;
        let shown = viewer.slots.iter().filter(|slot| slot.phase == Phase::Shown);
        let moved = shown.map(|slot| &self.entities[slot.entity]).filter(|entity| entity.moved as f64 > tick);
        let interpolated = moved.filter(|entity| entity.owner != Some(peer) || entity.schema.input.is_empty());
        interpolated.map(|entity| (entity.id, self.history.blend(entity, tick))).collect()
    }
}
