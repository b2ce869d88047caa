//! Converts Tiled's XML to the shape of its JSON. Each object gets its `line`, for errors.

use moai_data::xml::Element;
use serde_json::{Map, Value, json};

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "duration", "firstgid", "gid", "height", "hexsidelength", "id", "margin", "offsetx", "offsety", "opacity",
    "parallaxoriginx", "parallaxoriginy", "parallaxx", "parallaxy", "pixelsize", "rotation", "spacing", "tileheight",
    "tileid", "tilewidth", "width", "x", "y",
];
const BOOLEANS: &[&str] = &["infinite", "repeatx", "repeaty", "visible", "wrap"];

/// Text that is not a number stays text, so that it is refused later, with the name of its field.
fn number(text: &str) -> Value {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .map_or_else(|| text.into(), moai_data::json::number)
}

fn attributes(element: &Element) -> Map<String, Value> {
    let typed = |(name, text): &(String, String)| match &**text {
        _ if NUMBERS.contains(&&**name) => (name.clone(), number(text)),
        "0" | "1" if BOOLEANS.contains(&&**name) => (name.clone(), (text == "1").into()),
        _ => (name.clone(), text.clone().into()),
    };
    element.attributes.iter().map(typed).chain([("line".into(), element.line.into())]).collect()
}

fn push(object: &mut Map<String, Value>, list: &str, item: Value) {
    if let Value::Array(items) = object.entry(list).or_insert(json!([])) {
        items.push(item);
    }
}

/// Returns the tiles of a layer or a chunk: text, or a list if each is an element.
fn tiles(element: Element) -> Value {
    let gid = |tile: &Element| attributes(tile).remove("gid").unwrap_or(json!(0));
    if element.children.is_empty() {
        element.text.unwrap_or_default().into()
    } else {
        element.children.iter().map(gid).collect()
    }
}

fn points(list: Option<&Value>) -> Value {
    let pairs = list.and_then(Value::as_str).unwrap_or_default().split_whitespace();
    pairs
        .map(|pair| pair.split_once(',').unwrap_or((pair, "")))
        .map(|(x, y)| json!({ "x": number(x), "y": number(y) }))
        .collect()
}

pub(super) fn to_json(element: Element) -> Value {
    let mut object = attributes(&element);
    match (&*element.name, element.text) {
        ("layer", _) => _ = object.insert("type".into(), "tilelayer".into()),
        ("objectgroup" | "imagelayer" | "group", _) => _ = object.insert("type".into(), element.name.clone().into()),
        ("text", Some(text)) => _ = object.insert("text".into(), text.into()),
        ("property" | "item", Some(text)) => _ = object.entry("value").or_insert(text.into()),
        _ => {}
    }
    for child in element.children {
        let name = child.name.clone();
        match (&*element.name, &*name) {
            ("tile", "objectgroup") | ("template", "tileset" | "object") | (_, "tileoffset" | "text") => {
                object.insert(name, to_json(child));
            }
            (_, "layer" | "objectgroup" | "imagelayer" | "group") => push(&mut object, "layers", to_json(child)),
            (_, "tileset" | "tile" | "object") => push(&mut object, &(name + "s"), to_json(child)),
            (_, "item") => push(&mut object, "properties", to_json(child)),
            (_, "properties" | "animation") => {
                _ = object.insert(name, child.children.into_iter().map(to_json).collect())
            }
            (_, "point" | "ellipse") => _ = object.insert(name, true.into()),
            (_, "polygon" | "polyline") => _ = object.insert(name, points(attributes(&child).get("points"))),
            (_, "image") => {
                let mut image = attributes(&child);
                object.insert(name, image.remove("source").unwrap_or("".into()));
                object.extend(image.remove("trans").map(|color| ("transparentcolor".into(), color)));
            }
            (_, "data") => add_data(&mut object, child),
            _ => {}
        }
    }
    object.into()
}

fn add_data(layer: &mut Map<String, Value>, data: Element) {
    layer.extend(attributes(&data).into_iter().filter(|(name, _)| name == "encoding" || name == "compression"));
    if data.children.first().is_none_or(|child| child.name != "chunk") {
        layer.insert("data".into(), tiles(data));
        return;
    }
    for chunk in data.children {
        let mut object = attributes(&chunk);
        object.insert("data".into(), tiles(chunk));
        push(layer, "chunks", object.into());
    }
}
