//! An entity that runs ahead of the server, on its owner's inputs.

use std::collections::VecDeque;

use crate::replication::messages::Input;
use crate::replication::schema::Attribute;

/// Two seconds of steps. With a server that is further behind, a replay would only be a guess.
const MAX_UNCONFIRMED: usize = 128;
/// An error falls to about a third in this many seconds.
const SMOOTHING_TIME: f64 = 0.08;

#[derive(Default)]
pub struct Prediction {
    /// The inputs that the server has not yet confirmed.
    pub inputs: VecDeque<Input>,
    /// The attributes after the last input. A body's are kept by its physics, and are zeros here.
    pub values: Vec<f64>,
    /// The offset that is added to the attributes when they are shown, so that a correction does not look like a jump.
    error: Vec<f64>,
    /// The next correction is a teleport, so it should look like a jump.
    pub is_teleporting: bool,
    /// A correction is waiting to be polled.
    pub is_outdated: bool,
}

impl Prediction {
    pub fn new(shown: &[f64]) -> Self {
        Self { values: shown.to_vec(), error: vec![0.0; shown.len()], ..Self::default() }
    }

    pub fn add(&mut self, input: Input) {
        if self.inputs.len() == MAX_UNCONFIRMED {
            self.inputs.pop_front();
        }
        self.inputs.push_back(input);
    }

    /// Drops the inputs up to a number. Returns the step of the input with that number, if it was still waiting.
    pub fn confirm(&mut self, number: u64) -> Option<u64> {
        let mut confirmed = self.inputs.drain(..self.inputs.partition_point(|input| input.number <= number));
        confirmed.next_back().filter(|input| input.number == number).map(|input| input.step)
    }

    /// Takes the attributes that a replay of the inputs has given. Returns how far that has moved the entity.
    pub fn correct(&mut self, attributes: &[Attribute], values: &[f64]) -> f64 {
        let is_teleporting = std::mem::take(&mut self.is_teleporting);
        let coordinates = attributes.iter().zip(values).zip(&self.values).filter(|((it, _), _)| it.axis.is_some());
        let distance = coordinates.fold(0.0, |distance: f64, ((_, new), old)| distance.hypot(new - old));
        for (index, attribute) in attributes.iter().enumerate() {
            let error = attribute.travel(values[index], self.values[index] + self.error[index]);
            self.error[index] = if is_teleporting || !error.is_finite() { 0.0 } else { error };
        }
        self.values.copy_from_slice(values);
        if is_teleporting || !distance.is_finite() { 0.0 } else { distance }
    }

    /// Lets the error fade, and returns whether any is left.
    pub fn smooth(&mut self, attributes: &[Attribute], seconds: f64) -> bool {
        for (error, attribute) in self.error.iter_mut().zip(attributes) {
            *error *= SMOOTHING_TIME / (SMOOTHING_TIME + seconds);
            if error.abs() < attribute.precision / 16.0 {
                *error = 0.0;
            }
        }
        self.error.iter().any(|&error| error != 0.0)
    }

    pub fn pose(&self, values: &mut [f64]) {
        for ((shown, value), error) in values.iter_mut().zip(&self.values).zip(&self.error) {
            *shown = value + error;
        }
    }
}
