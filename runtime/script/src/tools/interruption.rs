//! What becomes of a script that Ctrl+C has broken into.

use super::console::complain;
use crate::Runtime;
use crate::vm::Cx;

#[derive(Default)]
pub(crate) struct Interruption {
    /// All Lua code raises errors, until the call that the host made has ended.
    pub(crate) is_unwinding: bool,
    /// The game's own code was broken into, and would be stuck again if it went on.
    pub(super) is_unmended: bool,
}

impl Cx {
    /// The traceback of the code that a hook has broken into.
    pub(crate) fn describe_calls(&mut self) -> String {
        self.scope(|cx| cx.call_private("describeBreak", |_| {}).and_then(|[calls]| cx.text(calls))).unwrap_or_default()
    }

    /// Reports where the running code is, and decides whether the process goes on.
    pub(crate) fn note_break(&mut self) {
        let calls = self.describe_calls();
        let report = format!("{}interrupted: the script was stuck here{calls}", self.call_site());
        let is_typed = self.tools.console.is_running_line;
        if !self.interrupter.may_be_survived(is_typed) {
            self.log.error(&report);
            self.exit_status = Some(1);
        } else if is_typed {
            complain(&report);
        } else {
            self.log.error(&report);
            self.log.problems.insist_on_error(&report);
            self.log.problems.has_lost_code = true;
            self.tools.interruption.is_unmended = true;
        }
        self.tools.interruption.is_unwinding = self.exit_status.is_none();
    }

    /// Whether the frame's other steps are to be left out, since they would be stuck too. Peers cannot wait.
    pub(crate) fn awaits_fix(&self) -> bool {
        self.tools.interruption.is_unmended && !self.network.is_active()
    }

    /// Call it when Lua code has returned. Says whether a break has ended that code, and has been reported.
    #[inline]
    pub(crate) fn was_broken_into(&mut self) -> bool {
        let is_unwinding = self.tools.interruption.is_unwinding;
        if is_unwinding && self.function().is_none() && self.call_depth == 0 {
            self.tools.interruption.is_unwinding = false;
            self.interrupter.withdraw();
            self.set_unwinding(self.exit_status.is_some());
        }
        is_unwinding
    }
}

impl Runtime {
    /// Whether Ctrl+C has broken into the game's code, and no fix has come since.
    pub fn is_interrupted(&self) -> bool {
        self.vm.state().tools.interruption.is_unmended
    }
}
