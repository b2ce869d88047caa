//! Under `--watch`, a fresh Lua state takes a running game's place.
//!
//! A host asks the old runtime for a [successor](Runtime::successor), runs the scripts in it, and calls
//! [`replay_frame`](Runtime::replay_frame) for as long as it cares to. It can drop the successor at any point until
//! it lets it [take over](Runtime::take_over).

use std::io::Write;
use std::path::{Path, PathBuf};

use super::replay::take_journalled_input;
use super::{Options, Runtime};
use crate::classes::data::stream::OpenStream;
use crate::context::Cx;
use crate::context::collector::sweep;
use crate::context::private::Private;

impl Runtime {
    /// Under [`Options::watch`], whether the game has written, renamed or deleted a file since the process began, or is
    /// about to. The path is absolute, and may lead through links.
    pub fn has_written(&self, path: &Path) -> bool {
        self.vm.state().outside.disk_log().is_some_and(|log| log.has_written(path))
    }

    /// The files that the game has both read and written, and that someone else seems to have changed since. Each
    /// change is given once.
    pub fn take_shared_files(&self) -> Vec<PathBuf> {
        let state = self.vm.state();
        let is_read = |path: &Path| state.assets.has(path) || state.scripts.has(path);
        state.outside.disk_log().map(|log| log.take_changed_by_others(is_read)).unwrap_or_default()
    }

    /// Why a successor could not catch up, if it could not.
    pub fn obstacle_to_catching_up(&self) -> Option<String> {
        let in_memory = self.vm.state().online.has_database_in_memory;
        let lost = || in_memory.then(|| "a database in memory cannot catch up".into());
        self.journal().obstacle_to_catching_up().or_else(lost)
    }

    /// Whether a catch-up that stopped here would leave the game to send some requests or statements again.
    pub fn has_calls_to_replay(&self) -> bool {
        self.journal().has_calls_to_replay()
    }

    /// Whether a catch-up has failed a request or a statement, because the earlier run did not make it.
    pub fn has_refused_call(&self) -> bool {
        self.vm.state().online.has_refused_call
    }

    /// The steps that have run under a journal, not counting Moai's first, or `None` before that one.
    pub fn steps_taken(&self) -> Option<u64> {
        self.journal().steps_taken()
    }

    /// A new game, which holds back its errors for [`end_loading`](Self::end_loading). One that catches up prints
    /// nothing else but new warnings, and leaves the disk as it is.
    pub fn successor(&mut self, options: &Options, catches_up: bool) -> Result<Self, String> {
        self.vm.enter(flush_files);
        let outside = self.vm.state().outside.successor(&options.setup(), catches_up)?;
        let mut successor = Self::within(options, outside)?;
        self.pass_tracking_on(&mut successor)?;
        successor.vm.enter(|cx| {
            cx.log.held_errors = Some(Vec::new());
            if catches_up {
                cx.log.mute_after(&self.vm.state().log);
            }
        });
        Ok(successor)
    }

    /// Returns a successor's errors so far. Later ones are reported as usual.
    pub fn end_loading(&mut self) -> Result<(), String> {
        let errors = self.vm.enter(|cx| cx.log.held_errors.take()).flatten().unwrap_or_default();
        if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
    }

    /// Ends the old game. This game goes on from the point that it has caught up to, with the keys that are held now.
    pub fn take_over(&mut self, mut old: Self) {
        self.take_profile_over(&mut old);
        let mut handover = old.journal().hand_over();
        old.discard();
        if self.journal().is_playing() {
            self.vm.enter(|cx| {
                take_journalled_input(cx);
                move_open_files_to_disk(cx);
                cx.log.is_muted = false;
                cx.audio.skip_pending_starts();
                cx.outside.resume(&mut handover);
            });
        }
        if self.is_networked() {
            self.journal().note_network_role();
        }
        self.journal().input_to_match(&handover).into_iter().for_each(|event| self.push_input(event));
    }

    /// Ends a game without a trace: its last listener does not run, and its finalizers can neither print nor write.
    pub fn discard(mut self) {
        self.vm.enter(|cx| {
            cx.audio.stop_all();
            cx.online.services = None;
            (cx.log.is_muted, cx.log.held_errors) = (true, Some(Vec::new()));
            cx.outside.stop_writing_files();
        });
    }
}

fn flush_files(cx: &mut Cx) {
    cx.run_private(Private::FLUSH_FILES, |_| {});
    for OpenStream(stream) in cx.world.ids().filter_map(|id| cx.world.get(id)) {
        _ = stream.clone().flush();
    }
}

/// After a catch-up, the files that the game has open for writing are still in a temporary folder.
fn move_open_files_to_disk(cx: &mut Cx) {
    cx.run_private(Private::HAND_OVER_FILES, |_| {});
    sweep(cx);
    let stream_of = |id| cx.world.get(id).map(|OpenStream(stream)| stream);
    cx.log.file = cx.outside.leave_overlay(stream_of, cx.log.file.is_some());
}
