//! The schema of a kind of entity, and the check that both sides have the same schema.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use super::field::{Field, FieldType};
use super::shape::Shape;

pub(super) const MAX_KINDS: usize = 256;
pub(super) const MAX_ATTRIBUTES: usize = 32;
pub(super) const MAX_FIELDS: usize = 64;
pub(super) const MAX_INPUT_FIELDS: usize = 16;
pub(super) const MAX_EVENTS: usize = 64;
pub(super) const MAX_NAME: usize = 64;
/// The longest description of a field's type.
pub(super) const MAX_TYPE_TEXT: usize = 512;
/// The most cells in all the grids of a kind.
const MAX_CELLS: usize = 512 * 512;
/// A body's x, y and angle, and the rates at which they change.
pub const BODY_ATTRIBUTES: usize = 6;
const PRECISIONS: std::ops::RangeInclusive<f64> = 1e-9..=1e9;
/// An attribute is at most this many times its precision, either way.
pub(super) const MAX_QUANTIZED: f64 = (1u64 << 40) as f64;

/// Counts from 0, in one side's own order of definition.
pub type KindId = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    pub name: String,
    /// Both sides must list these five in the same order, such as by name.
    pub attributes: Vec<Attribute>,
    pub state: Vec<Field>,
    pub collections: Vec<Collection>,
    pub events: Vec<String>,
    /// With any, the owner predicts the entity.
    pub input: Vec<Field>,
    /// The last [`BODY_ATTRIBUTES`] attributes are a rigid body's. A client that predicts it steps its physics again.
    pub has_body: bool,
    /// Every client predicts the body, and takes the owner's last input as a guess at the next ones.
    pub is_predicted_by_all: bool,
    /// Distance does not hide it.
    pub is_global: bool,
    /// The game is asked, for each client, whether it may see the entity.
    pub has_rule: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Collection {
    pub name: String,
    pub shape: Shape,
    /// Only the entity's owner is sent it.
    pub is_private: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub precision: f64,
    pub blend: Blend,
    /// Which coordinate of the entity's place it is, if any.
    pub axis: Option<usize>,
}

/// How an attribute gets from one snapshot's value to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Linear,
    /// In degrees, the short way round.
    Angle,
    Step,
}

impl Attribute {
    /// Returns the value as a whole multiple of the precision. NaN becomes 0.
    pub(super) fn quantize(&self, value: f64) -> f64 {
        let quantized = (value / self.precision).clamp(-MAX_QUANTIZED, MAX_QUANTIZED);
        (quantized + 0.5f64.copysign(quantized)) as i64 as f64
    }

    /// Interpolates between two values. `progress` goes from 0 to 1.
    pub(super) fn between(&self, from: f64, to: f64, progress: f64) -> f64 {
        from + self.travel(from, to) * progress
    }

    /// Returns the signed distance that interpolation covers between two values.
    pub(super) fn travel(&self, from: f64, to: f64) -> f64 {
        match self.blend {
            Blend::Linear => to - from,
            Blend::Angle => (to - from + 180.0).rem_euclid(360.0) - 180.0,
            Blend::Step => 0.0,
        }
    }
}

/// The parts of a schema that both sides must agree on, as text: the name of each part, and its type.
pub(super) type Description = BTreeMap<String, String>;

impl Schema {
    pub(super) fn is_spatial(&self) -> bool {
        !self.is_global && self.attributes.iter().any(|attribute| attribute.axis.is_some())
    }

    /// Adds a body's attributes. A client steps on from those of a predicted body, and a bounce can turn a tiny
    /// difference into a large one. So they are about as precise as the solver's own numbers.
    pub fn add_body(&mut self) {
        let precision = if self.is_predicted(true) { 1.0 / 16384.0 } else { 1.0 / 256.0 };
        let attribute =
            |(name, blend, axis): (&str, _, _)| Attribute { name: format!("body {name}"), precision, blend, axis };
        let pose = [("x", Blend::Linear, Some(0)), ("y", Blend::Linear, Some(1)), ("angle", Blend::Linear, None)];
        let rates = ["x velocity", "y velocity", "spin"].map(|name| (name, Blend::Step, None));
        self.attributes.extend(pose.into_iter().chain(rates).map(attribute));
        self.has_body = true;
    }

    /// Returns whether its records have collections and events after their fields.
    pub(super) fn has_logs(&self) -> bool {
        !self.collections.is_empty() || !self.events.is_empty()
    }

    /// Returns whether its records have the last input.
    pub(super) fn shares_input(&self) -> bool {
        self.is_predicted_by_all && !self.input.is_empty()
    }

