use std::net::SocketAddr;
use std::time::{Duration, Instant};

use moai_net::Delivery::{Reliable, Unreliable};
use moai_net::*;

use crate::raw_client::*;
use crate::world::*;

#[track_caller]
fn assert_only_counted(endpoint: &mut impl Endpoint, now: Instant, from: SocketAddr, datagram: &[u8]) {
    let observe = |endpoint: &dyn Endpoint| {
        (endpoint.peers().iter().map(|peer| endpoint.peer_info(*peer)).collect::<Vec<_>>(), endpoint.next_timer(now))
    };
    let (counters, state) = (endpoint.counters(), observe(endpoint));
    endpoint.receive(now, from, datagram);
    assert_eq!(endpoint.counters(), Counters { rejected: counters.rejected + 1, ..counters });
    // A datagram that names an unknown connection is answered with a reset, which is shorter.
    let answer = endpoint.poll_transmit().map(|answer| answer.bytes);
    assert!(answer.is_none_or(|answer| (datagram[5], answer[5]) == (5, 6) && answer.len() < datagram.len()));
    assert_eq!((observe(endpoint), endpoint.poll_event()), (state, None));
}

/// Has each end send a message, and keeps it from the other. Returns the client's and the server's.
fn intercept(world: &mut World) -> (Vec<u8>, Vec<u8>) {
    world.clients[0].send(b"in the clear", Reliable);
    world.server.send(b"in the clear", Reliable);
    (world.clients[0].step(world.now, false).remove(0).bytes, world.server.step(world.now, false).remove(0).bytes)
}

fn assert_tampering_is_only_counted(
    node: &mut Node<impl Endpoint>,
    now: Instant,
    from: SocketAddr,
    real: &[u8],
    foreign: &[u8],
) {
    assert!(!real.windows(5).any(|window| window == b"clear"));
    let plaintext = [&real[..14], b"\x07\x10\x00\x80\x00in the clear!!"].concat();
    let wrong_version = [b"MOAI\x02", &real[5..]].concat();
    for bad in [&plaintext, &b"\x00\x06\xff"[..], foreign, &wrong_version, &[real, &[0; 1400]].concat()] {
        assert_only_counted(&mut node.endpoint, now, from, bad);
    }
    for bit in 0..real.len() * 8 {
        let mut flipped = real.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert_only_counted(&mut node.endpoint, now, from, &flipped);
        assert_only_counted(&mut node.endpoint, now, from, &real[..bit / 8]);
    }
    // With the connection's ID, a datagram may come from any address.
    if real[5] == 4 {
        assert_only_counted(&mut node.endpoint, now, client_address(9), real);
    }

    node.endpoint.receive(now, from, real);
    node.step(now, false);
    assert_eq!(node.messages(), [(VERB, None, b"in the clear".to_vec())]);
    assert_only_counted(&mut node.endpoint, now, from, real);
}

#[test]
fn plaintext_flipped_bits_replays_wrong_keys_wrong_versions_and_forged_sources_are_only_counted() {
    let mut world = World::with_clients(1);
    let ((up, down), foreign) = (intercept(&mut world), intercept(&mut World::with_clients(1)));
    assert_tampering_is_only_counted(&mut world.server, world.now, client_address(0), &up, &foreign.0);
    assert_tampering_is_only_counted(&mut world.clients[0], world.now, server_address(), &down, &foreign.1);
}

#[test]
fn a_replayed_handshake_does_not_disturb_its_connection() {
    let mut world = World::secure(ServerConfig::default());
    world.tap = Some(Vec::new());
    world.dial(ClientConfig::default());
    world.settle();
    // The first, having no cookie, only earns a challenge.
    for datagram in &world.tapped(server_address())[1..] {
        assert_only_counted(&mut world.server.endpoint, world.now, client_address(0), datagram);
    }
    for datagram in world.tapped(client_address(0)) {
        assert_only_counted(&mut world.clients[0].endpoint, world.now, server_address(), &datagram);
    }
}

#[test]
fn the_server_keeps_nothing_until_a_cookie_proves_the_address() {
    let World { now, server: Node { endpoint: mut server, .. }, .. } = World::secure(ServerConfig::default());
    let (from, hello) = (client_address(0), [9; 32]);
    let proven = proven_request(&mut server, now, from, &hello);
    assert_only_counted(&mut server, now, client_address(1), &proven);
    assert_only_counted(&mut server, now + Duration::from_secs(10), from, &proven);
    assert_only_counted(&mut server, now, from, &request(&hello, &[])[..127]);
    assert_only_counted(&mut server, now, from, &[b"MOAI\x02", &request(&hello, &[])[5..]].concat());
    assert_eq!((server.slots_taken(), server.next_timer(now)), (0, None));

    let reply = ask(&mut server, now, from, &proven).unwrap();
    assert_eq!((ask(&mut server, now, from, &proven), server.slots_taken()), (Some(reply), 1));
    server.tick(server.next_timer(now).unwrap());
    assert_eq!(server.slots_taken(), 0);
}

