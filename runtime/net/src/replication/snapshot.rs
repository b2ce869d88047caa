//! One datagram of a snapshot: a header, and records in order of their slots.

use smallvec::{SmallVec, smallvec};

use super::bits::{BitReader, BitWriter, MAX_BITS};
use super::field::ENTITY_ORDER;
use super::residual::{self, MAX_SHORT_BITS, Table};
use super::schema::{MAX_ATTRIBUTES, MAX_QUANTIZED};
use super::track::Track;
use super::{HISTORY_TICKS, Tick};
use crate::bytes::{unzigzag, zigzag};
use crate::{EntityId, MAX_UNFRAGMENTED_PAYLOAD, ReadError};

/// The most bits in a record's header, and in each of its attributes.
pub const MAX_RECORD_HEADER_BITS: usize = 320;
pub const MAX_ATTRIBUTE_BITS: usize = 88;
pub const DATAGRAM_BITS: usize = 8 * MAX_UNFRAGMENTED_PAYLOAD;
/// The most bytes in the reason for a despawn, and in the arguments of an event.
pub const MAX_REASON: usize = 64;
pub const MAX_EVENT_BYTES: usize = 1000;
/// A large record is cut into pieces of this many bytes. The largest entity needs fewer than this many.
pub const PIECE_BYTES: usize = 1024;
pub const MAX_PIECES: usize = 12 * 1024;

const GONE: u64 = 1;
const WHOLE: u64 = 1 << 1;
const OWNER: u64 = 1 << 2;
const TELEPORT: u64 = 1 << 3;
const INPUT: u64 = 1 << 4;
const RESTING: u64 = 1 << 5;
const UNMOVED: u64 = 1 << 6;
const STATE: u64 = 1 << 7;
const FLAG_COUNT: u32 = 8;
// A record with any of these rarer flags has eight zero bits, and then all sixteen flags.
const PARENT: u64 = 1 << 8;
const IDLE: u64 = 1 << 9;
const PIECE: u64 = 1 << 10;

/// What a record has of a collection, in two bits. With any other code, the collection's edits follow.
pub const WHOLE_COLLECTION: u64 = 1;
pub const EMPTY_COLLECTION: u64 = 2;

/// The number 0, in one bit.
const NO_SLOT_SKIPPED: u64 = 1;
/// The two zero bits which say that a record has no flags, and has the same baseline as the record before.
const MOVE_HEADER_ZEROS: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub sequence: u64,
    pub tick: Tick,
    /// The time since the snapshot before, whether or not that one had anything for this client.
    pub interval: Tick,
}

/// The part of a record before its attributes and state. The default is for an entity that has only moved.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecordHeader {
    /// The entity has left the view, and nothing follows. Together with `whole`, the entity has been despawned, and the
    /// reason and its last changes follow.
    pub is_gone: bool,
    /// The entity, and the client's number for its kind, in a record that has all of it.
    pub whole: Option<(EntityId, u64)>,
    /// A client's ID, or 0.
    pub owner: Option<u32>,
    pub teleported: Option<Tick>,
    /// The last of its owner's inputs that has been run.
    pub input: Option<u64>,
    /// Its attributes are as in the snapshot before.
    pub is_resting: bool,
    /// Its attributes are as the client has them, and are left out.
    pub is_unmoved: bool,
    pub has_state: bool,
    /// The entity that it is attached to, or 0.
    pub parent: Option<EntityId>,
    /// The steps that a body has taken since `input` was run.
    pub idle_steps: u64,
    /// Only the piece's bytes follow.
    pub piece: Option<Piece>,
}

/// A piece of a datagram that has one large record.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// That datagram's tick.
    pub tick: Tick,
    pub index: usize,
    pub count: usize,
}

/// The two snapshots from which both sides predict an entity's attributes, by linear extrapolation. With only one, the
/// prediction is that the entity has not moved. With none, it is that the attributes are 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Baseline {
    age: Tick,
    /// How much older the second is.
    span: Tick,
}

impl Baseline {
    /// Takes the last two ticks at which the client has acknowledged the entity, or 0 for none.
    #[inline]
    pub fn new(now: Tick, [newer, older]: [Tick; 2]) -> Self {
        let is_usable = |tick| tick != 0 && now - tick <= HISTORY_TICKS;
        if !is_usable(newer) {
            return Self::default();
        }
        Self { age: now - newer, span: if is_usable(older) { newer - older } else { 0 } }
    }

    #[inline(always)]
    fn extrapolation(self) -> f64 {
        self.age as f64 / self.span.max(1) as f64
    }

