//! Encrypts and authenticates datagram bodies under a handshake's keys.

use smallvec::{SmallVec, smallvec};
use snow::StatelessTransportState;

use super::datagram::{Sealed, begin_sealed};
use super::replay::ReplayWindow;
use super::session_secrets::ConnectionId;
use crate::mailbox::Rejected;
use crate::sodium::TAG_LENGTH;

/// A decrypted body. Most that a server receives are short enough to need no allocation.
pub type Body = SmallVec<[u8; 128]>;

/// The header needs no associated data: the counter is the nonce, and the connection ID only selects the keys.
pub struct Session {
    keys: StatelessTransportState,
    next_counter: u64,
    replay: ReplayWindow,
}

impl Session {
    pub fn new(keys: StatelessTransportState) -> Self {
        Self { keys, next_counter: 0, replay: ReplayWindow::default() }
    }

    pub fn seal(&mut self, id: Option<ConnectionId>, body: &[u8]) -> Vec<u8> {
        let counter = self.next_counter;
        self.next_counter += 1;
        let mut datagram = begin_sealed(id, counter, body.len() + TAG_LENGTH);
        let start = datagram.len();
        datagram.resize(start + body.len() + TAG_LENGTH, 0);
        self.keys.write_message(counter, body, &mut datagram[start..]).expect("the datagram is sized for its body");
        datagram
    }

    /// Changes nothing unless the datagram is authentic and new.
    pub fn open(&mut self, Sealed { counter, ciphertext, .. }: Sealed) -> Result<Body, Rejected> {
        if !self.replay.is_fresh(counter) {
            return Err(Rejected);
        }
        let mut body: Body = smallvec![0; ciphertext.len() - TAG_LENGTH];
        self.keys.read_message(counter, ciphertext, &mut body)?;
        self.replay.mark(counter);
        Ok(body)
    }
}
