//! What a keyboard, a mouse or a touch screen has done, on any platform.

use moai_sim::input::MouseButton;
use moai_sim::touch::TouchPhase;
use serde::Deserialize;

/// Positions are in the window's pixels, from the upper left.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DeviceEvent {
    Key(KeyEvent),
    /// Text that has come from an input method, and not from a key.
    Text(String),
    /// The unfinished text of an input method.
    Composition(String),
    Focus(bool),
    Pointer {
        x: f64,
        y: f64,
    },
    Button {
        button: MouseButton,
        down: bool,
    },
    Touch {
        finger: u64,
        phase: TouchPhase,
        x: f64,
        y: f64,
    },
    Wheel(Scroll),
}

#[derive(Clone, Debug, Deserialize)]
pub struct KeyEvent {
    /// The key's place on the keyboard, as the W3C's UI Events name it: `KeyA`, `ArrowUp`.
    pub place: String,
    /// What the key types with no modifier, in the player's layout.
    pub character: Option<char>,
    /// What this press has typed. A shortcut types nothing.
    pub text: Option<String>,
    pub down: bool,
    pub repeat: bool,
}

/// Positive is away from the user.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scroll {
    Notches(f32),
    Pixels(f32),
}
