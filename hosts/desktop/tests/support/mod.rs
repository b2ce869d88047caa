//! Runs the built program, as a user would.
#![allow(dead_code, unused_imports, reason = "each test program uses a part of this")]

pub mod display;
pub mod media;
pub mod pictures;
mod process;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use process::{Outcome, Process, eventually, folder_with, run};

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// `moai-host`, with no display to find.
pub fn host() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moai-host"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// Runs a `main.lua` with this text, in a folder of its own.
pub fn run_script(source: &str, flags: &[&str]) -> Outcome {
    let folder = folder_with(&[("main.lua", source.as_bytes())]);
    run(host().current_dir(&folder).args(flags))
}

pub fn example_folder(name: &str) -> PathBuf {
    tests_folder().join("../../../examples").join(name)
}

/// Runs an example with every warning as an error, and returns what it printed.
pub fn example(name: &str, command: &mut Command) -> String {
    let outcome = run(command.arg("--strict").arg(example_folder(name)));
    assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{outcome:?}");
    outcome.stdout
}
