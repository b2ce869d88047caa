//! Leaves the network in good order when the program ends: the stop handlers run, then peers are told.

use std::time::Duration;

use moai_net::Role;

use super::delivery::{deliver_event, deliver_or_defer};
use crate::context::Cx;
use crate::context::online::after_last_step;
use crate::context::private::Private;
use crate::context::references::keeping_actions;
use crate::network::Shutdown;
use crate::network::event::ScriptEvent;

/// How long stop handlers may wait.
const MAX_DRAIN: Duration = Duration::from_secs(5);
/// How long the `disconnect` handlers after them may wait for online services. A signal allows 10 s in all.
const MAX_LAST_CALLS: Duration = Duration::from_secs(4);

/// Does one frame's worth of the shutdown, and says whether there is more. `run_frame` steps the game.
pub(crate) fn leave_network(cx: &mut Cx, run_frame: impl FnOnce(&mut Cx)) -> bool {
    let now = cx.network.now();
    match cx.network.shutdown {
        Shutdown::NotBegun if !cx.network.is_active() => cx.network.shutdown = Shutdown::SayingGoodbye,
        Shutdown::NotBegun => {
            cx.network.shutdown = Shutdown::Draining { until: now + MAX_DRAIN };
            keeping_actions(cx, |cx| deliver_event(cx, &ScriptEvent::new("stop", [])));
        }
        Shutdown::Draining { .. } => run_frame(cx),
        Shutdown::SayingGoodbye => {}
    }
    if let Shutdown::Draining { until } = cx.network.shutdown {
        if now < until && stop_handlers_are_waiting(cx) {
            return true;
        }
        cx.network.shutdown = Shutdown::SayingGoodbye;
        after_last_step(cx, MAX_LAST_CALLS, disconnect_remaining_peers);
    }
    cx.network.transmit();
    !cx.network.leaving.is_empty()
}

/// Returns whether any `stop` handler is still waiting. None is after a handler has called `os.exit`.
fn stop_handlers_are_waiting(cx: &mut Cx) -> bool {
    cx.scope(|cx| cx.call_private(Private::IS_NETWORK_STOPPING, |_| {}).and_then(|[answer]| cx.boolean(answer)))
        == Some(true)
}

/// A server's `disconnect` handlers run for the peers that are left, so that they can save what is theirs.
fn disconnect_remaining_peers(cx: &mut Cx) {
    let is_server = cx.network.session.as_ref().is_some_and(|session| session.role == Role::Server);
    cx.network.close();
    for event in std::mem::take(&mut cx.network.events) {
        if is_server && event.kind == ScriptEvent::DISCONNECT {
            keeping_actions(cx, |cx| deliver_or_defer(cx, event));
        }
    }
}
