//! What the profiler has found, and the reports on it. The folder `profiler` fills it in.

pub(crate) mod function;
pub(crate) mod loops;
pub(crate) mod memory;
pub(crate) mod recent;
pub(crate) mod sampler;
pub(crate) mod speedscope;
pub(crate) mod stacks;

use moai_vm::Probe;

use self::recent::RecentCosts;
use self::speedscope::ProfileFile;
use self::stacks::Stacks;

#[derive(Default)]
pub(crate) struct Profiler {
    /// The profile that is being taken. A restart hands it on to the new game.
    pub(crate) profile: Option<(ProfileFile, Stacks)>,
    /// It is there while the overlay is shown.
    pub(crate) recent: Option<RecentCosts>,
    /// It is there while allocations are tracked.
    pub(crate) allocations: Option<Probe>,
}
