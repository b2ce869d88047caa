//! One entity on a client.

use std::collections::VecDeque;
use std::rc::Rc;

use super::changes::Changes;
use super::motion::{Motion, Waypoint};
use super::prediction::Prediction;
use crate::replication::bits::BitReader;
use crate::replication::collection::Contents;
use crate::replication::field::value_bytes;
use crate::replication::schema::{KindId, MAX_ATTRIBUTES, Schema};
use crate::replication::snapshot::{RecordHeader, SnapshotReader};
use crate::replication::track::Track;
use crate::replication::{HISTORY_TICKS, Tick};
use crate::{EntityId, ReadError, Value};

pub struct Replica {
    pub id: EntityId,
    pub kind: KindId,
    pub schema: Rc<Schema>,
    /// As in the last snapshot, which is ahead of what is shown.
    pub owner: Option<u32>,
    parent: EntityId,
    pub state: Vec<Value>,
    collections: Vec<Contents>,
    /// The input that the server ran last, if the kind shares its inputs.
    pub last_input: Option<Vec<Value>>,
    /// The tick of the last record.
    pub tick: Tick,
    /// The changes that the game has yet to be given, and their size.
    waiting: VecDeque<(Tick, Changes)>,
    waiting_bytes: usize,
    /// The quantized attributes in recent snapshots, which are the baselines of later records.
    received: Track,
    pub motion: Motion,
    pub prediction: Option<Box<Prediction>>,
    /// The game has been told of it.
    pub is_spawned: bool,
    /// It is among those that are posed in each step.
    pub is_active: bool,
    /// Its share of the client's `held_bytes`.
    pub counted_bytes: usize,
}

/// Where the client is in time, in ticks.
#[derive(Clone, Copy)]
pub struct Times {
    pub playhead: f64,
    /// The newest snapshot. A record that has come in pieces is older, but is shown as a part of this snapshot.
    pub newest: f64,
    pub resting_until: f64,
}

impl Replica {
    pub fn new(id: EntityId, kind: KindId, schema: Rc<Schema>) -> Self {
        Self {
            id,
            kind,
            owner: None,
            parent: 0,
            state: vec![Value::Nil; schema.state.len()],
            collections: schema.collections.iter().map(|collection| Contents::new(&collection.shape)).collect(),
            last_input: None,
            tick: 0,
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            received: Track::new(schema.attributes.len()),
            motion: Motion::new(schema.attributes.len()),
            prediction: None,
            is_spawned: false,
            is_active: false,
            counted_bytes: 0,
            schema,
        }
    }

    /// Reads the rest of a record, and returns what it changes. A bad record changes nothing.
    pub fn read(
        &mut self,
        reader: &mut SnapshotReader,
        head: &RecordHeader,
        Times { playhead, newest, resting_until }: Times,
    ) -> Result<Changes, ReadError> {
        let (attributes, time, mut values) =
            (&self.schema.attributes, reader.header.tick as f64, [0.0; MAX_ATTRIBUTES]);
        let values = &mut values[..attributes.len()];
        if head.is_unmoved {
            values.copy_from_slice(self.received.last().ok_or(ReadError::Invalid("baseline"))?.1);
        } else {
            reader.attributes(&self.received, values)?;
        }
        let mut changes = Changes::default();
        if head.has_state {
            changes = Changes::read(&self.schema, &mut reader.bits, reader.header.tick, self.tick)?;
            self.last_input = read_shared_input(&self.schema, &mut reader.bits)?;
        }

        self.tick = self.tick.max(reader.header.tick);
        changes.fields.retain(|(index, value)| *value != std::mem::replace(&mut self.state[*index], value.clone()));
        // An honest server's edits always fit.
        changes.edits.retain(|edit| {
            self.collections[edit.collection].apply(&self.schema.collections[edit.collection].shape, edit)
        });
        changes.parent = head.parent.filter(|&parent| parent != std::mem::replace(&mut self.parent, parent));
        self.owner = head.owner.map_or(self.owner, |owner| (owner != 0).then_some(owner));
        // A teleport is in every record until one has been acknowledged.
        let previous = self.received.last().map_or(time, |(previous, _)| previous);
        let teleported = head.teleported.map(|tick| tick as f64).filter(|&tick| tick > previous);
        // The attributes have another meaning under another parent, so both must change at the same moment.
        let is_late_jump = (changes.parent.is_some() && time > previous) || (teleported.is_some() && time < newest);
        let teleported = if is_late_jump { Some(newest) } else { teleported };
        self.received.make_room(time - HISTORY_TICKS as f64);
        self.received.push(time, values);
        values.iter_mut().zip(attributes).for_each(|(value, attribute)| *value *= attribute.precision);
        let waypoint = Waypoint { time: newest, values, is_resting: head.is_resting, teleported, resting_until };
        self.motion.extend(attributes, playhead, &waypoint);
        if let Some(prediction) = &mut self.prediction {
            prediction.is_teleporting |= teleported.is_some();
        }
        Ok(changes)
    }

    pub fn queue(&mut self, tick: Tick, changes: Changes) {
        self.waiting_bytes += changes.bytes();
        self.waiting.push_back((tick, changes));
    }

    /// Takes the oldest waiting changes, unless they are later than `tick`.
    pub fn take_changes(&mut self, tick: Tick) -> Option<Changes> {
        self.waiting.front().filter(|(queued, _)| *queued <= tick)?;
        let (_, changes) = self.waiting.pop_front()?;
        self.waiting_bytes -= changes.bytes();
        Some(changes)
    }

    /// Returns the size of the parts that a server can make grow.
    pub fn bytes(&self) -> usize {
        let state = self.state.iter().map(value_bytes).chain(self.collections.iter().map(|contents| contents.bytes));
        self.received.bytes() + self.motion.bytes() + self.waiting_bytes + state.sum::<usize>()
    }

    /// The attributes in the last snapshot.
    pub fn latest(&self) -> Vec<f64> {
        let quantized = self.received.last().map_or(&[][..], |(_, quantized)| quantized);
        let pairs = quantized.iter().zip(&self.schema.attributes);
        pairs.map(|(quantized, attribute)| quantized * attribute.precision).collect()
    }

    /// Writes the attributes to show to `values`, and returns whether they will change further.
    pub fn pose(&mut self, playhead: f64, seconds: f64, values: &mut [f64]) -> bool {
        let Some(prediction) = &mut self.prediction else {
            return self.motion.pose(&self.schema.attributes, playhead, values);
        };
        let is_changing = prediction.smooth(&self.schema.attributes, seconds);
        prediction.pose(values);
        is_changing
    }
}

fn read_shared_input(schema: &Schema, bits: &mut BitReader) -> Result<Option<Vec<Value>>, ReadError> {
    let has_input = schema.shares_input() && bits.flag()?;
    has_input.then(|| schema.input.iter().map(|field| field.kind.read(bits)).collect()).transpose()
}
