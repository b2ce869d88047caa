//! Writes XML in the compiled form that Android reads.

use super::chunks::{NONE, Type, chunk, half_words, string_pool, value, words};

const DOCUMENT: u16 = 0x0003;
const START_NAMESPACE: u16 = 0x0100;
const END_NAMESPACE: u16 = 0x0101;
const START_ELEMENT: u16 = 0x0102;
const END_ELEMENT: u16 = 0x0103;
const RESOURCE_MAP: u16 = 0x0180;
const NAMESPACE: (&str, &str) = ("android", "http://schemas.android.com/apk/res/android");
/// The length of an attribute, and also of what comes before an element's attributes.
const ATTRIBUTE_BYTES: u16 = 20;

/// An attribute's name. One in Android's namespace has a resource id, by which alone Android finds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    Android(u32, &'static str),
    Plain(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Text(&'a str),
    Number(u32),
    Flags(u32),
    Boolean(bool),
    Resource(u32),
}

pub(super) struct Element<'a> {
    name: &'static str,
    attributes: Vec<(Name, Value<'a>)>,
    children: Vec<Self>,
}

impl<'a> Element<'a> {
    pub(super) fn new(name: &'static str, attributes: impl IntoIterator<Item = (Name, Value<'a>)>) -> Self {
        let mut attributes = Vec::from_iter(attributes);
        // Android's search needs them in the order of their ids.
        attributes.sort_by_key(|&(name, _)| name);
        Self { name, attributes, children: Vec::new() }
    }

    pub(super) fn containing(self, children: impl Into<Vec<Self>>) -> Self {
        Self { children: children.into(), ..self }
    }

    /// Returns a document with this as its root.
    pub(super) fn to_document(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.list_android_names(self);
        let namespace = [writer.string(NAMESPACE.0), writer.string(NAMESPACE.1)];
        writer.node(START_NAMESPACE, &words(&namespace));
        writer.element(self);
        writer.node(END_NAMESPACE, &words(&namespace));
        let parts = [string_pool(&writer.strings), chunk(RESOURCE_MAP, &[], &words(&writer.ids)), writer.nodes];
        chunk(DOCUMENT, &[], &parts.concat())
    }
}

#[derive(Default)]
struct Writer<'a> {
    /// The first strings are the names that have ids, in the order of `ids`.
    strings: Vec<&'a str>,
    ids: Vec<u32>,
    nodes: Vec<u8>,
}

impl<'a> Writer<'a> {
    fn list_android_names(&mut self, element: &Element) {
        for &(name, _) in &element.attributes {
            if let Name::Android(id, text) = name
                && !self.ids.contains(&id)
            {
                self.ids.push(id);
                self.strings.push(text);
            }
        }
        element.children.iter().for_each(|child| self.list_android_names(child));
    }

    /// Returns the position of a string that has no id.
    fn string(&mut self, text: &'a str) -> u32 {
        let known = (self.ids.len()..self.strings.len()).find(|&position| self.strings[position] == text);
        known.unwrap_or_else(|| {
            self.strings.push(text);
            self.strings.len() - 1
        }) as u32
    }

    fn node(&mut self, kind: u16, body: &[u8]) {
        let (line, comment) = (1, NONE);
        self.nodes.extend(chunk(kind, &words(&[line, comment]), body));
    }

    fn element(&mut self, element: &Element<'a>) {
        let name = words(&[NONE, self.string(element.name)]);
        // The zeros say that no attribute is the element's id, class or style.
        let counts = half_words([ATTRIBUTE_BYTES, ATTRIBUTE_BYTES, element.attributes.len() as u16, 0, 0, 0]);
        let attributes = element.attributes.iter().flat_map(|&(name, value)| self.attribute(name, value)).collect();
        self.node(START_ELEMENT, &[name.clone(), counts, attributes].concat());
        element.children.iter().for_each(|child| self.element(child));
        self.node(END_ELEMENT, &name);
    }

    fn attribute(&mut self, name: Name, content: Value<'a>) -> Vec<u8> {
        let (namespace, name) = match name {
            Name::Android(id, _) => {
                (self.string(NAMESPACE.1), self.ids.iter().take_while(|&&other| other != id).count() as u32)
            }
            Name::Plain(text) => (NONE, self.string(text)),
        };
        let (kind, bits) = match content {
            Value::Text(text) => (Type::String, self.string(text)),
            Value::Number(number) => (Type::Decimal, number),
            Value::Flags(flags) => (Type::Hexadecimal, flags),
            Value::Boolean(is_true) => (Type::Boolean, if is_true { u32::MAX } else { 0 }),
            Value::Resource(id) => (Type::Reference, id),
        };
        let source_text = if matches!(kind, Type::String) { bits } else { NONE };
        [words(&[namespace, name, source_text]), value(kind, bits)].concat()
    }
}
