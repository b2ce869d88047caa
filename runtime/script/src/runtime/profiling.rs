//! The profiler's part in what hosts call.

use std::path::Path;

use moai_journal::log_line;

use super::Runtime;
use crate::HAS_PROFILER;
use crate::context::Cx;
use crate::diagnostics::meter::FramePart;
use crate::diagnostics::profile::recent::RecentCosts;
use crate::profiler::{
    pause_sampler, report_memory, resume_sampler, start_profile, stop_profile, track_allocations, update_sampler,
};

const INTERNAL_ERROR: &str = "the profiler has had an internal error";

impl Runtime {
    /// Opens the file now, and writes a profile to it when the game finishes.
    pub fn start_profile(&mut self, path: &Path) -> Result<(), String> {
        self.vm.enter(|cx| start_profile(cx, path)).ok_or(INTERNAL_ERROR)?
    }

    /// Notes the line that makes each object from now on, and logs a report when the game finishes.
    pub fn track_allocations(&mut self) -> Result<(), String> {
        self.vm.enter(track_allocations).ok_or(INTERNAL_ERROR)?
    }

    /// Enters Lua for a part of a frame. The profiler sees only such work, and not the host's waits in between.
    pub(super) fn run_sampled(&mut self, body: impl FnOnce(&mut Cx)) {
        self.run_sampled_as(FramePart::Other.name(), body);
    }

    /// `phase` gets the samples that no [`FramePart`] has taken.
    pub(super) fn run_sampled_as(&mut self, phase: &'static str, body: impl FnOnce(&mut Cx)) {
        self.vm.enter(|cx| {
            if HAS_PROFILER {
                resume_sampler(cx);
            }
            body(cx);
            if HAS_PROFILER {
                pause_sampler(cx, phase);
            }
        });
    }

    /// Starts or stops sampling for the overlay.
    pub(super) fn track_recent_costs(&mut self, is_on: bool) {
        if HAS_PROFILER && self.vm.state().profiler.recent.is_some() != is_on {
            self.vm.enter(|cx| {
                cx.profiler.recent = is_on.then(RecentCosts::default);
                update_sampler(cx);
            });
        }
    }

    /// Call it when scripts are reloaded, since a line may then begin another function.
    pub(super) fn forget_function_names(&mut self) {
        self.vm.enter(|cx| cx.meter.sampler.iter_mut().for_each(|sampler| sampler.functions.clear()));
    }

    /// Call it before a successor's scripts run, since the objects that they make are the ones that will be alive.
    pub(super) fn pass_tracking_on(&self, successor: &mut Self) -> Result<(), String> {
        if HAS_PROFILER && self.vm.state().profiler.allocations.is_some() {
            successor.track_allocations()
        } else {
            Ok(())
        }
    }

    /// Goes on with the old game's profile. A thread has only one timer, so the old one stops first.
    pub(super) fn take_profile_over(&mut self, old: &mut Self) {
        if !HAS_PROFILER {
            return;
        }
        let profile = old.vm.enter(|cx| {
            cx.meter.sampler = None;
            cx.profiler.profile.take()
        });
        self.vm.enter(|cx| {
            cx.profiler.profile = profile.flatten();
            update_sampler(cx);
        });
    }

    /// Writes the profile and the memory report, if they were asked for. Returns false if that fails.
    pub(super) fn finish_profiling(&mut self) -> bool {
        let finish = |cx: &mut Cx| {
            let profile = cx.profiler.profile.is_some().then(|| stop_profile(cx));
            let memory = cx.profiler.allocations.is_some().then(|| report_memory(cx));
            let problems = [profile, memory].into_iter().flatten().filter_map(Result::err);
            problems.inspect(|problem| log_line!("error: {problem}")).count() == 0
        };
        !HAS_PROFILER || self.vm.enter(finish) == Some(true)
    }
}
