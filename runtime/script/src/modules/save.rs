//! What `moai.save` needs from Rust. `docs/files-and-data.md` describes the format.

use std::path::PathBuf;

use moai_assets::is_windows_device;
use moai_data::json::{self, Map, Style, Value};
use rustc_hash::FxHashSet;

use super::plain_data;
use crate::bind::prelude::*;

const FORMAT: u64 = 1;
const UNPACKAGED_FOLDER: &str = "Saved";
const MAX_NAME_BYTES: usize = 100;

#[derive(Default)]
pub(crate) struct SaveFiles {
    /// Absolute, since scripts may change the working folder.
    folder: PathBuf,
    /// Files that this run has read or written, and so may replace without a look.
    sound: FxHashSet<String>,
}

pub(super) fn choose_folder(cx: &mut Cx) {
    let documents = cx.user_folders.as_ref().map(|folders| folders.documents.clone());
    cx.save_files.folder = documents.unwrap_or_else(|| cx.outside.vfs.working_folder().join(UNPACKAGED_FOLDER));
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

/// Saves, below their Lua module.
#[class(hidden, singleton)]
impl SaveNative {
    /// Where they are.
    fn folder(cx: &mut Cx) -> String {
        cx.save_files.folder.to_string_lossy().into_owned()
    }

    /// The table, if there is such a save.
    fn read(cx: &mut Cx, name: Bytes) -> Answer<Local> {
        let file = cx.save_file_name(&name)?;
        answer(cx.read_save(&file))
    }

    /// Raises an error for a table that cannot be saved.
    fn write(cx: &mut Cx, name: Bytes, data: Table) -> Answer<bool> {
        let file = cx.save_file_name(&name)?;
        let data = plain_data::to_json(cx, data.0, "data");
        let data = data.map_err(|problem| Fault::Error(format!("cannot save this table: {problem}")))?;
        answer(cx.write_save(&file, data).map(|()| Some(true)))
    }

    /// A save that is not there counts as removed.
    fn remove(cx: &mut Cx, name: Bytes) -> Answer<bool> {
        let file = cx.save_file_name(&name)?;
        answer(cx.remove_save(&file).map(|()| Some(true)))
    }
}

impl Cx {
    fn save_file_name(&self, Bytes(name): &Bytes) -> Fallible<String> {
        let Some(name) = str::from_utf8(name).ok().filter(|name| is_portable(name)) else {
            return Err(Fault::Error(format!(
                "{:?} cannot name a save: use up to {MAX_NAME_BYTES} bytes that every system takes as a file's name, with no folder",
                String::from_utf8_lossy(name)
            )));
        };
        Ok(self.save_files.folder.join(format!("{name}.save")).to_string_lossy().into_owned())
    }

    fn read_save(&mut self, file: &str) -> Fallible<Option<Local>> {
        self.save_files.sound.remove(file);
        self.outside.expect_data(file);
        if self.locate(file)?.is_none() {
            return Ok(None);
        }
        let damaged = |cause: String| Warning::new(format!("'{file}' is damaged: {cause}"));
        let contents = json::parse(&self.read_file(file)?).map_err(damaged)?;
        let table = match contents["format"].as_u64() {
            Some(1..=FORMAT) => plain_data::push_json(self, &contents["table"]).map_err(damaged)?,
            Some(newer @ 2..) => {
                return Err(Warning::new(format!("'{file}' has format {newer}, from a newer version")).into());
            }
            _ => return Err(damaged("it has no whole number as its \"format\"".into()).into()),
        };
        if self.kind(table) != Kind::Table {
            return Err(damaged("it has no \"table\"".into()).into());
        }
        self.save_files.sound.insert(file.into());
        Ok(Some(table))
    }

    fn write_save(&mut self, file: &str, data: Value) -> Fallible {
        let contents = Value::Object(Map::from_iter([("format".into(), FORMAT.into()), ("table".into(), data)]));
        let text = json::write(&contents, Style { indent: 1, ..Style::default() });
        let mut text = text.map_err(crate::outside::cannot("write", file))?;
        text.push(b'\n');
        if !self.save_files.sound.contains(file) && self.scope(|cx| cx.read_save(file).is_err()) {
            self.set_aside(file)?;
        }
        self.save_file(file, &text)?;
        self.save_files.sound.insert(file.into());
        Ok(())
    }

    /// A game that cannot read a save starts afresh and saves again, but someone may yet mend the old one.
    fn set_aside(&mut self, file: &str) -> Fallible {
        let mut number = 1;
        while self.locate(&format!("{file}.unread-{number}"))?.is_some() {
            number += 1;
        }
        let kept = format!("{file}.unread-{number}");
        let (from, to) = (self.destination(file)?, self.destination(&kept)?);
        self.outside.vfs.rename(&from, &to).map_err(crate::outside::cannot("set aside the unreadable", file))?;
        self.log.status(&format!("a save that could not be read is kept as '{kept}'"));
        Ok(())
    }

    fn remove_save(&mut self, file: &str) -> Fallible {
        self.outside.expect_entry(file);
        let Some(located) = self.locate(file)? else { return Ok(()) };
        Ok(self.outside.vfs.delete_file(&located.path).map_err(crate::outside::cannot("remove", file))?)
    }
}

fn is_portable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim();
    name.len() <= MAX_NAME_BYTES
        && !stem.is_empty()
        && !is_windows_device(stem)
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}
