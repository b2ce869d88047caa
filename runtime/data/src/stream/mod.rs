//! Streams of bytes with a cursor.

mod file;
mod filter;
mod memory;

use std::cell::RefCell;
use std::io::{self, Read, SeekFrom, Write};
use std::rc::Rc;

pub use file::Access;
pub(crate) use filter::Encoder;
pub use filter::{Coding, SharedHasher};
pub use memory::Buffer;

/// Each read or write recurses through all the filters below it.
const MAX_FILTERS: usize = 32;

/// What a stream reads or writes.
trait Medium {
    fn cursor(&self) -> u64;

    /// As far as it is known.
    fn length(&self) -> u64;

    fn read(&mut self, _into: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the stream is only for writing"))
    }

    fn write(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Err(io::Error::other("the stream is only for reading"))
    }

    /// Does nothing for a position beyond the end.
    fn seek(&mut self, _position: u64) -> io::Result<()> {
        Err(io::Error::other("the stream cannot seek"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn close(&mut self) -> io::Result<()> {
        self.flush()
    }
}

/// Clones share the cursor, and close together. A stream never opens again, so a filter can only lead to streams
/// that are older than itself, and there are no rings. The default is closed.
#[derive(Clone, Default)]
pub struct Stream {
    medium: Rc<RefCell<Option<Box<dyn Medium>>>>,
    filters: usize,
}

impl Stream {
    fn over(medium: impl Medium + 'static) -> Self {
        Self { medium: Rc::new(RefCell::new(Some(Box::new(medium)))), filters: 0 }
    }

    fn filtered(&self, filter: impl Medium + 'static) -> io::Result<Self> {
        self.with(|_| Ok(()))?;
        if self.filters == MAX_FILTERS {
            return Err(io::Error::other(format!("more than {MAX_FILTERS} streams would be chained")));
        }
        Ok(Self { filters: self.filters + 1, ..Self::over(filter) })
    }

    fn with<R>(&self, action: impl FnOnce(&mut dyn Medium) -> io::Result<R>) -> io::Result<R> {
        action(self.medium.borrow_mut().as_deref_mut().ok_or_else(|| io::Error::other("the stream is not open"))?)
    }

    pub fn cursor(&self) -> io::Result<u64> {
        self.with(|medium| Ok(medium.cursor()))
    }

    /// A decoding stream knows only how far it has been read.
    pub fn length(&self) -> io::Result<u64> {
        self.with(|medium| Ok(medium.length()))
    }

    /// Does nothing for a position outside the stream.
    pub fn seek(&self, to: SeekFrom) -> io::Result<()> {
        self.with(|medium| {
            let position = match to {
                SeekFrom::Start(position) => Some(position),
                SeekFrom::Current(offset) => medium.cursor().checked_add_signed(offset),
                SeekFrom::End(offset) => medium.length().checked_add_signed(offset),
            };
            position.map_or(Ok(()), |position| medium.seek(position))
        })
    }

    /// Reads as many bytes as there are, up to the length of `into`.
    pub fn fill(&mut self, mut into: &mut [u8]) -> io::Result<usize> {
        let wanted = into.len();
        while !into.is_empty() {
            match self.read(into)? {
                0 => break,
                count => into = &mut into[count..],
            }
        }
        Ok(wanted - into.len())
    }

    /// Copies up to `count` bytes from the cursor on, and returns how many there were.
    pub fn copy_to(&self, target: &Self, count: u64) -> io::Result<u64> {
        // The target may be adding to the very bytes that are being read.
        let available = if self.filters == 0 { self.length()? - self.cursor()? } else { u64::MAX };
        io::copy(&mut self.clone().take(count.min(available)), &mut target.clone())
    }

    /// Has it and its clones go on in another stream's medium, which gets this one's.
    pub fn swap_with(&self, other: &Self) {
        self.medium.swap(&other.medium);
    }

    /// Writes what is left to write. The stream is closed even if that fails.
    pub fn close(&self) -> io::Result<()> {
        self.medium.take().map_or(Ok(()), |mut medium| medium.close())
    }
}

impl Read for Stream {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.with(|medium| medium.read(into))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|medium| medium.write(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|medium| medium.flush())
    }
}