    /// Returns whether a client predicts an entity of this kind.
    pub fn is_predicted(&self, is_owner: bool) -> bool {
        self.is_predicted_by_all || (is_owner && !self.input.is_empty())
    }

    pub(super) fn describe(&self) -> Description {
        let part = |label: &str, name: &str, kind: &dyn Display, is_private: bool| {
            (format!("{label} \"{name}\""), format!("{kind}{}", if is_private { " for the owner" } else { "" }))
        };
        let attributes = self.attributes.iter().map(|a| (format!("attribute {}", a.name), a.precision.to_string()));
        let fields = [("field", &self.state), ("input", &self.input)].into_iter().flat_map(|(label, fields)| {
            fields.iter().map(move |field| part(label, &field.name, &field.kind.name(), field.is_private))
        });
        let collections =
            self.collections.iter().map(|field| part("field", &field.name, &field.shape, field.is_private));
        let events = self.events.iter().map(|name| part("event", name, &"defined", false));
        let prediction = self.is_predicted_by_all.then(|| ("predict".into(), "everyone".into()));
        attributes.chain(fields).chain(collections).chain(events).chain(prediction).collect()
    }

    fn check(&self) -> Result<(), String> {
        let fields = self.state.iter().chain(&self.input).map(|field| &field.name);
        let others = self.collections.iter().map(|collection| &collection.name).chain(&self.events);
        fields.chain(others).chain([&self.name]).try_for_each(|name| check_name(name))?;
        for Collection { name, shape, .. } in &self.collections {
            shape.check(0).map_err(|problem| format!("state \"{name}\": {problem}"))?;
            if shape.to_string().len() > MAX_TYPE_TEXT {
                return Err(format!("state \"{name}\": its type takes over {MAX_TYPE_TEXT} bytes to describe"));
            }
        }
        let cells = self.collections.iter().fold(0usize, |sum, field| sum.saturating_add(field.shape.cells()));
        let counts = [
            (self.attributes.len(), MAX_ATTRIBUTES, "attributes"),
            (self.state.len() + self.collections.len(), MAX_FIELDS, "state fields"),
            (self.events.len(), MAX_EVENTS, "events"),
            (cells, MAX_CELLS, "cells in its grids"),
            (self.input.len(), MAX_INPUT_FIELDS, "input fields"),
        ];
        if let Some((_, limit, what)) = counts.iter().find(|(count, limit, _)| count > limit) {
            return Err(format!("there can be at most {limit} {what}"));
        }
        if let Some(attribute) = self.attributes.iter().find(|attribute| !PRECISIONS.contains(&attribute.precision)) {
            return Err(format!("the precision of {} must be from 1e-9 to 1e9", attribute.name));
        }
        match self.input.iter().find(|field| matches!(field.kind, FieldType::String | FieldType::Entity)) {
            Some(field) => Err(format!("input \"{}\" cannot be a string or an entity", field.name)),
            None => Ok(()),
        }
    }
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    let is_valid = (1..=MAX_NAME).contains(&name.len()) && !name.contains(char::is_control);
    if is_valid { Ok(()) } else { Err(format!("a name is 1 to {MAX_NAME} bytes, with no control characters")) }
}

/// Returns the first part in which two descriptions differ, and its type in each.
pub(super) fn difference<'a>(first: &'a Description, second: &'a Description) -> Option<[&'a str; 3]> {
    let part = first.keys().chain(second.keys()).find(|part| first.get(*part) != second.get(*part))?;
    let [first, second] = [first, second].map(|description| description.get(part).map_or("absent", String::as_str));
    Some([part, first, second])
}

/// One side's definitions.
#[derive(Default)]
pub struct Kinds(Vec<Rc<Schema>>);

impl Kinds {
    /// Defining a name again, as a reloaded script does, gives the same ID. The schema must not have changed.
    pub fn define(&mut self, schema: Schema) -> Result<KindId, String> {
        schema.check()?;
        match self.find(&schema.name) {
            Some(kind) if *self.0[kind] == schema => Ok(kind),
            Some(kind) => Err(match difference(&self.0[kind].describe(), &schema.describe()) {
                Some([part, old, new]) => format!("{part} cannot change from {old} to {new} without a restart"),
                None => "who sees it, and how, cannot change without a restart".into(),
            }),
            None if self.0.len() == MAX_KINDS => Err(format!("at most {MAX_KINDS} kinds can be defined")),
            None => {
                self.0.push(Rc::new(schema));
                Ok(self.0.len() - 1)
            }
        }
    }

    pub fn all(&self) -> &[Rc<Schema>] {
        &self.0
    }

    pub(super) fn find(&self, name: &str) -> Option<KindId> {
        self.0.iter().position(|schema| schema.name == name)
    }
}
