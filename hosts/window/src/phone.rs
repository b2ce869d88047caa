//! What a window does on a phone, and under `--phone`: it goes to the background, and loses its OpenGL context.

use std::time::{Duration, Instant};

use moai_host_common::{Failure, Game};
use moai_sim::input::{InputEvent, Insets};
use winit::event::WindowEvent;

use crate::Running;
use crate::input::is_back_button;
use crate::screen::Screen;

/// winit reports none of what a [`Phone`] knows, so the phone is asked this often.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// What the window needs to know of a phone, beyond winit's events.
pub trait Phone {
    /// Returns how much of each edge of the window the camera's cutout and the system's bars cover.
    fn insets(&self) -> Insets;

    /// Whether the system has closed the app, and is waiting for the game to end.
    fn is_closed(&self) -> bool;

    /// Whether the context goes whenever the focus does. A real phone has events of its own for that.
    fn loses_context_with_focus(&self) -> bool {
        false
    }
}

/// Stands in for a phone on a desktop. It is held sideways, with a cutout at the left and a bar at the bottom.
pub struct SimulatedPhone;

impl Phone for SimulatedPhone {
    fn insets(&self) -> Insets {
        Insets { left: 48, bottom: 24, ..Insets::default() }
    }

    fn is_closed(&self) -> bool {
        false
    }

    fn loses_context_with_focus(&self) -> bool {
        true
    }
}

pub(crate) struct PhoneState {
    phone: Box<dyn Phone>,
    /// `None` until the window first has the focus. A game that has just started runs without it.
    has_focus: Option<bool>,
    /// What the game was last told.
    insets: Insets,
    polled_at: Option<Instant>,
}

impl PhoneState {
    pub(crate) fn new(phone: Box<dyn Phone>, game: &mut Game) -> Self {
        game.runtime.push_input(InputEvent::TouchScreen);
        Self { phone, has_focus: None, insets: Insets::default(), polled_at: None }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.phone.is_closed()
    }
}

impl Running {
    /// The system is about to take the window's surface away.
    pub(crate) fn suspend(&mut self) {
        self.screen.iter_mut().for_each(|screen| screen.lose_context(&mut self.game));
        self.update_background();
    }

    /// The window has a surface again.
    pub(crate) fn resume(&mut self) {
        if let Some(Err(cause)) = self.screen.as_mut().map(Screen::restore_context) {
            self.outcome = Err(Failure::System(format!("cannot draw again after the background: {cause}")));
        }
        self.update_background();
    }

    /// Call it after the screen has handled the event.
    pub(crate) fn handle_on_phone(&mut self, event: &WindowEvent) {
        let Some(state) = &mut self.phone else { return };
        match *event {
            WindowEvent::Focused(has_focus) if has_focus || state.has_focus.is_some() => {
                state.has_focus = Some(has_focus);
                match (state.phone.loses_context_with_focus(), has_focus) {
                    (true, true) => self.resume(),
                    (true, false) => self.suspend(),
                    (false, _) => self.update_background(),
                }
            }
            // The game takes the button for a key, and a key hides the touch controls.
            WindowEvent::KeyboardInput { ref event, .. } if is_back_button(event) => {
                self.game.runtime.push_input(InputEvent::TouchScreen);
            }
            _ => {}
        }
    }

    pub(crate) fn poll_phone(&mut self) {
        let (Some(state), Some(screen)) = (&mut self.phone, &mut self.screen) else { return };
        if state.polled_at.is_some_and(|time| time.elapsed() < POLL_INTERVAL) {
            return;
        }
        state.polled_at = Some(Instant::now());
        if self.game.is_in_background() {
            self.is_closed |= state.phone.is_closed();
            return;
        }
        // winit drops a change of size that comes while the app is paused.
        screen.refresh_size();
        let insets = state.phone.insets();
        if std::mem::replace(&mut state.insets, insets) != insets {
            self.game.runtime.push_input(InputEvent::Insets(insets));
        }
    }

    /// A game plays only while it has both the focus and a context.
    fn update_background(&mut self) {
        let lacks_focus = self.phone.as_ref().is_some_and(|state| state.has_focus == Some(false));
        let is_hidden = lacks_focus || self.screen.as_ref().is_some_and(|screen| screen.renderer().is_none());
        match (self.game.is_in_background(), is_hidden) {
            (false, true) => {
                self.speaker.close();
                self.game.enter_background();
            }
            (true, false) => self.game.leave_background(),
            _ => {}
        }
    }
}
