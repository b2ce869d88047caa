//! A client's side, for one connection.
//!
//! In each step, call [`Client::advance`], [`pose`](Client::pose), and [`poll`](Client::poll) until there is no
//! event. After a frame's steps, [`send`](Client::send).

mod assembly;
mod changes;
mod clock;
mod motion;
mod predicted_events;
mod prediction;
mod records;
mod replica;
mod steering;
mod timeline;

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use self::assembly::Assembly;
pub use self::changes::Changes;
use self::clock::Clock;
use self::predicted_events::PredictedEvents;
use self::replica::Replica;
pub use self::steering::{BodyCorrection, PhysicsCorrection};
use self::timeline::Timeline;
use super::messages::{Acks, MAX_INPUTS, write_ack, write_inputs, write_kind};
use super::schema::{KindId, Kinds, MAX_ATTRIBUTES};
use super::snapshot::SnapshotReader;
use super::{LinkQuality, SnapshotCounters, TICKS_PER_SECOND, Tick};
use crate::{Delivery, Endpoint, EntityId, Message, PeerId, ReadError, Value, verbs};

/// While no steps run, events pile up. Beyond this many, snapshots are treated as lost.
const MAX_WAITING_EVENTS: usize = 1 << 18;

slotmap::new_key_type! {
    struct ReplicaKey;
}

/// Corrections come at once. Other events come when the playhead reaches them, so that they match what is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum ClientEvent {
    /// [`Changed`](Self::Changed) follows at once, if it has any state.
    Spawned {
        entity: EntityId,
        kind: KindId,
        values: Vec<f64>,
    },
    Changed {
        entity: EntityId,
        changes: Changes,
    },
    Despawned {
        entity: EntityId,
        /// The server's reason. It is `None` for an entity that has only left the view.
        reason: Option<Vec<u8>>,
    },
    /// The server's state of a predicted entity that has no body. Put the entity in this state, run the inputs again,
    /// and call [`Client::replayed`].
    Corrected {
        entity: EntityId,
        values: Vec<f64>,
        state: Vec<Value>,
        /// It has no fields, since `state` has them all.
        changes: Changes,
        inputs: Vec<Vec<Value>>,
    },
}

enum QueuedEvent {
    Spawn,
    Change,
    Despawn(Option<Vec<u8>>),
}

#[derive(Default)]
pub struct Client {
    pub counters: SnapshotCounters,
    server: PeerId,
    /// How many of our kinds the server has been told of.
    declared: usize,
    replicas: SlotMap<ReplicaKey, Replica>,
    held_bytes: usize,
    slots: FxHashMap<u32, ReplicaKey>,
    /// The slots of the entities in the last snapshots.
    slot_numbers: FxHashMap<EntityId, u32>,
    /// The despawned entity that each slot had last, and the tick of its last record. That record may come again.
    ended: FxHashMap<u32, (EntityId, Tick)>,
    assembly: Assembly,
    /// The entities that the game has.
    spawned: FxHashMap<EntityId, ReplicaKey>,
    predicted: BTreeMap<EntityId, ReplicaKey>,
    active: Vec<ReplicaKey>,
    events: VecDeque<(Tick, ReplicaKey, QueuedEvent)>,
    /// How many events at the front of the queue have been sorted.
    ordered: usize,
    corrections: VecDeque<ReplicaKey>,
    /// The playhead and the distance of each correction that has not been followed by a larger one.
    recent_corrections: Vec<(f64, f64)>,
    are_bodies_outdated: bool,
    timeline: Timeline,
    predicted_events: PredictedEvents,
    clock: Option<Clock>,
    /// Of the newest snapshot.
    tick: Tick,
    resting_until: Tick,
    acks: Acks,
    owes_ack: bool,
    last_input: u64,
    confirmed_input: u64,
}

impl Client {
    pub fn new(server: PeerId) -> Self {
        Self { server, ..Self::default() }
    }

