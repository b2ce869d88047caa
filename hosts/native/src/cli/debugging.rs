//! The part of the command line for the debugger.

use std::env;

use moai_host_common::Failure;
use moai_script::Debugger;

use super::Cli;
use crate::debugging::Rerun;

impl Cli {
    /// Call it before the working folder changes.
    pub(crate) fn open_debugger(&self) -> Result<Option<Debugger>, Failure> {
        let arguments = || env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
        self.debugging.open(self.debug_port, || Rerun::new(None, arguments()))
    }

    /// A process that shows a game's past gets that game's whole command line, and replays it with no window.
    pub(super) fn take_replaying_role(&mut self) {
        let Some(history) = self.debugging.debug_history.clone() else { return };
        let journal = &mut self.journal;
        journal.is_history = journal.replay.is_none() && journal.record.is_none();
        journal.is_inexact = std::mem::take(&mut journal.watch);
        journal.replay = journal.replay.take().or(journal.record.take()).or(Some(history));
        (self.headless, self.offscreen, self.console) = (true, false, false);
        (self.screenshot, self.frames, self.network.health_port) = Default::default();
    }
}
