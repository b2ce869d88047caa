//! Converts values to and from PostgreSQL's types.

use std::error::Error;

use moai_online::sql::Value;
use tokio_postgres::types::private::BytesMut;
use tokio_postgres::types::{Format, FromSql, IsNull, ToSql, Type, to_sql_checked};

type Fallible<T> = Result<T, Box<dyn Error + Sync + Send>>;

/// A value goes as text, which the server converts to the parameter's type or refuses. A `bytea` goes as its bytes.
#[derive(Debug)]
pub(super) struct Parameter<'a>(pub(super) &'a Value);

impl ToSql for Parameter<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Fallible<IsNull> {
        match self.0 {
            Value::Null => return Ok(IsNull::Yes),
            Value::Text(text) => out.extend_from_slice(text.as_bytes()),
            Value::Blob(bytes) => out.extend_from_slice(bytes),
            _ if *kind == Type::BYTEA => return Err("a bytea parameter takes only a string".into()),
            Value::Boolean(flag) => out.extend_from_slice(if *flag { b"1" } else { b"0" }),
            Value::Integer(number) => out.extend_from_slice(number.to_string().as_bytes()),
            // This form has a point or an exponent, so an integer column refuses it.
            Value::Real(number) => out.extend_from_slice(format!("{number:?}").as_bytes()),
        }
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, kind: &Type) -> Format {
        if *kind == Type::BYTEA { Format::Binary } else { Format::Text }
    }

    to_sql_checked!();
}

pub(super) struct Cell(pub(super) Value);

impl FromSql<'_> for Cell {
    fn from_sql(kind: &Type, raw: &[u8]) -> Fallible<Self> {
        Ok(Self(match *kind {
            Type::BOOL => Value::Boolean(bool::from_sql(kind, raw)?),
            Type::INT2 => Value::Integer(i16::from_sql(kind, raw)?.into()),
            Type::INT4 => Value::Integer(i32::from_sql(kind, raw)?.into()),
            Type::INT8 => Value::Integer(i64::from_sql(kind, raw)?),
            Type::FLOAT4 => Value::Real(f32::from_sql(kind, raw)?.into()),
            Type::FLOAT8 => Value::Real(f64::from_sql(kind, raw)?),
            Type::BYTEA => Value::Blob(raw.into()),
            _ => Value::Text(String::from_sql(kind, raw)?),
        }))
    }

    fn from_sql_null(_: &Type) -> Fallible<Self> {
        Ok(Self(Value::Null))
    }

    fn accepts(kind: &Type) -> bool {
        let others = [Type::BOOL, Type::INT2, Type::INT4, Type::INT8, Type::FLOAT4, Type::FLOAT8, Type::BYTEA];
        others.contains(kind) || <String as FromSql>::accepts(kind)
    }
}

pub(super) fn is_read_directly(kind: &Type) -> bool {
    <Cell as FromSql>::accepts(kind)
}

pub(super) fn is_numeric(kind: &Type) -> bool {
    *kind == Type::NUMERIC
}

/// Returns the text of a `numeric` as a number if that has the same digits, and otherwise as it is.
pub(super) fn from_numeric(value: Value) -> Value {
    let Value::Text(text) = &value else { return value };
    let digits = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
    let real = || digits.parse::<f64>().ok().filter(|real| digits.contains('.') && real.to_string() == digits);
    digits.parse().ok().map(Value::Integer).or_else(|| real().map(Value::Real)).unwrap_or(value)
}
