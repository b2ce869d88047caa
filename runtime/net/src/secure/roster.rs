//! The peers that a server's caller knows of, and the seats that are held for clients that have timed out.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::session_secrets::Fingerprint;
use crate::mailbox::Mailbox;
use crate::{Event, PeerId, Reason, address};

pub struct Roster {
    /// A client slot that is in neither of these is closing.
    pub requesting: BTreeMap<PeerId, SocketAddr>,
    pub admitted: BTreeMap<PeerId, SocketAddr>,
    /// By client ID.
    held: BTreeMap<u32, HeldSeat>,
    hold: Duration,
}

struct HeldSeat {
    peer: PeerId,
    address: SocketAddr,
    secret: Fingerprint,
    until: Instant,
}

impl Roster {
    pub fn new(hold: Duration) -> Self {
        Self { requesting: BTreeMap::new(), admitted: BTreeMap::new(), held: BTreeMap::new(), hold }
    }

    /// Returns whether there is a seat for a peer, which may be a seat that is held for it.
    pub fn has_seat_for(&self, peer: PeerId, seats: usize) -> bool {
        self.held.contains_key(&peer.client_id) || self.admitted.len() + self.held.len() < seats
    }

    /// Returns whether a new seat would give an address's subscriber more than `share` seats, held ones included.
    pub fn exceeds_share(&self, peer: PeerId, from: SocketAddr, share: usize) -> bool {
        let Some(subscriber) = address::subscriber(from) else { return false };
        let held = self.held.values().map(|seat| &seat.address);
        let seats = self.admitted.values().chain(self.requesting.values()).chain(held);
        !self.held.contains_key(&peer.client_id)
            && seats.filter(|&&other| address::subscriber(other) == Some(subscriber)).count() >= share
    }

    pub fn admit(&mut self, peer: PeerId, address: SocketAddr, mailbox: &mut Mailbox) {
        self.held.remove(&peer.client_id);
        self.admitted.insert(peer, address);
        mailbox.report(Event::Connected { peer });
    }

    /// Forgets a peer and its seat, and returns the address of its client slot.
    pub fn remove(&mut self, peer: PeerId, reason: Reason, detail: &str, mailbox: &mut Mailbox) -> Option<SocketAddr> {
        let admitted = self.admitted.remove(&peer).inspect(|_| mailbox.report_departure(peer, reason, detail));
        // A returning client has another generation, so refusing one attempt leaves its seat held.
        if self.held.get(&peer.client_id).is_some_and(|seat| seat.peer == peer) {
            self.held.remove(&peer.client_id);
            mailbox.report_departure(peer, reason, detail);
            // The client may be asking for its seat at this moment.
            let returning = self.requesting.keys().copied().find(|other| other.client_id == peer.client_id);
            return self.requesting.remove(&returning?);
        }
        admitted.or_else(|| self.requesting.remove(&peer))
    }

    /// Forgets a peer whose connection has been lost, but holds its seat if the server does that.
    pub fn disconnect_or_hold(
        &mut self,
        now: Instant,
        (peer, secret): (PeerId, Fingerprint),
        reason: Reason,
        detail: &str,
        mailbox: &mut Mailbox,
    ) {
        self.requesting.remove(&peer);
        if let Some(address) = self.admitted.remove(&peer) {
            let retrying = !self.hold.is_zero();
            if retrying {
                self.held.insert(peer.client_id, HeldSeat { peer, address, secret, until: now + self.hold });
            }
            mailbox.report(Event::Disconnected { peer: Some(peer), reason, detail: detail.to_owned(), retrying });
        }
    }

    /// Returns the client ID of the held seat that has this secret.
    pub fn find_seat(&self, secret: Fingerprint) -> Option<u32> {
        self.held.values().find(|seat| seat.secret == secret).map(|seat| seat.peer.client_id)
    }

    pub fn expire(&mut self, now: Instant, mailbox: &mut Mailbox) {
        let is_expired = |seat: &&HeldSeat| seat.until <= now && !self.is_returning(seat);
        let expired: Vec<_> = self.held.values().filter(is_expired).map(|seat| seat.peer).collect();
        expired.into_iter().for_each(|peer| _ = self.remove(peer, Reason::TimedOut, "", mailbox));
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.held.values().filter(|seat| !self.is_returning(seat)).map(|seat| seat.until).min()
    }

    pub fn everyone(&self) -> Vec<PeerId> {
        let connected = self.admitted.keys().chain(self.requesting.keys()).copied();
        connected.chain(self.held.values().map(|seat| seat.peer)).collect()
    }

    fn is_returning(&self, seat: &HeldSeat) -> bool {
        self.requesting.keys().any(|peer| peer.client_id == seat.peer.client_id)
    }
}
