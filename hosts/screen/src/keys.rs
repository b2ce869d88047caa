//! The key codes of Moai's SDL host: a character's code, or else the scancode plus 256.

use crate::KeyEvent;

const NON_CHARACTER: u32 = 256;

/// Runs of keys with consecutive scancodes, which are USB's usage numbers, each with its first scancode.
const SCANCODE_RUNS: &[(u32, &str)] = &[
    (57, "CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 PrintScreen ScrollLock Pause"),
    (73, "Insert Home PageUp"),
    (77, "End PageDown ArrowRight ArrowLeft ArrowDown ArrowUp NumLock"),
    (84, "NumpadDivide NumpadMultiply NumpadSubtract NumpadAdd NumpadEnter"),
    (89, "Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 Numpad0 NumpadDecimal"),
    (101, "ContextMenu Power NumpadEqual F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24"),
    (224, "ControlLeft ShiftLeft AltLeft MetaLeft ControlRight ShiftRight AltRight MetaRight"),
];

const US_PUNCTUATION: (&str, &str) =
    ("[];',./`-=\\", "BracketLeft BracketRight Semicolon Quote Comma Period Slash Backquote Minus Equal Backslash");

pub(crate) fn key_code(event: &KeyEvent) -> Option<u32> {
    fixed_code(&event.place).or(event.character.map(u32::from)).or_else(|| place_code(&event.place))
}

/// The code of the key in this place on a US keyboard, if that has one.
pub(crate) fn place_code(place: &str) -> Option<u32> {
    if let Some(&[character]) = place.strip_prefix("Key").or(place.strip_prefix("Digit")).map(str::as_bytes) {
        return Some(character.to_ascii_lowercase().into());
    }
    let (characters, places) = US_PUNCTUATION;
    fixed_code(place).or_else(|| Some(characters.as_bytes()[position_in(places, place)?].into()))
}

/// The code of a key that is the same in every keyboard layout.
fn fixed_code(place: &str) -> Option<u32> {
    match place {
        "Backspace" => Some(8),
        "Tab" => Some(9),
        "Enter" => Some(13),
        "Escape" => Some(27),
        "Space" => Some(32),
        "Delete" => Some(127),
        _ => {
            SCANCODE_RUNS.iter().find_map(|&(first, run)| Some(NON_CHARACTER + first + position_in(run, place)? as u32))
        }
    }
}

fn position_in(places: &str, place: &str) -> Option<usize> {
    places.split(' ').position(|candidate| candidate == place)
}
