use std::f64::consts::TAU;
use std::rc::Rc;
use std::sync::Arc;

use moai_audio::{Clip, Format, Mix, Output, Samples, Sound, System};

pub(crate) const FORMATS: [&str; 5] = ["wav", "aiff", "flac", "ogg", "mp3"];
pub(crate) const FILE_RATE: u32 = 16_000;
pub(crate) const STEPS_A_SECOND: u32 = 50;

pub(crate) fn tones(extension: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/sounds/tones.{extension}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub(crate) fn mono(rate: u32, frames: usize, level: impl Fn(usize) -> f32) -> Arc<Samples> {
    let samples = Samples::silence(Format::new(1, rate).unwrap(), frames).unwrap();
    samples.write(0, (0..frames).map(level));
    Arc::new(samples)
}

pub(crate) fn sound_of(samples: Arc<Samples>) -> Sound {
    Sound::new(Rc::new(Clip::from(samples)))
}

/// A second in which each sample is its own time.
pub(crate) fn slope() -> Sound {
    sound_of(mono(1000, 1000, |frame| frame as f32 / 1000.0))
}

/// A game and a device that keep in step.
pub(crate) struct Rig {
    pub(crate) system: System,
    pub(crate) output: Output,
    pub(crate) mix: Mix,
    rate: u32,
}

impl Rig {
    pub(crate) fn new(rate: u32) -> Self {
        let (output, mix) = Output::new(rate.try_into().unwrap());
        Self { system: System::default(), output, mix, rate }
    }

    pub(crate) fn load(&mut self, extension: &str, preload: bool) -> Sound {
        let (clip, damage) = self.system.load(tones(extension), preload).unwrap();
        assert!(damage.is_none(), "{extension}: {damage:?}");
        Sound::new(clip)
    }

    pub(crate) fn play(&mut self, sound: &Sound) -> &mut Self {
        sound.play(&mut self.system);
        self
    }

    /// The left and right channels of some steps.
    pub(crate) fn run(&mut self, steps: u32) -> [Vec<f32>; 2] {
        let mut samples = Vec::new();
        for _ in 0..steps {
            self.system.advance(1.0 / f64::from(STEPS_A_SECOND));
            self.system.send(&self.output);
            samples.extend(self.mix.by_ref().take(2 * (self.rate / STEPS_A_SECOND) as usize));
        }
        [0, 1].map(|channel| samples[channel..].iter().step_by(2).copied().collect())
    }

    pub(crate) fn left(&mut self, steps: u32) -> Vec<f32> {
        let [left, _] = self.run(steps);
        left
    }
}

pub(crate) fn pitch(samples: &[f32], rate: u32) -> f32 {
    let rises: Vec<_> = (1..samples.len()).filter(|&at| samples[at - 1] < 0.0 && samples[at] >= 0.0).collect();
    (rises.len() - 1) as f32 * rate as f32 / (rises[rises.len() - 1] - rises[0]) as f32
}

pub(crate) fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

pub(crate) fn largest_jump(samples: &[f32]) -> f32 {
    samples.windows(2).fold(0.0, |jump, pair| jump.max((pair[1] - pair[0]).abs()))
}

#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "got {actual}, expected {expected}");
}

/// Two seconds of a sine, at half of full scale.
pub(crate) fn sine(rate: u32, hertz: f64) -> Rc<Clip> {
    let level = |frame| 0.5 * (TAU * hertz * frame as f64 / f64::from(rate)).sin() as f32;
    Rc::new(mono(rate, 2 * rate as usize, level).into())
}

/// Two seconds of one level.
pub(crate) fn steady(level: f32) -> Rc<Clip> {
    Rc::new(mono(48_000, 96_000, |_| level).into())
}

/// Splits samples at 48 kHz into one frequency and the rest, and returns the amplitude of each. The samples must hold a
/// whole number of its cycles.
pub(crate) fn tone_and_rest(samples: &[f32], hertz: f64) -> (f32, f32) {
    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        let values =
            samples.iter().enumerate().map(|(at, &sample)| value(sample.into(), TAU * hertz * at as f64 / 48_000.0));
        values.sum::<f64>() / samples.len() as f64
    };
    let tone = 2.0 * mean(&|sample, angle| sample * angle.sin()).hypot(mean(&|sample, angle| sample * angle.cos()));
    (tone as f32, (2.0 * mean(&|sample, _| sample * sample) - tone * tone).abs().sqrt() as f32)
}
