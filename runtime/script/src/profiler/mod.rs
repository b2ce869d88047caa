//! Starts and stops the profiler, and gives it its samples. `runtime/luajit/src/probe` takes them.
//!
//! It runs no Lua and makes no Lua value, so it changes neither a game nor its recording.

mod names;

use std::path::Path;

use moai_journal::log_line;

use self::names::function_at;
use crate::context::{Cx, State};
use crate::diagnostics::meter::FramePart;
use crate::diagnostics::profile::loops::describe_failed_loops;
use crate::diagnostics::profile::memory::Census;
use crate::diagnostics::profile::sampler::Sampler;
use crate::diagnostics::profile::speedscope::ProfileFile;
use crate::diagnostics::profile::stacks::Stacks;

const DEFAULT_FILE: &str = "profile.json";

/// Has a sampler run if a profile or the overlay needs one, and otherwise none. Returns whether one runs.
pub(crate) fn update_sampler(cx: &mut Cx) -> bool {
    if cx.profiler.profile.is_none() && cx.profiler.recent.is_none() {
        cx.meter.sampler = None;
    } else if cx.meter.sampler.is_none() {
        cx.meter.sampler = cx.probe().and_then(Sampler::start);
    }
    cx.meter.sampler.is_some()
}

pub(crate) fn resume_sampler(state: &mut State) {
    state.meter.sampler.iter_mut().for_each(Sampler::resume);
}

/// Pauses the sampler, and counts its samples. Those since the last phase ended belong to `phase`.
pub(crate) fn pause_sampler(state: &mut State, phase: &'static str) {
    let State { meter, profiler, outside, .. } = state;
    let Some(sampler) = &mut meter.sampler else { return };
    let (all_samples, time) = sampler.pause(phase);
    profiler.profile.iter_mut().for_each(|(_, stacks)| stacks.time += time);
    for samples in all_samples {
        let calls: Vec<_> =
            samples.frames.iter().rev().map(|&frame| function_at(sampler, &outside.vfs, frame)).collect();
        profiler.profile.iter_mut().for_each(|(_, stacks)| stacks.add(samples.phase, &calls, samples.count));
        profiler.recent.iter_mut().for_each(|recent| recent.add(calls.last(), samples.count));
    }
}

pub(crate) fn start_profile(cx: &mut Cx, path: &Path) -> Result<(), String> {
    if let Some((file, _)) = &cx.profiler.profile {
        return Err(format!("a profile for '{}' is being taken; profile.stop ends it", file.path.display()));
    }
    cx.profiler.profile = Some((ProfileFile::open(path)?, Stacks::default()));
    if !update_sampler(cx) {
        cx.profiler.profile = None;
        return Err("cannot profile: the system has refused a timer".into());
    }
    Ok(())
}

/// Writes the file and logs the summary. The summary is logged even if the file cannot be written.
pub(crate) fn stop_profile(cx: &mut Cx) -> Result<(), String> {
    let (file, stacks) = cx.profiler.profile.take().ok_or("no profile is being taken; profile.start begins one")?;
    let loops = cx.meter.sampler.as_ref().map(|sampler| describe_failed_loops(&sampler.probe)).unwrap_or_default();
    update_sampler(cx);
    let written = file.write(&stacks);
    let place = if written.is_ok() { format!(", written to {}", file.path.display()) } else { String::new() };
    log_line!("profile: {}{place}{}{loops}", stacks.extent(), stacks.summary());
    written
}

pub(crate) fn track_allocations(cx: &mut Cx) -> Result<(), String> {
    cx.profiler.allocations = cx.probe().filter(|probe| probe.track_allocations(true));
    cx.profiler.allocations.as_ref().map(drop).ok_or_else(|| "there is no memory for tracking objects".into())
}

pub(crate) fn report_memory(cx: &mut Cx) -> Result<(), String> {
    let advice = "objects are not being tracked; type memory.start first, or run with --memory-report";
    let (probe, mut census) = (cx.profiler.allocations.clone().ok_or(advice)?, Census::default());
    if !cx.count_live_objects(|object| census.add(object)) {
        return Err("there is no memory for counting the objects".into());
    }
    log_line!("{}", census.report(&probe));
    Ok(())
}

/// Runs one of the console's commands for the profiler. A replay or a catch-up skips it.
pub(crate) fn run_command(cx: &mut Cx, name: &str, argument: &str) {
    if cx.outside.journal.is_playing() {
        return;
    }
    pause_sampler(cx, FramePart::Input.name());
    let outcome = match name {
        "profile.start" => {
            let path = cx.outside.vfs.working_folder().join(if argument.is_empty() { DEFAULT_FILE } else { argument });
            start_profile(cx, &path).map(|()| log_line!("profiling; profile.stop writes {}", path.display()))
        }
        _ if !argument.is_empty() => Err(format!("{name} takes no argument")),
        "profile.stop" => stop_profile(cx),
        "memory.start" => track_allocations(cx).map(|()| log_line!("tracking new objects; memory.report lists them")),
        "memory.report" => report_memory(cx),
        "memory.stop" => {
            cx.profiler.allocations.take().into_iter().for_each(|probe| _ = probe.track_allocations(false));
            Ok(())
        }
        _ => Err(format!("{name} is not a command")),
    };
    outcome.unwrap_or_else(|problem| log_line!("{problem}"));
    resume_sampler(cx);
}
