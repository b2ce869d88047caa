//! Band-limited resampling, with a windowed sinc.
//!
//! The resampling crates keep a table and a history for each stream, and fix their cutoff when they are made. Here
//! hundreds of short voices share the tables, and the cutoff follows a pitch that changes in every block.

use std::f64::consts::PI;
use std::sync::OnceLock;

use glam::Vec4;

use super::block::Block;

/// A step of one source frame, in fixed point.
const ONE: u64 = 1 << 32;
/// Bounds the frames that a voice reads for one block. It allows 384 kHz on a device of 8 kHz.
const MAX_STEP: f64 = 64.0;
/// The taps for a step of 1 or less. A longer step needs a lower cutoff, and so more taps in proportion.
const MIN_TAPS: usize = 16;
/// Beyond a step of 16, the cutoff is too high to stop all aliasing.
const MAX_TAPS: usize = 256;
const LANES: usize = 4;
/// A table has this many weights, or 32 KiB, so that it fits in the fastest cache.
const TABLE_WEIGHTS: usize = 8192;
/// The shape of the window, as for a Kaiser window. It gives about 60 dB in the stopband.
const BETA: f64 = 6.0;

/// The weights for each of the fractions at which an output frame can lie between two source frames.
struct Table {
    weights: Vec<Vec4>,
    phases: u64,
}

impl Table {
    fn of(taps: usize) -> &'static Self {
        static TABLES: [OnceLock<Table>; MAX_TAPS / LANES + 1] = [const { OnceLock::new() }; _];
        TABLES[taps / LANES].get_or_init(|| Self::new(taps))
    }

    fn new(taps: usize) -> Self {
        let (phases, half, cutoff) = (TABLE_WEIGHTS / taps, (taps / 2) as f64, MIN_TAPS as f64 / taps as f64);
        let weight = |distance: f64| {
            let angle = PI * cutoff * distance;
            let window = (BETA * ((1.0 - (distance / half).powi(2)).max(0.0).sqrt() - 1.0)).exp();
            if angle == 0.0 { window } else { window * angle.sin() / angle }
        };
        let mut weights = Vec::new();
        for phase in 0..phases {
            let centre = half - 1.0 + (phase as f64 + 0.5) / phases as f64;
            let row: Vec<_> = (0..taps).map(|tap| weight(tap as f64 - centre)).collect();
            let total: f64 = row.iter().sum();
            weights
                .extend(row.as_chunks().0.iter().map(|lanes| Vec4::from(lanes.map(|weight| (weight / total) as f32))));
        }
        Self { weights, phases: phases as u64 }
    }
}

/// How a block's frames fall among those of a source, in fixed point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    /// Source frames for each output frame.
    step: u64,
    /// How far the first output frame is beyond a source frame.
    fraction: u32,
}

impl Position {
    pub(super) fn set_step(&mut self, step: f64) {
        self.step = (step.min(MAX_STEP) * ONE as f64).round() as u64;
    }

    /// Takes the fraction that a voice with this step would have, had it played since the mixer began.
    pub(super) fn align(&mut self, clock: u64) {
        self.fraction = clock.wrapping_mul(self.step) as u32;
    }

    /// Whether the source's frames are the output's.
    fn is_exact(self) -> bool {
        self == Self { step: ONE, fraction: 0 }
    }

    fn taps(self) -> usize {
        let wanted = (self.step * MIN_TAPS as u64).div_ceil(ONE) as usize;
        if self.is_exact() { 1 } else { wanted.next_multiple_of(LANES).clamp(MIN_TAPS, MAX_TAPS) }
    }

    /// How many source frames before the current one the filter reads.
    pub(super) fn history(self) -> usize {
        (self.taps() - 1) / 2
    }

    /// How many source frames a block of `frames` reads, with the history.
    pub(super) fn window(self, frames: usize) -> usize {
        (self.after(frames - 1) / ONE) as usize + self.taps()
    }

    fn after(self, frames: usize) -> u64 {
        u64::from(self.fraction) + self.step * frames as u64
    }

    /// Moves past a block, and returns how many whole source frames that is.
    pub(super) fn advance(&mut self, frames: usize) -> u64 {
        let end = self.after(frames);
        self.fraction = end as u32;
        end / ONE
    }

    /// Resamples a [window](Self::window) to a block of `frames`, for which it may use `spare`.
    pub(super) fn resample<'a>(self, window: &'a Block, frames: usize, spare: &'a mut Block) -> &'a Block {
        if self.is_exact() {
            return window;
        }
        spare.clear();
        for (source, output) in window.0.iter().zip(&mut spare.0).filter(|(source, _)| !source.is_empty()) {
            // With the commonest lengths as constants, the compiler unrolls the filter.
            match self.taps() {
                16 => self.filter(16, source, frames, output),
                20 => self.filter(20, source, frames, output),
                taps => self.filter(taps, source, frames, output),
            }
        }
        spare
    }

    #[inline(always)]
    fn filter(self, taps: usize, source: &[f32], frames: usize, output: &mut Vec<f32>) {
        let (Table { weights, phases }, width) = (Table::of(taps), taps / LANES);
        output.extend((0..frames).map(|frame| {
            let at = self.after(frame);
            let row = &weights[(at % ONE * phases / ONE) as usize * width..][..width];
            let samples = source[(at / ONE) as usize..][..taps].as_chunks().0;
            row.iter()
                .zip(samples)
                .map(|(&weights, &samples)| weights * Vec4::from(samples))
                .sum::<Vec4>()
                .element_sum()
        }));
    }
}
