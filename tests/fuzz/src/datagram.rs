//! A server or a client of either protocol, and a peer that has shaken hands with it and then says anything.
//! `web_listeners.rs` has the part for browsers.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use moai_net::*;
use snow::StatelessTransportState;

use crate::borrowed::sodium::Resolver;
use crate::{steps, web_listeners};

const PEER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)), 1);
const STRANGER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 0, 2, 2)), 1);
const LAMINAR_VERSION: [u8; 2] = [0x54, 0x09];
const LONGEST_SENT: usize = 1232;
static IDENTITY: LazyLock<Identity> = LazyLock::new(Identity::generate);

// The first step picks the endpoint.
const SECURE_SERVER: u8 = 0;
const SECURE_CLIENT: u8 = 1;
const MOKSHA_SERVER: u8 = 2;
const MOKSHA_CLIENT: u8 = 3;
const WEB_LISTENERS: u8 = 4;

// The others.
const FRAMES: u8 = 0;
const RELIABLE_FRAME: u8 = 1;
const UNRELIABLE_FRAME: u8 = 2;
const UNSEALED: u8 = 3;
const FROM_STRANGER: u8 = 4;
const WAIT: u8 = 5;
const GAME_SENDS: u8 = 6;
const SKIP_COUNTERS: u8 = 7;
const GAME_CLOSES: u8 = 8;
/// Frames from another address, with the connection's ID.
const MOVED_FRAMES: u8 = 9;

struct Victim {
    now: Instant,
    endpoint: Box<dyn Endpoint>,
    router: Router,
    /// The peer's, on the secure protocol.
    keys: Option<StatelessTransportState>,
    counter: u64,
    /// From a server's ticket.
    connection_id: [u8; 8],
    connected: BTreeSet<PeerId>,
    held: BTreeSet<PeerId>,
    has_had_message: bool,
}

pub fn check(input: &[u8]) -> bool {
    let mut steps = steps::split(input);
    let Some((kind, _)) = steps.next() else { return false };
    if kind % 5 == WEB_LISTENERS {
        return web_listeners::check(IDENTITY.clone(), steps);
    }
    let mut victim = Victim::new(kind % 5);
    steps.for_each(|(action, bytes)| victim.suffer(action % 10, bytes));
    victim.endpoint.close(victim.now);
    (0..3).for_each(|_| victim.wait(Duration::from_secs(1)));
    assert!(victim.endpoint.is_closed() && victim.connected.is_empty() && victim.held.is_empty(), "it does not close");
    victim.has_had_message
}

impl Victim {
    fn new(kind: u8) -> Self {
        let now = Instant::now();
        let mut endpoint: Box<dyn Endpoint> = match kind {
            SECURE_SERVER => Box::new(SecureServer::new(
                now,
                IDENTITY.clone(),
                ServerConfig { hold: Duration::from_secs(9), ..Default::default() },
            )),
            SECURE_CLIENT => Box::new(SecureClient::new(now, vec![PEER], ClientConfig::default()).unwrap()),
            MOKSHA_SERVER => Box::new(MokshaServer::new(ServerConfig { max_connections: 1, ..Default::default() })),
            _ => Box::new(MokshaClient::new(now, vec![PEER], ClientConfig::default())),
        };
        let keys = matches!(kind, SECURE_SERVER | SECURE_CLIENT).then(|| shake_hands(now, endpoint.as_mut()));
        let (router, connected, held) = Default::default();
        Self { now, endpoint, router, keys, counter: 0, connection_id: [0; 8], connected, held, has_had_message: false }
    }

