//! One period as a server or a client: an endpoint, its socket and its peers.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::Instant;

use moai_net::rpc::{Invocation, ReplyTo, Value};
use moai_net::{
    Delivery, Endpoint, Event, Identity, Incoming, Message, MokshaClient, MokshaServer, PeerId, PublicKey, Reason,
    Reconnect, Role, Router, SecureClient, SecureServer, Socket, verbs,
};

use super::event::{ScriptEvent, number, text};
use super::replication::Replication;
use super::settings::NetworkSettings;
use super::settings::Protocol;

/// A browser cannot listen, so its runtime leaves the servers out.
const CAN_LISTEN: bool = cfg!(not(target_family = "wasm"));

/// How scripts name a peer. No two peers of a run have the same one, whatever their sessions.
pub(crate) type PeerKey = u64;

pub(crate) struct Session {
    pub(crate) role: Role,
    /// Where a server listens, or where a client has been sent.
    pub(crate) address: (String, u16),
    /// The settings that were given for this session alone, and those from the command line.
    pub(crate) settings: NetworkSettings,
    pub(crate) identity: Option<Identity>,
    /// It is made in the first step, or once the server has been looked up, so scripts can configure it until then.
    pub(crate) endpoint: Option<Box<dyn Endpoint>>,
    /// A client that has stopped trying.
    pub(crate) has_ended: bool,
    /// Clients to let in at the next exchange, so that nothing is sent to them before their `connect` event.
    pub(crate) admissions: Vec<PeerKey>,
    socket: Box<dyn Socket>,
    first_key: PeerKey,
    peers: BTreeMap<PeerKey, PeerId>,
    /// Calls that peers have made, and that handlers have yet to answer.
    replies: BTreeMap<(PeerKey, u32), ReplyTo>,
    last_reply: u32,
}

impl Session {
    /// `serial` counts the sessions of a run.
    pub(crate) fn new(
        serial: u32,
        role: Role,
        socket: Box<dyn Socket>,
        address: (String, u16),
        settings: NetworkSettings,
    ) -> Self {
        Self {
            role,
            address,
            settings,
            identity: None,
            endpoint: None,
            has_ended: false,
            admissions: Vec::new(),
            socket,
            first_key: u64::from(serial) << u32::BITS,
            peers: BTreeMap::new(),
            replies: BTreeMap::new(),
            last_reply: 0,
        }
    }

    pub(crate) fn protocol(&self) -> Protocol {
        self.settings.protocol.unwrap_or_default()
    }

    pub(crate) fn public_key(&self) -> Option<PublicKey> {
        self.identity.as_ref().map(Identity::public_key).or_else(|| self.endpoint.as_ref()?.server_key())
    }

    /// The peer that a key names, or with no key a client's server.
    pub(crate) fn peer(&self, key: Option<PeerKey>) -> Option<PeerId> {
        match key {
            Some(key) => self.peers.get(&key).copied(),
            None => self.peers.values().next().copied(),
        }
    }

    pub(crate) fn take_reply(&mut self, peer: PeerKey, reply: u32) -> Option<ReplyTo> {
        self.replies.remove(&(peer, reply))
    }

    /// Kicks a peer, or turns a request down.
    pub(crate) fn dismiss(&mut self, now: Instant, key: PeerKey, detail: &str) {
        let (Some(peer), Some(endpoint)) = (self.peer(Some(key)), &mut self.endpoint) else { return };
        if endpoint.peer_info(peer).is_none() {
            self.peers.remove(&key);
        }
        endpoint.disconnect(now, peer, detail);
    }

