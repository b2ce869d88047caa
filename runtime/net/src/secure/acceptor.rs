//! A server's side of the handshake, up to the client's first encrypted datagram.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::cookie::{Cookie, CookieIssuer};
use super::datagram::{Datagram, Hello, REPLY_LENGTH, Sealed};
use super::handshake;
use super::handshake_limiter::HandshakeLimiter;
use super::session::{Body, Session};
use crate::mailbox::Rejected;
use crate::{Identity, address};

const TIMEOUT: Duration = Duration::from_secs(5);

/// A connection request whose cookie has proved the client's address.
#[derive(Clone, Copy)]
pub struct VerifiedRequest {
    hello: Hello,
    issued: u64,
}

impl VerifiedRequest {
    /// Returns whether this request is newer than another. A replay of that request or of an older one is not.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        self.hello != earlier.hello && self.issued >= earlier.issued
    }
}

pub struct Acceptor {
    identity: Identity,
    cookies: CookieIssuer,
    handshake_limiter: HandshakeLimiter,
    pending: BTreeMap<SocketAddr, Pending>,
}

struct Pending {
    request: VerifiedRequest,
    session: Session,
    reply: [u8; REPLY_LENGTH],
    started: Instant,
}

impl Acceptor {
    pub fn new(now: Instant, identity: Identity, slots_per_origin: usize) -> Self {
        Self {
            identity,
            cookies: CookieIssuer::new(now),
            handshake_limiter: HandshakeLimiter::new(now, slots_per_origin),
            pending: BTreeMap::new(),
        }
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn challenge(&self, now: Instant, from: SocketAddr, hello: Hello) -> Datagram<'static> {
        Datagram::Challenge { hello, cookie: self.cookies.issue(now, from, &hello) }
    }

    pub fn verify(&self, now: Instant, from: SocketAddr, hello: Hello, cookie: Cookie) -> Option<VerifiedRequest> {
        self.cookies.accepts(now, from, &hello, cookie).then_some(VerifiedRequest { hello, issued: cookie.issued })
    }

    /// A repeated request gets the same reply, so that both ends hold the same keys whichever arrives.
    pub fn reply(
        &mut self,
        now: Instant,
        from: SocketAddr,
        request: VerifiedRequest,
    ) -> Result<Datagram<'static>, Rejected> {
        if let Some(pending) = self.pending.get(&from) {
            if pending.request.hello == request.hello {
                return Ok(Datagram::Reply(pending.reply));
            }
            if !request.supersedes(&pending.request) {
                return Err(Rejected);
            }
        }
        self.handshake_limiter.take(now, from)?;
        let (session, reply) = handshake::respond(&self.identity, &request.hello)?;
        self.pending.insert(from, Pending { request, session, reply, started: now });
        Ok(Datagram::Reply(reply))
    }

    /// Ends the handshake and returns the decrypted body, if the datagram is encrypted with the handshake's keys.
    pub fn complete(&mut self, from: SocketAddr, sealed: Sealed) -> Option<(VerifiedRequest, Session, Body)> {
        let body = self.pending.get_mut(&from)?.session.open(sealed).ok()?;
        self.pending.remove(&from).map(|pending| (pending.request, pending.session, body))
    }

    pub fn is_waiting_for(&self, address: SocketAddr) -> bool {
        self.pending.contains_key(&address)
    }

    pub fn addresses(&self) -> impl ExactSizeIterator<Item = &SocketAddr> {
        self.pending.keys()
    }

    /// Gives up a handshake of an origin that has several, for a newcomer whose origin has none. Otherwise one
    /// address could hold the last free slots by never finishing.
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
        self.handshake_limiter.expire(now);
        self.pending.retain(|_, pending| now < pending.started + TIMEOUT);
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.pending.values().map(|pending| pending.started + TIMEOUT).min()
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }
}
