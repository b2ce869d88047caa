//! The part of the `datagram` target for browsers: what they send before and around datagrams, and the routing between
//! their connections and a server.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use moai_net::{Endpoint, Identity, MAX_DATAGRAM, SecureServer, ServerConfig, Transmit, address};
use wtransport_proto::session::SessionRequest;

use crate::borrowed::protocol::{ConnectionId, Connections, Limits, TrustedProxies, http3, offers_subprotocol};
use crate::steps;

const PROXY: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 0, 0, 1));
const REMOTES: [IpAddr; 4] =
    [PROXY, IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)), IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

// A step's first byte picks the connection, and where it comes from.
const CONNECT: u8 = 0;
const WEBSOCKET_REQUEST: u8 = 1;
const WEBTRANSPORT_REQUEST: u8 = 2;
const MESSAGE: u8 = 3;
const QUIC_DATAGRAM: u8 = 4;
const STREAM: u8 = 5;
const CLOSE: u8 = 6;
const SERVER_STEPS: u8 = 7;

/// What a connection has done, as the target has seen it.
struct Browser {
    id: ConnectionId,
    /// It is known once the connection is open.
    client: Option<IpAddr>,
    bytes_sent: usize,
}

struct Listeners {
    now: Instant,
    table: Connections,
    proxies: TrustedProxies,
    server: SecureServer,
    browsers: BTreeMap<u8, Browser>,
    /// The client of each connection that has ever been open.
    clients: BTreeMap<ConnectionId, IpAddr>,
    has_answered: bool,
}

pub fn check<'a>(identity: Identity, steps: impl Iterator<Item = (u8, &'a [u8])>) -> bool {
    let (now, config) =
        (Instant::now(), ServerConfig { max_connections: 1, max_slots_per_address: 1, ..Default::default() });
    let mut listeners = Listeners {
        now,
        table: Connections::new(now),
        proxies: TrustedProxies(vec!["10.0.0.0/8".parse().unwrap()]),
        server: SecureServer::new(now, identity, config.clone()),
        browsers: BTreeMap::new(),
        clients: BTreeMap::new(),
        has_answered: false,
    };
    listeners.table.set_limits(now, Limits::new(&config));
    for (action, bytes) in steps {
        listeners.act(action % 8, steps::byte(bytes, 0), bytes.get(1..).unwrap_or_default());
        listeners.close_evicted(action % 8);
        listeners.check_limits();
    }
    std::mem::take(&mut listeners.browsers).values().for_each(|browser| listeners.table.close(browser.id));
    listeners.step(Duration::from_secs(60));
    assert!(!listeners.table.has_open_connections() && !listeners.table.is_sending(), "a closed connection remains");
    for remote in REMOTES.repeat(2) {
        assert!(listeners.table.begin(listeners.now, Some(remote)).is_ok(), "a closed connection still counts");
    }
    listeners.has_answered
}

impl Listeners {
    fn act(&mut self, action: u8, number: u8, bytes: &[u8]) {
        let remote = REMOTES[usize::from(number) % REMOTES.len()];
        match action {
            CONNECT => {
                self.close(number);
                if let Ok(id) = self.table.begin(self.now, (remote != PROXY).then_some(remote)) {
                    self.browsers.insert(number, Browser { id, client: None, bytes_sent: 0 });
                }
            }
            WEBSOCKET_REQUEST => {
                // The first line has the subprotocols, and each other line is an `X-Forwarded-For` header.
                let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
                let client = self.proxies.client_address(remote, &lines[1..]).ok();
                assert!(remote == PROXY || client.is_none_or(|client| client == remote), "a stranger is believed");
                self.open(number, client.filter(|_| offers_subprotocol(&lines[..1])));
            }
            WEBTRANSPORT_REQUEST => {
                self.open(number, http3::is_session_request(bytes).unwrap_or(false).then_some(remote))
            }
            MESSAGE => self.receive(number, Some(bytes)),
            QUIC_DATAGRAM => self.receive(number, http3::from_quic_datagram(bytes)),
            STREAM => self.receive(number, http3::from_stream(bytes)),
            CLOSE => self.close(number),
            _ => self.step(Duration::from_millis(u64::from(number) * 100)),
        }
    }

    fn open(&mut self, number: u8, client: Option<IpAddr>) {
        let Some(browser) = self.browsers.get_mut(&number) else { return };
        match client.filter(|&client| self.table.open(self.now, browser.id, client).is_ok()) {
            Some(client) => {
                assert!(self.clients.insert(browser.id, client).is_none(), "a connection opens twice");
                browser.client = Some(client);
            }
            None => self.close(number),
        }
    }

    fn receive(&mut self, number: u8, datagram: Option<&[u8]>) {
        let Some((browser, datagram)) = self.browsers.get_mut(&number).zip(datagram) else { return };
        browser.bytes_sent += datagram.len();
        if self.table.receive(self.now, browser.id, datagram).is_err() {
            self.close(number);
        }
    }

