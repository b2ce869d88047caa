//! Keeps the game's pointer under a mouse that stays still while the window or the canvas changes.

use glam::{DVec2, IVec2};
use moai_host_common::Layout;
use moai_sim::input::InputEvent;
use winit::event::WindowEvent;
use winit::window::Window;

/// The mouse, while it is over the window.
#[derive(Default)]
pub(super) struct Cursor(Option<Position>);

struct Position {
    /// Relative to the window's corner.
    pixel: DVec2,
    /// Where that corner was on the desktop. Asking takes a round trip to the display, so it waits for the next frame.
    corner: Option<DVec2>,
    window_has_moved: bool,
    /// The position that was last reported to the game.
    reported: IVec2,
}

impl Cursor {
    pub(super) fn note(&mut self, event: &WindowEvent, layout: Layout) {
        match (event, &mut self.0) {
            (WindowEvent::CursorMoved { position, .. }, _) => {
                let pixel = DVec2::new(position.x, position.y);
                self.0 =
                    Some(Position { pixel, corner: None, window_has_moved: false, reported: layout.to_canvas(pixel) });
            }
            // A finger takes the pointer over.
            (WindowEvent::CursorLeft { .. } | WindowEvent::Touch(_), _) => self.0 = None,
            (WindowEvent::Moved(_) | WindowEvent::Resized(_), Some(mouse)) => mouse.window_has_moved = true,
            _ => {}
        }
    }

    /// Returns an event if another point of the canvas has come under the mouse.
    pub(super) fn refresh(&mut self, window: &Window, layout: Layout) -> Option<InputEvent> {
        let mouse = self.0.as_mut()?;
        if std::mem::take(&mut mouse.window_has_moved) || mouse.corner.is_none() {
            // Wayland does not tell where a window is. There the compositor reports the mouse's new position.
            let corner =
                window.inner_position().map_or(DVec2::ZERO, |corner| IVec2::new(corner.x, corner.y).as_dvec2());
            mouse.pixel += mouse.corner.replace(corner).unwrap_or(corner) - corner;
        }
        let point = layout.to_canvas(mouse.pixel);
        (std::mem::replace(&mut mouse.reported, point) != point)
            .then_some(InputEvent::Pointer { x: point.x, y: point.y })
    }
}
