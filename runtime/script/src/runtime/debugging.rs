//! What a host needs for the debugger.

use super::Runtime;
use crate::debugging::Debugger;
use crate::tools::debugger::{attach, lines_with_code, note_end_of_recording, poll_debugger};

impl Runtime {
    /// Call it before any script runs. If an adapter has started the process, it waits for the breakpoints.
    pub fn attach_debugger(&mut self, debugger: Debugger) {
        self.vm.enter(|cx| attach(cx, debugger));
    }

    /// Serves the debugger's requests. Each step does so too, so this is for a host that is not running steps.
    pub fn poll_debugger(&mut self) {
        self.vm.enter(poll_debugger);
    }

    /// Lets the debugger stop after the last frame of a replay.
    pub fn note_end_of_recording(&mut self) {
        self.vm.enter(note_end_of_recording);
    }

    /// Returns the lines of a script that have code, in order, or its syntax error. It runs nothing.
    pub fn lines_with_code(&mut self, source: &[u8], name: &str) -> Result<Vec<u32>, String> {
        self.vm.enter(|cx| lines_with_code(cx, source, name)).ok_or("the script cannot be compiled")?
    }
}