    fn close(&mut self, number: u8) {
        self.browsers.remove(&number).into_iter().for_each(|browser| self.table.close(browser.id));
    }

    fn step(&mut self, time: Duration) {
        self.now += time;
        while let Some((from, datagram)) = self.table.pop_incoming() {
            let id = address::web_connection(from).expect("a browser could be taken for a UDP peer");
            assert_eq!(from.ip().to_canonical(), self.clients[&id].to_canonical(), "it has another's address");
            assert!(address::subscriber(from).is_some() && datagram.len() <= MAX_DATAGRAM);
            self.server.receive(self.now, from, &datagram);
        }
        self.server.tick(self.now);
        while let Some(Transmit { to, bytes, .. }) = self.server.poll_transmit() {
            self.table.send(self.now, to, &bytes);
        }
        for browser in self.browsers.values_mut() {
            while let Poll::Ready(Some(answer)) = self.table.poll_outgoing(browser.id, Waker::noop()) {
                let left = browser.bytes_sent.checked_sub(answer.len());
                browser.bytes_sent = left.expect("a connection gets answers that it has not asked for");
                assert_eq!(http3::from_quic_datagram(&http3::to_quic_datagram(&answer)), Some(&answer[..]));
                assert_eq!(http3::from_stream(&http3::to_stream(&answer)), Some(&answer[..]));
                self.has_answered = true;
            }
        }
        let idle = self.browsers.iter().filter(|(_, browser)| self.table.is_idle(self.now, browser.id));
        Vec::from_iter(idle.map(|(&number, _)| number)).into_iter().for_each(|number| self.close(number));
    }

    /// Ends each connection that the table has evicted, as its task would.
    fn close_evicted(&mut self, action: u8) {
        let table = &mut self.table;
        let evicted =
            self.browsers.iter().filter(|(_, browser)| table.poll_evicted(browser.id, Waker::noop()).is_ready());
        let evicted = Vec::from_iter(evicted.map(|(&number, _)| number));
        let is_newcomer = matches!(action, CONNECT | WEBSOCKET_REQUEST | WEBTRANSPORT_REQUEST);
        assert!(evicted.len() <= usize::from(is_newcomer), "a connection is evicted without need");
        evicted.into_iter().for_each(|number| self.close(number));
    }

    fn check_limits(&self) {
        let mut by_origin = BTreeMap::<SocketAddr, usize>::new();
        for client in self.browsers.values().filter_map(|browser| browser.client) {
            *by_origin.entry(address::origin(address::web_peer(client, 0))).or_default() += 1;
        }
        let limits = self.table.limits();
        assert!(by_origin.values().all(|&count| count <= limits.max_per_address), "an address has too many");
        assert!(by_origin.values().sum::<usize>() <= limits.max_open, "too many are open");
    }
}

/// Each is the steps after the one that picks this part of the target.
pub fn seeds() -> [Vec<(u8, Vec<u8>)>; 3] {
    let step = |action: u8, number: u8, bytes: &[u8]| (action, [&[number], bytes].concat());
    let hello = [&b"MOAI\x01\x01"[..], &[9; 32], &[0; 90]].concat();
    let mut request = Vec::new();
    SessionRequest::new("https://example.com:4433/").unwrap().headers().generate_frame().write(&mut request).unwrap();
    // These are more than the table holds, so the oldest are evicted while their datagrams wait.
    let crowd = (1..=20).flat_map(|host| {
        let (number, request) = (4 * host, format!("moai.1\n198.51.100.{host}"));
        [step(CONNECT, number, b""), step(WEBSOCKET_REQUEST, number, request.as_bytes()), step(MESSAGE, number, &hello)]
    });
    let crowd = crowd.chain([step(SERVER_STEPS, 1, b"")]).collect();
    let websocket = vec![
        step(CONNECT, 0, b""),
        step(CONNECT, 2, b""),
        step(WEBSOCKET_REQUEST, 0, b"chat, moai.1\n192.0.2.9\n[2001:db8::1]:80, 10.0.0.2"),
        step(WEBSOCKET_REQUEST, 2, b"moai.1"),
        step(MESSAGE, 0, &hello),
        step(MESSAGE, 2, &hello),
        step(CLOSE, 2, b""),
        step(SERVER_STEPS, 1, b""),
    ];
    let webtransport = vec![
        step(CONNECT, 3, b""),
        // Its headers begin with an integer of over 64 bits.
        step(WEBTRANSPORT_REQUEST, 3, &[&b"\x01\x10\xff"[..], &[0x80; 15]].concat()),
        step(CONNECT, 1, b""),
        step(WEBTRANSPORT_REQUEST, 1, &request),
        step(QUIC_DATAGRAM, 1, &http3::to_quic_datagram(&hello)),
        step(STREAM, 1, &http3::to_stream(&hello)),
        step(STREAM, 1, &http3::settings()),
        step(SERVER_STEPS, 200, b""),
    ];
    [websocket, webtransport, crowd]
}
