//! Mixes the sound that the page asks for. A browser allows sound only after the player's first gesture.

use std::num::NonZeroU32;

use moai_audio::{Mix, Output, System};
use moai_host_common::platform::Audio;

use crate::bridge::notify;
use crate::messages::Notice;

#[derive(Default)]
pub(crate) struct Speaker {
    /// `None` until the page first asks for sound.
    mixer: Option<(Output, Mix)>,
    pub(crate) is_wanted: bool,
}

impl Speaker {
    pub(crate) fn mix(&mut self, frames: usize, rate: NonZeroU32) {
        let (_, mix) = self.mixer.get_or_insert_with(|| Output::new(rate));
        let samples: Vec<f32> = mix.take(2 * frames).collect();
        notify(&Notice::Sound, bytemuck::cast_slice(&samples));
    }
}

impl Audio for Speaker {
    fn play(&mut self, sounds: &mut System) {
        self.is_wanted = sounds.is_in_use;
        match &self.mixer {
            Some((output, _)) => sounds.send(output),
            None => sounds.skip_pending_starts(),
        }
    }
}
