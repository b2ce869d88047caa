//! Measures what a busy server spends in the transport, sockets aside.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use moai_net::*;

const CLIENTS: u16 = 256;
const STEP: Duration = Duration::from_micros(16_667);
const MEASURED_STEPS: u32 = 600;

struct Bench {
    now: Instant,
    server: SecureServer,
    clients: Vec<SecureClient>,
    to_server: Vec<(SocketAddr, Vec<u8>)>,
}

/// Clients are at the ports from 0, and the server is at the next.
fn address(port: u16) -> SocketAddr {
    ([127, 0, 0, 1], port).into()
}

fn broadcast(endpoint: &mut dyn Endpoint, payload: &[u8], delivery: Delivery) {
    verbs::broadcast(endpoint, verbs::FIRST_GAME_VERB, payload, delivery).expect("a valid message");
}

impl Bench {
    /// Every client sends an input. Returns the time that the server took.
    fn step(&mut self, with_snapshot: bool) -> Duration {
        self.now += STEP;
        let started = Instant::now();
        for (from, datagram) in self.to_server.drain(..) {
            self.server.receive(self.now, from, &datagram);
        }
        while let Some(event) = self.server.poll_event() {
            if let Event::Request { peer, .. } = event {
                self.server.admit(self.now, peer);
            }
        }
        if with_snapshot {
            broadcast(&mut self.server, &[0; 800], Delivery::Unreliable);
        }
        self.server.tick(self.now);
        let spent = started.elapsed();

        while let Some(Transmit { to, bytes, .. }) = self.server.poll_transmit() {
            self.clients[usize::from(to.port())].receive(self.now, address(CLIENTS), &bytes);
        }
        for (port, client) in (0..).zip(&mut self.clients) {
            while client.poll_event().is_some() {}
            broadcast(client, &[0; 16], Delivery::Unreliable);
            client.tick(self.now);
            self.to_server
                .extend(std::iter::from_fn(|| client.poll_transmit()).map(|sent| (address(port), sent.bytes)));
        }
        spent
    }
}

fn main() {
    let now = Instant::now();
    let config = ServerConfig { max_connections: CLIENTS.into(), ..ServerConfig::default() };
    let client = |_| SecureClient::new(now, vec![address(CLIENTS)], ClientConfig::default()).expect("no token");
    let server = SecureServer::new(now, Identity::generate(), config);
    let mut bench = Bench { now, server, clients: (0..CLIENTS).map(client).collect(), to_server: Vec::new() };
    while bench.server.peers().len() < CLIENTS.into() {
        bench.step(false);
    }

    let spent: Duration = (0..MEASURED_STEPS).map(|step| bench.step(step % 2 == 0)).sum();
    let share = 100.0 * spent.div_duration_f64(STEP * MEASURED_STEPS);
    println!("{CLIENTS} connections: {:.1?} a step, {share:.1}% of a core", spent / MEASURED_STEPS);
}
