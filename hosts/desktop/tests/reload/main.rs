//! `--watch`, with real files and a real watcher.

#[path = "../support/mod.rs"]
mod support;

mod assets;
mod classes;
mod examples;
mod functions;
mod moves;
mod restarts;
mod rig;
mod saves;
mod values;