    /// Returns the residuals: how far each prediction is from the true value. It takes the quantized attributes of this
    /// snapshot, and of the baseline's two.
    #[inline(always)]
    pub fn residuals(self, [values, newer, older]: [&[f64]; 3]) -> impl ExactSizeIterator<Item = u64> {
        let (extrapolation, triples) = (self.extrapolation(), values.iter().zip(newer).zip(older));
        triples.map(move |((&value, &newer), &older)| zigzag(value as i64 - predict(newer, older, extrapolation)))
    }

    /// Returns the attributes in the baseline's two snapshots, newer first. `sample` finds a snapshot by its age.
    pub fn samples<'a>(self, sample: impl Fn(Tick) -> Option<&'a [f64]>) -> Option<[&'a [f64]; 2]> {
        const ZEROS: &[f64] = &[0.0; MAX_ATTRIBUTES];
        Some(if self.age == 0 { [ZEROS; 2] } else { [sample(self.age)?, sample(self.age + self.span)?] })
    }
}

#[inline(always)]
fn predict(newer: f64, older: f64, extrapolation: f64) -> i64 {
    (newer + (newer - older) * extrapolation).clamp(-MAX_QUANTIZED, MAX_QUANTIZED) as i64
}

/// The state that carries over from one record of a datagram to the next, the same in the writer and the reader.
struct Context {
    tick: Tick,
    next_slot: u64,
    baseline: Baseline,
    baselines: SmallVec<[Baseline; 8]>,
    /// The order of the code for each attribute: for records with a baseline, and for those with none.
    orders: [[u8; MAX_ATTRIBUTES]; 2],
}

impl Context {
    fn new(tick: Tick) -> Self {
        let (baseline, orders) = (Baseline::default(), [[4; MAX_ATTRIBUTES], [12; MAX_ATTRIBUTES]]);
        Self { tick, next_slot: 0, baseline, baselines: smallvec![baseline], orders }
    }

    #[inline(always)]
    fn orders(&mut self) -> &mut [u8; MAX_ATTRIBUTES] {
        &mut self.orders[usize::from(self.baseline.age == 0)]
    }
}

pub struct SnapshotWriter {
    pub bits: BitWriter,
    context: Context,
}

impl SnapshotWriter {
    /// Begins a datagram. It reuses the buffer's memory, and ignores its contents.
    pub fn new(buffer: Vec<u8>, header: Header) -> Self {
        let mut bits = BitWriter::reusing(buffer);
        bits.number(header.sequence, 8);
        bits.number(header.tick, 16);
        bits.number(header.interval, 6);
        Self { bits, context: Context::new(header.tick) }
    }

    /// Returns whether a record of so many bits fits. The first always does: the transport fragments a long one.
    #[inline(always)]
    pub fn has_room(&self, bits: usize) -> bool {
        self.length() + bits <= DATAGRAM_BITS || self.context.next_slot == 0
    }

    #[inline(always)]
    fn begin_record(&mut self, slot: u32, has_flags: bool) {
        self.bits.number(u64::from(slot) - self.context.next_slot, 0);
        self.context.next_slot = u64::from(slot) + 1;
        self.bits.flag(has_flags);
    }

    /// Writes records with the default header for as long as they fit, and returns how many. `describe` gives the slot
    /// and the [residuals](Baseline::residuals) of each. This is a faster way to call `record_header` and `attributes`.
    #[inline(never)]
    pub fn moves<T, E: ExactSizeIterator<Item = u64>>(
        &mut self,
        baseline: Baseline,
        records: &[T],
        describe: impl Fn(&T) -> (u32, E),
    ) -> usize {
        let max_bits = |residuals: &E| MAX_RECORD_HEADER_BITS + MAX_ATTRIBUTE_BITS * residuals.len();
        let first = records.first().map(&describe).filter(|(_, residuals)| self.has_room(max_bits(residuals)));
        let Some((slot, residuals)) = first else { return 0 };
        self.begin_record(slot, false);
        self.attributes(baseline, residuals);
        let (bits, table, mut last_slot, mut count) = (&mut self.bits, Table::shared(), slot, 1);
        let orders = self.context.orders();
        while let Some(record) = records.get(count) {
            let (slot, residuals) = describe(record);
            if bits.length() + max_bits(&residuals) > DATAGRAM_BITS {
                break;
            }
            // The bits of a record are collected in one word, as far as they fit.
            let (mut word, mut length) = if slot == last_slot + 1 {
                (NO_SLOT_SKIPPED, 1 + MOVE_HEADER_ZEROS)
            } else {
                bits.number((slot - last_slot - 1).into(), 0);
                (0, MOVE_HEADER_ZEROS)
            };
            for (order, residual) in orders.iter_mut().zip(residuals) {
                match table.get(*order, residual) {
                    Some(code) if length + MAX_SHORT_BITS <= MAX_BITS => {
                        word |= u64::from(code.bits) << length;
                        (length, *order) = (length + u32::from(code.count), code.next_order);
                    }
                    _ => {
                        spill(bits, word, length, order, residual);
                        (word, length) = (0, 0);
                    }
                }
            }
            bits.bits(word, length);
            (last_slot, count) = (slot, count + 1);
        }
        self.context.next_slot = u64::from(last_slot) + 1;
        count
    }

