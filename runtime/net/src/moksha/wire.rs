//! `u8 version | u8 verb | u8 client ID | payload`.

use crate::mailbox::Rejected;
use crate::verbs::{CHAT, DATA_RELAYED, FIRST_GAME_VERB};
use crate::{Message, SendError};

pub const PING: u8 = 0x03;
pub const PONG: u8 = 0x04;
pub const CONNECT: u8 = 0x06;
pub const ACCEPT: u8 = 0x07;
pub const DISCONNECT: u8 = 0x08;

/// The client ID of one that has none yet.
pub const NO_ID: u8 = 255;

const VERSION: u8 = 0;
const MAX_PAYLOAD: usize = 1200 - 3;

pub struct Packet<'a> {
    pub verb: u8,
    pub id: u8,
    pub payload: &'a [u8],
}

pub fn parse(datagram: &[u8]) -> Result<Packet<'_>, Rejected> {
    match *datagram {
        [VERSION, verb, id, ref payload @ ..] if payload.len() <= MAX_PAYLOAD => Ok(Packet { verb, id, payload }),
        _ => Err(Rejected),
    }
}

/// A datagram with no payload.
pub fn signal(verb: u8, id: u8) -> Vec<u8> {
    vec![VERSION, verb, id]
}

pub fn encode(message: Message<'_>, id: u8) -> Result<Vec<u8>, SendError> {
    if !is_message(message.verb) {
        return Err(SendError::Unsupported);
    }
    SendError::check_size(message.payload, MAX_PAYLOAD)?;
    Ok([&[VERSION, message.verb, id], message.payload].concat())
}

/// Whether the verb is for the layer above.
pub fn is_message(verb: u8) -> bool {
    matches!(verb, CHAT..=DATA_RELAYED | FIRST_GAME_VERB..)
}
