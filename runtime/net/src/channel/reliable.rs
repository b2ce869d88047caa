//! The reliable channel: a stream, cut into chunks that are resent until acknowledged.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Messages;
use super::frame::{Frame, MAX_BODY, fits};
use super::ordering::Ordering;
use super::pacer::Pacer;
use super::packet::{ACK_BITS, ACK_LENGTH, CHUNK_HEADER_LENGTH, Header, Numbering};
use super::stream::{Queue, StreamReader, StreamWriter};
use super::window::Window;
use crate::ReadError;

/// Leaves room in a datagram for an acceptance, a ping and a pong.
const MAX_CHUNK: usize = 1160;
/// A smaller gap in a datagram is not worth a place in the window.
const MIN_CHUNK_ROOM: usize = 256;
const MAX_SAVED_ACKS: usize = 16;
const MAX_UNACKNOWLEDGED_PACKETS: u16 = 4096;

#[derive(Default)]
pub struct Reliable {
    numbering: Numbering,
    /// It is made for the first chunk that arrives.
    ordering: Option<Ordering>,
    writer: StreamWriter,
    reader: StreamReader,
    window: Window,
    /// The oldest received packet that has a chunk and has not been acknowledged. Packets that only acknowledge are not
    /// acknowledged in turn, so an idle link goes quiet.
    unanswered: Option<u16>,
    /// Acknowledgements that were made during a burst of more packets than one acknowledgement can cover.
    saved_acks: VecDeque<Vec<u8>>,
}

impl Reliable {
    pub fn send(&mut self, message: Vec<u8>, queue: Queue) {
        self.writer.push(message, queue);
    }

    /// Holds back the messages that start handlers, or lets them go.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.writer.is_paused = is_paused;
    }

    pub fn receive(
        &mut self,
        now: Instant,
        packet: &[u8],
        pacer: &mut Pacer,
        messages: &mut Messages<'_>,
    ) -> Result<(), ReadError> {
        let header = Header::parse(packet)?;
        let lead = self.unanswered.map(|oldest| header.sequence.wrapping_sub(oldest) as i16);
        if lead.is_some_and(|lead| lead > ACK_BITS as i16) && self.saved_acks.len() < MAX_SAVED_ACKS {
            let ack = self.ack();
            self.saved_acks.push_back(ack);
        }
        self.numbering.receive(&header);
        if let Some(number) = header.chunk {
            let ordering = self.ordering.get_or_insert_with(|| Ordering::new(now));
            ordering.receive(number, &packet[CHUNK_HEADER_LENGTH..], |chunk| self.reader.read(chunk, messages))?;
        }
        if header.chunk.is_some() && (self.unanswered.is_none() || lead.is_some_and(i16::is_negative)) {
            self.unanswered = Some(header.sequence);
        }
        for sequence in header.acknowledged() {
            if self.window.acknowledge(now, sequence) {
                pacer.delivered();
            }
        }
        Ok(())
    }

    pub fn detect_losses(&mut self, now: Instant, resend_after: Duration, pacer: &mut Pacer) {
        pacer.lost(self.window.detect_losses(now, resend_after));
    }

    /// Writes a lost chunk or else a new one, if it fits. Returns how many new messages end in it.
    pub fn write(&mut self, now: Instant, body: &mut Vec<u8>) -> usize {
        if !self.has_payload() {
            return 0;
        }
        if let Some(length) = self.window.lost_length() {
            if fits(body, Frame::OVERHEAD + length)
                && let Some(packet) = self.window.resend(now)
            {
                self.numbering.number(packet);
                Frame::Reliable(packet).write(body);
                self.unanswered = None;
            }
            return 0;
        }
        let room = MAX_BODY.saturating_sub(body.len() + Frame::OVERHEAD + CHUNK_HEADER_LENGTH);
        if room < MIN_CHUNK_ROOM {
            return 0;
        }
        let (chunk, messages) = self.writer.cut(room.min(MAX_CHUNK));
        let packet = self.numbering.chunk(&chunk);
        Frame::Reliable(&packet).write(body);
        self.window.sent_chunk(now, packet);
        self.unanswered = None;
        messages
    }

    pub fn write_saved_acks(&mut self, body: &mut Vec<u8>) {
        while fits(body, Frame::OVERHEAD + ACK_LENGTH)
            && let Some(ack) = self.saved_acks.pop_front()
        {
            Frame::Reliable(&ack).write(body);
        }
    }

    /// Writes an acknowledgement, unless a chunk has carried it already.
    pub fn write_ack(&mut self, body: &mut Vec<u8>) {
        if self.unanswered.is_some() && fits(body, Frame::OVERHEAD + ACK_LENGTH) {
            Frame::Reliable(&self.ack()).write(body);
        }
    }

    pub fn owes_ack(&self) -> bool {
        self.unanswered.is_some() || !self.saved_acks.is_empty()
    }

    pub fn has_payload(&self) -> bool {
        (self.window.has_room() && !self.writer.is_idle()) || self.window.lost_length().is_some()
    }

    pub fn next_resend(&self, resend_after: Duration) -> Option<Instant> {
        self.window.next_loss(resend_after)
    }

    pub fn is_flushed(&self) -> bool {
        self.writer.queued_bytes() == 0 && self.window.is_empty()
    }

    /// Returns the time since which data has waited with no acknowledgement.
    pub fn stalled_since(&self) -> Option<Instant> {
        self.window.stalled_since()
    }

    /// Whether so many packets are unacknowledged that their numbers could be confused.
    pub fn has_too_many_unacknowledged(&self) -> bool {
        self.numbering.unacknowledged() > MAX_UNACKNOWLEDGED_PACKETS
    }

    pub fn queued_bytes(&self) -> usize {
        self.writer.queued_bytes()
    }

    fn ack(&mut self) -> Vec<u8> {
        self.unanswered = None;
        self.window.sent_ack();
        self.numbering.ack()
    }
}
