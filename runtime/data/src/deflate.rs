//! Deflate compression: raw, zlib or gzip, as selected by zlib's "window bits".

use std::io::{self, BufRead, Read, Write};

use flate2::{Compression, bufread, write};

use crate::encoding::Encoder;
use crate::read_up_to;

/// The first byte of gzip data. Raw and zlib data cannot begin with it.
const GZIP_MARK: u8 = 0x1f;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    Raw,
    Zlib,
    Gzip,
}

impl Wrapping {
    /// Ignores the window size, because the largest window works for all data.
    pub fn from_window_bits(bits: i32) -> Self {
        match bits {
            ..0 => Self::Raw,
            16..32 => Self::Gzip,
            _ => Self::Zlib,
        }
    }
}

/// A negative level stands for zlib's default.
pub(crate) fn encoder<'a>(sink: impl Write + 'a, level: i32, wrapping: Wrapping) -> Box<dyn Encoder + 'a> {
    let level = u32::try_from(level).map_or(Compression::default(), |level| Compression::new(level.min(9)));
    match wrapping {
        Wrapping::Raw => Box::new(write::DeflateEncoder::new(sink, level)),
        Wrapping::Zlib => Box::new(write::ZlibEncoder::new(sink, level)),
        Wrapping::Gzip => Box::new(write::GzEncoder::new(sink, level)),
    }
}

macro_rules! encoders {
    ($($name:ident),*) => {$(
        impl<W: Write> Encoder for write::$name<W> {
            fn end(&mut self) -> io::Result<()> {
                self.try_finish()
            }
        }
    )*};
}

encoders!(DeflateEncoder, ZlibEncoder, GzEncoder);

/// Gzip is recognised whichever wrapping was asked for.
pub fn decoder<'a>(mut source: impl BufRead + 'a, wrapping: Wrapping) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match (source.fill_buf()?.first(), wrapping) {
        (None, _) => Box::new(io::empty()),
        (Some(&GZIP_MARK), _) | (_, Wrapping::Gzip) => Box::new(bufread::GzDecoder::new(source)),
        (_, Wrapping::Zlib) => Box::new(bufread::ZlibDecoder::new(source)),
        (_, Wrapping::Raw) => Box::new(bufread::DeflateDecoder::new(source)),
    })
}

pub fn deflate(bytes: &[u8], level: i32, wrapping: Wrapping) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    let mut encoder = encoder(&mut packed, level, wrapping);
    encoder.write_all(bytes)?;
    encoder.end()?;
    drop(encoder);
    Ok(packed)
}

pub fn inflate(packed: &[u8], wrapping: Wrapping) -> io::Result<Vec<u8>> {
    read_up_to(decoder(packed, wrapping)?, u64::MAX)
}
