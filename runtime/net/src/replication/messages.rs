//! What a client sends: its kinds, its acknowledgements and its inputs.

use super::Tick;
use super::bits::{BitReader, BitWriter};
use super::field::Field;
use super::schema::{
    Description, MAX_ATTRIBUTES, MAX_EVENTS, MAX_FIELDS, MAX_INPUT_FIELDS, MAX_NAME, MAX_TYPE_TEXT, Schema,
};
use crate::bytes::{printable, unzigzag, zigzag};
use crate::{EntityId, ReadError, Value};

/// The most inputs in one message.
pub const MAX_INPUTS: usize = 16;
/// How many datagrams before the newest an acknowledgement covers.
const ACK_WINDOW: u32 = 48;
const MAX_PARTS: usize = MAX_ATTRIBUTES + MAX_FIELDS + MAX_INPUT_FIELDS + MAX_EVENTS + 1;

pub fn write_kind(schema: &Schema) -> Vec<u8> {
    let mut writer = BitWriter::default();
    writer.blob(schema.name.as_bytes());
    for (part, nature) in schema.describe() {
        writer.blob(part.as_bytes());
        writer.blob(nature.as_bytes());
    }
    writer.finish()
}

pub fn read_kind(payload: &[u8]) -> Result<(String, Description), ReadError> {
    let mut reader = BitReader::new(payload);
    let text = |reader: &mut BitReader, limit: usize| reader.blob(limit + 16).map(|bytes| printable(&bytes));
    let (name, mut description) = (text(&mut reader, MAX_NAME)?, Description::new());
    for _ in 0..=MAX_PARTS {
        if reader.is_finished() {
            return Ok((name, description));
        }
        description.insert(text(&mut reader, MAX_NAME)?, text(&mut reader, MAX_TYPE_TEXT)?);
    }
    Err(ReadError::Invalid("kind"))
}

/// The snapshot datagrams that a client has received: the newest, and a bit for each of those before it.
#[derive(Clone, Copy, Default)]
pub struct Acks {
    /// Datagrams are numbered from 1.
    pub newest: u64,
    /// Bit 0 stands for the one before the newest.
    earlier: u64,
}

impl Acks {
    pub fn insert(&mut self, sequence: u64) {
        let bit = |distance: u64| if distance <= ACK_WINDOW.into() { 1 << distance >> 1 } else { 0 };
        if sequence > self.newest {
            let distance = sequence - std::mem::replace(&mut self.newest, sequence);
            self.earlier = (self.earlier << distance.min(63) | bit(distance)) & ((1 << ACK_WINDOW) - 1);
        } else {
            self.earlier |= bit(self.newest - sequence);
        }
    }

    pub fn contains(self, sequence: u64) -> bool {
        let distance = self.newest.checked_sub(sequence).filter(|&distance| distance <= ACK_WINDOW.into());
        distance.is_some_and(|distance| (self.earlier << 1 | 1) >> distance & 1 == 1)
    }
}

/// `drawn` is the time that the client is showing.
pub fn write_ack(acks: Acks, drawn: Tick) -> Vec<u8> {
    let mut writer = BitWriter::default();
    writer.number(acks.newest, 8);
    writer.bits(acks.earlier, ACK_WINDOW);
    writer.number(drawn, 16);
    writer.finish()
}

pub fn read_ack(payload: &[u8]) -> Result<(Acks, Tick), ReadError> {
    let mut reader = BitReader::new(payload);
    Ok((Acks { newest: reader.number(8)?, earlier: reader.bits(ACK_WINDOW)? }, reader.number(16)?))
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Counts from 1, over all of a client's entities.
    pub number: u64,
    /// The time that the client was showing.
    pub drawn: Tick,
    pub values: Vec<Value>,
    /// On a client, how many steps its physics had taken. It is not sent.
    pub step: u64,
}

pub fn write_inputs<'a>(entity: EntityId, fields: &[Field], inputs: impl Iterator<Item = &'a Input>) -> Vec<u8> {
    let (mut writer, none) = (BitWriter::default(), Input::default());
    writer.number(entity, 8);
    let mut previous = &none;
    for input in inputs {
        writer.number(input.number - previous.number - 1, 0);
        writer.number(zigzag(input.drawn as i64 - previous.drawn as i64), 6);
        for (index, (field, value)) in fields.iter().zip(&input.values).enumerate() {
            let is_new = previous.values.get(index) != Some(value);
            writer.flag(is_new);
            if is_new {
                field.kind.write(&mut writer, value);
            }
        }
        previous = input;
    }
    writer.finish()
}

/// The entity comes first, because its kind says how to read the rest.
pub struct InputReader<'a> {
    pub entity: EntityId,
    reader: BitReader<'a>,
}

impl<'a> InputReader<'a> {
    pub fn new(payload: &'a [u8]) -> Result<Self, ReadError> {
        let mut reader = BitReader::new(payload);
        Ok(Self { entity: reader.number(8)?, reader })
    }

    /// Returns the inputs with numbers above `newest`. Each input is sent several times, in case of loss.
    pub fn inputs(self, fields: &[Field], newest: u64) -> Result<Vec<Input>, ReadError> {
        let (mut reader, mut inputs, mut input) = (self.reader, Vec::new(), Input::default());
        input.values = fields.iter().map(|field| field.kind.default_value()).collect();
        for count in 0.. {
            if reader.is_finished() {
                break;
            }
            input.number += 1 + reader.number(0)?;
            input.drawn = input.drawn.saturating_add_signed(unzigzag(reader.number(6)?));
            // The number is sent back, so it must be one that can be written.
            if count == MAX_INPUTS || input.number >> 48 != 0 {
                return Err(ReadError::Invalid("input"));
            }
            for (field, value) in fields.iter().zip(&mut input.values) {
                if reader.flag()? {
                    *value = field.kind.read(&mut reader)?;
                }
            }
            if input.number > newest {
                inputs.push(input.clone());
            }
        }
        Ok(inputs)
    }
}
