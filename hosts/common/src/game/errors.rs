//! Decides when a game shows the error screen, and when it is suspended.

use std::cell::OnceCell;

use super::Game;

#[derive(Default)]
pub(super) struct ErrorState {
    /// Whether the scripts would have opened a window if they had not failed.
    would_open_window: OnceCell<bool>,
    /// The host has a window that can show errors.
    pub(super) has_screen: bool,
    /// The window was opened only to show an error, and the user has dismissed the error.
    pub(super) has_user_quit: bool,
}

impl Game {
    /// A run with a frame limit shows no errors: nobody is there to dismiss them, and runs must be repeatable.
    fn has_error_to_show(&self) -> bool {
        self.frames_left.is_none() && self.runtime.has_error_to_show()
    }

    /// Whether the game failed before it could open its window, and so needs a window to show the error.
    pub fn needs_window_for_error(&self) -> bool {
        self.has_error_to_show()
            && !self.runtime.wants_exit()
            && *self.errors.would_open_window.get_or_init(|| self.runtime.would_open_window(&self.settings.scripts))
    }

    /// Tells the game that the host has a window that can show errors.
    pub fn enable_error_screen(&mut self) {
        self.errors.has_screen = true;
    }

    pub fn shows_error(&self) -> bool {
        self.errors.has_screen && self.has_error_to_show()
    }

    /// Whether the error is shown to a player, who has no use for source lines and may have no keyboard.
    pub fn shows_error_to_player(&self) -> bool {
        self.shows_error() && !self.settings.developer_tools
    }

    /// Closes the error screen. That ends the game if the window has nothing else to show.
    pub fn dismiss_error(&mut self) {
        self.errors.has_user_quit = !self.has_window();
        self.runtime.dismiss_error();
    }

    /// Whether steps and drawing have stopped until the user saves a fix, presses a key or comes back to the app. A
    /// networked game is never suspended, because its peers would not wait.
    pub fn is_suspended(&self) -> bool {
        let waits_at_error = self.shows_error() && (self.is_watched() || !self.has_window());
        let has_stopped = self.errors.has_user_quit || waits_at_error || self.runtime.is_interrupted();
        (has_stopped || self.is_in_background) && !self.runtime.is_networked()
    }

    /// Returns the last line of the error screen, which says what the user can do.
    pub fn error_advice(&self) -> &'static str {
        match (self.is_watched(), self.has_window()) {
            (_, false) if self.shows_error_to_player() => "Esc, click, tap or Start: quit.",
            (_, true) if self.shows_error_to_player() => {
                "Esc, click, tap or Start: dismiss. The game is still running."
            }
            (true, false) => "Esc: quit. Or save a fix.",
            (false, false) => "Esc: quit.",
            (true, true) if self.is_suspended() => "Esc: play on. Or save a fix.",
            (true, true) => "Esc: dismiss. Or save a fix. The game is still running.",
            (false, true) => "Esc: dismiss. The game is still running.",
        }
    }
}
