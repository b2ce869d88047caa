//! Reads a map's files, and words the errors in them.

use std::fmt::Display;

use moai_assets::Image;
use moai_assets::image::{LoadOptions, is_cut_short};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use serde_path_to_error::Segment;

use super::schema::Color;
use super::tmx;
use super::upgrade::upgrade;
use crate::{ReadFile, is_known_version, path_beside};

/// A file, and a line if the file is XML.
#[derive(Clone, Copy)]
pub(super) struct Place<'a>(pub &'a str, pub Option<u32>);

impl Place<'_> {
    pub fn error(self, text: impl Display) -> String {
        self.1.map_or_else(|| format!("{}: {text}", self.0), |line| format!("{}:{line}: {text}", self.0))
    }

    /// Returns the path and the bytes of a file that is named here.
    pub fn read(self, read: ReadFile, name: &str) -> Result<(String, Vec<u8>), String> {
        let path = path_beside(self.0, name);
        read(&path).map(|bytes| (path, bytes)).map_err(|cause| self.error(cause))
    }

    /// Returns a picture that is named here, with premultiplied alpha.
    pub fn picture(self, read: ReadFile, name: &str, transparent: Option<Color>) -> Result<Image, String> {
        if name.is_empty() {
            return Err(self.error("a picture that is embedded cannot be read; save it as a file"));
        }
        let (path, bytes) = self.read(read, name)?;
        let cannot = |cause: &dyn Display| self.error(format_args!("cannot load '{path}': {cause}"));
        if is_cut_short(&bytes) {
            return Err(cannot(&"it is cut short"));
        }
        let options = LoadOptions { premultiply: true, ..LoadOptions::default() };
        let image = Image::decode(&bytes, options).map_err(|cause| cannot(&cause))?;
        let Some(Color(key)) = transparent else { return Ok(image) };
        let pixels = image.pixels().iter().map(|&pixel| if pixel == key { [0; 4] } else { pixel });
        Ok(Image::from_pixels(image.size(), pixels.collect()))
    }
}

/// Reads XML or JSON, whatever the file is called. `kind` is what it should be, such as `map`.
pub(super) fn parse<T: DeserializeOwned>(path: &str, bytes: &[u8], kind: &str) -> Result<T, String> {
    let whole = Place(path, None);
    let (found, mut value) =
        if moai_data::text::decode_lossy(&bytes[..bytes.len().min(256)]).trim_start().starts_with('{') {
            let mut value = moai_data::json::parse(bytes).map_err(|cause| whole.error(cause))?;
            upgrade(&mut value);
            (value["type"].as_str().unwrap_or(kind).to_owned(), value)
        } else {
            let root = moai_data::xml::parse_verbatim(bytes).map_err(|cause| whole.error(cause))?;
            (root.name.clone(), tmx::to_json(root))
        };
    let top = Place(path, line_of(&value));
    if found != kind {
        return Err(top.error(format_args!("it is a {found}, and not a {kind} of Tiled's")));
    }
    let version = value.get("version").map(|version| version.to_string().replace('"', ""));
    if let Some(version) = version.filter(|version| !is_known_version(version)) {
        return Err(top.error(format_args!("the version {version} of Tiled's format is unknown")));
    }
    // Serde would lose the place of an error within a flattened struct.
    for entry in value.get_mut("tilesets").and_then(Value::as_array_mut).into_iter().flatten() {
        if entry.is_object() && entry.get("source").is_none() {
            *entry = json!({ "line": entry["line"], "firstgid": entry["firstgid"], "embedded": entry.take() });
        }
    }
    serde_path_to_error::deserialize(&value).map_err(|error| describe(top, &value, &error))
}

fn line_of(value: &Value) -> Option<u32> {
    value.get("line")?.as_u64()?.try_into().ok()
}

/// Gives the line and the attribute for XML, and the whole path for JSON.
fn describe(
    Place(path, mut line): Place,
    mut value: &Value,
    error: &serde_path_to_error::Error<serde_json::Error>,
) -> String {
    let mut field = None;
    for segment in error.path() {
        value = match segment {
            Segment::Seq { index } => &value[index],
            Segment::Map { key } => &value[field.insert(key).as_str()],
            _ => value,
        };
        line = line_of(value).or(line);
    }
    match field.filter(|_| !value.is_object()) {
        _ if line.is_none() => Place(path, line).error(error.to_string().replace(".embedded", "")),
        Some(field) => Place(path, line).error(format_args!("{field}: {}", error.inner())),
        None => Place(path, line).error(error.inner()),
    }
}
