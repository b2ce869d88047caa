//! All that scripts read from the world outside other than through the input queue: clocks, chance and files.

use std::time::Instant;

use moai_assets::Vfs;

use crate::bind::{Cx, Fallible, Message, Warning};

/// Each reading moves a virtual clock on by this much, so that a script that polls it for a deadline gets there.
const VIRTUAL_READING_SECONDS: f64 = 1e-6;

#[derive(Default)]
pub(crate) struct Outside {
    pub(crate) vfs: Vfs,
    pub(crate) random: fastrand::Rng,
    /// When the real clock began; `None` makes the clock virtual.
    epoch: Option<Instant>,
    virtual_seconds: f64,
}

impl Outside {
    pub(crate) fn new(virtual_time: bool, seed: Option<u64>) -> Self {
        let random = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        Self { random, epoch: (!virtual_time).then(Instant::now), ..Self::default() }
    }

    /// Seconds since the runtime started.
    pub(crate) fn now(&mut self) -> f64 {
        self.virtual_seconds += VIRTUAL_READING_SECONDS;
        self.epoch.map_or(self.virtual_seconds, |epoch| epoch.elapsed().as_secs_f64())
    }

    pub(crate) fn hardware_address(&self) -> String {
        mac_address::get_mac_address().ok().flatten().unwrap_or_default().to_string()
    }

    pub(crate) fn pass_virtual_time(&mut self, seconds: f64) {
        self.virtual_seconds += seconds;
    }
}

impl Cx {
    /// Finds one of the game's files, with a warning if its name is not quite right.
    pub(crate) fn locate(&mut self, name: &str) -> Fallible<Option<moai_assets::Located>> {
        let located = self.outside.vfs.locate(name);
        if let Some(located) = located.as_ref().filter(|located| located.was_misspelt) {
            self.warn(Warning::new(format!("'{name}' is really called '{}'", located.path.display())))?;
        }
        Ok(located)
    }

    pub(crate) fn read_file(&mut self, name: &str) -> Fallible<Vec<u8>> {
        let missing = || Warning::new(format!("cannot find '{name}'")).known_as(Message::FileNotFound, [name]);
        let located = self.locate(name)?.ok_or_else(missing)?;
        Ok(self.outside.vfs.read(&located).map_err(|cause| Warning::new(format!("cannot read '{name}': {cause}")))?)
    }
}
