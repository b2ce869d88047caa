//! Finds the breakpoints of a line, and counts their hits.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub id: u64,
    /// Absolute, and with no links in it.
    pub path: PathBuf,
    pub line: u32,
    pub condition: Option<String>,
    pub hit_condition: Option<HitCondition>,
    pub log_message: Option<String>,
}

/// Which of a breakpoint's hits count.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum HitCondition {
    /// From the first number to the second, inclusive.
    Between(u64, u64),
    Every(u64),
}

impl FromStr for HitCondition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (operator, digits) = text.trim().split_at(text.trim().find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        match (operator.trim(), digits.parse::<u64>()) {
            ("" | "=" | "==", Ok(count)) => Ok(Self::Between(count, count)),
            (">", Ok(count)) => Ok(Self::Between(count.saturating_add(1), u64::MAX)),
            (">=", Ok(count)) => Ok(Self::Between(count, u64::MAX)),
            ("<", Ok(count)) => Ok(Self::Between(0, count.saturating_sub(1))),
            ("<=", Ok(count)) => Ok(Self::Between(0, count)),
            ("%", Ok(count @ 1..)) => Ok(Self::Every(count)),
            _ => Err("a hit count must be like 5, >= 5, < 5 or % 5"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    by_line: FxHashMap<u32, Vec<Breakpoint>>,
    /// By ID.
    hits: FxHashMap<u64, u64>,
    /// The path of each file's name.
    paths: FxHashMap<Vec<u8>, PathBuf>,
}

impl Breakpoints {
    /// A breakpoint that keeps its ID keeps its count of hits.
    pub(crate) fn replace(&mut self, all: &[Breakpoint]) {
        self.hits = all.iter().filter_map(|it| Some((it.id, *self.hits.get(&it.id)?))).collect();
        self.by_line.clear();
        all.iter().for_each(|it| self.by_line.entry(it.line).or_default().push(it.clone()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_line.is_empty()
    }

    pub(crate) fn has_any_on(&self, line: u32) -> bool {
        self.by_line.contains_key(&line)
    }

    pub(crate) fn find(&mut self, file: &[u8], line: u32, resolve: impl FnOnce() -> PathBuf) -> Vec<Breakpoint> {
        if !self.paths.contains_key(file) {
            self.paths.insert(file.into(), resolve());
        }
        let path: &Path = &self.paths[file];
        self.by_line.get(&line).into_iter().flatten().filter(|it| it.path == path).cloned().collect()
    }

    /// Counts a hit, and returns whether the breakpoint acts on it.
    pub(crate) fn count_hit(&mut self, breakpoint: &Breakpoint) -> bool {
        let hits = self.hits.entry(breakpoint.id).or_default();
        *hits += 1;
        match breakpoint.hit_condition {
            None => true,
            Some(HitCondition::Between(first, last)) => (first..=last).contains(hits),
            Some(HitCondition::Every(period)) => hits.is_multiple_of(period),
        }
    }
}
