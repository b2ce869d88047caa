//! Chooses the records of one client's snapshot, and writes them into datagrams.

use std::time::{Duration, Instant};

use super::entity::Entities;
use super::history::History;
use super::in_flight::InFlight;
use super::move_cache::{CachedMove, MoveCache};
use super::slots::{Phase, Slot};
use super::transfer::{MAX_PIECES_PER_SNAPSHOT, Transfers};
use super::viewer::Viewer;
use crate::replication::snapshot::{
    Baseline, DATAGRAM_BITS, Header, MAX_RECORD_HEADER_BITS, PIECE_BYTES, RecordHeader, SnapshotWriter,
};
use crate::replication::{SnapshotCounters, TICKS_PER_SECOND, Tick};
use crate::token_bucket::TokenBucket;
use crate::{Delivery, Endpoint, Message, PeerId, verbs};

/// A client with more unacknowledged departures than this is shown nothing new. A client that never acknowledges
/// would otherwise hold a slot for every entity that there has ever been.
const MAX_LEAVING: usize = 4096;
/// The bytes that the transport adds to a message that travels alone.
const DATAGRAM_OVERHEAD: usize = 35;
/// With nothing else to send, an empty snapshot sets the client's clock this often: every two seconds.
const HEARTBEAT: Tick = 2400;
/// The longest wait before an unacknowledged record is repeated: one second.
const MAX_RESEND_DELAY: Tick = 1200;
/// For how many snapshots a client can save up its budget. Records are chosen by estimates, which may be high.
const BURST: u32 = 3;
/// The share of the budget that large records get, however many other records wait.
const TRANSFER_SHARE: f64 = 0.25;
/// A piece counts as lost after one and a half round trips, and this long for the frames at both ends.
const PIECE_RESEND_MARGIN: Duration = Duration::from_millis(100);
/// A record with more state than this is sent in pieces.
const MAX_STATE_BITS: usize = DATAGRAM_BITS - MAX_RECORD_HEADER_BITS;

/// Estimates of the size of a record that has not been sent before.
const DEPARTURE_BITS: usize = 16;
const ARRIVAL_BITS: usize = 32;
const BITS_PER_ATTRIBUTE: usize = 18;

/// What is the same for all clients in one snapshot.
pub struct SnapshotContext<'a> {
    pub now: Instant,
    pub tick: Tick,
    /// The time since the snapshot before.
    pub interval: Tick,
    /// Acknowledgements are ignored, so each record has the whole entity.
    pub is_full: bool,
    pub entities: &'a Entities,
    pub move_cache: &'a MoveCache,
    pub history: &'a History,
}

impl SnapshotContext<'_> {
    /// Returns the two acknowledged snapshots on which a slot's record is based.
    pub fn baseline_ticks(&self, slot: &Slot) -> [Tick; 2] {
        if self.is_full { [0; 2] } else { slot.acknowledged }
    }

    fn max_state_bits(&self, peer: PeerId, slot: &Slot) -> usize {
        self.entities.get(slot.entity).map_or(0, |entity| entity.max_state_bits(self, peer, slot))
    }

    /// Returns an estimate of the size of a slot's record.
    pub fn estimate_bits(&self, peer: PeerId, slot: &Slot) -> usize {
        self.estimate_bits_with(slot, self.max_state_bits(peer, slot))
    }

    fn estimate_bits_with(&self, slot: &Slot, max_state_bits: usize) -> usize {
        let Some(entity) = self.entities.get(slot.entity) else { return DEPARTURE_BITS };
        let first = || ARRIVAL_BITS + BITS_PER_ATTRIBUTE * entity.schema.attributes.len();
        // Most numbers take far fewer bits than their maximum.
        max_state_bits / 2 + if slot.sent == 0 { first() } else { slot.bits.into() }
    }
}

/// What one client's connection allows.
#[derive(Clone, Copy)]
pub struct LinkLimits {
    /// Bytes a second.
    pub rate: f64,
    pub ping: Duration,
}

/// The state of sending to one client.
pub struct Sender {
    budget: TokenBucket,
    pub in_flight: InFlight,
    pub transfers: Transfers,
    /// The number of the last datagram.
    sequence: u64,
}

impl Sender {
    pub fn new(now: Instant) -> Self {
        let budget = TokenBucket::new(now, 0.0, Duration::ZERO);
        Self { budget, in_flight: InFlight::default(), transfers: Transfers::default(), sequence: 0 }
    }
}

/// Buffers that are reused from one client to the next.
#[derive(Default)]
pub struct SendBuffers {
    /// The records that the cache writes, and the slots of the other records. Both are sorted by slot.
    moves: Vec<CachedMove>,
    others: Vec<u32>,
    datagram: Vec<u8>,
}