    /// Takes the server's message with one of [`verbs::REPLICATION`].
    pub fn receive(&mut self, now: Instant, kinds: &Kinds, verb: u8, payload: &[u8]) -> Result<(), ReadError> {
        if verb != verbs::SNAPSHOT {
            return Err(ReadError::Invalid("verb for this direction"));
        }
        let mut reader = SnapshotReader::new(payload)?;
        let header = reader.header;
        // A snapshot that arrives after a newer one counts as lost. So records apply in order, and slots can be reused.
        if header.tick < self.tick || self.events.len() > MAX_WAITING_EVENTS {
            return Ok(());
        }
        let lost = header.sequence.saturating_sub(self.acks.newest + 1);
        self.clock.get_or_insert_with(|| Clock::new(now, &header)).on_snapshot(now, &header, lost);
        if header.tick > self.tick {
            self.resting_until = header.tick.saturating_sub(header.interval.saturating_mul(1 + lost)).max(self.tick);
            self.tick = header.tick;
            self.counters.snapshots += 1;
            self.are_bodies_outdated = true;
        }
        self.counters.bytes += payload.len() as u64;
        while let Some((slot, head)) = reader.record_header()? {
            self.read_record(kinds, &mut reader, slot, &head)?;
            self.owes_ack = true;
        }
        self.acks.insert(header.sequence);
        Ok(())
    }

    /// Acknowledges a snapshot unread, for a benchmark that plays hundreds of clients. It can read none afterwards.
    pub fn skim(&mut self, payload: &[u8]) -> Result<(), ReadError> {
        self.acks.insert(SnapshotReader::new(payload)?.header.sequence);
        self.owes_ack = true;
        Ok(())
    }

    fn activate(&mut self, key: ReplicaKey) {
        if !std::mem::replace(&mut self.replicas[key].is_active, true) {
            self.active.push(key);
        }
    }

    fn playhead(&self) -> f64 {
        self.clock.as_ref().map_or(0.0, |clock| clock.playhead)
    }

    /// Begins a step.
    pub fn advance(&mut self, seconds: f64) {
        self.clock.iter_mut().for_each(|clock| clock.advance(seconds));
    }

    pub fn poll(&mut self) -> Option<ClientEvent> {
        if let Some(correction) = self.next_correction() {
            return Some(correction);
        }
        let playhead = self.playhead();
        loop {
            let (tick, key, event) = self.next_due_event(playhead)?;
            let Some(replica) = self.replicas.get_mut(key) else { continue };
            let entity = replica.id;
            return Some(match event {
                QueuedEvent::Change => match self.take_changes(key, tick) {
                    Some(changes) => ClientEvent::Changed { entity, changes },
                    None => continue,
                },
                QueuedEvent::Spawn => {
                    let (kind, mut values) = (replica.kind, vec![0.0; replica.schema.attributes.len()]);
                    replica.pose(playhead, 0.0, &mut values);
                    replica.is_spawned = true;
                    self.spawned.insert(entity, key);
                    self.refresh(key);
                    ClientEvent::Spawned { entity, kind, values }
                }
                QueuedEvent::Despawn(reason) => {
                    self.held_bytes -= replica.counted_bytes;
                    self.replicas.remove(key);
                    self.spawned.remove(&entity);
                    self.predicted.remove(&entity);
                    ClientEvent::Despawned { entity, reason }
                }
            });
        }
    }

    /// Takes a replica's oldest changes up to a tick, without the events that the client has run ahead of the server.
    fn take_changes(&mut self, key: ReplicaKey, tick: Tick) -> Option<Changes> {
        let (entity, mut changes) = (self.replicas[key].id, self.replicas[key].take_changes(tick)?);
        changes.events.retain(|event| !self.predicted_events.take_match(entity, event));
        self.recount(key);
        Some(changes)
    }

