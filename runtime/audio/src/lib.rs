//! Sound, on two clocks.
//!
//! What scripts see of a [`Sound`] moves only with [`System::advance`], so it is the same with or without a device.
//! A host that has a device gives it a [`Mix`], and calls [`System::send`] once a frame. That starts and steers the
//! voices, which run on the device's clock. Nothing flows back to scripts.

mod bus;
mod chunks;
mod clip;
mod demuxer;
mod encoded;
mod mixer;
mod playhead;
mod samples;
mod sound;
mod spatial;
mod streaming;
mod system;

pub use bus::{Bus, BusSettings};
pub use clip::{Clip, Format};
pub use mixer::{Mix, Output};
pub use samples::Samples;
pub use sound::{Sound, SoundSettings};
pub use spatial::Falloff;
pub use system::System;

const FORMATS: &str = "WAV, Ogg Vorbis, MP3, AIFF or FLAC";

/// Why a sound cannot be loaded or made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a {FORMATS} file that can be played ({0})")]
    Unsupported(&'static str),
    #[error("its format is {0}; convert it to {FORMATS}")]
    OtherFormat(moai_assets::OtherFormat),
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("a sound has from 1 to {max} channels, not {0}", max = Format::MAX_CHANNELS)]
    Channels(usize),
    #[error("a sample rate is from 1 to {max}, not {0}", max = Format::MAX_RATE)]
    Rate(u32),
    #[error("it is too long: the most is {0} samples")]
    TooLong(usize),
}

/// The loudest that a sound or a bus can be made, which is 24 dB.
const MAX_VOLUME: f32 = 16.0;

/// Like `f32::clamp`, with NaN as 0.
fn clamp(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(least, most)
}
