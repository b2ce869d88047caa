//! A property test of collections, private fields, events, attachment and rooms, on a bad link.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use moai_net::replication::*;
use moai_net::*;

use crate::realm::{Realm, Thing, fields, schema};

const CLIENTS: usize = 3;
/// The first field and the first collection are private. Both carry the ID of the client that may see them.
const SECRET: usize = 0;
/// Each step that edits an entity sets this field and the last collection's cell to the same number.
const VERSION: usize = 1;
const GRID: usize = 3;

fn kind() -> Schema {
    let scalar = |kind| Box::new(Shape::Scalar(kind));
    let item = Shape::Record(vec![
        ("name".into(), Shape::Scalar(FieldType::String)),
        ("tags".into(), Shape::Map(scalar(FieldType::Boolean))),
    ]);
    let shapes = [
        Shape::Map(scalar(FieldType::Unsigned(32))),
        Shape::List(scalar(FieldType::String)),
        Shape::List(Box::new(item)),
        Shape::Grid { cell: scalar(FieldType::Unsigned(32)), width: 100, height: 100 },
    ];
    let collection =
        |(index, shape): (usize, _)| Collection { name: index.to_string(), shape, is_private: index == SECRET };
    let mut kind = schema("thing", &[("secret", "u32"), ("version", "u32")]);
    kind.state[SECRET].is_private = true;
    Schema {
        collections: shapes.into_iter().enumerate().map(collection).collect(),
        events: vec!["ping".into()],
        ..kind
    }
}

fn random_data(random: &mut Rng, shape: &Shape) -> Data {
    let count = if random.u8(..6) == 0 { random.usize(..40) } else { 1 };
    match shape {
        Shape::Scalar(FieldType::String) => {
            Data::Scalar(Value::String(vec![random.u8(..); [3, 900][random.usize(..8) / 7]]))
        }
        Shape::Scalar(FieldType::Boolean) => Data::Scalar(Value::Boolean(random.bool())),
        Shape::Scalar(_) => Data::Scalar(f64::from(random.u32(..)).into()),
        Shape::Map(item) => Data::Map((0..count).map(|_| (random_key(random), random_data(random, item))).collect()),
        Shape::List(item) => Data::List((0..count).map(|_| random_data(random, item)).collect()),
        Shape::Record(fields) => Data::Record(fields.iter().map(|(_, shape)| random_data(random, shape)).collect()),
        Shape::Grid { .. } => Data::Grid((0..shape.cells()).map(|cell| (cell / count.max(1) % 3) as f64).collect()),
    }
}

fn random_key(random: &mut Rng) -> Key {
    if random.bool() { Key::Number(random.i64(-9..9)) } else { Key::Text([random.u8(..9)].into()) }
}

/// Returns a change that fits the data, at any depth.
fn random_change(random: &mut Rng, shape: &Shape, data: &Data) -> (Vec<Key>, Action) {
    let within = |key: Key, (mut path, action): (Vec<Key>, Action)| {
        path.insert(0, key);
        (path, action)
    };
    let place = |index: usize| Key::Number(index as i64 + 1);
    match (shape, data, random.u8(..10)) {
        (Shape::Map(item), _, 0..6) => (vec![random_key(random)], Action::Set(random_data(random, item))),
        (_, Data::Map(entries), 6..9) if !entries.is_empty() => {
            (entries.keys().take(1).cloned().collect(), Action::Remove)
        }
        (Shape::List(item), Data::List(items), 0..4) => {
            (vec![place(random.usize(..=items.len()))], Action::Insert(random_data(random, item)))
        }
        (Shape::List(item), Data::List(items), choice @ 4..9) if !items.is_empty() => {
            let index = random.usize(..items.len());
            within(
                place(index),
                if choice < 6 { (vec![], Action::Remove) } else { random_change(random, item, &items[index]) },
            )
        }
        (Shape::Record(fields), Data::Record(items), 0..9) => {
            let index = random.usize(..items.len());
            within(Key::Text(fields[index].0.as_bytes().into()), random_change(random, &fields[index].1, &items[index]))
        }
        (Shape::Grid { cell, .. }, _, 0..9) => {
            (vec![place(random.usize(..shape.cells()))], Action::Set(random_data(random, cell)))
        }
        _ => (Vec::new(), Action::Set(random_data(random, shape))),
    }
}

struct Game {
    realm: Realm,
    random: Rng,
    step: u32,
    /// An attached entity is in its parent's room.
    rooms: BTreeMap<EntityId, RoomId>,
    peer_rooms: [RoomId; CLIENTS],
    /// Each entity that a client has ever been allowed to see, by the client's number.
    allowed: BTreeSet<(usize, EntityId)>,
    despawned: BTreeMap<EntityId, Thing>,
    /// The events of an entity that everyone sees from start to end.
    beacon: EntityId,
    pings: Vec<Vec<u8>>,
}

