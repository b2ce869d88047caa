//! Records that are too large for one datagram. Each is written once and sent in pieces, with the part of the budget
//! that the other records leave. The entity has no further record until the client has every piece.

use std::collections::BTreeMap;

use crate::replication::Tick;
use crate::replication::messages::Acks;
use crate::replication::snapshot::{PIECE_BYTES, Piece};

/// While a client has this many transfers or bytes under way, its further large records wait.
const MAX_TRANSFERS: usize = 64;
const MAX_BYTES: usize = 8 << 20;
/// An acknowledgement covers 48 datagrams, so a snapshot must not have nearly as many pieces.
pub const MAX_PIECES_PER_SNAPSHOT: usize = 24;
const MAX_PIECES_IN_FLIGHT: usize = 256;

struct Transfer {
    tick: Tick,
    bytes: Vec<u8>,
    /// The first piece that has never been sent.
    next: usize,
    /// The pieces that are on their way, oldest first.
    in_flight: Vec<SentPiece>,
}

struct SentPiece {
    index: usize,
    sequence: u64,
    tick: Tick,
}

impl Transfer {
    fn count(&self) -> usize {
        self.bytes.len().div_ceil(PIECE_BYTES)
    }

    /// Returns a piece that has been on its way since `lost_before`, or else a new piece.
    fn take_due(&mut self, lost_before: Tick) -> Option<usize> {
        if self.in_flight.first().is_some_and(|piece| piece.tick < lost_before) {
            return Some(self.in_flight.remove(0).index);
        }
        (self.next < self.count() && self.in_flight.len() < MAX_PIECES_IN_FLIGHT).then(|| {
            self.next += 1;
            self.next - 1
        })
    }
}

/// One client's transfers.
#[derive(Default)]
pub struct Transfers {
    by_slot: BTreeMap<u32, Transfer>,
    /// Transfers take turns, beginning at this slot.
    next_turn: u32,
    /// The bytes that pieces may take.
    pub credit: f64,
}

impl Transfers {
    pub fn is_empty(&self) -> bool {
        self.by_slot.is_empty()
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.by_slot.contains_key(&slot)
    }

    pub fn has_room(&self) -> bool {
        self.by_slot.len() < MAX_TRANSFERS
            && self.by_slot.values().map(|transfer| transfer.bytes.len()).sum::<usize>() < MAX_BYTES
    }

    /// `bytes` are a datagram of the snapshot at `tick`, with only the slot's record.
    pub fn start(&mut self, slot: u32, tick: Tick, bytes: Vec<u8>) {
        self.by_slot.insert(slot, Transfer { tick, bytes, next: 0, in_flight: Vec::new() });
    }

    pub fn cancel(&mut self, slot: u32) {
        self.by_slot.remove(&slot);
    }

    pub fn acknowledge(&mut self, acks: Acks) {
        for transfer in self.by_slot.values_mut() {
            transfer.in_flight.retain(|piece| !acks.contains(piece.sequence));
        }
    }

    /// Removes the transfers that have arrived, and calls `finish` with the slot and the tick of each.
    pub fn remove_finished(&mut self, mut finish: impl FnMut(u32, Tick)) {
        self.by_slot.retain(|&slot, transfer| {
            let is_finished = transfer.next == transfer.count() && transfer.in_flight.is_empty();
            if is_finished {
                finish(slot, transfer.tick);
            }
            !is_finished
        });
    }

    /// Returns the next piece to send, with its slot and its bytes, and notes the datagram that will carry it.
    pub fn next_piece(&mut self, sequence: u64, now: Tick, lost_before: Tick) -> Option<(u32, Piece, &[u8])> {
        let due = |(&slot, transfer): (&u32, &mut Transfer)| Some((slot, transfer.take_due(lost_before)?));
        let later = self.by_slot.range_mut(self.next_turn..).find_map(due);
        let (slot, index) = later.or_else(|| self.by_slot.range_mut(..self.next_turn).find_map(due))?;
        self.next_turn = slot + 1;
        let transfer = self.by_slot.get_mut(&slot)?;
        transfer.in_flight.push(SentPiece { index, sequence, tick: now });
        let piece = Piece { tick: transfer.tick, index, count: transfer.count() };
        Some((slot, piece, transfer.bytes.chunks(PIECE_BYTES).nth(index)?))
    }
}
