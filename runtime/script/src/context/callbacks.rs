//! Lets the simulation and the renderer call scripts.

use moai_net::replication::KindId;
use moai_render::{Graphics, RenderHost};
use moai_sim::geometry::Rect;
use moai_sim::scene::deck::Deck;
use moai_sim::{Event, Host, Id, World};
use moai_vm::{Kind, Local, Warning};

use super::Cx;
use super::coroutines::{note_stop, resume_action};
use super::references::{Slot, push_held};

/// A callback that may be called thousands of times in one step.
#[derive(PartialEq)]
pub(crate) enum Caller {
    Listener(Id, Slot),
    /// The visibility callback of a kind of entity.
    Rule(KindId),
}

/// Skips `call` if the same caller has already passed the time limit in this step.
#[inline]
pub(crate) fn unless_timed_out<R>(cx: &mut Cx, caller: Caller, call: impl FnOnce(&mut Cx) -> Option<R>) -> Option<R> {
    if cx.timed_out.contains(&caller) {
        return None;
    }
    let time_stops = cx.time_stops();
    let result = call(cx);
    if cx.time_stops() != time_stops {
        cx.timed_out.push(caller);
    }
    result
}

/// Calls a function that an object holds, if it holds one, and leaves `N` results on the stack.
fn call_held<const N: usize>(
    cx: &mut Cx,
    owner: Id,
    slot: impl Into<Slot>,
    push_arguments: impl FnOnce(&mut Cx),
) -> Option<[Local; N]> {
    let slot = slot.into();
    let function = push_held(cx, owner, slot);
    if cx.kind(function) != Kind::Function {
        return None;
    }
    unless_timed_out(cx, Caller::Listener(owner, slot), |cx| cx.call(function, push_arguments))
}

/// Calls a function that an object holds, for its effect.
pub(crate) fn fire(cx: &mut Cx, owner: Id, slot: impl Into<Slot>, push_arguments: impl FnOnce(&mut Cx)) {
    cx.scope(|cx| _ = call_held::<0>(cx, owner, slot, push_arguments));
}

/// Calls a script deck's callback that returns a rectangle.
pub(crate) fn ask_for_rect(cx: &mut Cx, deck: Id, event: Event, index: Option<u32>) -> Option<Rect> {
    cx.scope(|cx| {
        let corners: [_; 4] = call_held(cx, deck, event, |cx| index.into_iter().for_each(|index| _ = cx.push(index)))?;
        let [x0, y0, x1, y1] = corners.map(|value| cx.number(value).unwrap_or(0.0) as f32);
        Some(Rect::new(x0, y0, x1, y1))
    })
}

/// Wraps a context for the functions of the simulation and the renderer, which may call scripts.
pub(crate) struct Callbacks<'a>(pub(crate) &'a mut Cx);

impl Host for Callbacks<'_> {
    #[inline]
    fn world(&mut self) -> &mut World {
        &mut self.0.world
    }

    fn notify(&mut self, source: Id, event: Event, args: &[f64]) {
        if event == Event::STOP {
            note_stop(self.0, source);
        }
        if !self.0.world.listens(source, event) {
            return;
        }
        // Every listener gets its object first, except for a deck's callbacks.
        let passes_source = self.0.world.get::<Deck>(source).is_none();
        if !passes_source && self.0.skips_draw_callbacks {
            return;
        }
        fire(self.0, source, event, |cx| {
            if passes_source {
                cx.push(source);
            }
            for &number in args {
                cx.push(number);
            }
        });
    }

    fn resume(&mut self, coroutine: Id, dt: f32) {
        resume_action(self.0, coroutine, dt);
    }

    fn collide(&mut self, phase: u32, fixture: Id, other: Id, arbiter: Id) {
        fire(self.0, fixture, Event::CALLBACK, |cx| {
            cx.push(phase);
            [fixture, other, arbiter].into_iter().for_each(|object| _ = cx.push(object));
        });
    }

    fn complain(&mut self, text: &str) {
        self.0.log.warn_or_fail("", &Warning::new(text));
    }

    fn warn(&mut self, text: &str) {
        self.0.log.warn("", &Warning::new(text));
    }

    fn deck_rect(&mut self, deck: Id, index: u32) -> Option<Rect> {
        ask_for_rect(self.0, deck, Event::DECK_RECT, Some(index))
    }
}

impl RenderHost for Callbacks<'_> {
    fn scene(&mut self) -> (&World, &mut Graphics) {
        let state = &mut **self.0;
        (&state.world, &mut state.graphics)
    }
}
