//! Unreliable messages on their way out.

use std::collections::VecDeque;

use super::MESSAGE_COST;
use super::frame::{Fragment, Frame, fits};

/// The longest message that is sent whole. Leaves room for an acceptance, a ping and a pong.
pub const MAX_UNRELIABLE_PIECE: usize = 1180;
pub const FRAGMENT_LENGTH: usize = MAX_UNRELIABLE_PIECE + Frame::OVERHEAD - Frame::FRAGMENT_OVERHEAD;
const MAX_QUEUED_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct UnreliableQueue {
    messages: VecDeque<Vec<u8>>,
    queued_bytes: usize,
    /// The number of the first message, and its next fragment.
    number: u16,
    next_fragment: u8,
}

impl UnreliableQueue {
    /// When the link cannot keep up, the oldest messages are the least useful.
    pub fn push(&mut self, message: Vec<u8>) {
        self.queued_bytes += message.len() + MESSAGE_COST;
        self.messages.push_back(message);
        while self.queued_bytes > MAX_QUEUED_BYTES {
            self.pop();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Writes as much as fits. Returns how many messages it finished.
    pub fn write(&mut self, body: &mut Vec<u8>) -> usize {
        let mut finished = 0;
        while let Some(message) = self.messages.front() {
            if message.len() <= MAX_UNRELIABLE_PIECE {
                if !fits(body, Frame::OVERHEAD + message.len()) {
                    break;
                }
                Frame::Unreliable(message).write(body);
            } else {
                let (index, count) = (self.next_fragment, message.len().div_ceil(FRAGMENT_LENGTH) as u8);
                let rest = &message[usize::from(index) * FRAGMENT_LENGTH..];
                let bytes = &rest[..rest.len().min(FRAGMENT_LENGTH)];
                if !fits(body, Frame::FRAGMENT_OVERHEAD + bytes.len()) {
                    break;
                }
                Frame::Fragment(Fragment { message: self.number, index, count, bytes }).write(body);
                self.next_fragment += 1;
                if self.next_fragment < count {
                    continue;
                }
            }
            self.pop();
            finished += 1;
        }
        finished
    }

    fn pop(&mut self) {
        self.queued_bytes -= self.messages.pop_front().map_or(0, |message| message.len() + MESSAGE_COST);
        // Only fragmented messages use up numbers, so a stream of small ones cannot wrap them.
        if std::mem::take(&mut self.next_fragment) > 0 {
            self.number = self.number.wrapping_add(1);
        }
    }
}
