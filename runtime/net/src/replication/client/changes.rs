//! The state in a record, and the changes that the game is given for it.

use crate::replication::bits::BitReader;
use crate::replication::collection::{Action, Data, Edit};
use crate::replication::field::value_bytes;
use crate::replication::shape::Allowance;
use crate::replication::snapshot::{EMPTY_COLLECTION, MAX_EVENT_BYTES, WHOLE_COLLECTION};
use crate::replication::{Schema, Tick};
use crate::{EntityId, ReadError, Value};

/// What one or more records have changed in an entity. The game applies all of it at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// By their places in the schema.
    pub fields: Vec<(usize, Value)>,
    pub edits: Vec<Edit>,
    /// Each event's place in the schema, and its encoded arguments.
    pub events: Vec<(usize, Vec<u8>)>,
    /// The entity that it has been attached to, or 0 if it has been detached.
    pub parent: Option<EntityId>,
}

impl Changes {
    /// Reads a record's state. It leaves out the edits and events up to `known`, which an earlier record has had.
    pub(super) fn read(schema: &Schema, bits: &mut BitReader, tick: Tick, known: Tick) -> Result<Self, ReadError> {
        let (mut changes, mut allowance) = (Self::default(), Allowance::default());
        for (index, field) in schema.state.iter().enumerate() {
            if bits.flag()? {
                changes.fields.push((index, field.kind.read_optional(bits)?));
            }
        }
        for (index, collection) in schema.collections.iter().enumerate() {
            let data = match bits.bits(2)? {
                WHOLE_COLLECTION => collection.shape.read(bits, &mut allowance)?,
                EMPTY_COLLECTION => Data::empty(&collection.shape),
                _ => continue,
            };
            changes.edits.push(Edit { collection: index, path: Vec::new(), action: Action::Set(data) });
        }
        if schema.has_logs() {
            let new_within = tick.saturating_sub(known);
            read_entries(bits, new_within, &mut changes.edits, |bits| {
                Edit::read(&schema.collections, bits, &mut allowance)
            })?;
            read_entries(bits, new_within, &mut changes.events, |bits| {
                allowance.take(size_of::<(usize, Vec<u8>)>())?;
                Ok((bits.index(1, schema.events.len())?, bits.blob(MAX_EVENT_BYTES)?))
            })?;
        }
        Ok(changes)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.edits.is_empty() && self.events.is_empty() && self.parent.is_none()
    }

    /// Adds later changes, except for their fields.
    pub(super) fn append(&mut self, later: Self) {
        self.edits.extend(later.edits);
        self.events.extend(later.events);
        self.parent = later.parent.or(self.parent);
    }

    pub(super) fn bytes(&self) -> usize {
        let fields = self.fields.iter().map(|(_, value)| value_bytes(value));
        let events = self.events.iter().map(|event| size_of_val(event) + event.1.len());
        fields.chain(self.edits.iter().map(Edit::bytes)).chain(events).sum()
    }
}

/// Reads a log's entries, and keeps those that are younger than `new_within`.
fn read_entries<T>(
    bits: &mut BitReader,
    new_within: Tick,
    entries: &mut Vec<T>,
    mut read: impl FnMut(&mut BitReader) -> Result<T, ReadError>,
) -> Result<(), ReadError> {
    let mut age = 0;
    while bits.flag()? {
        if bits.flag()? {
            age = bits.number(6)?;
        }
        entries.extend(Some(read(bits)?).filter(|_| age < new_within));
    }
    Ok(())
}
