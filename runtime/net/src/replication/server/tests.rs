//! Holds the move cache to the plain path: two servers run the same random game, and must send the same bytes.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use super::*;
use crate::replication::messages::{Acks, Input, write_ack, write_inputs, write_kind};
use crate::replication::snapshot::SnapshotReader;
use crate::replication::{Attribute, Blend, Field, FieldType, Schema};
use crate::{Counters, Delivery, Endpoint, Event, Message, PeerInfo, PublicKey, Role, SendError, Transmit};

/// An endpoint that keeps what it is given to send.
#[derive(Default)]
struct Wire(Vec<(PeerId, Vec<u8>)>);

#[rustfmt::skip]
impl Endpoint for Wire {
    fn send(&mut self, peer: PeerId, message: Message<'_>, _: Delivery) -> Result<(), SendError> {
        self.0.push((peer, message.payload.to_vec()));
        Ok(())
    }
    fn peer_info(&self, _: PeerId) -> Option<PeerInfo> {
        Some(PeerInfo { address: ([127, 0, 0, 1], 1).into(), ping: None, queued_bytes: 0, send_rate: Some(u32::MAX) })
    }
    fn role(&self) -> Role { Role::Server }
    fn receive_at(&mut self, _: Instant, _: SocketAddr, _: Option<IpAddr>, _: &[u8]) {}
    fn tick(&mut self, _: Instant) {}
    fn poll_transmit(&mut self) -> Option<Transmit> { None }
    fn poll_event(&mut self) -> Option<Event> { None }
    fn next_timer(&self, _: Instant) -> Option<Instant> { None }
    fn admit(&mut self, _: Instant, _: PeerId) -> bool { false }
    fn disconnect(&mut self, _: Instant, _: PeerId, _: &str) {}
    fn close(&mut self, _: Instant) {}
    fn is_closed(&self) -> bool { false }
    fn peers(&self) -> Vec<PeerId> { Vec::new() }
    fn counters(&self) -> Counters { Counters::default() }
    fn server_key(&self) -> Option<PublicKey> { None }
}

struct Thing {
    id: EntityId,
    values: [f64; 3],
    is_moving: bool,
}

struct RandomGame {
    server: Server,
    kinds: Kinds,
    wire: Wire,
    now: Instant,
    random: fastrand::Rng,
    uses_cache: bool,
    things: Vec<Thing>,
    clients: Vec<(PeerId, Acks)>,
    /// Acknowledgements on their way, each with the step in which it arrives.
    acks: Vec<(u64, PeerId, Acks)>,
}

impl SnapshotSource for RandomGame {
    fn parts(&mut self) -> (&mut Server, &Kinds, Option<&mut dyn Endpoint>) {
        (&mut self.server, &self.kinds, Some(&mut self.wire))
    }

    fn now(&mut self) -> Instant {
        self.now
    }

    fn capture(&mut self) {
        self.things.iter().for_each(|thing| self.server.capture(self.server.key(thing.id), &thing.values));
        if !self.uses_cache {
            self.server.move_cache = MoveCache::default();
        }
    }

    fn is_visible(&mut self, _: PeerId, entity: EntityId) -> bool {
        // A rule is a script, so it can change an entity in the middle of a snapshot.
        if self.random.u32(..2000) == 0 {
            self.server.set_field(entity, 0, self.random.f64().into());
        }
        self.random.u32(..300) > 0
    }

    fn report_fault(&mut self, _: Instant, _: PeerId, problem: String) {
        panic!("{problem}");
    }
}

impl RandomGame {
    fn new(seed: u64, uses_cache: bool) -> Self {
        let (mut server, mut kinds, now) = (Server::default(), Kinds::default(), Instant::now());
        let fields = vec![Field::new("n", FieldType::F64)];
        for count in 1..=3 {
            let attribute = |axis: usize| Attribute {
                name: axis.to_string(),
                precision: 0.01,
                blend: Blend::Linear,
                axis: Some(axis),
            };
            let (name, attributes) = (count.to_string(), (0..count).map(attribute).collect());
            let (state, input, has_rule) = (fields.clone(), fields.clone(), count == 3);
            kinds.define(Schema { name, attributes, state, input, has_rule, ..Schema::default() }).unwrap();
        }
        // The cache estimates sizes differently from the plain path, so the budget must never be short.
        server.settings = Settings { snapshot_rate: [30, 0, 30, 5][seed as usize % 4], budget: 1e9, ..server.settings };
        // With 34 clients, two are in the second batch.
        let peers = (1..=if seed % 4 == 2 { 34 } else { 4 }).map(|id| PeerId { generation: id.into(), client_id: id });
        let clients: Vec<_> = peers.map(|peer| (peer, Acks::default())).collect();
        for &(peer, _) in &clients {
            server.join(now, peer);
            kinds.all().iter().for_each(|kind| server.receive(peer, verbs::KIND, &write_kind(kind)).unwrap());
        }
        let (wire, random) = (Wire::default(), fastrand::Rng::with_seed(seed));
        let mut game = Self { server, kinds, wire, now, random, uses_cache, things: vec![], clients, acks: vec![] };
        game.things = (0..600).map(|_| game.spawn()).collect();
        game
    }

