//! Messages named by one byte. Those below 0x80 are the engine's and the rest are the game's.
//!
//! A client's only peer is its server, so on a client [`broadcast`] sends to the server.

use crate::{Delivery, Endpoint, MAX_PAYLOAD, Message, PeerId, Role, SendError};

/// Carries [`rpc`](crate::rpc). The [`Router`](crate::Router) passes on engine verbs that it does
/// not know, so a new kind of message needs only a number here.
pub(crate) const RPC: u8 = 0x10;
/// The first byte of an [`RPC`] message that starts a handler: without the name of the RPC, and with it.
pub(crate) const INVOKE: u8 = 0;
pub(crate) const INVOKE_NAMED: u8 = 1;
/// Empty, and ignored. Each end of a secure connection sends it first.
pub const GREETING: u8 = 0x11;
pub(crate) const KIND: u8 = 0x12;
pub const SNAPSHOT: u8 = 0x13;
pub(crate) const SNAPSHOT_ACK: u8 = 0x14;
pub(crate) const INPUTS: u8 = 0x15;
/// These are for [`replication`](crate::replication).
pub const REPLICATION: std::ops::RangeInclusive<u8> = KIND..=INPUTS;
/// Server to client, and empty: define the kind of entity that the console's `net.reptest` spawns.
pub const TEST_KIND: u8 = 0x16;
/// One byte: 1 asks the peer to hold back the messages that start handlers, and 0 lets it go on.
pub(crate) const PAUSE: u8 = 0x17;
/// Server to client: what the client needs to change its address, notice a restart and get its seat back.
pub(crate) const SESSION_SECRETS: u8 = 0x18;
/// Client to server: a string of at most [`MAX_CHAT`] bytes.
pub const CHAT: u8 = 0x60;
/// A client's [`CHAT`], as the other clients receive it.
pub const CHAT_RELAYED: u8 = 0x61;
/// Client to server: three numbers in 24.8 fixed point.
pub const DATA: u8 = 0x62;
/// A client's [`DATA`], as the other clients receive it.
pub const DATA_RELAYED: u8 = 0x63;
pub const FIRST_GAME_VERB: u8 = 0x80;

pub const MAX_CHAT: usize = 63;
pub(crate) const DATA_LENGTH: usize = 12;

/// Sends a game's verb to one peer.
pub fn send(
    endpoint: &mut dyn Endpoint,
    peer: PeerId,
    verb: u8,
    payload: &[u8],
    delivery: Delivery,
) -> Result<(), SendError> {
    endpoint.send(peer, game_message(verb, payload)?, delivery)
}

/// Sends a game's verb to every peer. Returns how many there were.
pub fn broadcast(
    endpoint: &mut dyn Endpoint,
    verb: u8,
    payload: &[u8],
    delivery: Delivery,
) -> Result<usize, SendError> {
    fan_out(endpoint, None, game_message(verb, payload)?, delivery)
}

/// Sends a game's verb, marked as from the client with the ID `sender`, to every other peer. Returns how many
/// there were.
pub fn send_to_others(
    endpoint: &mut dyn Endpoint,
    sender: u32,
    verb: u8,
    payload: &[u8],
    delivery: Delivery,
) -> Result<usize, SendError> {
    fan_out(endpoint, Some(sender), game_message(verb, payload)?, delivery)
}

/// Says something, reliably, to the other clients. From a server it goes to all, with no sender.
pub fn chat(endpoint: &mut dyn Endpoint, text: &[u8]) -> Result<usize, SendError> {
    SendError::check_size(text, MAX_CHAT)?;
    let verb = if endpoint.role() == Role::Client { CHAT } else { CHAT_RELAYED };
    fan_out(endpoint, None, Message::new(verb, &[&[text.len() as u8], text].concat()), Delivery::Reliable)
}

/// Like [`chat`], for three numbers written with [`Writer::fixed`](crate::Writer::fixed).
pub fn data(endpoint: &mut dyn Endpoint, numbers: &[u8; DATA_LENGTH]) -> Result<usize, SendError> {
    let verb = if endpoint.role() == Role::Client { DATA } else { DATA_RELAYED };
    fan_out(endpoint, None, Message::new(verb, numbers), Delivery::Reliable)
}

/// Asks a peer to keep its reliable verbs and invocations in its own queue, or lets it send them again. Answers to
/// calls still come, so they overtake those messages. Its unreliable verbs and invocations are dropped meanwhile.
pub fn set_paused(endpoint: &mut dyn Endpoint, peer: PeerId, is_paused: bool) -> Result<(), SendError> {
    endpoint.send(peer, Message::new(PAUSE, &[is_paused.into()]), Delivery::Reliable)
}

/// Whether a pause applies to a message.
pub(crate) fn starts_handler(Message { verb, payload, .. }: Message<'_>) -> bool {
    verb >= CHAT || (verb == RPC && matches!(payload, [INVOKE | INVOKE_NAMED, ..]))
}

fn game_message(verb: u8, payload: &[u8]) -> Result<Message<'_>, SendError> {
    if verb < FIRST_GAME_VERB {
        return Err(SendError::EngineVerb(verb));
    }
    SendError::check_size(payload, MAX_PAYLOAD)?;
    Ok(Message::new(verb, payload))
}

pub(crate) fn fan_out(
    endpoint: &mut dyn Endpoint,
    sender: Option<u32>,
    message: Message<'_>,
    delivery: Delivery,
) -> Result<usize, SendError> {
    let message = Message { sender, ..message };
    let others = endpoint.peers().into_iter().filter(|peer| Some(peer.client_id()) != sender);
    count_reached(others.map(|peer| endpoint.send(peer, message, delivery)))
}

/// Counts the sends that succeeded. A peer that has left, or whose queue is full, does not stop the others.
pub(crate) fn count_reached(mut sends: impl Iterator<Item = Result<(), SendError>>) -> Result<usize, SendError> {
    sends.try_fold(0, |reached, sent| match sent {
        Ok(()) => Ok(reached + 1),
        Err(SendError::NotConnected) => Ok(reached),
        Err(error) => Err(error),
    })
}
