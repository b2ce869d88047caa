//! How the error of a guess is written: a flag for any, and then a number, in a code that adapts to the errors before.

use std::array;
use std::sync::OnceLock;

use super::bits::{BitReader, BitWriter};
use crate::ReadError;

/// Errors below `2^10` keep an order below 10, and are looked up.
const TABLE_ORDERS: usize = 10;
const TABLE_ERRORS: usize = 1 << TABLE_ORDERS;
/// No code in the table is longer.
pub const MAX_SHORT_BITS: u32 = 2 * TABLE_ORDERS as u32 + 2;

/// What [`write()`] does with one error.
#[derive(Clone, Copy)]
pub struct ShortCode {
    pub bits: u32,
    pub count: u8,
    pub next_order: u8,
}

impl ShortCode {
    fn new(mut order: u8, error: u64) -> Self {
        let mut writer = BitWriter::default();
        write(&mut writer, &mut order, error);
        let bits = writer.bytes().iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        Self { bits, count: writer.length() as u8, next_order: order }
    }
}

/// The codes of small errors, by order. With it, a snapshot takes half as long to write.
pub struct Table([[ShortCode; TABLE_ERRORS]; TABLE_ORDERS]);

impl Table {
    pub fn shared() -> &'static Self {
        static TABLE: OnceLock<Box<Table>> = OnceLock::new();
        let row = |order| array::from_fn(|error| ShortCode::new(order as u8, error as u64));
        TABLE.get_or_init(|| Box::new(Self(array::from_fn(row))))
    }

    #[inline(always)]
    pub fn get(&self, order: u8, error: u64) -> Option<&ShortCode> {
        self.0.get(usize::from(order))?.get(usize::try_from(error).ok()?)
    }
}

#[inline]
pub fn write(bits: &mut BitWriter, order: &mut u8, error: u64) {
    bits.flag(error != 0);
    if let Some(rest) = error.checked_sub(1) {
        bits.number(rest, (*order).into());
    }
    adapt(order, error);
}

#[inline]
pub fn read(bits: &mut BitReader, order: &mut u8) -> Result<u64, ReadError> {
    let error = if bits.flag()? { bits.number((*order).into())? + 1 } else { 0 };
    adapt(order, error);
    Ok(error)
}

/// Brings a code's order towards the one that would have suited an error.
#[inline(always)]
fn adapt(order: &mut u8, error: u64) {
    if let Some(length) = error.checked_ilog2() {
        *order = (*order + length as u8) / 2;
    }
}
