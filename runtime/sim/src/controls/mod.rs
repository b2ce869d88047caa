//! The input handling behind `moai.input`: gamepads, the touch overlay and gestures.
//!
//! All state here is derived from the queued events. A derived event, such as the click of a tap, is delivered at once
//! and never queued, so a replay derives it again.

mod gestures;
pub mod key_names;
pub mod overlay;
mod pads;

use glam::{IVec2, Vec2, ivec2, vec2};

use self::gestures::Gestures;
pub use self::gestures::{Gesture, Progress};
use self::key_names::KeyLayout;
use self::overlay::Overlay;
pub use self::pads::{OVERLAY_PAD, Pads};
pub use crate::input_event::PadControl;
use crate::input_event::{InputEvent, MouseButton, TouchPhase};

/// The finger id that the mouse uses when it emulates touch.
const MOUSE_FINGER: u64 = u64::MAX;

/// A notification for scripts that is not an input event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    /// A step begins.
    Step,
    /// Whether there is now any finger that the overlay has not taken.
    Touching(bool),
    Gesture(Gesture),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Delivery {
    Event(InputEvent),
    Notice(Notice),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Mouse,
    Pad,
    Touch,
}

/// What the scripts have asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    /// A script has required `moai.input`.
    pub module: bool,
    /// Until a script has a use for gamepads, the host does not look for any.
    pub pads: bool,
    /// The game lays itself out when the window changes size.
    pub resize: bool,
    /// The game decides whether its window closes.
    pub close: bool,
    /// Text is being entered, with the caret here, in window units.
    pub text_entry: Option<IVec2>,
}

#[derive(Debug, Default)]
pub struct Controls {
    pub requests: Requests,
    pub layout: KeyLayout,
    pub pads: Pads,
    pub overlay: Overlay,
    pub last_device: Device,
    gestures: Gestures,
    mouse: Vec2,
    is_mouse_touching: bool,
    /// A tap holds the button down for one step, so that a game that polls it sees the click.
    is_clicking: bool,
}

impl Controls {
    pub(crate) fn begin_step(&mut self, time: f64, out: &mut Vec<Delivery>) {
        if self.requests.module {
            out.push(Delivery::Notice(Notice::Step));
        }
        self.end_click(out);
        out.extend(self.gestures.pass_time(time).map(|gesture| Delivery::Notice(Notice::Gesture(gesture))));
        self.release_hidden_controls(out);
    }

    /// Appends the deliveries for a queued event to `out`. `next` is the following event in the queue.
    pub(crate) fn route(&mut self, event: InputEvent, next: Option<&InputEvent>, time: f64, out: &mut Vec<Delivery>) {
        let mouse_is_finger = self.overlay.forced == Some(true);
        let follows_fingers = self.requests.module || mouse_is_finger;
        match event {
            InputEvent::Touch { finger, phase, x, y } if follows_fingers => {
                return self.touch(finger, phase, vec2(x, y), time, out);
            }
            // X11 moves the pointer along with the first finger, even if that is on the stick.
            InputEvent::Pointer { x, y } if follows_fingers && is_touch_at(next, ivec2(x, y)) => return,
            InputEvent::Pointer { x, y } if mouse_is_finger => {
                self.mouse = ivec2(x, y).as_vec2();
                if self.is_mouse_touching {
                    self.touch(MOUSE_FINGER, TouchPhase::Move, self.mouse, time, out);
                }
                return;
            }
            InputEvent::Button { button: MouseButton::Left, down } if mouse_is_finger => {
                self.is_mouse_touching = down;
                let phase = if down { TouchPhase::Down } else { TouchPhase::Up };
                return self.touch(MOUSE_FINGER, phase, self.mouse, time, out);
            }
            InputEvent::PadInput { pad, control, value } => {
                if self.pads.set(pad, control, value, out) {
                    self.note_use_of(Device::Pad, out);
                }
                return;
            }
            InputEvent::PadConnected { pad, ref name } => self.pads.connect(pad, name),
            InputEvent::PadDisconnected { pad } => self.pads.disconnect(pad, out),
            InputEvent::Focus { focused } => self.pads.set_focus(focused, out),
            InputEvent::KeyPlace { code, place } => self.layout.set_place(code, place),
            InputEvent::Key { down: true, .. } => self.note_use_of(Device::Keyboard, out),
            InputEvent::Button { down: true, .. } | InputEvent::Wheel { .. } => self.note_use_of(Device::Mouse, out),
            InputEvent::WindowShape { width, height } => self.overlay.window_pixels = Some(glam::uvec2(width, height)),
            InputEvent::TouchControls { shown } => self.overlay.forced = Some(shown),
            InputEvent::Insets(insets) => self.overlay.insets = insets,
            InputEvent::TouchScreen => self.note_use_of(Device::Touch, out),
            _ => {}
        }
        out.push(Delivery::Event(event));
    }

    fn note_use_of(&mut self, device: Device, out: &mut Vec<Delivery>) {
        self.last_device = device;
        self.overlay.is_touched = device == Device::Touch;
        self.release_hidden_controls(out);
    }

    fn release_hidden_controls(&mut self, out: &mut Vec<Delivery>) {
        self.overlay.release_hidden(&mut |control, value| _ = self.pads.set(OVERLAY_PAD, control, value, out));
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, point: Vec2, time: f64, out: &mut Vec<Delivery>) {
        let report = &mut |control, value| _ = self.pads.set(OVERLAY_PAD, control, value, out);
        let is_taken = self.overlay.take(finger, phase, point, report);
        // This comes after the hit test, so that the touch that shows the overlay cannot press a hidden control.
        if phase == TouchPhase::Down {
            self.note_use_of(Device::Touch, out);
        }
        if is_taken {
            return;
        }
        out.push(Delivery::Event(InputEvent::Touch { finger, phase, x: point.x, y: point.y }));

        let (was_touching, mut gestures) = (self.gestures.is_touched(), Vec::new());
        self.gestures.handle(finger, phase, point, time, self.overlay.scale(), &mut gestures);
        if self.gestures.is_pointer(finger) || matches!(gestures[..], [Gesture::Tap { .. }]) {
            out.push(Delivery::Event(InputEvent::Pointer { x: point.x as i32, y: point.y as i32 }));
        }
        if !was_touching && self.gestures.is_touched() {
            out.push(Delivery::Notice(Notice::Touching(true)));
        }
        for gesture in gestures {
            if matches!(gesture, Gesture::Tap { .. }) {
                self.end_click(out);
                self.is_clicking = true;
                out.push(Delivery::Event(InputEvent::Button { button: MouseButton::Left, down: true }));
            }
            out.push(Delivery::Notice(Notice::Gesture(gesture)));
        }
        // After the click, so that an action that is bound to both is pressed once.
        if was_touching && !self.gestures.is_touched() {
            out.push(Delivery::Notice(Notice::Touching(false)));
        }
    }

    fn end_click(&mut self, out: &mut Vec<Delivery>) {
        if std::mem::take(&mut self.is_clicking) {
            out.push(Delivery::Event(InputEvent::Button { button: MouseButton::Left, down: false }));
        }
    }
}

fn is_touch_at(event: Option<&InputEvent>, point: IVec2) -> bool {
    matches!(event, Some(&InputEvent::Touch { x, y, .. }) if vec2(x, y).floor().as_ivec2() == point)
}
