//! Writes responses and events to the editor.

use std::io;

use moai_host_native::debugging::wire;
use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Editor {
    last_sequence: u64,
    is_gone: bool,
}

pub(super) fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsStepBack": true,
        "supportsSetVariable": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsDelayedStackTraceLoading": true,
        "supportsTerminateRequest": true,
        "supportTerminateDebuggee": true,
        "exceptionBreakpointFilters": [{ "filter": "uncaught", "label": "Uncaught errors", "default": true }],
    })
}

/// The protocol has optional fields, but no nulls.
fn drop_nulls(value: &mut Value) {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}

impl Editor {
    pub(super) fn is_there(&self) -> bool {
        !self.is_gone
    }

    pub(super) fn leave(&mut self) {
        self.is_gone = true;
    }

    fn send(&mut self, mut message: Value) {
        self.last_sequence += 1;
        message["seq"] = self.last_sequence.into();
        drop_nulls(&mut message);
        self.is_gone |= wire::write(&mut io::stdout().lock(), &message).is_err();
    }

    pub(super) fn emit(&mut self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// Writes a line in the editor's debug console.
    pub(super) fn say(&mut self, text: &str) {
        self.emit("output", json!({ "category": "console", "output": format!("{text}\n") }));
    }

    pub(super) fn respond(&mut self, request: &Value, outcome: Result<Value, String>) {
        self.send(json!({
            "type": "response", "request_seq": request["seq"], "command": request["command"],
            "success": outcome.is_ok(), "body": outcome.as_ref().ok(), "message": outcome.as_ref().err(),
        }));
    }

    /// Passes on a game's response, if the request was the editor's.
    pub(super) fn relay(&mut self, request: &Value, mut response: Value) {
        if request["type"] == "request" {
            let problem = response["message"].as_str().map(String::from);
            self.respond(request, problem.map_or_else(|| Ok(response["body"].take()), Err));
        }
    }
}
