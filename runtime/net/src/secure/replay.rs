//! Remembers which recent counters have been seen.

/// A datagram overtaken by this many others is refused.
const WINDOW: u64 = 1024;

#[derive(Default)]
pub struct ReplayWindow {
    /// One more than the highest counter seen.
    next: u64,
    /// A ring of bits, indexed by counter.
    seen: [u64; WINDOW as usize / 64],
}

impl ReplayWindow {
    pub fn is_fresh(&self, counter: u64) -> bool {
        let (word, bit) = locate(counter);
        counter >= self.next || (self.next - counter <= WINDOW && self.seen[word] & bit == 0)
    }

    /// Call only for an authentic datagram, or a forger could push the window ahead.
    pub fn mark(&mut self, counter: u64) {
        for skipped in self.next.max(counter.saturating_sub(WINDOW))..counter {
            let (word, bit) = locate(skipped);
            self.seen[word] &= !bit;
        }
        let (word, bit) = locate(counter);
        self.seen[word] |= bit;
        self.next = self.next.max(counter.saturating_add(1));
    }
}

fn locate(counter: u64) -> (usize, u64) {
    ((counter % WINDOW / 64) as usize, 1 << (counter % 64))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_a_set_of_every_counter_seen() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut window, mut seen) = (ReplayWindow::default(), BTreeSet::new());
        for _ in 0..100_000 {
            let highest: u64 = seen.last().copied().unwrap_or(0);
            let reach = if random.u8(..) == 0 { 3 * WINDOW } else { 20 };
            let counter = random.u64(highest.saturating_sub(WINDOW + 20)..highest + reach);
            let fresh = !seen.contains(&counter) && counter + WINDOW > highest;
            assert_eq!(window.is_fresh(counter), fresh, "{counter} after {highest}");
            if fresh {
                window.mark(counter);
                seen.insert(counter);
            }
        }
    }
}
