//! Groups of sounds that share a volume and effects.

use std::cell::Cell;
use std::rc::Rc;

use crate::{MAX_VOLUME, clamp};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BusSettings {
    pub volume: f32,
    /// The cutoff of the low-pass filter, in hertz.
    pub low_pass: f32,
    /// How much reverb is added, from 0 to 1.
    pub reverb: f32,
    /// How long the reverb lasts, from 0 to 1.
    pub room_size: f32,
    /// How much sooner the reverb's high notes fade, from 0 to 1.
    pub damping: f32,
    pub is_paused: bool,
}

impl BusSettings {
    /// The cutoff at which the filter is off.
    pub const UNFILTERED: f32 = 20_000.0;
    const MIN_CUTOFF: f32 = 20.0;
}

impl Default for BusSettings {
    fn default() -> Self {
        Self { volume: 1.0, low_pass: Self::UNFILTERED, reverb: 0.0, room_size: 0.5, damping: 0.5, is_paused: false }
    }
}

/// A handle to a bus. The default is the master bus, which all other buses go into.
#[derive(Clone, Default)]
pub struct Bus {
    pub(crate) number: usize,
    settings: Rc<Cell<BusSettings>>,
}

impl Bus {
    pub(crate) const MASTER: usize = 0;

    pub(crate) fn new(number: usize) -> Self {
        Self { number, settings: Rc::default() }
    }

    pub fn settings(&self) -> BusSettings {
        self.settings.get()
    }

    /// Changes the settings, and keeps each within its range.
    pub fn edit(&self, change: impl FnOnce(&mut BusSettings)) {
        let mut new = self.settings();
        change(&mut new);
        new.volume = clamp(new.volume, 0.0, MAX_VOLUME);
        new.low_pass = clamp(new.low_pass, BusSettings::MIN_CUTOFF, BusSettings::UNFILTERED);
        for share in [&mut new.reverb, &mut new.room_size, &mut new.damping] {
            *share = clamp(*share, 0.0, 1.0);
        }
        self.settings.set(new);
    }
}