impl Viewer {
    /// Sends this client's part of a snapshot.
    pub fn send(
        &mut self,
        context: &SnapshotContext,
        buffers: &mut SendBuffers,
        link: LinkLimits,
        counters: &mut SnapshotCounters,
        endpoint: &mut dyn Endpoint,
    ) {
        let SendBuffers { moves, others, .. } = buffers;
        moves.clear();
        others.clear();
        self.sender.in_flight.apply_acknowledgements(&mut self.slots);
        self.sender.transfers.remove_finished(|index, tick| self.slots[index].acknowledged = [tick, 0]);
        let (residuals, mut bits) = if context.is_full {
            self.slots.uncache_all();
            (&[][..], 0)
        } else {
            context.move_cache.select(context.entities, self.peer, &mut self.slots, moves)
        };
        for index in self.slots.uncached().iter() {
            if self.sender.transfers.contains(index) || !self.is_due(context, index) {
                continue;
            }
            let state_bits = context.max_state_bits(self.peer, &self.slots[index]);
            if state_bits <= MAX_STATE_BITS {
                others.push(index);
                bits += context.estimate_bits_with(&self.slots[index], state_bits);
            } else if self.sender.transfers.has_room() {
                self.start_transfer(context, index);
                counters.updates += 1;
            }
        }

        let transfer_rate = if self.sender.transfers.is_empty() { 0.0 } else { TRANSFER_SHARE * link.rate };
        let budget = &mut self.sender.budget;
        budget.set_rate(link.rate - transfer_rate);
        budget.set_burst(BURST * Duration::from_secs_f64(context.interval as f64 / TICKS_PER_SECOND));
        let allowance = (8.0 * budget.available(context.now)) as usize;
        let wanted = moves.len() + others.len();
        if bits > allowance {
            self.slots.uncache_all();
            others.extend(moves.drain(..).map(|cached| cached.slot));
            self.keep_most_urgent(context, others, allowance);
        }
        let count = moves.len() + others.len();
        counters.deferred += (wanted - count) as u64;
        let last_sent = self.slots.cached.sent;
        if count > 0 || last_sent == 0 || context.tick - last_sent >= HEARTBEAT {
            counters.snapshots += 1;
            counters.updates += count as u64;
            counters.bytes += self.write_datagrams(context, buffers, residuals, endpoint) as u64;
        }
        if !self.sender.transfers.is_empty() {
            let unused = self.sender.budget.available(context.now).max(0.0);
            self.sender.budget.spend(context.now, unused as usize);
            self.sender.transfers.credit += unused + transfer_rate * context.interval as f64 / TICKS_PER_SECOND;
            counters.bytes += self.send_pieces(context, link.ping, endpoint) as u64;
        }
    }

    fn start_transfer(&mut self, context: &SnapshotContext, index: u32) {
        let header = Header { sequence: 0, tick: context.tick, interval: context.interval };
        let mut writer = SnapshotWriter::new(Vec::new(), header);
        self.write_record(context, &mut writer, index);
        self.sender.transfers.start(index, context.tick, writer.bits.finish());
    }

    /// Sends the pieces that the transfers have credit for, one in each datagram. Returns their bytes.
    fn send_pieces(&mut self, context: &SnapshotContext, ping: Duration, endpoint: &mut dyn Endpoint) -> usize {
        const COST: f64 = (PIECE_BYTES + DATAGRAM_OVERHEAD) as f64;
        let (&SnapshotContext { tick, interval, .. }, Sender { transfers, sequence, .. }) = (context, &mut self.sender);
        let patience = (ping * 3 / 2 + PIECE_RESEND_MARGIN).as_secs_f64() * TICKS_PER_SECOND;
        transfers.credit = transfers.credit.min(MAX_PIECES_PER_SNAPSHOT as f64 * COST);
        let mut bytes = 0;
        for _ in 0..(transfers.credit / COST) as usize {
            let next = transfers.next_piece(*sequence + 1, tick, tick.saturating_sub(patience as Tick));
            let Some((slot, piece, contents)) = next else { break };
            *sequence += 1;
            let mut writer = SnapshotWriter::new(Vec::new(), Header { sequence: *sequence, tick, interval });
            writer.record_header(slot, &RecordHeader { piece: Some(piece), ..RecordHeader::default() });
            writer.bits.blob(contents);
            // This fails only if the client has gone, which the endpoint also reports as an event.
            let _ = endpoint.send(self.peer, Message::new(verbs::SNAPSHOT, writer.bytes()), Delivery::Unreliable);
            transfers.credit -= (writer.bytes().len() + DATAGRAM_OVERHEAD) as f64;
            bytes += writer.bytes().len();
        }
        bytes
    }

