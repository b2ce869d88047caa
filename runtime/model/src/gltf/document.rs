//! Parses and validates a file's JSON.

use std::borrow::Cow;

use gltf::json::validation::{Error, Validate};
use gltf::json::{Path, Root};
use gltf::{Document, Glb};
use serde::Deserialize;

use crate::check::at_most;

const EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// An object takes some hundred bytes once it is parsed, however short its text is.
const MAX_OBJECTS: usize = 1 << 20;
const MAX_ITEMS: usize = 1 << 23;
const GLB_HEADER_BYTES: u32 = 12;

/// The part of a file that says whether we can read the rest.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Requirements {
    asset: Asset,
    extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
struct Asset {
    version: Option<String>,
}

fn check_requirements(version: Option<&str>, extensions: &[String]) -> Result<(), String> {
    let version = version.ok_or("it is not a glTF file: it has no asset.version")?;
    ensure!(version.starts_with("2."), "it is glTF {version}, and only version 2 is supported");
    match extensions.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        Some(name) => Err(format!("it requires the extension {name}, which is not supported")),
        None => Ok(()),
    }
}

/// The binary chunk of a GLB.
pub(super) type Binary<'a> = Option<Cow<'a, [u8]>>;

pub(super) fn parse(file: &[u8]) -> Result<(Document, Binary<'_>), String> {
    let (json, binary) = if file.starts_with(b"glTF") {
        let length = file.get(8..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes));
        let length = length.filter(|&length| length >= GLB_HEADER_BYTES).ok_or("its GLB header is damaged")? as usize;
        let whole =
            file.get(..length).ok_or_else(|| format!("it is cut short, at {} of {length} bytes", file.len()))?;
        let glb = Glb::from_slice(whole).map_err(|cause| format!("its GLB container cannot be read: {cause}"))?;
        (glb.json, glb.bin)
    } else {
        (Cow::Borrowed(file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file)), None)
    };
    let count = |wanted: &[u8]| json.iter().filter(|byte| wanted.contains(byte)).count();
    at_most(count(b"{"), MAX_OBJECTS, "JSON objects")?;
    at_most(count(b",["), MAX_ITEMS, "JSON items")?;

    let root = Root::from_slice(&json).map_err(|cause| {
        // Another version, or an extension, may well have another structure.
        let needs = serde_json::from_slice::<Requirements>(&json).ok();
        let unmet = needs.and_then(|it| check_requirements(it.asset.version.as_deref(), &it.extensions_required).err());
        unmet.unwrap_or_else(|| format!("it is not valid glTF: {cause}"))
    })?;
    check_requirements(Some(&root.asset.version), &root.extensions_required)?;
    validate(&root)?;
    Ok((Document::from_json_without_validation(root), binary))
}

fn validate(root: &Root) -> Result<(), String> {
    // The crate's validation follows these indices before it has checked them.
    for (number, mesh) in root.meshes.iter().enumerate() {
        for index in mesh.primitives.iter().flat_map(|primitive| primitive.attributes.values()) {
            ensure!(root.get(*index).is_some(), "meshes[{number}]: accessor {index} is out of range");
        }
    }
    let mut first = None;
    root.validate(root, Path::new, &mut |path: &dyn Fn() -> Path, error: Error| {
        let path = path().to_string();
        let cause = match error {
            // We have more extensions than the crate, and an accessor with no view stands for zeros.
            Error::Unsupported => return,
            Error::Missing if path.starts_with("accessors") && path.ends_with("].bufferView") => return,
            Error::IndexOutOfBounds => "is an index out of range",
            Error::Invalid => "has a value that is not valid",
            Error::Missing => "is missing",
            Error::Oversize => "is too large",
        };
        first.get_or_insert_with(|| format!("{path} {cause}"));
    });
    first.map_or(Ok(()), Err)
}
