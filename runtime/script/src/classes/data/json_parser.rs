use moai_data::MAX_BYTES;
use moai_data::json::{self, Map, Style, Value};

use crate::classes::prelude::*;

const INDENT_BITS: u32 = 31;

/// Limits for `decode`, each of which keeps its memory within about 1 GiB. Objects and items are counted by their
/// braces and commas.
const MAX_OBJECTS: usize = 1 << 20;
const MAX_ITEMS: usize = 1 << 23;

/// A list with holes is an array if it ends within this many items, or if at least half of its items are there.
const MAX_SHORT_LIST: usize = 16;

/// JSON to tables and back. The field `JSON_NULL` stands for null.
#[class(singleton, fields(JSON_NULL = "userdata"))]
impl MOAIJsonParser {
    /// A flag: indents by four spaces. Any number up to 31 does likewise.
    const JSON_INDENT: u32 = 4;
    /// A flag: leaves out the spaces after commas and colons.
    const JSON_COMPACT: u32 = 32;
    /// A flag: escapes all characters beyond ASCII.
    const JSON_ENSURE_ASCII: u32 = 64;
    /// A flag: sorts the keys, which is always done.
    const JSON_SORT_KEYS: u32 = 128;
    /// A flag with no effect, since a table's keys have no order.
    const JSON_PRESERVE_ORDER: u32 = 256;
    /// A flag: accepts a value that is not a table.
    const JSON_ENCODE_ANY: u32 = 512;

    fn install(cx: &mut Cx) {
        let (class, null) = (cx.private(Private::named(Self::NAME)), cx.new_blank_userdata());
        cx.set(class, "JSON_NULL", null);
        cx.set_private(Private::JSON_NULL, null);
    }

    /// Returns the array or object that the text begins with, or nothing if it is malformed.
    #[returns(value)]
    fn decode(cx: &mut Cx, text: Bytes) -> Fallible<Local> {
        let count = |marks: &[u8]| json::count_outside_strings(&text.0, marks);
        if text.0.len() > MAX_OBJECTS && (count(b"{") > MAX_OBJECTS || count(b"[,") > MAX_ITEMS) {
            return Err(Warning::new(format!("the JSON has over {MAX_OBJECTS} objects or {MAX_ITEMS} items")).into());
        }
        let value = json::parse(&text.0).map_err(|cause| Warning::new(format!("cannot parse the JSON: {cause}")))?;
        if let Some(number) = json::first_inexact_integer(&value) {
            let text = format!("{number} is rounded, since a Lua number cannot hold it; write it as a string");
            cx.warn(Warning::new(text))?;
        }
        Ok(push_value(cx, &value))
    }

    /// Encodes a list as an array, with null in its holes, and any other table as an object, with numbered keys as
    /// strings. Warns of what JSON cannot hold, such as a list's named fields. Fields that are functions are left out.
    #[returns(text)]
    fn encode(cx: &mut Cx, value: Local, #[or(0)] flags: u32) -> Fallible<Bytes> {
        let mut encoder = Encoder { null: cx.private(Private::JSON_NULL), size: 0, loss: None };
        let is_accepted = cx.kind(value) == Kind::Table || flags & Self::JSON_ENCODE_ANY != 0;
        let value = encoder.value(cx, value, 0)?.filter(|_| is_accepted);
        let value = value.ok_or_else(|| Warning::new("argument 1 (value) should be a table"))?;
        if let Some(loss) = encoder.loss {
            cx.warn(Warning::new(loss))?;
        }
        let style = Style {
            indent: (flags & INDENT_BITS) as usize,
            is_compact: flags & Self::JSON_COMPACT != 0,
            is_ascii: flags & Self::JSON_ENSURE_ASCII != 0,
        };
        Ok(Bytes(json::write(&value, style)?))
    }
}

pub(crate) fn push_value(cx: &mut Cx, value: &Value) -> Local {
    match value {
        Value::Null => cx.private(Private::JSON_NULL),
        Value::Bool(flag) => cx.push(*flag),
        Value::Number(number) => cx.push(number.as_f64()),
        Value::String(text) => cx.push(text.as_str()),
        Value::Array(items) => cx.list_of(items, push_value),
        Value::Object(members) => cx.table_of(members.iter().map(|(key, item)| (key.as_str(), item)), push_value),
    }
}

struct Encoder {
    null: Local,
    /// Memory used so far. A few tables that share subtables can expand to any size.
    size: usize,
    /// The first thing that has been left out or changed.
    loss: Option<String>,
}

impl Encoder {
    /// Gives `None` for what JSON has no form for.
    fn value(&mut self, cx: &mut Cx, value: Local, depth: usize) -> Fallible<Option<Value>> {
        self.grow(size_of::<Value>())?;
        Ok(match cx.kind(value) {
            Kind::Boolean => cx.boolean(value).map(Value::Bool),
            Kind::Number => cx.number(value).map(|number| {
                if !number.is_finite() {
                    self.lose(|| format!("JSON has no form for the number {number}, so it has become null"));
                }
                json::number(number)
            }),
            Kind::String => self.text(cx, value).map(Value::String),
            Kind::Table => {
                ensure!(depth < json::MAX_DEPTH, "a table contains itself, or is nested more than {depth} deep");
                Some(self.table(cx, value, depth + 1)?)
            }
            _ => cx.are_identical(value, self.null).then_some(Value::Null),
        })
    }

