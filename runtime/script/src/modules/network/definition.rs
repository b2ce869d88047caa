//! Reads a script's definition of a kind, and moves its attributes to and from nodes.

use moai_net::replication::{Attribute, Blend, Collection, Field, FieldType, Schema, Shape};
use moai_sim::graph::Value;
use moai_sim::graph::attr::{self, group};
use smallvec::SmallVec;

use super::bodies::{body_of, motion_of};
use crate::bind::prelude::*;
use crate::network::replication::{EntityLink, KindAttributes};

/// One for each of a kind's attributes.
pub(crate) type Numbers = SmallVec<[f64; 8]>;

pub(crate) fn read_attrs(world: &World, node: Id, attrs: &[Attr]) -> Numbers {
    attr_values(world, node, attrs).collect()
}

#[inline]
pub(crate) fn attr_values(world: &World, node: Id, attrs: &[Attr]) -> impl Iterator<Item = f64> {
    attrs.iter().map(move |&attr| world.number_attr(node, attr).unwrap_or(0.0).into())
}

/// Adds what the server sends of an entity to `values`: its attributes, and then its body's motion.
#[inline]
pub(crate) fn read_entity(world: &World, link: &EntityLink, attributes: &KindAttributes, values: &mut Numbers) {
    values.extend(attr_values(
        world,
        link.node,
        if link.is_attached { &attributes.targets } else { &attributes.sources },
    ));
    if let Some(body) = body_of(world, link) {
        values.extend(motion_of(&body));
    }
}

pub(crate) fn write_attrs(world: &mut World, node: Id, attrs: &[Attr], values: &[f64]) {
    for (&attr, &value) in attrs.iter().zip(values) {
        world.set_attr(node, attr, Value::Number(value as f32));
    }
}

/// The attribute `count` places after `first`, for a count below 3.
fn axis_from(first: Attr, attr: Attr) -> Option<usize> {
    attr.0.checked_sub(first.0).map(|axis| axis as usize).filter(|&axis| axis < 3)
}

fn target_of(source: Attr) -> Attr {
    let local = |world, local: Attr| axis_from(world, source).map(|axis| local.offset(axis));
    match source {
        attr::WORLD_Z_ROT => attr::X_ROT.offset(2),
        attr::VISIBLE => attr::LOCAL_VISIBLE,
        _ => local(attr::WORLD_X_LOC, attr::X_LOC).or(local(attr::WORLD_X_SCL, attr::X_SCL)).unwrap_or(source),
    }
}

fn name_of(attr: Attr) -> String {
    let vectors = [
        (attr::X_LOC, "", "LOC"),
        (attr::X_ROT, "", "ROT"),
        (attr::X_SCL, "", "SCL"),
        (attr::X_PIV, "", "PIV"),
        (attr::WORLD_X_LOC, "WORLD_", "LOC"),
        (attr::WORLD_X_SCL, "WORLD_", "SCL"),
    ];
    let component = vectors.into_iter().find_map(|(first, space, quantity)| {
        axis_from(first, attr).map(|axis| format!("ATTR_{space}{}_{quantity}", ["X", "Y", "Z"][axis]))
    });
    component.unwrap_or_else(|| match attr {
        attr::WORLD_Z_ROT => "ATTR_WORLD_Z_ROT".into(),
        attr::INDEX => "ATTR_INDEX".into(),
        attr::VISIBLE => "ATTR_VISIBLE".into(),
        attr::LOCAL_VISIBLE => "ATTR_LOCAL_VISIBLE".into(),
        _ if attr.group() == group::COLOR && attr.index() < 4 => {
            format!("ATTR_{}_COL", ["R", "G", "B", "A"][attr.index()])
        }
        _ => attr.0.to_string(),
    })
}

