//! All of a game's sounds together.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::rc::{Rc, Weak};

use moai_assets::SharedFile;

use crate::sound::Playback;
use crate::{Bus, BusSettings, Clip, Error, Format, Output, clamp};

pub struct System {
    /// The sounds that are playing, or can still be heard.
    pub(crate) playbacks: Vec<Rc<RefCell<Playback>>>,
    /// Clips that are in use, by a hash of their file. Games often load one file into many sounds.
    clips: HashMap<u64, Weak<Clip>>,
    hasher: RandomState,
    buses: Vec<Bus>,
    /// The most sounds that are heard at once. The others keep time in silence.
    pub voice_limit: usize,
    volume: f32,
    nominal_rate: u32,
    /// Whether the game has shown that it wants a device.
    pub is_in_use: bool,
    /// The host has stopped the game for now, so every voice waits where it is.
    pub is_held: bool,
}

impl Default for System {
    fn default() -> Self {
        Self {
            playbacks: Vec::new(),
            clips: HashMap::new(),
            hasher: RandomState::new(),
            buses: vec![Bus::default()],
            voice_limit: Self::DEFAULT_VOICE_LIMIT,
            volume: 1.0,
            nominal_rate: Self::DEFAULT_RATE,
            is_in_use: false,
            is_held: false,
        }
    }
}

impl System {
    pub const DEFAULT_RATE: u32 = 44_100;
    pub const DEFAULT_VOICE_LIMIT: usize = 256;
    pub const MAX_BUSES: usize = 64;

    /// Makes a clip of a file, which is decoded now if it is short and `preload` is set, and otherwise as it plays.
    /// Also returns what is wrong with a file of which only a part can be played.
    pub fn load(&mut self, file: Vec<u8>, preload: bool) -> Result<(Rc<Clip>, Option<Error>), Error> {
        self.load_or_stream(file, preload, || None)
    }

    /// Like [`load`](Self::load), but a large file is not kept in memory if `reopen` can open it.
    pub fn load_or_stream(
        &mut self,
        file: Vec<u8>,
        preload: bool,
        reopen: impl FnOnce() -> Option<SharedFile>,
    ) -> Result<(Rc<Clip>, Option<Error>), Error> {
        let key = self.hasher.hash_one((&file, preload));
        if let Some(clip) = self.clips.get(&key).and_then(Weak::upgrade) {
            return Ok((clip, None));
        }
        let (clip, damage) = Clip::load(file, preload, reopen)?;
        let clip = Rc::new(clip);
        // A damaged file is not shared, so that each load of it warns.
        if damage.is_none() {
            self.clips.retain(|_, clip| clip.strong_count() > 0);
            self.clips.insert(key, Rc::downgrade(&clip));
        }
        Ok((clip, damage))
    }

    pub fn master_bus(&self) -> Bus {
        self.buses[Bus::MASTER].clone()
    }

    /// Returns `None` if there are too many buses.
    pub fn add_bus(&mut self) -> Option<Bus> {
        let bus = Some(Bus::new(self.buses.len())).filter(|bus| bus.number < Self::MAX_BUSES)?;
        self.buses.push(bus.clone());
        Some(bus)
    }

    pub fn volume(&self) -> f32 {
        self.volume
    }

    pub fn set_volume(&mut self, volume: f32) {
        self.volume = clamp(volume, 0.0, 1.0);
    }

    /// The sample rate that the game has asked for. Mixing is at the device's own rate, which scripts must not see.
    pub fn nominal_rate(&self) -> u32 {
        self.nominal_rate
    }

    pub fn set_nominal_rate(&mut self, rate: u32) -> Result<(), Error> {
        self.nominal_rate = Format::new(1, rate)?.rate;
        Ok(())
    }

    /// Moves every playhead on by a step of the simulation.
    pub fn advance(&mut self, seconds: f64) {
        self.playbacks.retain(|playback| {
            let mut playback = playback.borrow_mut();
            let bus = bus_of(&self.buses, &playback);
            playback.advance(seconds, &bus)
        });
    }

    /// Silences all sounds, those that the game has let go of included.
    pub fn stop_all(&mut self) {
        self.playbacks.iter().for_each(|playback| playback.borrow_mut().stop());
    }

    /// Fades out the sounds of a bus, which for the master bus is all of them.
    pub fn fade_out_bus(&self, bus: &Bus, seconds: f32) {
        let playbacks = self.playbacks.iter().map(|playback| playback.borrow_mut());
        playbacks
            .filter(|playback| [Bus::MASTER, playback.bus].contains(&bus.number))
            .for_each(|mut playback| playback.fade_out(seconds));
    }

    /// Makes sounds that have no voice yet start at their playheads, and not at their beginnings.
    pub fn skip_pending_starts(&mut self) {
        self.playbacks.iter().for_each(|playback| playback.borrow_mut().restart_voice());
    }

    /// Starts and updates the mixer's voices to match the sounds.
    pub fn send(&mut self, output: &Output) {
        output.update_buses(&self.buses);
        let is_dropped = self.least_audible();
        for (number, playback) in self.playbacks.iter().enumerate() {
            let mut playback = playback.borrow_mut();
            let is_held = self.is_held || bus_of(&self.buses, &playback).is_paused;
            if is_dropped.get(number) == Some(&true) {
                playback.drop_voice()
            } else {
                playback.send(output, self.volume, is_held)
            }
        }
    }

    /// Returns whether each playback is beyond the limit on voices, or an empty list if none is. In a tie, the older
    /// goes.
    fn least_audible(&self) -> Vec<bool> {
        if self.playbacks.len() <= self.voice_limit {
            return Vec::new();
        }
        let ranks =
            self.playbacks.iter().map(|playback| playback.borrow().rank(&bus_of(&self.buses, &playback.borrow())));
        let mut ranked: Vec<_> = ranks.enumerate().filter_map(|(number, rank)| Some((rank?, number))).collect();
        let (mut is_dropped, excess) =
            (vec![false; self.playbacks.len()], ranked.len().saturating_sub(self.voice_limit));
        if excess > 0 {
            ranked.select_nth_unstable(excess - 1);
            ranked[..excess].iter().for_each(|&(_, number)| is_dropped[number] = true);
        }
        is_dropped
    }
}

/// The settings of a playback's bus. A pause of the master bus applies to all buses.
fn bus_of(buses: &[Bus], playback: &Playback) -> BusSettings {
    let (own, master) = (buses[playback.bus].settings(), buses[Bus::MASTER].settings());
    let volume = if playback.bus == Bus::MASTER { 1.0 } else { own.volume };
    BusSettings { volume, is_paused: own.is_paused || master.is_paused, ..own }
}
