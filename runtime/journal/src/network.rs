//! Journals the network where the runtime meets an [`Endpoint`]: above the encryption, so that no secret key is
//! stored and a replay needs no socket, and below verbs, RPCs and replication, which run again.

use std::cell::Cell;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use moai_net::{
    Counters, Delivery, Endpoint, Event, GameProfile, Identity, Message, NetworkDevice, PeerId, PeerInfo, PublicKey,
    Role, SendError, ServerConfig, Socket, Transmit, verbs,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::player::SEND;
use crate::writer::JournalWriter;
use crate::{Journal, Source};

const NOT_RECORDED: &str = "the recording does not have this";
/// How far each reading moves the clock once a recording has run out, so that timeouts still come.
const UNRECORDED_MICROSECONDS: u64 = 10_000;

/// Wraps a part of the network. In a replay there is no real part, and the journal gives its answers.
struct Journalled<T: ?Sized> {
    real: Option<Box<T>>,
    journal: Journal,
}

impl<T: ?Sized> Journalled<T> {
    fn new(real: Box<T>, journal: &Journal) -> Self {
        Self { real: (!journal.is_playing()).then_some(real), journal: journal.clone() }
    }

    fn beside<U: ?Sized>(&self, real: Option<Box<U>>) -> Journalled<U> {
        Journalled { real, journal: self.journal.clone() }
    }

    fn ask<A: Serialize + DeserializeOwned>(&self, question: &str, ask: impl FnOnce(&T) -> A) -> Option<A> {
        answer(&self.journal, question, self.real.as_deref().map(ask))
    }

    fn tell<A: Serialize + DeserializeOwned>(&mut self, order: &str, tell: impl FnOnce(&mut T) -> A) -> Option<A> {
        answer(&self.journal, order, self.real.as_deref_mut().map(tell))
    }
}

fn answer<A: Serialize + DeserializeOwned>(journal: &Journal, subject: &str, real: Option<A>) -> Option<A> {
    real.inspect(|real| journal.note(Source::Network, subject, real))
        .or_else(|| journal.recall(Source::Network, subject))
}

struct Device {
    inner: Journalled<dyn NetworkDevice>,
    epoch: Instant,
    microseconds: Cell<u64>,
}

impl Journal {
    pub fn wrap_device(&self, device: Box<dyn NetworkDevice>) -> Box<dyn NetworkDevice> {
        if !self.is_exact() {
            return device;
        }
        Box::new(Device { epoch: device.now(), inner: Journalled::new(device, self), microseconds: Cell::new(0) })
    }

    /// Peers would not send their messages again, so a game that has used the network cannot catch up.
    pub fn note_network_role(&self) {
        let mut state = self.state().filter(|state| !state.is_exact);
        if let Some(writer @ JournalWriter::Memory(_)) = state.as_mut().and_then(|state| state.writer()) {
            *writer = JournalWriter::Stopped("the game has used the network".into());
        }
    }
}

impl NetworkDevice for Device {
    fn now(&self) -> Instant {
        // A reading that is not recorded must not move the clock that a replay follows.
        let is_suspended = self.inner.journal.state().is_some_and(|state| state.is_suspended);
        if let Some(real) = self.inner.real.as_ref().filter(|_| is_suspended) {
            return real.now();
        }
        let before = self.microseconds.get();
        let passed =
            self.inner.ask("now", |real| ((real.now() - self.epoch).as_micros() as u64).saturating_sub(before));
        let now = before.saturating_add(passed.unwrap_or(UNRECORDED_MICROSECONDS)).min(1 << 52);
        self.microseconds.set(now);
        self.epoch + Duration::from_micros(now)
    }

    fn listen(&mut self, address: Option<IpAddr>, port: u16) -> Result<(Box<dyn Socket>, SocketAddr), String> {
        let mut socket = None;
        let bound = self.inner.tell("listen", |real| {
            real.listen(address, port).map(|(opened, address)| {
                socket = Some(opened);
                address
            })
        });
        Ok((Box::new(self.inner.beside(socket)), bound.ok_or(NOT_RECORDED)??))
    }

    fn dial(&mut self, host: &str, port: u16) -> Box<dyn Socket> {
        let socket = self.inner.real.as_mut().map(|real| real.dial(host, port));
        Box::new(self.inner.beside(socket))
    }

    fn identity(&mut self) -> Result<Identity, String> {
        let mut identity = None;
        let key = self.inner.tell("identity", |real| real.identity().map(|real| identity.insert(real).public_key()));
        let key = key.ok_or(NOT_RECORDED)??;
        Ok(identity.unwrap_or_else(|| Identity::without_secret(key)))
    }
}

impl Socket for Journalled<dyn Socket> {
    fn poll_lookup(&mut self) -> Option<Result<Vec<SocketAddr>, String>> {
        self.tell("lookup", |real| real.poll_lookup())?
    }

    fn set_limits(&mut self, config: &ServerConfig) {
        if let Some(real) = &mut self.real {
            real.set_limits(config);
        }
    }

    fn adopt(&mut self, endpoint: Box<dyn Endpoint>) -> Box<dyn Endpoint> {
        Box::new(JournalledEndpoint { role: endpoint.role(), inner: Journalled::new(endpoint, &self.journal) })
    }

    fn receive(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        if let Some(real) = &mut self.real {
            real.receive(now, endpoint);
        }
    }

    fn transmit(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        if let Some(real) = &mut self.real {
            real.transmit(now, endpoint);
        }
    }

    fn is_sending(&self) -> bool {
        self.ask("sending", |real| real.is_sending()).unwrap_or(false)
    }
}

struct JournalledEndpoint {
    inner: Journalled<dyn Endpoint>,
    role: Role,
}

impl JournalledEndpoint {
    /// Forwards a call whose result the runtime never sees, so that nothing need be recorded.
    fn pass_on(&mut self, order: impl FnOnce(&mut dyn Endpoint)) {
        if let Some(real) = &mut self.inner.real {
            order(real.as_mut());
        }
    }
}

impl Endpoint for JournalledEndpoint {
    fn role(&self) -> Role {
        self.role
    }

    fn receive_at(&mut self, now: Instant, from: SocketAddr, local: Option<IpAddr>, datagram: &[u8]) {
        self.pass_on(|real| real.receive_at(now, from, local, datagram));
    }

    fn tick(&mut self, now: Instant) {
        self.pass_on(|real| real.tick(now));
    }

    fn poll_transmit(&mut self) -> Option<Transmit> {
        self.inner.real.as_mut()?.poll_transmit()
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.inner.tell("event", |real| real.poll_event())?
    }

    fn next_timer(&self, now: Instant) -> Option<Instant> {
        self.inner.real.as_ref()?.next_timer(now)
    }

    fn send(&mut self, peer: PeerId, message: Message<'_>, delivery: Delivery) -> Result<(), SendError> {
        // Snapshots are not recorded: scripts never see them, and another version may pack them differently.
        if message.verb == verbs::SNAPSHOT {
            self.inner.journal.skip_snapshot();
            return self.inner.real.as_mut().map_or(Ok(()), |real| real.send(peer, message, delivery));
        }
        if let Some(mut state) = self.inner.journal.state() {
            state.digests.sent.add(&[message.verb]);
            state.digests.sent.add(message.payload);
        }
        self.inner.tell(SEND, |real| real.send(peer, message, delivery)).unwrap_or(Ok(()))
    }

    fn admit(&mut self, now: Instant, peer: PeerId) -> bool {
        self.inner.tell("admit", |real| real.admit(now, peer)).unwrap_or(false)
    }

    fn set_profile(&mut self, profile: GameProfile) {
        self.pass_on(|real| real.set_profile(profile));
    }

    fn set_token(&mut self, token: &[u8]) {
        self.pass_on(|real| real.set_token(token));
    }

    fn disconnect(&mut self, now: Instant, peer: PeerId, detail: &str) {
        self.pass_on(|real| real.disconnect(now, peer, detail));
    }

    fn close(&mut self, now: Instant) {
        self.pass_on(|real| real.close(now));
    }

    fn is_closed(&self) -> bool {
        self.inner.ask("closed", |real| real.is_closed()).unwrap_or(true)
    }

    fn peers(&self) -> Vec<PeerId> {
        self.inner.ask("peers", |real| real.peers()).unwrap_or_default()
    }

    fn peer_info(&self, peer: PeerId) -> Option<PeerInfo> {
        self.inner.ask("peer", |real| real.peer_info(peer))?
    }

    fn counters(&self) -> Counters {
        self.inner.ask("counters", |real| real.counters()).unwrap_or_default()
    }

    fn server_key(&self) -> Option<PublicKey> {
        self.inner.ask("key", |real| real.server_key())?
    }
}