    pub fn record_header(&mut self, slot: u32, head: &RecordHeader) {
        let flags = [
            (head.is_gone, GONE),
            (head.whole.is_some(), WHOLE),
            (head.owner.is_some(), OWNER),
            (head.teleported.is_some(), TELEPORT),
            (head.input.is_some(), INPUT),
            (head.is_resting, RESTING),
            (head.is_unmoved, UNMOVED),
            (head.has_state, STATE),
            (head.parent.is_some(), PARENT),
            (head.idle_steps > 0, IDLE),
            (head.piece.is_some(), PIECE),
        ];
        let flags = flags.into_iter().fold(0, |flags, (is_set, flag)| flags | (u64::from(is_set) * flag));
        self.begin_record(slot, flags != 0);
        if flags == 0 {
            return;
        }
        let bits = &mut self.bits;
        if flags >> FLAG_COUNT == 0 {
            bits.bits(flags, FLAG_COUNT);
        } else {
            bits.bits(flags << FLAG_COUNT, 3 * FLAG_COUNT);
        }
        if let Some((entity, kind)) = head.whole {
            bits.number(entity, ENTITY_ORDER);
            bits.number(kind, 2);
        }
        let teleport_age = head.teleported.map(|tick| self.context.tick - tick);
        let idle_steps = Some(head.idle_steps).filter(|&steps| steps > 0);
        for number in
            [head.owner.map(u64::from), teleport_age, head.input, head.parent, idle_steps].into_iter().flatten()
        {
            bits.number(number, 6);
        }
        if let Some(Piece { tick, index, count }) = head.piece {
            [self.context.tick - tick, count as u64 - 1, index as u64]
                .into_iter()
                .for_each(|number| bits.number(number, 6));
        }
    }

    /// Writes a record's attributes, as their [residuals](Baseline::residuals) from a baseline.
    pub fn attributes(&mut self, baseline: Baseline, residuals: impl Iterator<Item = u64>) {
        self.bits.flag(baseline != self.context.baseline);
        if baseline != self.context.baseline {
            self.change_baseline(baseline);
        }
        for (order, residual) in self.context.orders().iter_mut().zip(residuals) {
            residual::write(&mut self.bits, order, residual);
        }
    }

    fn change_baseline(&mut self, baseline: Baseline) {
        let Self { bits, context } = self;
        let known = context.baselines.iter().position(|&known| known == baseline);
        bits.number(known.unwrap_or(context.baselines.len()) as u64, 1);
        if known.is_none() {
            bits.number(baseline.age, 7);
            bits.number(baseline.span, 7);
            context.baselines.push(baseline);
        }
        context.baseline = baseline;
    }

    /// Returns the number of bits written.
    #[inline]
    pub fn length(&self) -> usize {
        self.bits.length()
    }

    pub fn last_slot(&self) -> Option<u32> {
        self.context.next_slot.checked_sub(1).map(|slot| slot as u32)
    }

    pub fn bytes(&self) -> &[u8] {
        self.bits.bytes()
    }

    pub fn into_buffer(self) -> Vec<u8> {
        self.bits.into_buffer()
    }
}

/// Writes the bits that have been collected, and then a residual that does not fit in the same word.
#[cold]
#[inline(never)]
fn spill(bits: &mut BitWriter, word: u64, length: u32, order: &mut u8, residual: u64) {
    bits.bits(word, length);
    residual::write(bits, order, residual);
}

pub struct SnapshotReader<'a> {
    pub header: Header,
    pub bits: BitReader<'a>,
    context: Context,
}

impl<'a> SnapshotReader<'a> {
    pub fn new(payload: &'a [u8]) -> Result<Self, ReadError> {
        let mut bits = BitReader::new(payload);
        let header = Header { sequence: bits.number(8)?, tick: bits.number(16)?, interval: bits.number(6)? };
        // A tick must be exact in a double, and fit in an acknowledgement.
        if header.tick >> 48 != 0 || header.interval == 0 {
            return Err(ReadError::Invalid("time"));
        }
        Ok(Self { header, bits, context: Context::new(header.tick) })
    }

