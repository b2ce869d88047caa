//! The events that the host queues for the simulation.

use serde::{Deserialize, Serialize};

/// An event from outside the simulation.
///
/// Recordings store variants and fields by position, here and in the types within. Add variants only at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum InputEvent {
    Key {
        code: u32,
        down: bool,
    },
    Button {
        button: MouseButton,
        down: bool,
    },
    /// In window units, from the upper left.
    Pointer {
        x: i32,
        y: i32,
    },
    /// In notches; positive is away from the user.
    Wheel {
        delta: f32,
    },
    /// In window units. `finger` is any number that stays the same while it is down.
    Touch {
        finger: u64,
        phase: TouchPhase,
        x: f32,
        y: f32,
    },
    /// From -1 to 1 along each axis.
    Joystick {
        x: f32,
        y: f32,
    },
    /// The oldest of the jobs on worker threads has finished.
    JobDone,
    /// The area that the game draws on has a new size, in window units.
    Resize {
        width: u32,
        height: u32,
    },
    /// The oldest network event is due. The host stores those events, because only the host knows their types.
    Network,
    /// A held key has repeated.
    KeyRepeat {
        code: u32,
    },
    /// From now on, the key with this code lies where a US keyboard has the one with the code `place`.
    KeyPlace {
        code: u32,
        place: u32,
    },
    /// What the player has typed.
    Text {
        text: String,
    },
    /// The unfinished text of an input method editor.
    Composition {
        text: String,
    },
    /// Pads are numbered from 1.
    PadConnected {
        pad: u8,
        name: String,
    },
    PadDisconnected {
        pad: u8,
    },
    PadInput {
        pad: u8,
        control: PadControl,
        value: f32,
    },
    Focus {
        focused: bool,
    },
    /// The player wants to close the window.
    CloseRequest,
    /// The size of the whole window, with any bars, in pixels.
    WindowShape {
        width: u32,
        height: u32,
    },
    /// The command line shows or hides the touch overlay.
    TouchControls {
        shown: bool,
    },
    /// A command from the host for the scripts. The simulation only keeps its place in the order of events.
    Command(String),
    /// The host's description of where the game is running. The simulation only keeps its place in the order.
    HostInfo(String),
    /// The window or the displays have changed.
    Window(Box<WindowInfo>),
    /// How far the mouse has moved while the pointer is locked, with y down.
    PointerMotion {
        x: f32,
        y: f32,
    },
    /// The player has dropped a file on the window.
    FileDropped {
        path: String,
    },
    /// The player has left the app, or has come back.
    Background {
        is_in_background: bool,
    },
    /// A phone covers other parts of the window now.
    Insets(Insets),
    /// The player's device is a touch screen, as if it had just been touched.
    TouchScreen,
}

/// How much of each edge of the window a camera's cutout or the system's bars cover, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Insets {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WindowInfo {
    /// In pixels, with any bars.
    pub width: u32,
    pub height: u32,
    /// The pixels that the system gives a window unit.
    pub scale: f64,
    pub is_fullscreen: bool,
    pub is_pointer_locked: bool,
    pub displays: Vec<DisplayInfo>,
    /// The position among those of the display that the window is on.
    pub display: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DisplayInfo {
    pub name: String,
    /// In pixels.
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    /// In hertz.
    pub refresh_rate: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MouseButton {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TouchPhase {
    Down,
    Move,
    Up,
    /// The system has taken all touches away.
    Cancel,
}

macro_rules! pad_controls {
    ($($control:ident = $name:literal,)*) => {
        /// A button or an axis, named for its place on an Xbox pad. A stick's axes run from -1 to 1, with y up, and
        /// all else from 0 to 1. Recordings hold these by position, so new ones go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum PadControl {
            $($control,)*
        }

        impl PadControl {
            pub const ALL: &[Self] = &[$(Self::$control,)*];

            /// What scripts call it, after `pad:`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$control => $name,)*
                }
            }
        }
    };
}

pad_controls! {
    A = "a",
    B = "b",
    X = "x",
    Y = "y",
    Back = "back",
    Guide = "guide",
    Start = "start",
    LeftShoulder = "leftshoulder",
    RightShoulder = "rightshoulder",
    LeftTrigger = "lefttrigger",
    RightTrigger = "righttrigger",
    LeftStickClick = "leftstick-click",
    RightStickClick = "rightstick-click",
    DpadLeft = "dpad-left",
    DpadRight = "dpad-right",
    DpadDown = "dpad-down",
    DpadUp = "dpad-up",
    LeftX = "leftx",
    LeftY = "lefty",
    RightX = "rightx",
    RightY = "righty",
}

impl PadControl {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|control| control.name() == name)
    }

    pub fn is_stick_axis(self) -> bool {
        matches!(self, Self::LeftX | Self::LeftY | Self::RightX | Self::RightY)
    }
}

/// The state of a key, a mouse button or a finger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ButtonState {
    pub held: bool,
    /// It went down in this step.
    pub pressed: bool,
    /// It went up in this step.
    pub released: bool,
}

impl ButtonState {
    pub(crate) fn begin_step(&mut self) {
        (self.pressed, self.released) = (false, false);
    }

    pub(crate) fn set(&mut self, down: bool) {
        self.held = down;
        self.pressed |= down;
        self.released |= !down;
    }
}
