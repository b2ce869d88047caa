//! Reliable messages as one stream of bytes, each after its length. Cutting the stream into
//! chunks coalesces small messages and fragments large ones.

use std::collections::VecDeque;

use super::MESSAGE_COST;
use super::Messages;
use crate::bytes::put_varint;
use crate::message::MAX_ENCODED;
use crate::{ReadError, Reader};

const MAX_LENGTH_PREFIX: usize = 3;
/// Keeps what one late chunk can release within the receiver's allowance for bursts.
const MAX_MESSAGES_PER_CHUNK: usize = 64;

#[derive(Default)]
pub struct StreamWriter {
    messages: VecDeque<Vec<u8>>,
    /// How much of the first message has gone, once its length has.
    offset: Option<usize>,
    queued_bytes: usize,
}

impl StreamWriter {
    pub fn push(&mut self, message: Vec<u8>) {
        self.queued_bytes += message.len() + MESSAGE_COST;
        self.messages.push_back(message);
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Includes an allowance for keeping each message.
    pub fn queued_bytes(&self) -> usize {
        self.queued_bytes
    }

    /// The next chunk, of at most `limit` bytes, and how many messages end in it.
    pub fn cut(&mut self, limit: usize) -> (Vec<u8>, usize) {
        let mut chunk = Vec::with_capacity(limit.min(self.queued_bytes));
        let mut finished = 0;
        while let Some(message) = self.messages.front()
            && chunk.len() + MAX_LENGTH_PREFIX < limit
            && finished < MAX_MESSAGES_PER_CHUNK
        {
            let start = self.offset.take().unwrap_or_else(|| {
                put_varint(&mut chunk, message.len() as u64);
                0
            });
            let end = message.len().min(start + limit - chunk.len());
            chunk.extend_from_slice(&message[start..end]);
            self.queued_bytes -= end - start;
            if end < message.len() {
                self.offset = Some(end);
            } else {
                self.messages.pop_front();
                self.queued_bytes -= MESSAGE_COST;
                finished += 1;
            }
        }
        (chunk, finished)
    }
}

#[derive(Default)]
pub struct StreamReader {
    message: Vec<u8>,
    missing: usize,
}

impl StreamReader {
    /// Adds the messages that end in this chunk. A length never straddles two chunks.
    pub fn read(&mut self, chunk: &[u8], messages: &mut Messages<'_>) -> Result<(), ReadError> {
        let mut reader = Reader::new(chunk);
        while reader.remaining() > 0 {
            if self.missing == 0 {
                let length = usize::try_from(reader.varint()?).ok().filter(|length| *length <= MAX_ENCODED);
                self.missing = length.ok_or(ReadError::Invalid("message length"))?;
                self.message.reserve_exact(self.missing);
            }
            let part = reader.bytes(self.missing.min(reader.remaining()))?;
            self.message.extend_from_slice(part);
            self.missing -= part.len();
            if self.missing == 0 {
                messages.push(std::mem::take(&mut self.message).into());
            }
        }
        Ok(())
    }
}