    fn spawn(&mut self) -> Thing {
        let id = self.server.spawn(&self.kinds, self.random.usize(..3));
        Thing { id, values: [(); 3].map(|()| self.random.f64() * 500.0), is_moving: true }
    }

    fn change_thing(&mut self, index: usize, step: u64) {
        let (id, (peer, _)) = (self.things[index].id, self.clients[self.random.usize(..self.clients.len())]);
        match self.random.u32(..2000) {
            0 => {
                self.server.despawn(id, &self.things[index].values, b"");
                self.things[index] = self.spawn();
            }
            1 => self.server.set_field(id, 0, self.random.f64().into()),
            2 => self.server.set_owner(id, self.random.bool().then_some(peer)),
            3 => self.server.teleport(id),
            4 => self.things[index].values[1] += 1e9 * f64::from(self.random.i8(-1..=1)),
            5..10 => self.things[index].is_moving = false,
            10..200 => self.things[index].is_moving = true,
            200..400 => {
                let input = Input { number: step + 1, drawn: 0, values: vec![1.0.into()], step: 0 };
                let payload = write_inputs(id, &self.kinds.all()[0].input, [input].iter());
                self.server.receive(peer, verbs::INPUTS, &payload).unwrap();
            }
            _ => {}
        }
        let thing = &mut self.things[index];
        thing.values.iter_mut().filter(|_| thing.is_moving).for_each(|value| *value += self.random.f64());
    }

    /// Runs one step, and returns the datagrams that the server has sent.
    fn step(&mut self, step: u64) -> Vec<(PeerId, Vec<u8>)> {
        self.now += Duration::from_secs(1) / 60;
        for (_, peer, acks) in self.acks.extract_if(.., |(due, ..)| *due <= step) {
            self.server.receive(peer, verbs::SNAPSHOT_ACK, &write_ack(acks, 0)).unwrap();
        }
        self.server.advance(1.0 / 60.0);
        (0..self.things.len()).for_each(|index| self.change_thing(index, step));
        for &(peer, _) in self.clients.iter().skip(1).step_by(2) {
            let view = View { center: [step as f32, 300.0, 300.0], radius: Some(250.0), budget: None };
            self.server.set_view(peer, view);
        }
        replicate(self);

        // The clients differ in their loss, their latency and their jitter.
        for (peer, payload) in &self.wire.0 {
            let index = peer.client_id as usize - 1;
            if self.random.u32(..100) >= [0, 3, 20][index % 3] {
                let acks = &mut self.clients[index].1;
                acks.insert(SnapshotReader::new(payload).unwrap().header.sequence);
                self.acks.push((step + [1, 4, 9, 27][index % 4] + self.random.u64(..3), *peer, *acks));
            }
        }
        std::mem::take(&mut self.wire.0)
    }

    fn count_cached_slots(&self) -> usize {
        self.server.viewers.values().map(|viewer| viewer.slots.cached.members.iter().count()).sum()
    }
}

#[test]
fn the_move_cache_sends_the_same_bytes_as_the_plain_path() {
    for seed in 0..8 {
        let [mut cached, mut plain] = [true, false].map(|uses_cache| RandomGame::new(seed, uses_cache));
        let mut hits = 0;
        for step in 0..300 {
            assert!(cached.step(step) == plain.step(step), "seed {seed}, step {step}");
            assert_eq!(plain.count_cached_slots(), 0);
            hits += cached.count_cached_slots();
        }
        assert!(hits > 50_000, "seed {seed}: the cache was hardly used: {hits}");
    }
}
