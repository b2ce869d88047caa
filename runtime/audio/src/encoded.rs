//! Sound files, and decoding them a little at a time.
//!
//! A file is split into its packets when it is loaded. That gives its exact length whatever its header claims, lets
//! a stream go to any frame at once, and means that the audio thread never waits for a disk.

use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use moai_assets::OtherFormat;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as CodecError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use crate::{Error, Format, chunks};

/// Packets that are decoded and thrown away after a jump. MP3 borrows bits from earlier frames, and Vorbis overlaps.
const WARM_UP_PACKETS: usize = 10;

/// A stream decodes at least this many frames at a time, so even a tiny loop cannot make it jump often.
const WINDOW_FRAMES: u32 = 4096;

/// No format has packets this long, so one that claims more is damaged.
const MAX_PACKET_FRAMES: u64 = 1 << 17;

const MP3_GRANULE_FRAMES: u64 = 576;
/// Far beyond full scale, and small enough that no sum of samples is infinite.
const MAX_LEVEL: f32 = 1e6;

/// The usual extensions of the formats that are read. An MP3 file may begin with an ID3 tag.
const EXTENSIONS: &[&str] = &["wav", "ogg", "oga", "mp3", "id3", "aiff", "flac"];

fn ends_too_soon() -> Error {
    Error::Damaged("it ends too soon".into())
}

impl From<CodecError> for Error {
    fn from(cause: CodecError) -> Self {
        match cause {
            CodecError::Unsupported(what) => Self::Unsupported(what),
            CodecError::IoError(_) => ends_too_soon(),
            CodecError::DecodeError(what) => Self::Damaged(what.into()),
            other => Self::Damaged(other.to_string()),
        }
    }
}

pub(crate) struct Encoded {
    pub(crate) format: Format,
    pub(crate) frames: u32,
    pub(crate) bytes: usize,
    codec: AudioCodecParameters,
    /// Each packet, with the range of frames that it decodes to.
    packets: Vec<(Range<u32>, Packet)>,
}

impl Encoded {
    /// Splits a file into packets. Also returns the damage, if only a part can be played.
    pub(crate) fn parse(mut file: Vec<u8>) -> Result<(Self, Option<Error>), Error> {
        let (bytes, other_format) = (file.len(), OtherFormat::of(&file, EXTENSIONS));
        let is_cut_short = chunks::repair(&mut file);
        let (encoded, damage) = Self::split(file).map_err(|cause| other_format.map_or(cause, Error::OtherFormat))?;
        match damage.or(is_cut_short.then(ends_too_soon)) {
            Some(cause) if encoded.frames == 0 => Err(cause),
            damage => Ok((Self { bytes, ..encoded }, damage)),
        }
    }

    fn split(file: Vec<u8>) -> Result<(Self, Option<Error>), Error> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let (hint, format_options, metadata_options) = Default::default();
        let mut container = symphonia::default::get_probe().probe(&hint, source, format_options, metadata_options)?;
        let (track, codec) = (container.default_track(TrackType::Audio))
            .and_then(|track| Some((track.clone(), track.codec_params.as_ref()?.audio()?.clone())))
            .ok_or(Error::Unsupported("no audio track"))?;
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        let format = Format::new(channels, codec.sample_rate.unwrap_or(0))?;

