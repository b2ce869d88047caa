//! A server's connections: who gets a slot, and which slot each datagram is for.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::acceptor::{Acceptor, VerifiedRequest};
use super::connection::{Connection, Ending, Limits, Received};
use super::datagram::{Datagram, Sealed};
use super::roster::Roster;
use super::session_secrets::{ConnectionId, Fingerprint, SessionSecrets, fingerprint, reset_token};
use crate::mailbox::{Mailbox, Outcome, Rejected, mailbox_methods};
use crate::timer::{deadline, earliest, is_due};
use crate::{
    Delivery, Endpoint, Event, GameProfile, Identity, Message, PeerId, PeerInfo, PublicKey, Reason, Role, SendError,
    ServerConfig, address, sodium, verbs,
};

/// Client slots beyond `max_connections`, which let a full server tell newcomers that it is full.
const SPARE_SLOTS: usize = 8;
const FULL: &str = "the server is full";
const REPLACED: &str = "connected again";

/// A server of the encrypted protocol.
pub struct SecureServer {
    config: ServerConfig,
    acceptor: Acceptor,
    /// A hash map, because each datagram needs a lookup. Its order is the same from run to run.
    slots: IndexMap<SocketAddr, Box<ClientSlot>>,
    addresses: FxHashMap<ConnectionId, SocketAddr>,
    roster: Roster,
    profile: GameProfile,
    last_generation: u64,
    closing: bool,
    mailbox: Mailbox,
}

struct ClientSlot {
    peer: PeerId,
    request: VerifiedRequest,
    connection: Connection,
    admission_deadline: Option<Instant>,
    secrets: SessionSecrets,
    seat: Fingerprint,
    /// An address that the client has yet to prove, and the nonce that has been sent there.
    new_path: Option<(SocketAddr, [u8; 8])>,
}

impl ClientSlot {
    fn report_ending(&mut self, now: Instant, roster: &mut Roster, mailbox: &mut Mailbox) {
        match self.connection.take_ending() {
            Some(Ending { reason: reason @ Reason::TimedOut, detail }) => {
                roster.disconnect_or_hold(now, (self.peer, self.seat), reason, &detail, mailbox);
            }
            Some(Ending { reason, detail }) => _ = roster.remove(self.peer, reason, &detail, mailbox),
            None => {}
        }
    }
}

impl SecureServer {
    pub fn new(now: Instant, identity: Identity, config: ServerConfig) -> Self {
        Self {
            acceptor: Acceptor::new(now, identity, config.max_slots_per_address),
            roster: Roster::new(config.hold),
            config,
            slots: IndexMap::new(),
            addresses: FxHashMap::default(),
            profile: GameProfile::default(),
            last_generation: 0,
            closing: false,
            mailbox: Mailbox::default(),
        }
    }

    /// The addresses that the server holds any state for: handshakes, peers and recent goodbyes.
    pub fn slots_taken(&self) -> usize {
        self.slots.len() + self.acceptor.addresses().len()
    }

    fn handle(&mut self, now: Instant, from: SocketAddr, local: Option<IpAddr>, datagram: &[u8]) -> Outcome {
        match Datagram::parse(datagram)? {
            Datagram::Sealed(sealed) => self.handle_sealed(now, from, local, sealed, datagram.len()),
            // Silence, unlike a denial, leaves clients retrying until the server is back.
            Datagram::Request { .. } if self.closing => Err(Rejected),
            Datagram::Request { hello, cookie: None } => {
                self.mailbox.answer_unverified(local, from, self.acceptor.challenge(now, from, hello).to_bytes())
            }
            Datagram::Request { hello, cookie: Some(cookie) } => {
                let request = self.acceptor.verify(now, from, hello, cookie).ok_or(Rejected)?;
                if self.slots.get(&from).is_some_and(|slot| !request.supersedes(&slot.request)) {
                    return Err(Rejected);
                }
                if !self.acceptor.is_waiting_for(from) {
                    self.make_room(from)?;
                }
                self.mailbox.answer_unverified(local, from, self.acceptor.reply(now, from, request)?.to_bytes())
            }
            Datagram::Challenge { .. } | Datagram::Reply(_) | Datagram::Reset(_) => Err(Rejected),
        }
    }

    /// Refuses an address whose subscriber holds all the slots that it may, not counting the slot at `except`.
    fn check_share(&self, address: SocketAddr, except: SocketAddr) -> Outcome {
        let Some(subscriber) = address::subscriber(address) else { return Ok(()) };
        let others = self.slots.keys().chain(self.acceptor.addresses()).filter(|other| **other != except);
        let held = others.filter(|other| address::subscriber(**other) == Some(subscriber)).count();
        if held < self.config.max_slots_per_address { Ok(()) } else { Err(Rejected) }
    }

