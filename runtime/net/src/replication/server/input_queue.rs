//! A jitter buffer for an owner's inputs. It runs them at an even pace, and no faster than time passes.

use std::collections::VecDeque;

use crate::ReadError;
use crate::replication::messages::{Input, InputReader};
use crate::replication::{Schema, Tick};

/// Beyond this many waiting inputs, the oldest are dropped.
const MAX_WAITING: usize = 32;
/// An honest client's clock may be this much faster than ours.
const INPUTS_PER_STEP: f32 = 1.01;
/// How many steps' worth of inputs a client that has been held up may make up for.
const MAX_CREDIT: f32 = 16.0;
/// Inputs that have been left over for this many steps only add delay, so they are run as well.
const MAX_STEPS_WITH_SPARE: u32 = 30;
/// With more inputs than this left over, an extra one is run at once.
const MAX_SPARE: usize = 8;
/// A body moves on in a step that has no input, or two, and its owner is then corrected. So this many of its inputs
/// wait, which covers jitter and three lost datagrams in a row. A few more are left alone.
const BODY_RESERVE: usize = 3;
const BODY_SLACK: usize = 2;
/// After this many steps with no input, the owner has stopped steering, and the reserve is filled again.
const PAUSE_STEPS: u64 = 8;

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Input>,
    /// The number of the last input that has been run, when that was, and the steps since then.
    last_run: u64,
    pub ran: Tick,
    idle_steps: u64,
    /// `last_run` and `idle_steps` when the last snapshot was taken.
    pub reported: u64,
    pub reported_idle_steps: u64,
    credit: f32,
    /// Further credit, for the steps that the server itself has missed.
    stall_credit: f32,
    /// The steps for which the reserve has been filling.
    filling_steps: usize,
    /// For how many steps in a row inputs have been left over, and the fewest that were.
    steps_with_spare: u32,
    least_spare: usize,
}

impl InputQueue {
    pub fn accept(&mut self, reader: InputReader, schema: &Schema) -> Result<(), ReadError> {
        let newest = self.waiting.back().map_or(self.last_run, |input| input.number);
        self.waiting.extend(reader.inputs(&schema.input, newest)?);
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn report(&mut self) {
        (self.reported, self.reported_idle_steps) = (self.last_run, self.idle_steps);
    }

    /// Lets the owner make up for steps that the server has missed.
    pub fn add_stall_credit(&mut self, steps: f32) {
        self.stall_credit = (self.stall_credit + steps).min(MAX_WAITING as f32);
    }

    /// Returns the inputs for one step: usually one, so that a few wait in case of jitter, and more if too many wait.
    pub fn step(&mut self, tick: Tick, has_body: bool) -> impl Iterator<Item = Input> {
        self.credit = (self.credit + INPUTS_PER_STEP).min(MAX_CREDIT);
        let repaid = self.stall_credit.min(MAX_CREDIT - self.credit);
        (self.credit, self.stall_credit) = (self.credit + repaid, self.stall_credit - repaid);
        let (reserve, slack) = if has_body { (BODY_RESERVE, BODY_SLACK) } else { (0, 0) };
        let is_starting = self.last_run == 0 || self.idle_steps >= PAUSE_STEPS;
        let is_filling = is_starting && (1..=reserve).contains(&self.waiting.len()) && self.filling_steps < reserve;
        self.filling_steps = if is_filling { self.filling_steps + 1 } else { 0 };

        let (spare, lasting) = self.count_spare(reserve, slack);
        let wanted = if is_filling { 0 } else { 1 + lasting.max(usize::from(spare > MAX_SPARE)) };
        let count = wanted.min(self.credit as usize).min(self.waiting.len());
        // Inputs that the client has no credit for would add permanent delay.
        if lasting > 0 {
            self.waiting.drain(..wanted - count);
        }
        self.credit -= count as f32;
        self.idle_steps += 1;
        if count > 0 {
            (self.last_run, self.ran, self.idle_steps) = (self.waiting[count - 1].number, tick, 0);
        }
        self.waiting.drain(..count)
    }

    /// Returns how many inputs are left over, and how many of those have been for too long.
    fn count_spare(&mut self, reserve: usize, slack: usize) -> (usize, usize) {
        let spare = self.waiting.len().saturating_sub(1 + reserve);
        self.least_spare = if self.steps_with_spare == 0 { spare } else { self.least_spare.min(spare) };
        self.steps_with_spare = if spare > slack { self.steps_with_spare + 1 } else { 0 };
        if self.steps_with_spare <= MAX_STEPS_WITH_SPARE {
            return (spare, 0);
        }
        self.steps_with_spare = 0;
        (spare, self.least_spare)
    }
}