    /// Reads the next record's slot and header.
    pub fn record_header(&mut self) -> Result<Option<(u32, RecordHeader)>, ReadError> {
        let bits = &mut self.bits;
        if bits.is_finished() {
            return Ok(None);
        }
        let slot = u32::try_from(self.context.next_slot + bits.number(0)?).map_err(|_| ReadError::Invalid("slot"))?;
        self.context.next_slot = u64::from(slot) + 1;
        let flags = match bits.flag()?.then(|| bits.bits(FLAG_COUNT)).transpose()? {
            Some(0) => bits.bits(2 * FLAG_COUNT)?,
            flags => flags.unwrap_or(0),
        };
        let mut number = |flag, order| (flags & flag != 0).then(|| bits.number(order)).transpose();
        let mut head = RecordHeader {
            whole: number(WHOLE, ENTITY_ORDER)?.zip(number(WHOLE, 2)?),
            owner: number(OWNER, 6)?.map(|owner| owner as u32),
            teleported: number(TELEPORT, 6)?.map(|age| self.header.tick.saturating_sub(age)),
            input: number(INPUT, 6)?,
            parent: number(PARENT, 6)?,
            idle_steps: number(IDLE, 6)?.unwrap_or(0),
            piece: None,
            is_gone: flags & GONE != 0,
            is_resting: flags & RESTING != 0,
            is_unmoved: flags & UNMOVED != 0,
            has_state: flags & STATE != 0,
        };
        if flags & PIECE != 0 {
            let (tick, count) = (self.header.tick.saturating_sub(bits.number(6)?), 1 + bits.index(6, MAX_PIECES)?);
            head.piece = Some(Piece { tick, count, index: bits.index(6, count)? });
        }
        Ok(Some((slot, head)))
    }

    /// Reads a record's quantized attributes. `track` has those that the client has received before.
    pub fn attributes(&mut self, track: &Track, values: &mut [f64]) -> Result<(), ReadError> {
        let Self { bits, context, .. } = self;
        if bits.flag()? {
            let index = bits.number(1)?;
            if index == context.baselines.len() as u64 {
                context.baselines.push(Baseline { age: bits.number(7)?, span: bits.number(7)? });
            }
            let baseline = usize::try_from(index).ok().and_then(|index| context.baselines.get(index));
            context.baseline = *baseline.ok_or(ReadError::Invalid("baseline"))?;
        }
        let samples = context.baseline.samples(|age| track.at((context.tick as i64 - age as i64) as f64));
        let [newer, older] = samples.ok_or(ReadError::Invalid("baseline"))?;
        let extrapolation = context.baseline.extrapolation();
        for (((value, order), &newer), &older) in values.iter_mut().zip(context.orders()).zip(newer).zip(older) {
            let residual = residual::read(bits, order)?;
            *value = ((predict(newer, older, extrapolation) + unzigzag(residual)) as f64)
                .clamp(-MAX_QUANTIZED, MAX_QUANTIZED);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_written_as_any_others_would_be() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let (header, mut slot) = (Header { sequence: 1, tick: 900, interval: 40 }, 0);
            let baseline = Baseline::new(header.tick, [860, 820]);
            let records: Vec<(u32, Vec<u64>)> = std::iter::repeat_with(|| {
                slot += if random.bool() { 1 } else { random.u32(1..5000) };
                let width = random.usize(1..=[2, 4, MAX_ATTRIBUTES][round % 3]);
                (slot, (0..width).map(|_| random.u64(..) >> random.u32([22, 52, 54, 60][round % 4]..64)).collect())
            })
            .take(2000)
            .collect();

            let [mut quick, mut slow] = [0xff, 0].map(|litter| SnapshotWriter::new(vec![litter; 100], header));
            let count = quick.moves(baseline, &records, |(slot, residuals)| (*slot, residuals.clone().into_iter()));
            for (slot, residuals) in &records[..count] {
                slow.record_header(*slot, &RecordHeader::default());
                slow.attributes(baseline, residuals.iter().copied());
            }
            assert_eq!((quick.bytes(), quick.last_slot()), (slow.bytes(), slow.last_slot()), "round {round}");
            assert!((MAX_UNFRAGMENTED_PAYLOAD / 2..=MAX_UNFRAGMENTED_PAYLOAD).contains(&quick.bytes().len()));
        }
    }
}
