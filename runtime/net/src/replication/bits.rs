//! Fields of any number of bits, lowest bit first.

use crate::ReadError;

/// The most that one field holds.
pub const MAX_BITS: u32 = 56;

#[derive(Default)]
pub struct BitWriter {
    /// Longer than what has been written, so that each field is one store of a whole word and no branch.
    bytes: Vec<u8>,
    length: usize,
    /// The bits of the last byte, unless that byte is full.
    partial: u64,
}

impl BitWriter {
    /// Reuses the buffer's memory, and ignores its contents.
    pub fn reusing(buffer: Vec<u8>) -> Self {
        Self { bytes: buffer, ..Self::default() }
    }

    /// `value` must fit in `count` bits.
    #[inline(always)]
    pub fn bits(&mut self, value: u64, count: u32) {
        debug_assert!(count <= MAX_BITS && value >> count == 0);
        let (start, used) = (self.length / 8, self.length as u32 % 8);
        let word = self.partial | value << used;
        if self.bytes.len() < start + 8 {
            self.bytes = grown(std::mem::take(&mut self.bytes));
        }
        self.bytes[start..start + 8].copy_from_slice(&word.to_le_bytes());
        self.length += count as usize;
        self.partial = word >> ((used + count) & !7);
    }

    #[inline]
    pub fn flag(&mut self, value: bool) {
        self.bits(value.into(), 1);
    }

    /// An exponential Golomb code, in which a number below `2^order` takes `order + 1` bits.
    #[inline(always)]
    pub fn number(&mut self, value: u64, order: u32) {
        let biased = value + (1 << order);
        let length = (biased | 1).ilog2();
        let (zeros, rest) = (length - order, biased - (1 << length));
        if zeros + 1 + length <= MAX_BITS {
            return self.bits((rest << 1 | 1) << zeros, zeros + 1 + length);
        }
        self.bits(1 << zeros, zeros + 1);
        self.bits(rest, length);
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64, 4);
        bytes.iter().for_each(|&byte| self.bits(byte.into(), 8));
    }

    /// Adds all the bits of another writer.
    pub fn append(&mut self, other: &Self) {
        for (byte, start) in other.bytes().iter().zip((0..other.length).step_by(8)) {
            self.bits((*byte).into(), (other.length - start).min(8) as u32);
        }
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    /// Returns the bytes written. The last byte is padded with zeros.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length.div_ceil(8)]
    }

    pub fn into_buffer(self) -> Vec<u8> {
        self.bytes
    }

    /// As [`bytes`](Self::bytes).
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length.div_ceil(8));
        self.bytes
    }
}

#[cold]
fn grown(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(2 * bytes.len() + 32, 0);
    bytes
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// At least [`MAX_BITS`] bits, with zeros for those past the end.
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut word = [0; 8];
            word[..rest.len()].copy_from_slice(rest);
            word
        });
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    fn remaining(&self) -> usize {
        self.bytes.len() * 8 - self.position
    }

    /// Whether only padding is left.
    pub fn is_finished(&self) -> bool {
        self.remaining() < 8 && self.peek() == 0
    }

    pub fn bits(&mut self, count: u32) -> Result<u64, ReadError> {
        if count as usize > self.remaining() {
            return Err(ReadError::PastEnd);
        }
        let value = self.peek() & ((1 << count) - 1);
        self.position += count as usize;
        Ok(value)
    }

    pub fn flag(&mut self) -> Result<bool, ReadError> {
        Ok(self.bits(1)? == 1)
    }

    /// Reads an exponential Golomb code. The number is below `2^55`, so a few can be added with no overflow.
    pub fn number(&mut self, order: u32) -> Result<u64, ReadError> {
        let zeros = self.peek().trailing_zeros();
        if zeros + order >= MAX_BITS - 1 {
            return Err(ReadError::Invalid("number"));
        }
        self.bits(zeros + 1)?;
        Ok(self.bits(zeros + order)? + (1 << (zeros + order)) - (1 << order))
    }

    /// Reads a number that must be below `count`.
    pub fn index(&mut self, order: u32, count: usize) -> Result<usize, ReadError> {
        usize::try_from(self.number(order)?).ok().filter(|&index| index < count).ok_or(ReadError::Invalid("index"))
    }

    pub fn blob(&mut self, limit: usize) -> Result<Vec<u8>, ReadError> {
        let length = self.number(4)?;
        if length > limit as u64 {
            return Err(ReadError::Invalid("length"));
        }
        (0..length).map(|_| Ok(self.bits(8)? as u8)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_and_order_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let numbers: Vec<_> = (0..5000).map(|_| (random.u64(..) >> random.u32(11..64), random.u32(..44))).collect();
        let mut writer = BitWriter::default();
        numbers.iter().for_each(|&(value, order)| writer.number(value, order));
        let bytes = writer.finish();
        let mut reader = BitReader::new(&bytes);
        for (value, order) in numbers {
            assert!(!reader.is_finished());
            assert_eq!(reader.number(order), Ok(value));
        }
        assert!(reader.is_finished());
    }

    #[test]
    fn endless_and_cut_off_numbers_are_refused() {
        assert_eq!(BitReader::new(&[0; 20]).number(0), Err(ReadError::Invalid("number")));
        assert_eq!(BitReader::new(&[0x80]).number(0), Err(ReadError::PastEnd));
    }
}
