//! The header of a reliable packet, and the numbering and acknowledging of packets. The layout is laminar's.

use std::ops::Range;

use crate::ReadError;

/// An acknowledgement names one packet and has a bit for each of this many before it.
pub const ACK_BITS: u16 = 32;
pub const ACK_LENGTH: usize = 13;
pub const CHUNK_HEADER_LENGTH: usize = 16;
pub const INVALID: ReadError = ReadError::Invalid("reliable packet");

/// A version check, and the codes for a whole packet, reliable, and then unordered or ordered.
const ACK_KIND: [u8; 5] = [0x54, 0x09, 0, 1, 0];
const CHUNK_KIND: [u8; 5] = [0x54, 0x09, 0, 1, 2];
/// The sequence number and the acknowledgements.
const NUMBERING: Range<usize> = 5..ACK_LENGTH;

pub struct Header {
    pub sequence: u16,
    latest_ack: u16,
    earlier_acks: u32,
    /// Its place in the stream, unless the packet only acknowledges.
    pub chunk: Option<u16>,
}

impl Header {
    pub fn parse(packet: &[u8]) -> Result<Self, ReadError> {
        let (header, rest) = packet.split_first_chunk::<ACK_LENGTH>().ok_or(INVALID)?;
        let chunk = match (header.first_chunk(), rest) {
            (Some(&ACK_KIND), []) => None,
            (Some(&CHUNK_KIND), &[high, low, 0, _, ..]) => Some(u16::from_be_bytes([high, low])),
            _ => return Err(INVALID),
        };
        Ok(Self {
            sequence: u16::from_be_bytes([header[5], header[6]]),
            latest_ack: u16::from_be_bytes([header[7], header[8]]),
            earlier_acks: u32::from_be_bytes([header[9], header[10], header[11], header[12]]),
            chunk,
        })
    }

    /// The sequence numbers that the peer has received.
    pub fn acknowledged(&self) -> impl Iterator<Item = u16> {
        let bits = u64::from(self.earlier_acks) << 1 | 1;
        (0..=ACK_BITS).filter(move |back| bits >> back & 1 == 1).map(|back| self.latest_ack.wrapping_sub(back))
    }
}

/// Returns a packet with a chunk of a stream. Its sequence number and acknowledgements are zeros.
pub fn chunk_packet(stream: u8, number: u16, chunk: &[u8]) -> Vec<u8> {
    [&CHUNK_KIND[..], &[0; NUMBERING.end - NUMBERING.start], &number.to_be_bytes(), &[stream], chunk].concat()
}

/// Each packet that this numbers takes the next sequence number, starting from 0.
#[derive(Default)]
pub struct Numbering {
    next_sequence: u16,
    next_chunk: u16,
    /// One more than the newest of our packets that the peer has acknowledged.
    acknowledged: u16,
    /// One more than the newest of the peer's packets, and a bit for that packet and for each before it.
    received: u16,
    received_bits: u64,
}

impl Numbering {
    /// Returns the packet for the stream's next chunk.
    pub fn chunk(&mut self, chunk: &[u8]) -> Vec<u8> {
        let mut packet = chunk_packet(0, self.next_chunk, chunk);
        self.next_chunk = self.next_chunk.wrapping_add(1);
        self.number(&mut packet);
        packet
    }

    /// Returns a packet that only acknowledges.
    pub fn ack(&mut self) -> Vec<u8> {
        let mut packet = ACK_KIND.to_vec();
        packet.resize(ACK_LENGTH, 0);
        self.number(&mut packet);
        packet
    }

    /// Gives a packet the next number. A chunk gets one each time that it is sent, because its old number may be too
    /// old to acknowledge.
    pub fn number(&mut self, packet: &mut [u8]) {
        let (latest, earlier) = (self.received.wrapping_sub(1), (self.received_bits >> 1) as u32);
        let fields = u64::from(self.next_sequence) << 48 | u64::from(latest) << 32 | u64::from(earlier);
        packet[NUMBERING].copy_from_slice(&fields.to_be_bytes());
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    pub fn receive(&mut self, header: &Header) {
        let lead = header.sequence.wrapping_sub(self.received) as i16;
        if lead >= 0 {
            self.received = header.sequence.wrapping_add(1);
            self.received_bits = self.received_bits.unbounded_shl(lead as u32 + 1) | 1;
        } else {
            self.received_bits |= 1u64.unbounded_shl(!lead as u32);
        }
        let acknowledged = header.latest_ack.wrapping_add(1);
        if acknowledged.wrapping_sub(self.acknowledged) <= self.unacknowledged() {
            self.acknowledged = acknowledged;
        }
    }

    /// Returns how many packets have been sent since the newest that the peer has acknowledged.
    pub fn unacknowledged(&self) -> u16 {
        self.next_sequence.wrapping_sub(self.acknowledged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_are_acknowledged_by_their_last_numbers_in_any_order_and_across_the_wrap() {
        let (mut sender, mut receiver) = (Numbering::default(), Numbering::default());
        for round in 0..20_000u32 {
            let [mut lost, late, early] = [b"a", b"b", b"c"].map(|chunk| sender.chunk(chunk));
            sender.number(&mut lost);
            [early, lost, late].iter().for_each(|packet| receiver.receive(&Header::parse(packet).unwrap()));
            let ack = Header::parse(&receiver.ack()).unwrap();
            assert!(ack.acknowledged().take(3).eq([3, 2, 1].map(|place| (4 * round + place) as u16)));
            assert!(!ack.acknowledged().any(|sequence| sequence % 4 == 0));
            assert_eq!(sender.unacknowledged(), 4);
            sender.receive(&ack);
        }
    }

    #[test]
    fn fragments_other_guarantees_and_other_streams_are_refused() {
        for (offset, value) in [(0, 0), (2, 1), (3, 0), (4, 1), (15, 1)] {
            let mut packet = Numbering::default().chunk(b"a");
            packet[offset] = value;
            assert!(Header::parse(&packet).is_err(), "byte {offset}");
        }
    }
}
