//! What `moai.save` needs from Rust. `docs/guides/files-and-data.md` describes the format.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use moai_assets::Vfs;
use moai_data::json::{self, Map, Style, Value};
use moai_journal::Outside;
use rustc_hash::FxHashSet;

use super::plain_data::{self, Snapshot};
use super::save_folder::{EXTENSION, NAME_KEY, SaveFolder, folded};
use super::waiting::HeldCall;
use crate::bind::prelude::*;
use crate::context::jobs::Lane;

const FORMAT: u64 = 1;
const UNPACKAGED_FOLDER: &str = "Saved";
const MAX_NAME_BYTES: usize = 100;

#[derive(Default)]
struct SaveFiles {
    folder: SaveFolder,
    /// The names of the saves that this run has read or written, and so may replace without first checking that they
    /// can be read.
    readable: FxHashSet<Vec<u8>>,
    lane: Option<Lane>,
    /// The last background write of each save, by its folded name: the name itself, and a channel that closes when the
    /// file is written.
    writing: FxHashMap<String, (Vec<u8>, Receiver<()>)>,
}

impl Part for SaveFiles {}

/// One save, which need not exist.
struct Save {
    name: Vec<u8>,
    file: PathBuf,
}

/// This module's state, which is a part of the anchor.
fn save_files(cx: &mut Cx) -> (&mut SaveFiles, &Outside) {
    let State { world, singletons, outside, .. } = &mut **cx;
    (world.get_or_add(singletons.anchor), outside)
}

/// A result, or nil and the reason why there is none.
type Answer<T> = Fallible<(OrNil<T>, Option<String>)>;

fn answer<T>(result: Fallible<Option<T>>) -> Answer<T> {
    match result {
        Ok(value) => Ok((OrNil(value), None)),
        Err(Fault::Warning(warning)) => Ok((OrNil(None), Some(warning.text))),
        Err(error) => Err(error),
    }
}

/// Saves, for `moai.save`.
#[class(hidden, singleton)]
impl SaveNative {
    /// Chooses the folder.
    fn install(cx: &mut Cx) {
        let documents = cx.user_folders.as_ref().map(|folders| folders.documents.clone());
        let (files, outside) = save_files(cx);
        files.folder.path = documents.unwrap_or_else(|| outside.vfs.working_folder().join(UNPACKAGED_FOLDER));
    }

    /// Returns the folder of the saves.
    fn folder(cx: &mut Cx) -> String {
        moai_assets::path_text(&save_files(cx).0.folder.path)
    }

    /// The names of all saves, in byte order.
    fn list(cx: &mut Cx) -> Table {
        let (files, outside) = save_files(cx);
        files.writing.drain().for_each(|(_, (_, written))| _ = written.recv());
        let names = outside.journal.read_exactly(Source::Folder, "saves", || files.folder.names(&outside.vfs));
        Table(cx.list_of(names.into_iter().map(Bytes), Cx::push))
    }

    /// The table, if there is such a save.
    fn read(cx: &mut Cx, name: Bytes) -> Answer<Local> {
        let save = find_save(cx, name, Purpose::Look)?;
        answer(read_save(cx, &save))
    }

    /// Raises an error for a table that cannot be saved.
    fn write(cx: &mut Cx, name: Bytes, data: Table) -> Answer<bool> {
        let (save, data) = (find_save(cx, name, Purpose::Write)?, take_snapshot(cx, data)?);
        let written = protect_unreadable(cx, &save).and_then(|()| Ok(write_save(&cx.outside.vfs, &save, &data)?));
        answer(written.map(|()| Some(true)))
    }

    /// Like `write`, but a worker converts and writes the table. The call's table gets the outcome.
    fn writeAsync(cx: &mut Cx, call: Table, name: Bytes, data: Table) -> Fallible {
        let (save, data) = (find_save(cx, name, Purpose::WriteAsync)?, take_snapshot(cx, data)?);
        let key = folded(&String::from_utf8_lossy(&save.name));
        let held = HeldCall::new(cx, call);
        if let Err(fault) = protect_unreadable(cx, &save) {
            held.finish(cx, Err(fault.into_text()));
            return Ok(());
        }
        let lane = save_files(cx).0.lane.unwrap_or_else(|| cx.jobs.new_lane());
        let ((is_writing, written), (files, outside)) = (mpsc::channel(), save_files(cx));
        files.lane = Some(lane);
        files.writing.insert(key.clone(), (save.name.clone(), written));
        let vfs = outside.vfs.snapshot();
        cx.jobs.begin(lane, move || {
            let outcome = write_save(&vfs, &save, &data).map_err(|warning| warning.text);
            drop(is_writing);
            Box::new(move |cx| {
                let writing = &mut save_files(cx).0.writing;
                if writing.get(&key).is_some_and(|(_, last)| last.try_recv() == Err(TryRecvError::Disconnected)) {
                    writing.remove(&key);
                }
                let outcome = cx.outside.journal.read_exactly(Source::JobOutcome, "save", || outcome);
                let outcome = outcome.map(|()| cx.push(true));
                held.finish(cx, outcome);
            })
        });
        Ok(())
    }

