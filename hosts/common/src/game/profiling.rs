//! Starts the profiler before a game's scripts run.

use std::path::PathBuf;

use moai_script::{HAS_PROFILER, Runtime};

use crate::Failure;

/// What the profiler is to do from the start. The runtime reports when the game finishes.
#[derive(Debug, Default)]
pub struct Profiling {
    /// Where to write a profile.
    pub file: Option<PathBuf>,
    /// Lists the lines that made the objects that are alive.
    pub reports_memory: bool,
}

impl Profiling {
    pub(super) fn start(&self, runtime: &mut Runtime) -> Result<(), Failure> {
        if HAS_PROFILER && let Some(file) = &self.file {
            runtime.start_profile(file).map_err(Failure::Usage)?;
        }
        if HAS_PROFILER && self.reports_memory {
            runtime.track_allocations().map_err(Failure::System)?;
        }
        Ok(())
    }
}
