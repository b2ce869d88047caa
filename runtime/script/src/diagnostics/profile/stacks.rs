//! Counts the samples of each stack. The order of the samples is not kept, so a long run needs no more memory.

use std::fmt::Write;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::function::Function;

/// With 128 calls in each, this many stacks take 26 MB.
const MAX_STACKS: usize = 50_000;
/// A game that keeps loading new code has no end of functions.
const MAX_FUNCTIONS: usize = 20_000;
const SUMMARY_ROWS: usize = 10;

#[derive(Default)]
pub(crate) struct Stacks {
    pub(super) functions: Vec<Rc<Function>>,
    positions: FxHashMap<Rc<Function>, u32>,
    /// A stack lists positions in `functions`, the outermost first.
    pub(super) counts: FxHashMap<Box<[u32]>, u64>,
    pub(super) samples: u64,
    /// The time that the samples stand for.
    pub(crate) time: Duration,
}

impl Stacks {
    /// `calls` has the outermost first. Once there are too many stacks, a new one keeps only its innermost call.
    pub(crate) fn add(&mut self, phase: &str, calls: &[Rc<Function>], count: u32) {
        let mut stack = vec![self.position_of_label(phase)];
        stack.extend(calls.iter().map(|function| self.position_of(function)));
        if self.counts.len() >= MAX_STACKS && stack.len() > 2 && !self.counts.contains_key(&*stack) {
            stack = vec![stack[0], self.position_of_label("other callers"), stack[stack.len() - 1]];
        }
        *self.counts.entry(stack.into()).or_default() += u64::from(count);
        self.samples += u64::from(count);
    }

    fn position_of(&mut self, function: &Rc<Function>) -> u32 {
        match self.positions.get(function) {
            Some(&position) => position,
            None if self.functions.len() >= MAX_FUNCTIONS => self.position_of_label("other functions"),
            None => self.insert(Rc::clone(function)),
        }
    }

    fn position_of_label(&mut self, label: &str) -> u32 {
        let function = Function::native(format!("[{label}]"));
        self.positions.get(&function).copied().unwrap_or_else(|| self.insert(Rc::new(function)))
    }

    fn insert(&mut self, function: Rc<Function>) -> u32 {
        let position = self.functions.len() as u32;
        self.positions.insert(Rc::clone(&function), position);
        self.functions.push(function);
        position
    }

    /// Says how much was sampled, such as "4012 samples in 4.05 s of work".
    pub(crate) fn extent(&self) -> String {
        format!("{} samples in {:.2} s of work", self.samples, self.time.as_secs_f64())
    }

    /// A table of the costliest functions. Each line begins with a line break.
    pub(crate) fn summary(&self) -> String {
        let (mut own, mut total) = (vec![0; self.functions.len()], vec![0; self.functions.len()]);
        for (stack, &count) in &self.counts {
            stack.last().into_iter().for_each(|&innermost| own[innermost as usize] += count);
            // A recursive function counts once.
            let mut distinct = stack.to_vec();
            distinct.sort_unstable();
            distinct.dedup();
            distinct.into_iter().for_each(|position| total[position as usize] += count);
        }
        let mut order: Vec<_> = (0..own.len()).filter(|&position| own[position] > 0).collect();
        order.sort_by_key(|&position| std::cmp::Reverse(own[position]));
        let mut text = if order.is_empty() { String::new() } else { "\n    self   total  function".to_owned() };
        for position in order.into_iter().take(SUMMARY_ROWS) {
            let [own, total] = [own[position], total[position]].map(|count| 100.0 * count as f64 / self.samples as f64);
            _ = write!(text, "\n  {own:5.1}%  {total:5.1}%  {}", self.functions[position]);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn function(number: usize) -> Rc<Function> {
        Rc::new(Function::native(format!("f{number}")))
    }

    #[test]
    fn a_recursive_function_counts_once_in_a_total() {
        let mut stacks = Stacks::default();
        stacks.add("actions", &[function(1), function(1), function(2)], 5);
        stacks.add("actions", &[function(1)], 3);
        stacks.add("nodes", &[], 2);
        let rows =
            "\n    self   total  function\n   50.0%   50.0%  f2\n   30.0%   80.0%  f1\n   20.0%   20.0%  [nodes]";
        assert_eq!(stacks.summary(), rows);
    }

    #[test]
    fn endless_new_stacks_lose_no_samples_and_take_no_more_room() {
        let mut stacks = Stacks::default();
        for number in 0..4 * MAX_STACKS {
            stacks.add("actions", &[function(number), function(number % 1000), function(number / 1000)], 1);
        }
        assert!(stacks.functions.len() < MAX_FUNCTIONS + 10 && stacks.counts.len() < MAX_STACKS + 1000);
        assert_eq!(stacks.counts.values().sum::<u64>(), 4 * MAX_STACKS as u64);
    }
}
