//! The error screen, Ctrl+C, the console, the overlay and Graphviz.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod breaking;
mod console;
mod graphviz;
mod screen;
mod terminal;

fn game(source: &str) -> tempfile::TempDir {
    support::folder_with(&[("main.lua", source.as_bytes())])
}

/// Waits until the runtime has logged `text` this many times.
fn await_log(process: &support::Process, text: &str, times: usize) {
    support::eventually(text, || (process.stderr().matches(text).count() >= times).then_some(()));
}