#[test]
fn slots_are_capped_in_all_and_for_each_subscriber_but_loopback() {
    let slots_for = |address: fn(u16) -> String| {
        let config = ServerConfig { max_connections: 4, max_slots_per_address: 3, ..ServerConfig::default() };
        let World { now, server: Node { endpoint: mut server, .. }, .. } = World::secure(config);
        for from in (1..50).map(|index| address(index).parse().unwrap()) {
            let request = proven_request(&mut server, now, from, &[9; 32]);
            ask(&mut server, now, from, &request);
        }
        server.slots_taken()
    };
    assert_eq!(slots_for(|n| format!("198.51.100.1:{n}")), 3);
    assert_eq!(slots_for(|n| format!("[2001:db8::{n}]:1")), 3);
    assert_eq!(slots_for(|n| format!("[::ffff:198.51.100.{n}]:1")), 4 + 8);
    assert_eq!(slots_for(|n| format!("127.0.0.1:{n}")), 4 + 8);
}

#[test]
fn one_address_cannot_use_up_the_key_exchanges() {
    let mut world = World::secure(ServerConfig::default());
    // A key of low order fails its exchange, and so never takes a slot.
    let request = proven_request(&mut world.server.endpoint, world.now, client_address(9), &[0; 32]);
    world.dial(ClientConfig::default());
    for _ in 0..30 {
        (0..600).for_each(|_| world.server.endpoint.receive(world.now + STEP, client_address(9), &request));
        world.step();
    }
    assert_eq!(world.clients[0].story(), "connected 1");
}

#[test]
fn one_address_cannot_reconnect_without_pause() {
    let World { now, server: Node { endpoint: mut server, .. }, .. } = World::secure(ServerConfig::default());
    (0..33).for_each(|_| {
        RawClient::join(&mut server, now, client_address(0)).send(&mut server, now, b"\x03\x00\x00\x00");
        assert!(matches!(server.poll_event(), Some(Event::Disconnected { .. })));
    });
    let request = proven_request(&mut server, now, client_address(0), &[9; 32]);
    assert_eq!(ask(&mut server, now, client_address(0), &request), None);
    assert!(ask(&mut server, now + Duration::from_millis(200), client_address(0), &request).is_some());
}

#[test]
fn unfinished_handshakes_from_one_address_do_not_keep_others_out() {
    let mut world = World::secure(ServerConfig { max_connections: 4, ..ServerConfig::default() });
    for from in (1..50).map(|port| SocketAddr::new(client_address(9).ip(), port)) {
        let request = proven_request(&mut world.server.endpoint, world.now, from, &[9; 32]);
        ask(&mut world.server.endpoint, world.now, from, &request);
    }
    assert_eq!(world.server.endpoint.slots_taken(), 4 + 8);
    (0..4).for_each(|_| world.dial(ClientConfig::default()));
    world.run(0.5);
    assert_eq!((world.server.endpoint.peers().len(), world.server.endpoint.slots_taken()), (4, 4 + 8));
}

#[test]
fn a_peer_that_floods_never_acknowledges_or_overflows_is_dropped_alone() {
    type Offence = fn(&mut SecureServer, Instant, &mut RawClient, PeerId);
    let offences: [(Offence, &str); 3] = [
        (
            |server, now, raw, _| (0..50).for_each(|_| raw.send(server, now, &b"\x04ping".repeat(200))),
            "Denied(sent too much)",
        ),
        (|server, now, raw, _| raw.send(server, now, b"\x04ping"), "Timed out()"),
        (
            |server, _, _, peer| while verbs::send(server, peer, VERB, &[0; 60_000], Reliable).is_ok() {},
            "Disconnected(the send queue overflowed)",
        ),
    ];
    for (offend, story) in offences {
        let mut world = World::with_clients(1);
        let mut raw = RawClient::join(&mut world.server.endpoint, world.now, client_address(9));
        let offender = world.server.endpoint.peers()[1];
        while world.server.endpoint.peers().len() == 2 && world.clients[0].inbox.len() < 1000 {
            verbs::broadcast(&mut world.server.endpoint, VERB, b"news", Reliable).unwrap();
            offend(&mut world.server.endpoint, world.now, &mut raw, offender);
            world.step();
        }
        world.run(0.1);
        assert_eq!(world.server.story(), story);
        assert!(!world.clients[0].messages().is_empty() && world.server.endpoint.peers().len() == 1);
    }
}

