//! A bad network on demand, for tests and `--net-sim`.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::{Duration, Instant};

/// Beyond this the link drops datagrams, as a router's full buffer does.
const MAX_IN_FLIGHT: usize = 32 * 1024;
/// A reordered datagram is held back by up to this.
const REORDER_DELAY: Duration = Duration::from_millis(50);
const MAX_SETTING: Duration = Duration::from_secs(3600);

/// One direction of a link. The default is a perfect one.
///
/// Parses from text such as `latency=75ms,jitter=10ms,loss=20%,duplicate=1%,reorder=5%,blackout=3s/30s`.
/// A time with no unit is in milliseconds, and a chance with no `%` is a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    pub latency: Duration,
    /// Up to this much is added to each datagram's latency.
    pub jitter: Duration,
    pub loss: f64,
    pub duplicate: f64,
    pub reorder: f64,
    pub blackouts: Option<Blackouts>,
}

/// Everything sent in the last `length` of each `period` is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blackouts {
    pub length: Duration,
    pub period: Duration,
}

/// Holds datagrams, of any type, until they are due. The same seed and input give the same output.
pub struct Conditioner<T> {
    /// May be changed at any time.
    pub conditions: Conditions,
    random: fastrand::Rng,
    started: Instant,
    in_flight: BTreeMap<(Instant, u64), T>,
    serial: u64,
}

impl<T: Clone> Conditioner<T> {
    pub fn new(now: Instant, conditions: Conditions, seed: u64) -> Self {
        Self { conditions, random: fastrand::Rng::with_seed(seed), started: now, in_flight: BTreeMap::new(), serial: 0 }
    }

    pub fn push(&mut self, now: Instant, datagram: T) {
        if self.is_blacked_out(now) || self.happens(self.conditions.loss) {
            return;
        }
        if self.happens(self.conditions.duplicate) {
            self.schedule(now, datagram.clone());
        }
        self.schedule(now, datagram);
    }

    /// The next datagram that has arrived by `now`.
    pub fn pop(&mut self, now: Instant) -> Option<T> {
        self.in_flight.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }

    /// When the next datagram arrives.
    pub fn next_timer(&self) -> Option<Instant> {
        self.in_flight.first_key_value().map(|(&(due, _), _)| due)
    }

    fn schedule(&mut self, now: Instant, datagram: T) {
        let mut delay = self.conditions.latency + self.conditions.jitter.mul_f64(self.random.f64());
        if self.happens(self.conditions.reorder) {
            delay += REORDER_DELAY.mul_f64(self.random.f64());
        }
        if self.in_flight.len() < MAX_IN_FLIGHT {
            self.serial += 1;
            self.in_flight.insert((now + delay, self.serial), datagram);
        }
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.random.f64() < chance
    }

    fn is_blacked_out(&self, now: Instant) -> bool {
        self.conditions.blackouts.is_some_and(|Blackouts { length, period }| {
            let phase = (now - self.started).as_nanos().checked_rem(period.as_nanos());
            phase.is_some_and(|phase| phase >= period.saturating_sub(length).as_nanos())
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad link setting \"{setting}\": expected {expected}")]
pub struct ConditionsError {
    setting: String,
    expected: &'static str,
}

impl FromStr for Conditions {
    type Err = ConditionsError;

    fn from_str(text: &str) -> Result<Self, ConditionsError> {
        let mut conditions = Self::default();
        for setting in text.split(',').map(str::trim) {
            conditions.apply(setting).map_err(|expected| ConditionsError { setting: setting.to_owned(), expected })?;
        }
        Ok(conditions)
    }
}

impl Conditions {
    fn apply(&mut self, setting: &str) -> Result<(), &'static str> {
        const TIME: &str = "a time of at most an hour, such as 75ms or 1.5s";
        const CHANCE: &str = "a chance such as 20% or 0.2";
        match setting.split_once('=') {
            Some(("latency", value)) => self.latency = parse_time(value).ok_or(TIME)?,
            Some(("jitter", value)) => self.jitter = parse_time(value).ok_or(TIME)?,
            Some(("loss", value)) => self.loss = parse_chance(value).ok_or(CHANCE)?,
            Some(("duplicate", value)) => self.duplicate = parse_chance(value).ok_or(CHANCE)?,
            Some(("reorder", value)) => self.reorder = parse_chance(value).ok_or(CHANCE)?,
            Some(("blackout", value)) => {
                self.blackouts = Some(parse_blackouts(value).ok_or("a length and a longer period, such as 3s/30s")?);
            }
            _ => return Err("latency=, jitter=, loss=, duplicate=, reorder= or blackout="),
        }
        Ok(())
    }
}

fn parse_time(text: &str) -> Option<Duration> {
    let seconds = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
        (None, Some(seconds)) => seconds.parse().ok()?,
        (milliseconds, _) => milliseconds.unwrap_or(text).parse::<f64>().ok()? / 1000.0,
    };
    Duration::try_from_secs_f64(seconds).ok().filter(|time| *time <= MAX_SETTING)
}

fn parse_chance(text: &str) -> Option<f64> {
    let chance = match text.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>().ok()? / 100.0,
        None => text.parse().ok()?,
    };
    (0.0..=1.0).contains(&chance).then_some(chance)
}

fn parse_blackouts(text: &str) -> Option<Blackouts> {
    let (length, period) = text.split_once('/')?;
    let (length, period) = (parse_time(length)?, parse_time(period)?);
    (length < period).then_some(Blackouts { length, period })
}
