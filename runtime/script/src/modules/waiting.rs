//! The Lua tables of calls that have no answer yet. `lua/boot/waiting.lua` waits for their field `isDone`.

use moai_online::Event;

use crate::bind::prelude::*;
use crate::context::online::Handler;

#[derive(Default)]
struct HeldCalls {
    count: u64,
}

impl Part for HeldCalls {}

/// Keeps a call's table alive until it is finished.
#[derive(Clone, Copy)]
pub(super) struct HeldCall(f64);

impl HeldCall {
    pub(super) fn new(cx: &mut Cx, call: Table) -> Self {
        let anchor = cx.singletons.anchor;
        let held = cx.world.get_or_add::<HeldCalls>(anchor);
        held.count += 1;
        // The keys are negative, so that Lua never takes the table for a list.
        let key = -(held.count as f64);
        let calls = cx.private(Private::WAITING_CALLS);
        cx.set(calls, key, call.0);
        Self(key)
    }

    pub(super) fn table(self, cx: &mut Cx) -> Local {
        let calls = cx.private(Private::WAITING_CALLS);
        cx.get(calls, self.0)
    }

    /// Gives the table its result, or the reason why there is none.
    pub(super) fn finish(self, cx: &mut Cx, outcome: Result<Local, String>) {
        let (call, calls) = (self.table(cx), cx.private(Private::WAITING_CALLS));
        match outcome {
            Ok(result) => cx.set(call, "result", result),
            Err(reason) => cx.set(call, "problem", reason),
        }
        cx.set(call, "isDone", true);
        cx.set(calls, self.0, ());
    }
}

/// Returns a handler that stores a call's events in its table. `push_result` is given the answer and that table.
pub(super) fn store_in_table(cx: &mut Cx, call: Table, push_result: fn(&mut Cx, Event, Local) -> Local) -> Handler {
    let held = HeldCall::new(cx, call);
    Box::new(move |cx, event| {
        let call = held.table(cx);
        let outcome = match event {
            Event::Progress(received, total) => {
                cx.set(call, "received", received as f64);
                return cx.set(call, "total", total.map(|total| total as f64));
            }
            Event::Conflict(reason) => {
                cx.set(call, "isConflict", true);
                Err(reason)
            }
            Event::Failed(reason) => Err(reason),
            Event::Flag(flag) => Ok(cx.push(flag)),
            Event::Text(text) => Ok(cx.push(text)),
            answer => Ok(push_result(cx, answer, call)),
        };
        held.finish(cx, outcome);
    })
}

/// For calls whose answers are only flags and texts.
pub(super) fn no_other_result(cx: &mut Cx, _: Event, _: Local) -> Local {
    cx.push(())
}
