//! A bounded queue of datagrams between two threads.

use std::collections::VecDeque;

/// The size of a queue. It holds an eighth of a second at a server's highest rate, and half a second at a client's.
const MAX_BYTES: usize = 256 << 10;
const LENGTH_BYTES: usize = size_of::<u16>();

/// Datagrams are copied in and out, each after its length. If they were moved, one thread would free what the other
/// has allocated, and the count of memory that paces Lua's collector would drift.
#[derive(Default)]
pub struct DatagramQueue(VecDeque<u8>);

impl DatagramQueue {
    /// Drops the oldest datagrams to make room, because a game wants the newest.
    pub fn push(&mut self, datagram: &[u8]) {
        let Ok(length) = u16::try_from(datagram.len()) else { return };
        while self.0.len() + LENGTH_BYTES + datagram.len() > MAX_BYTES {
            let oldest = self.pop_length().unwrap_or(0);
            self.0.drain(..oldest);
        }
        self.0.extend(length.to_le_bytes());
        self.0.extend(datagram);
    }

    pub fn pop(&mut self) -> Option<Vec<u8>> {
        let length = self.pop_length()?;
        Some(self.0.drain(..length).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn pop_length(&mut self) -> Option<usize> {
        Some(u16::from_le_bytes([self.0.pop_front()?, self.0.pop_front()?]).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_keeps_the_newest_datagrams_whole_and_in_order() {
        let mut queue = DatagramQueue::default();
        let datagram = |number: u16| number.to_le_bytes().repeat(499);
        (0..1000).for_each(|number| queue.push(&datagram(number)));
        let kept = (MAX_BYTES / 1000) as u16;
        assert!(std::iter::from_fn(|| queue.pop()).eq((1000 - kept..1000).map(datagram)));
        assert!(queue.is_empty());
    }
}
