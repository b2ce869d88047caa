//! Translates a test's input into the events that a window would send.

use moai_sim::controls::PadControl;
use moai_sim::controls::key_names::key_code;
use moai_sim::input::{InputEvent, MouseButton};
use moai_sim::touch::TouchPhase;
use serde::Deserialize;

/// The characters of a US keyboard's other keys, without Shift and with it.
const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";
const LEFT_SHIFT: u32 = 481;

#[derive(Deserialize)]
pub(super) enum Input {
    /// By the name that `moai.input` has for it.
    Set {
        source: String,
        value: f32,
        pad: u8,
    },
    Type(char),
    Drop(String),
    Point(f64, f64),
    Scroll(f32),
    Touch(u64, TouchPhase, f32, f32),
}

impl Input {
    /// `pads` are those that have been plugged in.
    pub(super) fn into_events(self, pads: &mut Vec<u8>) -> Result<Vec<InputEvent>, String> {
        Ok(match self {
            Self::Set { source, value, pad } => {
                let event = set(&source, value, pad).ok_or_else(|| {
                    format!("there is no key, button or axis {source:?}; names are such as \"a\", \"space\", \"mouse:left\" and \"pad:a\"")
                })?;
                let is_new = matches!(event, InputEvent::PadInput { .. }) && !pads.contains(&pad);
                pads.extend(is_new.then_some(pad));
                let plugging = is_new.then(|| InputEvent::PadConnected { pad, name: "Test pad".into() });
                plugging.into_iter().chain([event]).collect()
            }
            Self::Type(character) => strokes(character),
            Self::Drop(path) => vec![InputEvent::FileDropped { path }],
            Self::Point(x, y) => vec![InputEvent::Pointer { x: x.floor() as i32, y: y.floor() as i32 }],
            Self::Scroll(delta) => vec![InputEvent::Wheel { delta }],
            Self::Touch(finger, phase, x, y) => vec![InputEvent::Touch { finger, phase, x, y }],
        })
    }
}

fn set(source: &str, value: f32, pad: u8) -> Option<InputEvent> {
    let down = value != 0.0;
    let button = |button| InputEvent::Button { button, down };
    Some(match source.split_once(':') {
        Some(("mouse", "left")) => button(MouseButton::Left),
        Some(("mouse", "middle")) => button(MouseButton::Middle),
        Some(("mouse", "right")) => button(MouseButton::Right),
        Some(("pad", name)) => {
            let (control, sign) =
                PadControl::named(name).map(|control| (control, 1.0)).or_else(|| stick_direction(name))?;
            InputEvent::PadInput { pad, control, value: sign * value }
        }
        // The keyboard is a US one, so each key is in its own place.
        Some(("physical", name)) => InputEvent::Key { code: key(name)?, down },
        _ => InputEvent::Key { code: key(source)?, down },
    })
}

fn key(name: &str) -> Option<u32> {
    if matches!(name, "shift" | "ctrl" | "alt" | "super") { key_code(&format!("l{name}")) } else { key_code(name) }
}

/// Reads a name such as `leftstick-up`.
fn stick_direction(name: &str) -> Option<(PadControl, f32)> {
    let (side, direction) = name.split_once("stick-")?;
    let directions = [("left", 'x', -1.0), ("right", 'x', 1.0), ("down", 'y', -1.0), ("up", 'y', 1.0)];
    let (_, axis, sign) = directions.into_iter().find(|&(candidate, ..)| candidate == direction)?;
    Some((PadControl::named(&format!("{side}{axis}"))?, sign))
}

fn strokes(character: char) -> Vec<InputEvent> {
    let unshifted = SHIFTED.find(character).map(|position| UNSHIFTED.as_bytes()[position].into());
    let unshifted = unshifted.or(character.is_ascii_uppercase().then(|| character.to_ascii_lowercase().into()));
    let keys = match unshifted {
        Some(code) => vec![LEFT_SHIFT, code],
        None if character == '\n' => vec!['\r'.into()],
        None => Vec::from_iter(character.is_ascii().then_some(character.into())),
    };
    let text = (!character.is_control()).then(|| InputEvent::Text { text: character.into() });
    let strokes = |down| move |&code: &u32| InputEvent::Key { code, down };
    keys.iter().map(strokes(true)).chain(text).chain(keys.iter().rev().map(strokes(false))).collect()
}
