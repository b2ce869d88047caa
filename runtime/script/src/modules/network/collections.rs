//! The contents of collections and the changes to entities, to and from Lua's plain data.
//!
//! Here an entity is its ID, and a grid is a list of its cells, in which a missing cell is 0.

use moai_net::replication::{Action, Changes, Data, Edit, FieldType, Key, Schema, Shape};
use moai_net::rpc::Value;

use crate::bind::prelude::*;

/// Returns a script's value as the other side will have it, or says what it must be.
pub(crate) fn read_scalar(cx: &Cx, kind: FieldType, value: Local) -> Result<Value, String> {
    kind.validate(match cx.kind(value) {
        Kind::Nil => Value::Nil,
        Kind::Boolean => Value::Boolean(cx.boolean(value) == Some(true)),
        Kind::Number => Value::Number(cx.number(value).unwrap_or_default()),
        Kind::String => Value::String(cx.bytes(value).unwrap_or_default().to_vec()),
        other => return Err(format!("cannot be a {other:?}").to_lowercase()),
    })
}

fn read_key(cx: &Cx, key: Local) -> Option<Key> {
    match cx.kind(key) {
        Kind::String => cx.bytes(key).filter(|text| text.len() <= Key::MAX_TEXT).map(|text| Key::Text(text.into())),
        _ => Key::from_number(cx.number(key)?),
    }
}

fn read_data(cx: &mut Cx, shape: &Shape, value: Local) -> Option<Data> {
    Some(match shape {
        Shape::Scalar(kind) => Data::Scalar(read_scalar(cx, *kind, value).ok()?),
        _ if cx.kind(value) != Kind::Table => Data::empty(shape),
        Shape::Map(item) => {
            let mut entries = Vec::new();
            cx.for_each_pair(value, |cx, key, entry| entries.push(read_key(cx, key).zip(read_data(cx, item, entry))));
            Data::Map(entries.into_iter().collect::<Option<_>>()?)
        }
        Shape::List(item) => {
            let items =
                (1..=cx.length(value)).map(|index| cx.with_field(value, index, |cx, it| read_data(cx, item, it)));
            Data::List(items.collect::<Option<_>>()?)
        }
        Shape::Record(fields) => {
            let read =
                |(name, shape): &(String, _)| cx.with_field(value, name.as_str(), |cx, it| read_data(cx, shape, it));
            Data::Record(fields.iter().map(read).collect::<Option<_>>()?)
        }
        Shape::Grid { .. } => {
            let cell = |index| cx.with_field(value, index, |cx, cell| cx.number(cell).unwrap_or(0.0));
            Data::Grid((1..=shape.cells()).map(cell).collect())
        }
    })
}

/// Reads an edit that the Lua module has checked. `path` has its keys.
pub(crate) fn read_edit(cx: &mut Cx, schema: &Schema, head: (usize, Local, Local), path: Rest) -> Option<Edit> {
    let (collection, action, value) = head;
    let keys = (path.position..=cx.argument_count()).map(|position| read_key(cx, Local::argument(position)));
    let path: Vec<_> = keys.collect::<Option<_>>()?;
    let shape = path.iter().try_fold(&schema.collections.get(collection)?.shape, |shape, key| shape.entry(key))?;
    let action = match cx.bytes(action)? {
        b"remove" => Action::Remove,
        b"insert" => Action::Insert(read_data(cx, shape, value)?),
        _ => Action::Set(read_data(cx, shape, value)?),
    };
    Some(Edit { collection, path, action })
}

impl moai_vm::Push<State> for &Key {
    fn push_onto(self, cx: &mut Cx) {
        match self {
            Key::Number(number) => (*number as f64).push_onto(cx),
            Key::Text(text) => (**text).push_onto(cx),
        }
    }
}

fn push_data(cx: &mut Cx, shape: &Shape, data: &Data) -> Local {
    match (shape, data) {
        (Shape::Map(item), Data::Map(entries)) => cx.table_of(entries, |cx, data| push_data(cx, item, data)),
        (Shape::List(item), Data::List(items)) => cx.list_of(items, |cx, data| push_data(cx, item, data)),
        (Shape::Record(fields), Data::Record(items)) => {
            let entries = fields.iter().zip(items).map(|((name, shape), data)| (name.as_str(), (shape, data)));
            cx.table_of(entries, |cx, (shape, data)| push_data(cx, shape, data))
        }
        (_, Data::Grid(cells)) => cx.list_of(cells, |cx, &cell| cx.push(cell)),
        (_, Data::Scalar(value)) => cx.push(value),
        _ => cx.push(()),
    }
}

/// Pushes a table with the path's keys in order, and the fields `collection`, `action` and `value`.
fn push_edit(cx: &mut Cx, schema: &Schema, Edit { collection, path, action }: &Edit) -> Local {
    let table = cx.list_of(path, |cx, key| cx.push(key));
    let shape = path.iter().try_fold(&schema.collections[*collection].shape, |shape, key| shape.entry(key));
    let (name, data) = match action {
        Action::Set(data) => ("set", Some(data)),
        Action::Insert(data) => ("insert", Some(data)),
        Action::Remove => ("remove", None),
    };
    cx.set(table, "collection", collection + 1);
    cx.set(table, "action", name);
    if let Some((shape, data)) = shape.zip(data) {
        let value = push_data(cx, shape, data);
        cx.set(table, "value", value);
    }
    table
}

/// Pushes one value for all the changes but those of fields: nil, or a table with `edits`, `events` and `parent`.
pub(crate) fn push_extra_changes(cx: &mut Cx, schema: &Schema, Changes { edits, events, parent, .. }: &Changes) {
    if edits.is_empty() && events.is_empty() && parent.is_none() {
        cx.push(());
        return;
    }
    let table = cx.new_table();
    cx.scope(|cx| {
        let edits = cx.list_of(edits, |cx, edit| push_edit(cx, schema, edit));
        let events = cx.list_of(events, |cx, (event, arguments)| {
            let pair = cx.new_table();
            cx.set(pair, 1u32, schema.events[*event].as_str());
            cx.set(pair, 2u32, arguments.as_slice());
            pair
        });
        cx.set(table, "edits", edits);
        cx.set(table, "events", events);
        parent.iter().for_each(|&parent| cx.set(table, "parent", parent as f64));
    });
}