/// The types of the definition's own entries have been checked.
pub(crate) fn read_definition(
    cx: &mut Cx,
    name: String,
    definition: Local,
) -> Result<(Schema, KindAttributes), String> {
    let [attrs, state, input, events, body, predict, global, visible, interpolate] =
        ["attrs", "state", "input", "events", "body", "predict", "global", "visible", "interpolate"]
            .map(|key| cx.get(definition, key));
    let mut precisions = Vec::new();
    cx.for_each_pair(attrs, |cx, attr, precision| {
        let attr = cx.number(attr).filter(|&number| f64::from(number as u32) == number);
        precisions.push(attr.map(|attr| Attr(attr as u32)).zip(cx.number(precision)));
    });
    let precisions: Option<Vec<_>> = precisions.into_iter().collect();
    let mut precisions = precisions.ok_or("attrs must be like { [MOAITransform.ATTR_X_LOC] = 0.01 }")?;
    precisions.sort_by_key(|(attr, _)| attr.0);

    let describe = |&(source, precision): &(Attr, f64)| {
        let target = target_of(source);
        let blend = match target {
            _ if cx.boolean(interpolate) == Some(false) || target.group() == group::PROP => Blend::Step,
            _ if axis_from(attr::X_ROT, target).is_some() => Blend::Angle,
            _ => Blend::Linear,
        };
        Attribute { name: name_of(source), precision, blend, axis: axis_from(attr::X_LOC, target) }
    };
    let mut schema = Schema {
        name,
        attributes: precisions.iter().map(describe).collect(),
        events: sorted_pairs(cx, events, |_, _| ()).into_iter().map(|(name, ())| name.unwrap_or_default()).collect(),
        is_predicted_by_all: cx.bytes(predict) == Some(b"everyone"),
        is_global: cx.boolean(global) == Some(true),
        has_rule: cx.kind(visible) == Kind::Function,
        ..Schema::default()
    };
    for field in read_fields(cx, "state", state, 0)? {
        match field.shape {
            Shape::Scalar(kind) => schema.state.push(Field { name: field.name, kind, is_private: field.is_private }),
            _ => schema.collections.push(field),
        }
    }
    for Collection { name, shape, is_private } in read_fields(cx, "input", input, 0)? {
        let (Shape::Scalar(kind), false) = (shape, is_private) else {
            return Err(format!("input \"{name}\" must be the name of a type"));
        };
        schema.input.push(Field::new(&name, kind));
    }
    if cx.boolean(body) == Some(true) {
        if schema.attributes.iter().any(|attribute| attribute.axis.is_some()) {
            return Err("its body gives its location, so attrs cannot have one".into());
        }
        schema.add_body();
    }
    let sources: Vec<_> = precisions.into_iter().map(|(attr, _)| attr).collect();
    Ok((schema, KindAttributes { targets: sources.iter().copied().map(target_of).collect(), sources }))
}

/// Returns a table's keys in order, each with what `read` makes of its value. A key that is no string is `None`.
fn sorted_pairs<T>(cx: &mut Cx, table: Local, mut read: impl FnMut(&mut Cx, Local) -> T) -> Vec<(Option<String>, T)> {
    let mut pairs = Vec::new();
    cx.for_each_pair(table, |cx, name, value| pairs.push((cx.text(name), read(cx, value))));
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    pairs
}

/// Reads fields of any type, in order of name. `depth` counts the collections around them.
fn read_fields(cx: &mut Cx, label: &str, table: Local, depth: usize) -> Result<Vec<Collection>, String> {
    let field = |(name, outcome): (Option<String>, Result<_, String>)| {
        let name = name.ok_or_else(|| format!("{label} must be like {{ health = \"u8\" }}"))?;
        let (shape, is_private) = outcome.map_err(|problem| format!("{label} \"{name}\": {problem}"))?;
        Ok(Collection { name, shape, is_private })
    };
    sorted_pairs(cx, table, |cx, kind| read_type(cx, kind, depth)).into_iter().map(field).collect()
}

/// Returns a type, and whether it is for the owner alone.
fn read_type(cx: &mut Cx, kind: Local, depth: usize) -> Result<(Shape, bool), String> {
    const FORMS: &str = "a table must have one of type, map, list, record and grid";
    if cx.kind(kind) != Kind::Table {
        return Ok((Shape::Scalar(FieldType::parse(&cx.text(kind).unwrap_or_default())?), false));
    }
    if depth == Shape::MAX_DEPTH {
        return Err(format!("collections nest at most {depth} deep"));
    }
    let to = cx.get(kind, "to");
    let is_private = cx.kind(to) != Kind::Nil;
    if is_private && (depth > 0 || cx.bytes(to) != Some(b"owner")) {
        return Err("'to' can only be \"owner\", and only for a whole field".into());
    }
    let keys: Vec<_> = sorted_pairs(cx, kind, |_, _| ()).into_iter().map(|(key, ())| key.unwrap_or_default()).collect();
    let keys: Vec<_> = keys.iter().map(String::as_str).filter(|&key| key != "to").collect();
    let inner = cx.get(kind, *keys.first().ok_or(FORMS)?);
    let item = |cx: &mut Cx| read_type(cx, inner, depth + 1).map(|(shape, _)| Box::new(shape));
    let shape = match keys[..] {
        ["type"] => Shape::Scalar(FieldType::parse(&cx.text(inner).unwrap_or_default())?),
        ["map"] => Shape::Map(item(cx)?),
        ["list"] => Shape::List(item(cx)?),
        ["record"] => {
            let fields = read_fields(cx, "record", inner, depth + 1)?;
            Shape::Record(fields.into_iter().map(|field| (field.name, field.shape)).collect())
        }
        ["grid"] | ["grid", "height"] | ["grid", "width"] | ["grid", "height", "width"] => {
            let [width, height] = ["width", "height"].map(|key| {
                let side = cx.with_field(kind, key, |cx, side| cx.number(side));
                side.filter(|&side| side >= 1.0 && side.fract() == 0.0).ok_or("a grid needs a width and a height")
            });
            Shape::Grid { cell: item(cx)?, width: width? as usize, height: height? as usize }
        }
        [""] => return Err(format!("{FORMS}, as in {{ type = \"u8\", to = \"owner\" }}")),
        _ => return Err(format!("{FORMS}, not {}", keys.join(" and "))),
    };
    Ok((shape, is_private))
}
