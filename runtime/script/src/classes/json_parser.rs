use moai_data::MAX_BYTES;
use moai_data::json::{self, Map, Style, Value};

use crate::bind::prelude::*;

/// The private name of the value that stands for null.
const NULL: &str = "jsonNull";
const INDENT_BITS: u32 = 31;

/// While they are decoded, each of these takes up to a gibibyte. They are counted by their braces and commas.
const MAX_OBJECTS: usize = 1 << 20;
const MAX_ITEMS: usize = 1 << 23;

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

    /// Returns the array or object that the text begins with, or nothing if it is malformed.
    #[returns(value)]
    fn decode(cx: &mut Cx, text: Bytes) -> Fallible<Local> {
        let count = |marks: &[u8]| json::count_outside_strings(&text.0, marks);
        if text.0.len() > MAX_OBJECTS && (count(b"{") > MAX_OBJECTS || count(b"[,") > MAX_ITEMS) {
            return Err(Warning::new(format!("the JSON has over {MAX_OBJECTS} objects or {MAX_ITEMS} items")).into());
        }
        let value = json::parse(&text.0).map_err(|cause| Warning::new(format!("cannot parse the JSON: {cause}")))?;
        Ok(push_value(cx, &value))
    }

    /// Encodes a table with a first item as an array, and any other as an object of its string keys.
    #[returns(text)]
    fn encode(cx: &mut Cx, value: Local, #[or(0)] flags: u32) -> Fallible<Bytes> {
        let mut encoder = Encoder { null: cx.private(NULL), size: 0, has_bad_text: false };
        let is_accepted = cx.kind(value) == Kind::Table || flags & Self::JSON_ENCODE_ANY != 0;
        let value = encoder.value(cx, value, 0)?.filter(|_| is_accepted);
        let value = value.ok_or_else(|| Warning::new("argument 1 (value) should be a table"))?;
        if encoder.has_bad_text {
            cx.warn(Warning::new("bytes that are not UTF-8 have been replaced"))?;
        }
        let style = Style {
            indent: (flags & INDENT_BITS) as usize,
            is_compact: flags & Self::JSON_COMPACT != 0,
            is_ascii: flags & Self::JSON_ENSURE_ASCII != 0,
        };
        Ok(Bytes(json::write(&value, style)?))
    }
}

pub(super) fn create_null(cx: &mut Cx) {
    let (class, null) = (cx.private(MOAIJsonParser::NAME), cx.new_blank_userdata());
    cx.set(class, "JSON_NULL", null);
    cx.set_private(NULL, null);
}

fn push_value(cx: &mut Cx, value: &Value) -> Local {
    match value {
        Value::Null => cx.private(NULL),
        Value::Bool(flag) => cx.push(*flag),
        Value::Number(number) => cx.push(number.as_f64()),
        Value::String(text) => cx.push(text.as_str()),
        Value::Array(items) => cx.table_of((1u32..).zip(items), push_value),
        Value::Object(members) => cx.table_of(members.iter().map(|(key, item)| (key.as_str(), item)), push_value),
    }
}

struct Encoder {
    null: Local,
    /// Memory used so far. A few tables that share others can stand for any amount.
    size: usize,
    has_bad_text: bool,
}

impl Encoder {
    /// Gives `None` for what JSON has no form for.
    fn value(&mut self, cx: &mut Cx, value: Local, depth: usize) -> Fallible<Option<Value>> {
        self.size += size_of::<Value>();
        if self.size > MAX_BYTES {
            return Err(Warning::new("the value is too large").into());
        }
        Ok(match cx.kind(value) {
            Kind::Boolean => cx.boolean(value).map(Value::Bool),
            Kind::Number => cx.number(value).map(json::number),
            Kind::String => self.text(cx, value).map(Value::String),
            Kind::Table if depth == json::MAX_DEPTH => {
                return Err(Warning::new(format!("a table contains itself, or is nested more than {depth} deep")).into());
            }
            Kind::Table if cx.length(value) > 0 => Some(self.array(cx, value, depth + 1)?),
            Kind::Table => Some(self.object(cx, value, depth + 1)?),
            _ => cx.are_identical(value, self.null).then_some(Value::Null),
        })
    }

    fn text(&mut self, cx: &Cx, value: Local) -> Option<String> {
        let bytes = cx.bytes(value)?;
        self.size += bytes.len();
        self.has_bad_text |= str::from_utf8(bytes).is_err();
        cx.text(value)
    }

    fn array(&mut self, cx: &mut Cx, table: Local, depth: usize) -> Fallible<Value> {
        let mut items = Vec::new();
        while let Some(item) = cx.scope(|cx| {
            let item = cx.get(table, items.len() + 1);
            self.value(cx, item, depth)
        })? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn object(&mut self, cx: &mut Cx, table: Local, depth: usize) -> Fallible<Value> {
        /// What the first node of a map takes.
        const MAP_BYTES: usize = 12 * size_of::<(String, Value)>();
        let (mut members, mut outcome) = (Map::new(), Ok(()));
        self.size += MAP_BYTES;
        cx.for_each_pair(table, |cx, key, item| {
            if let Some(key) = outcome.is_ok().then(|| self.text(cx, key)).flatten() {
                outcome = self.value(cx, item, depth).map(|item| members.extend(item.map(|item| (key, item))));
            }
        });
        outcome.map(|()| Value::Object(members))
    }
}