    fn make_room(&mut self, newcomer: SocketAddr) -> Outcome {
        // The newcomer's own old slot is about to be replaced.
        self.check_share(newcomer, newcomer)?;
        if self.slots_taken() >= self.config.max_connections.saturating_add(SPARE_SLOTS) {
            let Some((&spent, _)) = self.slots.iter().find(|(_, slot)| slot.connection.is_finished()) else {
                return self.acceptor.yield_to(newcomer);
            };
            self.remove_slot(spent);
        }
        Ok(())
    }

    fn insert_slot(&mut self, slot: Box<ClientSlot>) {
        self.addresses.insert(slot.secrets.id, slot.connection.address);
        self.slots.insert(slot.connection.address, slot);
    }

    fn remove_slot(&mut self, address: SocketAddr) -> Option<Box<ClientSlot>> {
        self.slots.swap_remove(&address).inspect(|slot| _ = self.addresses.remove(&slot.secrets.id))
    }

    fn handle_sealed(
        &mut self,
        now: Instant,
        from: SocketAddr,
        local: Option<IpAddr>,
        sealed: Sealed,
        length: usize,
    ) -> Outcome {
        if let Some((request, session, body)) = self.acceptor.complete(from, sealed) {
            let limits = Limits { timeout: self.config.timeout, max_queued_bytes: self.config.max_queued_bytes };
            let mut connection = Connection::new(now, from, Role::Server, limits, session);
            connection.local = local;
            self.take_slot(now, request, connection, &body);
            return Ok(());
        }
        let address = match sealed.id.map(|id| (id, self.addresses.get(&id))) {
            None => from,
            Some((_, Some(&address))) => address,
            Some((id, None)) => {
                let reset = Datagram::Reset(reset_token(self.acceptor.identity(), id));
                return self.mailbox.answer_unverified(local, from, reset.to_bytes()).and(Err(Rejected));
            }
        };
        let slot = self.slots.get_mut(&address).ok_or(Rejected)?;
        let body = slot.connection.decrypt(sealed)?;
        let received = slot.connection.receive(now, &body);
        for message in received.messages() {
            self.mailbox.report_message(slot.peer, Message { sender: None, ..message });
        }
        slot.report_ending(now, &mut self.roster, &mut self.mailbox);
        if address == from || !slot.connection.is_open() {
            return Ok(());
        }
        if received.path_response.is_some_and(|nonce| slot.new_path == Some((from, nonce))) {
            return self.migrate(address, from, local);
        }
        // Until the client has proved the new address, that address gets only challenges, and never more than it sent.
        let path = slot.new_path.filter(|&(other, _)| other == from).unwrap_or_else(|| (from, sodium::random()));
        let challenge = slot.connection.challenge_path(slot.new_path.insert(path).1);
        if challenge.len() <= length { self.mailbox.answer_unverified(local, from, challenge) } else { Ok(()) }
    }

    /// Moves a connection to an address that its client has proved.
    fn migrate(&mut self, old: SocketAddr, new: SocketAddr, local: Option<IpAddr>) -> Outcome {
        if self.slots.get(&new).is_some_and(|other| !other.connection.is_finished()) {
            return Err(Rejected);
        }
        self.check_share(new, old)?;
        self.remove_slot(new);
        let mut slot = self.remove_slot(old).ok_or(Rejected)?;
        (slot.connection.address, slot.connection.local, slot.new_path) = (new, local, None);
        self.roster.admitted.entry(slot.peer).and_modify(|address| *address = new);
        self.insert_slot(slot);
        Ok(())
    }

    /// Gives a client slot to a client that has proved its new keys. Only then is an older connection replaced: one from
    /// the same address, or one that has the client's seat.
    fn take_slot(&mut self, now: Instant, request: VerifiedRequest, mut connection: Connection, body: &[u8]) {
        let address = connection.address;
        let Received { token, profile, seat_secret, .. } = connection.receive(now, body);
        let seat = seat_secret.map(|secret| fingerprint(&secret));
        let same_seat = self.slots.iter().find(|(_, slot)| Some(slot.seat) == seat).map(|(&address, _)| address);
        if let Some(old) = same_seat.and_then(|address| self.remove_slot(address)) {
            self.roster.disconnect_or_hold(
                now,
                (old.peer, old.seat),
                Reason::Disconnected,
                REPLACED,
                &mut self.mailbox,
            );
        }
        if let Some(old) = self.remove_slot(address).filter(|old| old.connection.is_open()) {
            self.roster.remove(old.peer, Reason::Disconnected, REPLACED, &mut self.mailbox);
        }

        self.last_generation += 1;
        let held_id = seat.and_then(|seat| self.roster.find_seat(seat));
        let peer =
            PeerId { generation: self.last_generation, client_id: held_id.unwrap_or(self.last_generation as u32) };
        let mut admission_deadline = None;
        match self.check_request(peer, address, token.filter(|_| connection.is_open()), profile) {
            Err(problem) => connection.close(now, Reason::Denied, &problem),
            Ok(token) => {
                admission_deadline = deadline(now, self.config.admission_timeout);
                self.roster.requesting.insert(peer, address);
                self.mailbox.report(Event::Request { peer, address, token });
            }
        }
        let secrets = SessionSecrets::new(self.acceptor.identity(), held_id.and(seat_secret));
        let (seat, new_path) = (fingerprint(&secrets.seat_secret), None);
        self.insert_slot(Box::new(ClientSlot {
            peer,
            request,
            connection,
            admission_deadline,
            secrets,
            seat,
            new_path,
        }));
    }

