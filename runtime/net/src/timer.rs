//! Deadlines, where `None` is never.

use std::time::{Duration, Instant};

/// A zero timeout never expires, nor does one too long to represent.
pub fn deadline(start: Instant, timeout: Duration) -> Option<Instant> {
    start.checked_add(timeout).filter(|_| !timeout.is_zero())
}

pub fn is_due(deadline: Option<Instant>, now: Instant) -> bool {
    deadline.is_some_and(|deadline| deadline <= now)
}

pub fn earliest(deadlines: impl IntoIterator<Item = Option<Instant>>) -> Option<Instant> {
    deadlines.into_iter().flatten().min()
}
