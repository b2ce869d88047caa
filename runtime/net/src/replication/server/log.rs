//! An entity's recent edits or events, which are kept until every client that sees the entity has acknowledged them.

use std::collections::VecDeque;

use crate::replication::Tick;
use crate::replication::bits::BitWriter;

/// Beyond this, the oldest entries are dropped. A client that has missed edits gets their collections whole.
const MAX_BYTES: usize = 1 << 20;

pub struct Entry {
    pub tick: Tick,
    /// The collection that an edit changes.
    pub collection: Option<usize>,
    /// It is written once, for all clients.
    pub bits: BitWriter,
}

impl Entry {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.bits.length() / 8
    }
}

#[derive(Default)]
pub struct Log {
    entries: VecDeque<Entry>,
    bytes: usize,
}

impl Log {
    pub fn push(&mut self, entry: Entry) {
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn after(&self, tick: Tick) -> impl Iterator<Item = &Entry> {
        self.entries.range(self.entries.partition_point(|entry| entry.tick <= tick)..)
    }

    /// Removes the oldest entry, if it is no later than `tick` or the log is too long.
    pub fn pop_until(&mut self, tick: Tick) -> Option<Entry> {
        self.entries.front().filter(|entry| entry.tick <= tick || self.bytes > MAX_BYTES)?;
        let entry = self.entries.pop_front()?;
        self.bytes -= entry.bytes();
        if self.entries.is_empty() {
            self.entries.shrink_to(4);
        }
        Some(entry)
    }
}

/// Writes entries, each after a one bit and its age. A zero bit ends them.
pub fn write_entries<'a>(bits: &mut BitWriter, now: Tick, entries: impl Iterator<Item = &'a Entry>) {
    let mut last = None;
    for entry in entries {
        bits.flag(true);
        bits.flag(last != Some(entry.tick));
        if last.replace(entry.tick) != Some(entry.tick) {
            bits.number(now.saturating_sub(entry.tick), 6);
        }
        bits.append(&entry.bits);
    }
    bits.flag(false);
}
