//! Open files that any number of threads can read, each at a position of its own.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::DeflateDecoder;

pub(super) trait Source: Read + Seek + Send + 'static {}

impl<T: Read + Seek + Send + 'static> Source for T {}

/// A source, and its position if that is known. A needless seek would empty the source's buffer.
type OpenSource = (Box<dyn Source>, Option<u64>);

#[derive(Clone)]
pub(super) struct SharedSource {
    inner: Arc<Mutex<OpenSource>>,
    position: u64,
}

impl SharedSource {
    pub(super) fn new(source: impl Source) -> Self {
        Self { inner: Arc::new(Mutex::new((Box::new(source), None))), position: 0 }
    }

    /// Runs `act` on the source, at this reader's position. `act` returns the new position.
    fn at_position(&mut self, act: impl FnOnce(&mut dyn Source) -> io::Result<u64>) -> io::Result<u64> {
        let (source, position) = &mut *self.inner.lock().unwrap_or_else(PoisonError::into_inner);
        if position.take() != Some(self.position) {
            source.seek(SeekFrom::Start(self.position))?;
        }
        self.position = *position.insert(act(&mut **source)?);
        Ok(self.position)
    }
}

impl Read for SharedSource {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position;
        Ok((self.at_position(|source| Ok(start + source.read(buffer)? as u64))? - start) as usize)
    }
}

impl Seek for SharedSource {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at_position(|source| source.seek(to))
    }
}

/// A file on the disk, or an entry of a pak or an archive. It stays open, so it outlasts a rename or a deletion.
#[derive(Clone)]
pub struct SharedFile {
    pub(super) source: SharedSource,
    /// Where in the source its bytes are.
    pub(super) start: u64,
    pub(super) length: u64,
    pub(super) is_deflated: bool,
}

impl SharedFile {
    /// Returns a reader at the file's beginning.
    pub fn reader(&self) -> Box<dyn Read + Send + Sync> {
        let stored = SharedSource { position: self.start, ..self.source.clone() }.take(self.length);
        if self.is_deflated { Box::new(DeflateDecoder::new(stored)) } else { Box::new(stored) }
    }
}
