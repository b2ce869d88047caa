use super::FIXED_ONE;

/// Reads what a [`Writer`](super::Writer) wrote, from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Reader<B> {
    bytes: B,
    position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("read past the end of the message")]
    PastEnd,
    #[error("invalid {0}")]
    Invalid(&'static str),
    #[error("a client holds at most {0} {1}")]
    TooMuch(usize, &'static str),
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        pub fn $integer(&mut self) -> Result<$integer, ReadError> {
            self.array().map($integer::from_le_bytes)
        }
    )*};
}

impl<B: AsRef<[u8]>> Reader<B> {
    pub fn new(bytes: B) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn remaining(&self) -> usize {
        self.bytes.as_ref().len() - self.position
    }

    integers!(u8 i8 u16 i16 u32 i32 u64 i64);

    pub fn f32(&mut self) -> Result<f32, ReadError> {
        self.u32().map(f32::from_bits).map(|number| if number.is_nan() { f32::NAN } else { number })
    }

    /// Every NaN reads as the same one: LuaJIT keeps pointers in a NaN's spare bits, so a peer
    /// must not choose them.
    pub fn f64(&mut self) -> Result<f64, ReadError> {
        self.u64().map(f64::from_bits).map(|number| if number.is_nan() { f64::NAN } else { number })
    }

    /// 24.8 fixed point.
    pub fn fixed(&mut self) -> Result<f64, ReadError> {
        Ok(f64::from(self.i32()?) / FIXED_ONE)
    }

    pub fn varint(&mut self) -> Result<u64, ReadError> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.u8()?;
            let bits = u64::from(byte & 0x7f);
            if bits << shift >> shift != bits {
                break;
            }
            value |= bits << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(ReadError::Invalid("integer"))
    }

    /// A `u8` length and that many bytes.
    pub fn string(&mut self) -> Result<&[u8], ReadError> {
        let length = self.u8()?;
        self.bytes(length.into())
    }

    /// A varint length and that many bytes.
    pub fn blob(&mut self) -> Result<&[u8], ReadError> {
        let length = self.varint()?;
        self.bytes(length.try_into().map_err(|_| ReadError::PastEnd)?)
    }

    pub fn bytes(&mut self, count: usize) -> Result<&[u8], ReadError> {
        let bytes = self.bytes.as_ref()[self.position..].get(..count).ok_or(ReadError::PastEnd)?;
        self.position += count;
        Ok(bytes)
    }

    pub fn rest(&mut self) -> &[u8] {
        let bytes = self.bytes.as_ref();
        &bytes[std::mem::replace(&mut self.position, bytes.len())..]
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        self.bytes(N)?.try_into().map_err(|_| ReadError::PastEnd)
    }
}

impl<'a> Reader<&'a [u8]> {
    /// As [`bytes`](Self::bytes), but they outlive the reader.
    pub(crate) fn borrowed_bytes(&mut self, count: usize) -> Result<&'a [u8], ReadError> {
        let start = self.position;
        self.bytes(count)?;
        Ok(&self.bytes[start..self.position])
    }
}
