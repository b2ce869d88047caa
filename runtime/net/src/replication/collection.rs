//! The contents of maps, lists, records and grids, and the edits that change them.

use std::collections::{BTreeMap, VecDeque};

use super::field::value_bytes;
use super::shape::Shape;
use crate::Value;

/// Names an entry: by a map's own key, by a record's field name, or by a place in a list or a grid, from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(i64),
    Text(Box<[u8]>),
}

impl Key {
    pub const MAX_TEXT: usize = 255;
    /// Larger whole numbers would not fit the wire's code for a number.
    const MAX_NUMBER: f64 = (1u64 << 52) as f64;

    pub fn from_number(number: f64) -> Option<Self> {
        (number.fract() == 0.0 && number.abs() <= Self::MAX_NUMBER).then_some(Self::Number(number as i64))
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + if let Self::Text(text) = self { text.len() } else { 0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Only a record's field can be nil.
    Scalar(Value),
    Map(BTreeMap<Key, Data>),
    List(VecDeque<Data>),
    Record(Vec<Data>),
    /// Row by row. It is empty until a cell is set, and every cell is then 0.
    Grid(Vec<f64>),
}

/// One change to one of an entity's collections.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub collection: usize,
    /// The keys that lead to the entry. With none, the edit sets the whole collection.
    pub path: Vec<Key>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Set(Data),
    /// Into a list, before the item that is at that place.
    Insert(Data),
    /// From a map or a list.
    Remove,
}

impl Edit {
    pub(super) fn bytes(&self) -> usize {
        let data = if let Action::Set(data) | Action::Insert(data) = &self.action { data.bytes() } else { 0 };
        size_of::<Self>() + self.path.iter().map(Key::bytes).sum::<usize>() + data
    }
}

impl Data {
    pub fn empty(shape: &Shape) -> Self {
        match shape {
            Shape::Scalar(_) => Self::Scalar(Value::Nil),
            Shape::Map(_) => Self::Map(BTreeMap::new()),
            Shape::List(_) => Self::List(VecDeque::new()),
            Shape::Record(fields) => Self::Record(fields.iter().map(|(_, shape)| Self::empty(shape)).collect()),
            Shape::Grid { .. } => Self::Grid(Vec::new()),
        }
    }

    pub(super) fn is_nil(&self) -> bool {
        matches!(self, Self::Scalar(Value::Nil))
    }

    /// Returns roughly the memory that it takes.
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Scalar(value) => value_bytes(value) - size_of::<Value>(),
                Self::Map(entries) => entries.iter().map(|(key, data)| key.bytes() + data.bytes()).sum(),
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                Self::Record(items) => items.iter().map(Self::bytes).sum(),
                Self::Grid(cells) => cells.len() * size_of::<f64>(),
            }
    }

    /// Applies an action at the end of a path, and returns the bytes that it has added and removed. An action that does
    /// not fit gives `None`, and changes nothing.
    pub fn apply(&mut self, shape: &Shape, path: &[Key], action: &Action) -> Option<(usize, usize)> {
        let Some((key, rest)) = path.split_first() else {
            let Action::Set(data) = action else { return None };
            return Some((data.bytes(), std::mem::replace(self, data.clone()).bytes()));
        };
        let position = shape.position(key);
        let entry = match (self, rest, action) {
            (Self::Map(_) | Self::List(_), [], Action::Set(data) | Action::Insert(data)) if data.is_nil() => {
                return None;
            }
            (Self::Map(entries), [], Action::Set(data)) => {
                let old = entries.insert(key.clone(), data.clone());
                return Some((key.bytes() + data.bytes(), old.map_or(0, |old| key.bytes() + old.bytes())));
            }
            (Self::Map(entries), [], Action::Remove) => return Some((0, key.bytes() + entries.remove(key)?.bytes())),
            (Self::List(items), [], Action::Insert(data)) => {
                items.insert(position.filter(|&position| position <= items.len())?, data.clone());
                return Some((data.bytes(), 0));
            }
            (Self::List(items), [], Action::Remove) => return Some((0, items.remove(position?)?.bytes())),
            (Self::Grid(cells), [], &Action::Set(Self::Scalar(Value::Number(number)))) => {
                let (position, added) = (position.filter(|&place| place < shape.cells())?, shape.cells() - cells.len());
                cells.resize(shape.cells(), 0.0);
                cells[position] = number;
                return Some((added * size_of::<f64>(), 0));
            }
            (Self::Map(entries), ..) => entries.get_mut(key)?,
            (Self::List(items), ..) => items.get_mut(position?)?,
            (Self::Record(items), ..) => items.get_mut(position?)?,
            (Self::Scalar(_) | Self::Grid(_), ..) => return None,
        };
        entry.apply(shape.entry(key)?, rest, action)
    }
}

/// A collection's contents, with a running count of their memory.
pub(super) struct Contents {
    pub data: Data,
    pub bytes: usize,
}

impl Contents {
    pub fn new(shape: &Shape) -> Self {
        let data = Data::empty(shape);
        Self { bytes: data.bytes(), data }
    }

    /// Returns whether the edit fits.
    pub fn apply(&mut self, shape: &Shape, edit: &Edit) -> bool {
        let sizes = self.data.apply(shape, &edit.path, &edit.action);
        sizes.inspect(|(added, removed)| self.bytes = self.bytes + added - removed).is_some()
    }
}
