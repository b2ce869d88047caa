//! Passes a window's state and its close button on to the scripts, and paces the frames between steps.

use std::time::{Duration, Instant};

use glam::{UVec2, uvec2};
use moai_sim::input::{InputEvent, WindowInfo};

use super::{Display, Game};

/// In hertz, for a display that does not tell its own. Vsync holds the frames to the real rate.
const ASSUMED_REFRESH_RATE: f64 = 240.0;
/// Frames are due a little sooner than the display needs them, so that a late timer does not miss a refresh.
const SHARE_OF_REFRESH: f64 = 0.95;

impl Game {
    /// Whether the scripts have asked for a window.
    pub fn has_window(&self) -> bool {
        self.runtime.window().size.is_some()
    }

    /// Whether the scripts have asked for a window, and the host shows it.
    pub(super) fn is_visible(&self) -> bool {
        self.settings.display == Display::Window && self.has_window()
    }

    /// Call it before each frame. Returns the size that the canvas will have in that frame, in window units.
    pub fn set_window_info(&mut self, info: &WindowInfo) -> UVec2 {
        let WindowInfo { width, height, scale, .. } = *info;
        if (width, height) != (self.window_info.width, self.window_info.height) {
            self.runtime.push_input(InputEvent::WindowShape { width, height });
        }
        if *info != self.window_info {
            self.window_info.clone_from(info);
            self.runtime.push_input(InputEvent::Window(Box::new(info.clone())));
        }
        let units = uvec2(width, height).as_dvec2() / self.runtime.window().pixels_per_unit(scale);
        let units = units.round().as_uvec2().max(UVec2::ONE);
        let is_stepping = !self.runtime.is_paused() && !self.is_suspended();
        if self.runtime.handles_resize() && is_stepping && units != self.runtime.canvas() {
            self.runtime.push_input(InputEvent::Resize { width: units.x, height: units.y });
            return units;
        }
        self.runtime.canvas()
    }

    /// Whether frames are drawn at the display's rate, and not once for each step.
    pub(super) fn draws_between_steps(&self) -> bool {
        self.runtime.interpolates()
            && self.is_visible()
            && !(self.is_unthrottled() || self.is_replay || self.is_suspended())
    }

    /// Returns when the display is ready for the frame after one that began at `began`.
    pub(super) fn next_refresh(&self, began: Instant) -> Instant {
        let WindowInfo { displays, display, .. } = &self.window_info;
        let rate = display.and_then(|position| displays.get(position)?.refresh_rate).filter(|&rate| rate >= 1.0);
        began + Duration::from_secs_f64(SHARE_OF_REFRESH / rate.unwrap_or(ASSUMED_REFRESH_RATE))
    }

    /// Tells the scripts that the user wants to close the window. Returns false if the host should close it itself:
    /// when the scripts do not listen for that, cannot answer, or are hidden by the error screen.
    pub fn request_close(&mut self) -> bool {
        let cannot_answer = self.runtime.is_paused() || self.runtime.has_frames_to_replay() || self.shows_error();
        let scripts_decide = self.runtime.controls().requests.close && !cannot_answer;
        if scripts_decide {
            self.runtime.push_input(InputEvent::CloseRequest);
        }
        scripts_decide
    }
}
