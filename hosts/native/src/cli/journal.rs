//! The flags for reloading and recording.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

#[derive(Debug, Args)]
#[command(next_help_heading = "Reloading and recording")]
pub(crate) struct JournalFlags {
    /// Reload scripts and assets when they are saved; F5 restarts the game, and F6 restarts it and catches up
    #[arg(long, conflicts_with_all = ["record", "replay"])]
    pub(crate) watch: bool,

    /// The longest that a restart may spend on catching up; 0 turns that off
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, requires = "watch")]
    pub(crate) catch_up: Duration,

    /// Record the run in a file
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    pub(crate) record: Option<PathBuf>,

    /// Run the scripts again exactly as they were recorded
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    pub(crate) replay: Option<PathBuf>,

    /// `replay` is the history of a game that a debugger holds, whose command line is this one.
    #[arg(skip)]
    pub(crate) is_history: bool,

    /// That game is under `--watch`.
    #[arg(skip)]
    pub(crate) is_inexact: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("give a number of seconds, such as 2.5")
}
