//! The server's time as a client knows it, and the earlier time that the client shows.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::replication::snapshot::Header;
use crate::replication::{LOSS_SMOOTHING, TICKS_PER_SECOND};

/// How long a late snapshot keeps the delay up.
const JITTER_WINDOW: Duration = Duration::from_secs(3);
/// A first snapshot may come long after the one before, as when the server has only just defined its kinds.
const MAX_FIRST_INTERVAL: f64 = 0.1;
const MAX_JITTER: f64 = 0.25;
/// A greater error, in seconds, comes from a stall at one end, and is corrected at once.
const MAX_ERROR: f64 = 0.4;
/// So many snapshots in this time, all late by this many seconds, are not jitter.
const MIN_STALL_SAMPLES: usize = 8;
const STALL_WINDOW: Duration = Duration::from_millis(400);
const MIN_STALL: f64 = 0.05;
/// Smaller errors are corrected by running up to this much faster or slower, over about `SLEW_TIME` seconds.
const MAX_SLEW: f64 = 0.08;
const SLEW_TIME: f64 = 0.5;
/// The delay covers all but this share of the runs of lost snapshots.
const UNCOVERED: f64 = 0.005;

struct Arrival {
    at: Instant,
    /// The server's time in the snapshot minus the local time, in seconds.
    offset: f64,
}

pub struct Clock {
    epoch: Instant,
    arrivals: VecDeque<Arrival>,
    /// Between snapshots, in seconds.
    interval: f64,
    pub loss: f64,
    /// The time that is shown, in ticks. It advances with the steps and not with real time, so that motion is smooth.
    pub playhead: f64,
    speed: f64,
}

impl Clock {
    pub fn new(now: Instant, first: &Header) -> Self {
        let interval = (first.interval as f64 / TICKS_PER_SECOND).min(MAX_FIRST_INTERVAL);
        let mut clock = Self { epoch: now, arrivals: VecDeque::new(), interval, loss: 0.0, playhead: 0.0, speed: 1.0 };
        clock.on_snapshot(now, first, 0);
        clock.playhead = clock.target(now) * TICKS_PER_SECOND;
        clock
    }

    /// `lost` counts the datagrams that are missing just before this one.
    pub fn on_snapshot(&mut self, now: Instant, header: &Header, lost: u64) {
        self.loss =
            (1.0 - (1.0 - self.loss) * (1.0 - LOSS_SMOOTHING).powi(lost.min(8) as i32)) * (1.0 - LOSS_SMOOTHING);
        // One long interval is a hitch on the server, which shows as jitter.
        let interval = header.interval as f64 / TICKS_PER_SECOND;
        self.interval += (interval.min(2.0 * self.interval) - self.interval) * interval.clamp(0.1, 1.0);
        let offset = header.tick as f64 / TICKS_PER_SECOND - self.local(now);
        // When several snapshots are read at once, the earlier ones were delayed by the client and not by the network.
        self.arrivals.retain(|old| old.at != now && old.at + JITTER_WINDOW > now && old.offset - offset < MAX_ERROR);
        self.arrivals.push_back(Arrival { at: now, offset });
        // If no recent snapshot has been nearly as early as an older one, the server has lost time for good.
        let older = self.arrivals.partition_point(|arrival| arrival.at + STALL_WINDOW < now);
        let recent = self.arrivals.range(older..).map(|arrival| arrival.offset).fold(f64::MIN, f64::max);
        if self.arrivals.len() - older >= MIN_STALL_SAMPLES && self.offsets().1 - recent > MIN_STALL {
            self.arrivals.drain(..older);
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.playhead += seconds * self.speed * TICKS_PER_SECOND;
    }

    /// Sets the speed for the next frame's steps.
    pub fn adjust_speed(&mut self, now: Instant) {
        let error = self.target(now) - self.playhead / TICKS_PER_SECOND;
        // A playhead that has passed the newest snapshot has nothing to show, so it slows down much more.
        let overrun = (-error - self.delay()).max(0.0);
        self.speed = (1.0 + (error / SLEW_TIME).clamp(-MAX_SLEW, MAX_SLEW) - overrun / MAX_JITTER).max(0.5);
        if error.abs() > MAX_ERROR {
            (self.playhead, self.speed) = (self.playhead + error * TICKS_PER_SECOND, 1.0);
        }
    }

    /// Returns the server's time, in seconds, in a snapshot that arrives now with the least delay.
    pub fn latest(&self, now: Instant) -> f64 {
        self.local(now) + self.offsets().1
    }

    /// Returns the interpolation delay in seconds: how far behind [`latest`](Self::latest) the playhead should be.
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
