//! Custom properties, as the values that scripts get.

use serde_json::{Map, Value, json};

use super::files::Place;
use super::schema::{Color, Property};
use crate::path_beside;

pub(super) type Properties = Map<String, Value>;

/// The key of a table that stands for an object until the objects exist. Its value is the object's id.
const OBJECT_KEY: &str = "@object";

pub(super) fn convert(path: &str, list: &[Property]) -> Result<Properties, String> {
    let named = |property: &Property| Ok((property.name.clone(), value_of(path, property)?));
    list.iter().map(named).collect()
}

/// Returns null for a colour, a file or an object that is not set, which still replaces a template's value.
fn value_of(path: &str, Property { line, name, kind, value, properties }: &Property) -> Result<Value, String> {
    let wrong =
        |what: &str| Place(path, *line).error(format_args!("the property '{name}' should be {what}, and is {value}"));
    let text = value.as_str();
    let number = || value.as_f64().or_else(|| text?.trim().parse().ok()).filter(|number: &f64| number.is_finite());
    Ok(match &**kind {
        "int" | "float" => number().ok_or_else(|| wrong("a number"))?.into(),
        "bool" => value.as_bool().or_else(|| text?.parse().ok()).ok_or_else(|| wrong("true or false"))?.into(),
        "color" | "file" if text.is_none_or(str::is_empty) => Value::Null,
        "color" => {
            json!(Color::try_from(text.unwrap_or_default().to_owned()).map_err(|_| wrong("a colour"))?.channels())
        }
        "file" => path_beside(path, text.unwrap_or_default()).into(),
        "object" if number().is_none_or(|id| id == 0.0) => Value::Null,
        "object" => json!({ OBJECT_KEY: number() }),
        "class" if !value.is_object() => convert(path, properties)?.into(),
        "list" => {
            let items =
                if value.is_array() { Some(serde_json::from_value::<Vec<Property>>(value.clone())) } else { None };
            let items = items.transpose().map_err(|_| wrong("a list"))?;
            let values = items.as_ref().unwrap_or(properties).iter().map(|item| value_of(path, item));
            values.filter(|value| !matches!(value, Ok(Value::Null))).collect::<Result<_, _>>()?
        }
        _ if value.is_null() => "".into(),
        _ => value.clone(),
    })
}
