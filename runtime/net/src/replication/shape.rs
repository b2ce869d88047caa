//! The types of collections, and how their contents and their edits are written.

use std::fmt;

use super::bits::{BitReader, BitWriter};
use super::collection::{Action, Data, Edit, Key};
use super::field::FieldType;
use super::schema::{Collection, MAX_FIELDS, check_name};
use crate::bytes::{unzigzag, zigzag};
use crate::{ReadError, Value};

/// The most memory for what one record holds. The largest entity that a server allows needs under half of it.
const MAX_RECORD_MIB: usize = 96;

const SET: u64 = 0;
const INSERT: u64 = 1;
const REMOVE: u64 = 2;
const DESCEND: u64 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(FieldType),
    Map(Box<Shape>),
    List(Box<Shape>),
    /// In order of name.
    Record(Vec<(String, Shape)>),
    Grid {
        cell: Box<Shape>,
        width: usize,
        height: usize,
    },
}

/// The memory that reading one record may still take. A few bits can stand for many bytes.
pub(super) struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_RECORD_MIB << 20)
    }
}

impl Allowance {
    pub(super) fn take(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.0 = self.0.checked_sub(bytes).ok_or(ReadError::TooMuch(MAX_RECORD_MIB, "MiB in one entity"))?;
        Ok(())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(kind) => write!(formatter, "{}", kind.name()),
            Self::Map(item) => write!(formatter, "a map of {item}"),
            Self::List(item) => write!(formatter, "a list of {item}"),
            Self::Grid { cell, width, height } => write!(formatter, "a {width} by {height} grid of {cell}"),
            Self::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, shape)| format!("{name} = {shape}")).collect();
                write!(formatter, "{{ {} }}", fields.join(", "))
            }
        }
    }
}

impl Shape {
    /// Whoever makes a shape must not nest collections deeper, since reading one is recursive.
    pub const MAX_DEPTH: usize = 4;

    /// `depth` counts the collections around this shape.
    pub(super) fn check(&self, depth: usize) -> Result<(), String> {
        match self {
            Self::Scalar(_) => Ok(()),
            Self::Map(item) | Self::List(item) => item.check(depth + 1),
            Self::Record(fields) if !(1..=MAX_FIELDS).contains(&fields.len()) => {
                Err(format!("a record has 1 to {MAX_FIELDS} fields"))
            }
            Self::Record(fields) => {
                fields.iter().try_for_each(|(name, shape)| check_name(name).and_then(|()| shape.check(depth + 1)))
            }
            Self::Grid { .. } if depth > 0 => Err("a grid cannot be inside another collection".into()),
            Self::Grid { cell, .. } => match **cell {
                Self::Scalar(kind) if !matches!(kind, FieldType::String | FieldType::Entity | FieldType::Boolean) => {
                    Ok(())
                }
                _ => Err("a grid's cells must be numbers".into()),
            },
        }
    }

    /// Returns the number of cells, which is 0 unless this is a grid.
    pub fn cells(&self) -> usize {
        if let Self::Grid { width, height, .. } = self { width.saturating_mul(*height) } else { 0 }
    }

    /// Returns the shape of the entry that a key names.
    pub fn entry(&self, key: &Key) -> Option<&Self> {
        match self {
            Self::Scalar(_) => None,
            Self::Map(item) | Self::List(item) | Self::Grid { cell: item, .. } => Some(item),
            Self::Record(fields) => Some(&fields[self.position(key)?].1),
        }
    }

    /// Returns the place, from 0, that a key names in a list, a record or a grid.
    pub(super) fn position(&self, key: &Key) -> Option<usize> {
        match (self, key) {
            (Self::Record(fields), Key::Text(text)) => fields.iter().position(|(name, _)| name.as_bytes() == &**text),
            (Self::List(_) | Self::Grid { .. }, &Key::Number(number)) => usize::try_from(number).ok()?.checked_sub(1),
            _ => None,
        }
    }

