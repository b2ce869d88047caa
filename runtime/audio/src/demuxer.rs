//! Splits a sound file into the packets that a decoder takes.

use std::io::{self, Cursor, Read};

use moai_assets::SharedFile;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;

use crate::Error;
use crate::chunks::Repair;

pub(crate) struct Demuxer {
    container: Box<dyn FormatReader>,
    pub(crate) track: Track,
    /// How many of the track's packets have been read.
    pub(crate) packets_read: usize,
}

impl Demuxer {
    pub(crate) fn new(source: impl MediaSource + 'static) -> Result<Self, Error> {
        let source = MediaSourceStream::new(Box::new(source), Default::default());
        let (hint, format_options, metadata_options) = Default::default();
        let container = symphonia::default::get_probe().probe(&hint, source, format_options, metadata_options)?;
        let track = container.default_track(TrackType::Audio).ok_or(Error::Unsupported("no audio track"))?.clone();
        Ok(Self { container, track, packets_read: 0 })
    }

    /// Reads a file from its beginning, with the repairs that were made when it was loaded.
    pub(crate) fn reopen(file: &SharedFile, Repair { header, body, .. }: &Repair) -> Result<Self, Error> {
        let mut original = file.reader();
        io::copy(&mut (&mut original).take(body.start as u64), &mut io::sink())
            .map_err(|cause| Error::Damaged(cause.to_string()))?;
        Self::new(ReadOnlySource::new(Cursor::new(header.clone()).chain(original.take(body.len() as u64))))
    }

    pub(crate) fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        while let Some(packet) = self.container.next_packet()? {
            if packet.track_id == self.track.id {
                self.packets_read += 1;
                return Ok(Some(packet));
            }
        }
        Ok(None)
    }
}
