//! `moai-host package`, and the games that it makes. Packaged servers are tested with `moai-server`.

mod android;
mod contents;
mod cooking;
mod failures;
mod format;
mod macos;
mod no_terminal;
mod playing;
mod rig;
mod runtimes;
mod stand_ins;
#[path = "../support/mod.rs"]
mod support;
mod targets;
mod writing;
