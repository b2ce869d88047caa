//! The journal so far, for another process to replay while the debugger holds this game.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::disk_log::DiskLog;
use crate::format::{Entry, Header, begin_file, write_item};
use crate::overlay::Content;
use crate::writer::JournalWriter;
use crate::{Mode, Outside, Setup};

impl Outside {
    /// Keeps an exact journal in memory.
    pub fn with_history(setup: &Setup) -> Self {
        let mode = Mode::Writing(JournalWriter::Memory(Vec::new()));
        Self::journalled(setup, Header::new(setup, Vec::new()), true, mode, DiskLog::for_recording())
    }

    /// From now on, keeps each script that is loaded, so that a history has it even after it has been edited.
    pub fn keep_scripts(&mut self) {
        self.files.scripts = self.journal.is_active().then(Default::default);
    }

    /// Keeps a script as it is on the disk now, if scripts are being kept.
    pub fn keep_script(&mut self, path: &Path) {
        let Some(scripts) = &mut self.files.scripts else { return };
        let content = self.vfs.on_disk(path).ok().and_then(|path| Content::at(&path));
        scripts.extend(content.filter(|it| matches!(it, Content::File(_))).map(|content| (path.into(), content)));
    }

    /// Writes a journal that is in memory to a file, as a recording. One that goes to a file already is flushed.
    pub fn save_history(&mut self, path: &Path) -> Result<(), String> {
        self.record_originals();
        self.journal.flush();
        let Some(state) = self.journal.state() else { return Ok(()) };
        let entries = match &state.mode {
            Mode::Writing(JournalWriter::Memory(entries)) => entries,
            Mode::Writing(JournalWriter::Stopped(reason)) => return Err(reason.clone()),
            _ => return Ok(()),
        };
        let write = || -> io::Result<()> {
            let mut stream = begin_file(Box::new(File::create(path)?), &state.header, flate2::Compression::none())?;
            for (path, content) in self.files.scripts.iter().flatten() {
                write_item(&mut stream, &Entry::Original(path.to_string_lossy().into(), content.clone()))?;
            }
            // An exact journal has these among its entries.
            let log = self.disk_log().filter(|_| !state.is_exact);
            for (path, content) in log.map(|log| log.changes().originals.clone()).unwrap_or_default() {
                write_item(&mut stream, &Entry::Original(path.to_string_lossy().into(), Content::clone(&content)))?;
            }
            stream.write_all(entries).and_then(|()| stream.try_finish())
        };
        write().map_err(|cause| format!("cannot write '{}': {cause}", path.display()))
    }

    /// The working folder at the start of a run that has a journal, or else the present one.
    pub fn first_folder(&self) -> std::path::PathBuf {
        if self.journal.is_active() { self.files.folder.clone() } else { self.vfs.working_folder() }
    }
}
