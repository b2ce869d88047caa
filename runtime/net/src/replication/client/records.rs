//! Applies the records of snapshots to replicas, and queues what the game is to be told.

use super::replica::{Replica, Times};
use super::{Changes, Client, QueuedEvent, ReplicaKey};
use crate::replication::schema::Kinds;
use crate::replication::snapshot::{MAX_REASON, PIECE_BYTES, Piece, RecordHeader, SnapshotReader};
use crate::{EntityId, ReadError};

/// A server decides what its clients hold. The count includes entities that have yet to be seen to leave.
pub const MAX_ENTITIES: usize = 1 << 17;
/// The most memory for the entities' state and paths, and for the changes that wait to be shown.
pub const MAX_HELD_MIB: usize = 256;

impl Client {
    pub(super) fn read_record(
        &mut self,
        kinds: &Kinds,
        reader: &mut SnapshotReader,
        slot: u32,
        head: &RecordHeader,
    ) -> Result<(), ReadError> {
        if let Some(piece) = head.piece {
            return self.read_piece(kinds, slot, piece, reader.bits.blob(PIECE_BYTES)?);
        }
        self.assembly.remove(slot);
        self.counters.updates += 1;
        if head.is_gone && head.whole.is_none() {
            self.ended.remove(&slot);
            self.free_slot(slot, None);
            return Ok(());
        }
        if self.held_bytes > MAX_HELD_MIB << 20 {
            return Err(ReadError::TooMuch(MAX_HELD_MIB, "MiB of entities"));
        }
        let reason = head.is_gone.then(|| reader.bits.blob(MAX_REASON)).transpose()?;
        let Some((key, changes)) = self.read_replica(kinds, reader, slot, head)? else { return Ok(()) };
        if let Some(number) = head.input {
            self.confirm_input(key, number, reader.header.tick, head.idle_steps);
        }
        if !changes.is_empty() {
            self.queue_changes(key, changes);
        }
        self.recount(key);
        self.refresh(key);
        if reason.is_some() {
            self.ended.insert(slot, (self.replicas[key].id, reader.header.tick));
            self.free_slot(slot, reason);
        }
        Ok(())
    }

    /// Returns the record's replica, which may be new, or `None` for the last record of an entity a second time.
    fn read_replica(
        &mut self,
        kinds: &Kinds,
        reader: &mut SnapshotReader,
        slot: u32,
        head: &RecordHeader,
    ) -> Result<Option<(ReplicaKey, Changes)>, ReadError> {
        let times =
            Times { playhead: self.playhead(), newest: self.tick as f64, resting_until: self.resting_until as f64 };
        match (self.slots.get(&slot).copied(), head.whole) {
            (Some(key), whole) if whole.is_none_or(|(id, _)| id == self.replicas[key].id) => {
                Ok(Some((key, self.replicas[key].read(reader, head, times)?)))
            }
            // The slots of ended entities are used again, so an honest server leaves few of them here.
            (_, Some(_)) if self.replicas.len() >= MAX_ENTITIES || self.ended.len() > 2 * MAX_ENTITIES => {
                Err(ReadError::TooMuch(MAX_ENTITIES, "entities"))
            }
            (_, Some((id, kind))) => {
                let kind = usize::try_from(kind).unwrap_or(usize::MAX);
                let schema = kinds.all().get(kind).ok_or(ReadError::Invalid("kind"))?;
                let mut replica = Replica::new(id, kind, schema.clone());
                let changes = replica.read(reader, head, times)?;
                Ok((!self.has_ended(slot, id)).then(|| (self.add_replica(slot, replica), changes)))
            }
            (_, None) => Err(ReadError::Invalid("slot")),
        }
    }

    fn has_ended(&self, slot: u32, id: EntityId) -> bool {
        self.ended.get(&slot).is_some_and(|&(ended, _)| ended == id)
    }

    fn read_piece(&mut self, kinds: &Kinds, slot: u32, piece: Piece, bytes: Vec<u8>) -> Result<(), ReadError> {
        // The server repeats a piece if its acknowledgement is lost.
        let known = self.slots.get(&slot).map(|&key| self.replicas[key].tick);
        if known.or(self.ended.get(&slot).map(|&(_, tick)| tick)).is_some_and(|tick| tick >= piece.tick) {
            return Ok(());
        }
        let Some(whole) = self.assembly.insert(slot, piece, bytes)? else { return Ok(()) };
        let mut reader = SnapshotReader::new(&whole)?;
        match reader.record_header()? {
            Some((own, head)) if own == slot && head.piece.is_none() && reader.header.tick == piece.tick => {
                self.read_record(kinds, &mut reader, slot, &head)
            }
            _ => Err(ReadError::Invalid("piece")),
        }
    }

    pub(super) fn queue_changes(&mut self, key: ReplicaKey, changes: Changes) {
        self.replicas[key].queue(self.tick, changes);
        self.events.push_back((self.tick, key, QueuedEvent::Change));
    }

    /// Brings `held_bytes` up to date after a change to a replica.
    pub(super) fn recount(&mut self, key: ReplicaKey) {
        let replica = &mut self.replicas[key];
        self.held_bytes -= replica.counted_bytes;
        replica.counted_bytes = replica.bytes();
        self.held_bytes += replica.counted_bytes;
    }

    fn add_replica(&mut self, slot: u32, replica: Replica) -> ReplicaKey {
        // An entity can come back before the record of its leaving has got through.
        self.slot_numbers.get(&replica.id).copied().into_iter().chain([slot]).for_each(|old| self.free_slot(old, None));
        self.ended.remove(&slot);
        self.slot_numbers.insert(replica.id, slot);
        let key = self.replicas.insert(replica);
        self.slots.insert(slot, key);
        self.events.push_back((self.tick, key, QueuedEvent::Spawn));
        key
    }

    fn free_slot(&mut self, slot: u32, reason: Option<Vec<u8>>) {
        if let Some(key) = self.slots.remove(&slot) {
            self.slot_numbers.remove(&self.replicas[key].id);
            self.events.push_back((self.tick, key, QueuedEvent::Despawn(reason)));
        }
    }
}
