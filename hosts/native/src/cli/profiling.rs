//! The flags for the profiler.

use std::path::{self, PathBuf};

use clap::Args;
use moai_host_common::{Failure, Profiling};

#[derive(Debug, Args)]
#[command(next_help_heading = "Profiling")]
pub(crate) struct ProfilingFlags {
    /// On exit, print the costliest functions, and write a profile that speedscope opens
    #[arg(long, value_name = "FILE", conflicts_with_all = ["clients", "web"])]
    profile: Option<PathBuf>,

    /// On exit, print the lines that made the objects that are alive
    #[arg(long, conflicts_with = "web")]
    memory_report: bool,
}

impl ProfilingFlags {
    /// The file's path is relative to the current working folder.
    pub(crate) fn settings(&self) -> Result<Profiling, Failure> {
        let file = self.profile.as_deref().map(path::absolute).transpose();
        let file = file.map_err(|cause| Failure::Usage(format!("--profile needs a file name: {cause}")))?;
        Ok(Profiling { file, reports_memory: self.memory_report })
    }
}
