//! `moai.input`, gamepads and touch.

mod actions;
mod events;
mod player;
#[path = "../support/mod.rs"]
mod support;
mod touch;
