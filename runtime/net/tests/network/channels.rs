use moai_net::Delivery::{Reliable, Unreliable};
use moai_net::*;

use crate::world::*;

/// Mostly small, as a game's are, with a long tail and both extremes. Each starts with its number.
fn numbered_message(noise: &[u8], seed: u64, number: u32) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed << 32 | u64::from(number));
    let size = match random.u32(..4000) {
        0 => MAX_PAYLOAD,
        1..=2 => random.usize(4096..MAX_PAYLOAD),
        3..=80 => random.usize(128..4096),
        81..=400 => 4,
        _ => random.usize(4..128),
    };
    [&number.to_le_bytes(), &noise[random.usize(..MAX_PAYLOAD)..][..size - 4]].concat()
}

struct Flow<'a> {
    noise: &'a [u8],
    seed: u64,
    sent: u32,
    received: u32,
}

impl Flow<'_> {
    const COUNT: u32 = 200_000;

    fn pump(&mut self, from: &mut Node<impl Endpoint>, to: &mut Node<impl Endpoint>) {
        for (.., payload) in to.messages() {
            assert!(payload == numbered_message(self.noise, self.seed, self.received), "seed {}", self.seed);
            self.received += 1;
        }
        while self.sent < Self::COUNT && from.endpoint.peer_info(from.peer()).unwrap().queued_bytes < 100_000 {
            from.send(&numbered_message(self.noise, self.seed, self.sent), Reliable);
            self.sent += 1;
        }
    }
}

#[test]
fn reliable_messages_arrive_once_and_in_order_over_a_terrible_link() {
    let mut noise = vec![0; 2 * MAX_PAYLOAD];
    fastrand::Rng::with_seed(0).fill(&mut noise);
    for seed in 0..20 {
        let mut world = World::with_clients(1);
        let conditions = "latency=40,jitter=20,loss=20%,duplicate=5%,reorder=10%,blackout=3s/20s";
        world.link = Conditioner::new(world.now, conditions.parse().unwrap(), seed);
        let [mut up, mut down] = [seed, seed + 100].map(|seed| Flow { noise: &noise, seed, sent: 0, received: 0 });
        let started = world.now;
        while up.received < Flow::COUNT || down.received < Flow::COUNT {
            up.pump(&mut world.clients[0], &mut world.server);
            down.pump(&mut world.server, &mut world.clients[0]);
            world.step();
            assert!((world.now - started).as_secs() < 3600, "seed {seed} is stuck");
        }
        println!("seed {seed}: {:?}, {:?}", world.now - started, world.server.endpoint.counters());
        world.run(5.0);
        assert!(world.server.inbox.is_empty() && world.clients[0].inbox.is_empty());
    }
}

#[test]
fn one_way_traffic_outlasts_the_sequence_numbers() {
    let mut world = World::with_clients(1);
    world.set_link("loss=1%");
    let (mut sent, mut received) = (0u32, 0u32);
    while received < 70_000 {
        while world.server.endpoint.peer_info(world.server.peer()).unwrap().queued_bytes < 100_000 {
            world.server.send(&sent.to_le_bytes().repeat(300), Reliable);
            sent += 1;
        }
        world.step();
        for (.., payload) in world.clients[0].messages() {
            assert!(payload == received.to_le_bytes().repeat(300));
            received += 1;
        }
    }
}

#[test]
fn unreliable_messages_arrive_whole_or_not_at_all() {
    let mut world = World::with_clients(1);
    world.set_link("jitter=20,loss=2%,duplicate=10%,reorder=10%");
    let sizes = [1, MAX_UNFRAGMENTED_PAYLOAD, MAX_UNFRAGMENTED_PAYLOAD + 1, 5000, MAX_PAYLOAD];
    let message = |n: u8| (0..sizes[usize::from(n) % 5]).map(|i| n.wrapping_add((i % 251) as u8)).collect::<Vec<_>>();
    for number in 0..200 {
        world.server.send(&message(number), Unreliable);
        world.run(0.25);
    }
    let arrived = world.clients[0].messages();
    assert!(arrived.iter().all(|(.., payload)| *payload == message(payload[0])));
    assert!(arrived.is_sorted_by(|a, b| a.2[0] < b.2[0]) && (140..200).contains(&arrived.len()));
    assert!(sizes.iter().all(|size| arrived.iter().any(|(.., payload)| payload.len() == *size)));
}

#[test]
fn small_messages_share_a_datagram_and_an_unfragmented_one_takes_one() {
    let mut world = World::with_clients(1);
    world.tap = Some(Vec::new());
    for delivery in [Reliable, Unreliable].repeat(30) {
        world.server.send(b"small", delivery);
    }
    world.step();
    world.server.send(&[0; MAX_UNFRAGMENTED_PAYLOAD], Unreliable);
    world.run(0.1);
    assert_eq!((world.tapped(client_address(0)).len(), world.clients[0].messages().len()), (2, 61));
}

#[test]
fn sending_is_paced_and_backs_off_under_loss() {
    let mut world = World::with_clients(1);
    let [clean, lossy, recovered] = ["loss=0", "loss=30%", "loss=0"].map(|link| {
        world.set_link(link);
        let mut sent_before = 0;
        for step in 0..600 {
            while world.server.endpoint.peer_info(world.server.peer()).unwrap().queued_bytes < 200_000 {
                world.server.send(&[0; 10_000], Reliable);
            }
            if step == 540 {
                sent_before = world.server.endpoint.counters().bytes_sent;
            }
            world.step();
        }
        world.server.endpoint.counters().bytes_sent - sent_before
    });
    assert!([clean, recovered].iter().all(|rate| (1_900_000..2_300_000).contains(rate)), "{clean} {recovered}");
    assert!(lossy < 80_000, "{lossy}");
}

#[test]
fn a_link_at_rest_costs_under_100_bytes_a_second_each_way() {
    let mut world = World::with_clients(1);
    world.server.send(b"wake the reliable channel", Reliable);
    world.settle();
    let before = world.server.endpoint.counters();
    world.run(10.0);
    let after = world.server.endpoint.counters();
    assert!(after.bytes_sent - before.bytes_sent < 1000 && after.bytes_received - before.bytes_received < 1000);
    assert_eq!(after.rejected, 0);
}

#[test]
fn a_broadcast_reaches_256_clients() {
    let mut world = World::with_clients(256);
    assert_eq!(verbs::broadcast(&mut world.server.endpoint, VERB, b"all", Unreliable), Ok(256));
    world.run(0.1);
    assert!(world.clients.iter_mut().all(|client| client.messages() == [(VERB, None, b"all".to_vec())]));
}
