//! The frames that make up the decrypted body of a datagram.

use crate::{ReadError, Reader};

/// With its header and tag, a full body makes 1,232 bytes, which any IPv6 path carries whole.
pub const MAX_BODY: usize = 1202;

const TOKEN: u8 = 1;
const ACCEPT: u8 = 2;
const CLOSE: u8 = 3;
const PING: u8 = 4;
const PONG: u8 = 5;
const RELIABLE: u8 = 6;
const UNRELIABLE: u8 = 7;
const FRAGMENT: u8 = 8;
const PROFILE: u8 = 9;
const PATH_CHALLENGE: u8 = 10;
const PATH_RESPONSE: u8 = 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame<'a> {
    Token(&'a [u8]),
    Accept { client_id: u32, max_rate: u32 },
    Close { denied: bool, detail: &'a [u8] },
    Ping(u32),
    Pong(u32),
    Reliable(&'a [u8]),
    Unreliable(&'a [u8]),
    Fragment(Fragment<'a>),
    Profile { step_microseconds: u32, version: &'a [u8], seat_secret: &'a [u8] },
    PathChallenge([u8; 8]),
    PathResponse([u8; 8]),
}

/// A piece of an unreliable message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fragment<'a> {
    pub message: u16,
    pub index: u8,
    pub count: u8,
    pub bytes: &'a [u8],
}

impl<'a> Frame<'a> {
    /// The type and length before a reliable or unreliable frame's bytes.
    pub const OVERHEAD: usize = 3;
    pub const FRAGMENT_OVERHEAD: usize = Self::OVERHEAD + 4;

    pub fn read(reader: &mut Reader<&'a [u8]>) -> Result<Self, ReadError> {
        Ok(match reader.u8()? {
            TOKEN => Self::Token(read_sized(reader)?),
            ACCEPT => Self::Accept { client_id: reader.u32()?, max_rate: reader.u32()? },
            CLOSE => Self::Close { denied: reader.u8()? != 0, detail: read_sized(reader)? },
            PING => Self::Ping(reader.u32()?),
            PONG => Self::Pong(reader.u32()?),
            RELIABLE => Self::Reliable(read_sized(reader)?),
            UNRELIABLE => Self::Unreliable(read_sized(reader)?),
            FRAGMENT => {
                let (message, index, count) = (reader.u16()?, reader.u8()?, reader.u8()?);
                Self::Fragment(Fragment { message, index, count, bytes: read_sized(reader)? })
            }
            PROFILE => Self::Profile {
                step_microseconds: reader.u32()?,
                version: read_sized(reader)?,
                seat_secret: read_sized(reader)?,
            },
            PATH_CHALLENGE => Self::PathChallenge(reader.array()?),
            PATH_RESPONSE => Self::PathResponse(reader.array()?),
            _ => return Err(ReadError::Invalid("frame")),
        })
    }

    pub fn write(self, body: &mut Vec<u8>) {
        match self {
            Self::Token(token) => write_sized(body, &[TOKEN], token),
            Self::Accept { client_id, max_rate } => write_words(body, ACCEPT, &[client_id, max_rate]),
            Self::Close { denied, detail } => write_sized(body, &[CLOSE, denied.into()], detail),
            Self::Ping(stamp) => write_words(body, PING, &[stamp]),
            Self::Pong(stamp) => write_words(body, PONG, &[stamp]),
            Self::Reliable(packet) => write_sized(body, &[RELIABLE], packet),
            Self::Unreliable(message) => write_sized(body, &[UNRELIABLE], message),
            Self::Fragment(Fragment { message, index, count, bytes }) => {
                let [low, high] = message.to_le_bytes();
                write_sized(body, &[FRAGMENT, low, high, index, count], bytes);
            }
            Self::Profile { step_microseconds, version, seat_secret } => {
                write_words(body, PROFILE, &[step_microseconds]);
                [version, seat_secret].into_iter().for_each(|bytes| write_sized(body, &[], bytes));
            }
            Self::PathChallenge(nonce) => body.extend([PATH_CHALLENGE].into_iter().chain(nonce)),
            Self::PathResponse(nonce) => body.extend([PATH_RESPONSE].into_iter().chain(nonce)),
        }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }
}

/// Whether `body` can take this many more bytes.
pub fn fits(body: &[u8], length: usize) -> bool {
    body.len() + length <= MAX_BODY
}

fn read_sized<'a>(reader: &mut Reader<&'a [u8]>) -> Result<&'a [u8], ReadError> {
    let length = reader.u16()?;
    reader.borrowed_bytes(length.into())
}

fn write_sized(body: &mut Vec<u8>, header: &[u8], bytes: &[u8]) {
    body.extend_from_slice(header);
    body.extend_from_slice(&(bytes.len() as u16).to_le_bytes());
    body.extend_from_slice(bytes);
}

fn write_words(body: &mut Vec<u8>, kind: u8, words: &[u32]) {
    body.push(kind);
    body.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}
