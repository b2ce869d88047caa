//! The Rust side of `moai.input`: its queries, and the events that are sent to it.

use moai_sim::controls::overlay::{ALL_CONTROLS, STICK};
use moai_sim::controls::{Device, Gesture, Notice, PadControl, Progress, key_names};
use moai_sim::input::{InputEvent, MouseButton};

use crate::bind::prelude::*;
use crate::context::window::Rumble;

/// The input devices, for `moai.input`.
#[class(hidden, singleton)]
impl InputNative {
    /// Starts sending events to the functions in `inputEvents`.
    fn open(world: &mut World) {
        world.input.controls.requests.module = true;
    }

    /// Has the host look for gamepads. A game that binds one also has a use for the overlay.
    fn wantPads(world: &mut World, binds: bool) {
        world.input.controls.requests.pads = true;
        world.input.controls.overlay.is_wanted |= binds;
    }

    /// Says which of the window's events have handlers.
    fn setHandled(world: &mut World, resize: bool, close: bool) {
        let requests = &mut world.input.controls.requests;
        (requests.resize, requests.close) = (resize, close);
    }

    /// Turns the input method on or off.
    fn setTextEntry(world: &mut World, is_on: bool, x: f32, y: f32) {
        world.input.controls.requests.text_entry = is_on.then_some(ivec2(x as i32, y as i32));
    }

    /// Whether the input method is on.
    fn isEnteringText(world: &mut World) -> bool {
        world.input.controls.requests.text_entry.is_some()
    }

    /// Chooses the overlay's controls from a set of sources.
    fn chooseTouchControls(cx: &mut Cx, sources: Table) {
        let name = |control: PadControl| if control == STICK { "leftstick" } else { control.name() };
        let mut chosen = ALL_CONTROLS.to_vec();
        chosen.retain(|&control| {
            let entry = cx.get(sources.0, format!("pad:{}", name(control)));
            cx.boolean(entry) == Some(true)
        });
        let overlay = &mut cx.world.input.controls.overlay;
        (overlay.chosen, overlay.is_wanted) = (Some(chosen), true);
    }

    /// Whether a key has this name.
    fn isKey(name: Bytes) -> bool {
        str::from_utf8(&name.0).ok().and_then(key_names::key_code).is_some()
    }

    /// Whether a gamepad has a button or a trigger of this name.
    fn isPadButton(name: Bytes) -> bool {
        str::from_utf8(&name.0).ok().and_then(PadControl::named).is_some_and(|control| !control.is_stick_axis())
    }

    /// The number and the name of each gamepad.
    fn pads(cx: &mut Cx) -> Local {
        let pads: Vec<_> = cx.world.input.controls.pads.connected().map(|(pad, name)| (pad, name.to_owned())).collect();
        cx.list_of(pads, |cx, (number, name)| {
            let pad = cx.table_of([("number", u32::from(number))], Cx::push);
            cx.set(pad, "name", name);
            pad
        })
    }

    /// Starts a pad's motors, unless this has happened before and is being replayed.
    fn rumble(state: &mut State, pad: u32, strong: f32, weak: f32, seconds: f32) {
        if !state.outside.journal.is_playing() {
            state.desktop.rumbles.insert(pad as u8, Rumble { strong, weak, seconds });
        }
    }

    /// The kind of device that the player has used last.
    fn lastDevice(world: &mut World) -> &'static str {
        match world.input.controls.last_device {
            Device::Keyboard => "keyboard",
            Device::Mouse => "mouse",
            Device::Pad => "pad",
            Device::Touch => "touch",
        }
    }

    /// Whether the window has the focus.
    fn hasFocus(world: &mut World) -> bool {
        world.input.controls.pads.has_focus()
    }

    /// Where the pointer is.
    fn pointer(world: &mut World) -> (i32, i32) {
        world.input.pointer
    }
}

/// Calls one of the functions in `inputEvents`, with these arguments.
macro_rules! tell {
    ($cx:ident, $kind:literal $(, $value:expr)*) => {
        _ = call_input_module($cx, $kind, |_cx| { $(_cx.push($value);)* })
    };
}

