//! Finds, reads and writes the game's files, with the warnings that scripts get for them.

use std::fmt::Display;
use std::path::PathBuf;

use moai_assets::Located;
use moai_vm::{Fallible, Warning};

use super::Cx;
use super::origins::note_read;
use crate::diagnostics::log::Message;

/// Finds one of the game's files, with a warning if its name is not quite right.
pub(crate) fn locate_file(cx: &mut Cx, name: &str) -> Fallible<Option<Located>> {
    let located = cx.outside.vfs.locate(name);
    located.as_ref().and_then(|located| misspelling(name, located)).map_or(Ok(()), |warning| cx.warn(warning))?;
    Ok(located)
}

/// Like [`locate_file`], for a file or folder that need not exist yet.
pub(crate) fn destination_of(cx: &mut Cx, name: &str) -> Fallible<PathBuf> {
    let located = cx.outside.vfs.spell(name);
    misspelling(name, &located).map_or(Ok(()), |warning| cx.warn(warning))?;
    Ok(located.path)
}

/// Like [`destination_of`], for the new name of a file. A name that differs only in case is not a misspelling here.
pub(crate) fn renaming_destination(cx: &mut Cx, from: &str, to: &str) -> Fallible<PathBuf> {
    if from.to_lowercase() == to.to_lowercase() { Ok(to.into()) } else { destination_of(cx, to) }
}

pub(crate) fn read_file(cx: &mut Cx, name: &str) -> Fallible<Vec<u8>> {
    note_read(cx, name);
    let located = locate_file(cx, name)?.ok_or_else(|| missing(name))?;
    Ok(cx.outside.vfs.read(&located).map_err(cannot("read", name))?)
}

/// Like [`read_file`], for data that a recording must store. Assets are not stored.
pub(crate) fn read_data(cx: &mut Cx, name: &str) -> Fallible<Vec<u8>> {
    cx.outside.expect_data(name);
    read_file(cx, name)
}

/// Warns that a file on the disk is not going to be run or mounted, because the pak has its own.
pub(crate) fn warn_if_shadowing_code(cx: &mut Cx, name: &str, located: &Located) -> Fallible {
    if !cx.outside.vfs.shadows_code(&located.path) {
        return Ok(());
    }
    let text = format!("code comes from the pak alone, so the copy of '{name}' on the disk is passed over");
    cx.warn(Warning::new(&text).once_for(&text))
}

/// Replaces a file in one go, and makes the folders that lead to it.
pub(crate) fn save_file(cx: &mut Cx, name: &str, bytes: &[u8]) -> Fallible {
    let path = destination_of(cx, name)?;
    Ok(cx.outside.vfs.save(&path, bytes).map_err(cannot("write", name))?)
}

/// Returns whether `result` is a success. A warning in it is reported, and the call goes on.
pub(crate) fn succeeded(cx: &mut Cx, result: Fallible) -> Fallible<bool> {
    Ok(cx.tolerate(result)?.is_some())
}

pub(crate) fn misspelling(name: &str, located: &Located) -> Option<Warning> {
    let text = || format!("'{name}' is really called '{}'", moai_assets::path_text(&located.path));
    located.was_misspelt.then(|| Warning::new(text()).once_for(name))
}

pub(crate) fn missing(name: &str) -> Warning {
    Warning::new(format!("cannot find '{name}'")).known_as(Message::FileNotFound, [name])
}

/// Returns a function that turns the cause of a failed file operation into a warning.
pub(crate) fn cannot<E: Display>(verb: &str, name: &str) -> impl FnOnce(E) -> Warning {
    move |cause| Warning::new(format!("cannot {verb} '{name}': {cause}"))
}
