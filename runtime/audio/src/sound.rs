//! A clip, and how it is being played.

use std::cell::RefCell;
use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use crate::mixer::{VoiceHandle, VoiceSettings};
use crate::playhead::Playhead;
use crate::{Bus, BusSettings, Clip, MAX_VOLUME, Output, System, clamp};

const MIN_PITCH: f32 = 0.01;
const MAX_PITCH: f32 = 16.0;

/// If no voice starts within this many steps, as while the device opens, the sound starts at its playhead instead.
const PENDING_STEPS: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Stopped,
    Playing,
    Paused,
}

/// Where a new voice is to start. The playhead moves on before the frame ends, and a short sound may even be over.
#[derive(Clone, Copy)]
struct PendingStart {
    frame: u32,
    steps_left: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct SoundSettings {
    pub volume: f32,
    /// Multiplies the frequencies, and the speed with them.
    pub pitch: f32,
    /// From -1 on the left to 1 on the right.
    pub pan: f32,
    /// What the sound's place multiplies its volume by, and what it adds to its pan.
    pub attenuation: f32,
    pub direction: f32,
    /// When there are too many sounds, this counts before their loudness.
    pub priority: i32,
}

impl Default for SoundSettings {
    fn default() -> Self {
        Self { volume: 1.0, pitch: 1.0, pan: 0.0, attenuation: 1.0, direction: 0.0, priority: 0 }
    }
}

#[derive(Clone, Copy)]
struct Fade {
    /// From 0 to 1.
    level: f32,
    /// The change in a second. A sound stops once it has faded out.
    rate: f32,
}

impl Fade {
    const NONE: Self = Self { level: 1.0, rate: 0.0 };

    /// On this curve, a sound that fades in and one that fades out add up to a constant power.
    fn gain(self) -> f32 {
        if self.level == 1.0 { 1.0 } else { (self.level * FRAC_PI_2).sin() }
    }
}

/// When it is dropped, a sound that is playing goes on to its end, unless it loops.
pub struct Sound(Rc<RefCell<Playback>>);

/// What a sound shares with the [`System`].
pub(crate) struct Playback {
    clip: Rc<Clip>,
    playhead: Playhead,
    status: Status,
    settings: SoundSettings,
    fade: Fade,
    pub(crate) bus: usize,
    pending: Option<PendingStart>,
    /// It is kept after the playhead has reached the end, since the device is a little behind.
    voice: Option<VoiceHandle>,
    /// Whether a voice has been started for this play of the clip.
    was_voiced: bool,
    /// Whether the system has it in its list.
    is_listed: bool,
}

impl Sound {
    pub fn new(clip: Rc<Clip>) -> Self {
        Self::on_bus(clip, &Bus::default())
    }

    pub fn on_bus(clip: Rc<Clip>, bus: &Bus) -> Self {
        Self(Rc::new(RefCell::new(Playback {
            playhead: Playhead::new(clip.format().rate, clip.frames()),
            clip,
            status: Status::Stopped,
            settings: SoundSettings::default(),
            fade: Fade::NONE,
            bus: bus.number,
            pending: None,
            voice: None,
            was_voiced: false,
            is_listed: false,
        })))
    }

    /// Goes on from the same second in another clip, with the same settings.
    pub fn replace_clip(&self, clip: Rc<Clip>) {
        let mut playback = self.0.borrow_mut();
        playback.playhead = playback.playhead.moved_to(clip.format().rate, clip.frames());
        playback.clip = clip;
        playback.restart_voice();
    }

    /// Starts or resumes it, or starts it again if it is playing.
    pub fn play(&self, system: &mut System) {
        let mut playback = self.0.borrow_mut();
        match std::mem::replace(&mut playback.status, Status::Playing) {
            Status::Playing => playback.jump(0.0),
            Status::Paused if playback.voice.is_some() || playback.pending.is_some() => {}
            Status::Paused | Status::Stopped => playback.restart_voice(),
        }
        if !std::mem::replace(&mut playback.is_listed, true) {
            system.playbacks.push(Rc::clone(&self.0));
        }
    }

    pub fn pause(&self) {
        let mut playback = self.0.borrow_mut();
        if playback.status == Status::Playing {
            playback.status = Status::Paused;
        }
    }

    /// Stops it, and goes back to the start.
    pub fn stop(&self) {
        self.0.borrow_mut().stop();
    }

    /// Makes it silent now, and brings it up to its volume over this long.
    pub fn fade_in(&self, seconds: f32) {
        if seconds > 0.0 {
            self.0.borrow_mut().fade = Fade { level: 0.0, rate: seconds.recip() };
        }
    }

    /// Stops it after a fade of this long. A sound that is not playing stops at once.
    pub fn fade_out(&self, seconds: f32) {
        self.0.borrow_mut().fade_out(seconds);
    }

    pub fn is_playing(&self) -> bool {
        self.0.borrow().status == Status::Playing
    }

    pub fn is_paused(&self) -> bool {
        self.0.borrow().status == Status::Paused
    }

    /// In seconds.
    pub fn length(&self) -> f64 {
        self.0.borrow().playhead.length_in_seconds()
    }

    /// In seconds.
    pub fn position(&self) -> f64 {
        self.0.borrow().playhead.seconds()
    }

    pub fn set_position(&self, seconds: f64) {
        self.0.borrow_mut().jump(seconds);
    }

    pub fn is_looping(&self) -> bool {
        self.0.borrow().playhead.is_looping
    }

    pub fn set_looping(&self, is_looping: bool) {
        self.0.borrow_mut().playhead.is_looping = is_looping;
    }

