//! Reads the archive in a pak, and checks each block as it is read.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use moai_assets::Vfs;
use moai_net::signing::{DIGEST_LENGTH, SIGNATURE_LENGTH, VerifyingKey, digest};

use super::{BLOCK_LENGTH, Header, PakError};

/// A pak up to this size takes a moment to check, so damage anywhere in it is found before the game starts.
const MAX_BYTES_CHECKED_AT_START: u64 = 32 << 20;

/// The archive in a pak, as a stream. Reading a block that differs from its signed digest fails.
pub struct Pak<F> {
    file: F,
    header: Header,
    digests: Vec<[u8; DIGEST_LENGTH]>,
    position: u64,
    /// The number of the block in `block`, once that has been checked.
    checked: Option<u64>,
    block: Vec<u8>,
    damage: Damage,
}

/// A flag that is set when any thread reads a bad block of a pak.
#[derive(Clone, Debug, Default)]
pub struct Damage(Arc<AtomicBool>);

impl Damage {
    pub fn was_found(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl<F: Read + Seek> Pak<F> {
    /// Checks the length and the signature. Without an `expected` key, the pak's own key is used, which shows
    /// that the pak is intact but not who made it.
    pub fn open(mut file: F, expected: Option<VerifyingKey>) -> Result<Self, PakError> {
        let length = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let mut signed = Vec::new();
        file.by_ref().take(Header::LENGTH as u64).read_to_end(&mut signed)?;
        let header = Header::parse(&signed)?;
        if expected.is_some_and(|key| key != header.key) {
            return Err(PakError::OtherKey);
        }
        match header.archive_start().checked_add(header.archive_length) {
            Some(end) if end == length => {}
            Some(end) if end < length => return Err(PakError::Altered),
            _ => return Err(PakError::Truncated),
        }
        file.by_ref().take(header.digests_length()).read_to_end(&mut signed)?;
        let mut signature = [0; SIGNATURE_LENGTH];
        file.read_exact(&mut signature)?;
        if !header.key.verify(&signed, &signature) {
            return Err(PakError::Altered);
        }
        let digests = signed[Header::LENGTH..].as_chunks().0.to_vec();
        Ok(Self { file, header, digests, position: 0, checked: None, block: Vec::new(), damage: Damage::default() })
    }

    /// Shows the pak's files among those of the working folder. The flag is set if a later read finds damage.
    pub fn mount(mut self) -> Result<(Vfs, Damage), PakError>
    where
        F: Send + 'static,
    {
        if self.archive_length() <= MAX_BYTES_CHECKED_AT_START {
            self.check_all()?;
        }
        let damage = self.damage.clone();
        let files = Vfs::with_pak(self);
        let files = files.map_err(|cause| if damage.was_found() { PakError::Altered } else { cause.into() })?;
        Ok((files, damage))
    }

    pub fn archive_length(&self) -> u64 {
        self.header.archive_length
    }

    pub fn damage(&self) -> Damage {
        self.damage.clone()
    }

    pub fn check_all(&mut self) -> Result<(), PakError> {
        (0..self.digests.len() as u64).try_for_each(|number| self.load(number))
    }

    fn load(&mut self, number: u64) -> Result<(), PakError> {
        if self.checked == Some(number) {
            return Ok(());
        }
        self.checked = None;
        let start = number * BLOCK_LENGTH;
        self.block.resize(BLOCK_LENGTH.min(self.header.archive_length - start) as usize, 0);
        self.file.seek(SeekFrom::Start(self.header.archive_start() + start))?;
        match self.file.read_exact(&mut self.block) {
            Ok(()) if digest(&self.block) == self.digests[number as usize] => {
                self.checked = Some(number);
                Ok(())
            }
            Err(cause) if cause.kind() != ErrorKind::UnexpectedEof => Err(cause.into()),
            _ => {
                self.damage.0.store(true, Relaxed);
                Err(PakError::Altered)
            }
        }
    }
}

impl<F: Read + Seek> Read for Pak<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.header.archive_length {
            return Ok(0);
        }
        self.load(self.position / BLOCK_LENGTH).map_err(io::Error::other)?;
        let count = (&self.block[(self.position % BLOCK_LENGTH) as usize..]).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<F> Seek for Pak<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.header.archive_length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
