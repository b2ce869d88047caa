use crate::controls::Notice;
use crate::geometry::Rect;
use crate::input_event::InputEvent;
use crate::{Id, World};

/// The interface through which the simulation calls scripts.
///
/// A script may change anything, so every call takes the whole host: the borrow checker then makes sure that no
/// reference into the world outlives one, and callers look their objects up again afterwards.
pub trait Host {
    fn world(&mut self) -> &mut World;

    /// Calls `source`'s listener for `event`.
    fn notify(&mut self, source: Id, event: Event, args: &[f64]);

    /// Runs a coroutine action up to its next yield.
    fn resume(&mut self, coroutine: Id, dt: f32);

    /// Calls a fixture's collision handler.
    fn collide(&mut self, phase: u32, fixture: Id, other: Id, arbiter: Id);

    /// Logs a warning that belongs to no particular line of a script.
    fn complain(&mut self, text: &str);

    /// Logs a warning that `--strict` does not make an error, because a player's text can be its cause.
    fn warn(&mut self, text: &str) {
        self.complain(text);
    }

    /// Asks a script deck for the rectangle of one item.
    fn deck_rect(&mut self, deck: Id, index: u32) -> Option<Rect>;
}

/// The further callbacks that [`step`](crate::step) needs.
pub trait StepHost {
    fn host(&mut self) -> &mut dyn Host;

    /// Reports an input event, after the sensors have been updated from it.
    fn input(&mut self, event: &InputEvent);

    /// Reports what has been recognised in the input events, such as a gesture.
    fn notice(&mut self, _notice: Notice) {}

    /// Called at the end of each phase of a step, so that the host can time it.
    fn end_phase(&mut self, _phase: Phase) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Input,
    Actions,
    Nodes,
}

impl dyn Host + '_ {
    /// Calls `source`'s listener for `event`, if it has one.
    #[inline]
    pub fn emit(&mut self, source: Id, event: Event, args: &[f64]) {
        if self.world().listens(source, event) {
            self.notify(source, event, args);
        }
    }
}

/// Something that an object can have a listener for. Numbers below 8 are Moai's `EVENT_` constants; the rest
/// stand for callbacks that are set by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event(pub u8);

impl Event {
    pub const UPDATE: Self = Self(0);
    pub const STOP: Self = Self(1);
    pub const KEYFRAME: Self = Self(2);
    pub const LOOP: Self = Self(3);
    pub const BEGIN_SPAN: Self = Self(4);
    pub const END_SPAN: Self = Self(5);

    pub const FIRST_CALLBACK: u8 = 8;
    /// What an object's `setCallback` sets.
    pub const CALLBACK: Self = Self(8);
    pub const DECK_RECT: Self = Self(9);
    pub const DECK_TOTAL_RECT: Self = Self(10);

    pub(crate) fn bit(self) -> u16 {
        1 << self.0
    }
}
