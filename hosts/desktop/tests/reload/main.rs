//! `--watch`, with real files and a real watcher.

#[path = "../support/mod.rs"]
mod support;

mod functions;
mod restarts;
mod rig;
mod saves;
mod values;
