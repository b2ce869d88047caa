//! Sounds.

pub(crate) mod audio_bus;
pub(crate) mod audio_clip;
pub(crate) mod audio_voice;
pub(crate) mod seeks;
pub(crate) mod untz_sample_buffer;
pub(crate) mod untz_sound;
pub(crate) mod untz_system;
