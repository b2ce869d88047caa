//! The server's time as a client knows it, and the earlier time that the client shows.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::replication::TICKS_PER_SECOND;
use crate::replication::snapshot::Header;

/// How long a late snapshot keeps the delay up.
const MEMORY: Duration = Duration::from_secs(3);
/// A first snapshot may come long after the one before, as when the server has only just defined its kinds.
const MAX_FIRST_INTERVAL: f64 = 0.1;
const MAX_JITTER: f64 = 0.25;
/// A greater error is a stall at one end, and is put right at once.
const MAX_ERROR: f64 = 0.4;
/// Smaller ones are, by running up to this much faster or slower, over about this many seconds.
const MAX_SLEW: f64 = 0.08;
const SLEW_TIME: f64 = 0.5;
/// The delay covers all but this share of the runs of lost snapshots.
const UNCOVERED: f64 = 0.005;
const LOSS_SMOOTHING: f64 = 0.02;

struct Arrival {
    at: Instant,
    /// The server's time in it, less ours, in seconds.
    offset: f64,
}

pub struct Clock {
    epoch: Instant,
    arrivals: VecDeque<Arrival>,
    /// Between snapshots, in seconds.
    interval: f64,
    loss: f64,
    /// In ticks. It follows the steps and not the wall, so motion is even however frames fall.
    pub playhead: f64,
    speed: f64,
}

impl Clock {
    pub fn new(now: Instant, first: &Header) -> Self {
        let interval = (first.interval as f64 / TICKS_PER_SECOND).min(MAX_FIRST_INTERVAL);
        let mut clock = Self { epoch: now, arrivals: VecDeque::new(), interval, loss: 0.0, playhead: 0.0, speed: 1.0 };
        clock.hear(now, first, 0);
        clock.playhead = clock.target(now) * TICKS_PER_SECOND;
        clock
    }

    /// `lost` counts the datagrams that are missing just before this one.
    pub fn hear(&mut self, now: Instant, header: &Header, lost: u64) {
        self.loss =
            (1.0 - (1.0 - self.loss) * (1.0 - LOSS_SMOOTHING).powi(lost.min(8) as i32)) * (1.0 - LOSS_SMOOTHING);
        // One long interval is a hitch on the server, which shows as jitter.
        let interval = header.interval as f64 / TICKS_PER_SECOND;
        self.interval += (interval.min(2.0 * self.interval) - self.interval) * interval.clamp(0.1, 1.0);
        let offset = header.tick as f64 / TICKS_PER_SECOND - self.local(now);
        // Of those that are read together, the earlier ones have waited for us and not for the network.
        self.arrivals.retain(|old| old.at != now && old.at + MEMORY > now && old.offset - offset < MAX_ERROR);
        self.arrivals.push_back(Arrival { at: now, offset });
    }

    pub fn advance(&mut self, seconds: f64) {
        self.playhead += seconds * self.speed * TICKS_PER_SECOND;
    }

    /// Sets the speed for the next frame's steps.
    pub fn steer(&mut self, now: Instant) {
        let error = self.target(now) - self.playhead / TICKS_PER_SECOND;
        // A playhead that has passed the snapshots has nothing to show, so it waits for them much harder.
        let overrun = (-error - self.delay()).max(0.0);
        self.speed = (1.0 + (error / SLEW_TIME).clamp(-MAX_SLEW, MAX_SLEW) - overrun / MAX_JITTER).max(0.5);
        if error.abs() > MAX_ERROR {
            (self.playhead, self.speed) = (self.playhead + error * TICKS_PER_SECOND, 1.0);
        }
    }

    /// The server's time, in seconds, in a snapshot that came now by the quickest way.
    pub fn latest(&self, now: Instant) -> f64 {
        self.local(now) + self.offsets().1
    }

    /// How far behind that the playhead aims to be, in seconds.
    pub fn delay(&self) -> f64 {
        let (least, most) = self.offsets();
        let intervals = (UNCOVERED.ln() / self.loss.ln()).clamp(2.0, 5.0);
        intervals * self.interval + (most - least).min(MAX_JITTER)
    }

    fn target(&self, now: Instant) -> f64 {
        self.latest(now) - self.delay()
    }

    fn offsets(&self) -> (f64, f64) {
        let offsets = self.arrivals.iter().map(|arrival| arrival.offset);
        offsets.fold((f64::MAX, f64::MIN), |(least, most), offset| (least.min(offset), most.max(offset)))
    }

    fn local(&self, now: Instant) -> f64 {
        now.saturating_duration_since(self.epoch).as_secs_f64()
    }
}
