//! The round-trip estimate, smoothed as TCP's is.

use std::time::Duration;

pub const PING_INTERVAL: Duration = Duration::from_secs(1);

const UNMEASURED_RESEND: Duration = Duration::from_millis(300);
/// Each end may sit on a datagram for a step before it answers.
const ANSWER_DELAY: Duration = Duration::from_millis(35);
const MAX_SAMPLE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Rtt {
    smoothed: Option<Duration>,
    deviation: Duration,
}

impl Rtt {
    pub fn record(&mut self, sample: Duration) {
        let sample = sample.min(MAX_SAMPLE);
        (self.smoothed, self.deviation) = match self.smoothed {
            None => (Some(sample), sample / 4),
            Some(old) => (Some((old * 7 + sample) / 8), (self.deviation * 3 + old.abs_diff(sample)) / 4),
        };
    }

    pub fn smoothed(&self) -> Option<Duration> {
        self.smoothed
    }

    /// How long to wait for an acknowledgement.
    pub fn resend_after(&self) -> Duration {
        self.smoothed.map_or(UNMEASURED_RESEND, |smoothed| smoothed + self.deviation * 4 + ANSWER_DELAY)
    }
}
