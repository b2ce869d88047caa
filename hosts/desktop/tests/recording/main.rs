//! `--record` and `--replay`, and restarting under `--watch`.

#[cfg(target_os = "linux")]
mod examples;
mod format;
#[cfg(unix)]
mod network;
mod replay;
mod restart;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use support::{Outcome, host};

const RECORDING: &str = "run.rec";

fn host_in(folder: impl AsRef<Path>, flags: &[&str]) -> Command {
    let mut command = host();
    command.current_dir(folder).args(flags);
    command
}

fn replay(folder: impl AsRef<Path>, flags: &[&str]) -> Outcome {
    support::run(host_in(folder, flags).args(["--replay", RECORDING]))
}

#[track_caller]
fn assert_repeats(replayed: &Outcome, recorded: &Outcome) {
    assert!(!replayed.stderr.contains("diverges"), "{}", replayed.stderr);
    assert_eq!((replayed.status, &replayed.stdout), (recorded.status, &recorded.stdout), "{}", replayed.stderr);
}
