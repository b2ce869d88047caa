//! Which of a client's physics steps a snapshot stands for. The client replays the steps after that one.

use crate::replication::{TICKS_PER_SECOND, Tick};

/// The most steps that are replayed.
pub const MAX_LEAD: u64 = 120;
/// A client that has sent no input runs just far enough ahead to ride out jitter.
const FIRST_LEAD: u64 = 4;
/// Without inputs, nothing ties the two clocks together. So a lead that strays by more steps than this is pulled back.
const MAX_DRIFT: u64 = 8;

#[derive(Default)]
pub struct Timeline {
    /// A snapshot, and the number of steps that the client had taken when it was in the same state.
    anchor: Option<(Tick, u64)>,
    /// How far ahead the client was when an input last set the anchor. It is `None` just after that has happened.
    usual_lead: Option<u64>,
}

impl Timeline {
    /// Takes a snapshot whose step is known, because it has confirmed an input.
    pub fn anchor(&mut self, tick: Tick, step: u64) {
        (self.anchor, self.usual_lead) = (Some((tick, step)), None);
    }

    /// Returns how many steps the client is ahead of a snapshot. `oldest_input` is the step of the first input that the
    /// server has yet to run.
    pub fn lead(&mut self, tick: Tick, present: u64, step_seconds: f64, oldest_input: Option<u64>) -> u64 {
        let expected = self.anchor.map_or(FIRST_LEAD, |(then, step)| {
            let steps = (tick.saturating_sub(then) as f64 / TICKS_PER_SECOND / step_seconds).round();
            present.saturating_sub(step.saturating_add(steps as u64))
        });
        let usual = *self.usual_lead.get_or_insert(expected);
        let lead = match oldest_input {
            Some(step) => expected.max(present.saturating_sub(step)),
            None => expected.clamp(usual.saturating_sub(MAX_DRIFT), usual.saturating_add(MAX_DRIFT)),
        };
        let lead = lead.min(MAX_LEAD).min(present);
        self.anchor = Some((tick, present - lead));
        lead
    }
}
