//! Decides where a game stops for the debugger.

mod code_lines;
mod inspection;
mod pause;

use std::time::{Duration, Instant};

use moai_vm::{Line, ThreadState};
use serde_json::json;

pub(crate) use self::code_lines::lines_with_code;
use self::inspection::{ask_lua, source_path};
use self::pause::{Stop, pause, serve_requests};
use crate::bind::prelude::*;
use crate::context::DebuggerHooks;
use crate::debugging::breakpoints::Breakpoint;
use crate::debugging::timeline::Position;
use crate::debugging::{Debugger, StepKind, Stepping};

const TOO_SLOW: &str = "stopped: an evaluation may take at most 3 s";

/// Returns the debugger, unless there is none or it is running Lua code of its own.
fn debugger_of(cx: &Cx) -> Option<Debugger> {
    cx.debugger.as_ref().filter(|it| crate::HAS_DEBUGGER && it.session().deadline.is_none()).cloned()
}

/// Call it before any script runs.
pub(crate) fn attach(cx: &mut Cx, debugger: Debugger) {
    debugger.session().link.add_interrupter(cx.interrupter().clone());
    cx.mark_released_threads();
    cx.outside.keep_scripts();
    inspection::install(cx);
    (cx.debugger, cx.debugger_hooks) = (Some(debugger.clone()), Some(DebuggerHooks { before_line, wake }));
    let is_first = !std::mem::replace(&mut debugger.session().has_begun, true);
    if is_first && debugger.session().link.is_launched() {
        serve_requests(cx, &debugger, Duration::MAX);
    }
    // A test launches further games in the middle of a step.
    if !std::mem::replace(&mut debugger.timeline().has_begun, true) {
        count_step(cx, &debugger);
    }
    update_line_hook(cx);
}

/// Serves the requests that have come while the game runs.
pub(crate) fn poll_debugger(cx: &mut Cx) {
    if let Some(debugger) = debugger_of(cx) {
        serve_requests(cx, &debugger, Duration::ZERO);
    }
}

/// Sets the line hook as the present step needs it.
pub(crate) fn update_line_hook(cx: &mut Cx) {
    if let Some(debugger) = debugger_of(cx) {
        let is_on = follows_lines(cx, &debugger) || debugger.timeline().is_counting();
        cx.set_line_hook(is_on);
    }
}

/// A game that catches up after a restart stops for nothing.
fn follows_lines(cx: &Cx, debugger: &Debugger) -> bool {
    !cx.log.is_muted && debugger.session().follows_lines(debugger.timeline().step)
}

#[inline]
pub(crate) fn begin_debugged_step(cx: &mut Cx) {
    if let Some(debugger) = debugger_of(cx) {
        serve_requests(cx, &debugger, Duration::ZERO);
        debugger.timeline().step += 1;
        count_step(cx, &debugger);
    }
}

fn count_step(cx: &mut Cx, debugger: &Debugger) {
    let follows_lines = follows_lines(cx, debugger);
    let position = debugger.timeline().begin_step(follows_lines);
    cx.set_line_hook(follows_lines);
    let mut session = debugger.session();
    // A game that runs no script's line in a whole step stops between two steps.
    session.steps_without_line = if session.pending_stop.is_some() { session.steps_without_line + 1 } else { 0 };
    let reason =
        session.pending_stop.filter(|&reason| reason == "pause" && follows_lines && session.steps_without_line > 2);
    drop(session);
    stop_if_due(cx, debugger, position, reason.map(Stop::new));
}

/// Returns the error that the line must raise, if any.
fn before_line(cx: &mut Cx, line: Line) -> Option<&'static str> {
    let debugger = cx.debugger.clone()?;
    if let Some(deadline) = debugger.session().deadline {
        return (Instant::now() > deadline).then_some(TOO_SLOW);
    }
    // A loop that is all on one line has no new lines, and must be paused too.
    let is_stuck = debugger.session().pending_stop.is_some() && !debugger.timeline().is_counting();
    if !line.is_new_in_file && !is_stuck {
        return None;
    }
    let position = debugger.timeline().note_line(line);
    let hits = breakpoints_hit(cx, &debugger, line.number);
    let pending = debugger.session().pending_stop;
    let reason = pending.or_else(|| has_step_ended(cx, &debugger, line).then_some("step"));
    let stop = if hits.is_empty() { reason.map(Stop::new) } else { Some(Stop { hits, ..Stop::new("breakpoint") }) };
    let is_hit = stop.as_ref().is_some_and(|stop| !stop.hits.is_empty());
    stop_with_line(cx, &debugger, position, stop, Some(line));
    if is_hit {
        debugger.timeline().last_hit = Some(position.moment);
    }
    None
}

/// Serves requests while a script never returns, so that it can be paused or given a breakpoint.
fn wake(cx: &mut Cx) {
    poll_debugger(cx);
    if let Some(debugger) = debugger_of(cx).filter(|it| it.session().pending_stop == Some("pause")) {
        debugger.timeline().stop_counting();
    }
    update_line_hook(cx);
}

