//! Moves one endpoint's datagrams, through a simulated link if `--net-sim` asks for one.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::Instant;

use moai_net::{Conditioner, Conditions, Endpoint, ServerConfig, Transmit, address};
use moai_script::Socket;

use super::batch::{self, BATCH, Buffers};
use super::resolver::Lookup;
use super::udp;
use super::web::WebPeers;

/// A flood must not keep a step from starting. Browsers have this many of their own.
const MAX_DATAGRAMS_PER_STEP: usize = 4096;

pub(super) struct Sockets {
    /// Each socket with its local address. A server has one. A client has one for each address family of its server.
    sockets: Vec<(UdpSocket, SocketAddr)>,
    web: Option<WebPeers>,
    lookup: Option<Lookup>,
    link: Option<SimulatedLink>,
    buffers: Buffers,
}

struct SimulatedLink {
    incoming: Conditioner<(SocketAddr, Option<IpAddr>, Vec<u8>)>,
    outgoing: Conditioner<Transmit>,
}

impl SimulatedLink {
    fn new(conditions: Conditions) -> Self {
        let now = Instant::now();
        Self {
            incoming: Conditioner::new(now, conditions, fastrand::u64(..)),
            outgoing: Conditioner::new(now, conditions, fastrand::u64(..)),
        }
    }
}

impl Sockets {
    pub(super) fn for_server(
        socket: UdpSocket,
        address: SocketAddr,
        web: Option<WebPeers>,
        conditions: Option<Conditions>,
    ) -> Self {
        let link = conditions.map(SimulatedLink::new);
        Self { sockets: vec![(socket, address)], web, lookup: None, link, buffers: Buffers::default() }
    }

    pub(super) fn for_client(lookup: Lookup, conditions: Option<Conditions>) -> Self {
        let link = conditions.map(SimulatedLink::new);
        Self { sockets: Vec::new(), web: None, lookup: Some(lookup), link, buffers: Buffers::default() }
    }

    /// Opens a socket for each address family of a server, and returns the addresses that this machine can use.
    fn open_for(&mut self, mut servers: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, String> {
        let mut problem = String::from("the server has no address");
        servers.retain(|&server| {
            let local = SocketAddr::new(udp::local_address_for(server), 0);
            if self.socket_for(server).is_none() {
                match udp::bind(local) {
                    Ok(socket) => self.sockets.push((socket, local)),
                    Err(cause) => problem = format!("cannot open a socket to reach {server}: {cause}"),
                }
            }
            self.socket_for(server).is_some()
        });
        if servers.is_empty() { Err(problem) } else { Ok(servers) }
    }

    fn socket_for(&self, peer: SocketAddr) -> Option<&UdpSocket> {
        self.sockets.iter().find(|(_, local)| local.is_ipv4() == peer.is_ipv4()).map(|(socket, _)| socket)
    }

    fn send(&self, transmits: &[Transmit]) {
        let route = |transmit: &Transmit| (is_web_peer(transmit.to), transmit.to.is_ipv4());
        for run in transmits.chunk_by(|a, b| route(a) == route(b)) {
            if is_web_peer(run[0].to) {
                self.web.iter().for_each(|web| web.send(run));
            } else {
                self.socket_for(run[0].to).into_iter().for_each(|socket| batch::send(socket, run));
            }
        }
    }
}

fn is_web_peer(peer: SocketAddr) -> bool {
    address::web_connection(peer).is_some()
}

impl Socket for Sockets {
    fn poll_lookup(&mut self) -> Option<Result<Vec<SocketAddr>, String>> {
        let found = self.lookup.as_ref()?.try_recv().ok()?;
        Some(found.and_then(|servers| self.open_for(servers)))
    }

    fn set_limits(&mut self, config: &ServerConfig) {
        self.web.iter().for_each(|web| web.set_limits(config));
    }

    fn receive(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        let mut deliver = |from, local, bytes: &[u8]| match &mut self.link {
            Some(link) => link.incoming.push(now, (from, local, bytes.to_vec())),
            None => endpoint.receive_at(now, from, local, bytes),
        };
        for (socket, _) in &self.sockets {
            for _ in 0..MAX_DATAGRAMS_PER_STEP / BATCH {
                let outcome = batch::receive(socket, &mut self.buffers, |from, local, bytes| {
                    // Only a forged datagram has the source port 0 of a web peer.
                    if !is_web_peer(from) {
                        deliver(from, local, bytes);
                    }
                });
                match outcome {
                    Ok(count) if count < BATCH => break,
                    Err(cause) if cause.kind() == ErrorKind::WouldBlock => break,
                    // Some systems report here that an earlier datagram reached a closed port.
                    Ok(_) | Err(_) => {}
                }
            }
        }
        for (from, bytes) in std::iter::from_fn(|| self.web.as_ref()?.receive()).take(MAX_DATAGRAMS_PER_STEP) {
            deliver(from, None, &bytes);
        }
        while let Some((from, local, bytes)) = self.link.as_mut().and_then(|link| link.incoming.pop(now)) {
            endpoint.receive_at(now, from, local, &bytes);
        }
    }

    fn transmit(&mut self, now: Instant, endpoint: &mut dyn Endpoint) {
        if let Some(link) = &mut self.link {
            std::iter::from_fn(|| endpoint.poll_transmit()).for_each(|transmit| link.outgoing.push(now, transmit));
        }
        let mut batch = Vec::with_capacity(BATCH);
        loop {
            let next = || match &mut self.link {
                Some(link) => link.outgoing.pop(now),
                None => endpoint.poll_transmit(),
            };
            batch.extend(std::iter::from_fn(next).take(BATCH));
            if batch.is_empty() {
                return;
            }
            self.send(&batch);
            batch.clear();
        }
    }

    fn is_sending(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.outgoing.next_timer().is_some())
            || self.web.as_ref().is_some_and(WebPeers::is_sending)
    }
}
