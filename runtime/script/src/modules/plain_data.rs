//! Plain Lua data as JSON, with nothing lost.
//!
//! What JSON has no form for is an object with one key that begins with `$`: `$number` for one that is not finite,
//! `$bytes` for a string that is not UTF-8, and `$pairs` for a table that is neither a list nor keyed by names.

use moai_data::json::{self, Map, Value};
use moai_data::{MAX_BYTES, encoding};
use moai_vm::{Kind, Local};

use crate::context::Cx;

/// The deepest nesting of tables. Each level may take three levels of JSON.
const MAX_DEPTH: usize = 40;
const NUMBER: &str = "$number";
const BYTES: &str = "$bytes";
const PAIRS: &str = "$pairs";
/// Every whole number below this size is exact in a double.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

/// Converts a value to JSON. An error gives the path to the bad part, starting with `name`.
pub(crate) fn to_json(cx: &mut Cx, value: Local, name: &str) -> Result<Value, String> {
    Snapshot::take(cx, value, name).map(|snapshot| snapshot.to_json())
}

struct EncodeError {
    /// The keys that lead to the bad value.
    path: String,
    problem: String,
}

#[cold]
fn refusal(problem: impl Into<String>) -> Box<EncodeError> {
    Box::new(EncodeError { path: String::new(), problem: problem.into() })
}

enum Token {
    Nil,
    Boolean(bool),
    Number(f64),
    /// The next so many bytes of the snapshot's strings.
    String(usize),
    /// So many keys follow, each before its value.
    Table(usize),
}

/// A flat copy of plain data. Taking it is quick, and the rest of the conversion can run on another thread.
#[derive(Default)]
pub(crate) struct Snapshot {
    tokens: Vec<Token>,
    strings: Vec<u8>,
}

impl Snapshot {
    /// An error gives the path to the bad part, starting with `name`.
    pub(crate) fn take(cx: &mut Cx, value: Local, name: &str) -> Result<Self, String> {
        let mut snapshot = Self::default();
        let added = snapshot.add(cx, value, cx.kind(value), &mut Vec::new());
        added.map(|()| snapshot).map_err(|error| format!("{name}{} {}", error.path, error.problem))
    }

    /// `outer` has the tables that the value is in.
    #[inline]
    fn add(&mut self, cx: &mut Cx, value: Local, kind: Kind, outer: &mut Vec<Local>) -> Result<(), Box<EncodeError>> {
        let bytes = if kind == Kind::String { cx.bytes(value).unwrap_or_default() } else { &[] };
        // A few tables that share subtables can expand to any size.
        if (self.tokens.len() + 1) * size_of::<Value>() + self.strings.len() + bytes.len() > MAX_BYTES {
            return Err(refusal("makes the data too large"));
        }
        if bytes.len() > MAX_BYTES / 4 * 3 && str::from_utf8(bytes).is_err() {
            return Err(refusal("is too large"));
        }
        self.strings.extend_from_slice(bytes);
        self.tokens.push(match kind {
            Kind::Nil => Token::Nil,
            Kind::Boolean => Token::Boolean(cx.boolean(value) == Some(true)),
            Kind::Number => Token::Number(cx.number(value).unwrap_or_default()),
            Kind::String => Token::String(bytes.len()),
            Kind::Table => return self.add_table(cx, value, outer),
            other => return Err(refusal(format!("is a {other:?}, which is not plain data").to_lowercase())),
        });
        Ok(())
    }

    fn add_table(&mut self, cx: &mut Cx, table: Local, outer: &mut Vec<Local>) -> Result<(), Box<EncodeError>> {
        if outer.iter().any(|&outer| cx.are_identical(outer, table)) {
            return Err(refusal("is a table that contains itself"));
        }
        if outer.len() == MAX_DEPTH {
            return Err(refusal(format!("is nested more than {MAX_DEPTH} deep")));
        }
        let (start, mut count, mut outcome) = (self.tokens.len(), 0, Ok(()));
        self.tokens.push(Token::Table(0));
        outer.push(table);
        cx.for_each_pair(table, |cx, key, value| {
            if outcome.is_ok() {
                (count, outcome) = (count + 1, self.add_pair(cx, key, value, outer));
            }
        });
        outer.pop();
        self.tokens[start] = Token::Table(count);
        outcome
    }

    #[inline]
    fn add_pair(
        &mut self,
        cx: &mut Cx,
        key: Local,
        value: Local,
        outer: &mut Vec<Local>,
    ) -> Result<(), Box<EncodeError>> {
        let key_kind = cx.kind(key);
        if !matches!(key_kind, Kind::Boolean | Kind::Number | Kind::String) {
            return Err(refusal(format!("has a {key_kind:?} as a key").to_lowercase()));
        }
        self.add(cx, key, key_kind, outer)?;
        self.add(cx, value, cx.kind(value), outer).map_err(|mut error| {
            let key = to_json(cx, key, "").unwrap_or_default();
            error.path.insert_str(0, &key.as_str().map_or_else(|| format!("[{key}]"), |name| format!(".{name}")));
            error
        })
    }

