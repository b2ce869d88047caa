//! The parts that Android's binary XML and its table of resources share. Android's `ResourceTypes.h` defines them.

const STRING_POOL: u16 = 0x0001;
/// Every chunk begins with its kind, the length of its header and its own length.
pub(super) const CHUNK_START_BYTES: usize = 8;
/// Stands for no string.
pub(super) const NONE: u32 = u32::MAX;

/// The type of a value, which says what its 32 bits mean.
#[derive(Clone, Copy)]
pub(super) enum Type {
    Reference = 0x01,
    /// The position of a string in the pool.
    String = 0x03,
    Decimal = 0x10,
    Hexadecimal = 0x11,
    Boolean = 0x12,
}

pub(super) fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(super) fn half_words(halves: impl IntoIterator<Item = u16>) -> Vec<u8> {
    halves.into_iter().flat_map(u16::to_le_bytes).collect()
}

pub(super) fn chunk(kind: u16, header: &[u8], body: &[u8]) -> Vec<u8> {
    let header_length = CHUNK_START_BYTES + header.len();
    let length = words(&[(header_length + body.len()) as u32]);
    [&half_words([kind, header_length as u16])[..], &length, header, body].concat()
}

/// A value has its length, a zero, its type and its bits.
pub(super) fn value(kind: Type, bits: u32) -> Vec<u8> {
    [vec![8, 0, 0, kind as u8], words(&[bits])].concat()
}

/// The strings are in UTF-16. Each has its length before it, and a zero after it.
pub(super) fn string_pool(strings: &[&str]) -> Vec<u8> {
    const HEADER_BYTES: u32 = 28;
    /// Marks the upper half of a length that needs two units.
    const LONG: u16 = 0x8000;
    let (mut offsets, mut text) = (Vec::new(), Vec::new());
    for string in strings {
        offsets.push(text.len() as u32);
        let length = string.encode_utf16().count();
        let upper = (length >= usize::from(LONG)).then_some(LONG | (length >> 16) as u16);
        text.extend(half_words(upper.into_iter().chain([length as u16]).chain(string.encode_utf16()).chain([0])));
    }
    text.resize(text.len().next_multiple_of(4), 0);
    let (count, style_count, flags, styles_start) = (strings.len() as u32, 0, 0, 0);
    let header = words(&[count, style_count, flags, HEADER_BYTES + 4 * count, styles_start]);
    chunk(STRING_POOL, &header, &[words(&offsets), text].concat())
}