    /// Returns the token, or the reason to refuse the client without asking the game.
    fn check_request(
        &self,
        peer: PeerId,
        address: SocketAddr,
        token: Option<Vec<u8>>,
        profile: Option<GameProfile>,
    ) -> Result<Vec<u8>, String> {
        let token = token.ok_or("protocol violation: no token")?;
        self.profile.check(&profile.ok_or("the server has a newer moai-host than the client; update the game")?)?;
        if self.roster.exceeds_share(peer, address, self.config.max_slots_per_address) {
            return Err("too many seats are held for this address".into());
        }
        if self.roster.has_seat_for(peer, self.config.max_connections) { Ok(token) } else { Err(FULL.into()) }
    }

    fn dismiss(&mut self, now: Instant, peer: PeerId, told: Reason, detail: &str) {
        let address = self.roster.remove(peer, Reason::Disconnected, detail, &mut self.mailbox);
        if let Some(slot) = address.and_then(|address| self.slots.get_mut(&address)) {
            slot.connection.close(now, told, detail);
        }
    }
}

impl Endpoint for SecureServer {
    mailbox_methods!();

    fn role(&self) -> Role {
        Role::Server
    }

    fn tick(&mut self, now: Instant) {
        self.acceptor.expire(now);
        self.slots.retain(|_, slot| {
            if is_due(slot.admission_deadline, now) {
                slot.admission_deadline = None;
                self.roster.requesting.remove(&slot.peer);
                slot.connection.close(now, Reason::Denied, "the server did not decide in time");
            }
            slot.connection.tick(now, &mut self.mailbox);
            slot.report_ending(now, &mut self.roster, &mut self.mailbox);
            let is_expired = slot.connection.is_expired(now);
            if is_expired {
                self.addresses.remove(&slot.secrets.id);
            }
            !is_expired
        });
        self.roster.expire(now, &mut self.mailbox);
    }

    fn next_timer(&self, now: Instant) -> Option<Instant> {
        let slots = self.slots.values().flat_map(|slot| [slot.admission_deadline, slot.connection.next_timer(now)]);
        earliest(slots.chain([self.mailbox.next_timer(now), self.acceptor.next_expiry(), self.roster.next_expiry()]))
    }

    fn send(&mut self, peer: PeerId, message: Message<'_>, delivery: Delivery) -> Result<(), SendError> {
        let slot = self.roster.admitted.get(&peer).and_then(|address| self.slots.get_mut(address));
        slot.ok_or(SendError::NotConnected)?.connection.send(message, delivery)
    }

    fn admit(&mut self, now: Instant, peer: PeerId) -> bool {
        if !self.roster.has_seat_for(peer, self.config.max_connections) && self.roster.requesting.contains_key(&peer) {
            self.dismiss(now, peer, Reason::Denied, FULL);
        }
        let address = self.roster.requesting.remove(&peer);
        let Some(slot) = address.and_then(|address| self.slots.get_mut(&address)) else { return false };
        slot.admission_deadline = None;
        slot.connection.accept(now, peer.client_id, self.config.max_send_rate, self.config.max_client_rate);
        // This fails only if the connection has just ended, which is reported as an event.
        _ = slot.connection.send(Message::new(verbs::SESSION_SECRETS, &slot.secrets.to_bytes()), Delivery::Reliable);
        self.roster.admit(peer, slot.connection.address, &mut self.mailbox);
        true
    }

    fn set_profile(&mut self, profile: GameProfile) {
        self.profile = profile;
    }

    fn disconnect(&mut self, now: Instant, peer: PeerId, detail: &str) {
        self.dismiss(now, peer, Reason::Denied, detail);
    }

    fn close(&mut self, now: Instant) {
        self.closing = true;
        self.acceptor.clear();
        for peer in self.roster.everyone() {
            self.dismiss(now, peer, Reason::Disconnected, "the server is stopping");
        }
    }

    fn is_closed(&self) -> bool {
        self.closing && self.slots.values().all(|slot| slot.connection.is_finished()) && !self.mailbox.has_transmits()
    }

    fn peers(&self) -> Vec<PeerId> {
        self.roster.admitted.keys().copied().collect()
    }

    fn peer_info(&self, peer: PeerId) -> Option<PeerInfo> {
        self.slots.get(self.roster.admitted.get(&peer)?)?.connection.info()
    }

    fn server_key(&self) -> Option<PublicKey> {
        Some(self.acceptor.identity().public_key())
    }
}
