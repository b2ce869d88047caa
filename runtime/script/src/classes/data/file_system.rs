use std::io;
use std::path::{Path, PathBuf};

use moai_assets::{EntryKind, Vfs};

use crate::classes::prelude::*;
use crate::watch::lookups::Question;

/// The files that all of the runtime sees, `require` and `io` included. A name in the wrong case, or with
/// backslashes, is found with a warning. The paths of folders end in a slash.
#[class(singleton)]
impl MOAIFileSystem {
    /// Returns whether there is a file of this name.
    #[returns(exists)]
    fn checkFileExists(cx: &mut Cx, #[or(String::new())] path: String) -> Fallible<bool> {
        exists(cx, &path, EntryKind::File)
    }

    /// Returns whether there is a folder of this name.
    #[returns(exists)]
    fn checkPathExists(cx: &mut Cx, #[or(String::new())] path: String) -> Fallible<bool> {
        exists(cx, &path, EntryKind::Folder)
    }

    /// Returns the sorted names of the files in a folder, by default the working one, if it exists.
    #[returns(names)]
    fn listFiles(cx: &mut Cx, path: Option<String>) -> Fallible<Option<Table>> {
        list(cx, path, EntryKind::File)
    }

    /// Returns the sorted names of the folders in a folder, by default the working one, if it exists.
    #[returns(names)]
    fn listDirectories(cx: &mut Cx, path: Option<String>) -> Fallible<Option<Table>> {
        list(cx, path, EntryKind::Folder)
    }

    /// Returns the bytes of a file.
    #[returns(contents)]
    fn loadFile(cx: &mut Cx, path: String) -> Fallible<Bytes> {
        read_data(cx, &path).map(Bytes)
    }

    /// Replaces a file in one go, and makes the folders that lead to it.
    fn saveFile(cx: &mut Cx, path: String, contents: Bytes) -> Fallible {
        save_file(cx, &path, &contents.0)
    }

    /// Makes a folder, and those that lead to it.
    fn affirmPath(cx: &mut Cx, path: String) -> Fallible {
        let folder = destination_of(cx, &path)?;
        Ok(cx.outside.vfs.make_folder(&folder).map_err(cannot("make", &path))?)
    }

    /// Copies a file, or a folder with all that is in it.
    #[returns(copied)]
    fn copy(cx: &mut Cx, from: String, to: String) -> Fallible<bool> {
        cx.outside.expect_data(&from);
        let target = destination_of(cx, &to)?;
        change(cx, "copy", &from, |vfs, source| vfs.copy(source, &target))
    }

    /// Renames or moves a file or a folder.
    #[returns(renamed)]
    fn rename(cx: &mut Cx, from: String, to: String) -> Fallible<bool> {
        cx.outside.expect_data(&from);
        let target = renaming_destination(cx, &from, &to)?;
        change(cx, "rename", &from, |vfs, source| vfs.rename(source, &target))
    }

    /// Deletes a file. Returns false if there is none.
    #[returns(deleted)]
    fn deleteFile(cx: &mut Cx, path: String) -> Fallible<bool> {
        let Some(file) = find(cx, &path, EntryKind::File)? else { return Ok(false) };
        let deleted = cx.outside.vfs.delete_file(&file);
        report(cx, "delete", &path, deleted)
    }

    /// Deletes a folder, if it is empty or `recursive` is true. Returns whether there is now no such folder.
    #[returns(gone)]
    fn deleteDirectory(cx: &mut Cx, path: String, #[or(false)] recursive: bool) -> Fallible<bool> {
        let Some(folder) = find(cx, &path, EntryKind::Folder)? else { return Ok(true) };
        let deleted = cx.outside.vfs.delete_folder(&folder, recursive);
        report(cx, "delete", &path, deleted)
    }

    /// Shows a zip archive as a folder that can only be read. With no archive, removes the one mounted there.
    #[returns(mounted)]
    fn mountVirtualDirectory(
        cx: &mut Cx,
        #[or(String::new())] path: String,
        archive: Option<String>,
    ) -> Fallible<bool> {
        let Some(archive) = archive else {
            cx.outside.vfs.unmount(&with_slashes(&path));
            return Ok(true);
        };
        note_read(cx, &archive);
        let mounted = locate_file(cx, &archive).and_then(|zip| {
            let zip = zip.ok_or_else(|| missing(&archive))?;
            warn_if_shadowing_code(cx, &archive, &zip)?;
            Ok(cx.outside.vfs.mount(&with_slashes(&path), &zip).map_err(cannot("mount", &archive))?)
        });
        let Some(strays) = cx.tolerate(mounted)? else { return Ok(false) };
        if let Some(stray) = strays.first() {
            cx.warn(Warning::new(format!("entries that lead out of '{archive}', such as '{stray}', are left out")))?;
        }
        Ok(true)
    }

