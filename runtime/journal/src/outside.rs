//! All that scripts read from the world outside other than through the input queue: clocks, random numbers and files.

use std::time::{Duration, Instant, SystemTime};

use moai_assets::Vfs;
use moai_data::Sfmt;

use crate::files::Files;
use crate::{Clock, Journal, Source};

/// Each reading moves a virtual clock on by this much, so that a script that polls it for a deadline gets there.
const VIRTUAL_READING_SECONDS: f64 = 1e-6;
/// The date at which a virtual clock begins, in seconds since 1970.
const VIRTUAL_UNIX_TIME: f64 = 1e9;

/// What a run begins with.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub files: Vfs,
    /// The clock moves with the steps, and not with real time.
    pub virtual_time: bool,
    /// With none, each run gets other random numbers.
    pub seed: Option<u64>,
}

#[derive(Default)]
pub struct Outside {
    pub vfs: Vfs,
    pub random: fastrand::Rng,
    /// `MOAIMath`'s generator, once it has a seed.
    pub twister: Option<Sfmt>,
    pub journal: Journal,
    pub(crate) files: Files,
    /// When the real clock began; `None` makes the clock virtual.
    epoch: Option<Instant>,
    virtual_seconds: f64,
}

impl Outside {
    /// For a run that has no journal.
    pub fn new(setup: &Setup) -> Self {
        let random = setup.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        Self { vfs: setup.files.clone(), random, epoch: (!setup.virtual_time).then(Instant::now), ..Self::default() }
    }

    /// Seconds since the runtime started.
    pub fn now(&mut self) -> f64 {
        self.virtual_seconds += VIRTUAL_READING_SECONDS;
        if self.is_virtual() { self.virtual_seconds } else { self.journal.clock(Clock::Device, self.real_seconds()) }
    }

    /// Like `now`, for the runtime's own use: the reading is not recorded. On a virtual clock it is 0.
    pub fn real_seconds(&self) -> f64 {
        self.epoch.map_or(0.0, |epoch| epoch.elapsed().as_secs_f64())
    }

    pub(crate) fn set_real_seconds(&mut self, seconds: f64) {
        let epoch = Duration::try_from_secs_f64(seconds).ok().and_then(|passed| Instant::now().checked_sub(passed));
        self.epoch = self.epoch.map(|old| epoch.unwrap_or(old));
    }

    pub fn is_virtual(&self) -> bool {
        self.epoch.is_none()
    }

    pub fn unix_time(&mut self) -> f64 {
        if self.is_virtual() {
            return VIRTUAL_UNIX_TIME + self.now();
        }
        self.journal.clock(Clock::Date, SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64())
    }

    pub fn sleep(&mut self, duration: Duration) {
        if self.is_virtual() {
            self.pass_virtual_time(duration.as_secs_f64());
        } else if !self.journal.skip_sleep(duration.as_secs_f64()) {
            std::thread::sleep(duration);
        }
    }

    pub fn hardware_address(&self) -> String {
        #[cfg(target_family = "wasm")]
        let ask = || String::from("00:00:00:00:00:00");
        #[cfg(not(target_family = "wasm"))]
        let ask = || mac_address::get_mac_address().ok().flatten().unwrap_or_default().to_string();
        self.journal.read(Source::Function, "MOAIEnvironment.getMACAddress", ask)
    }

    pub fn pass_virtual_time(&mut self, seconds: f64) {
        self.virtual_seconds += seconds;
    }
}
