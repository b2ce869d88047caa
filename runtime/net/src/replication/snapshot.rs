//! One datagram of a snapshot: a header, and records in order of their slots.

use smallvec::{SmallVec, smallvec};

use super::bits::{BitReader, BitWriter};
use super::field::Field;
use super::schema::{MAX_ATTRIBUTES, MAX_QUANTA};
use super::track::Track;
use super::{EntityId, HORIZON, Tick};
use crate::ReadError;
use crate::bytes::{unzigzag, zigzag};
use crate::rpc::Value;

/// The most bits in a record before its attributes, and in each of those.
pub const MAX_HEAD_BITS: usize = 320;
pub const MAX_ATTRIBUTE_BITS: usize = 88;
/// Allocators are much quicker up to this size.
const USUAL_BYTES: usize = 1024;

const GONE: u64 = 1;
const WHOLE: u64 = 1 << 1;
const OWNER: u64 = 1 << 2;
const TELEPORT: u64 = 1 << 3;
const INPUT: u64 = 1 << 4;
const RESTING: u64 = 1 << 5;
const UNMOVED: u64 = 1 << 6;
const STATE: u64 = 1 << 7;
const FLAG_COUNT: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub sequence: u64,
    pub tick: Tick,
    /// Since the snapshot before, whether or not that had anything for this client.
    pub interval: Tick,
}

/// All of a record but its attributes and its state. That of an entity that has only moved is the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Head {
    /// The entity has left the view, and nothing follows.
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
}

/// The two snapshots, by their ages, from which both sides guess where an entity has got to. With no second the guess
/// is that it has not moved, and with neither, that its attributes are 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Baseline {
    age: Tick,
    /// How much older the second is.
    span: Tick,
}

impl Baseline {
    /// From the last two ticks at which the client has acknowledged the entity, or 0 for none.
    #[inline]
    pub fn new(now: Tick, [newer, older]: [Tick; 2]) -> Self {
        let is_usable = |tick| tick != 0 && now - tick <= HORIZON;
        if !is_usable(newer) {
            return Self::default();
        }
        Self { age: now - newer, span: if is_usable(older) { newer - older } else { 0 } }
    }

    #[inline(always)]
    fn reach(self) -> f64 {
        self.age as f64 / self.span.max(1) as f64
    }

    /// How far off its guesses are, given the attributes, in quanta, of this snapshot and of its own two.
    #[inline(always)]
    pub fn errors(self, [values, newer, older]: [&[f64]; 3]) -> impl Iterator<Item = u64> {
        let (reach, triples) = (self.reach(), values.iter().zip(newer).zip(older));
        triples.map(move |((&value, &newer), &older)| zigzag(value as i64 - guess(newer, older, reach)))
    }

    /// The attributes in its two snapshots, newer first. `sample` gives those of a snapshot by its age.
    pub fn samples<'a>(self, sample: impl Fn(Tick) -> Option<&'a [f64]>) -> Option<[&'a [f64]; 2]> {
        const ZEROS: &[f64] = &[0.0; MAX_ATTRIBUTES];
        Some(if self.age == 0 { [ZEROS; 2] } else { [sample(self.age)?, sample(self.age + self.span)?] })
    }
}

#[inline(always)]
fn guess(newer: f64, older: f64, reach: f64) -> i64 {
    (newer + (newer - older) * reach).clamp(-MAX_QUANTA, MAX_QUANTA) as i64
}

/// Brings a code's order towards the one that would have suited an error.
#[inline(always)]
fn adapt(order: &mut u8, error: u64) {
    if let Some(length) = error.checked_ilog2() {
        *order = (*order + length as u8) / 2;
    }
}

/// What the records of a datagram have in common, which the writer and the reader learn in step.
struct Context {
    tick: Tick,
    next_slot: u64,
    baseline: Baseline,
    baselines: SmallVec<[Baseline; 8]>,
    /// The code that suited each attribute last, for errors of a guess and for plain values.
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
    bits: BitWriter,
    context: Context,
}

impl SnapshotWriter {
    pub fn new(header: Header) -> Self {
        let mut bits = BitWriter::with_capacity(USUAL_BYTES);
        bits.number(header.sequence, 8);
        bits.number(header.tick, 16);
        bits.number(header.interval, 6);
        Self { bits, context: Context::new(header.tick) }
    }

    #[inline(always)]
    fn begin_record(&mut self, slot: u32, has_flags: bool) {
        self.bits.number(u64::from(slot) - self.context.next_slot, 0);
        self.context.next_slot = u64::from(slot) + 1;
        self.bits.flag(has_flags);
    }

