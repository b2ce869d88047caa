//! A playing sound. A [`Voice`] belongs to the audio thread, and the game controls it through a [`VoiceHandle`].

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::block::Block;
use super::resampler::Position;
use crate::clip::Reader;
use crate::{Clip, Format};

const SILENT: [f32; 2] = [0.0; 2];

/// The settings that the game sends to a voice.
pub(crate) struct VoiceSettings {
    pub(crate) gain: f32,
    pub(crate) pan: f32,
    pub(crate) pitch: f32,
    pub(crate) is_paused: bool,
    /// The frames that repeat; empty if none do.
    pub(crate) cycle: Range<u32>,
}

impl VoiceSettings {
    /// The nearer side keeps the full gain, and the other fades.
    fn gains(&self) -> [f32; 2] {
        [self.pan, -self.pan]
            .map(|away| if away > 0.0 { self.gain * ((1.0 - away) * FRAC_PI_2).sin() } else { self.gain })
    }
}

#[derive(Default)]
struct Controls {
    gains: [AtomicU32; 2],
    pitch: AtomicU32,
    /// The start in the high half and the end in the low, so that they change together.
    cycle: AtomicU64,
    is_paused: AtomicBool,
    is_stopped: AtomicBool,
}

/// The game's handle to a voice. If it is dropped, the voice continues with its last settings.
#[derive(Default)]
pub(crate) struct VoiceHandle(Arc<Controls>);

impl VoiceHandle {
    pub(crate) fn update(&self, settings: &VoiceSettings) {
        self.0.gains.iter().zip(settings.gains()).for_each(|(control, gain)| control.store(gain.to_bits(), Relaxed));
        self.0.pitch.store(settings.pitch.to_bits(), Relaxed);
        self.0.cycle.store(u64::from(settings.cycle.start) << 32 | u64::from(settings.cycle.end), Relaxed);
        self.0.is_paused.store(settings.is_paused, Relaxed);
    }

