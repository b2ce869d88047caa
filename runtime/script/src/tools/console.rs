//! Runs the lines that are typed at the console. `console.lua` has the commands.

use crate::Runtime;
use crate::journal::Call;
use crate::vm::Cx;

#[derive(Default)]
pub(super) struct Console {
    pub(super) is_running_line: bool,
    /// Is called before the game first reads standard input.
    on_claim: Option<Box<dyn FnOnce()>>,
    is_input_claimed: bool,
}

impl Console {
    pub(super) fn claim_input(&mut self) {
        self.is_input_claimed = true;
        if let Some(give_way) = self.on_claim.take() {
            give_way();
        }
    }
}

/// A mistake at the console is no error of the game's: it has no screen, and leaves the exit status alone.
pub(super) fn complain(text: &str) {
    crate::log_line!("{text}");
}

impl Cx {
    pub(crate) fn run_console_line(&mut self, line: &str) {
        let has_lost_code = self.log.problems.has_lost_code;
        self.tools.console.is_running_line = true;
        self.scope(|cx| _ = cx.call_private::<0>("runConsoleLine", |cx| _ = cx.push(line)));
        self.tools.console.is_running_line = false;
        self.log.problems.has_lost_code = has_lost_code;
    }

    /// While no steps run, the console's entries go ahead of the rest of the input queue.
    pub(crate) fn run_typed_input(&mut self) {
        for line in self.world.input.take_typed() {
            self.run_console_line(&line);
        }
    }
}

impl Runtime {
    /// Whether an entry from the console is still in the input queue.
    pub fn has_typed_input(&self) -> bool {
        self.vm.state().world.input.has_typed()
    }

    /// Runs those entries now, for a host that is holding the game still.
    pub fn run_typed_input(&mut self) {
        self.vm.enter(|cx| {
            cx.outside.begin_turn(Call::Typed);
            cx.run_typed_input();
        });
    }

    /// Whether the game has read standard input.
    pub fn reads_standard_input(&self) -> bool {
        self.vm.state().tools.console.is_input_claimed
    }

    /// Has `give_way` called just before the game first reads standard input.
    pub fn before_reading_standard_input(&mut self, give_way: impl FnOnce() + 'static) {
        self.vm.enter(|cx| cx.tools.console.on_claim = Some(Box::new(give_way)));
    }
}
