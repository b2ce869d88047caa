//! `moai-host test`. Each case runs in a process of its own, so that nothing that it does can reach another.

mod case;
mod child;
mod games;
mod input;
mod link;
mod pictures;
mod suite;
mod watchdog;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::value_parser;
use moai_host_common::Failure;
use moai_host_native::debugging::DebugFlags;

use crate::NewRenderer;

#[derive(Debug, clap::Args)]
#[command(after_help = "The exit status is 0 if all cases pass, 1 if any fails, or 2 for bad usage or no case to run.")]
pub struct Arguments {
    /// A game's folder, or one of the files in its tests folder
    #[arg(value_name = "PATH", default_value = ".")]
    path: PathBuf,

    /// Run only the cases with this in their name or their file's, in any case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// Show what passing cases print, too
    #[arg(long)]
    verbose: bool,

    #[command(flatten)]
    settings: Settings,

    /// Run only the case with exactly this name
    #[arg(long, hide = true, allow_hyphen_values = true)]
    case: Option<String>,

    /// Be one of the run's own processes, whose job is in this folder
    #[arg(long, hide = true)]
    job: Option<PathBuf>,
}

/// What a case's process needs of the command line.
#[derive(Debug, clap::Args)]
struct Settings {
    /// Save the pictures that are missing or differ as the expected ones
    #[arg(long)]
    accept: bool,

    /// Fail a case that takes longer than this in real time
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,

    /// Seed the random numbers, and a bad link's luck
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Make warnings about bad arguments and missing files errors
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    debugging: DebugFlags,
}

impl Settings {
    fn as_flags(&self) -> impl Iterator<Item = String> {
        let switches = [self.accept.then_some("--accept"), self.strict.then_some("--strict")];
        let values = [format!("--timeout={}", self.timeout), format!("--seed={}", self.seed)];
        switches.into_iter().flatten().map(String::from).chain(values)
    }
}

pub(super) fn run(arguments: &Arguments, new_renderer: NewRenderer) -> Result<ExitCode, Failure> {
    match &arguments.job {
        Some(folder) => Ok(child::do_job(folder, &arguments.settings, new_renderer)),
        None => suite::run(arguments),
    }
}
