//! Puts large records together from their pieces.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ReadError;
use crate::replication::Tick;
use crate::replication::snapshot::Piece;

/// An honest server has under half as much on its way to one client.
const MAX_MIB: usize = 48;
/// Counted for each piece on top of its bytes.
const PIECE_COST: usize = 128;

struct Partial {
    tick: Tick,
    count: usize,
    pieces: BTreeMap<usize, Vec<u8>>,
}

#[derive(Default)]
pub struct Assembly {
    by_slot: FxHashMap<u32, Partial>,
    bytes: usize,
}

impl Assembly {
    /// Returns the whole, if this was its last missing piece.
    pub fn insert(&mut self, slot: u32, piece: Piece, bytes: Vec<u8>) -> Result<Option<Vec<u8>>, ReadError> {
        let Piece { tick, index, count } = piece;
        if self.by_slot.get(&slot).is_some_and(|partial| (partial.tick, partial.count) != (tick, count)) {
            self.remove(slot);
        }
        if self.bytes > MAX_MIB << 20 {
            return Err(ReadError::TooMuch(MAX_MIB, "MiB of incomplete entities"));
        }
        let partial = self.by_slot.entry(slot).or_insert(Partial { tick, count, pieces: BTreeMap::new() });
        self.bytes += PIECE_COST + bytes.len();
        self.bytes -= partial.pieces.insert(index, bytes).map_or(0, |old| PIECE_COST + old.len());
        Ok((partial.pieces.len() == count).then(|| self.remove(slot).concat()))
    }

    pub fn remove(&mut self, slot: u32) -> Vec<Vec<u8>> {
        let pieces: Vec<_> = self.by_slot.remove(&slot).into_iter().flat_map(|it| it.pieces.into_values()).collect();
        self.bytes -= pieces.iter().map(|piece| PIECE_COST + piece.len()).sum::<usize>();
        pieces
    }
}