    /// Writes the default head, and then as [`attributes`](Self::attributes).
    #[inline(always)]
    pub fn plain_record(&mut self, slot: u32, baseline: Baseline, errors: impl Iterator<Item = u64>) {
        if baseline != self.context.baseline {
            self.begin_record(slot, false);
            return self.attributes(baseline, errors);
        }
        // The two zeros are for no flags and the same baseline.
        self.bits.framed_number((0, 0), u64::from(slot) - self.context.next_slot, 0, 2);
        self.context.next_slot = u64::from(slot) + 1;
        self.errors(errors);
    }

    pub fn head(&mut self, slot: u32, head: &Head) {
        let flags = [
            (head.is_gone, GONE),
            (head.whole.is_some(), WHOLE),
            (head.owner.is_some(), OWNER),
            (head.teleported.is_some(), TELEPORT),
            (head.input.is_some(), INPUT),
            (head.is_resting, RESTING),
            (head.is_unmoved, UNMOVED),
            (head.has_state, STATE),
        ];
        let flags = flags.into_iter().fold(0, |flags, (is_set, flag)| flags | (u64::from(is_set) * flag));
        self.begin_record(slot, flags != 0);
        if flags == 0 {
            return;
        }
        let bits = &mut self.bits;
        bits.bits(flags, FLAG_COUNT);
        if let Some((entity, kind)) = head.whole {
            bits.number(entity, 12);
            bits.number(kind, 2);
        }
        let teleport_age = head.teleported.map(|tick| self.context.tick - tick);
        for number in [head.owner.map(u64::from), teleport_age, head.input].into_iter().flatten() {
            bits.number(number, 6);
        }
    }

    /// Takes the baseline's [errors](Baseline::errors).
    pub fn attributes(&mut self, baseline: Baseline, errors: impl Iterator<Item = u64>) {
        self.bits.flag(baseline != self.context.baseline);
        if baseline != self.context.baseline {
            self.change_baseline(baseline);
        }
        self.errors(errors);
    }

    #[inline(always)]
    fn errors(&mut self, errors: impl Iterator<Item = u64>) {
        for (order, error) in self.context.orders().iter_mut().zip(errors) {
            match error.checked_sub(1) {
                Some(rest) => self.bits.framed_number((1, 1), rest, (*order).into(), 0),
                None => self.bits.flag(false),
            }
            adapt(order, error);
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

    /// `value` is `None` if the field is as the client has it.
    pub fn field(&mut self, field: &Field, value: Option<&Value>) {
        self.bits.flag(value.is_some());
        if let Some(value) = value {
            self.bits.flag(*value != Value::Nil);
            if *value != Value::Nil {
                field.kind.write(&mut self.bits, value);
            }
        }
    }

    /// In bits.
    #[inline]
    pub fn length(&self) -> usize {
        self.bits.length()
    }

    pub fn finish(self) -> Vec<u8> {
        self.bits.finish()
    }
}

pub struct SnapshotReader<'a> {
    pub header: Header,
    bits: BitReader<'a>,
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

    /// The next record's slot and head.
    pub fn head(&mut self) -> Result<Option<(u32, Head)>, ReadError> {
        let bits = &mut self.bits;
        if bits.is_finished() {
            return Ok(None);
        }
        let slot = u32::try_from(self.context.next_slot + bits.number(0)?).map_err(|_| ReadError::Invalid("slot"))?;
        self.context.next_slot = u64::from(slot) + 1;
        let flags = if bits.flag()? { bits.bits(FLAG_COUNT)? } else { 0 };
        let mut number = |flag, order| (flags & flag != 0).then(|| bits.number(order)).transpose();
        let head = Head {
            whole: number(WHOLE, 12)?.zip(number(WHOLE, 2)?),
            owner: number(OWNER, 6)?.map(|owner| owner as u32),
            teleported: number(TELEPORT, 6)?.map(|age| self.header.tick.saturating_sub(age)),
            input: number(INPUT, 6)?,
            is_gone: flags & GONE != 0,
            is_resting: flags & RESTING != 0,
            is_unmoved: flags & UNMOVED != 0,
            has_state: flags & STATE != 0,
        };
        Ok(Some((slot, head)))
    }

    /// `track` has what the client has received of the entity, in quanta.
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
        let reach = context.baseline.reach();
        for (((value, order), &newer), &older) in values.iter_mut().zip(context.orders()).zip(newer).zip(older) {
            let error = if bits.flag()? { bits.number((*order).into())? + 1 } else { 0 };
            *value = ((guess(newer, older, reach) + unzigzag(error)) as f64).clamp(-MAX_QUANTA, MAX_QUANTA);
            adapt(order, error);
        }
        Ok(())
    }

    pub fn field(&mut self, field: &Field) -> Result<Option<Value>, ReadError> {
        if !self.bits.flag()? {
            return Ok(None);
        }
        Ok(Some(if self.bits.flag()? { field.kind.read(&mut self.bits)? } else { Value::Nil }))
    }
}
