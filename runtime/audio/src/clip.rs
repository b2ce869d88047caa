//! Audio clips, decoded or streamed.

use std::sync::Arc;

use moai_assets::SharedFile;

use crate::encoded::Encoded;
use crate::streaming::ChunkCache;
use crate::{Error, Samples};

/// A file with more samples than this, about 24 s of CD sound, is streamed whatever a script asks for.
const MAX_PRELOADED_SAMPLES: usize = 1 << 21;
/// A streamed file that is smaller than this stays in memory, which needs no thread and no open file.
const MIN_BYTES_TO_READ_AS_IT_PLAYS: usize = 1 << 20;
/// The web has no threads, and its files are in memory anyway.
const CAN_READ_AS_IT_PLAYS: bool = cfg!(not(target_family = "wasm"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) channels: usize,
    pub(crate) rate: u32,
}

impl Format {
    pub(crate) const MAX_CHANNELS: usize = 8;
    pub(crate) const MAX_RATE: u32 = 384_000;

    pub fn new(channels: usize, rate: u32) -> Result<Self, Error> {
        if !(1..=Self::MAX_CHANNELS).contains(&channels) {
            return Err(Error::Channels(channels));
        }
        if !(1..=Self::MAX_RATE).contains(&rate) {
            return Err(Error::Rate(rate));
        }
        Ok(Self { channels, rate })
    }

    pub fn channels(self) -> usize {
        self.channels
    }

    /// Frames a second.
    pub fn rate(self) -> u32 {
        self.rate
    }
}

/// Audio that any number of sounds can play at once.
pub struct Clip(Data);

enum Data {
    Decoded(Arc<Samples>),
    Streamed(Arc<Encoded>),
}

impl From<Arc<Samples>> for Clip {
    fn from(samples: Arc<Samples>) -> Self {
        Self(Data::Decoded(samples))
    }
}

impl Clip {
    /// Also returns what is wrong with a file of which only a part can be played.
    pub(crate) fn load(
        file: Vec<u8>,
        preload: bool,
        reopen: impl FnOnce() -> Option<SharedFile>,
    ) -> Result<(Self, Option<Error>), Error> {
        let is_large = file.len() >= MIN_BYTES_TO_READ_AS_IT_PLAYS;
        let (mut encoded, damage) = Encoded::parse(file)?;
        if preload && encoded.sample_count() <= MAX_PRELOADED_SAMPLES {
            let (samples, more_damage) = Samples::from_encoded(encoded)?;
            return Ok((Arc::new(samples).into(), damage.or(more_damage)));
        }
        if let Some(file) = (is_large && CAN_READ_AS_IT_PLAYS).then(reopen).flatten() {
            encoded.stream_from(file);
        }
        Ok((Self(Data::Streamed(Arc::new(encoded))), damage))
    }

    pub(crate) fn format(&self) -> Format {
        match &self.0 {
            Data::Decoded(samples) => samples.format(),
            Data::Streamed(encoded) => encoded.format,
        }
    }

    pub(crate) fn frames(&self) -> u32 {
        match &self.0 {
            Data::Decoded(samples) => samples.frames(),
            Data::Streamed(encoded) => encoded.frames,
        }
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Data::Decoded(samples) => samples.count() * size_of::<f32>(),
            Data::Streamed(encoded) => encoded.bytes(),
        }
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.frames()) / f64::from(self.format().rate)
    }

    /// Whether it is read from its file as it plays.
    pub fn reads_file(&self) -> bool {
        matches!(&self.0, Data::Streamed(encoded) if encoded.reads_file())
    }

    pub(crate) fn reader(&self) -> Option<Reader> {
        Some(match &self.0 {
            Data::Decoded(samples) => Reader::Decoded(Arc::clone(samples)),
            Data::Streamed(encoded) => Reader::Streamed(ChunkCache::new(encoded)?),
        })
    }
}

/// One voice's access to the samples of a clip.
pub(crate) enum Reader {
    Decoded(Arc<Samples>),
    Streamed(ChunkCache),
}