    fn grow(&mut self, bytes: usize) -> Fallible {
        self.size += bytes;
        if self.size > MAX_BYTES { Err(Warning::new("the value is too large").into()) } else { Ok(()) }
    }

    fn lose(&mut self, describe: impl FnOnce() -> String) {
        self.loss.get_or_insert_with(describe);
    }

    fn text(&mut self, cx: &Cx, value: Local) -> Option<String> {
        let bytes = cx.bytes(value)?;
        self.size += bytes.len();
        if str::from_utf8(bytes).is_err() {
            self.lose(|| "bytes that are not UTF-8 have been replaced".into());
        }
        cx.text(value)
    }

    fn table(&mut self, cx: &mut Cx, table: Local, depth: usize) -> Fallible<Value> {
        let (mut count, mut last, mut has_first) = (0, 0, false);
        cx.for_each_pair(table, |cx, key, _| {
            if let Some(index) = list_index(cx, key) {
                (count, last, has_first) = (count + 1, last.max(index), has_first || index == 1);
            }
        });
        if has_first && last <= MAX_SHORT_LIST.max(2 * count) {
            self.array(cx, table, last, depth)
        } else {
            self.object(cx, table, depth)
        }
    }

    fn array(&mut self, cx: &mut Cx, table: Local, length: usize, depth: usize) -> Fallible<Value> {
        cx.for_each_pair(table, |cx, key, item| {
            // Lua 5.1 keeps the length of a list such as `arg` in the field `n`.
            let is_length = matches!(cx.bytes(key), Some(b"n")) && cx.number(item) == Some(length as f64);
            if list_index(cx, key).is_none() && !is_length && cx.kind(item) != Kind::Function {
                self.lose(|| format!("a JSON array has only numbered items, so {} is left out", describe_key(cx, key)));
            }
        });
        let encode = |index| {
            cx.with_field(table, index, |cx, item| {
                let encoded = self.value(cx, item, depth)?;
                if encoded.is_none() && cx.kind(item) != Kind::Nil {
                    self.lose(|| {
                        format!("JSON has no form for a {}, so item {index} has become null", kind_of(cx, item))
                    });
                }
                Ok(encoded.unwrap_or_default())
            })
        };
        (1..=length).map(encode).collect()
    }

    fn object(&mut self, cx: &mut Cx, table: Local, depth: usize) -> Fallible<Value> {
        /// What the first node of a map takes.
        const MAP_BYTES: usize = 12 * size_of::<(String, Value)>();
        let (mut members, mut outcome) = (Map::new(), self.grow(MAP_BYTES));
        cx.for_each_pair(table, |cx, key, item| {
            if outcome.is_ok() && cx.kind(item) != Kind::Function {
                outcome = self.member(cx, table, key, item, depth).map(|member| members.extend(member));
            }
        });
        outcome.map(|()| Value::Object(members))
    }

    fn member(
        &mut self,
        cx: &mut Cx,
        table: Local,
        key: Local,
        item: Local,
        depth: usize,
    ) -> Fallible<Option<(String, Value)>> {
        let name = match cx.number(key) {
            // A string key that is spelt like the number keeps its place.
            Some(number) => Some(json::number(number).to_string()).filter(|name| {
                let rival = cx.get(table, name.as_str());
                number.is_finite() && cx.kind(rival) == Kind::Nil
            }),
            None => self.text(cx, key),
        };
        let Some(name) = name else {
            self.lose(|| format!("JSON has no name for {}, so it is left out", describe_key(cx, key)));
            return Ok(None);
        };
        let value = self.value(cx, item, depth)?;
        if value.is_none() {
            self.lose(|| {
                format!("JSON has no form for a {}, so {} is left out", kind_of(cx, item), describe_key(cx, key))
            });
        }
        Ok(value.map(|value| (name, value)))
    }
}

/// The key as a position in a list, if it is a whole number from 1 up.
fn list_index(cx: &Cx, key: Local) -> Option<usize> {
    cx.number(key).filter(|&number| number >= 1.0 && number.fract() == 0.0).map(|number| number as usize)
}

fn kind_of(cx: &Cx, value: Local) -> String {
    format!("{:?}", cx.kind(value)).to_lowercase()
}

fn describe_key(cx: &Cx, key: Local) -> String {
    let spelt =
        cx.number(key).map(|number| number.to_string()).or_else(|| cx.text(key).map(|name| format!("{name:?}")));
    spelt.map_or_else(|| format!("a key that is a {}", kind_of(cx, key)), |spelt| format!("the key {spelt:.60}"))
}
