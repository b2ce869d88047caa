//! Reliable and unreliable messages, packed into paced datagram bodies.

mod frame;
mod ordering;
mod pacer;
mod packet;
mod reassembly;
mod reliable;
mod stream;
mod unreliable;
mod window;

use std::borrow::Cow;
use std::time::{Duration, Instant};

use smallvec::SmallVec;

pub use frame::{Frame, fits};
pub use pacer::{MESSAGE_COST, MIN_RATE};

use crate::timer::earliest;
use crate::{Delivery, Message, ReadError, verbs};
use pacer::Pacer;
use reassembly::Reassembly;
use reliable::Reliable;
use stream::Queue;
use unreliable::UnreliableQueue;

/// Encoded messages. An unfragmented unreliable message, which is the usual case, borrows from its datagram.
pub type Messages<'a> = SmallVec<[Cow<'a, [u8]>; 2]>;

pub struct Channels {
    pub reliable: Reliable,
    unreliable: UnreliableQueue,
    reassembly: Reassembly,
    pacer: Pacer,
    /// The channels take turns at an empty datagram, so that neither starves the other.
    reliable_first: bool,
    /// This end has asked the other to pause.
    has_paused_peer: bool,
}

impl Channels {
    pub fn new(now: Instant, max_rate: u32) -> Self {
        Self {
            reliable: Reliable::default(),
            unreliable: UnreliableQueue::default(),
            reassembly: Reassembly::default(),
            pacer: Pacer::new(now, max_rate),
            reliable_first: true,
            has_paused_peer: false,
        }
    }

    pub fn send(&mut self, message: Message<'_>, delivery: Delivery) {
        match delivery {
            Delivery::Reliable => {
                let mut bytes = Vec::new();
                message.encode(&mut bytes);
                let queue = if message.verb == verbs::PAUSE {
                    self.has_paused_peer = message.payload == [1];
                    Queue::Urgent
                } else if verbs::starts_handler(message) {
                    Queue::Pausable
                } else {
                    Queue::Ordinary
                };
                self.reliable.send(bytes, queue);
            }
            Delivery::Unreliable => self.unreliable.push(message),
        }
    }

    /// Adds the messages that the frame completes. An error means that the peer broke the protocol.
    pub fn receive<'a>(
        &mut self,
        now: Instant,
        frame: Frame<'a>,
        messages: &mut Messages<'a>,
    ) -> Result<(), ReadError> {
        match frame {
            Frame::Reliable(packet) => self.reliable.receive(now, packet, &mut self.pacer, messages)?,
            Frame::Unreliable(message) => self.accept_unreliable(message.into(), messages),
            Frame::Fragment(fragment) => {
                if let Some(message) = self.reassembly.insert(now, fragment)? {
                    self.accept_unreliable(message.into(), messages);
                }
            }
            _ => return Err(ReadError::Invalid("frame")),
        }
        Ok(())
    }

    pub fn tick(&mut self, now: Instant, resend_after: Duration) {
        self.reassembly.expire(now);
        self.reliable.detect_losses(now, resend_after, &mut self.pacer);
        self.pacer.adjust(now, resend_after);
    }

    /// Appends to one datagram's body whatever is due, fits and may be sent.
    pub fn fill(&mut self, now: Instant, body: &mut Vec<u8>) {
        self.reliable.write_saved_acks(body);
        if self.has_payload() && self.pacer.allows(now) {
            let start = body.len();
            let mut messages = 0;
            for reliable in [self.reliable_first, !self.reliable_first] {
                messages += if reliable { self.reliable.write(now, body) } else { self.unreliable.write(body) };
            }
            if body.len() > start {
                self.reliable_first = !self.reliable_first;
                self.pacer.spend(now, body.len(), messages);
            }
        }
        self.reliable.write_ack(body);
    }

    pub fn next_timer(&self, now: Instant, resend_after: Duration) -> Option<Instant> {
        earliest([
            self.reliable.owes_ack().then_some(now),
            self.has_payload().then(|| self.pacer.ready_at()),
            self.reliable.next_resend(resend_after),
            self.reassembly.next_expiry(),
        ])
    }

    /// Whether everything queued has been sent and, if reliable, acknowledged.
    pub fn is_flushed(&self) -> bool {
        self.reliable.is_flushed() && self.unreliable.is_empty()
    }

    pub fn send_rate(&self) -> u32 {
        self.pacer.rate()
    }

    fn accept_unreliable<'a>(&self, message: Cow<'a, [u8]>, messages: &mut Messages<'a>) {
        if !(self.has_paused_peer && Message::decode(&message).is_ok_and(verbs::starts_handler)) {
            messages.push(message);
        }
    }

    fn has_payload(&self) -> bool {
        self.reliable.has_payload() || !self.unreliable.is_empty()
    }
}