    /// Returns whether a pending slot has a record to send now. A slot with nothing left to send stops being pending.
    fn is_due(&mut self, context: &SnapshotContext, index: u32) -> bool {
        let slot = self.slots[index];
        let entity = context.entities.get(slot.entity);
        let has_changed = |tick| entity.map_or(tick == 0, |entity| entity.has_changed_since(self.peer, tick));
        if slot.phase == Phase::Shown && slot.sent == 0 && self.slots.leaving > MAX_LEAVING {
            return false;
        }
        // In the second batch, a new owner or parent waits for the next snapshot, as the entity's other changes do.
        if entity.is_some_and(|entity| entity.owner_changed.max(entity.parent_changed) > context.tick) {
            return false;
        }
        if matches!(slot.phase, Phase::Free | Phase::Hidden) || !has_changed(context.baseline_ticks(&slot)[0]) {
            self.slots.pending.remove(index);
            return false;
        }
        // Exponential back-off: the longer a client is silent, the less often a record is repeated.
        let silence = self.sender.in_flight.oldest_unacknowledged().map_or(0, |tick| context.tick - tick);
        let resend_delay = if context.is_full { 0 } else { (silence / 2).min(MAX_RESEND_DELAY) };
        has_changed(slot.sent) || context.tick - slot.sent >= resend_delay
    }

    /// Sends the chosen records in order of their slots, in at least one datagram. Returns the bytes of all datagrams.
    fn write_datagrams(
        &mut self,
        context: &SnapshotContext,
        buffers: &mut SendBuffers,
        residuals: &[u64],
        endpoint: &mut dyn Endpoint,
    ) -> usize {
        let &SnapshotContext { now, tick, interval, .. } = context;
        let (mut moves, mut others) = (&buffers.moves[..], &buffers.others[..]);
        let mut chosen = self.slots.cached.members.clone();
        others.iter().for_each(|&index| chosen.insert(index));
        let baseline = Baseline::new(tick, self.slots.cached.acknowledged);
        let describe = |CachedMove { slot, values }: &CachedMove| {
            (*slot, residuals[values.start as usize..values.end as usize].iter().copied())
        };
        let (mut bytes, mut cached_bits, mut first_slot) = (0, 0, 0);
        loop {
            self.sender.sequence += 1;
            let header = Header { sequence: self.sender.sequence, tick, interval };
            let mut writer = SnapshotWriter::new(std::mem::take(&mut buffers.datagram), header);
            // Cached moves and other records take turns, until the datagram is full or both have run out.
            loop {
                let run = moves.partition_point(|cached| others.first().is_none_or(|&other| cached.slot < other));
                let start = writer.length();
                let count = writer.moves(baseline, &moves[..run], describe);
                moves = &moves[count..];
                cached_bits += writer.length() - start;
                if count < run || !others.first().is_some_and(|&index| self.write_record(context, &mut writer, index)) {
                    break;
                }
                others = &others[1..];
            }

            // This fails only if the client has gone, which the endpoint also reports as an event.
            let _ = endpoint.send(self.peer, Message::new(verbs::SNAPSHOT, writer.bytes()), Delivery::Unreliable);
            bytes += writer.bytes().len();
            self.sender.budget.spend(now, writer.bytes().len() + DATAGRAM_OVERHEAD);
            if let Some(last_slot) = writer.last_slot() {
                self.sender.in_flight.push(header.sequence, tick, chosen.within(first_slot..=last_slot));
                first_slot = last_slot + 1;
            }
            buffers.datagram = writer.into_buffer();
            if moves.is_empty() && others.is_empty() {
                break;
            }
        }
        self.slots.cached.sent = tick;
        self.slots.cached.bits = cached_bits.div_ceil(buffers.moves.len().max(1)) as u16;
        bytes
    }

    /// Writes a slot's record by the plain path. Returns false if the datagram has no room for the record.
    fn write_record(&mut self, context: &SnapshotContext, writer: &mut SnapshotWriter, index: u32) -> bool {
        let (slot, start) = (&mut self.slots[index], writer.length());
        match context.entities.get(slot.entity) {
            Some(entity)
                if writer.has_room(entity.max_other_bits() + entity.max_state_bits(context, self.peer, slot)) =>
            {
                let kind = self.kind_numbers[entity.kind].unwrap_or_default();
                entity.write(writer, context, self.peer, kind, index, slot);
            }
            None if writer.has_room(MAX_RECORD_HEADER_BITS) => {
                writer.record_header(index, &RecordHeader { is_gone: true, ..RecordHeader::default() });
            }
            _ => return false,
        }
        (slot.sent, slot.bits) = (context.tick, (writer.length() - start).min(MAX_RECORD_HEADER_BITS) as u16);
        true
    }
}
