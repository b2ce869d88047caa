//! What a host needs for the error screen, the console and the health check.

use moai_journal::Call;
use moai_sim::input::InputEvent;

use super::Runtime;
use crate::diagnostics::excerpt::{Excerpt, read_script, scripts};
use crate::diagnostics::problems::{ErrorReport, Problem, Problems, TRACEBACK_HEADING};
use crate::tools::console::run_typed_input;

impl Runtime {
    /// Shows a line or two over the game, which goes on running. It takes the place of any earlier one.
    pub fn show_problem(&mut self, text: &str) {
        self.change_problems(|problems| problems.banner = Some(text.into()));
    }

    /// Removes the banner and the error screen, which resumes play. An error that comes again is shown again.
    pub fn clear_problems(&mut self) {
        self.change_problems(|problems| {
            problems.dismiss();
            problems.banner = None;
            problems.places_shown.clear();
        });
    }

    /// Removes the error screen. Errors in the places that it stood for are not shown again.
    pub fn dismiss_error(&mut self) {
        self.change_problems(Problems::dismiss);
    }

    /// Whether an uncaught error has ended a top-level script or a coroutine action, which no patch brings back.
    pub fn has_lost_code(&self) -> bool {
        self.vm.state().log.problems.has_lost_code
    }

    /// Whether a script that the host ran did not compile, or its top level raised an error.
    pub fn has_failed_to_load(&self) -> bool {
        self.vm.state().log.problems.has_failed_to_load
    }

    pub fn has_error_to_show(&self) -> bool {
        self.vm.state().log.problems.error.is_some()
    }

    /// Differs from its last value whenever [`problem`](Self::problem) would. It is 0 until something is wrong.
    pub fn problem_revision(&self) -> u64 {
        self.vm.state().log.problems.revision
    }

    /// Returns what the window must show. It reads the script that has failed, for the excerpt.
    pub fn problem(&self) -> Problem {
        let Problems { error, followers, banner, .. } = &self.vm.state().log.problems;
        let error = error.as_deref().map(|text| {
            let (message, traceback) = text.split_once(TRACEBACK_HEADING).unwrap_or((text, ""));
            let frames = traceback.lines().map(str::trim).filter(|frame| !frame.is_empty());
            ErrorReport {
                message: message.into(),
                traceback: frames.map(String::from).collect(),
                excerpt: Excerpt::of_error(&self.vm.state().outside.vfs, text),
                followers: *followers,
            }
        });
        Problem { error, banner: banner.clone() }
    }

    fn change_problems(&mut self, change: impl FnOnce(&mut Problems)) {
        self.vm.enter(|cx| {
            change(&mut cx.log.problems);
            cx.log.problems.revise();
        });
    }

    /// Whether scripts that have failed seem to be a game that would have opened a window, and not a tool. One of
    /// them must mention `openWindow`, or for a `main.lua`, any script in its folder.
    pub fn would_open_window(&self, names: &[String]) -> bool {
        let vfs = &self.vm.state().outside.vfs;
        let opens = |name: &str| read_script(vfs, name).is_some_and(|source| source.contains("openWindow"));
        names.iter().any(|name| opens(name) || (name == "main.lua" && scripts(vfs).any(|other| opens(&other))))
    }

    /// Whether an entry from the console is still in the input queue.
    pub fn has_typed_input(&mut self) -> bool {
        let is_command = |event: &InputEvent| matches!(event, InputEvent::Command(_));
        self.vm.enter(|cx| cx.world.input.queue().iter().any(is_command)) == Some(true)
    }

    /// Runs the console's entries now. It is for a host that is not running steps.
    pub fn run_typed_input(&mut self) {
        self.run_sampled(|cx| {
            cx.outside.begin_turn(Call::Typed);
            run_typed_input(cx);
        });
    }

    /// Whether the game has read standard input.
    pub fn reads_standard_input(&self) -> bool {
        self.vm.state().console.is_input_claimed
    }

    /// Sets a function to call just before the game first reads standard input.
    pub fn before_reading_standard_input(&mut self, callback: impl FnOnce() + 'static) {
        self.vm.enter(|cx| cx.console.on_claim = Some(Box::new(callback)));
    }

    /// Whether Ctrl+C has broken into the game's code, and no fix has come since.
    pub fn is_interrupted(&self) -> bool {
        self.vm.state().log.problems.is_interrupted
    }

    /// Whether an error has ended the game's main loop, and nothing has started that again.
    pub fn has_lost_main_loop(&self) -> bool {
        self.vm.state().coroutines.main_loop.is_lost()
    }
}
