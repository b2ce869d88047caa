//! The two ends of the mixer: the game's and the device's.
//!
//! The mixer works in blocks of 10 ms. Each setting moves from its old value to its new one over a block, so that no
//! change clicks.

mod block;
mod effects;
mod resampler;
mod voice;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rodio::{ChannelCount, SampleRate, Source};

use self::block::Block;
use self::effects::{Effects, Limiter};
use self::voice::Voice;
pub(crate) use self::voice::{VoiceHandle, VoiceSettings};
use crate::{Bus, BusSettings, Clip};

const BLOCKS_PER_SECOND: u32 = 100;
/// Bounds the mixer's list, with the voices that are paused or fading out, even if the device has stalled.
const MAX_VOICES: usize = 8192;
/// Each voice that reads a file has a thread.
const MAX_FILE_VOICES: usize = 64;

/// What the game has sent, and the mixer has yet to take.
#[derive(Default)]
struct Inbox {
    buses: Vec<BusSettings>,
    voices: Vec<Voice>,
}

/// The game's end: where voices are started.
pub struct Output {
    inbox: Arc<Mutex<Inbox>>,
    /// Each voice holds one of these, so their reference counts say how many voices there are.
    memory_voices: Arc<()>,
    file_voices: Arc<()>,
}

/// The device's end: the sum of all voices, as endless samples from -1 to 1. It begins as stereo.
pub struct Mix {
    inbox: Arc<Mutex<Inbox>>,
    rate: SampleRate,
    is_mono: bool,
    voices: Vec<Voice>,
    /// The sum of each bus's voices, and the bus's effects.
    buses: Vec<(Block, Effects)>,
    limiter: Limiter,
    /// The number of frames in all blocks so far.
    clock: u64,
    scratch: [Block; 2],
    /// The last block, interleaved, and how many of its samples the device has taken.
    output: Vec<f32>,
    taken: usize,
}

impl Output {
    pub fn new(rate: SampleRate) -> (Self, Mix) {
        let (inbox, memory_voices, file_voices) = Default::default();
        let (voices, buses, scratch, output) = Default::default();
        let limiter = Limiter::new(rate.get());
        let mix = Mix { inbox, rate, is_mono: false, voices, buses, limiter, clock: 0, scratch, output, taken: 0 };
        (Self { inbox: Arc::clone(&mix.inbox), memory_voices, file_voices }, mix)
    }

    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call it before starting a voice on a new bus.
    pub(crate) fn update_buses(&self, buses: &[Bus]) {
        self.inbox().buses.splice(.., buses.iter().map(Bus::settings));
    }

    /// Starts a voice. Returns `None` if there are too many voices.
    pub(crate) fn start(&self, clip: &Clip, frame: u32, bus: usize, settings: &VoiceSettings) -> Option<VoiceHandle> {
        let (counter, most) =
            if clip.reads_file() { (&self.file_voices, MAX_FILE_VOICES) } else { (&self.memory_voices, MAX_VOICES) };
        let counter = (Arc::strong_count(counter) <= most).then(|| Arc::clone(counter))?;
        let (voice, handle) = Voice::new(clip, frame, bus, settings, counter)?;
        self.inbox().voices.push(voice);
        Some(handle)
    }
}

impl Mix {
    /// Adapts the mix to a device's channels. For a mono device, rodio would drop the right channel.
    pub fn for_channels(self, channels: ChannelCount) -> Self {
        Self { is_mono: channels == ChannelCount::MIN, ..self }
    }

    /// It does not wait for the game: what it misses here, it takes for the next block.
    fn read_inbox(&mut self) {
        let Ok(mut inbox) = self.inbox.try_lock() else { return };
        self.voices.append(&mut inbox.voices);
        for (number, settings) in inbox.buses.drain(..).enumerate() {
            match self.buses.get_mut(number) {
                Some((_, effects)) => effects.goal = settings,
                None => self.buses.push((Block::default(), Effects::new(settings, self.rate.get()))),
            }
        }
    }

    #[inline(never)]
    fn mix_block(&mut self) {
        let frames = self.rate.get().div_ceil(BLOCKS_PER_SECOND) as usize;
        self.read_inbox();
        self.buses.iter_mut().for_each(|(sum, _)| sum.silence(frames));
        self.voices.retain_mut(|voice| voice.begin_block(frames, self.rate.get(), self.clock));
        self.voices.sort_by_key(Voice::group);
        for group in self.voices.chunk_by_mut(|a, b| a.group() == b.group()) {
            if let Some((bus, position)) = group[0].group() {
                voice::mix_group(group, position, &mut self.buses[bus].0, &mut self.scratch);
            }
        }
        self.clock += frames as u64;

        self.taken = 0;
        self.output.clear();
        let Some(((master, master_effects), others)) = self.buses.split_first_mut() else {
            return self.output.resize(frames * usize::from(self.channels().get()), 0.0);
        };
        for (sum, effects) in others {
            effects.apply(sum);
            master.add(sum, [1.0; 2], [1.0; 2]);
        }
        master_effects.apply(master);
        self.limiter.apply(master);
        if self.is_mono {
            self.output.extend(master.frames_mut().map(|[left, right]| left.midpoint(*right)));
        } else {
            self.output.extend(master.frames_mut().flat_map(|[left, right]| [*left, *right]));
        }
    }
}

impl Iterator for Mix {
    type Item = f32;

    #[inline]
    fn next(&mut self) -> Option<f32> {
        if self.taken == self.output.len() {
            self.mix_block();
        }
        self.taken += 1;
        Some(self.output[self.taken - 1])
    }
}

impl Source for Mix {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN.saturating_add((!self.is_mono).into())
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
