//! What one side knows about an RPC.

use std::fmt;

use super::Value;
use crate::{Delivery, Role};

/// Names a definition within the [`Rpcs`](super::Rpcs) that issued it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RpcId(pub(super) u16);

impl RpcId {
    /// Counts from 0 in order of definition, to index a list of handlers.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    /// The side that has the handler. Only the other side may invoke it.
    pub runs_on: Role,
    /// For one-way invocations. Calls and their replies are always reliable.
    pub delivery: Delivery,
    /// If given, both sides check the arguments against these.
    pub parameters: Option<Vec<Parameter>>,
}

impl Definition {
    /// Reliable, with unchecked arguments.
    pub fn new(name: &str, runs_on: Role) -> Self {
        Self { name: name.to_owned(), runs_on, delivery: Delivery::Reliable, parameters: None }
    }

    pub(super) fn check(&self, arguments: &[Value]) -> Result<(), String> {
        let Some(parameters) = &self.parameters else { return Ok(()) };
        if arguments.iter().skip(parameters.len()).any(|extra| *extra != Value::Nil) {
            return Err(format!("takes {} arguments, not {}", parameters.len(), arguments.len()));
        }
        for (index, Parameter { kind, optional }) in parameters.iter().enumerate() {
            let argument = arguments.get(index).unwrap_or(&Value::Nil);
            if !(kind.admits(argument) || (*optional && *argument == Value::Nil)) {
                return Err(format!("argument {} must be {kind}, not {}", index + 1, argument.type_name()));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub kind: Kind,
    /// Whether nil will do too.
    pub optional: bool,
}

impl Parameter {
    /// Reads a kind's name in lower case, with a `?` after it if optional: `"string?"`.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, optional) = text.strip_suffix('?').map_or((text, false), |name| (name, true));
        let kind = match name {
            "any" => Kind::Any,
            "boolean" => Kind::Boolean,
            "number" => Kind::Number,
            "integer" => Kind::Integer,
            "string" => Kind::String,
            "table" => Kind::Table,
            "entity" => Kind::Entity,
            _ => return None,
        };
        Some(Self { kind, optional })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Any,
    Boolean,
    /// Finite: a NaN or an infinity from a peer would poison a game's arithmetic.
    Number,
    Integer,
    String,
    Table,
    Entity,
}

impl Kind {
    fn admits(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Number, Value::Number(number)) => number.is_finite(),
            (Self::Integer, Value::Number(number)) => number.fract() == 0.0,
            (Self::Any, _)
            | (Self::Boolean, Value::Boolean(_))
            | (Self::String, Value::String(_))
            | (Self::Entity, Value::Entity(_))
            | (Self::Table, Value::Table(_)) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Any => "any value",
            Self::Boolean => "a boolean",
            Self::Number => "a finite number",
            Self::Integer => "an integer",
            Self::String => "a string",
            Self::Table => "a table",
            Self::Entity => "an entity",
        })
    }
}