        let mut encoded = Self { format, frames: 0, bytes: 0, codec, packets: Vec::new() };
        encoded.decoder()?;
        let mut read_all = || {
            while let Some(packet) = container.next_packet()? {
                if packet.track_id == track.id {
                    encoded.push(packet)?;
                }
            }
            // An MP3 has no mark at its end, and states its length only if it also states its delay.
            let stated = track.num_frames.filter(|_| encoded.codec.codec == CODEC_ID_MP3 && track.delay.is_some());
            if stated > Some(encoded.frames.into()) { Err(ends_too_soon()) } else { Ok(()) }
        };
        match read_all() {
            Err(cause) if encoded.frames == 0 => Err(cause),
            outcome => Ok((encoded, outcome.err())),
        }
    }

    fn push(&mut self, packet: Packet) -> Result<(), Error> {
        let mut frames = packet.dur.get();
        // symphonia 0.6.1 counts the encoder's delay and padding in an MP3 packet's length, but does not play them.
        if self.codec.codec == CODEC_ID_MP3 && frames.is_multiple_of(MP3_GRANULE_FRAMES) {
            frames = packet.dur.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end).get();
        }
        if frames > MAX_PACKET_FRAMES {
            return Err(Error::Damaged("a packet is too long".into()));
        }
        let end = self.frames.checked_add(frames as u32).ok_or(Error::TooLong(u32::MAX as usize))?;
        self.packets.push((self.frames..end, packet));
        self.frames = end;
        Ok(())
    }

    pub(crate) fn sample_count(&self) -> usize {
        (self.frames as usize).saturating_mul(self.format.channels)
    }

    fn decoder(&self) -> Result<Box<dyn AudioDecoder>, Error> {
        Ok(symphonia::default::get_codecs().make_audio_decoder(&self.codec, &Default::default())?)
    }
}

/// Reads any frame of a file, and is quickest in order.
pub(crate) struct Stream {
    encoded: Arc<Encoded>,
    decoder: Box<dyn AudioDecoder>,
    /// The packet that the decoder is ready for.
    next_packet: usize,
    /// The frames that are in `samples`.
    window: Range<u32>,
    samples: Vec<f32>,
    /// What was wrong with the first packet that played as silence.
    pub(crate) damage: Option<Error>,
}

impl Stream {
    pub(crate) fn new(encoded: Arc<Encoded>) -> Result<Self, Error> {
        let decoder = encoded.decoder()?;
        Ok(Self { encoded, decoder, next_packet: 0, window: 0..0, samples: Vec::new(), damage: None })
    }

    pub(crate) fn format(&self) -> Format {
        self.encoded.format
    }

    /// A sample for each channel. The index is less than the file's length.
    pub(crate) fn frame(&mut self, index: u32) -> &[f32] {
        let channels = self.encoded.format.channels;
        &self.frames_from(index)[..channels]
    }

    /// The samples of one frame or more. The index is less than the file's length.
    pub(crate) fn frames_from(&mut self, index: u32) -> &[f32] {
        if !self.window.contains(&index) {
            self.move_window(index);
        }
        &self.samples[(index - self.window.start) as usize * self.encoded.format.channels..]
    }

    fn move_window(&mut self, index: u32) {
        let packets = &self.encoded.packets;
        let first = packets.partition_point(|(frames, _)| frames.end <= index);
        let last = packets.partition_point(|(frames, _)| frames.start < index.saturating_add(WINDOW_FRAMES)) - 1;
        self.window = packets[first].0.start..packets[last].0.end;

        if !(first.saturating_sub(WARM_UP_PACKETS)..=first).contains(&self.next_packet) {
            self.decoder.reset();
            self.next_packet = first.saturating_sub(WARM_UP_PACKETS);
        }
        while self.next_packet < first {
            self.decode_packet();
        }
        self.samples.clear();
        while self.next_packet <= last {
            self.decode_packet();
        }
    }

    /// Appends exactly the frames that the packet stands for, as silence if it is damaged.
    fn decode_packet(&mut self) {
        let (frames, packet) = &self.encoded.packets[self.next_packet];
        let (start, channels) = (self.samples.len(), self.encoded.format.channels);
        self.next_packet += 1;
        match self.decoder.decode(packet) {
            Ok(decoded) if decoded.spec().channels().count() == channels => {
                self.samples.resize(start + decoded.samples_interleaved(), 0.0);
                decoded.copy_to_slice_interleaved(&mut self.samples[start..]);
                self.samples[start..].iter_mut().for_each(|sample| *sample = finite(*sample));
            }
            Ok(_) => _ = self.damage.get_or_insert_with(|| Error::Damaged("its channels change".into())),
            Err(cause) => _ = self.damage.get_or_insert_with(|| cause.into()),
        }
        self.samples.resize(start + frames.len() * channels, 0.0);
    }
}

/// Replaces NaN and limits the level, because one NaN would silence the whole mix.
pub(crate) fn finite(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-MAX_LEVEL, MAX_LEVEL) }
}
