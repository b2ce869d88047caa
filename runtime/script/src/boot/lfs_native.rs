//! What `lua/library/lfs.lua` needs from Rust.

use std::fs::{File, FileTimes};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, SystemTime};

use moai_assets::{EntryKind, Vfs};

use super::file_native::{Outcome, change, outcome};
use crate::bind::prelude::*;
use crate::watch::lookups::Question;

/// An entry's mode, and its size and times in the order of `ATTRIBUTES` in `lfs.lua`.
type Attributes = (String, [f64; 4]);

fn attributes(vfs: &Vfs, path: &Path, follows_links: bool) -> Option<Attributes> {
    let on_disk =
        vfs.on_disk(path).and_then(|path| if follows_links { path.metadata() } else { path.symlink_metadata() });
    let mode = match (vfs.kind(path), &on_disk) {
        (_, Ok(found)) if found.is_symlink() => "link",
        (Some(EntryKind::File), Ok(found)) if !found.is_file() => "other",
        (kind, _) => {
            if kind? == EntryKind::File {
                "file"
            } else {
                "directory"
            }
        }
    };
    let seconds = |time: io::Result<SystemTime>| {
        time.ok()?.duration_since(SystemTime::UNIX_EPOCH).ok().map(|time| time.as_secs() as f64)
    };
    let times = on_disk.map_or([None; 2], |found| [seconds(found.accessed()), seconds(found.modified())]);
    let [access, modification] = times.map(|time| time.unwrap_or(0.0));
    Some((mode.into(), [vfs.size(path).unwrap_or(0) as f64, access, modification, modification]))
}

/// Puts the outcome of a change in the recording, because a replay's stand-in for the disk may answer otherwise.
fn recorded(cx: &mut Cx, subject: &str, (OrNil(done), message, number): Outcome<bool>) -> Outcome<bool> {
    let (done, message, number) =
        cx.outside.journal.read_exactly(Source::Function, subject, || (done, message, number));
    (OrNil(done), message, number)
}

/// The class is named [`moai_vm::NATIVE_CLASS`], so that warnings do not name it.
#[class(hidden, singleton)]
impl Native {
    /// Returns the mode of a file or folder and a list of its numbers, or nothing if there is none.
    fn attributes(cx: &mut Cx, name: String, follows_links: bool) -> Fallible<Option<(String, Table)>> {
        [EntryKind::File, EntryKind::Folder]
            .into_iter()
            .for_each(|kind| note_lookup(cx, &name, Question::Exists(kind)));
        let State { outside, .. } = &mut **cx;
        let ask = || attributes(&outside.vfs, &outside.vfs.spell(&name).path, follows_links);
        let found = outside.journal.read_exactly(Source::Function, "lfs.attributes", ask);
        Ok(found.map(|(mode, numbers)| (mode, Table(cx.list_of(numbers, Cx::push)))))
    }

    /// Makes one folder, in a folder that exists.
    fn makeFolder(cx: &mut Cx, name: String) -> Fallible<Outcome<bool>> {
        cx.outside.expect_entry(&name);
        let (path, vfs) = (destination_of(cx, &name)?, &cx.outside.vfs);
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let made = match vfs.kind(&path) {
            Some(_) => Err(io::Error::new(ErrorKind::AlreadyExists, "File exists")),
            None if parent.is_some_and(|parent| vfs.kind(parent) != Some(EntryKind::Folder)) => {
                Err(io::Error::new(ErrorKind::NotFound, "No such file or directory"))
            }
            None => vfs.make_folder(&path),
        };
        Ok(recorded(cx, "lfs.mkdir", outcome(&name, made.map(|()| Some(true)))))
    }

    /// Removes an empty folder.
    fn removeFolder(cx: &mut Cx, name: String) -> Fallible<Outcome<bool>> {
        cx.outside.expect_entry(&name);
        let removed = change(cx, &name, |vfs, path| match vfs.kind(path) {
            Some(EntryKind::Folder) => vfs.delete_folder(path, false),
            _ => Err(ErrorKind::NotADirectory.into()),
        })?;
        Ok(recorded(cx, "lfs.rmdir", removed))
    }

    /// Sets the times of a file, in seconds since 1970.
    fn touch(cx: &mut Cx, name: String, access: f64, modification: f64) -> Fallible<Outcome<bool>> {
        cx.outside.expect_data(&name);
        let touched = change(cx, &name, |vfs, path| {
            let time = |seconds| {
                let time =
                    Duration::try_from_secs_f64(seconds).ok().and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time));
                time.ok_or(ErrorKind::InvalidInput)
            };
            let times = FileTimes::new().set_accessed(time(access)?).set_modified(time(modification)?);
            vfs.open(path, File::options().write(true), true)?.set_times(times)
        })?;
        Ok(recorded(cx, "lfs.touch", touched))
    }
}