    fn suffer(&mut self, action: u8, bytes: &[u8]) {
        let frame = |kind: u8| [&[kind], &(bytes.len() as u16).to_le_bytes()[..], bytes].concat();
        let number = u16::from_le_bytes([steps::byte(bytes, 0), steps::byte(bytes, 1)]);
        match action {
            FRAMES => self.seal(bytes),
            MOVED_FRAMES => self.seal_from(STRANGER, &[&[5][..], &self.connection_id].concat(), bytes),
            RELIABLE_FRAME => self.seal(&frame(6)),
            UNRELIABLE_FRAME => self.seal(&frame(7)),
            UNSEALED => self.endpoint.receive(self.now, PEER, bytes),
            FROM_STRANGER => {
                self.wait(Duration::ZERO);
                self.endpoint.receive(self.now, STRANGER, bytes);
                while let Some(answer) = self.endpoint.poll_transmit() {
                    assert!(answer.bytes.len() <= bytes.len(), "a stranger is sent more than it sent");
                }
            }
            WAIT => self.wait(Duration::from_millis(number.into())),
            GAME_SENDS => {
                let delivery = if number.is_multiple_of(2) { Delivery::Reliable } else { Delivery::Unreliable };
                _ = verbs::broadcast(self.endpoint.as_mut(), 0x80, &vec![0; usize::from(number) / 8], delivery);
            }
            SKIP_COUNTERS => self.counter = self.counter.wrapping_add_signed(i64::from(number as i16).pow(3)),
            _ => self.endpoint.close(self.now),
        }
        self.take_events();
    }

    fn seal(&mut self, body: &[u8]) {
        self.seal_from(PEER, &[4], body);
    }

    /// `kind` is the datagram's kind, and any connection ID.
    fn seal_from(&mut self, from: SocketAddr, kind: &[u8], body: &[u8]) {
        let Some(keys) = &self.keys else { return self.endpoint.receive(self.now, PEER, body) };
        let mut sealed = vec![0; body.len() + 16];
        if keys.write_message(self.counter, body, &mut sealed).is_ok() {
            let datagram = [&b"MOAI\x01"[..], kind, &self.counter.to_le_bytes(), &sealed].concat();
            self.endpoint.receive(self.now, from, &datagram);
        }
        self.counter = self.counter.wrapping_add(1);
    }

    fn wait(&mut self, time: Duration) {
        self.now += time;
        // What one tick finds, the next may have to act on.
        for _ in 0..4 {
            self.endpoint.tick(self.now);
            self.take_events();
            while let Some(Transmit { bytes, .. }) = self.endpoint.poll_transmit() {
                assert!(bytes.len() <= LONGEST_SENT, "it sends {} bytes", bytes.len());
                self.connection_id = self.find_connection_id(&bytes).unwrap_or(self.connection_id);
            }
            if self.endpoint.next_timer(self.now).is_none_or(|due| due > self.now) {
                return;
            }
        }
        panic!("it has work that it never does, so a host would spin");
    }

    fn find_connection_id(&self, datagram: &[u8]) -> Option<[u8; 8]> {
        let (counter, sealed) = datagram.strip_prefix(b"MOAI\x01\x04")?.split_first_chunk()?;
        let mut body = vec![0; sealed.len()];
        self.keys.as_ref()?.read_message(u64::from_le_bytes(*counter), sealed, &mut body).ok()?;
        // A ticket's length, its verb and its sender.
        let ticket = body.windows(3).position(|bytes| bytes == b"\x2a\x18\0")?;
        body[ticket + 3..].first_chunk().copied()
    }

    fn take_events(&mut self) {
        while let Some(incoming) = self.router.poll(self.now, self.endpoint.as_mut()) {
            let Incoming::Event(event) = incoming else { continue };
            match event {
                Event::Request { peer, token, .. } if token != b"wait" => _ = self.endpoint.admit(self.now, peer),
                Event::Connected { peer } => assert!(self.connected.insert(peer), "connected twice"),
                Event::Message { peer, .. } => {
                    assert!(self.connected.contains(&peer), "a message from a peer that is not connected");
                    self.has_had_message = true;
                }
                Event::Disconnected { peer, detail, retrying, .. } => {
                    let has_come = |peer| self.connected.remove(&peer) || self.held.remove(&peer);
                    assert!(peer.is_none_or(has_come), "left without having come");
                    self.held.extend(peer.filter(|_| retrying && self.endpoint.role() == Role::Server));
                    assert!(!detail.contains(char::is_control), "{detail:?} would forge a line of a log");
                }
                _ => {}
            }
        }
        assert!(self.endpoint.peers().iter().eq(&self.connected), "its events and its peers differ");
    }
}

