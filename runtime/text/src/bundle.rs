//! Translations from a gettext `.mo` file: a header, and two tables of the lengths and offsets of strings.
//!
//! Games get a translation's bytes as they are, in any encoding. `gettext` and `rspolib` would convert them.

use std::ops::Range;

use moai_sim::Part;

use crate::Error;

const MAGIC: u32 = 0x9504_12de;

#[derive(Debug, Default)]
pub struct Bundle {
    bytes: Vec<u8>,
    /// Where each original and its translation are, in the order of the originals.
    entries: Vec<[Range<usize>; 2]>,
}

impl Part for Bundle {}

impl Bundle {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, Error> {
        let decode = [u32::from_le_bytes, u32::from_be_bytes]
            .into_iter()
            .find(|decode| bytes.first_chunk().is_some_and(|&magic| decode(magic) == MAGIC))
            .ok_or(Error::NotABundle)?;
        let word = |offset: usize| Some(decode(*bytes.get(offset..)?.first_chunk()?) as usize);
        // The strings of a whole file do not overlap, which bounds the work that a damaged one can cause.
        let mut unclaimed = bytes.len();
        let mut string = |table: usize, number: usize| {
            let record = word(table)?.checked_add(number.checked_mul(8)?)?;
            let (length, start) = (word(record)?, word(record + 4)?);
            unclaimed = unclaimed.checked_sub(length)?;
            // Plural forms follow the singular, each after a zero byte.
            let singular = bytes.get(start..)?.get(..length)?.split(|&byte| byte == 0).next()?;
            Some(start..start + singular.len())
        };
        let entries: Option<Vec<_>> = word(8)
            .and_then(|count| (0..count).map(|number| Some([string(12, number)?, string(16, number)?])).collect());
        let mut entries = entries.ok_or(Error::DamagedBundle)?;
        entries.sort_by_key(|[original, _]| &bytes[original.clone()]);
        Ok(Self { bytes, entries })
    }

    pub fn translation(&self, original: &[u8]) -> Option<&[u8]> {
        let position = self.entries.binary_search_by_key(&original, |[original, _]| &self.bytes[original.clone()]);
        Some(&self.bytes[self.entries[position.ok()?][1].clone()])
    }
}