    /// Makes the endpoint if that is possible yet, and returns whether this call has made it.
    pub(crate) fn begin(&mut self, now: Instant, configured: &NetworkSettings) -> Result<bool, String> {
        if self.endpoint.is_some() || self.has_ended {
            return Ok(false);
        }
        self.settings = self.settings.or(configured);
        let endpoint: Box<dyn Endpoint> = if CAN_LISTEN && self.role == Role::Server {
            let config = self.settings.server_config();
            self.socket.set_limits(&config);
            match self.identity.clone() {
                Some(identity) => Box::new(SecureServer::new(now, identity, config)),
                None => Box::new(MokshaServer::new(config)),
            }
        } else {
            let Some(addresses) = self.socket.poll_lookup().transpose()? else { return Ok(false) };
            let config = self.settings.client_config();
            match self.protocol() {
                Protocol::Secure => Box::new(SecureClient::new(now, addresses, config).map_err(|e| e.to_string())?),
                Protocol::Moksha => Box::new(MokshaClient::new(now, addresses, config)),
            }
        };
        self.endpoint = Some(self.socket.adopt(endpoint));
        Ok(true)
    }

    /// Tells the endpoint the game's version and step length, which scripts can change at any time.
    pub(crate) fn update_profile(&mut self, step: f64) {
        self.endpoint.iter_mut().for_each(|endpoint| endpoint.set_profile(self.settings.profile(step)));
    }

    /// Ends a client that never got an endpoint.
    pub(crate) fn abort(&mut self, problem: &str, events: &mut VecDeque<ScriptEvent>) {
        self.has_ended = true;
        events.push_back(ScriptEvent::new(
            ScriptEvent::DISCONNECT,
            [Value::Nil, text(Reason::Disconnected), text(problem)],
        ));
    }

    pub(crate) fn admit(&mut self, now: Instant, events: &mut VecDeque<ScriptEvent>) {
        let Some(endpoint) = &mut self.endpoint else { return };
        for key in self.admissions.drain(..) {
            if !self.peers.get(&key).is_some_and(|&peer| endpoint.admit(now, peer)) {
                self.peers.remove(&key);
                events.push_back(ScriptEvent::new("withdrawal", [number(key)]));
            }
        }
    }

    pub(crate) fn receive(&mut self, now: Instant) {
        if let Some(endpoint) = &mut self.endpoint {
            self.socket.receive(now, endpoint.as_mut());
        }
    }

    pub(crate) fn transmit(&mut self, now: Instant) {
        if let Some(endpoint) = &mut self.endpoint {
            endpoint.tick(now);
            self.socket.transmit(now, endpoint.as_mut());
        }
    }

    /// Whether it has said its goodbyes.
    pub(crate) fn is_closed(&self) -> bool {
        self.endpoint.as_ref().is_none_or(|endpoint| endpoint.is_closed()) && !self.socket.is_sending()
    }

    /// Turns all that the endpoint has received into events for scripts.
    pub(crate) fn collect_events(
        &mut self,
        now: Instant,
        router: &mut Router,
        replication: &mut Replication,
        events: &mut VecDeque<ScriptEvent>,
    ) {
        while let Some(incoming) = self.endpoint.as_mut().and_then(|endpoint| router.poll(now, endpoint.as_mut())) {
            events.extend(match incoming {
                Incoming::Event(event) => match (replication.observe(now, self.role, &event), &event) {
                    (Ok(true), _) => None,
                    (Err(problem), &Event::Message { peer, .. }) => Some(self.describe_fault(peer, &problem)),
                    _ => self.describe(event),
                },
                Incoming::Invocation(mut invocation) => {
                    replication.hide_unshown_entities(invocation.peer, &mut invocation.arguments);
                    Some(self.describe_invocation(invocation))
                }
                Incoming::Outcome { call, from, mut result } => {
                    if let (Some(peer), Ok(results)) = (from, &mut result) {
                        replication.hide_unshown_entities(peer, results);
                    }
                    let head = [number(call.number()), Value::Boolean(result.is_ok())];
                    Some(ScriptEvent::new("outcome", head.into_iter().chain(result.unwrap_or_else(|e| vec![text(e)]))))
                }
                Incoming::Fault { peer, problem } => Some(self.describe_fault(peer, &problem)),
            });
        }
    }

