use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use super::MAX_TOKEN;
use super::connection::{Connection, Ending, Limits};
use super::datagram::{Datagram, Sealed};
use super::dial::Dial;
use super::session_secrets::{ResetToken, SeatSecret, fingerprint};
use crate::mailbox::{Mailbox, Outcome, Rejected, mailbox_methods};
use crate::reconnector::Reconnector;
use crate::timer::earliest;
use crate::{
    ClientConfig, Delivery, Endpoint, GameProfile, Message, PeerId, PeerInfo, PublicKey, Reason, Role, SendError,
    address,
};

/// A client of the encrypted protocol. It starts connecting on its first tick.
pub struct SecureClient {
    addresses: Vec<SocketAddr>,
    config: ClientConfig,
    reconnector: Reconnector,
    dial: Option<Dial>,
    connection: Option<Connection>,
    server_key: Option<PublicKey>,
    profile: GameProfile,
    /// From the last connection.
    seat_secret: Option<SeatSecret>,
    mailbox: Mailbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a token holds at most {MAX_TOKEN} bytes")]
pub struct TokenTooLong;

impl SecureClient {
    /// `addresses` are all that the server's name resolves to; the first to answer is used.
    pub fn new(now: Instant, addresses: Vec<SocketAddr>, config: ClientConfig) -> Result<Self, TokenTooLong> {
        if config.token.len() > MAX_TOKEN {
            return Err(TokenTooLong);
        }
        Ok(Self {
            addresses,
            reconnector: Reconnector::new(now, &config),
            config,
            dial: Some(Dial::new(now)),
            connection: None,
            server_key: None,
            profile: GameProfile::default(),
            seat_secret: None,
            mailbox: Mailbox::default(),
        })
    }

    fn handle(&mut self, now: Instant, from: SocketAddr, _: Option<IpAddr>, datagram: &[u8]) -> Outcome {
        let from = *self.addresses.iter().find(|known| address::same(**known, from)).ok_or(Rejected)?;
        match Datagram::parse(datagram)? {
            Datagram::Challenge { hello, cookie } => {
                self.dial.as_mut().ok_or(Rejected)?.challenged(now, from, hello, cookie)
            }
            Datagram::Reply(reply) => self.handle_reply(now, from, &reply),
            Datagram::Sealed(sealed) => self.handle_sealed(now, from, sealed),
            Datagram::Reset(token) => self.handle_reset(now, token),
            Datagram::Request { .. } => Err(Rejected),
        }
    }

    fn handle_reply(&mut self, now: Instant, from: SocketAddr, reply: &[u8]) -> Outcome {
        let (session, key) = self.dial.as_mut().ok_or(Rejected)?.replied(from, reply)?;
        self.dial = None;
        if let Err(problem) = self.check_server(from, key) {
            self.reconnector.finish(Reason::Denied, &problem, &mut self.mailbox);
            return Err(Rejected);
        }
        let limits = Limits { timeout: self.config.timeout, max_queued_bytes: self.config.max_queued_bytes };
        let connection = self.connection.insert(Connection::new(now, from, Role::Client, limits, session));
        connection.introduce(now, &self.config.token, &self.profile, self.seat_secret);
        self.server_key = Some(key);
        Ok(())
    }

    /// Decides whether the server that has proved `key` is to be given the token.
    fn check_server(&self, address: SocketAddr, key: PublicKey) -> Result<(), String> {
        let is_local = address.ip().to_canonical().is_loopback();
        match self.config.server_key.or(self.server_key) {
            Some(expected) if expected != key => Err(format!("the server's key is {key}, not {expected}")),
            _ if self.config.server_key.is_some() || self.config.trusts_any_server => Ok(()),
            _ if is_local || self.config.token.is_empty() => Ok(()),
            _ => Err("a token goes only to a server whose key is pinned; give serverKey or trustAnyServer".into()),
        }
    }

