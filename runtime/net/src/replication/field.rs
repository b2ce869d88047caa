//! The typed fields of an entity's state and of its input.

use super::bits::{BitReader, BitWriter};
use crate::bytes::{unzigzag, zigzag};
use crate::{ReadError, Value};

/// With the most fields that a kind may have, an entity still fits in one message.
const MAX_STRING: usize = 1000;
const AXIS_STEPS: f64 = 127.0;
/// Most whole numbers in a game are small, whatever their type allows.
const INTEGER_ORDER: u32 = 5;
pub(super) const ENTITY_ORDER: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub kind: FieldType,
    /// Only the entity's owner is sent it.
    pub is_private: bool,
}

impl Field {
    pub fn new(name: &str, kind: FieldType) -> Self {
        Self { name: name.into(), kind, is_private: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    Boolean,
    Unsigned(u32),
    Signed(u32),
    /// From -1 to 1, in a byte.
    Axis,
    F32,
    F64,
    String,
    /// The ID of an entity, as a number.
    Entity,
}

const NAMES: [(&str, FieldType); 12] = [
    ("boolean", FieldType::Boolean),
    ("u8", FieldType::Unsigned(8)),
    ("u16", FieldType::Unsigned(16)),
    ("u32", FieldType::Unsigned(32)),
    ("i8", FieldType::Signed(8)),
    ("i16", FieldType::Signed(16)),
    ("i32", FieldType::Signed(32)),
    ("axis", FieldType::Axis),
    ("f32", FieldType::F32),
    ("f64", FieldType::F64),
    ("string", FieldType::String),
    ("entity", FieldType::Entity),
];

impl FieldType {
    pub fn parse(text: &str) -> Result<Self, String> {
        let known = NAMES.iter().find(|(name, _)| *name == text).map(|&(_, kind)| kind);
        known.ok_or_else(|| format!("the types are {}", NAMES.map(|(name, _)| name).join(", ")))
    }

    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, kind)| *kind == self).map_or("", |(name, _)| name)
    }

    /// Returns the value as the other side will receive it, or says what the value must be. Nil is always valid.
    pub fn validate(self, value: Value) -> Result<Value, String> {
        let is_whole = |number: f64| {
            let (least, most) = self.range();
            number.fract() == 0.0 && (least..=most).contains(&number)
        };
        // Adding zero turns a negative zero into the one that travels.
        Ok(match (self, value) {
            (_, value @ Value::Nil) | (Self::Boolean, value @ Value::Boolean(_)) => value,
            (Self::String, Value::String(bytes)) if bytes.len() <= MAX_STRING => Value::String(bytes),
            (Self::Unsigned(_) | Self::Signed(_) | Self::Entity, Value::Number(number)) if is_whole(number) => {
                (number + 0.0).into()
            }
            (Self::Axis, Value::Number(number)) if !number.is_nan() => {
                ((number.clamp(-1.0, 1.0) * AXIS_STEPS).round() / AXIS_STEPS + 0.0).into()
            }
            (Self::F32, Value::Number(number)) if (number as f32).is_finite() => f64::from(number as f32).into(),
            (Self::F64, Value::Number(number)) if number.is_finite() => number.into(),
            (_, Value::Number(number)) => return Err(format!("must be {}, not {number}", self.expectation())),
            (_, Value::String(bytes)) => {
                return Err(format!("must be {}, not a string of {} bytes", self.expectation(), bytes.len()));
            }
            (_, other) => return Err(format!("must be {}, not a {}", self.expectation(), other.type_name())),
        })
    }

    /// Returns the value of a field that an input leaves out.
    pub fn default_value(self) -> Value {
        if self == Self::Boolean { Value::Boolean(false) } else { Value::Number(0.0) }
    }

    fn range(self) -> (f64, f64) {
        match self {
            Self::Unsigned(bits) => (0.0, ((1u64 << bits) - 1) as f64),
            Self::Signed(bits) => (-((1u64 << (bits - 1)) as f64), ((1u64 << (bits - 1)) - 1) as f64),
            Self::Entity => (1.0, (1u64 << 48) as f64),
            _ => (f64::MIN, f64::MAX),
        }
    }

    fn expectation(self) -> String {
        match self {
            Self::Boolean => "a boolean".into(),
            Self::Unsigned(_) | Self::Signed(_) => {
                format!("a whole number from {} to {}", self.range().0, self.range().1)
            }
            Self::Axis | Self::F32 | Self::F64 => "a finite number".into(),
            Self::Entity => "an entity".into(),
            Self::String => format!("a string of at most {MAX_STRING} bytes"),
        }
    }

    /// Writes a value that has been validated, and is not nil.
    pub(super) fn write(self, writer: &mut BitWriter, value: &Value) {
        match (self, value) {
            (_, Value::Boolean(value)) => writer.flag(*value),
            (_, Value::String(bytes)) => writer.blob(bytes),
            (Self::Unsigned(_), Value::Number(number)) => writer.number(*number as u64, INTEGER_ORDER),
            (Self::Entity, Value::Number(number)) => writer.number(*number as u64, ENTITY_ORDER),
            (Self::Signed(_), Value::Number(number)) => writer.number(zigzag(*number as i64), INTEGER_ORDER),
            (Self::Axis, Value::Number(number)) => writer.bits(zigzag((number * AXIS_STEPS).round() as i64), 8),
            (Self::F32, Value::Number(number)) => writer.bits((*number as f32).to_bits().into(), 32),
            (_, Value::Number(number)) => {
                writer.bits(number.to_bits() & u64::from(u32::MAX), 32);
                writer.bits(number.to_bits() >> 32, 32);
            }
            _ => debug_assert!(false, "{value:?} has not been validated"),
        }
    }

    pub(super) fn read(self, reader: &mut BitReader) -> Result<Value, ReadError> {
        let value = match self {
            Self::Boolean => Value::Boolean(reader.flag()?),
            Self::String => Value::String(reader.blob(MAX_STRING)?),
            Self::Unsigned(_) => Value::Number(reader.number(INTEGER_ORDER)? as f64),
            Self::Entity => Value::Number(reader.number(ENTITY_ORDER)? as f64),
            Self::Signed(_) => Value::Number(unzigzag(reader.number(INTEGER_ORDER)?) as f64),
            Self::Axis => Value::Number(unzigzag(reader.bits(8)?) as f64 / AXIS_STEPS),
            Self::F32 => Value::Number(f32::from_bits(reader.bits(32)? as u32).into()),
            Self::F64 => Value::Number(f64::from_bits(reader.bits(32)? | reader.bits(32)? << 32)),
        };
        self.validate(value).map_err(|_| ReadError::Invalid("field"))
    }

    /// As [`write`](Self::write), for a value that may be nil.
    pub(super) fn write_optional(self, writer: &mut BitWriter, value: &Value) {
        writer.flag(*value != Value::Nil);
        if *value != Value::Nil {
            self.write(writer, value);
        }
    }

    pub(super) fn read_optional(self, reader: &mut BitReader) -> Result<Value, ReadError> {
        if reader.flag()? { self.read(reader) } else { Ok(Value::Nil) }
    }
}

/// The most bits that a field's value and its two flags take.
pub(super) fn max_bits(value: &Value) -> usize {
    match value {
        Value::String(bytes) => 20 + 8 * bytes.len(),
        Value::Number(_) => 66,
        _ => 3,
    }
}

/// Returns the memory that a value takes.
pub(super) fn value_bytes(value: &Value) -> usize {
    size_of::<Value>() + if let Value::String(bytes) = value { bytes.len() } else { 0 }
}
