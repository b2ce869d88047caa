//! What a server gives each client that it accepts, so that their session can outlast a connection's address or keys.

use crate::{Identity, ReadError, Reader, sodium};

/// Finds a connection whose address has changed. It is random, so it says nothing about other connections.
pub type ConnectionId = u64;
/// Proves that the server with a certain key has no connection with a certain ID, as QUIC's stateless reset does.
pub type ResetToken = [u8; 16];
/// Proves that a new connection comes from the client that had a seat.
pub type SeatSecret = [u8; 16];

#[derive(Clone, Copy)]
pub struct SessionSecrets {
    pub id: ConnectionId,
    pub reset_token: ResetToken,
    pub seat_secret: SeatSecret,
}

impl SessionSecrets {
    pub fn new(identity: &Identity, seat_secret: Option<SeatSecret>) -> Self {
        let id = u64::from_le_bytes(sodium::random());
        Self { id, reset_token: reset_token(identity, id), seat_secret: seat_secret.unwrap_or_else(sodium::random) }
    }

    pub fn read(payload: &[u8]) -> Result<Self, ReadError> {
        let mut reader = Reader::new(payload);
        Ok(Self { id: reader.u64()?, reset_token: reader.array()?, seat_secret: reader.array()? })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [&self.id.to_le_bytes()[..], &self.reset_token, &self.seat_secret].concat()
    }
}

/// A server that has restarted with the same identity computes the same token.
pub fn reset_token(identity: &Identity, id: ConnectionId) -> ResetToken {
    let digest = sodium::digest(&[b"moai reset token", identity.secret(), &id.to_le_bytes()].concat());
    std::array::from_fn(|index| digest[index])
}

/// Secrets are compared and looked up by their digests, so that the time taken says nothing about them.
pub type Fingerprint = [u8; sodium::DIGEST_LENGTH];

pub fn fingerprint(secret: &[u8]) -> Fingerprint {
    sodium::digest(secret)
}