impl Game {
    fn root_of(&self, id: EntityId) -> EntityId {
        Some(self.realm.things[&id].parent).filter(|&parent| parent != 0).map_or(id, |parent| self.root_of(parent))
    }

    fn children_of(&self, id: EntityId) -> Vec<EntityId> {
        self.realm.things.iter().filter(|(_, thing)| thing.parent == id).map(|(&child, _)| child).collect()
    }

    fn may_see(&self, client: usize, id: EntityId) -> bool {
        [NO_ROOM, self.peer_rooms[client]].contains(&self.rooms[&self.root_of(id)])
    }

    fn note_allowed(&mut self, id: EntityId) {
        let clients: Vec<_> = (0..CLIENTS).filter(|&client| self.may_see(client, id)).collect();
        self.allowed.extend(clients.into_iter().map(|client| (client, id)));
    }

    fn spawn(&mut self, room: RoomId) -> EntityId {
        let id = self.realm.spawn(self.random.usize(..2), &[self.random.f64(), 0.0]);
        self.realm.server.set_room(id, room);
        self.rooms.insert(id, room);
        id
    }

    fn despawn(&mut self, id: EntityId) {
        self.note_allowed(id);
        self.children_of(id).into_iter().for_each(|child| self.despawn(child));
        self.despawned.insert(id, self.realm.things[&id].clone());
        self.realm.despawn(id);
    }

    fn edit(&mut self, id: EntityId) {
        let (realm, collection) = (&mut self.realm, self.random.usize(1..=GRID));
        let shape = realm.kinds.all()[0].collections[collection].shape.clone();
        let (path, action) = random_change(&mut self.random, &shape, &realm.things[&id].collections[collection]);
        realm.edit(id, Edit { collection, path, action });
        let version = Value::from(f64::from(self.step));
        realm.set(id, VERSION, version.clone());
        realm.edit(
            id,
            Edit { collection: GRID, path: vec![Key::Number(1)], action: Action::Set(Data::Scalar(version)) },
        );
    }

    fn give(&mut self, id: EntityId, owner: Option<PeerId>) {
        let name = Value::from(f64::from(owner.map_or(0, PeerId::client_id)));
        self.realm.set_owner(id, owner);
        self.realm.set(id, SECRET, name.clone());
        self.realm
            .edit(id, Edit { collection: SECRET, path: vec![Key::Number(1)], action: Action::Set(Data::Scalar(name)) });
    }

    fn meddle(&mut self) {
        let ids: Vec<_> = self.realm.things.keys().copied().collect();
        let [id, other] = [(); 2].map(|()| ids[self.random.usize(..ids.len())]);
        let (client, room) = (self.random.usize(..CLIENTS), self.random.u64(..5));
        match self.random.u32(..100) {
            0..50 => self.edit(id),
            50..60 => {
                let number = self.pings.len().to_le_bytes().to_vec();
                self.pings.push(number.clone());
                self.realm.server.emit(self.beacon, 0, number);
            }
            60..70 => self.realm.place(id, &[self.random.f64() * 100.0, 0.0]),
            70..76 => self.give(id, self.realm.peer(client).filter(|_| room > 0)),
            76..78 => {
                // Nobody ever enters the last room.
                self.peer_rooms[client] = room % 4;
                self.realm.server.set_peer_room(self.realm.peer(client).unwrap(), room % 4);
            }
            78..85 => _ = self.spawn(room),
            _ if id == self.beacon => {}
            85..89 => self.despawn(id),
            89..94 if self.root_of(id) == id => {
                self.rooms.insert(id, room);
                self.realm.server.set_room(id, room);
            }
            94..98 if self.root_of(other) != self.root_of(id) => self.realm.attach(id, other),
            _ => {
                self.rooms.insert(id, self.rooms[&self.root_of(id)]);
                self.realm.attach(id, 0);
            }
        }
        self.realm.things.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.note_allowed(id));
    }

    /// Checks what must hold at every moment.
    fn check_clients(&self) {
        for (client, spectator) in self.realm.spectators.iter().enumerate() {
            let own = Value::from(f64::from(self.realm.peer(client).unwrap().client_id()));
            for (&id, thing) in &spectator.things {
                assert!(self.allowed.contains(&(client, id)), "{id} is from another room");
                let (Data::Map(secrets), Data::Grid(cells)) = (&thing.collections[SECRET], &thing.collections[GRID])
                else {
                    panic!("{thing:?}");
                };
                assert!([Value::Nil, own.clone()].contains(&thing.state[SECRET]), "another's field");
                assert!(secrets.values().all(|secret| *secret == Data::Scalar(own.clone())), "another's collection");
                assert_eq!(thing.state[VERSION], cells.first().map_or(Value::Nil, |&cell| cell.into()), "half a step");
            }
        }
    }
}