    /// Returns the working folder.
    #[returns(path)]
    fn getWorkingDirectory(cx: &mut Cx) -> String {
        text(&cx.outside.vfs.working_folder(), true)
    }

    /// Changes the working folder, which may be inside a mounted archive.
    #[returns(changed)]
    fn setWorkingDirectory(cx: &mut Cx, path: String) -> Fallible<bool> {
        change(cx, "work in", or_here(&path), Vfs::set_working_folder)
    }

    /// Returns a file's absolute path. It need not exist.
    #[returns(path)]
    fn getAbsoluteFilePath(cx: &mut Cx, #[or(String::new())] path: String) -> String {
        text(&cx.outside.vfs.absolute(&with_slashes(&path)), names_folder(&path))
    }

    /// Returns a folder's absolute path. It need not exist.
    #[returns(path)]
    fn getAbsoluteDirectoryPath(cx: &mut Cx, #[or(String::new())] path: String) -> String {
        text(&cx.outside.vfs.absolute(&with_slashes(&path)), true)
    }

    /// Returns a path relative to the working folder.
    #[returns(path)]
    fn getRelativePath(cx: &mut Cx, #[or(String::new())] path: String) -> String {
        text(&cx.outside.vfs.relative(&with_slashes(&path)), names_folder(&path))
    }
}

fn or_here(name: &str) -> &str {
    if name.is_empty() { "." } else { name }
}

fn with_slashes(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}

fn names_folder(name: &str) -> bool {
    matches!(name.rsplit(['/', '\\']).next(), Some("" | "." | ".."))
}

fn text(path: &Path, is_folder: bool) -> String {
    let text = moai_assets::path_text(path);
    if is_folder && !text.is_empty() && !text.ends_with('/') { text + "/" } else { text }
}

fn find(cx: &mut Cx, name: &str, kind: EntryKind) -> Fallible<Option<PathBuf>> {
    cx.outside.expect_entry(name);
    // Asking for the folder `save` is no misspelling of the file `Save`.
    if cx.outside.vfs.kind(&cx.outside.vfs.spell(name).path) != Some(kind) {
        return Ok(None);
    }
    Ok(locate_file(cx, name)?.map(|located| located.path))
}

fn exists(cx: &mut Cx, name: &str, kind: EntryKind) -> Fallible<bool> {
    note_lookup(cx, name, Question::Exists(kind));
    Ok(find(cx, name, kind)?.is_some())
}

fn list(cx: &mut Cx, name: Option<String>, wanted: EntryKind) -> Fallible<Option<Table>> {
    let name = or_here(name.as_deref().unwrap_or_default());
    note_lookup(cx, name, Question::Exists(EntryKind::Folder));
    note_lookup(cx, name, Question::Listing(wanted));
    let Some(folder) = find(cx, name, EntryKind::Folder)? else { return Ok(None) };
    let entries = cx.outside.vfs.list(&folder).map_err(cannot("list", name))?;
    let found = || entries.into_iter().filter(|(_, kind)| *kind == wanted).map(|(name, _)| name).collect::<Vec<_>>();
    let names = cx.outside.journal.read_exactly(Source::Folder, "", found);
    Ok(Some(Table(cx.list_of(names, Cx::push))))
}

/// Does something to a file or folder that should exist.
fn change(cx: &mut Cx, verb: &str, name: &str, act: impl FnOnce(&mut Vfs, &Path) -> io::Result<()>) -> Fallible<bool> {
    let Some(located) = locate_file(cx, name)? else { return cx.warn(missing(name)).map(|()| false) };
    let done = act(&mut cx.outside.vfs, &located.path);
    report(cx, verb, name, done)
}

fn report(cx: &mut Cx, verb: &str, name: &str, done: io::Result<()>) -> Fallible<bool> {
    succeeded(cx, done.map_err(|cause| cannot(verb, name)(cause).into()))
}
