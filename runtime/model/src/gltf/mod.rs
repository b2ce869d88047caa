//! Reads glTF 2.0 and GLB files, through the `gltf` crate. That crate panics at many faults which its validation does
//! not look for, so those are checked here before it meets them.

mod accessors;
mod buffers;
mod clips;
mod document;
mod materials;
mod meshes;
mod nodes;

use self::accessors::Accessors;
use self::buffers::Buffers;
use crate::data::{Model, Source};
use crate::limits::Budget;

/// Returns the bytes of a file that the model names, or the reason why there are none. The name is relative to the
/// model, and has not been checked: see [`path_beside`](crate::path_beside).
pub type ReadReference<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads a model and its buffers. Pictures that are files of their own are left to the caller.
pub fn read(file: &[u8], read_reference: ReadReference, mut budget: Budget) -> Result<Model, String> {
    let (document, binary) = document::parse(file)?;
    let root = document.as_json();
    let mut model = Model::default();
    model.sources.push(Source { reference: None, checksum: moai_assets::compressed::checksum([file]) });
    let buffers = Buffers::read(root, binary, read_reference, &mut model.sources, &mut budget)?;
    materials::read(root, &buffers, &mut budget, &mut model)?;
    let mut accessors = Accessors { document: &document, buffers: &buffers, budget };
    meshes::read(root, &mut accessors, &mut model)?;
    let places = nodes::read(root, &mut accessors, &mut model)?;
    clips::read(root, &mut accessors, &places, &mut model)?;
    model.check()?;
    Ok(model)
}
