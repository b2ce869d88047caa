use moai_audio::System;

use crate::classes::prelude::*;

/// The mixer. With no audio device, sounds are silent and otherwise behave the same.
#[class(singleton)]
impl MOAIUntzSystem {
    /// An option of `initialize`, for phones. It has no effect on a desktop.
    const RECORDABLE: u32 = 256;

    /// Opens the audio device, as loading a sound also does. Moai's arguments for the buffer size and options are
    /// ignored.
    fn initialize(cx: &mut Cx, #[or(System::DEFAULT_RATE)] rate: u32) -> Fallible {
        if std::mem::replace(&mut cx.audio.is_in_use, true) { Ok(()) } else { Self::setSampleRate(cx, rate) }
    }

    /// Returns the sample rate that the game has asked for.
    getter!(getSampleRate() -> rate: u32 = state.audio.nominal_rate());

    /// Sets what `getSampleRate` returns. Each sound is converted from its own rate straight to the device's.
    fn setSampleRate(state: &mut State, #[or(System::DEFAULT_RATE)] rate: u32) -> Fallible {
        Ok(state.audio.set_nominal_rate(rate).map_err(Warning::new)?)
    }

    /// Returns the volume that scales every sound.
    getter!(getVolume() -> volume: f32 = state.audio.volume());

    /// Sets the volume that scales every sound, from 0 to 1.
    fn setVolume(state: &mut State, #[or(1.0)] volume: f32) {
        state.audio.set_volume(volume);
    }
}