/// Call it for an uncaught error, before its stack is gone. Without a thread, the running one has failed.
fn note_error(cx: &mut Cx, text: String, thread: Option<Local>) {
    if let Some(debugger) = debugger_of(cx).filter(|_| !cx.is_in_finalizer()) {
        let position = debugger.timeline().note_event();
        let stops = debugger.session().configuration.as_ref().is_some_and(|it| it.stops_on_errors);
        let stop = Stop { text: Some(text), thread, ..Stop::new("exception") };
        stop_if_due(cx, &debugger, position, Some(Stop { is_optional: !stops, ..stop }));
    }
}

/// Stops at the end of a recording, from where a user can go back.
pub(crate) fn note_end_of_recording(cx: &mut Cx) {
    if let Some(debugger) = debugger_of(cx).filter(|_| cx.outside.journal.is_playing()) {
        let position = debugger.timeline().note_event();
        let stop = Stop { text: Some("The recording ends here".into()), ..Stop::new("pause") };
        // No Lua code runs while an exit is under way, and the debugger's must.
        let status = cx.take_exit_status();
        stop_if_due(cx, &debugger, position, Some(stop));
        cx.set_exit_status(status.or(cx.exit_status()));
    }
}

fn stop_if_due(cx: &mut Cx, debugger: &Debugger, position: Position, stop: Option<Stop>) {
    stop_with_line(cx, debugger, position, stop, None);
}

/// A replay stops at its target, and at nothing before that. It ends where the real game is.
fn stop_with_line(cx: &mut Cx, debugger: &Debugger, position: Position, stop: Option<Stop>, line: Option<Line>) {
    let (mut session, moment) = (debugger.session(), position.moment);
    let stop = match session.seek() {
        None => stop.filter(|stop| !stop.is_optional && session.configuration.is_some() && !cx.log.is_muted),
        Some(seek) if !session.has_arrived => {
            session.has_arrived = moment.order(seek.target).is_ge();
            session.has_arrived.then(|| stop.unwrap_or(Stop::new("step")))
        }
        Some(seek) if moment.order(seek.present).is_ge() => Some(Stop::new("present")),
        Some(_) => stop.filter(|stop| !stop.is_optional),
    };
    drop(session);
    if let Some(stop) = stop.filter(|_| !cx.interrupter().is_asked()) {
        if line.is_none() {
            debugger.timeline().start_counting();
        }
        pause(cx, debugger, &stop, position, line);
    }
}

/// Returns the IDs of the line's breakpoints that stop the game, and prints the messages of the others.
fn breakpoints_hit(cx: &mut Cx, debugger: &Debugger, line: u32) -> Vec<u64> {
    let file = debugger.session().breakpoints.has_any_on(line).then(|| cx.file_at_start_of_line()).flatten();
    let Some(file) = file else { return Vec::new() };
    let found = debugger.session().breakpoints.find(file, line, || source_path(cx, &String::from_utf8_lossy(file)));
    found.iter().filter(|breakpoint| stops_at(cx, debugger, breakpoint)).map(|breakpoint| breakpoint.id).collect()
}

fn stops_at(cx: &mut Cx, debugger: &Debugger, breakpoint: &Breakpoint) -> bool {
    // A replay has skipped most hits, so it cannot count them. The messages have been printed already.
    let is_replay = debugger.session().seek().is_some();
    if is_replay && breakpoint.log_message.is_some() {
        return false;
    }
    let print = |text: String| {
        let source = json!({ "path": breakpoint.path });
        let body = json!({ "category": "console", "output": text + "\n", "source": source, "line": breakpoint.line });
        debugger.session().emit("output", body);
    };
    if let Some(condition) = &breakpoint.condition {
        match ask_lua(cx, debugger, "test", &json!(condition), None) {
            Ok(holds) if holds == true => {}
            Ok(_) => return false,
            Err(_) if is_replay => return false,
            Err(problem) => {
                print(format!("The breakpoint's condition has failed: {problem}"));
                return breakpoint.log_message.is_none();
            }
        }
    }
    if !is_replay && !debugger.session().breakpoints.count_hit(breakpoint) {
        return false;
    }
    let Some(message) = &breakpoint.log_message else { return true };
    let filled = ask_lua(cx, debugger, "fill", &json!(message), None);
    print(filled.map_or_else(|problem| problem, |text| text.as_str().unwrap_or_default().into()));
    false
}

fn has_step_ended(cx: &mut Cx, debugger: &Debugger, line: Line) -> bool {
    let Some(stepping @ Stepping { kind, base, caller_base, .. }) = debugger.session().stepping else { return false };
    if line.thread != stepping.thread {
        // The thread is held only in its own Lua state, so the other games of a test give `None`.
        let state = cx.scope(|cx| {
            let thread = cx.private(Private::STEPPED_THREAD);
            cx.thread_state(thread)
        });
        return state == Some(ThreadState::NotInScript)
            || (kind == StepKind::In && state == Some(ThreadState::Running));
    }
    // Another call has taken the place of the one that is being stepped.
    let is_replaced = line.is_entry && line.base <= base;
    if is_replaced && kind == StepKind::Over {
        debugger.session().stepping = Some(Stepping { kind: StepKind::Out, ..stepping });
    }
    match kind {
        StepKind::In => true,
        _ if is_replaced => caller_base == 0,
        StepKind::Over => line.base <= base,
        StepKind::Out => line.base <= caller_base,
    }
}
