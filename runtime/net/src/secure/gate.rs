//! A server's side of the handshake, up to the client's first encrypted datagram.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::cookie::{Cookie, CookieIssuer};
use super::datagram::{Datagram, Hello, REPLY_LENGTH};
use super::exchanges::Exchanges;
use super::handshake;
use super::session::{Body, Session};
use crate::mailbox::Rejected;
use crate::{Identity, PublicKey, address};

const PATIENCE: Duration = Duration::from_secs(5);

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
    exchanges: Exchanges,
    pending: BTreeMap<SocketAddr, Pending>,
}

struct Pending {
    ticket: Ticket,
    session: Session,
    reply: [u8; REPLY_LENGTH],
    started: Instant,
}

impl Gate {
    pub fn new(now: Instant, identity: Identity, seats_per_origin: usize) -> Self {
        Self {
            identity,
            cookies: CookieIssuer::new(now),
            exchanges: Exchanges::new(now, seats_per_origin),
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
            if !ticket.supersedes(&pending.ticket) {
                return Err(Rejected);
            }
        }
        self.exchanges.take(now, from)?;
        let (session, reply) = handshake::respond(&self.identity, &ticket.hello)?;
        self.pending.insert(from, Pending { ticket, session, reply, started: now });
        Ok(Datagram::Reply(reply))
    }

    /// Ends the handshake, if the datagram is under its keys, and gives up the decrypted body.
    pub fn complete(&mut self, from: SocketAddr, counter: u64, datagram: &[u8]) -> Option<(Ticket, Session, Body)> {
        let body = self.pending.get_mut(&from)?.session.open(counter, datagram).ok()?;
        self.pending.remove(&from).map(|pending| (pending.ticket, pending.session, body))
    }

    pub fn is_waiting_for(&self, address: SocketAddr) -> bool {
        self.pending.contains_key(&address)
    }

    pub fn addresses(&self) -> impl ExactSizeIterator<Item = &SocketAddr> {
        self.pending.keys()
    }

    /// Gives up a handshake of an origin that has several, for a newcomer whose origin has none. Otherwise one
    /// address could hold the last free seats by never finishing.
    pub fn yield_to(&mut self, newcomer: SocketAddr) -> Result<(), Rejected> {
        if self.addresses().any(|other| address::origin(*other) == address::origin(newcomer)) {
            return Err(Rejected);
        }
        let mut origins = BTreeSet::new();
        let surplus = *self.addresses().find(|other| !origins.insert(address::origin(**other))).ok_or(Rejected)?;
        self.pending.remove(&surplus);
        Ok(())
    }

    pub fn expire(&mut self, now: Instant) {
        self.exchanges.expire(now);
        self.pending.retain(|_, pending| now < pending.started + PATIENCE);
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.pending.values().map(|pending| pending.started + PATIENCE).min()
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }
}
