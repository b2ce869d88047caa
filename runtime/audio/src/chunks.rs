//! Repairs the headers of WAV and AIFF files, which symphonia reads more strictly than most programs write them.
//!
//! Both formats are a list of chunks. Playing needs two of those, the format and the samples, so a file is rewritten
//! with only these and with true sizes.

use std::ops::Range;

/// A name and a size.
const CHUNK_HEADER: usize = 8;
/// The header of the outer chunk, and the name of the form that it holds.
const FILE_HEADER: usize = CHUNK_HEADER + 4;
/// A program that writes to a pipe cannot go back to fill a size in, so it states 0, or about 2 or 4 GiB.
const MIN_PLACEHOLDER_SIZE: usize = 0x7f00_0000;

/// What differs between WAV and AIFF.
struct Container {
    format_name: &'static [u8; 4],
    samples_name: &'static [u8; 4],
    read_size: fn([u8; 4]) -> u32,
    write_size: fn(u32) -> [u8; 4],
    tidy_format: fn(&mut Vec<u8>),
}

const WAV: Container = Container {
    format_name: b"fmt ",
    samples_name: b"data",
    read_size: u32::from_le_bytes,
    write_size: u32::to_le_bytes,
    tidy_format: tidy_wav_format,
};

const AIFF: Container = Container {
    format_name: b"COMM",
    samples_name: b"SSND",
    read_size: u32::from_be_bytes,
    write_size: u32::to_be_bytes,
    tidy_format: |_| {},
};

/// How a repaired file is made from the original: a new header, and then a range of the original's bytes.
#[derive(Clone, Default)]
pub(crate) struct Repair {
    pub(crate) header: Vec<u8>,
    pub(crate) body: Range<usize>,
    /// Samples are missing at the end.
    pub(crate) is_cut_short: bool,
}

/// Repairs a WAV or AIFF file, and leaves any other as it is.
pub(crate) fn repair(file: &mut Vec<u8>) -> Repair {
    let container = match (file.get(..4), file.get(CHUNK_HEADER..FILE_HEADER)) {
        (Some(b"RIFF"), Some(b"WAVE")) => Some(WAV),
        (Some(b"FORM"), Some(b"AIFF" | b"AIFC")) => Some(AIFF),
        _ => None,
    };
    container
        .and_then(|container| container.rewrite(file))
        .unwrap_or(Repair { body: 0..file.len(), ..Repair::default() })
}

/// Drops what follows the fields that the encoding has.
fn tidy_wav_format(format: &mut Vec<u8>) {
    const COMMON_FIELDS: usize = 16;
    // PCM, floating point, A-law and µ-law have only the common fields, and then an extension of length 0.
    if matches!(format[..], [1 | 3 | 6 | 7, 0, ..]) && format.len() >= COMMON_FIELDS {
        format.truncate(COMMON_FIELDS);
        format.extend([0, 0]);
    }
}

impl Container {
    /// `None` if a chunk is missing, which symphonia then reports.
    fn rewrite(&self, file: &mut Vec<u8>) -> Option<Repair> {
        let find = |wanted: &[u8; 4]| self.chunks(file).find(|(name, _)| *name == wanted).map(|(_, body)| body);
        let (mut format, stated) = (file.get(find(self.format_name)?)?.to_vec(), find(self.samples_name)?);
        (self.tidy_format)(&mut format);

        let is_placeholder = stated.len() >= MIN_PLACEHOLDER_SIZE
            || (stated.is_empty() && self.chunk_at(file, stated.end).is_none_or(|(_, next)| next.end > file.len()));
        // Some programs count the headers among the samples.
        let is_cut_short = !is_placeholder && stated.len() > file.len();
        let end = if is_placeholder { file.len() } else { stated.end.min(file.len()) };

        let size = |length: usize| (self.write_size)(length as u32);
        let padding = &[0][..format.len() % 2];
        let chunks: [&[u8]; 6] =
            [self.format_name, &size(format.len()), &format, padding, self.samples_name, &size(end - stated.start)];
        file.truncate(end);
        file.splice(FILE_HEADER..stated.start, chunks.concat());
        let outer_size = size(file.len() - CHUNK_HEADER);
        file[4..CHUNK_HEADER].copy_from_slice(&outer_size);
        let body = stated.start..end;
        Some(Repair { header: file[..file.len() - body.len()].to_vec(), body, is_cut_short })
    }

    /// The name of each chunk, and where it says that its body lies. The size of the outer chunk is not trusted.
    fn chunks<'a>(&self, file: &'a [u8]) -> impl Iterator<Item = (&'a [u8; 4], Range<usize>)> {
        std::iter::successors(self.chunk_at(file, FILE_HEADER), move |(_, body)| {
            // A chunk of odd length should be followed by a byte of padding, which some programs leave out.
            let unpadded = self.chunk_at(file, body.end);
            let unpadded = unpadded.filter(|(name, next)| name[0].is_ascii_alphabetic() && next.end <= file.len());
            unpadded.or_else(|| self.chunk_at(file, body.end.checked_add(body.len() % 2)?))
        })
    }

    fn chunk_at<'a>(&self, file: &'a [u8], offset: usize) -> Option<(&'a [u8; 4], Range<usize>)> {
        let (name, rest) = file.get(offset..)?.split_first_chunk::<4>()?;
        let (start, size) = (offset + CHUNK_HEADER, (self.read_size)(*rest.first_chunk()?));
        let is_name = name.iter().all(|&byte| byte == b' ' || byte.is_ascii_graphic());
        is_name.then(|| (name, start..start.saturating_add(size as usize)))
    }
}
