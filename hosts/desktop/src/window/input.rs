//! From winit's events to the input queue's.

use glam::DVec2;
use moai_sim::input::{InputEvent, MouseButton};
use moai_sim::touch::TouchPhase;
use winit::event::{self, MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::keys::key_code;
use super::layout::Layout;

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub(super) struct Translator {
    /// A key goes up with the code that it went down with, even if the layout has changed meanwhile.
    held: Vec<(PhysicalKey, u32)>,
}

impl Translator {
    pub(super) fn translate(&mut self, event: &WindowEvent, layout: Layout, push: &mut dyn FnMut(InputEvent)) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                let held = self.held.iter().position(|(key, _)| *key == event.physical_key);
                match (event.state.is_pressed(), held, key_code(event)) {
                    (true, None, Some(code)) => {
                        self.held.push((event.physical_key, code));
                        push(InputEvent::Key { code, down: true });
                    }
                    (false, Some(position), _) => {
                        push(InputEvent::Key { code: self.held.remove(position).1, down: false })
                    }
                    _ => {}
                }
            }
            // Keys that are let go in another window would otherwise stay down.
            WindowEvent::Focused(false) => {
                self.held.drain(..).for_each(|(_, code)| push(InputEvent::Key { code, down: false }))
            }
            WindowEvent::CursorMoved { position, .. } => {
                let point = layout.to_canvas(DVec2::new(position.x, position.y));
                push(InputEvent::Pointer { x: point.x, y: point.y });
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    event::MouseButton::Left => MouseButton::Left,
                    event::MouseButton::Middle => MouseButton::Middle,
                    event::MouseButton::Right => MouseButton::Right,
                    _ => return,
                };
                push(InputEvent::Button { button, down: state.is_pressed() });
            }
            WindowEvent::Touch(event::Touch { id, phase, location, .. }) => {
                let point = layout.to_canvas(DVec2::new(location.x, location.y)).as_vec2();
                let phase = match phase {
                    event::TouchPhase::Started => TouchPhase::Down,
                    event::TouchPhase::Moved => TouchPhase::Move,
                    event::TouchPhase::Ended => TouchPhase::Up,
                    event::TouchPhase::Cancelled => TouchPhase::Cancel,
                };
                push(InputEvent::Touch { finger: id, phase, x: point.x, y: point.y });
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let delta = match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_PER_NOTCH) as f32,
                };
                if delta != 0.0 {
                    push(InputEvent::Wheel { delta });
                }
            }
            _ => {}
        }
    }
}