fn progress_name(progress: Progress) -> &'static str {
    match progress {
        Progress::Begin => "begin",
        Progress::Move => "move",
        Progress::End => "end",
        Progress::Cancel => "cancel",
    }
}

/// Returns whether the module answers true.
fn call_input_module(cx: &mut Cx, kind: &str, push_arguments: impl FnOnce(&mut Cx)) -> bool {
    cx.world.input.controls.requests.module
        && cx.scope(|cx| {
            let events = cx.private(Private::INPUT_EVENTS);
            let function = cx.get(events, kind);
            cx.call(function, push_arguments).is_some_and(|[answer]| cx.boolean(answer) == Some(true))
        })
}

pub(crate) fn report_to_input_module(cx: &mut Cx, event: &InputEvent) {
    if *event == InputEvent::CloseRequest && !call_input_module(cx, "close", |_| {}) {
        cx.set_exit_status(cx.exit_status().or(Some(0)));
    }
    if !cx.world.input.controls.requests.module {
        return;
    }
    match *event {
        InputEvent::Key { code, down } => {
            let (name, place) = cx.world.input.controls.layout.names(code);
            tell!(cx, "key", name, place, down);
        }
        InputEvent::KeyRepeat { code } => {
            let (name, _) = cx.world.input.controls.layout.names(code);
            tell!(cx, "keyRepeat", name);
        }
        InputEvent::Button { button, down } => {
            let source = match button {
                MouseButton::Left => "mouse:left",
                MouseButton::Middle => "mouse:middle",
                MouseButton::Right => "mouse:right",
            };
            tell!(cx, "button", source, down);
        }
        InputEvent::Pointer { x, y } => tell!(cx, "event", "pointer", x, y),
        InputEvent::Wheel { delta } => tell!(cx, "wheel", delta),
        InputEvent::Resize { width, height } => tell!(cx, "event", "resize", width, height),
        InputEvent::Text { ref text } => tell!(cx, "text", text.as_str()),
        InputEvent::Composition { ref text } => tell!(cx, "event", "compose", text.as_str()),
        InputEvent::Focus { focused } => tell!(cx, "event", "focus", focused),
        InputEvent::PadConnected { pad, ref name } => {
            tell!(cx, "event", "padConnect", u32::from(pad), name.as_str())
        }
        InputEvent::PadDisconnected { pad } => tell!(cx, "event", "padDisconnect", u32::from(pad)),
        InputEvent::PadInput { pad, control, value } => tell!(cx, "pad", u32::from(pad), control.name(), value),
        _ => {}
    }
}

pub(crate) fn report_notice(cx: &mut Cx, notice: Notice) {
    let gesture = match notice {
        Notice::Step => return tell!(cx, "step"),
        Notice::Touching(is_touched) => return tell!(cx, "button", "touch:finger", is_touched),
        Notice::Gesture(gesture) => gesture,
    };
    match gesture {
        Gesture::Tap { at, count } => tell!(cx, "gesture", "touch:tap", "tap", at.x, at.y, count),
        Gesture::LongPress { at } => tell!(cx, "gesture", "touch:longpress", "longPress", at.x, at.y),
        Gesture::Pan { progress, at, by } => {
            tell!(cx, "event", "pan", progress_name(progress), at.x, at.y, by.x, by.y)
        }
        Gesture::Pinch { progress, at, scale } => {
            tell!(cx, "event", "pinch", progress_name(progress), at.x, at.y, scale)
        }
        Gesture::Swipe { from, velocity } => {
            let direction = direction_name(velocity);
            tell!(cx, "gesture", format!("touch:swipe-{direction}"), "swipe", direction, from.x, from.y);
        }
    }
}

fn direction_name(Vec2 { x, y }: Vec2) -> &'static str {
    match (x.abs() > y.abs(), x < 0.0, y < 0.0) {
        (true, true, _) => "left",
        (true, false, _) => "right",
        (false, _, true) => "up",
        (false, _, false) => "down",
    }
}