    /// In seconds; equal points mean the whole sound. Returns false, and changes nothing, if the end comes first.
    pub fn set_loop_points(&self, start: f64, end: f64) -> bool {
        self.0.borrow_mut().playhead.set_loop_points(start, end)
    }

    pub fn settings(&self) -> SoundSettings {
        self.0.borrow().settings
    }

    /// Changes the settings, and keeps each within its range.
    pub fn edit(&self, change: impl FnOnce(&mut SoundSettings)) {
        let new = &mut self.0.borrow_mut().settings;
        change(new);
        (new.volume, new.attenuation) = (clamp(new.volume, 0.0, MAX_VOLUME), clamp(new.attenuation, 0.0, 1.0));
        (new.pan, new.direction) = (clamp(new.pan, -1.0, 1.0), clamp(new.direction, -1.0, 1.0));
        new.pitch = clamp(new.pitch, MIN_PITCH, MAX_PITCH);
    }

    pub fn volume(&self) -> f32 {
        self.settings().volume
    }

    /// Sets the volume as Moai does, from 0 to 1.
    pub fn set_volume(&self, volume: f32) {
        self.edit(|settings| settings.volume = clamp(volume, 0.0, 1.0));
    }

    /// Returns the gain and the pan with which it goes into its bus.
    pub fn output(&self) -> (f32, f32) {
        self.0.borrow().output()
    }
}

impl Drop for Sound {
    fn drop(&mut self) {
        // Nothing could ever end these.
        if self.is_looping() || self.is_paused() {
            self.stop();
        }
    }
}

impl Playback {
    pub(crate) fn stop(&mut self) {
        (self.status, self.fade) = (Status::Stopped, Fade::NONE);
        self.jump(0.0);
    }

    pub(crate) fn fade_out(&mut self, seconds: f32) {
        if seconds > 0.0 && self.status == Status::Playing && self.fade.level > 0.0 {
            self.fade.rate = -self.fade.level / seconds;
        } else {
            self.stop();
        }
    }

    fn jump(&mut self, seconds: f64) {
        self.playhead.seek(seconds);
        self.restart_voice();
    }

    /// Stops the voice, and requests a new one at the playhead if the sound is playing.
    pub(crate) fn restart_voice(&mut self) {
        if let Some(voice) = self.voice.take() {
            voice.stop();
        }
        self.was_voiced = false;
        self.pending = (self.status == Status::Playing)
            .then(|| PendingStart { frame: self.playhead.frame(), steps_left: PENDING_STEPS });
    }

    fn output(&self) -> (f32, f32) {
        let SoundSettings { volume, pan, attenuation, direction, .. } = self.settings;
        (volume * attenuation * self.fade.gain(), (pan + direction).clamp(-1.0, 1.0))
    }

    /// Advances the playhead. Returns whether the playback must stay in the system's list.
    pub(crate) fn advance(&mut self, seconds: f64, bus: &BusSettings) -> bool {
        // It is silent already, and would otherwise come back to finish its fade.
        if bus.is_paused && self.fade.rate < 0.0 {
            self.stop();
        }
        if self.status == Status::Playing && !bus.is_paused {
            self.fade.level = clamp(self.fade.level + self.fade.rate * seconds as f32, 0.0, 1.0);
            // The sum of the steps is not exact.
            if self.fade.rate < 0.0 && self.fade.level < 1e-4 {
                self.stop();
            } else if !self.playhead.advance(seconds * f64::from(self.settings.pitch)) {
                self.status = Status::Stopped;
                self.playhead.seek(0.0);
            }
        }
        let count_down = |it: PendingStart| Some(PendingStart { steps_left: it.steps_left.checked_sub(1)?, ..it });
        self.pending = self.pending.and_then(count_down);
        self.voice.take_if(|voice| voice.has_ended());
        self.is_listed = self.status != Status::Stopped || self.pending.is_some() || self.voice.is_some();
        self.is_listed
    }

    /// Returns how much it deserves a voice, or `None` if it is paused and so costs nothing.
    pub(crate) fn rank(&self, bus: &BusSettings) -> Option<(i32, u32, bool)> {
        // The bits of positive numbers are in the same order as the numbers.
        let loudness = (self.output().0 * bus.volume).abs().to_bits();
        (self.status != Status::Paused && !bus.is_paused).then_some((
            self.settings.priority,
            loudness,
            self.playhead.is_looping,
        ))
    }

    /// Takes the voice away. If the sound gets another, that starts at the playhead.
    pub(crate) fn drop_voice(&mut self) {
        self.restart_voice();
        self.pending = None;
    }

    pub(crate) fn send(&mut self, output: &Output, master_volume: f32, is_held: bool) {
        // A voice that is only finishing must not be caught by a loop that is meant for the next play.
        let cycle = if self.status == Status::Stopped { 0..0 } else { self.playhead.cycle() };
        let (is_paused, (gain, pan)) = (is_held || self.status == Status::Paused, self.output());
        let settings = VoiceSettings { gain: gain * master_volume, pan, pitch: self.settings.pitch, is_paused, cycle };
        if let Some(voice) = &self.voice {
            return voice.update(&settings);
        }
        // A voice can finish before a slow game's playhead does. It is restarted only if the sound loops.
        let is_missing = self.status == Status::Playing && !(self.was_voiced && settings.cycle.is_empty());
        let start = self.pending.map(|pending| pending.frame).or(is_missing.then(|| self.playhead.frame()));
        self.voice = start
            .filter(|_| !settings.is_paused)
            .and_then(|start| output.start(&self.clip, start, self.bus, &settings));
        if self.voice.is_some() {
            (self.pending, self.was_voiced) = (None, true);
        }
    }
}
