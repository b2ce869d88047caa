//! A zip archive as a tree that can only be read.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Mutex, PoisonError};

use zip::{CompressionMethod, ZipArchive};

use super::shared::{SharedFile, SharedSource, Source};
use super::{EntryKind, too_large};

/// An entry is unpacked whole, so this is what a zip bomb can cost.
const MAX_ENTRY_BYTES: u64 = 256 << 20;

pub(super) struct Archive {
    zip: Mutex<ZipArchive<SharedSource>>,
    source: SharedSource,
    /// Each entry's number, by its name. A folder's name ends in a slash, and it need not have an entry.
    entries: BTreeMap<String, usize>,
    entry_limit: u64,
}

impl Archive {
    /// Opens an archive. Also returns the names of entries that are skipped because they escape it with `..`.
    pub(super) fn open(source: impl Source) -> io::Result<(Self, Vec<String>)> {
        let source = SharedSource::new(source);
        let zip = ZipArchive::new(source.clone())?;
        let (mut entries, mut skipped) = (BTreeMap::new(), Vec::new());
        for (number, (raw, declared)) in zip.file_names_raw().zip(zip.file_names()).enumerate() {
            // Many tools write UTF-8 without saying so.
            let name = str::from_utf8(raw).map(Into::into).or(declared)?;
            let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
            if parts.iter().any(|part| may_escape(part)) {
                skipped.push(name.into_owned());
            } else if !parts.is_empty() {
                entries.insert(parts.join("/") + if name.ends_with(['/', '\\']) { "/" } else { "" }, number);
            }
        }
        Ok((Self { zip: Mutex::new(zip), source, entries, entry_limit: MAX_ENTRY_BYTES }, skipped))
    }

    pub(super) fn with_entry_limit(self, entry_limit: u64) -> Self {
        Self { entry_limit, ..self }
    }

    pub(super) fn kind(&self, name: &str) -> Option<EntryKind> {
        if self.entries.contains_key(name) {
            return Some(EntryKind::File);
        }
        (name.is_empty() || self.names_under(name).next().is_some()).then_some(EntryKind::Folder)
    }

    /// Lists a folder. A subfolder is returned once for each entry in it.
    pub(super) fn list(&self, folder: &str) -> impl Iterator<Item = (String, EntryKind)> {
        self.names_under(folder).filter(|name| !name.is_empty()).map(|name| match name.split_once('/') {
            Some((folder, _)) => (folder.to_owned(), EntryKind::Folder),
            None => (name.to_owned(), EntryKind::File),
        })
    }

    pub(super) fn names_under(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.entries.range(prefix.clone()..).map_while(move |(name, _)| name.strip_prefix(&prefix))
    }

    fn number_of(&self, name: &str) -> io::Result<usize> {
        self.entries.get(name).copied().ok_or_else(|| io::Error::other("it is not a file"))
    }

    /// Returns the size of an entry once it is unpacked.
    pub(super) fn size(&self, name: &str) -> io::Result<u64> {
        Ok(self.zip.lock().unwrap_or_else(PoisonError::into_inner).by_index_raw(self.number_of(name)?)?.size())
    }

    pub(super) fn open_shared(&self, name: &str) -> io::Result<SharedFile> {
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(self.number_of(name)?)?;
        Ok(SharedFile {
            source: self.source.clone(),
            start: entry.data_start().ok_or(io::ErrorKind::InvalidData)?,
            length: entry.compressed_size(),
            is_deflated: entry.compression() == CompressionMethod::Deflated,
        })
    }

    pub(super) fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(self.number_of(name)?)?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        if size > self.entry_limit {
            return Err(too_large(self.entry_limit));
        }
        // One byte more reaches the end, where the checksum is checked.
        if entry.take(size + 1).read_to_end(&mut bytes)? as u64 != size {
            return Err(io::Error::other("its size is not what the archive says"));
        }
        Ok(bytes)
    }
}

/// Windows drops the dots and spaces that end a name, so `..` has other spellings there.
fn may_escape(part: &str) -> bool {
    part.trim_end_matches(['.', ' ']).is_empty() || (cfg!(windows) && part.contains(':'))
}