    fn handle_sealed(&mut self, now: Instant, from: SocketAddr, sealed: Sealed) -> Outcome {
        let connection = self.connection.as_mut().filter(|connection| connection.address == from).ok_or(Rejected)?;
        let body = connection.decrypt(sealed)?;
        let received = connection.receive(now, &body);
        self.seat_secret = connection.secrets.map(|secrets| secrets.seat_secret).or(self.seat_secret);
        if let Some(client_id) = received.accepted {
            self.reconnector.connected(client_id, &mut self.mailbox);
        }
        if let Some(peer) = self.reconnector.peer() {
            received.messages().for_each(|message| self.mailbox.report_message(peer, message));
        }
        self.report_ending(now);
        Ok(())
    }

    fn handle_reset(&mut self, now: Instant, token: ResetToken) -> Outcome {
        let connection = self.connection.as_mut().filter(|connection| connection.is_open()).ok_or(Rejected)?;
        connection
            .secrets
            .filter(|secrets| fingerprint(&secrets.reset_token) == fingerprint(&token))
            .ok_or(Rejected)?;
        connection.abandon(now, "the server has restarted, or has given up on this connection");
        self.report_ending(now);
        self.reconnector.retry_at_once(now);
        Ok(())
    }

    fn report_ending(&mut self, now: Instant) {
        if let Some(Ending { reason, detail }) = self.connection.as_mut().and_then(Connection::take_ending) {
            self.reconnector.lost(now, reason, &detail, &mut self.mailbox);
        }
    }

    /// While the server is deciding on admission, its deadline applies and ours wait.
    fn has_open_connection(&self) -> bool {
        self.connection.as_ref().is_some_and(Connection::is_open)
    }

    fn needs_dial(&self) -> bool {
        self.reconnector.is_dialing() && !self.has_open_connection()
    }
}

impl Endpoint for SecureClient {
    mailbox_methods!();

    fn role(&self) -> Role {
        Role::Client
    }

    fn tick(&mut self, now: Instant) {
        if let Some(connection) = &mut self.connection {
            connection.tick(now, &mut self.mailbox);
        }
        self.report_ending(now);
        self.connection.take_if(|connection| connection.is_expired(now));
        if !self.has_open_connection() {
            self.reconnector.tick(now, &mut self.mailbox);
        }
        if self.needs_dial() {
            self.dial.get_or_insert_with(|| Dial::new(now)).tick(now, &self.addresses, &mut self.mailbox);
        } else {
            self.dial = None;
        }
    }

    fn next_timer(&self, now: Instant) -> Option<Instant> {
        earliest([
            self.mailbox.next_timer(now),
            self.connection.as_ref().and_then(|connection| connection.next_timer(now)),
            self.reconnector.next_timer().filter(|_| !self.has_open_connection()),
            self.needs_dial().then(|| self.dial.as_ref().map_or(now, Dial::next_timer)),
        ])
    }

    fn send(&mut self, peer: PeerId, message: Message<'_>, delivery: Delivery) -> Result<(), SendError> {
        let connection = self.connection.as_mut().filter(|_| self.reconnector.peer() == Some(peer));
        connection.ok_or(SendError::NotConnected)?.send(message, delivery)
    }

    fn set_profile(&mut self, profile: GameProfile) {
        self.profile = profile;
    }

    fn set_token(&mut self, token: &[u8]) {
        self.config.token = token.to_vec();
    }

    fn disconnect(&mut self, now: Instant, peer: PeerId, _: &str) {
        if self.reconnector.peer() == Some(peer) {
            self.close(now);
        }
    }

    fn close(&mut self, now: Instant) {
        if let Some(connection) = &mut self.connection {
            connection.close(now, Reason::Disconnected, "");
        }
        self.dial = None;
        self.reconnector.finish(Reason::Disconnected, "", &mut self.mailbox);
    }

    fn is_closed(&self) -> bool {
        self.reconnector.is_finished()
            && self.connection.as_ref().is_none_or(Connection::is_finished)
            && !self.mailbox.has_transmits()
    }

    fn peers(&self) -> Vec<PeerId> {
        self.reconnector.peer().into_iter().collect()
    }

    fn peer_info(&self, peer: PeerId) -> Option<PeerInfo> {
        self.connection.as_ref().filter(|_| self.reconnector.peer() == Some(peer))?.info()
    }

    fn server_key(&self) -> Option<PublicKey> {
        self.server_key
    }
}
