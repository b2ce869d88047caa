//! Adds the cooked form of each model to a package.

use std::fs;

use moai_assets::fold_case;
use moai_model::cooked::{self, CookedPicture};
use moai_model::{Budget, is_model_name, path_beside};
use moai_script::log_line;

use super::contents::{Content, Contents};

/// A model that cannot be read is packed as it is, with a warning, since the game may never load it.
pub(crate) fn cook_models(contents: &mut Contents) {
    let is_model = |(name, content): &(&String, &Content)| is_model_name(name) && !matches!(content, Content::Folder);
    let names: Vec<_> = contents.entries.iter().filter(is_model).map(|(name, _)| name.clone()).collect();
    for name in names {
        if let Err(cause) = cook_model(contents, &name) {
            log_line!("warning: '{name}' is packed as it is, since it cannot be loaded: {cause}");
        }
    }
}

fn cook_model(contents: &mut Contents, name: &str) -> Result<(), String> {
    let read_reference = &mut |reference: &str| read(contents, &path_beside(name, reference)?);
    let model = moai_model::gltf::read(&read(contents, name)?, read_reference, Budget::default())?;
    let cooked = cooked::cook(model, name.rsplit('/').next().unwrap_or(name))?;
    let mut made = vec![(format!("{name}{}", cooked::SUFFIX), cooked.bytes)];
    for CookedPicture { reference, is_normal_map, extracted } in cooked.pictures {
        let mut path = path_beside(name, &reference)?;
        match extracted {
            Some(file) => made.push((path.clone(), file)),
            None => path = find(contents, &path)?.0.clone(),
        }
        *contents.model_pictures.entry(path).or_default() |= is_normal_map;
    }
    contents.entries.extend(made.into_iter().map(|(name, bytes)| (name, Content::Made(bytes))));
    Ok(())
}

/// Finds a file as the runtime would, in any case.
fn find<'a>(contents: &'a Contents, name: &str) -> Result<(&'a String, &'a Content), String> {
    let folded = fold_case(name);
    let similar = || contents.entries.iter().find(|(known, _)| fold_case(known) == folded);
    contents.entries.get_key_value(name).or_else(similar).ok_or_else(|| format!("'{name}' is not in the package"))
}

fn read(contents: &Contents, name: &str) -> Result<Vec<u8>, String> {
    match find(contents, name)?.1 {
        Content::File { path, .. } => fs::read(path).map_err(|cause| format!("cannot read '{name}': {cause}")),
        Content::Made(bytes) => Ok(bytes.clone()),
        Content::Folder => Err(format!("'{name}' is a folder")),
    }
}
