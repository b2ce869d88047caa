//! Writes a pak. It keeps no times or permissions, so the same files in the same order give the same bytes.

use std::io::{self, Read, Seek, Write};

use moai_net::signing::{SigningKey, digest};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

use super::{BLOCK_LENGTH, Header};

/// Deflating these again would cost time at each load, and gain next to nothing.
const COMPRESSED_ALREADY: [&str; 11] =
    ["cooked", "flac", "gif", "gz", "jpeg", "jpg", "mp3", "ogg", "png", "webp", "zip"];
const ENTRY: SimpleFileOptions = SimpleFileOptions::DEFAULT.system(System::Unix);

pub struct PakWriter<S: Write + Seek> {
    zip: ZipWriter<S>,
}

impl<S: Read + Write + Seek> PakWriter<S> {
    /// The digests come before the archive, so the archive is first written to `scratch`, which must be empty.
    pub fn new(scratch: S) -> Self {
        Self { zip: ZipWriter::new(scratch) }
    }

    pub fn add_folder(&mut self, name: &str) -> io::Result<()> {
        Ok(self.zip.add_directory(name, ENTRY)?)
    }

    pub fn add_file(&mut self, name: &str, mut contents: impl Read) -> io::Result<()> {
        let extension = name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
        let is_compressed = COMPRESSED_ALREADY.contains(&extension.as_str());
        let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        self.zip.start_file(name, ENTRY.compression_method(method))?;
        in_blocks(&mut contents, |block| self.zip.write_all(block))
    }

    /// Signs and writes the pak. `advance` reports progress, in amounts that add up to about the archive's length.
    pub fn finish(self, key: &SigningKey, pak: &mut impl Write, advance: impl Fn(u64)) -> io::Result<()> {
        let mut archive = self.zip.finish()?;
        let mut signed = Header { key: key.verifying_key(), archive_length: archive.stream_position()? }.to_bytes();
        archive.rewind()?;
        in_blocks(&mut archive, |block| signed.write_all(&digest(block)).map(|()| advance(BLOCK_LENGTH / 2)))?;
        pak.write_all(&signed)?;
        pak.write_all(&key.sign(&signed))?;
        archive.rewind()?;
        in_blocks(&mut archive, |block| pak.write_all(block).map(|()| advance(BLOCK_LENGTH / 2)))
    }
}

/// Passes `source` to `take` in blocks of a fixed size, because deflate's output may depend on the size of its input.
fn in_blocks(source: &mut impl Read, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut block = Vec::with_capacity(BLOCK_LENGTH as usize);
    while source.take(BLOCK_LENGTH).read_to_end(&mut block)? > 0 {
        take(&block)?;
        block.clear();
    }
    Ok(())
}