/// As `docs/reference/wire-format.md` has it.
fn shake_hands(now: Instant, endpoint: &mut dyn Endpoint) -> StatelessTransportState {
    let pattern = "Noise_NX_25519_ChaChaPoly_BLAKE2b".parse().unwrap();
    let builder = snow::Builder::with_resolver(pattern, Box::new(Resolver)).prologue(b"MOAI\x01").unwrap();
    let role = endpoint.role();
    let mut ask = |kind: u8, first: &[u8], second: &[u8]| {
        let mut datagram = [&b"MOAI\x01"[..], &[kind], first, second].concat();
        datagram.resize(if kind == 1 { 128 } else { datagram.len() }, 0);
        endpoint.receive(now, PEER, &datagram);
        endpoint.tick(now);
        endpoint.poll_transmit().expect("each step of a handshake is answered").bytes.split_off(6)
    };
    let noise = if role == Role::Server {
        let (mut noise, mut hello) = (builder.build_initiator().unwrap(), [0; 32]);
        noise.write_message(&[], &mut hello).unwrap();
        let challenge = ask(1, &hello, &[]);
        noise.read_message(&ask(1, &hello, &challenge[32..]), &mut []).unwrap();
        noise
    } else {
        let (mut noise, mut reply) = (builder.local_private_key(&[7; 32]).unwrap().build_responder().unwrap(), [0; 96]);
        let request = ask(0, &[], &[]);
        ask(2, &request[..32], &[1; 40]);
        noise.read_message(&request[..32], &mut []).unwrap();
        noise.write_message(&[], &mut reply).unwrap();
        ask(3, &reply, &[]);
        noise
    };
    noise.into_stateless_transport_mode().unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let reliable = |order: u8, sequence: u8, rest: &[u8]| {
        [&LAMINAR_VERSION[..], &[0, 1, order, 0, sequence, 0, 2, 0, 0, 0, 3], rest].concat()
    };
    let (first, second) = (reliable(2, 0, b"\0\0\0\x05\x60\0\x02hi\x06\x80\0"), reliable(2, 1, b"\0\x01\0abcd"));
    let (ack, request) = (reliable(0, 2, b""), [&b"MOAI\x01\x01"[..], &[9; 32], &[0; 90]].concat());
    let talk: [(u8, &[u8]); 18] = [
        (GAME_SENDS, b"\0\x60"),
        (GAME_SENDS, b"\x01\x60"),
        (WAIT, b"\x10"),
        (RELIABLE_FRAME, &second),
        (RELIABLE_FRAME, &first),
        (FRAMES, b"\x04ping\x05\0\0\0\0"),
        (WAIT, b"\0\x02"),
        (RELIABLE_FRAME, &ack),
        (UNRELIABLE_FRAME, b"\x80\x03hello"),
        (SKIP_COUNTERS, b"\x09"),
        (FRAMES, b"\x08\x01\0\x01\x02\x01\0b\x08\x01\0\0\x02\x03\0\x80\0a"),
        (MOVED_FRAMES, b"\x04ping"),
        (MOVED_FRAMES, b"\x0bunproved"),
        (UNSEALED, b"MOAI\x01\x06sixteen bytes..."),
        (UNSEALED, b"MOAI\x01\x05unknown counter and its tag......"),
        (FROM_STRANGER, &request),
        (FRAMES, b"\x03\x01\x03\0bye"),
        (GAME_CLOSES, b""),
    ];
    let moksha: [(u8, &[u8]); 6] = [
        (UNSEALED, b"\0\x80\0hello"),
        (UNSEALED, b"\0\x60\0\x02hi"),
        (UNSEALED, b"\0\x03\0"),
        (WAIT, b"\0\x30"),
        (FROM_STRANGER, b"\0\x06\xff"),
        (UNSEALED, b"\0\x08\0"),
    ];
    let seed = |kind: u8, greeting: &[u8], rest: &[(u8, &[u8])]| {
        steps::join(&[&[(kind, &[][..]), (WAIT, &[]), (FRAMES, greeting)], rest].concat())
    };
    let [websocket, webtransport, crowd] =
        web_listeners::seeds().map(|rest| steps::join(&[vec![(WEB_LISTENERS, Vec::new())], rest].concat()));
    vec![
        websocket,
        webtransport,
        crowd,
        seed(SECURE_SERVER, b"\x01\x02\0hi\x09\x1b\x41\0\0\x01\x001\0\0", &talk),
        seed(SECURE_CLIENT, b"\x02\x01\0\0\0\0\0\x08\0", &talk),
        seed(MOKSHA_SERVER, b"\0\x06\xff", &moksha),
        seed(MOKSHA_CLIENT, b"\0\x07\0", &moksha),
    ]
}
