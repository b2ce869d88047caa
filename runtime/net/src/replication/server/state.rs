//! An entity's fields, collections and events on the server, and the part of a record that has their changes.

use super::log::{Entry, Log, write_entries};
use crate::Value;
use crate::replication::Tick;
use crate::replication::bits::BitWriter;
use crate::replication::collection::{Contents, Edit};
use crate::replication::field::max_bits;
use crate::replication::schema::Schema;
use crate::replication::snapshot::{DATAGRAM_BITS, EMPTY_COLLECTION, WHOLE_COLLECTION};

/// A collection that takes more memory than this is not written just to see whether it fits in a datagram.
const MAX_SMALL_COLLECTION: usize = 64 << 10;

pub enum StateChange {
    Field(usize, Value),
    Edit(Edit),
    /// The event's number and its encoded arguments.
    Event(usize, Vec<u8>),
    /// The input that was run in the last step, for the clients that guess the next ones.
    Input(Option<Vec<Value>>),
}

/// What decides the state in one client's record.
#[derive(Clone, Copy)]
pub struct Recipient {
    /// The last snapshot from which the client is known to have the entity, or 0.
    pub acknowledged: Tick,
    /// The last snapshot before the entity came into view.
    pub absent_until: Tick,
    pub is_owner: bool,
    /// The client may have become the owner since it acknowledged the entity, or may no longer be.
    pub has_owner_changed: bool,
}

/// Each `Tick` says when something last changed.
pub struct EntityState {
    fields: Vec<(Value, Tick)>,
    /// Most kinds have only fields.
    extras: Option<Box<Extras>>,
    public_changed: Tick,
    private_changed: Tick,
}

#[derive(Default)]
struct Extras {
    collections: Vec<CollectionState>,
    edits: Log,
    events: Log,
    last_input: Option<Vec<Value>>,
}

struct CollectionState {
    contents: Contents,
    changed: Tick,
    /// The tick of the last edit that the log no longer has.
    forgotten: Tick,
}

/// What a client needs of a field or a collection.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Nothing,
    Changes,
    Everything,
    /// The client is not the owner, but may have been.
    Clearing,
}

impl Recipient {
    fn need(self, is_private: bool, changed: Tick) -> Need {
        match (is_private, self.is_owner) {
            (true, false) if self.has_owner_changed => Need::Clearing,
            (true, false) => Need::Nothing,
            (true, true) if self.has_owner_changed => Need::Everything,
            _ if changed > self.acknowledged => Need::Changes,
            _ => Need::Nothing,
        }
    }

    /// Returns the tick up to which the client needs no events.
    pub fn up_to_date(self) -> Tick {
        self.acknowledged.max(self.absent_until)
    }
}

impl EntityState {
    pub fn new(schema: &Schema) -> Self {
        let extras = (schema.has_logs() || schema.shares_input()).then(|| {
            let empty = |shape| CollectionState { contents: Contents::new(shape), changed: 0, forgotten: 0 };
            let collections = schema.collections.iter().map(|collection| empty(&collection.shape)).collect();
            Box::new(Extras { collections, ..Extras::default() })
        });
        Self { fields: vec![(Value::Nil, 0); schema.state.len()], extras, public_changed: 0, private_changed: 0 }
    }

    /// Makes a change. If that has changed anything, it returns whether the change is for the owner alone.
    pub fn change(&mut self, schema: &Schema, change: StateChange, tick: Tick) -> Option<bool> {
        let mut bits = BitWriter::default();
        let is_private = match change {
            StateChange::Field(field, value) => {
                (self.fields[field].0 != value).then(|| self.fields[field] = (value, tick))?;
                schema.state[field].is_private
            }
            StateChange::Edit(edit) => {
                let (extras, collection) = (self.extras.as_mut()?, &schema.collections[edit.collection]);
                let state = &mut extras.collections[edit.collection];
                state.contents.apply(&collection.shape, &edit).then(|| state.changed = tick)?;
                edit.write(&schema.collections, &mut bits);
                extras.edits.push(Entry { tick, collection: Some(edit.collection), bits });
                collection.is_private
            }
            StateChange::Event(event, arguments) => {
                bits.number(event as u64, 1);
                bits.blob(&arguments);
                self.extras.as_mut()?.events.push(Entry { tick, collection: None, bits });
                false
            }
            StateChange::Input(input) => {
                let extras = self.extras.as_mut()?;
                (extras.last_input != input).then(|| extras.last_input = input)?;
                false
            }
        };
        self.forget_until(0);
        *(if is_private { &mut self.private_changed } else { &mut self.public_changed }) = tick;
        Some(is_private)
    }

