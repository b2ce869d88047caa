//! Checks chat and data, and on a server passes them on to the other clients.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::budget::Budget;
use crate::verbs::{CHAT, CHAT_RELAYED, DATA, DATA_LENGTH, DATA_RELAYED, MAX_CHAT, fan_out};
use crate::{Delivery, Endpoint, Message, PeerId, ReadError, Reader, Role};

/// For each client. With no limit, one on a fast link could overflow the queues of those on slow ones.
const RELAYS_PER_SECOND: f64 = 250.0;
const BURST: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Relay {
    allowances: BTreeMap<PeerId, Budget>,
}

#[derive(Debug, thiserror::Error)]
pub enum RelayError {
    #[error("sent too often to be relayed")]
    TooOften,
    #[error(transparent)]
    Malformed(#[from] ReadError),
}

impl Relay {
    /// Other verbs pass untouched.
    pub fn handle(
        &mut self,
        now: Instant,
        endpoint: &mut dyn Endpoint,
        from: PeerId,
        Message { verb, payload, .. }: Message<'_>,
    ) -> Result<(), RelayError> {
        let mut reader = Reader::new(payload);
        let (relayed, length) = match (verb, endpoint.role()) {
            (CHAT, Role::Server) | (CHAT_RELAYED, Role::Client) => match reader.string()?.len() {
                length @ ..=MAX_CHAT => (CHAT_RELAYED, 1 + length),
                _ => return Err(ReadError::Invalid("chat length").into()),
            },
            (DATA, Role::Server) | (DATA_RELAYED, Role::Client) => (DATA_RELAYED, reader.bytes(DATA_LENGTH)?.len()),
            (CHAT..=DATA_RELAYED, _) => return Err(ReadError::Invalid("verb for this direction").into()),
            _ => return Ok(()),
        };
        if endpoint.role() == Role::Client {
            return Ok(());
        }
        let allowance = self.allowances.entry(from).or_insert_with(|| Budget::new(now, RELAYS_PER_SECOND, BURST));
        if !allowance.is_ready(now) {
            return Err(RelayError::TooOften);
        }
        allowance.spend(now, 1);
        // Both protocols carry these verbs at these sizes, so this cannot fail.
        let _ =
            fan_out(endpoint, Some(from.client_id()), Message::new(relayed, &payload[..length]), Delivery::Reliable);
        Ok(())
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.allowances.remove(&peer);
    }
}
