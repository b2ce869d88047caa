//! Plain Lua data.

use crate::{MAX_PAYLOAD, ReadError, WriteError};

/// How deeply tables may nest. Whoever builds a [`Value`] from Lua should stop here too, which
/// also catches a table that contains itself.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Boolean(bool),
    Number(f64),
    String(Vec<u8>),
    /// Keys and values. Leading entries keyed 1, 2, 3... travel without their keys.
    Table(Vec<(Value, Value)>),
    /// A [replicated](crate::replication) entity, or with 0 one that the receiver may not see.
    Entity(crate::replication::EntityId),
}

impl Value {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Boolean(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            Self::Table(_) => "table",
            Self::Entity(_) => "entity",
        }
    }

    /// Lua raises an error for a nil or NaN key, and a table's identity cannot travel. An entity may arrive as nil.
    pub(super) fn check_key(&self) -> Result<(), ValueError> {
        match self {
            Self::Nil | Self::Table(_) | Self::Entity(_) => Err(ValueError::BadKey),
            Self::Number(number) if number.is_nan() => Err(ValueError::BadKey),
            _ => Ok(()),
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error("tables nest more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the values take more than {MAX_PAYLOAD} bytes")]
    TooLarge,
    #[error("there are more than {} values", super::codec::MAX_VALUES)]
    TooMany,
    #[error("a table has more than {} keys beyond its list", super::codec::MAX_KEYS)]
    TooManyKeys,
    #[error("a table's keys must be booleans, numbers or strings")]
    BadKey,
    #[error(transparent)]
    Malformed(#[from] ReadError),
}

impl From<WriteError> for ValueError {
    fn from(_: WriteError) -> Self {
        Self::TooLarge
    }
}
