//! Names the moments of a run, so that a replay can stop at the same ones, and remembers which line came before which.

use std::cmp::Ordering;

use moai_vm::Line;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Threads are never known to have ended, so all are forgotten beyond this many.
const MAX_THREADS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// The top level of the scripts is step 0. Drawing counts as part of the preceding step.
    pub step: u64,
    /// The step's uncaught errors so far, and the end of a recording. These are counted even while lines are not.
    events: u64,
    /// The lines that have begun since the last of those, or since the step's start.
    lines: u64,
    /// The line's number in its file, or 0. A replay that finds another number has diverged.
    pub line: u32,
}

impl Moment {
    pub const FIRST: Self = Self { step: 0, events: 0, lines: 1, line: 0 };

    pub fn order(self, other: Self) -> Ordering {
        (self.step, self.events, self.lines).cmp(&(other.step, other.events, other.lines))
    }
}

/// A moment at which the game may stop.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Position {
    pub moment: Moment,
    /// Where a step back leads, if lines have been followed since then.
    pub previous: Option<Moment>,
    /// The game has been interrupted some unknown number of lines after `moment`.
    pub is_approximate: bool,
}

#[derive(Default)]
pub(crate) struct Timeline {
    pub(crate) has_begun: bool,
    pub(crate) step: u64,
    /// As in a [`Moment`], or `None` if some have not been followed.
    lines: Option<u64>,
    events: u64,
    last_line: Option<Moment>,
    /// The last line at which a breakpoint would have stopped.
    pub(crate) last_hit: Option<Moment>,
    /// For each thread, the base and the last line of each call that is under way.
    calls: FxHashMap<usize, Vec<(usize, Moment)>>,
    /// The scripts have been patched in this run, so a replay runs other code than the game did.
    pub(crate) is_patched: bool,
}

impl Timeline {
    fn position(&self, line: u32, previous: Option<Moment>) -> Position {
        let moment = Moment { step: self.step, events: self.events, lines: self.lines.unwrap_or(0), line };
        Position { moment, previous, is_approximate: false }
    }

    /// Starts to count the present step.
    pub(crate) fn begin_step(&mut self, follows_lines: bool) -> Position {
        if self.calls.len() > MAX_THREADS {
            self.stop_counting();
        }
        (self.events, self.lines) = (0, Some(0));
        let position = self.position(0, self.last_line);
        if !follows_lines {
            self.stop_counting();
        }
        position
    }

    pub(crate) fn is_counting(&self) -> bool {
        self.lines.is_some()
    }

    /// Call it only at the start of a step, or right after an event.
    pub(crate) fn start_counting(&mut self) {
        self.lines = Some(0);
    }

    pub(crate) fn stop_counting(&mut self) {
        (self.lines, self.last_line) = (None, None);
        self.calls.clear();
    }

    pub(crate) fn note_event(&mut self) -> Position {
        (self.events, self.lines) = (self.events + 1, self.lines.and(Some(0)));
        self.position(0, self.last_line)
    }

    /// The line before is the last of the same call, or for a call's first line, the caller's.
    pub(crate) fn note_line(&mut self, line: Line) -> Position {
        let Some(count) = &mut self.lines else { return Position { is_approximate: true, ..self.position(0, None) } };
        *count += 1;
        let moment = self.position(line.number, None).moment;
        let calls = self.calls.entry(line.thread).or_default();
        while calls.pop_if(|(base, _)| *base > line.base || (line.is_entry && *base == line.base)).is_some() {}
        let previous = calls.last().map(|&(_, moment)| moment).or(self.last_line.filter(|_| line.is_entry));
        calls.pop_if(|(base, _)| *base == line.base);
        calls.push((line.base, moment));
        self.last_line = Some(moment);
        self.position(line.number, previous)
    }
}
