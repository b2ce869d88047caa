//! Translates the events of devices into the runtime's input events.

use std::collections::HashMap;

use glam::dvec2;
use moai_host_common::Layout;
use moai_sim::input::InputEvent;

use crate::keys::{key_code, place_code};
use crate::{DeviceEvent, KeyEvent, Scroll};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Translator {
    /// A key goes up with the code that it went down with, even if the layout has changed meanwhile.
    held: Vec<(String, u32)>,
    /// For each key code, the physical position that was last reported to the game.
    places: HashMap<u32, u32>,
    composition: String,
    /// `None` until it first has the focus. With no window manager it never does, and the game must still be playable.
    has_focus: Option<bool>,
}

impl Translator {
    pub fn translate(&mut self, event: DeviceEvent, layout: Layout, push: &mut dyn FnMut(InputEvent)) {
        match event {
            DeviceEvent::Key(event) => self.key(event, push),
            DeviceEvent::Text(text) => push_text(&text, push),
            DeviceEvent::Composition(text) if text != self.composition => {
                self.composition.clone_from(&text);
                push(InputEvent::Composition { text });
            }
            DeviceEvent::Composition(_) => {}
            DeviceEvent::Focus(focused) => {
                // Keys that are let go in another window would otherwise stay down.
                if !focused {
                    self.held.drain(..).for_each(|(_, code)| push(InputEvent::Key { code, down: false }));
                }
                if self.has_focus == Some(!focused) {
                    push(InputEvent::Focus { focused });
                }
                self.has_focus = self.has_focus.and(Some(focused)).or(focused.then_some(true));
            }
            DeviceEvent::Pointer { x, y } => {
                let point = layout.to_canvas(dvec2(x, y));
                push(InputEvent::Pointer { x: point.x, y: point.y });
            }
            DeviceEvent::Button { button, down } => push(InputEvent::Button { button, down }),
            DeviceEvent::Touch { finger, phase, x, y } => {
                let point = layout.to_canvas(dvec2(x, y)).as_vec2();
                push(InputEvent::Touch { finger, phase, x: point.x, y: point.y });
            }
            DeviceEvent::Wheel(Scroll::Notches(0.0) | Scroll::Pixels(0.0)) => {}
            DeviceEvent::Wheel(Scroll::Notches(delta)) => push(InputEvent::Wheel { delta }),
            DeviceEvent::Wheel(Scroll::Pixels(pixels)) => push(InputEvent::Wheel { delta: pixels / PIXELS_PER_NOTCH }),
        }
    }

    fn key(&mut self, event: KeyEvent, push: &mut dyn FnMut(InputEvent)) {
        let held = self.held.iter().position(|(place, _)| *place == event.place);
        match (event.down, held, key_code(&event)) {
            (true, None, Some(code)) => {
                let place = place_code(&event.place).unwrap_or(code);
                if self.places.insert(code, place).unwrap_or(code) != place {
                    push(InputEvent::KeyPlace { code, place });
                }
                self.held.push((event.place, code));
                push(InputEvent::Key { code, down: true });
            }
            (true, Some(position), _) => push(InputEvent::KeyRepeat { code: self.held[position].1 }),
            (false, Some(position), _) => push(InputEvent::Key { code: self.held.remove(position).1, down: false }),
            _ => {}
        }
        if let Some(text) = event.text.filter(|_| event.down) {
            push_text(&text, push);
        }
    }
}

/// Enter, Tab and Backspace are keys, and no part of the text.
fn push_text(text: &str, push: &mut dyn FnMut(InputEvent)) {
    let text = text.replace(char::is_control, "");
    if !text.is_empty() {
        push(InputEvent::Text { text });
    }
}
