//! Decoded audio.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::encoded::{Encoded, Stream, finite};
use crate::{Error, Format, System};

/// 256 MiB, or 12 minutes of CD sound.
const MAX_SAMPLES: usize = 1 << 26;

/// Interleaved samples, nominally from -1 to 1. A script may write them while they play.
pub struct Samples {
    format: Format,
    bits: Box<[AtomicU32]>,
}

impl Default for Samples {
    fn default() -> Self {
        Self { format: Format { channels: 1, rate: System::DEFAULT_RATE }, bits: Box::default() }
    }
}

fn sample_count(format: Format, frames: usize) -> Result<usize, Error> {
    Some(frames.saturating_mul(format.channels))
        .filter(|&count| count <= MAX_SAMPLES)
        .ok_or(Error::TooLong(MAX_SAMPLES))
}

impl Samples {
    pub fn silence(format: Format, frames: usize) -> Result<Self, Error> {
        Ok(Self { format, bits: (0..sample_count(format, frames)?).map(|_| AtomicU32::new(0)).collect() })
    }

    /// Decodes a whole file. Also returns what is wrong with one of which only a part can be played.
    pub fn decode(file: Vec<u8>) -> Result<(Self, Option<Error>), Error> {
        let (encoded, damage) = Encoded::parse(file)?;
        let (samples, more_damage) = Self::from_encoded(encoded)?;
        Ok((samples, damage.or(more_damage)))
    }

    pub(crate) fn from_encoded(encoded: Encoded) -> Result<(Self, Option<Error>), Error> {
        let (format, count) = (encoded.format, sample_count(encoded.format, encoded.frames as usize)?);
        let (mut stream, mut bits) = (Stream::new(Arc::new(encoded))?, Vec::with_capacity(count));
        while bits.len() < count {
            let samples = stream.frames_from((bits.len() / format.channels) as u32);
            bits.extend(samples.iter().map(|sample| AtomicU32::new(sample.to_bits())));
        }
        Ok((Self { format, bits: bits.into() }, stream.damage))
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn frames(&self) -> u32 {
        (self.bits.len() / self.format.channels) as u32
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.frames()) / f64::from(self.format.rate)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.bits)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = f32> {
        (0..self.bits.len()).map(|index| self.get(index))
    }

    pub(crate) fn get(&self, index: usize) -> f32 {
        f32::from_bits(self.bits[index].load(Relaxed))
    }

    /// Overwrites samples from `start` on. Those that do not fit are left out.
    pub fn write(&self, start: usize, samples: impl IntoIterator<Item = f32>) {
        for (slot, sample) in self.bits.get(start..).unwrap_or_default().iter().zip(samples) {
            slot.store(finite(sample).to_bits(), Relaxed);
        }
    }
}
