//! The interface that the servers and clients of both protocols implement.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::{Delivery, Event, GameProfile, Message, PeerId, PublicKey, SendError};

/// Longer datagrams are rejected.
pub const MAX_DATAGRAM: usize = 1400;

/// One end of the network. The times passed in must never go backwards.
///
/// Recordings store what these methods return, by position. So those types may gain variants at their ends, and
/// must change in no other way.
pub trait Endpoint {
    fn role(&self) -> Role;

    /// Takes one datagram from the socket. A bad one only raises [`Counters::rejected`].
    fn receive(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        self.receive_at(now, from, None, datagram);
    }

    /// As [`receive`](Self::receive), for a socket with several addresses. A server answers from `local`, the address
    /// that the datagram was sent to, since a client and the routers on its way accept no other.
    fn receive_at(&mut self, now: Instant, from: SocketAddr, local: Option<IpAddr>, datagram: &[u8]);

    /// Runs the timers and packs what is queued into datagrams. Call it after a step's sends.
    fn tick(&mut self, now: Instant);

    /// The next datagram for the socket.
    fn poll_transmit(&mut self) -> Option<Transmit>;

    /// The next event. With a [`Router`](crate::Router), poll that instead.
    fn poll_event(&mut self) -> Option<Event>;

    /// When the next step is needed if no datagram arrives: `now` or earlier if there is work,
    /// events or datagrams waiting, and `None` if only a datagram can change anything.
    fn next_timer(&self, now: Instant) -> Option<Instant>;

    /// Queues a message. Games go through [`verbs`](crate::verbs), which guards the engine's verbs.
    fn send(&mut self, peer: PeerId, message: Message<'_>, delivery: Delivery) -> Result<(), SendError>;

    /// Accepts an [`Event::Request`]; [`Event::Connected`] follows. Returns false, with no event,
    /// if the client has gone, the request has expired or the server has filled up meanwhile.
    /// A client has no requests.
    fn admit(&mut self, _now: Instant, _peer: PeerId) -> bool {
        false
    }

    /// Sets what the other end must agree with, in the connections that are made from now on.
    fn set_profile(&mut self, _profile: GameProfile) {}

    /// Sets the token that a client presents from now on. It must not be longer than [`MAX_TOKEN`](crate::MAX_TOKEN).
    fn set_token(&mut self, _token: &[u8]) {}

    /// On a server, refuses a request, kicks a peer or frees its seat. A secure client sees
    /// [`Reason::Denied`] with `detail`, and does not retry. On a client, this is [`close`](Self::close).
    ///
    /// [`Reason::Denied`]: crate::Reason::Denied
    fn disconnect(&mut self, now: Instant, peer: PeerId, detail: &str);

    /// Says goodbye to every peer, for good. Reliable messages already queued get up to a second
    /// to arrive, so keep stepping until [`is_closed`](Self::is_closed).
    fn close(&mut self, now: Instant);

    /// Whether the endpoint has closed or given up, and has nothing left to transmit.
    fn is_closed(&self) -> bool;

    /// The connected peers, oldest first. A connected client has one: its server.
    fn peers(&self) -> Vec<PeerId>;

    /// `None` unless the peer is connected.
    fn peer_info(&self, peer: PeerId) -> Option<PeerInfo>;

    fn counters(&self) -> Counters;

    /// A secure server's own key, or the one that a secure client's server last proved.
    fn server_key(&self) -> Option<PublicKey> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Server,
    Client,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PeerInfo {
    pub address: SocketAddr,
    /// The smoothed round trip, once a ping has been answered. A moksha server sends no pings.
    pub ping: Option<Duration>,
    /// Reliable bytes not yet sent. A bulk sender should wait for this to fall.
    pub queued_bytes: usize,
    /// The bytes a second that pacing allows at present. moksha's protocol is not paced.
    pub send_rate: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transmit {
    /// The local address to send it from. With none, the system picks one.
    pub from: Option<IpAddr>,
    pub to: SocketAddr,
    pub bytes: Vec<u8>,
}

/// Totals since the endpoint was made. Bytes are UDP payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters {
    pub bytes_sent: u64,
    pub datagrams_sent: u64,
    pub bytes_received: u64,
    pub datagrams_received: u64,
    /// Datagrams dropped, the network's own duplicates included. They do not count as received.
    pub rejected: u64,
}