    /// Takes the next event that the playhead has reached. The events of one snapshot come in the order in which their
    /// entities were spawned, because a game that makes its props in `create` draws them in that order.
    fn next_due_event(&mut self, playhead: f64) -> Option<(Tick, ReplicaKey, QueuedEvent)> {
        let &(tick, ..) = self.events.front().filter(|(tick, ..)| *tick as f64 <= playhead)?;
        if self.ordered == 0 {
            self.ordered = self.events.partition_point(|&(other, ..)| other == tick);
            let due = &mut self.events.make_contiguous()[..self.ordered];
            due.sort_by_cached_key(|&(_, key, _)| self.replicas.get(key).map(|replica| replica.id));
        }
        self.ordered -= 1;
        self.events.pop_front()
    }

    /// Calls `show` with the attributes of each entity that may have moved in this step, and whether it is predicted.
    pub fn pose(&mut self, seconds: f64, mut show: impl FnMut(EntityId, &[f64], bool)) {
        let (playhead, mut values) = (self.playhead(), [0.0; MAX_ATTRIBUTES]);
        self.active.retain(|&key| {
            let Some(replica) = self.replicas.get_mut(key) else { return false };
            let values = &mut values[..replica.schema.attributes.len()];
            replica.is_active = replica.pose(playhead, seconds, values);
            show(replica.id, values, replica.prediction.is_some());
            replica.is_active
        });
    }

    /// The ID of the client that owns an entity.
    pub fn owner(&self, entity: EntityId) -> Option<u32> {
        self.replicas[*self.spawned.get(&entity)?].owner
    }

    /// Returns the connection that this client belongs to.
    pub fn server(&self) -> PeerId {
        self.server
    }

    /// Sends the new kinds, the acknowledgement and the inputs. Call it at the end of each frame.
    pub fn send(&mut self, now: Instant, kinds: &Kinds, endpoint: &mut dyn Endpoint) {
        self.clock.iter_mut().for_each(|clock| clock.adjust_speed(now));
        if self.corrections.is_empty() && !self.are_bodies_outdated {
            self.predicted_events.expire(self.confirmed_input, self.playhead());
        }
        let drawn = self.playhead().round() as Tick;
        // A connection that has ended is reported by the endpoint.
        let mut send =
            |verb, payload: Vec<u8>, delivery| _ = endpoint.send(self.server, Message::new(verb, &payload), delivery);
        for schema in &kinds.all()[std::mem::replace(&mut self.declared, kinds.all().len())..] {
            send(verbs::KIND, write_kind(schema), Delivery::Reliable);
        }
        if std::mem::take(&mut self.owes_ack) {
            send(verbs::SNAPSHOT_ACK, write_ack(self.acks, drawn), Delivery::Unreliable);
        }
        for replica in self.predicted.values().map(|&key| &self.replicas[key]) {
            let Some(inputs) = replica.prediction.as_ref().map(|prediction| &prediction.inputs) else { continue };
            if !inputs.is_empty() {
                let newest = inputs.range(inputs.len().saturating_sub(MAX_INPUTS)..);
                send(verbs::INPUTS, write_inputs(replica.id, &replica.schema.input, newest), Delivery::Unreliable);
            }
        }
    }

    /// Returns, in seconds, the server's time in a snapshot that arrives now, and the time that is shown.
    pub fn times(&self, now: Instant) -> Option<(f64, f64)> {
        self.clock.as_ref().map(|clock| (clock.latest(now), clock.playhead / TICKS_PER_SECOND))
    }

    pub fn quality(&self) -> LinkQuality {
        let predictions = self.predicted.values().filter_map(|&key| self.replicas[key].prediction.as_ref());
        LinkQuality {
            loss: self.clock.as_ref().map(|clock| clock.loss),
            input_queue: predictions.map(|prediction| prediction.inputs.len()).max().unwrap_or(0),
            correction: self.largest_correction(),
        }
    }

    /// How long a snapshot waits to be shown, in seconds.
    pub fn delay(&self) -> Option<f64> {
        self.clock.as_ref().map(Clock::delay)
    }
}

#[cfg(test)]
mod tests;
