//! The kinds of datagram, as seen before any decryption.

use super::cookie::Cookie;
use super::session_secrets::{ConnectionId, ResetToken};
use crate::mailbox::Rejected;
use crate::sodium::{KEY_LENGTH, TAG_LENGTH};
use crate::{ReadError, Reader};

/// The magic number and the protocol version. They are the Noise prologue too.
pub const PREFIX: &[u8; 5] = b"MOAI\x01";
/// The server's ephemeral key, its encrypted static key, and the tag of an empty payload.
pub const REPLY_LENGTH: usize = 2 * (KEY_LENGTH + TAG_LENGTH);
/// A request is longer than either answer to it, so the server cannot be used for an amplification attack.
const REQUEST_LENGTH: usize = 128;

const REQUEST: u8 = 1;
const CHALLENGE: u8 = 2;
const REPLY: u8 = 3;
const SEALED: u8 = 4;
const SEALED_WITH_ID: u8 = 5;
const RESET: u8 = 6;

/// The client's ephemeral public key, which is the whole of Noise's first message.
pub type Hello = [u8; KEY_LENGTH];

pub enum Datagram<'a> {
    Request {
        hello: Hello,
        cookie: Option<Cookie>,
    },
    /// It echoes the hello, which an attacker who is not on the path cannot know.
    Challenge {
        hello: Hello,
        cookie: Cookie,
    },
    Reply([u8; REPLY_LENGTH]),
    Sealed(Sealed<'a>),
    /// The server has no connection with the ID that it was sent.
    Reset(ResetToken),
}

#[derive(Clone, Copy)]
pub struct Sealed<'a> {
    /// A client gives it when its address may have changed.
    pub id: Option<ConnectionId>,
    pub counter: u64,
    /// The encrypted body and its tag.
    pub ciphertext: &'a [u8],
}

impl From<ReadError> for Rejected {
    fn from(_: ReadError) -> Self {
        Self
    }
}

impl<'a> Datagram<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Rejected> {
        let mut reader = Reader::new(bytes.strip_prefix(PREFIX).ok_or(Rejected)?);
        let datagram = match reader.u8()? {
            REQUEST if bytes.len() == REQUEST_LENGTH => {
                let (hello, cookie) = (reader.array()?, Cookie::read(&mut reader)?);
                Self::Request { hello, cookie: (cookie != Cookie::default()).then_some(cookie) }
            }
            CHALLENGE => Self::Challenge { hello: reader.array()?, cookie: Cookie::read(&mut reader)? },
            REPLY => Self::Reply(reader.array()?),
            kind @ (SEALED | SEALED_WITH_ID) => {
                let (id, counter) = ((kind == SEALED_WITH_ID).then(|| reader.u64()).transpose()?, reader.u64()?);
                let ciphertext = reader.borrowed_bytes(reader.remaining())?;
                return if ciphertext.len() < TAG_LENGTH {
                    Err(Rejected)
                } else {
                    Ok(Self::Sealed(Sealed { id, counter, ciphertext }))
                };
            }
            RESET => Self::Reset(reader.array()?),
            _ => return Err(Rejected),
        };
        let padding = reader.rest();
        let is_padded = matches!(datagram, Self::Request { .. }) && padding.iter().all(|byte| *byte == 0);
        if padding.is_empty() || is_padded { Ok(datagram) } else { Err(Rejected) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let assemble = |kind: u8, first: &[u8], second: &[u8]| [PREFIX, &[kind][..], first, second].concat();
        match self {
            Self::Request { hello, cookie } => {
                let mut bytes = assemble(REQUEST, hello, &cookie.unwrap_or_default().to_bytes());
                bytes.resize(REQUEST_LENGTH, 0);
                bytes
            }
            Self::Challenge { hello, cookie } => assemble(CHALLENGE, hello, &cookie.to_bytes()),
            Self::Reply(reply) => assemble(REPLY, reply, &[]),
            Self::Sealed(Sealed { id, counter, ciphertext }) => {
                let mut bytes = begin_sealed(*id, *counter, ciphertext.len());
                bytes.extend_from_slice(ciphertext);
                bytes
            }
            Self::Reset(token) => assemble(RESET, token, &[]),
        }
    }
}

/// Whether a datagram belongs to a connection, and not to a handshake.
pub fn is_sealed(datagram: &[u8]) -> bool {
    matches!(Datagram::parse(datagram), Ok(Datagram::Sealed(_)))
}

/// Returns the header of a sealed datagram, with the capacity for its ciphertext.
pub fn begin_sealed(id: Option<ConnectionId>, counter: u64, ciphertext_length: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(PREFIX.len() + 1 + 2 * size_of::<u64>() + ciphertext_length);
    bytes.extend_from_slice(PREFIX);
    bytes.push(if id.is_some() { SEALED_WITH_ID } else { SEALED });
    id.into_iter().chain([counter]).for_each(|number| bytes.extend_from_slice(&number.to_le_bytes()));
    bytes
}
