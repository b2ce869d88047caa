//! Times the parts of a frame, while the overlay is shown, and tells the profiler when each ends.

use std::time::{Duration, Instant};

use moai_sim::Phase;

use super::profile::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FramePart {
    /// Receiving and sending. Handlers count as input.
    Network,
    Input,
    Actions,
    Nodes,
    /// Culling, sorting and draw callbacks.
    DrawList,
    /// Handing the draw list to the driver.
    Gl,
    /// Collecting between steps, jobs and sound.
    Other,
}

impl FramePart {
    pub const ALL: [Self; 7] =
        [Self::Input, Self::Actions, Self::Nodes, Self::Network, Self::DrawList, Self::Gl, Self::Other];

    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Actions => "actions",
            Self::Nodes => "nodes",
            Self::Network => "network",
            Self::DrawList => "draw list",
            Self::Gl => "GL",
            Self::Other => "other",
        }
    }
}

impl From<Phase> for FramePart {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Input => Self::Input,
            Phase::Actions => Self::Actions,
            Phase::Nodes => Self::Nodes,
        }
    }
}

#[derive(Default)]
pub(crate) struct Meter {
    /// When the last part ended. With `None` the meter is off, and reads no clock.
    pub(crate) mark: Option<Instant>,
    pub(crate) times: [Duration; FramePart::ALL.len()],
    pub(crate) steps: u32,
    pub(crate) nodes_updated: usize,
    /// It is there while the profiler takes samples.
    pub(crate) sampler: Option<Sampler>,
}

impl Meter {
    /// Starts the sums from zero.
    pub(crate) fn clear(&mut self) {
        (self.times, self.steps, self.nodes_updated) = Default::default();
    }

    /// Counts the time since the last part ended towards this one.
    #[inline]
    pub(crate) fn end(&mut self, part: FramePart) {
        if let Some(mark) = &mut self.mark {
            let now = Instant::now();
            self.times[part as usize] += now - std::mem::replace(mark, now);
        }
        if moai_vm::HAS_PROBE
            && let Some(sampler) = &mut self.sampler
        {
            sampler.end_phase(part.name());
        }
    }

    #[inline]
    pub(crate) fn count_step(&mut self, nodes_updated: usize) {
        if self.mark.is_some() {
            self.steps += 1;
            self.nodes_updated += nodes_updated;
        }
    }
}