    pub(crate) fn to_json(&self) -> Value {
        next_value(&mut self.tokens.iter(), &mut &self.strings[..])
    }
}

fn next_value(tokens: &mut std::slice::Iter<Token>, strings: &mut &[u8]) -> Value {
    match tokens.next() {
        None | Some(Token::Nil) => Value::Null,
        Some(&Token::Boolean(flag)) => flag.into(),
        Some(&Token::Number(value)) => number(value),
        Some(&Token::String(length)) => string(strings.split_off(..length).unwrap_or_default()),
        Some(&Token::Table(count)) => {
            table((0..count).map(|_| (next_value(tokens, strings), next_value(tokens, strings))).collect())
        }
    }
}

fn tagged(tag: &str, value: impl Into<Value>) -> Value {
    Value::Object(Map::from_iter([(tag.into(), value.into())]))
}

fn number(number: f64) -> Value {
    match number {
        _ if !number.is_finite() => tagged(NUMBER, number.to_string()),
        _ if number.abs() >= MAX_EXACT || number.to_bits() == (-0f64).to_bits() => number.into(),
        _ => json::number(number),
    }
}

fn string(bytes: &[u8]) -> Value {
    let digits = |_| encoding::to_base64(bytes).expect("a snapshot refuses a string whose digits would be too many");
    str::from_utf8(bytes)
        .map_err(digits)
        .map_or_else(|digits| tagged(BYTES, String::from_utf8_lossy(&digits)), Value::from)
}

/// Encodes a table's pairs. Equal tables give the same text, whatever order Lua keeps them in.
fn table(mut pairs: Vec<(Value, Value)>) -> Value {
    if pairs.iter().all(|(key, _)| key.as_str().is_some_and(|name| !name.starts_with('$'))) {
        let name = |key: Value| key.as_str().unwrap_or_default().to_owned();
        return Value::Object(pairs.into_iter().map(|(key, value)| (name(key), value)).collect());
    }
    pairs.sort_by_cached_key(|(key, _)| key.as_i64().ok_or_else(|| key.to_string()));
    if pairs.iter().zip(1..).all(|((key, _), index)| key.as_i64() == Some(index)) {
        return pairs.into_iter().map(|(_, value)| value).collect();
    }
    tagged(PAIRS, pairs.into_iter().map(|(key, value)| vec![key, value]).collect::<Value>())
}

/// Pushes what [`to_json`] was given.
pub(crate) fn push_json(cx: &mut Cx, value: &Value) -> Result<Local, String> {
    match value {
        Value::Null => Ok(cx.push(())),
        Value::Bool(flag) => Ok(cx.push(*flag)),
        Value::Number(number) => Ok(cx.push(number.as_f64())),
        Value::String(text) => Ok(cx.push(text.as_str())),
        Value::Array(items) => push_table(cx, (1u32..).zip(items), |cx, (index, item)| Ok((cx.push(index), item))),
        Value::Object(members) => match members.iter().find(|(name, _)| name.starts_with('$')) {
            Some((tag, value)) if members.len() == 1 => push_tagged(cx, tag, value),
            Some((tag, _)) => Err(format!("\"{tag}\" must be the only key of its object")),
            None => push_table(cx, members, |cx, (name, item)| Ok((cx.push(name.as_str()), item))),
        },
    }
}

fn push_tagged(cx: &mut Cx, tag: &str, value: &Value) -> Result<Local, String> {
    let malformed = || format!("a \"{tag}\" is malformed");
    match (tag, value) {
        (NUMBER, Value::String(text)) => Ok(cx.push(text.parse::<f64>().map_err(|_| malformed())?)),
        (BYTES, Value::String(digits)) => {
            Ok(cx.push(encoding::from_base64(digits.as_bytes()).map_err(|_| malformed())?.as_slice()))
        }
        (PAIRS, Value::Array(pairs)) => push_table(cx, pairs, |cx, pair| {
            let Some([key, item]) = pair.as_array().map(Vec::as_slice) else { return Err(malformed()) };
            let key = push_json(cx, key)?;
            let is_bad = matches!(cx.kind(key), Kind::Nil | Kind::Table) || cx.number(key).is_some_and(f64::is_nan);
            if is_bad { Err(malformed()) } else { Ok((key, item)) }
        }),
        _ => Err(malformed()),
    }
}

/// `push_key` pushes an entry's key, and gives its value.
fn push_table<'a, T>(
    cx: &mut Cx,
    entries: impl IntoIterator<Item = T>,
    push_key: impl Fn(&mut Cx, T) -> Result<(Local, &'a Value), String>,
) -> Result<Local, String> {
    let table = cx.new_table();
    for entry in entries {
        cx.scope(|cx| {
            let (key, item) = push_key(cx, entry)?;
            push_json(cx, item).map(|item| cx.set(table, key, item))
        })?;
    }
    Ok(table)
}
