//! Reads the pak in an APK where it lies, with no copy.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

/// The name of the pak in an APK. It is stored there without compression, so that it can be read at any position.
pub const PAK_IN_APK: &str = "assets/game.pak";

pub(crate) fn is_apk(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("apk"))
}

/// The part of an APK's file that is its pak.
pub(super) struct EmbeddedPak {
    apk: File,
    start: u64,
    length: u64,
    position: u64,
}

impl EmbeddedPak {
    pub(super) fn find(apk: File) -> io::Result<Self> {
        let (start, length) = locate(&apk).map_err(|cause| match cause {
            ZipError::FileNotFound => io::Error::other(format!("it has no {PAK_IN_APK}")),
            cause => io::Error::other(format!("it is damaged, or is not a game's APK ({cause})")),
        })?;
        Ok(Self { apk, start, length, position: 0 })
    }
}

/// Returns the pak's offset and length.
fn locate(apk: &File) -> Result<(u64, u64), ZipError> {
    let mut archive = ZipArchive::new(BufReader::new(apk))?;
    let entry = archive.by_name(PAK_IN_APK)?;
    let start = entry.data_start().filter(|_| entry.compression() == CompressionMethod::Stored);
    Ok((start.ok_or_else(|| io::Error::other("its pak has been compressed"))?, entry.compressed_size()))
}

impl Read for EmbeddedPak {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.apk.seek(SeekFrom::Start(self.start.saturating_add(self.position)))?;
        let count = (&self.apk).take(self.length.saturating_sub(self.position)).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for EmbeddedPak {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
