//! What an endpoint reports.

use std::fmt;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use crate::PeerId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// A client asks to join. Answer, now or some steps later, with
    /// [`admit`](crate::Endpoint::admit) or [`disconnect`](crate::Endpoint::disconnect).
    /// A moksha client's token is empty.
    Request { peer: PeerId, address: SocketAddr, token: Vec<u8> },
    /// Comes before the peer's first message, on every connection and reconnection.
    Connected { peer: PeerId },
    /// `sender` is the client that a server relayed this from. On a server it is `None`.
    Message { peer: PeerId, verb: u8, sender: Option<u32>, payload: Vec<u8> },
    /// Follows each `Connected` exactly once. A client also reports it, with no peer, when it is
    /// denied or its first connection fails. `retrying` says whether `Reconnect` events follow.
    Disconnected { peer: Option<PeerId>, reason: Reason, detail: String, retrying: bool },
    /// A client's progress after losing its server.
    Reconnect(Reconnect),
}

/// Displays as the text that scripts see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    TimedOut,
    Disconnected,
    Denied,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TimedOut => "Timed out",
            Self::Disconnected => "Disconnected",
            Self::Denied => "Denied",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reconnect {
    /// Counts from 1.
    Attempt(u32),
    /// Comes just after [`Event::Connected`].
    Succeeded,
    GaveUp,
}
