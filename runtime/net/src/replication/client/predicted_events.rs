//! Events that a client has run ahead of the server, so that it can leave out the server's copies.

use std::collections::VecDeque;

use crate::{EntityId, Value, rpc};

const MAX_WAITING: usize = 1024;
/// The server's copy may be this many inputs late, as when a correction has put a bounce off.
const MAX_LATE_INPUTS: u64 = 15;
/// How long the copy may take, in ticks: with inputs to judge by, and without.
const MAX_WAIT: f64 = 6000.0;
const MAX_WAIT_WITHOUT_INPUTS: f64 = 1200.0;

pub struct PredictedEvent {
    pub entity: EntityId,
    pub event: (usize, Vec<u8>),
    /// The client's last input, unless the server had confirmed that already.
    pub input: Option<u64>,
    pub playhead: f64,
}

#[derive(Default)]
pub struct PredictedEvents(VecDeque<PredictedEvent>);

impl PredictedEvents {
    pub fn add(&mut self, event: PredictedEvent) {
        if self.0.len() == MAX_WAITING {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    /// Returns whether the client has run one of the server's events already. Numbers among the arguments may differ,
    /// as a predicted position does.
    pub fn take_match(&mut self, entity: EntityId, (event, arguments): &(usize, Vec<u8>)) -> bool {
        let candidates = || self.0.iter().enumerate().filter(|(_, it)| it.entity == entity && it.event.0 == *event);
        let found = candidates()
            .find(|(_, it)| it.event.1 == *arguments)
            .or_else(|| candidates().find(|(_, it)| without_numbers(&it.event.1) == without_numbers(arguments)));
        found.map(|(place, _)| place).and_then(|place| self.0.remove(place)).is_some()
    }

    /// Forgets the events that the server has not had.
    pub fn expire(&mut self, confirmed_input: u64, playhead: f64) {
        self.0.retain(|predicted| match predicted.input {
            Some(input) => confirmed_input <= input + MAX_LATE_INPUTS && playhead < predicted.playhead + MAX_WAIT,
            None => playhead < predicted.playhead + MAX_WAIT_WITHOUT_INPUTS,
        });
    }
}

/// Decodes an event's arguments, with 0 for each number.
fn without_numbers(arguments: &[u8]) -> Vec<Value> {
    fn clear(value: &mut Value) {
        match value {
            Value::Number(number) => *number = 0.0,
            Value::Table(entries) => entries.iter_mut().for_each(|(_, value)| clear(value)),
            _ => {}
        }
    }
    let mut values = rpc::decode(arguments).unwrap_or_default();
    values.iter_mut().for_each(clear);
    values
}