    pub(super) fn write(&self, bits: &mut BitWriter, data: &Data) {
        match (self, data) {
            (Self::Scalar(kind), Data::Scalar(value)) => kind.write_optional(bits, value),
            (Self::Map(item), Data::Map(entries)) => {
                bits.number(entries.len() as u64, 2);
                for (key, data) in entries {
                    self.write_key(bits, key);
                    item.write(bits, data);
                }
            }
            (Self::List(item), Data::List(items)) => {
                bits.number(items.len() as u64, 2);
                items.iter().for_each(|data| item.write(bits, data));
            }
            (Self::Record(fields), Data::Record(items)) => {
                fields.iter().zip(items).for_each(|((_, shape), data)| shape.write(bits, data));
            }
            (Self::Grid { cell, .. }, Data::Grid(cells)) => {
                bits.flag(!cells.is_empty());
                for run in cells.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
                    bits.number(run.len() as u64 - 1, 0);
                    cell.write(bits, &Data::Scalar(run[0].into()));
                }
            }
            _ => debug_assert!(false, "{data:?} is not {self}"),
        }
    }

    pub(super) fn read(&self, bits: &mut BitReader, allowance: &mut Allowance) -> Result<Data, ReadError> {
        allowance.take(2 * size_of::<Data>())?;
        Ok(match self {
            Self::Scalar(kind) => Data::Scalar(kind.read_optional(bits)?),
            Self::Map(item) => {
                let entries =
                    (0..bits.number(2)?).map(|_| Ok((self.read_key(bits)?, item.read_entry(bits, allowance)?)));
                Data::Map(entries.collect::<Result<_, _>>()?)
            }
            Self::List(item) => {
                Data::List((0..bits.number(2)?).map(|_| item.read_entry(bits, allowance)).collect::<Result<_, _>>()?)
            }
            Self::Record(fields) => {
                Data::Record(fields.iter().map(|(_, shape)| shape.read(bits, allowance)).collect::<Result<_, _>>()?)
            }
            Self::Grid { cell, .. } => {
                let count = if bits.flag()? { self.cells() } else { 0 };
                allowance.take(count * size_of::<f64>())?;
                let mut cells = Vec::with_capacity(count);
                while cells.len() < count {
                    let end = cells.len() + 1 + bits.index(0, count - cells.len())?;
                    let Data::Scalar(Value::Number(number)) = cell.read(bits, &mut Allowance::default())? else {
                        return Err(ReadError::Invalid("cell"));
                    };
                    cells.resize(end, number);
                }
                Data::Grid(cells)
            }
        })
    }

    /// Reads an entry of a map or a list, which cannot be nil.
    fn read_entry(&self, bits: &mut BitReader, allowance: &mut Allowance) -> Result<Data, ReadError> {
        Some(self.read(bits, allowance)?).filter(|data| !data.is_nil()).ok_or(ReadError::Invalid("entry"))
    }

    fn write_key(&self, bits: &mut BitWriter, key: &Key) {
        match (self, key) {
            (Self::Map(_), Key::Text(text)) => {
                bits.flag(true);
                bits.blob(text);
            }
            (Self::Map(_), Key::Number(number)) => {
                bits.flag(false);
                bits.number(zigzag(*number), 5);
            }
            _ => bits.number(self.position(key).unwrap_or_default() as u64, 4),
        }
    }

    fn read_key(&self, bits: &mut BitReader) -> Result<Key, ReadError> {
        let key = match self {
            Self::Scalar(_) => None,
            Self::Map(_) if bits.flag()? => Some(Key::Text(bits.blob(Key::MAX_TEXT)?.into())),
            Self::Map(_) => Key::from_number(unzigzag(bits.number(5)?) as f64),
            Self::Record(fields) => Some(Key::Text(fields[bits.index(4, fields.len())?].0.as_bytes().into())),
            Self::List(_) | Self::Grid { .. } => Some(Key::Number(bits.number(4)? as i64 + 1)),
        };
        key.ok_or(ReadError::Invalid("key"))
    }
}

impl Edit {
    /// The edit must fit its collection.
    pub(super) fn write(&self, collections: &[Collection], bits: &mut BitWriter) {
        bits.number(self.collection as u64, 1);
        let mut shape = &collections[self.collection].shape;
        for key in &self.path {
            bits.bits(DESCEND, 2);
            shape.write_key(bits, key);
            shape = shape.entry(key).unwrap_or(shape);
        }
        let (code, data) = match &self.action {
            Action::Set(data) => (SET, Some(data)),
            Action::Insert(data) => (INSERT, Some(data)),
            Action::Remove => (REMOVE, None),
        };
        bits.bits(code, 2);
        data.into_iter().for_each(|data| shape.write(bits, data));
    }

    pub(super) fn read(
        collections: &[Collection],
        bits: &mut BitReader,
        allowance: &mut Allowance,
    ) -> Result<Self, ReadError> {
        allowance.take(size_of::<Self>())?;
        let (collection, mut path) = (bits.index(1, collections.len())?, Vec::new());
        let mut shape = &collections[collection].shape;
        let action = loop {
            match bits.bits(2)? {
                SET => break Action::Set(shape.read(bits, allowance)?),
                INSERT => break Action::Insert(shape.read(bits, allowance)?),
                REMOVE => break Action::Remove,
                _ => {
                    let key = shape.read_key(bits)?;
                    shape = shape.entry(&key).ok_or(ReadError::Invalid("key"))?;
                    path.push(key);
                }
            }
        };
        Ok(Self { collection, path, action })
    }
}
