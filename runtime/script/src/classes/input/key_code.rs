use crate::classes::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct KeyCode(u32);

macro_rules! key_codes {
    ($($name:ident = $code:literal,)*) => {
        impl Choice for KeyCode {
            const ALL: &'static [(&'static str, u32, Self)] = &[$((stringify!($name), $code, Self($code)),)*];
        }
    };
}

key_codes! {
    BACKSPACE = 8, TAB = 9, RETURN = 13, ESCAPE = 27, SPACE = 32, DELETE = 127, SHIFT = 256, CONTROL = 257, ALT = 258,
    GUI = 483, APPLICATION = 357, CAPS_LOCK = 313, PRINT_SCREEN = 326, SCROLL_LOCK = 327, PAUSE = 328, INSERT = 329,
    HOME = 330, PAGE_UP = 331, END = 333, PAGE_DOWN = 334, RIGHT = 335, LEFT = 336, DOWN = 337, UP = 338,
    NUM_LOCK = 339, NUM_DIVIDE = 340, NUM_MULTIPLY = 341, NUM_MINUS = 342, NUM_PLUS = 343, NUM_DECIMAL = 355,
    NUM_0 = 354, NUM_1 = 345, NUM_2 = 346, NUM_3 = 347, NUM_4 = 348, NUM_5 = 349, NUM_6 = 350, NUM_7 = 351, NUM_8 = 352,
    NUM_9 = 353, F1 = 314, F2 = 315, F3 = 316, F4 = 317, F5 = 318, F6 = 319, F7 = 320, F8 = 321, F9 = 322, F10 = 323,
    F11 = 324, F12 = 325, DIGIT_0 = 48, DIGIT_1 = 49, DIGIT_2 = 50, DIGIT_3 = 51, DIGIT_4 = 52, DIGIT_5 = 53,
    DIGIT_6 = 54, DIGIT_7 = 55, DIGIT_8 = 56, DIGIT_9 = 57, A = 97, B = 98, C = 99, D = 100, E = 101, F = 102, G = 103,
    H = 104, I = 105, J = 106, K = 107, L = 108, M = 109, N = 110, O = 111, P = 112, Q = 113, R = 114, S = 115, T = 116,
    U = 117, V = 118, W = 119, X = 120, Y = 121, Z = 122, OEM_1 = 59, OEM_2 = 47, OEM_3 = 96, OEM_4 = 91, OEM_5 = 92,
    OEM_6 = 93, OEM_7 = 39, OEM_PLUS = 61, OEM_COMMA = 44, OEM_MINUS = 45, OEM_PERIOD = 46, OEM_102 = 60,
}

/// Moai 1.6's names for the codes that `MOAIKeyboardSensor` takes and gives.
#[class(singleton, constants(KeyCode))]
impl MOAIKeyCode {}
