//! Decodes a streamed clip in chunks, ahead of the voice that plays it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::encoded::{Encoded, Stream};

const CHUNK_FRAMES: u32 = 4096;
/// How far ahead a file is read, which is about a second.
const READ_AHEAD_FRAMES: usize = 12 * CHUNK_FRAMES as usize;

enum Decoder {
    /// The packets are in memory, so the audio thread decodes them itself.
    Inline(Box<Stream>),
    /// The audio thread must not wait for a disk. The other thread ends when `requests` is dropped.
    Threaded { requests: Sender<u32>, replies: Receiver<(u32, Vec<f32>)> },
}

pub(crate) struct ChunkCache {
    decoder: Decoder,
    channels: usize,
    /// The chunks that the voice is about to play, by their numbers. `None` is one that has not arrived yet.
    chunks: Vec<(u32, Option<Vec<f32>>)>,
}

fn decode_chunk(stream: &mut Stream, number: u32) -> Vec<f32> {
    stream.read(number * CHUNK_FRAMES..(number + 1).saturating_mul(CHUNK_FRAMES))
}

fn chunks_of(frames: Range<u32>) -> Range<u32> {
    frames.start / CHUNK_FRAMES..frames.end.div_ceil(CHUNK_FRAMES)
}

impl ChunkCache {
    pub(crate) fn new(encoded: &Arc<Encoded>) -> Option<Self> {
        let mut stream = Stream::new(Arc::clone(encoded)).ok()?;
        let decoder = if encoded.reads_file() {
            let ((requests, wanted), (decoded, replies)) = (mpsc::channel(), mpsc::channel());
            let serve =
                move || wanted.iter().try_for_each(|number| decoded.send((number, decode_chunk(&mut stream, number))));
            thread::Builder::new().name("sound stream".into()).spawn(serve).ok()?;
            Decoder::Threaded { requests, replies }
        } else {
            Decoder::Inline(Box::new(stream))
        };
        Some(Self { decoder, channels: encoded.format.channels, chunks: Vec::new() })
    }

    /// Gets the next `count` frames ready, and returns whether they are. `upcoming` gives the ranges that make up any
    /// number of frames, in the order in which they will be played.
    pub(crate) fn prepare<I: Iterator<Item = Range<u32>>>(
        &mut self,
        count: usize,
        upcoming: impl Fn(usize) -> I,
    ) -> bool {
        let ahead = if matches!(self.decoder, Decoder::Inline(_)) { 0 } else { READ_AHEAD_FRAMES };
        let wanted = || upcoming(count + ahead).flat_map(chunks_of);
        self.chunks.retain(|&(number, _)| wanted().any(|other| other == number));
        for number in wanted() {
            if self.chunks.iter().all(|&(known, _)| known != number) {
                let samples = match &mut self.decoder {
                    Decoder::Inline(stream) => Some(decode_chunk(stream, number)),
                    Decoder::Threaded { requests, .. } => requests.send(number).ok().and(None),
                };
                self.chunks.push((number, samples));
            }
        }
        if let Decoder::Threaded { replies, .. } = &self.decoder {
            for (number, samples) in replies.try_iter() {
                if let Some((_, slot)) = self.chunks.iter_mut().find(|(known, _)| *known == number) {
                    *slot = Some(samples);
                }
            }
        }
        upcoming(count).flat_map(chunks_of).all(|number| self.chunk(number).is_some())
    }

    fn chunk(&self, number: u32) -> Option<&[f32]> {
        self.chunks.iter().find(|(known, _)| *known == number)?.1.as_deref()
    }

    /// Returns the interleaved samples of frames that are ready, in pieces.
    pub(crate) fn samples(&self, frames: Range<u32>) -> impl Iterator<Item = &[f32]> {
        chunks_of(frames.clone()).filter_map(move |number| {
            let within =
                |frame: u32| frame.saturating_sub(number * CHUNK_FRAMES).min(CHUNK_FRAMES) as usize * self.channels;
            self.chunk(number)?.get(within(frames.start)..within(frames.end))
        })
    }
}
