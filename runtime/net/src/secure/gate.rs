//! A server's side of the handshake, up to the client's first encrypted datagram.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::cookie::{Cookie, CookieIssuer};
use super::datagram::{Datagram, Hello, REPLY_LENGTH};
use super::handshake;
use super::session::Session;
use crate::budget::Budget;
use crate::mailbox::Rejected;
use crate::{Identity, PublicKey};

const PATIENCE: Duration = Duration::from_secs(5);
/// Bounds the time spent on key exchanges, at about a tenth of a core.
const EXCHANGES_PER_SECOND: f64 = 500.0;
/// Keeps one address from using up that allowance by starting over.
const MIN_RESTART_INTERVAL: Duration = Duration::from_millis(100);

/// A request from a proven address.
#[derive(Clone, Copy)]
pub struct Ticket {
    hello: Hello,
    issued: u64,
}

impl Ticket {
    /// False for a replay of the earlier request, or of any before it.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        self.hello != earlier.hello && self.issued >= earlier.issued
    }
}

pub struct Gate {
    identity: Identity,
    cookies: CookieIssuer,
    exchanges: Budget,
    pending: BTreeMap<SocketAddr, Pending>,
}

struct Pending {
    ticket: Ticket,
    session: Session,
    reply: [u8; REPLY_LENGTH],
    started: Instant,
}

impl Gate {
    pub fn new(now: Instant, identity: Identity) -> Self {
        Self {
            identity,
            cookies: CookieIssuer::new(now),
            exchanges: Budget::new(now, EXCHANGES_PER_SECOND, Duration::from_secs(1)),
            pending: BTreeMap::new(),
        }
    }

    pub fn public_key(&self) -> PublicKey {
        self.identity.public_key()
    }

    pub fn challenge(&self, now: Instant, from: SocketAddr, hello: Hello) -> Datagram {
        Datagram::Challenge { hello, cookie: self.cookies.issue(now, from, &hello) }
    }

    pub fn verify(&self, now: Instant, from: SocketAddr, hello: Hello, cookie: Cookie) -> Result<Ticket, Rejected> {
        self.cookies
            .accepts(now, from, &hello, cookie)
            .then_some(Ticket { hello, issued: cookie.issued })
            .ok_or(Rejected)
    }

    /// A repeated request gets the same reply, so that both ends hold the same keys whichever arrives.
    pub fn reply(&mut self, now: Instant, from: SocketAddr, ticket: Ticket) -> Result<Datagram, Rejected> {
        if let Some(pending) = self.pending.get(&from) {
            if pending.ticket.hello == ticket.hello {
                return Ok(Datagram::Reply(pending.reply));
            }
            if !ticket.supersedes(&pending.ticket) || now < pending.started + MIN_RESTART_INTERVAL {
                return Err(Rejected);
            }
        }
        if !self.exchanges.is_ready(now) {
            return Err(Rejected);
        }
        self.exchanges.spend(now, 1);
        let (session, reply) = handshake::respond(&self.identity, &ticket.hello)?;
        self.pending.insert(from, Pending { ticket, session, reply, started: now });
        Ok(Datagram::Reply(reply))
    }

    /// Ends the handshake, if the datagram is under its keys, and gives up the decrypted body.
    pub fn complete(&mut self, from: SocketAddr, counter: u64, datagram: &[u8]) -> Option<(Ticket, Session, Vec<u8>)> {
        let body = self.pending.get_mut(&from)?.session.open(counter, datagram).ok()?;
        self.pending.remove(&from).map(|pending| (pending.ticket, pending.session, body))
    }

    pub fn is_waiting_for(&self, address: SocketAddr) -> bool {
        self.pending.contains_key(&address)
    }

    pub fn addresses(&self) -> impl ExactSizeIterator<Item = &SocketAddr> {
        self.pending.keys()
    }

    pub fn expire(&mut self, now: Instant) {
        self.pending.retain(|_, pending| now < pending.started + PATIENCE);
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.pending.values().map(|pending| pending.started + PATIENCE).min()
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }
}