    /// Drops the edits and events up to a tick, and any beyond the logs' limits. Returns whether some are left.
    pub fn forget_until(&mut self, tick: Tick) -> bool {
        let Some(extras) = &mut self.extras else { return false };
        while let Some(Entry { tick, collection, .. }) = extras.edits.pop_until(tick) {
            collection.into_iter().for_each(|collection| extras.collections[collection].forgotten = tick);
        }
        while extras.events.pop_until(tick).is_some() {}
        !extras.edits.is_empty() || !extras.events.is_empty()
    }

    pub fn has_events_after(&self, tick: Tick) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.events.after(tick).next().is_some())
    }

    pub fn changed(&self, is_owner: bool) -> Tick {
        if is_owner { self.public_changed.max(self.private_changed) } else { self.public_changed }
    }

    /// Returns whether a client's record needs the part that [`write`](Self::write) writes.
    pub fn has_news_for(&self, recipient: Recipient) -> bool {
        self.changed(recipient.is_owner) > recipient.acknowledged
            || (recipient.has_owner_changed && self.private_changed != 0)
    }

    /// Returns at least the bits that `write` writes. For what cannot fit in a datagram, it may return just a datagram's.
    pub fn max_bits(&self, schema: &Schema, recipient: Recipient, now: Tick) -> usize {
        if !self.has_news_for(recipient) {
            return 0;
        }
        let fields = self.fields_for(schema, recipient).map(|value| value.map_or(1, max_bits)).sum();
        let Some(extras) = &self.extras else { return fields };
        let needs = extras.needs(schema, recipient);
        let is_large = |(state, &need): (&CollectionState, _)| {
            need == Need::Everything && state.contents.bytes > MAX_SMALL_COLLECTION
        };
        let mut logged = 0;
        let mut entries = extras.edits_for(&needs, recipient).chain(extras.events.after(recipient.up_to_date()));
        let has_long_log = entries.any(|entry| {
            logged += entry.bits.length();
            logged > DATAGRAM_BITS
        });
        if has_long_log || extras.collections.iter().zip(&needs).any(is_large) {
            return DATAGRAM_BITS;
        }
        let mut bits = BitWriter::default();
        extras.write(schema, recipient, now, &mut bits);
        fields + bits.length()
    }

    pub fn write(&self, schema: &Schema, recipient: Recipient, now: Tick, bits: &mut BitWriter) {
        for (field, value) in schema.state.iter().zip(self.fields_for(schema, recipient)) {
            bits.flag(value.is_some());
            value.into_iter().for_each(|value| field.kind.write_optional(bits, value));
        }
        self.extras.iter().for_each(|extras| extras.write(schema, recipient, now, bits));
    }

    /// Returns each field's value, or `None` if the client has it.
    fn fields_for(&self, schema: &Schema, recipient: Recipient) -> impl Iterator<Item = Option<&Value>> {
        schema.state.iter().zip(&self.fields).map(move |(field, (value, changed))| {
            match recipient.need(field.is_private, *changed) {
                Need::Nothing => None,
                Need::Changes | Need::Everything => Some(value),
                Need::Clearing => Some(&Value::Nil),
            }
        })
    }
}

impl Extras {
    fn needs(&self, schema: &Schema, recipient: Recipient) -> Vec<Need> {
        let pairs = schema.collections.iter().zip(&self.collections);
        let needs = pairs.map(|(collection, state)| match recipient.need(collection.is_private, state.changed) {
            Need::Changes if recipient.acknowledged < state.forgotten.max(1) => Need::Everything,
            need => need,
        });
        needs.collect()
    }

    fn edits_for(&self, needs: &[Need], recipient: Recipient) -> impl Iterator<Item = &Entry> {
        let is_needed = |entry: &&Entry| entry.collection.is_some_and(|collection| needs[collection] == Need::Changes);
        self.edits.after(recipient.acknowledged).filter(is_needed)
    }

    fn write(&self, schema: &Schema, recipient: Recipient, now: Tick, bits: &mut BitWriter) {
        let needs = self.needs(schema, recipient);
        for ((collection, state), need) in schema.collections.iter().zip(&self.collections).zip(&needs) {
            match need {
                Need::Nothing | Need::Changes => bits.bits(0, 2),
                Need::Clearing => bits.bits(EMPTY_COLLECTION, 2),
                Need::Everything => {
                    bits.bits(WHOLE_COLLECTION, 2);
                    collection.shape.write(bits, &state.contents.data);
                }
            }
        }
        if schema.has_logs() {
            write_entries(bits, now, self.edits_for(&needs, recipient));
            write_entries(bits, now, self.events.after(recipient.up_to_date()));
        }
        if schema.shares_input() {
            let input = self.last_input.as_deref();
            bits.flag(input.is_some());
            let pairs = schema.input.iter().zip(input.unwrap_or_default());
            pairs.for_each(|(field, value)| field.kind.write(bits, value));
        }
    }
}
