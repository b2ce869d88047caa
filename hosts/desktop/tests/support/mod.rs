//! Runs the built program, as a user would.
#![allow(dead_code, unused_imports, reason = "each test program uses a part of this")]

pub mod display;
pub mod media;
pub mod pictures;
mod process;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use process::{Outcome, Process, eventually, folder_with, run};
use tempfile::TempDir;

/// Makes Mesa offer only OpenGL ES 3.0, and an OpenGL that is too old.
pub const ONLY_ES: [(&str, &str); 2] = [("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// The top-level `tests` folder, which has the Lua suites and their assets.
pub fn suites_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")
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

/// The copies can be written to. What a game has saved in a checkout is left out.
pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "Saved") {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { fs::write(to, fs::read(from).unwrap()).unwrap() }
    }
}

pub fn copy_of(folder: &Path) -> TempDir {
    let copy = folder_with(&[]);
    copy_folder(folder, copy.path());
    copy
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
