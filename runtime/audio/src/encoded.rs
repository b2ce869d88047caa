//! Sound files, and decoding them a little at a time.
//!
//! A file is split into its packets when it is loaded, which gives its exact length whatever its header claims. The
//! packets of a small file are kept. Those of a large one are read again as it plays.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use moai_assets::{OtherFormat, SharedFile};
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as CodecError;
use symphonia::core::packet::Packet;

use crate::chunks::{self, Repair};
use crate::demuxer::Demuxer;
use crate::{Error, Format};

/// Packets that are decoded and thrown away after a jump. MP3 borrows bits from earlier frames, and Vorbis overlaps.
const WARM_UP_PACKETS: usize = 10;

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
    codec: AudioCodecParameters,
    /// The range of frames that each packet decodes to.
    ranges: Vec<Range<u32>>,
    /// Empty if they are read from `file`.
    packets: Vec<Packet>,
    file: Option<SharedFile>,
    repair: Repair,
}

impl Encoded {
    /// Splits a file into packets. Also returns the damage, if only a part can be played.
    pub(crate) fn parse(mut file: Vec<u8>) -> Result<(Self, Option<Error>), Error> {
        let other_format = OtherFormat::of(&file, EXTENSIONS);
        let repair = chunks::repair(&mut file);
        let (encoded, damage) = Self::split(file).map_err(|cause| other_format.map_or(cause, Error::OtherFormat))?;
        match damage.or(repair.is_cut_short.then(ends_too_soon)) {
            Some(cause) if encoded.frames == 0 => Err(cause),
            damage => Ok((Self { repair, ..encoded }, damage)),
        }
    }

    /// Drops the packets, which are read from the file from now on.
    pub(crate) fn stream_from(&mut self, file: SharedFile) {
        (self.file, self.packets) = (Some(file), Vec::new());
    }

    pub(crate) fn reads_file(&self) -> bool {
        self.file.is_some()
    }

    /// Roughly how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.ranges) + self.packets.iter().map(|packet| packet.data.len()).sum::<usize>()
    }

    fn split(file: Vec<u8>) -> Result<(Self, Option<Error>), Error> {
        let mut demuxer = Demuxer::new(Cursor::new(file))?;
        let codec = demuxer.track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.ok_or(Error::Unsupported("no audio track"))?.clone();
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        let format = Format::new(channels, codec.sample_rate.unwrap_or(0))?;

        let (ranges, packets, file, repair) = Default::default();
        let mut encoded = Self { format, frames: 0, codec, ranges, packets, file, repair };
        encoded.decoder()?;
        let mut read_all = || {
            while let Some(packet) = demuxer.next_packet()? {
                encoded.push(packet)?;
            }
            // An MP3 has no mark at its end, and states its length only if it also states its delay.
            let track = &demuxer.track;
            let stated = track.num_frames.filter(|_| encoded.codec.codec == CODEC_ID_MP3 && track.delay.is_some());
            if stated > Some(encoded.frames.into()) { Err(ends_too_soon()) } else { Ok(()) }
        };
        match read_all() {
            Err(cause) if encoded.frames == 0 => Err(cause),
            outcome => Ok((encoded, outcome.err())),
        }
    }

    /// Returns a packet. A file is only read forwards, so going back opens it again: symphonia cannot seek to a packet
    /// by its number, and a deflated entry of a pak cannot seek at all.
    fn packet(&self, number: usize, demuxer: &mut Option<Demuxer>) -> Result<Cow<'_, Packet>, Error> {
        let Some(file) = &self.file else { return Ok(Cow::Borrowed(&self.packets[number])) };
        let demuxer = match demuxer {
            Some(open) if open.packets_read <= number => open,
            _ => demuxer.insert(Demuxer::reopen(file, &self.repair)?),
        };
        loop {
            let packet = demuxer.next_packet()?.ok_or_else(ends_too_soon)?;
            if demuxer.packets_read > number {
                return Ok(Cow::Owned(packet));
            }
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
        self.ranges.push(self.frames..end);
        self.packets.push(packet);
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
    demuxer: Option<Demuxer>,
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
        Ok(Self { encoded, decoder, demuxer: None, next_packet: 0, window: 0..0, samples: Vec::new(), damage: None })
    }

    /// Returns the interleaved samples of some frames, as far as the file has them.
    pub(crate) fn read(&mut self, frames: Range<u32>) -> Vec<f32> {
        let (channels, end) = (self.encoded.format.channels, frames.end.min(self.encoded.frames));
        let (mut samples, mut index) = (Vec::with_capacity((frames.start..end).len() * channels), frames.start);
        while index < end {
            if !self.window.contains(&index) {
                self.move_window(index);
            }
            let [from, to] = [index, end.min(self.window.end)].map(|frame| (frame - self.window.start) as usize);
            samples.extend(&self.samples[from * channels..to * channels]);
            index = self.window.end;
        }
        samples
    }

    /// Decodes the packet that has a frame.
    fn move_window(&mut self, index: u32) {
        let first = self.encoded.ranges.partition_point(|frames| frames.end <= index);
        self.window = self.encoded.ranges[first].clone();

        if !(first.saturating_sub(WARM_UP_PACKETS)..=first).contains(&self.next_packet) {
            self.decoder.reset();
            self.next_packet = first.saturating_sub(WARM_UP_PACKETS);
        }
        while self.next_packet <= first {
            self.decode_packet();
        }
    }

    /// Replaces the samples with exactly the frames that the next packet stands for, or silence if it is damaged.
    fn decode_packet(&mut self) {
        let (frames, channels) = (&self.encoded.ranges[self.next_packet], self.encoded.format.channels);
        let packet = self.encoded.packet(self.next_packet, &mut self.demuxer);
        self.next_packet += 1;
        self.samples.clear();
        match packet.and_then(|packet| Ok(self.decoder.decode(&packet)?)) {
            Ok(decoded) if decoded.spec().channels().count() == channels => {
                self.samples.resize(decoded.samples_interleaved(), 0.0);
                decoded.copy_to_slice_interleaved(&mut self.samples);
                self.samples.iter_mut().for_each(|sample| *sample = finite(*sample));
            }
            Ok(_) => _ = self.damage.get_or_insert_with(|| Error::Damaged("its channels change".into())),
            Err(cause) => _ = self.damage.get_or_insert(cause),
        }
        self.samples.resize(frames.len() * channels, 0.0);
    }
}

/// Replaces NaN and limits the level, because one NaN would silence the whole mix.
pub(crate) fn finite(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-MAX_LEVEL, MAX_LEVEL) }
}