    /// A save that is not there counts as removed.
    fn remove(cx: &mut Cx, name: Bytes) -> Answer<bool> {
        let save = find_save(cx, name, Purpose::Look)?;
        answer(remove_save(cx, &save).map(|()| Some(true)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Look,
    Write,
    WriteAsync,
}

/// It first waits for a background write to the same file, unless the lane of the writes keeps the order.
fn find_save(cx: &mut Cx, Bytes(name): Bytes, purpose: Purpose) -> Fallible<Save> {
    if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        let name = String::from_utf8_lossy(&name);
        return Err(Fault::Error(format!("{name:?} cannot name a save: use from 1 to {MAX_NAME_BYTES} bytes")));
    }
    let (files, outside) = save_files(cx);
    if let Some((other, written)) = files.writing.get(&folded(&String::from_utf8_lossy(&name)))
        && !(purpose == Purpose::WriteAsync && *other == name && files.readable.contains(&name))
    {
        _ = written.recv();
    }
    Ok(Save { file: files.folder.file_of(&outside.vfs, &name, purpose != Purpose::Look), name })
}

/// Whether the save is there. A replay finds what the recorded run found.
fn save_exists(cx: &mut Cx, save: &Save, needs_bytes: bool) -> bool {
    let subject = format!("{}{EXTENSION}", String::from_utf8_lossy(&save.name));
    cx.outside.expect_save(&save.file, &subject, needs_bytes);
    cx.outside.vfs.kind(&save.file).is_some()
}

fn read_save(cx: &mut Cx, save: &Save) -> Fallible<Option<Local>> {
    save_files(cx).0.readable.remove(&save.name);
    if !save_exists(cx, save, true) {
        return Ok(None);
    }
    let file = save.file.to_string_lossy();
    let damaged = |cause: String| Warning::new(format!("'{file}' is damaged: {cause}"));
    let contents = json::parse(&read_file(cx, &file)?).map_err(damaged)?;
    // Some tools write a whole number with a point.
    let format = contents["format"].as_f64().filter(|format| format.fract() == 0.0);
    let table = match format.map(|format| format as u64) {
        Some(1..=FORMAT) => plain_data::push_json(cx, &contents["table"]).map_err(damaged)?,
        Some(newer @ 2..) => {
            return Err(Warning::new(format!("'{file}' has format {newer}, from a newer version")).into());
        }
        _ => return Err(damaged("it has no whole number as its \"format\"".into()).into()),
    };
    if cx.kind(table) != Kind::Table {
        return Err(damaged("it has no \"table\"".into()).into());
    }
    save_files(cx).0.readable.insert(save.name.clone());
    Ok(Some(table))
}

fn take_snapshot(cx: &mut Cx, data: Table) -> Fallible<Snapshot> {
    Snapshot::take(cx, data.0, "data").map_err(|problem| Fault::Error(format!("cannot save this table: {problem}")))
}

fn write_save(vfs: &Vfs, save: &Save, data: &Snapshot) -> Result<(), Warning> {
    let mut contents = Map::from_iter([("format".into(), FORMAT.into()), ("table".into(), data.to_json())]);
    if let Some(name) = str::from_utf8(&save.name).ok().filter(|name| !name.is_ascii()) {
        contents.insert(NAME_KEY.into(), name.into());
    }
    let file = save.file.to_string_lossy();
    let text = json::write(&Value::Object(contents), Style { indent: 1, ..Style::default() });
    let mut text = text.map_err(cannot("write", &file))?;
    text.push(b'\n');
    vfs.save(&save.file, &text).map_err(cannot("write", &file))
}

/// Makes sure that a write will not destroy a save that cannot be read.
fn protect_unreadable(cx: &mut Cx, save: &Save) -> Fallible {
    if !save_files(cx).0.readable.contains(&save.name) && cx.scope(|cx| read_save(cx, save).is_err()) {
        set_aside(cx, &save.file)?;
    }
    save_files(cx).0.readable.insert(save.name.clone());
    Ok(())
}

/// Renames an unreadable save. The game is about to overwrite it, but someone may yet repair it.
fn set_aside(cx: &mut Cx, path: &Path) -> Fallible {
    let (vfs, file) = (&cx.outside.vfs, path.to_string_lossy());
    let mut candidates = (1u64..).map(|number| format!("{file}.unread-{number}"));
    let kept = candidates.find(|name| vfs.kind(name.as_ref()).is_none()).unwrap_or_default();
    vfs.rename(path, kept.as_ref()).map_err(cannot("set aside the unreadable", &file))?;
    cx.log.status(&format!("a save that could not be read is kept as '{kept}'"));
    Ok(())
}

fn remove_save(cx: &mut Cx, save: &Save) -> Fallible {
    if save_exists(cx, save, false) {
        cx.outside.vfs.delete_file(&save.file).map_err(cannot("remove", &save.file.to_string_lossy()))?;
    }
    Ok(())
}