    fn describe_fault(&self, peer: PeerId, problem: &str) -> ScriptEvent {
        ScriptEvent::new("fault", [number(self.key(peer)), text(problem)])
    }

    pub(crate) fn key(&self, peer: PeerId) -> PeerKey {
        self.first_key + peer.generation()
    }

    pub(crate) fn has_issued(&self, key: PeerKey) -> bool {
        key >> u32::BITS == self.first_key >> u32::BITS
    }

    fn describe(&mut self, event: Event) -> Option<ScriptEvent> {
        Some(match event {
            Event::Request { peer, address, token } => ScriptEvent::new(
                "request",
                self.add_peer(peer, Some(address)).into_iter().chain([Value::String(token)]),
            ),
            Event::Connected { peer } => {
                let endpoint = self.endpoint.as_mut()?;
                // Recordings have this message, which the peer ignores. moksha's protocol refuses it.
                let _ = endpoint.send(peer, Message::new(verbs::GREETING, &[]), Delivery::Reliable);
                let address = endpoint.peer_info(peer).map(|info| info.address);
                // A client that has come back to its seat has a new key.
                self.peers.retain(|_, other| other.client_id() != peer.client_id());
                ScriptEvent::new("connect", self.add_peer(peer, address))
            }
            Event::Message { verb: verbs::GREETING, .. } => return None,
            Event::Message { verb: verbs::TEST_KIND, .. } if self.role == Role::Client => {
                ScriptEvent::new("testKind", [])
            }
            Event::Message { peer, verb, sender, payload } => {
                let sender = sender.map_or(Value::Nil, number);
                ScriptEvent::new(
                    ScriptEvent::MESSAGE,
                    [number(self.key(peer)), number(verb), Value::String(payload), sender],
                )
            }
            Event::Disconnected { peer, reason, detail, retrying } => {
                self.has_ended |= self.role == Role::Client && !retrying;
                let key = peer.map(|peer| self.key(peer));
                let is_held = self.role == Role::Server && retrying;
                self.peers.retain(|&other, _| is_held || Some(other) != key);
                self.replies.retain(|&(caller, _), _| Some(caller) != key);
                let key = key.map_or(Value::Nil, number);
                ScriptEvent::new(ScriptEvent::DISCONNECT, [key, text(reason), text(detail), Value::Boolean(is_held)])
            }
            Event::Reconnect(Reconnect::Attempt(attempt)) => {
                ScriptEvent::new("reconnect", [text("attempt"), number(attempt)])
            }
            Event::Reconnect(Reconnect::Succeeded) => ScriptEvent::new("reconnect", [text("succeeded")]),
            Event::Reconnect(Reconnect::GaveUp) => {
                self.has_ended = true;
                ScriptEvent::new("reconnect", [text("failed")])
            }
        })
    }

    /// Notes a peer, and gives its key, its ID and its address.
    fn add_peer(&mut self, peer: PeerId, address: Option<SocketAddr>) -> [Value; 3] {
        self.peers.insert(self.key(peer), peer);
        // A socket of both families reports an IPv4 address in IPv6 form.
        let address = address.map_or_else(|| self.address.0.clone(), |address| address.ip().to_canonical().to_string());
        [number(self.key(peer)), number(peer.client_id()), text(address)]
    }

    fn describe_invocation(&mut self, Invocation { peer, rpc, arguments, reply_to }: Invocation) -> ScriptEvent {
        let reply = reply_to.map_or(Value::Nil, |reply_to| {
            self.last_reply = self.last_reply.wrapping_add(1);
            self.replies.insert((self.key(peer), self.last_reply), reply_to);
            number(self.last_reply)
        });
        ScriptEvent::new(
            ScriptEvent::INVOCATION,
            [number(self.key(peer)), number(rpc.index() as u64), reply].into_iter().chain(arguments),
        )
    }
}
