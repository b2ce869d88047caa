//! The Windows runtime under Wine, in real windows with real input. `scripts/try-wine` prepares Wine and runs these.
#![cfg(target_os = "linux")]

mod playing;
mod rig;
#[path = "../support/mod.rs"]
mod support;
mod system;
mod tools;
