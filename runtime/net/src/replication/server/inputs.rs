//! The inputs that owners send, and the moves that they become.

use std::time::Instant;

use super::Server;
use super::state::StateChange;
use crate::replication::TICKS_PER_SECOND;
use crate::replication::messages::InputReader;
use crate::{EntityId, PeerId, ReadError, Value};

/// A server that has fallen this many seconds behind real time between two snapshots has stalled.
const MIN_STALL: f64 = 0.05;

/// An owner's input, which is to be run now.
#[derive(Debug)]
pub struct Move {
    pub entity: EntityId,
    pub input: Vec<Value>,
    pub peer: PeerId,
    /// The time, in seconds, that the owner was showing.
    pub drawn: f64,
}

impl Server {
    pub(super) fn receive_inputs(&mut self, peer: PeerId, payload: &[u8]) -> Result<(), ReadError> {
        let reader = InputReader::new(payload)?;
        // The client may not have heard yet that the entity has gone, or is another's.
        let key = self.key(reader.entity);
        let Some(entity) = self.entities.get_mut(key).filter(|entity| entity.owner == Some(peer)) else {
            return Ok(());
        };
        if entity.schema.input.is_empty() {
            return Err(ReadError::Invalid("input"));
        }
        entity.inputs.get_or_insert_default().accept(reader, &entity.schema)?;
        self.steered.insert(entity.id, key);
        Ok(())
    }

    /// Begins a step, and returns the owners' inputs to run in it.
    pub fn advance(&mut self, seconds: f64) -> Vec<Move> {
        self.seconds += seconds;
        self.step = seconds;
        self.shared_inputs.values_mut().for_each(|input| *input = None);
        let mut moves = Vec::with_capacity(self.steered.len());
        for (&id, &key) in &self.steered {
            let entity = &mut self.entities[key];
            let (Some(peer), Some(inputs)) = (entity.owner, &mut entity.inputs) else { continue };
            moves.extend(inputs.step(self.sent + 1, entity.schema.has_body).map(|input| Move {
                entity: id,
                input: input.values,
                peer,
                drawn: input.drawn as f64 / TICKS_PER_SECOND,
            }));
            // The owner must be told that its input has run, even if the entity has not changed.
            if entity.changed <= self.sent
                && let Some(&viewer) = self.peers.get(&peer)
                && let Some(slot) = entity.slot_of(viewer)
            {
                self.viewers[viewer].slots.pending.insert(slot);
            }
        }
        moves
    }

    /// Notes an input that is being run, for the clients that predict the entity without owning it.
    pub fn share_input(&mut self, id: EntityId, input: &[Value]) {
        if self.entities.get(self.key(id)).is_some_and(|entity| entity.schema.shares_input()) {
            self.shared_inputs.insert(id, Some(input.to_vec()));
        }
    }

    /// Puts the inputs that have been run into the snapshot that is being taken.
    pub(super) fn report_inputs(&mut self, now: Instant) {
        let last = self.last_snapshot.replace((now, self.seconds));
        let stall = last.map_or(0.0, |(then, seconds)| (now - then).as_secs_f64() - (self.seconds - seconds));
        for &key in self.steered.values() {
            let Some(inputs) = &mut self.entities[key].inputs else { continue };
            inputs.report();
            if stall > MIN_STALL {
                inputs.add_stall_credit((stall / self.step) as f32);
            }
        }
        for (id, input) in std::mem::take(&mut self.shared_inputs) {
            self.shared_inputs.extend(input.is_some().then_some((id, None)));
            self.change_state(self.key(id), StateChange::Input(input));
        }
    }

    pub(super) fn longest_input_queue(&self) -> usize {
        let queues = self.steered.values().filter_map(|&key| self.entities[key].inputs.as_ref());
        queues.map(|inputs| inputs.len()).max().unwrap_or(0)
    }
}
