//! The four kinds of datagram, as seen before any decryption.

use super::cookie::Cookie;
use crate::mailbox::Rejected;
use crate::sodium::{KEY_LENGTH, TAG_LENGTH};
use crate::{ReadError, Reader};

/// The magic number and the protocol version. They are the Noise prologue too.
pub const PREFIX: &[u8; 5] = b"MOAI\x01";
/// The prefix, the kind and the counter.
pub const SEALED_HEADER_LENGTH: usize = PREFIX.len() + 1 + 8;
/// The server's ephemeral key, its encrypted static key, and the tag of an empty payload.
pub const REPLY_LENGTH: usize = 2 * (KEY_LENGTH + TAG_LENGTH);
/// A request is longer than either answer to it, so the server cannot be used for an amplification attack.
const REQUEST_LENGTH: usize = 128;

const REQUEST: u8 = 1;
const CHALLENGE: u8 = 2;
const REPLY: u8 = 3;
const SEALED: u8 = 4;

/// The client's ephemeral public key, which is the whole of Noise's first message.
pub type Hello = [u8; KEY_LENGTH];

pub enum Datagram {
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
    /// The header of an encrypted body.
    Sealed {
        counter: u64,
    },
}

impl From<ReadError> for Rejected {
    fn from(_: ReadError) -> Self {
        Self
    }
}

impl Datagram {
    pub fn parse(bytes: &[u8]) -> Result<Self, Rejected> {
        let mut reader = Reader::new(bytes.strip_prefix(PREFIX).ok_or(Rejected)?);
        let datagram = match reader.u8()? {
            REQUEST if bytes.len() == REQUEST_LENGTH => {
                let (hello, cookie) = (reader.array()?, Cookie::read(&mut reader)?);
                Self::Request { hello, cookie: (cookie != Cookie::default()).then_some(cookie) }
            }
            CHALLENGE => Self::Challenge { hello: reader.array()?, cookie: Cookie::read(&mut reader)? },
            REPLY => Self::Reply(reader.array()?),
            SEALED => return Ok(Self::Sealed { counter: reader.u64()? }),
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
            Self::Sealed { counter } => sealed_header(*counter).into(),
        }
    }
}

/// Whether a datagram belongs to a connection, and not to a handshake.
pub fn is_sealed(datagram: &[u8]) -> bool {
    matches!(Datagram::parse(datagram), Ok(Datagram::Sealed { .. }))
}

pub fn sealed_header(counter: u64) -> [u8; SEALED_HEADER_LENGTH] {
    let mut header = [0; SEALED_HEADER_LENGTH];
    header[..PREFIX.len()].copy_from_slice(PREFIX);
    header[PREFIX.len()] = SEALED;
    header[PREFIX.len() + 1..].copy_from_slice(&counter.to_le_bytes());
    header
}
