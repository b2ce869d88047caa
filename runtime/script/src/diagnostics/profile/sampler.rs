//! Takes samples from a probe, and notes the phase that each has come in.

use std::rc::Rc;
use std::time::{Duration, Instant};

use moai_vm::{Frame, HAS_PROBE, Probe};
use rustc_hash::FxHashMap;

use super::function::Function;

/// About 500 samples a second, since an interrupt can take 20 µs in a virtual machine. It is a prime, so that the
/// samples do not keep time with the frames.
const INTERVAL: Duration = Duration::from_micros(2003);

/// The samples that have one stack and one phase.
pub(crate) struct Samples {
    pub(crate) phase: &'static str,
    /// The innermost first.
    pub(crate) frames: Vec<Frame>,
    pub(crate) count: u32,
}

/// The probe's timer runs while this exists.
pub(crate) struct Sampler {
    pub(crate) probe: Probe,
    /// The functions that frames have turned out to be.
    pub(crate) functions: FxHashMap<Frame, Rc<Function>>,
    samples: Vec<Samples>,
    /// With `None` the host is waiting, and no samples are taken.
    active_since: Option<Instant>,
}

impl Sampler {
    pub(crate) fn start(probe: Probe) -> Option<Self> {
        let has_timer = probe.set_timer(Some(INTERVAL));
        has_timer.then(|| Self { probe, functions: FxHashMap::default(), samples: Vec::new(), active_since: None })
    }

    pub(crate) fn resume(&mut self) {
        self.active_since.get_or_insert_with(Instant::now);
        self.probe.set_active(true);
    }

    /// Counts the samples since the last phase ended towards this one.
    pub(crate) fn end_phase(&mut self, phase: &'static str) {
        while let Some((frames, count)) = self.probe.take_stack() {
            self.samples.push(Samples { phase, frames, count });
        }
    }

    /// Ends a phase, and returns the samples and the time since [`resume`](Self::resume).
    pub(crate) fn pause(&mut self, phase: &'static str) -> (Vec<Samples>, Duration) {
        self.probe.set_active(false);
        self.end_phase(phase);
        (std::mem::take(&mut self.samples), self.active_since.take().map(|since| since.elapsed()).unwrap_or_default())
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        if HAS_PROBE {
            self.probe.set_timer(None);
            // The probe may live on to track allocations, and the next sampler must not get these samples.
            self.pause("");
        }
    }
}
