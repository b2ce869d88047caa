//! Calls to online services, as a journal has them. While a journal is played, no call is sent.
//!
//! A call is recorded as a digest of what it asks for, with the number that it was given. Its events are recorded
//! under that number. So edited scripts that catch up get the answers to those calls that they still make.

use std::path::Path;

use moai_online::{CallId, Event};
use serde::Serialize;

use crate::checks::Digest;
use crate::format::encode;
use crate::overlay::Content;
use crate::{Journal, Outside, Source};

impl Journal {
    /// Returns what tells a call from others. The digest of a password could be guessed, so `private` counts only in a
    /// journal that stays in memory.
    pub fn call_key(&self, public: &impl Serialize, private: &impl Serialize) -> String {
        if !self.is_active() {
            return String::new();
        }
        let bytes = if self.is_exact() { encode(public) } else { encode(&(public, private)) };
        format!("{:x}", Digest::of(&bytes))
    }

    /// Returns the number of a call. That is `fresh` unless a journal is played, which may have no such call.
    pub fn number_call(&self, key: &str, fresh: CallId) -> Option<CallId> {
        if self.is_playing() {
            return self.recall(Source::Online, key);
        }
        self.note(Source::Online, key, &fresh);
        Some(fresh)
    }

    /// Whether the part of the journal that a catch-up has yet to play has any calls or answers.
    pub fn has_calls_to_replay(&self) -> bool {
        let Some(mut state) = self.state() else { return false };
        let end = state.online_end;
        state.player().is_some_and(|player| player.position < end)
    }

    /// Records the events that this step begins with. A step with none costs nothing.
    pub fn note_online_events(&self, events: &[(CallId, Event)]) {
        if let Some(step) = self.steps_taken().filter(|_| !events.is_empty()) {
            self.note(Source::Online, "", &(step, events));
        }
    }

    pub fn recall_online_events(&self) -> Vec<(CallId, Event)> {
        let step = self.steps_taken().unwrap_or_default();
        let is_due = |(recorded, _): &(u64, _)| *recorded <= step;
        let due = self.state().and_then(|mut state| state.player()?.reading_if(Source::Online, is_due));
        due.map(|(_, events)| events).unwrap_or_default()
    }
}

impl Outside {
    /// Records a file that has been downloaded. A replay gets the recorded file, unless that was too large to keep.
    pub fn note_download(&self, path: &Path) {
        if self.journal.is_active() {
            let read = || self.vfs.on_disk(path).ok().and_then(|path| Content::at(&path));
            let content = self.journal.read(Source::Online, "download", read);
            if let Some(Content::File(bytes)) = content.filter(|_| self.journal.is_playing()) {
                _ = self.vfs.save(path, &bytes);
            }
        }
    }
}