#[test]
fn an_honest_burst_is_not_taken_for_a_flood() {
    let mut world = World::with_clients(1);
    (0..200_000).for_each(|_| world.clients[0].send(b"", Reliable));
    world.run(20.0);
    assert_eq!(world.server.messages().len(), 200_000);
}

fn mutate(random: &mut fastrand::Rng, corpus: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = corpus[random.usize(..corpus.len())].clone();
    for _ in 0..random.usize(1..4) {
        let reach = if random.bool() { bytes.len().min(24) } else { bytes.len() };
        let at = random.usize(..=reach);
        match random.u8(..5) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => bytes.extend_from_slice(&corpus[random.usize(..corpus.len())]),
            _ => bytes.get_mut(at).into_iter().for_each(|byte| *byte ^= 1 << random.u8(..8)),
        }
    }
    bytes
}

#[test]
fn a_million_mutated_datagrams_cause_no_panic_and_no_growth() {
    let mut world = World::secure(ServerConfig::default());
    world.tap = Some(Vec::new());
    world.dial(ClientConfig::default());
    world.settle();
    world.server.send(&[1; 3000], Reliable);
    world.clients[0].send(&[2; 3000], Unreliable);
    world.settle();
    let corpus: Vec<_> = world.tap.take().unwrap().into_iter().map(|(_, transmit)| transmit.bytes).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut assault = |steps| {
        for _ in 0..steps {
            for _ in 0..500 {
                let datagram = mutate(&mut random, &corpus);
                let from = client_address(if random.bool() { 0 } else { random.usize(1..60_000) });
                world.server.endpoint.receive(world.now, from, &datagram);
                world.clients[0].endpoint.receive(world.now, server_address(), &datagram);
            }
            world.step();
        }
    };
    // The first round brings the queues to their working size.
    assault(200);
    let growth = allocation_counter::measure(|| assault(2000)).bytes_current;
    println!("grew by {growth} bytes");
    assert!(growth < 4096);
    assert!(world.server.endpoint.counters().rejected > 1_000_000 && world.server.endpoint.slots_taken() == 1);
    world.clients[0].send(b"still here", Reliable);
    world.run(0.1);
    assert_eq!((world.server.story(), world.clients[0].story()), ("message".into(), String::new()));
}

#[test]
fn mutated_frames_under_valid_keys_cause_no_panic_and_leave_nothing_behind() {
    let mut world = World::secure(ServerConfig::default());
    let rpc = world.server.router.rpcs.define(rpc::Definition::new("f", Role::Server)).unwrap();
    let raw = RawClient::join(&mut world.server.endpoint, world.now, client_address(0));
    let (peer, table) = (world.server.peer(), b"\x01\x00\x01f\x01\x06\x01\x01\x03\x07\x05\x01k\x06\x00\x00");
    let mut corpus = Vec::new();
    for (verb, payload) in [(0x10, &table[..]), (0x10, b"\x02\x00\x01"), (verbs::CHAT, b"\x02hi"), (VERB, &[0; 1300])] {
        for delivery in [Reliable, Unreliable] {
            world.server.endpoint.send(peer, Message::new(verb, payload), delivery).unwrap();
            // Without the acceptance, a server's frames are also valid from a client.
            corpus.extend(world.server.step(world.now, false).iter().map(|sent| raw.open(&sent.bytes)[9..].to_vec()));
        }
    }
    world.run(15.0);
    let (mut random, mut invocations) = (fastrand::Rng::with_seed(2), 0);
    let usage = allocation_counter::measure(|| {
        for index in 0..1500 {
            let mut raw = RawClient::join(&mut world.server.endpoint, world.now, client_address(index));
            for _ in 0..100 {
                raw.send(&mut world.server.endpoint, world.now, &mutate(&mut random, &corpus));
            }
            raw.send(&mut world.server.endpoint, world.now, b"\x03\x00\x00\x00");
            world.step();
            let is_invocation = |incoming: &_| matches!(incoming, Incoming::Invocation(run) if run.rpc == rpc);
            invocations += world.server.inbox.drain(..).filter(is_invocation).count();
        }
        world.run(3.0);
    });
    assert!(invocations > 0 && world.server.endpoint.slots_taken() == 0);
    assert!(usage.bytes_current < 50_000 && usage.bytes_max < 4 << 20, "{usage:?}");
}
