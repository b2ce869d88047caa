//! Holds a game that has stopped, and serves the adapter's requests.

use std::path::Path;
use std::time::Duration;

use moai_vm::Line;
use serde_json::{Value, json};

use super::inspection::ask_lua;
use crate::bind::prelude::*;
use crate::debugging::timeline::Position;
use crate::debugging::{Configuration, Debugger, LinkEvent, StepKind, Stepping};

/// How often a paused game serves its window and its connections.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Stop {
    /// As the protocol names it, or "present" for a replay that has caught up with the real game.
    pub(super) reason: &'static str,
    pub(super) text: Option<String>,
    pub(super) hits: Vec<u64>,
    /// The thread that has failed, if that is not the running one.
    pub(super) thread: Option<Local>,
    /// Only a replay that seeks this very moment stops here.
    pub(super) is_optional: bool,
}

impl Stop {
    pub(super) fn new(reason: &'static str) -> Self {
        Self { reason, text: None, hits: Vec::new(), thread: None, is_optional: false }
    }
}

/// Returns when the game is to go on.
pub(super) fn pause(cx: &mut Cx, debugger: &Debugger, stop: &Stop, position: Position, line: Option<Line>) {
    // Without the hook, nothing could end an evaluation that never returns.
    cx.set_line_hook(true);
    cx.set_private(Private::STEPPED_THREAD, ());
    let thread = ask_lua(cx, debugger, "stop", &json!(stop.text), stop.thread).unwrap_or(json!(1));
    let body = json!({
        "reason": stop.reason, "threadId": thread, "allThreadsStopped": true, "hitBreakpointIds": stop.hits,
        "text": stop.text, "description": stop.text.as_ref().and_then(|text| text.lines().next()),
        "position": position, "lastHit": debugger.timeline().last_hit,
    });
    let mut session = debugger.session();
    (session.stepping, session.pending_stop, session.has_paused) = (None, None, true);
    session.emit("stopped", body);
    drop(session);

    loop {
        let event = debugger.session().link.receive(POLL_INTERVAL);
        match event {
            Some(LinkEvent::Closed) => break debugger.session().detach(),
            Some(LinkEvent::Request(request)) if serve_paused(cx, debugger, &request, stop, line) => break,
            _ => {}
        }
        let journal = cx.outside.journal.clone();
        if !journal.is_playing() {
            journal.suspended(|| cx.network.keep_alive());
        }
        let may_stay = debugger.session().while_paused.as_mut().is_none_or(|callback| callback());
        if !may_stay || cx.interrupter().is_asked() || cx.exit_status().is_some() {
            break debugger.session().emit("continued", json!({ "threadId": thread, "allThreadsContinued": true }));
        }
    }
    _ = ask_lua(cx, debugger, "resume", &Value::Null, None);
}

/// Returns whether the request resumes the game.
fn serve_paused(cx: &mut Cx, debugger: &Debugger, request: &Value, stop: &Stop, line: Option<Line>) -> bool {
    let command = request["command"].as_str().unwrap_or_default();
    let kind = match command {
        "continue" => None,
        "stepIn" => Some(StepKind::In),
        "next" => Some(StepKind::Over),
        "stepOut" => Some(StepKind::Out),
        _ => {
            let outcome = match command {
                "pause" => Ok(Value::Null),
                "exceptionInfo" => {
                    Ok(json!({ "exceptionId": "error", "description": stop.text, "breakMode": "unhandled" }))
                }
                "threads" | "stackTrace" | "scopes" | "variables" | "setVariable" | "evaluate" => {
                    ask_lua(cx, debugger, command, &request["arguments"], None)
                }
                _ => serve(cx, debugger, request),
            };
            respond(debugger, request, outcome);
            return command == "terminate";
        }
    };
    match (kind, line) {
        (Some(kind), Some(Line { thread, base, .. })) => {
            debugger.session().stepping = Some(Stepping { kind, thread, base, caller_base: cx.caller_base() });
            let running = cx.push_running_thread();
            cx.set_private(Private::STEPPED_THREAD, running);
        }
        (kind, _) => debugger.session().pending_stop = kind.map(|_| "step"),
    }
    respond(debugger, request, Ok(json!({ "allThreadsContinued": true })));
    true
}

/// Serves the requests that have come while the game runs. It waits only for the first.
pub(super) fn serve_requests(cx: &mut Cx, debugger: &Debugger, mut wait: Duration) {
    loop {
        let event = debugger.session().link.receive(std::mem::take(&mut wait));
        match event {
            None => return,
            Some(LinkEvent::Closed) => debugger.session().detach(),
            Some(LinkEvent::Request(request)) => respond(debugger, &request, serve(cx, debugger, &request)),
        }
    }
}

/// Serves a request that needs no pause.
fn serve(cx: &mut Cx, debugger: &Debugger, request: &Value) -> Result<Value, String> {
    let arguments = &request["arguments"];
    match request["command"].as_str().unwrap_or_default() {
        "configure" => {
            let new: Configuration = serde_json::from_value(arguments.clone()).map_err(|cause| cause.to_string())?;
            let mut session = debugger.session();
            session.breakpoints.replace(&new.breakpoints);
            if new.stops_on_entry && session.configuration.is_none() {
                session.pending_stop = Some("entry");
            }
            session.configuration = Some(new);
        }
        "history" => {
            let file = arguments["file"].as_str().ok_or("the request names no file")?;
            cx.outside.save_history(Path::new(file))?;
            let is_patched = debugger.timeline().is_patched;
            return Ok(json!({ "command": debugger.session().link.command(), "isPatched": is_patched }));
        }
        "pause" => debugger.session().pending_stop = Some("pause"),
        "terminate" => {
            debugger.session().detach();
            // A replay that is cut short has not diverged.
            cx.outside.journal.stop_playing(false);
            cx.exit(0);
        }
        _ => return Err("the game is running; pause it first".into()),
    }
    Ok(Value::Null)
}

fn respond(debugger: &Debugger, request: &Value, outcome: Result<Value, String>) {
    let mut response = json!({ "type": "response", "request_seq": request["seq"] });
    match outcome {
        // An evaluation may fail after it has changed something.
        Ok(body) => (response["message"], response["body"]) = (body["problem"].clone(), body),
        Err(problem) => response["message"] = problem.into(),
    }
    debugger.session().link.send(&response);
}
