//! `moai.input`, gamepads and touch.

mod actions;
mod belt;
#[cfg(target_os = "linux")]
mod devices;
mod events;
mod hooks;
mod player;
#[path = "../support/mod.rs"]
mod support;
mod touch;
