//! Puts a stream's chunks in order, with laminar. No other file names it.
//!
//! A laminar connection takes 1.9 MB, and orders up to 256 streams. So the connections of a thread share laminar's,
//! and each borrows one stream. laminar is given only packets that are made here, and never a peer's own header.

use std::cell::RefCell;
use std::net::{Ipv4Addr, SocketAddr};
use std::rc::{Rc, Weak};
use std::time::Instant;

use laminar::{Config, VirtualConnection};

use super::packet::{INVALID, chunk_packet};
use crate::ReadError;

/// The chunks that may be outstanding, counted from the oldest unacknowledged one.
pub const WINDOW: usize = 128;

/// laminar only copies the address into its packets.
const NOWHERE: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

struct Streams {
    connection: VirtualConnection,
    /// Each with the number of the chunk that laminar expects next.
    free: Vec<(u8, u16)>,
}

thread_local! {
    static POOL: RefCell<Vec<Weak<RefCell<Streams>>>> = const { RefCell::new(Vec::new()) };
}

pub struct Ordering {
    streams: Rc<RefCell<Streams>>,
    stream: u8,
    /// laminar's number for the peer's first chunk.
    first: u16,
    next_expected: u16,
    created: Instant,
}

impl Ordering {
    pub fn new(now: Instant) -> Self {
        POOL.with_borrow_mut(|pool| {
            pool.retain(|streams| streams.strong_count() > 0);
            for streams in pool.iter().filter_map(Weak::upgrade) {
                let free = streams.borrow_mut().free.pop();
                if let Some((stream, first)) = free {
                    return Self { streams, stream, first, next_expected: 0, created: now };
                }
            }
            let config = Config { fragment_reassembly_buffer_size: 1, ..Config::default() };
            let free = (1..=u8::MAX).map(|stream| (stream, 0)).collect();
            let connection = VirtualConnection::new(NOWHERE, &config, now);
            let streams = Rc::new(RefCell::new(Streams { connection, free }));
            pool.push(Rc::downgrade(&streams));
            Self { streams, stream: 0, first: 0, next_expected: 0, created: now }
        })
    }

    /// Passes on, in order, the chunks that this chunk releases.
    pub fn receive(
        &mut self,
        number: u16,
        chunk: &[u8],
        mut deliver: impl FnMut(&[u8]) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        match usize::from(number.wrapping_sub(self.next_expected)) {
            ..WINDOW => {}
            WINDOW..=0x8000 => return Err(INVALID),
            _ => return Ok(()),
        }
        let packet = chunk_packet(self.stream, self.first.wrapping_add(number), chunk);
        let released = self.streams.borrow_mut().connection.process_incoming(&packet, self.created);
        let released: Vec<_> = released.map_err(|_| INVALID)?.into_iter().collect();
        self.next_expected = self.next_expected.wrapping_add(released.len() as u16);
        released.iter().try_for_each(|(packet, _)| deliver(packet.payload()))
    }
}

impl Drop for Ordering {
    /// Fills every gap in the window, so that no chunk of this peer's is left for the stream's next user.
    fn drop(&mut self) {
        let start = self.next_expected;
        for offset in 0..WINDOW as u16 {
            _ = self.receive(start.wrapping_add(offset), &[0], |_| Ok(()));
        }
        self.streams.borrow_mut().free.push((self.stream, self.first.wrapping_add(self.next_expected)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deliver(receiver: &mut Ordering, number: u16, chunk: &[u8]) -> Result<Vec<u8>, ReadError> {
        let mut released = Vec::new();
        receiver.receive(number, chunk, |chunk| {
            released.extend_from_slice(chunk);
            Ok(())
        })?;
        Ok(released)
    }

    #[test]
    fn each_of_many_connections_gets_its_own_chunks_once_and_in_order() {
        let mut receivers: Vec<_> = (0..600).map(|_| Ordering::new(Instant::now())).collect();
        assert_eq!(POOL.with_borrow(Vec::len), 3);
        for (index, receiver) in (0u16..).zip(&mut receivers) {
            assert_eq!(deliver(receiver, 1, &index.to_le_bytes()).unwrap(), b"");
        }
        for (index, receiver) in (0u16..).zip(&mut receivers) {
            assert_eq!(deliver(receiver, 0, b"a").unwrap(), [&b"a"[..], &index.to_le_bytes()].concat());
            assert_eq!(deliver(receiver, 0, b"a").unwrap(), b"");
            assert_eq!(deliver(receiver, 2 + WINDOW as u16, b"a"), Err(INVALID));
        }
    }

    #[test]
    fn a_stream_that_is_used_again_has_nothing_of_its_last_user_even_across_the_wrap() {
        let _keeps_the_pool = Ordering::new(Instant::now());
        for _ in 0..1200 {
            let mut receiver = Ordering::new(Instant::now());
            for (number, chunk, released) in [(1, "b", ""), (0, "a", "ab"), (2, "c", "c"), (4, "x", ""), (130, "y", "")]
            {
                assert_eq!(deliver(&mut receiver, number, chunk.as_bytes()).unwrap(), released.as_bytes());
            }
        }
    }
}
