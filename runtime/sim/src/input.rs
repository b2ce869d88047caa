//! The input queue, and the state of the input devices.

use rustc_hash::FxHashMap;

use crate::StepHost;
use crate::controls::{Controls, Delivery};
pub use crate::input_event::{ButtonState, DisplayInfo, InputEvent, Insets, MouseButton, WindowInfo};
use crate::touch::Touches;

/// Key codes are those of Moai's SDL host: a character's code, or else the SDL scancode plus 256.
pub mod key {
    pub const SHIFT: u32 = 256;
    pub const CONTROL: u32 = 257;
    pub const ALT: u32 = 258;

    /// The code that stands for either key of a pair of modifiers.
    pub fn either_side(code: u32) -> Option<u32> {
        match code {
            480 | 484 => Some(CONTROL),
            481 | 485 => Some(SHIFT),
            482 | 486 => Some(ALT),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Input {
    queue: Vec<InputEvent>,
    keys: FxHashMap<u32, ButtonState>,
    buttons: [ButtonState; 3],
    pub pointer: (i32, i32),
    /// The total movement of the wheel.
    pub wheel: f32,
    /// The wheel's turns in this step.
    pub wheel_delta: f32,
    pub touches: Touches,
    pub joystick: (f32, f32),
    pub controls: Controls,
}

impl Input {
    /// Queues an event for the next step that begins.
    pub fn push(&mut self, event: InputEvent) {
        self.queue.push(event);
    }

    /// The events that wait for the next step.
    pub fn queue(&mut self) -> &mut Vec<InputEvent> {
        &mut self.queue
    }

    pub fn key(&self, code: u32) -> ButtonState {
        self.keys.get(&code).copied().unwrap_or_default()
    }

    pub fn button(&self, button: MouseButton) -> ButtonState {
        self.buttons[button as usize]
    }

    fn begin_step(&mut self) -> Vec<InputEvent> {
        self.keys.values_mut().chain(&mut self.buttons).for_each(ButtonState::begin_step);
        self.keys.retain(|_, switch| switch.held);
        self.wheel_delta = 0.0;
        self.touches.begin_step();
        std::mem::take(&mut self.queue)
    }

    fn handle(&mut self, event: &InputEvent, time: f64) {
        match *event {
            InputEvent::Key { code, down } => {
                self.keys.entry(code).or_default().set(down);
                if let Some(pair) = key::either_side(code) {
                    let held = self.keys.iter().any(|(&code, key)| key.held && key::either_side(code) == Some(pair));
                    if held != self.key(pair).held {
                        self.keys.entry(pair).or_default().set(held);
                    }
                }
            }
            InputEvent::Button { button, down } => self.buttons[button as usize].set(down),
            InputEvent::Pointer { x, y } => self.pointer = (x, y),
            InputEvent::Wheel { delta } => {
                self.wheel += delta;
                self.wheel_delta += delta;
            }
            InputEvent::Touch { finger, phase, x, y } => self.touches.handle(finger, phase, glam::vec2(x, y), time),
            InputEvent::Joystick { x, y } => self.joystick = (x, y),
            InputEvent::Resize { width, height } => self.controls.overlay.canvas = glam::uvec2(width, height),
            _ => {}
        }
    }
}

/// Delivers the events that were queued before this step, in order.
pub(crate) fn deliver(host: &mut dyn StepHost) {
    let (world, mut deliveries) = (host.host().world(), Vec::new());
    let (mut events, time) = (world.input.begin_step().into_iter().peekable(), world.elapsed);
    world.input.controls.begin_step(time, &mut deliveries);
    dispatch(host, &mut deliveries, time);
    while let Some(event) = events.next() {
        host.host().world().input.controls.route(event, events.peek(), time, &mut deliveries);
        dispatch(host, &mut deliveries, time);
    }
}

fn dispatch(host: &mut dyn StepHost, deliveries: &mut Vec<Delivery>, time: f64) {
    for delivery in deliveries.drain(..) {
        match delivery {
            Delivery::Event(event) => {
                host.host().world().input.handle(&event, time);
                host.input(&event);
            }
            Delivery::Notice(notice) => host.notice(notice),
        }
    }
}
