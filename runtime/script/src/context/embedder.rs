//! Connects the [`State`] to `moai_vm`.

use std::time::Instant;

use moai_sim::Id;
use moai_vm::{Embedder, Line, Local, Push, Warning};

use super::collector::construct;
use super::private::Private;
use super::references::apply_holds;
use super::{Class, Cx, State};
use crate::diagnostics::log::Message;

impl Embedder for State {
    type ObjectId = Id;
    type PrivateKey = Private;

    const ERROR_HANDLER: Private = Private::DESCRIBE_ERROR;
    const WRONG_CLASS: u32 = Message::BadCast as u32;
    const WRONG_TYPE: u32 = Message::TypeMismatch as u32;

    fn new_object_id(&mut self) -> Id {
        self.world.create()
    }

    #[inline]
    fn has_object(&self, id: Id) -> bool {
        self.world.contains(id)
    }

    fn construct(cx: &mut Cx, class: &'static Class) -> Local {
        construct(cx, class).1
    }

    #[inline]
    fn update_references(cx: &mut Cx) {
        apply_holds(cx);
    }

    #[inline]
    fn has_new_references(&self) -> bool {
        !self.world.holds.is_empty()
    }

    fn is_strict(&self) -> bool {
        self.log.strict
    }

    fn checks_types(&self) -> bool {
        self.log.checks_types
    }

    fn report_error(&mut self, text: &str) {
        self.log.error(text);
    }

    fn report_warning(&mut self, site: &str, warning: &Warning) {
        self.log.warn(site, warning);
    }

    fn report_stop(&mut self, text: String) {
        let text = self.log.stops.pass(Instant::now(), text);
        self.log.error(&text.unwrap_or_default());
    }

    fn report_interrupt(cx: &mut Cx, text: String) {
        let is_typed = cx.console.is_running_line;
        if !cx.interrupter().may_be_survived(is_typed) {
            cx.log.error(&text);
            cx.set_exit_status(Some(1));
        } else if is_typed {
            // A mistake at the console is not the game's error: it has no error screen, and does not change the exit
            // status.
            moai_journal::log_line!("{text}");
        } else {
            cx.log.error(&text);
            let problems = &mut cx.log.problems;
            problems.show_error(&text);
            (problems.has_lost_code, problems.is_interrupted) = (true, true);
        }
    }

    fn traceback(cx: &mut Cx) -> String {
        cx.call_private_for_text(Private::DESCRIBE_BREAK, ()).unwrap_or_default()
    }

    fn after_timeout(&mut self) {
        // Many more handlers may time out in this step, and clients must not take the server for dead.
        self.network.keep_alive();
    }

    fn before_line(cx: &mut Cx, line: Line) -> Option<&'static str> {
        (cx.debugger_hooks?.before_line)(cx, line)
    }

    fn wake(cx: &mut Cx) {
        cx.debugger_hooks.into_iter().for_each(|hooks| (hooks.wake)(cx));
    }
}

impl Push<State> for Id {
    #[inline]
    fn push_onto(self, cx: &mut Cx) {
        cx.push_object(self);
    }
}
