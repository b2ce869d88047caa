//! Decoded audio.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use crate::encoded::{Encoded, Stream, finite};
use crate::{Error, Format, System};

/// 256 MiB, or 12 minutes of CD sound.
const MAX_SAMPLES: usize = 1 << 26;

/// Interleaved samples, nominally from -1 to 1. A script may write them while they play.
pub struct Samples {
    format: Format,
    count: usize,
    /// A writer holds the lock only while it copies.
    values: RwLock<Vec<f32>>,
}

impl Default for Samples {
    fn default() -> Self {
        Self::new(Format { channels: 1, rate: System::DEFAULT_RATE }, Vec::new())
    }
}

fn sample_count(format: Format, frames: usize) -> Result<usize, Error> {
    Some(frames.saturating_mul(format.channels))
        .filter(|&count| count <= MAX_SAMPLES)
        .ok_or(Error::TooLong(MAX_SAMPLES))
}

impl Samples {
    fn new(format: Format, values: Vec<f32>) -> Self {
        Self { format, count: values.len(), values: RwLock::new(values) }
    }

    pub fn silence(format: Format, frames: usize) -> Result<Self, Error> {
        Ok(Self::new(format, vec![0.0; sample_count(format, frames)?]))
    }

    /// Decodes a whole file. Also returns what is wrong with one of which only a part can be played.
    pub fn decode(file: Vec<u8>) -> Result<(Self, Option<Error>), Error> {
        let (encoded, damage) = Encoded::parse(file)?;
        let (samples, more_damage) = Self::from_encoded(encoded)?;
        Ok((samples, damage.or(more_damage)))
    }

    pub(crate) fn from_encoded(encoded: Encoded) -> Result<(Self, Option<Error>), Error> {
        let Encoded { format, frames, .. } = encoded;
        sample_count(format, frames as usize)?;
        let mut stream = Stream::new(Arc::new(encoded))?;
        Ok((Self::new(format, stream.read(0..frames)), stream.damage))
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn frames(&self) -> u32 {
        (self.count / self.format.channels) as u32
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.frames()) / f64::from(self.format.rate)
    }

    /// The number of samples in all channels.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns a copy of the samples.
    pub fn to_vec(&self) -> Vec<f32> {
        self.values().clone()
    }

    pub(crate) fn values(&self) -> RwLockReadGuard<'_, Vec<f32>> {
        self.values.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Overwrites samples from `start` on. Those that do not fit are left out.
    pub fn write(&self, start: usize, samples: impl IntoIterator<Item = f32>) {
        let start = start.min(self.count);
        let new: Vec<_> = samples.into_iter().take(self.count - start).map(finite).collect();
        self.values.write().unwrap_or_else(PoisonError::into_inner)[start..][..new.len()].copy_from_slice(&new);
    }
}
