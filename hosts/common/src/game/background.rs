//! Pauses a game while the player is in another app.

use moai_sim::input::InputEvent;

use super::Game;

impl Game {
    pub fn is_in_background(&self) -> bool {
        self.is_in_background
    }

    /// Runs one more step, in which the scripts are told, and then suspends the game. That step is their last chance
    /// to save, because the system may end the process with no further warning. The host closes the audio device.
    pub fn enter_background(&mut self) {
        self.runtime.push_input(InputEvent::Background { is_in_background: true });
        self.skip_missed_frames();
        // Only a window can make a frame fail.
        _ = self.run_frame(None, None);
        self.is_in_background = true;
    }

    /// The game goes on from where it was, and so do its sounds, on a device that has been opened again.
    pub fn leave_background(&mut self) {
        self.is_in_background = false;
        self.skip_missed_frames();
        self.runtime.with_sounds(moai_audio::System::skip_pending_starts);
        self.runtime.push_input(InputEvent::Background { is_in_background: false });
    }
}