/// Returns the parts of an entity that everyone is sent, with its place as it arrives.
fn public_parts(thing: &Thing) -> (i64, &[Value], &[Data], EntityId) {
    (
        (thing.values[0] * 100.0).round() as i64,
        &thing.state[SECRET + 1..],
        &thing.collections[SECRET + 1..],
        thing.parent,
    )
}

#[test]
fn whatever_happens_each_client_has_whole_steps_of_only_what_it_may_see_and_ends_with_all_of_that() {
    let kinds = [kind(), Schema { name: "steered".into(), input: fields(&[("x", "axis")]), ..kind() }];
    for seed in 0..10 {
        let mut realm = if seed % 3 == 2 { Realm::with_crowd(&kinds, CLIENTS) } else { Realm::new(&kinds, CLIENTS) };
        realm.server.settings.is_full = seed == 9;
        realm.run(1.0);
        let (rooms, allowed, despawned, pings) = Default::default();
        let (random, peer_rooms) = (Rng::with_seed(seed), [NO_ROOM; CLIENTS]);
        let mut game = Game { realm, random, step: 0, rooms, peer_rooms, allowed, despawned, beacon: 0, pings };
        game.beacon = game.spawn(NO_ROOM);
        game.note_allowed(game.beacon);
        game.realm.run(0.5);
        game.realm.world.link = Conditioner::new(game.realm.world.now, Conditions::default(), seed);
        game.realm.world.set_link("latency=40ms,jitter=30ms,loss=15%,duplicate=3%,reorder=10%,blackout=1500ms/7s");
        for step in 1..1500 {
            game.step = step;
            if step == 900 {
                game.realm.world.set_link("latency=40ms,loss=10%");
            }
            (0..game.random.u8(..4) * u8::from(step < 900)).for_each(|_| game.meddle());
            game.realm.step();
            game.check_clients();
        }

        for (client, spectator) in game.realm.spectators.iter().enumerate() {
            let visible = game.realm.things.iter().filter(|&(&id, _)| game.may_see(client, id));
            assert!(visible.clone().map(|(id, _)| id).eq(spectator.things.keys()), "seed {seed}");
            for (id, thing) in visible {
                let (copy, is_owner) =
                    (&spectator.things[id], game.realm.owners.get(id) == game.realm.peer(client).as_ref());
                assert!(public_parts(copy) == public_parts(thing), "seed {seed}: entity {id} differs");
                assert_eq!(copy.state[SECRET] != Value::Nil, is_owner, "seed {seed}");
                assert_eq!(copy.collections[SECRET] != Data::Map(BTreeMap::new()), is_owner, "seed {seed}");
            }
            for (id, copy) in &spectator.ended {
                let (ours, theirs) = (public_parts(copy), public_parts(&game.despawned[id]));
                assert!((ours.1, ours.2) == (theirs.1, theirs.2), "seed {seed}: the last state of {id} differs");
            }
            assert!(spectator.events.iter().map(|(_, number)| number).eq(&game.pings), "seed {seed}");
            assert!(spectator.ended.len() > 5 && game.pings.len() > 50);
        }
    }
}

#[test]
fn a_hundred_rooms_at_rest_send_nothing_and_a_busy_room_sends_only_to_its_own_peer() {
    let mut realm = Realm::new(&[schema("rock", &[])], 2);
    realm.run(1.0);
    for id in 1..=1000 {
        realm.spawn(0, &[0.0, 0.0]);
        realm.server.set_room(id, id % 100 + 1);
    }
    (0..2).for_each(|client| realm.server.set_peer_room(realm.peer(client).unwrap(), client as u64 + 1));
    realm.run(1.0);
    let updates =
        |realm: &Realm| [0, 1].map(|client| realm.spectators[client].client.as_ref().unwrap().counters.updates);
    let before = updates(&realm);
    for step in 0..60 {
        (1..=1000).filter(|id| id % 100 > 0).for_each(|id| realm.place(id, &[f64::from(step), 0.0]));
        realm.step();
    }
    assert!(updates(&realm)[0] == before[0] && updates(&realm)[1] > before[1] + 250);
    assert!(realm.spectators.iter().all(|spectator| spectator.ever_seen.len() == 10));
}