    pub(crate) fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    /// Whether the mixer has let go of the voice.
    pub(crate) fn has_ended(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

/// Where a voice is in its clip.
struct Cursor {
    frame: i64,
    length: i64,
    cycle: Range<i64>,
    /// What came before the loop's start is then the loop's end.
    has_looped: bool,
}

impl Cursor {
    fn advance(&mut self, frames: u64) {
        let before = self.frame;
        self.frame += frames as i64;
        if !self.cycle.is_empty() && self.frame >= self.cycle.end {
            // From beyond the loop's end it goes straight back to the start.
            (self.frame, self.has_looped) = (self.wrapped(self.frame - (before - self.cycle.end).max(0)), true);
        }
    }

    fn wrapped(&self, frame: i64) -> i64 {
        self.cycle.start + (frame - self.cycle.start).rem_euclid(self.cycle.end - self.cycle.start)
    }

    /// Returns the ranges of `count` frames in the order of play, from `history` frames ago. Each lies wholly within
    /// the clip or wholly outside it.
    fn ranges(&self, history: usize, count: usize) -> impl Iterator<Item = Range<i64>> {
        let (mut at, mut left) = (self.frame - history as i64, count as i64);
        if self.has_looped && self.cycle.contains(&self.frame) {
            at = self.wrapped(at);
        }
        std::iter::from_fn(move || {
            let limit = match at {
                ..0 => 0,
                _ if !self.cycle.is_empty() => self.cycle.end,
                _ if at < self.length => self.length,
                _ => i64::MAX,
            };
            let range = at..limit.min(at + left);
            left -= range.end - range.start;
            at = if range.end == self.cycle.end { self.cycle.start } else { range.end };
            (!range.is_empty()).then_some(range)
        })
    }

    fn within_clip(&self, range: &Range<i64>) -> Option<Range<u32>> {
        (0..self.length).contains(&range.start).then_some(range.start as u32..range.end as u32)
    }
}

pub(super) struct Voice {
    controls: Arc<Controls>,
    reader: Reader,
    format: Format,
    bus: usize,
    cursor: Cursor,
    position: Position,
    /// The gain of each side at the end of the last block, and at the end of this one.
    from: [f32; 2],
    to: [f32; 2],
    has_begun: bool,
    /// Whether it is to be mixed into this block.
    is_heard: bool,
    _counter: Arc<()>,
}

impl Voice {
    pub(super) fn new(
        clip: &Clip,
        start: u32,
        bus: usize,
        settings: &VoiceSettings,
        counter: Arc<()>,
    ) -> Option<(Self, VoiceHandle)> {
        let handle = VoiceHandle::default();
        handle.update(settings);
        let voice = Self {
            controls: Arc::clone(&handle.0),
            reader: clip.reader()?,
            format: clip.format(),
            bus,
            cursor: Cursor { frame: start.into(), length: clip.frames().into(), cycle: 0..0, has_looped: false },
            position: Position::default(),
            from: SILENT,
            to: SILENT,
            has_begun: false,
            is_heard: false,
            _counter: counter,
        };
        Some((voice, handle))
    }

    /// Reads the game's settings for a block of `frames`. Returns false if the voice has ended.
    pub(super) fn begin_block(&mut self, frames: usize, rate: u32, clock: u64) -> bool {
        let Controls { gains, pitch, cycle, is_paused, is_stopped } = &*self.controls;
        let (cycle, is_stopped) = (cycle.load(Relaxed), is_stopped.load(Relaxed));
        let is_held = is_stopped || is_paused.load(Relaxed);
        self.from = self.to;
        self.to = if is_held { SILENT } else { gains.each_ref().map(|gain| f32::from_bits(gain.load(Relaxed))) };
        self.cursor.cycle = (cycle >> 32) as i64..i64::from(cycle as u32);
        self.cursor.advance(0);
        self.position
            .set_step(f64::from(f32::from_bits(pitch.load(Relaxed))) * f64::from(self.format.rate) / f64::from(rate));
        if self.from == SILENT {
            self.position.align(clock);
        }
        // A sound's own attack is kept as it is; a start in mid-wave fades in.
        if !self.has_begun && self.cursor.frame == 0 {
            self.from = self.to;
        }
        self.is_heard = [self.from, self.to] != [SILENT; 2];
        if self.is_heard && !self.prepare(frames) {
            // The disk is late, so the voice waits where it is, and fades in again.
            (self.is_heard, self.to) = (false, SILENT);
        } else if !self.is_heard && !is_held {
            self.advance(frames);
        }
        let is_past_end = self.cursor.frame - self.position.history() as i64 >= self.cursor.length;
        !is_past_end && (self.is_heard || !is_stopped)
    }

    /// Returns whether the samples for a block are ready.
    fn prepare(&mut self, frames: usize) -> bool {
        let (Reader::Streamed(cache), cursor) = (&mut self.reader, &self.cursor) else { return true };
        let history = self.position.history();
        // After the silence before the clip, the rest of the clip and one whole loop, all ranges are repeats.
        let upcoming = |count| cursor.ranges(history, count).take(3).filter_map(|range| cursor.within_clip(&range));
        cache.prepare(self.position.window(frames), upcoming)
    }

    fn advance(&mut self, frames: usize) {
        self.cursor.advance(self.position.advance(frames));
        self.has_begun = true;
    }

    /// Voices that are heard, and have the same bus and position, can be resampled together.
    pub(super) fn group(&self) -> Option<(usize, Position)> {
        self.is_heard.then_some((self.bus, self.position))
    }

    /// Fills `window` with the source frames of a block, and moves past that block.
    fn read(&mut self, frames: usize, window: &mut Block) {
        let channels = self.format.channels;
        window.clear();
        for range in self.cursor.ranges(self.position.history(), self.position.window(frames)) {
            match (self.cursor.within_clip(&range), &self.reader) {
                (None, _) => window.append_silence((range.end - range.start) as usize, channels),
                (Some(Range { start, end }), Reader::Decoded(samples)) => {
                    window.append(&samples.values()[start as usize * channels..end as usize * channels], channels);
                }
                (Some(range), Reader::Streamed(cache)) => {
                    cache.samples(range).for_each(|piece| window.append(piece, channels))
                }
            }
        }
        self.advance(frames);
    }
}

/// Adds the voices of one [group](Voice::group) to a bus. Resampling is linear, so they are summed first and resampled
/// once. All sounds that have one sample rate and one pitch fall into one group, whenever they have started.
pub(super) fn mix_group(voices: &mut [Voice], position: Position, bus: &mut Block, [window, spare]: &mut [Block; 2]) {
    let frames = bus.len();
    if let [voice] = voices {
        voice.read(frames, window);
        return bus.add(position.resample(window, frames, spare), voice.from, voice.to);
    }
    spare.silence(position.window(frames));
    for voice in voices {
        voice.read(frames, window);
        spare.add(window, voice.from, voice.to);
    }
    bus.add(position.resample(spare, frames, window), [1.0; 2], [1.0; 2]);
}
