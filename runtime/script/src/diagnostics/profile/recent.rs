//! The costliest functions of the last few seconds, for the overlay.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::function::Function;

/// How much of its weight a sample keeps at each reading. A light game has too few samples in one reading's time.
const DECAY: f32 = 0.75;
/// A function is forgotten when its weight is less than this.
const LEAST_WEIGHT: f32 = 0.1;
const ROWS: usize = 5;

#[derive(Debug)]
pub struct FunctionCost {
    pub name: String,
    /// The file and the line, for a Lua function.
    pub place: Option<(String, u32)>,
    /// Its own part of the frames' time, from 0 to 1.
    pub share: f32,
}

#[derive(Default)]
pub(crate) struct RecentCosts {
    weights: FxHashMap<Rc<Function>, f32>,
    /// It includes the samples that are in no function.
    total: f32,
}

impl RecentCosts {
    pub(crate) fn add(&mut self, innermost: Option<&Rc<Function>>, count: u32) {
        self.total += count as f32;
        if let Some(function) = innermost {
            *self.weights.entry(Rc::clone(function)).or_default() += count as f32;
        }
    }

    /// Returns the costliest functions, and lets the samples so far fade.
    pub(crate) fn take_reading(&mut self) -> Vec<FunctionCost> {
        let mut order: Vec<_> = self.weights.iter().collect();
        order.sort_by(|a, b| b.1.total_cmp(a.1).then(a.0.cmp(b.0)));
        let cost = |(function, weight): (&Rc<Function>, &f32)| FunctionCost {
            name: function.name.clone(),
            place: function.place.clone(),
            share: weight / self.total,
        };
        let costs = order.into_iter().take(ROWS).map(cost).collect();
        self.total *= DECAY;
        self.weights.values_mut().for_each(|weight| *weight *= DECAY);
        self.weights.retain(|_, weight| *weight >= LEAST_WEIGHT);
        costs
    }
}
