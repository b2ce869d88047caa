//! The journal that `--watch` keeps in memory, and how a restarted game catches up with it.

use std::io::Cursor;
use std::sync::Arc;

use moai_sim::input::InputEvent;

use crate::disk_log::DiskLog;
use crate::format::{Header, Reader};
use crate::held_input::HeldInput;
use crate::overlay::Overlay;
use crate::player::Player;
use crate::writer::JournalWriter;
use crate::{Journal, Mode, Outside, Setup};

/// What a game that ends leaves to the game that takes its place.
pub struct Handover {
    held_input: HeldInput,
    entries: Result<Vec<u8>, String>,
}

impl Journal {
    /// Calls `look` with the entries so far. The error says why they have not been kept.
    fn with_entries<T>(&self, look: impl FnOnce(&mut Vec<u8>) -> T) -> Result<T, String> {
        match self.state().as_mut().and_then(|state| state.writer()) {
            Some(JournalWriter::Memory(bytes)) => Ok(look(bytes)),
            Some(JournalWriter::Stopped(reason)) => Err(reason.clone()),
            _ => Err("the game's history has not been kept".into()),
        }
    }

    /// Why a restarted game could not catch up, if it could not.
    pub fn obstacle_to_catching_up(&self) -> Option<String> {
        self.with_entries(|_| ()).err()
    }

    /// The steps that have run, not counting Moai's first. It is `None` before that step, or with no journal.
    pub fn steps_taken(&self) -> Option<u64> {
        self.state()?.steps.checked_sub(1)
    }

    /// Empties the journal of a game that is about to end.
    pub fn hand_over(&self) -> Handover {
        let held_input = self.state().map(|state| state.held_input.clone()).unwrap_or_default();
        Handover { held_input, entries: self.with_entries(std::mem::take) }
    }

    /// The events that bring this game's keys and buttons to the state that the old game's had.
    pub fn input_to_match(&self, old: &Handover) -> Vec<InputEvent> {
        self.state().map(|state| state.held_input.events_to_reach(&old.held_input)).unwrap_or_default()
    }
}

impl Outside {
    /// Keeps a journal in memory.
    pub fn watched(setup: &Setup) -> Self {
        Self::watched_with(setup, DiskLog::default())
    }

    fn watched_with(setup: &Setup, log: DiskLog) -> Self {
        let mode = Mode::Writing(JournalWriter::Memory(Vec::new()));
        Self::journalled(setup, Header::new(setup, Vec::new()), false, mode, log)
    }

    /// The outside world for a restart of this game. If it catches up, it plays this game's journal, and leaves the
    /// disk as it is until [`resume`](Self::resume).
    pub fn successor(&self, setup: &Setup, catches_up: bool) -> Result<Self, String> {
        let written = self.disk_log().map(|log| Arc::clone(&log.written)).unwrap_or_default();
        let Some(old) = self.disk_log().filter(|_| catches_up) else {
            return Ok(Self::watched_with(setup, DiskLog::new(written, Default::default())));
        };
        let entries = self.journal.with_entries(|bytes| bytes.clone())?;
        let header = self.journal.state().map(|state| state.header.clone()).unwrap_or_default();
        let log = DiskLog::new(written, old.changes().originals.clone());
        log.redirect_to(Overlay::new(false).map_err(|cause| format!("cannot make a temporary folder: {cause}"))?);
        let mode = Mode::Playing(Player::new(Reader::new(Cursor::new(entries))));
        let successor = Self::journalled(setup, header, false, mode, log);
        if let Some((mut new, old)) = successor.journal.state().zip(self.journal.state()) {
            new.online_end = old.online_end;
        }
        Ok(successor)
    }

    /// Ends a catch-up: the journal is written again, from as far as it has been played.
    pub fn resume(&mut self, old: &mut Handover) {
        let journal = self.journal.clone();
        let Some(mut state) = journal.state() else { return };
        let Some(position) = state.player().map(|player| player.position) else { return };
        state.online_end = state.online_end.min(position);
        state.mode = Mode::Writing(match &mut old.entries {
            Ok(entries) => {
                entries.truncate(position);
                JournalWriter::Memory(std::mem::take(entries))
            }
            Err(reason) => JournalWriter::Stopped(reason.clone()),
        });
        self.set_real_seconds(state.clocks.resume());
    }

    /// Keeps all further writes off the disk. Saves that are under way still reach it.
    pub fn stop_writing_files(&mut self) {
        if let Ok(overlay) = Overlay::new(false) {
            let log = DiskLog::default();
            log.redirect_to(overlay);
            self.observe_disk(log);
        }
    }

    /// The log of the game's changes to the disk. Only a run with a journal has one.
    pub fn disk_log(&self) -> Option<&DiskLog> {
        self.files.disk_log.as_deref()
    }
}
