//! What an endpoint reports.

use std::fmt;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

/// Names one connection. An endpoint never uses the same value twice, so a send to a peer that
/// has left fails even if another has taken its client ID. It means nothing to another endpoint.
/// The default names no connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId {
    pub(crate) generation: u64,
    pub(crate) client_id: u32,
}

impl PeerId {
    /// The player in the server's own process, who has no connection.
    pub const LOCAL: Self = Self { generation: 0, client_id: u32::MAX };

    /// The ID of the client on this connection, which both ends agree on and relayed messages
    /// carry. The secure protocol counts up from 1; moksha's reuses 0 to 254.
    pub fn client_id(self) -> u32 {
        self.client_id
    }

    /// Unique within the endpoint. On a client it is the session generation: 1 for the first
    /// accepted connection, and one more for each later one.
    pub fn generation(self) -> u64 {
        self.generation
    }
}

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
    ///
    /// On a server, `retrying` says that the client's seat is held. Then either a peer with the same client ID
    /// connects, or this event comes for the peer a second time, without `retrying`.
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
