//! What is done to the sum of a bus's voices, and to the output.

use std::f32::consts::{PI, SQRT_2};

use freeverb::Freeverb;

use super::block::{Block, ramp};
use crate::BusSettings;

/// Added to the input of whatever decays, since processors are very slow with numbers that are nearly 0.
const DENORMAL_GUARD: f32 = 1e-20;
/// Below this rate, some of the reverb's delay lines would have no length.
const MIN_REVERB_RATE: u32 = 8000;

pub(super) struct Effects {
    /// The settings for the end of the next block.
    pub(super) goal: BusSettings,
    current: BusSettings,
    rate: u32,
    /// These are `None` while they are off.
    low_pass: Option<[LowPass; 2]>,
    reverb: Option<Box<Freeverb<f32>>>,
}

impl Effects {
    pub(super) fn new(settings: BusSettings, rate: u32) -> Self {
        Self { goal: settings, current: settings, rate, low_pass: None, reverb: None }
    }

    pub(super) fn apply(&mut self, block: &mut Block) {
        self.filter(block);
        self.add_reverb(block);
        let volume = ramp(self.current.volume, self.goal.volume, block.len());
        for channel in &mut block.0 {
            channel.iter_mut().enumerate().for_each(|(index, sample)| *sample *= volume(index));
        }
        self.current = self.goal;
    }

    fn filter(&mut self, block: &mut Block) {
        let cutoffs = [self.current.low_pass, self.goal.low_pass];
        if cutoffs == [BusSettings::UNFILTERED; 2] {
            self.low_pass = None;
            return;
        }
        // The filter is unstable from half the rate on.
        let [mut gain, last_gain] = cutoffs.map(|cutoff| (PI * (cutoff / self.rate as f32).min(0.49)).tan());
        let growth = (last_gain / gain).powf(1.0 / block.len() as f32);
        let filters =
            self.low_pass.get_or_insert_with(|| block.0.each_ref().map(|side| LowPass { band: 0.0, low: side[0] }));
        for frame in block.frames_mut() {
            gain *= growth;
            frame.into_iter().zip(&mut *filters).for_each(|(sample, filter)| *sample = filter.next(*sample, gain));
        }
    }

    fn add_reverb(&mut self, block: &mut Block) {
        if [self.current.reverb, self.goal.reverb] == [0.0; 2] {
            self.reverb = None;
            return;
        }
        let reverb =
            self.reverb.get_or_insert_with(|| Box::new(Freeverb::new(self.rate.max(MIN_REVERB_RATE) as usize)));
        reverb.set_room_size(self.goal.room_size);
        reverb.set_dampening(self.goal.damping);
        let amount = ramp(self.current.reverb, self.goal.reverb, block.len());
        for (index, [left, right]) in block.frames_mut().enumerate() {
            // The input is scaled and not the output, or a new reverb would begin in mid-wave.
            let sent = amount(index) * (*left + *right) + DENORMAL_GUARD;
            let (wet_left, wet_right) = reverb.tick((sent, 0.0));
            // The tail is cut when the reverb is turned off, so it fades during that block.
            let fade = if self.goal.reverb == 0.0 { amount(index) / self.current.reverb } else { 1.0 };
            (*left, *right) = (*left + fade * wet_left, *right + fade * wet_right);
        }
    }
}

/// A Butterworth filter of 12 dB an octave. It is a state-variable filter, because a biquad thumps when its cutoff
/// moves quickly.
struct LowPass {
    band: f32,
    low: f32,
}

impl LowPass {
    /// `gain` is that of the two integrators, and sets the cutoff.
    fn next(&mut self, input: f32, gain: f32) -> f32 {
        let band = (self.band + gain * (input - self.low)) / (1.0 + gain * (gain + SQRT_2));
        let low = self.low + gain * band;
        (self.band, self.low) = (2.0 * band - self.band + DENORMAL_GUARD, 2.0 * low - self.low);
        low
    }
}

/// Turns the output down as far as it must to stay within full scale, and slowly back up. Quieter sound is untouched.
pub(super) struct Limiter {
    /// The recent peak, which is at least 1.
    envelope: f32,
    decay: f32,
}

impl Limiter {
    const RELEASE_SECONDS: f32 = 0.4;
    /// A louder peak is clipped, so that one bad sample cannot silence the game for seconds.
    const MAX_ENVELOPE: f32 = 256.0;

    pub(super) fn new(rate: u32) -> Self {
        Self { envelope: 1.0, decay: (-1.0 / (Self::RELEASE_SECONDS * rate as f32)).exp() }
    }

    fn apply_to_frame(&mut self, [left, right]: [&mut f32; 2]) {
        let peak = left.abs().max(right.abs());
        self.envelope = peak.max(self.envelope * self.decay).clamp(1.0, Self::MAX_ENVELOPE);
        [left, right].into_iter().for_each(|sample| *sample = (*sample / self.envelope).clamp(-1.0, 1.0));
    }

    pub(super) fn apply(&mut self, block: &mut Block) {
        if self.envelope > 1.0 || block.0.iter().flatten().any(|sample| sample.abs() > 1.0) {
            block.frames_mut().for_each(|frame| self.apply_to_frame(frame));
        }
    }
}
