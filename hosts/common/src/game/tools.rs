//! When a game has a console, shows its errors, and stands still for them.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use super::Game;
use crate::cli::Cli;
use crate::console::Console;

/// How often a game that stands still looks for keys, entries and fixes.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Tools {
    pub(super) console: Option<Console>,
    allows_overlay: bool,
    is_game_with_window: OnceCell<bool>,
    has_screen: bool,
    /// The window that was opened only to show an error has been dismissed.
    has_quit: bool,
    /// When a game that stands still is next to be looked after.
    pub(super) next_look: Instant,
    has_rested: bool,
}

impl Tools {
    /// A game that `is_packaged` is in players' hands, so it has a console and an overlay only on request.
    pub(super) fn new(cli: &Cli, is_replay: bool, is_packaged: bool) -> Self {
        Self {
            console: Console::new(&cli.console, cli.frames.is_none() && !is_packaged).filter(|_| !is_replay),
            allows_overlay: cli.console.console || !is_packaged,
            is_game_with_window: OnceCell::new(),
            has_screen: false,
            has_quit: false,
            next_look: Instant::now(),
            has_rested: false,
        }
    }

    /// Whether the process is to go on, given whether the game has its own reason to.
    pub(super) fn keep_running(&self, has_purpose: bool) -> bool {
        let has_prompt = self.console.as_ref().is_some_and(|console| console.was_asked_for);
        (has_purpose || self.has_screen || has_prompt) && !self.has_quit
    }

    /// Whether the game has stood still since this was last called.
    pub(super) fn take_rest(&mut self) -> bool {
        std::mem::take(&mut self.has_rested)
    }
}

impl Game {
    /// Under `--frames` nobody is there to press a key, and each run is to go the same way.
    fn is_scripted(&self) -> bool {
        self.frames_left.is_some()
    }

    /// Whether it has failed before it could open its window, and so needs one to show why.
    pub fn needs_window_for_error(&self) -> bool {
        self.runtime.has_error_to_show()
            && !(self.is_scripted() || self.runtime.wants_exit())
            && *self.tools.is_game_with_window.get_or_init(|| self.runtime.would_open_window(&self.launch.scripts))
    }

    /// From now on there is a window in which errors can be shown.
    pub fn note_screen(&mut self) {
        self.tools.has_screen = true;
    }

    pub fn shows_error(&self) -> bool {
        self.tools.has_screen && !self.is_scripted() && self.runtime.has_error_to_show()
    }

    /// Ends the program if the error is all that the window has to show.
    pub fn dismiss_error(&mut self) {
        self.tools.has_quit = !self.has_window();
        self.runtime.dismiss_error();
    }

    /// Whether no steps run and no frames are drawn, until a fix or a key. Peers would not wait for that.
    pub fn stands_still(&self) -> bool {
        let is_held = self.tools.has_quit || (self.shows_error() && (self.is_watched() || !self.has_window()));
        (is_held || self.runtime.is_interrupted()) && !self.runtime.is_networked()
    }

    pub fn allows_overlay(&self) -> bool {
        self.tools.allows_overlay
    }

    /// Whether an error is on show to a player, who has no use for source lines and may have no keyboard.
    pub fn shows_error_to_player(&self) -> bool {
        self.shows_error() && !self.tools.allows_overlay
    }

    /// Call it before each frame. Returns whether the game stands still.
    pub(super) fn tend_tools(&mut self) -> bool {
        self.tools.console.take_if(|console| !console.poll(&mut self.runtime));
        if !self.stands_still() {
            return false;
        }
        (self.tools.next_look, self.tools.has_rested) = (Instant::now() + LOOK_INTERVAL, true);
        if self.runtime.has_typed_input() {
            self.runtime.run_typed_input();
        }
        true
    }
}
