//! Tells collision handlers of contacts.

use std::cell::Cell;

use glam::Vec2;
use moai_sim::{Host, Id, Part};

use crate::error::{Error, Result};
use crate::solver::FixtureState;
use crate::units::Unit;
use crate::{Fixture, Live};

/// The phases of a contact, as bits.
pub mod phase {
    pub const BEGIN: u32 = 1;
    pub const END: u32 = 2;
    pub const POST_SOLVE: u32 = 4;
    pub const PRE_SOLVE: u32 = 8;
    pub const ALL: u32 = 15;
}

/// The contact that a handler was last told of.
#[derive(Default)]
pub struct Arbiter {
    pub normal: Vec2,
    pub normal_impulse: f32,
    pub tangent_impulse: f32,
    /// `None` when no handler is running.
    is_enabled: Option<bool>,
}

impl Part for Arbiter {}

impl Arbiter {
    pub fn set_enabled(&mut self, enabled: bool) -> Result {
        *self.is_enabled.as_mut().ok_or(Error::Invalid("there is no contact outside a collision handler"))? = enabled;
        Ok(())
    }
}

/// What a solver knows of a contact, in metres.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touch {
    pub(crate) normal: Vec2,
    pub(crate) normal_impulse: f32,
    pub(crate) tangent_impulse: f32,
}

/// Calls the collision handlers of one space.
pub(crate) struct Handlers {
    arbiter: Id,
    /// The phases that any handler has asked for. A solver skips the other phases at once.
    wanted: Cell<u32>,
}

impl FixtureState {
    /// Returns whether this fixture's handler is to be called in this phase of a contact with `other`.
    pub(crate) fn listens_to(&self, phase: u32, other: &Self) -> bool {
        self.phases.get() & phase != 0 && self.categories.get() & u32::from(other.filter.get().category) != 0
    }
}

impl Handlers {
    pub(crate) fn new(arbiter: Id) -> Self {
        Self { arbiter, wanted: Cell::new(0) }
    }

    pub(crate) fn want(&self, phases: u32) {
        self.wanted.set(self.wanted.get() | phases);
    }

    pub(crate) fn wants(&self, phase: u32) -> bool {
        self.wanted.get() & phase != 0
    }

    /// Calls the handlers of both fixtures, and returns whether the contact is still enabled.
    pub(crate) fn report(
        &self,
        host: &mut dyn Host,
        phase: u32,
        [a, b]: [&FixtureState; 2],
        mut is_enabled: bool,
        touch: impl Fn() -> Touch,
    ) -> bool {
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|(own, other)| own.listens_to(phase, other)) {
            let Some(fixture) = Live::<Fixture>::of(host.world(), own.id) else { continue };
            let Some(arbiter) = host.world().get_mut::<Arbiter>(self.arbiter) else { break };
            let (touch, scale) = (touch(), fixture.body.space.scale());
            *arbiter = Arbiter {
                normal: touch.normal,
                normal_impulse: scale.export(Unit::Linear, touch.normal_impulse),
                tangent_impulse: scale.export(Unit::Linear, touch.tangent_impulse),
                is_enabled: Some(is_enabled),
            };
            host.collide(phase, own.id, other.id, self.arbiter);
            let arbiter = host.world().get_mut::<Arbiter>(self.arbiter);
            if let Some(enabled) = arbiter.and_then(|arbiter| arbiter.is_enabled.take()) {
                // A handler that makes a fixture a sensor expects to pass through at once.
                is_enabled = enabled && !own.is_sensor.get() && !other.is_sensor.get();
            }
        }
        is_enabled
    }
}
