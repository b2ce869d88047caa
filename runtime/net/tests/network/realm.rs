//! A server's entities and its clients' copies of them, over whole endpoints.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use moai_net::replication::*;
use moai_net::*;

use crate::world::{STEP, World};

pub const DT: f64 = 1.0 / 60.0;
pub const PRECISION: f64 = 0.01;

/// A kind with x and y, and these fields.
pub fn schema(name: &str, state: &[(&str, &str)]) -> Schema {
    let attribute =
        |(name, axis): (&str, _)| Attribute { name: name.into(), precision: PRECISION, blend: Blend::Linear, axis };
    let attributes = [("x", Some(0)), ("y", Some(1))].map(attribute).into();
    Schema { name: name.into(), attributes, state: fields(state), ..Schema::default() }
}

pub fn fields(list: &[(&str, &str)]) -> Vec<Field> {
    list.iter().map(|(name, kind)| Field::new(name, FieldType::parse(kind).unwrap())).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub kind: String,
    pub values: Vec<f64>,
    pub state: Vec<Value>,
    pub collections: Vec<Data>,
    pub parent: EntityId,
}

impl Thing {
    fn new(schema: &Schema, values: Vec<f64>) -> Self {
        let collections = schema.collections.iter().map(|collection| Data::empty(&collection.shape)).collect();
        Self { kind: schema.name.clone(), values, state: vec![Value::Nil; schema.state.len()], collections, parent: 0 }
    }

    fn edit(&mut self, kinds: &Kinds, edit: &Edit) {
        let schema = kinds.all().iter().find(|schema| schema.name == self.kind).unwrap();
        let shape = &schema.collections[edit.collection].shape;
        self.collections[edit.collection].apply(shape, &edit.path, &edit.action).unwrap();
    }

    /// Returns the arguments of the events.
    fn change(&mut self, kinds: &Kinds, changes: Changes) -> impl Iterator<Item = Vec<u8>> + use<> {
        changes.fields.into_iter().for_each(|(field, value)| self.state[field] = value);
        changes.edits.iter().for_each(|edit| self.edit(kinds, edit));
        self.parent = changes.parent.unwrap_or(self.parent);
        changes.events.into_iter().map(|(_, arguments)| arguments)
    }
}

#[derive(Default)]
pub struct Spectator {
    pub kinds: Kinds,
    pub client: Option<Client>,
    pub things: BTreeMap<EntityId, Thing>,
    /// In the order of their spawns.
    pub ever_seen: Vec<EntityId>,
    pub events: Vec<(EntityId, Vec<u8>)>,
    /// The entities that were in view when they were despawned, as they were last shown.
    pub ended: BTreeMap<EntityId, Thing>,
}

type RuleEffect = Box<dyn FnOnce(&mut Server)>;

pub struct Realm {
    pub world: World,
    pub kinds: Kinds,
    pub server: Server,
    pub things: BTreeMap<EntityId, Thing>,
    /// What the rule hides, by client ID.
    pub hidden: BTreeSet<(u32, EntityId)>,
    pub owners: BTreeMap<EntityId, PeerId>,
    /// The verb and the payload of each message that either side has taken in.
    pub heard: Vec<(u8, Vec<u8>)>,
    pub moves: Vec<Move>,
    pub faults: Vec<(PeerId, String)>,
    pub spectators: Vec<Spectator>,
    /// The server runs no steps.
    pub is_stalled: bool,
    /// The server hears no acknowledgement of a snapshot.
    pub drops_acks: bool,
    /// What a rule does to the server besides answering, once.
    pub rule_effect: Option<RuleEffect>,
    moved: BTreeSet<EntityId>,
}

fn replication_message(incoming: &Incoming) -> Option<(PeerId, u8, &[u8])> {
    let Incoming::Event(Event::Message { peer, verb, payload, .. }) = incoming else { return None };
    Some((*peer, *verb, payload))
}

impl SnapshotSource for Realm {
    fn parts(&mut self) -> (&mut Server, &Kinds, Option<&mut dyn Endpoint>) {
        (&mut self.server, &self.kinds, Some(&mut self.world.server.endpoint))
    }

    fn now(&mut self) -> Instant {
        self.world.now
    }

    fn capture(&mut self) {
        for id in std::mem::take(&mut self.moved) {
            self.server.capture(self.server.key(id), &self.things[&id].values);
        }
    }

    fn is_visible(&mut self, peer: PeerId, entity: EntityId) -> bool {
        self.rule_effect.take().into_iter().for_each(|effect| effect(&mut self.server));
        !self.hidden.contains(&(peer.client_id(), entity))
    }

    fn report_fault(&mut self, _: Instant, peer: PeerId, problem: String) {
        self.faults.push((peer, problem));
    }
}

impl Realm {
    /// The clients define the kinds in the opposite order. They have yet to connect.
    pub fn new(schemas: &[Schema], clients: usize) -> Self {
        let define = |schemas: &mut dyn Iterator<Item = &Schema>| {
            let mut kinds = Kinds::default();
            schemas.for_each(|schema| _ = kinds.define(schema.clone()).unwrap());
            kinds
        };
        let mut world = World::secure(ServerConfig::default());
        (0..clients).for_each(|_| world.dial(ClientConfig::default()));
        let spectator = |_| Spectator { kinds: define(&mut schemas.iter().rev()), ..Spectator::default() };
        Self {
            world,
            kinds: define(&mut schemas.iter()),
            server: Server::default(),
            things: BTreeMap::new(),
            hidden: BTreeSet::new(),
            owners: BTreeMap::new(),
            heard: Vec::new(),
            moves: Vec::new(),
            faults: Vec::new(),
            spectators: (0..clients).map(spectator).collect(),
            is_stalled: false,
            drops_acks: false,
            rule_effect: None,
            moved: BTreeSet::new(),
        }
    }

    /// Connects so many clients that any which join afterwards get each snapshot a step late. They define no kind.
    pub fn with_crowd(schemas: &[Schema], clients: usize) -> Self {
        let mut realm = Self::new(schemas, clients);
        let latecomers = std::mem::take(&mut realm.world.clients);
        let spectators = std::mem::take(&mut realm.spectators);
        (0..clients + 32).for_each(|_| realm.world.dial(ClientConfig::default()));
        realm.world.clients.drain(..clients);
        realm.run(0.5);
        realm.world.clients.splice(0..0, latecomers);
        realm.spectators = spectators;
        realm
    }

    /// The server's name for a client, once that is connected.
    pub fn peer(&self, client: usize) -> Option<PeerId> {
        let id = self.world.clients[client].endpoint.peers().first()?.client_id();
        self.world.server.endpoint.peers().into_iter().find(|peer| peer.client_id() == id)
    }

    pub fn spawn(&mut self, kind: KindId, values: &[f64]) -> EntityId {
        let (id, schema) = (self.server.spawn(&self.kinds, kind), &self.kinds.all()[kind]);
        self.things.insert(id, Thing::new(schema, Vec::new()));
        self.place(id, values);
        id
    }

    pub fn despawn(&mut self, id: EntityId) {
        self.moved.remove(&id);
        self.server.despawn(id, &self.things.remove(&id).unwrap().values, b"");
    }

    pub fn edit(&mut self, id: EntityId, edit: Edit) {
        self.things.get_mut(&id).unwrap().edit(&self.kinds, &edit);
        self.server.edit(id, edit);
    }

    /// With 0 as the parent, it detaches the entity.
    pub fn attach(&mut self, id: EntityId, parent: EntityId) {
        self.things.get_mut(&id).unwrap().parent = parent;
        self.server.set_parent(id, Some(parent));
    }

    pub fn place(&mut self, id: EntityId, values: &[f64]) {
        self.things.get_mut(&id).unwrap().values = values.to_vec();
        self.moved.insert(id);
    }

    pub fn set(&mut self, id: EntityId, field: usize, value: Value) {
        self.things.get_mut(&id).unwrap().state[field] = value.clone();
        self.server.set_field(id, field, value);
    }

    pub fn set_owner(&mut self, id: EntityId, owner: Option<PeerId>) {
        self.owners.remove(&id);
        self.owners.extend(owner.map(|owner| (id, owner)));
        self.server.set_owner(id, owner);
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP.as_secs_f64()).round() as usize).for_each(|_| self.step());
    }

    pub fn step(&mut self) {
        self.step_server();
        self.world.step();
        let inboxes = self.world.clients.iter().map(|client| &client.inbox).chain([&self.world.server.inbox]);
        let messages = inboxes.flatten().filter_map(replication_message);
        self.heard.extend(messages.map(|(_, verb, payload)| (verb, payload.to_vec())));
        (0..self.spectators.len()).for_each(|client| self.step_client(client));
    }

    fn step_server(&mut self) {
        let (now, node) = (self.world.now, &mut self.world.server);
        for incoming in node.inbox.drain(..) {
            match (replication_message(&incoming), &incoming) {
                (Some((_, 0x14, _)), _) if self.drops_acks => {}
                (Some((peer, verb, payload)), _) => self.server.receive(peer, verb, payload).unwrap(),
                (_, &Incoming::Event(Event::Connected { peer })) => self.server.join(now, peer),
                (_, &Incoming::Event(Event::Disconnected { peer: Some(peer), .. })) => self.server.leave(peer),
                _ => {}
            }
        }
        if self.is_stalled {
            return;
        }
        self.moves.extend(self.server.advance(DT));
        replicate(self);
    }

    /// What is not replication's stays in the inbox.
    fn step_client(&mut self, index: usize) {
        let (now, node) = (self.world.now, &mut self.world.clients[index]);
        let Spectator { kinds, client, things, ever_seen, events, ended } = &mut self.spectators[index];
        node.inbox.retain(|incoming| {
            match (replication_message(incoming), incoming) {
                (Some((_, verb, payload)), _) => client.as_mut().unwrap().receive(now, kinds, verb, payload).unwrap(),
                (_, &Incoming::Event(Event::Connected { peer })) => {
                    *client = Some(Client::new(peer));
                    things.clear();
                }
                _ => return true,
            }
            false
        });
        let Some(client) = client else { return };
        client.advance(DT);
        client.pose(DT, |id, values, _| things.get_mut(&id).unwrap().values = values.to_vec());
        while let Some(event) = client.poll() {
            match event {
                ClientEvent::Spawned { entity, kind, values } => {
                    assert_eq!(things.insert(entity, Thing::new(&kinds.all()[kind], values)), None, "spawned twice");
                    ever_seen.push(entity);
                }
                ClientEvent::Changed { entity, changes } => {
                    events.extend(things.get_mut(&entity).unwrap().change(kinds, changes).map(|event| (entity, event)));
                }
                ClientEvent::Despawned { entity, reason } => {
                    let thing = things.remove(&entity).unwrap();
                    assert!(reason.is_none() || ended.insert(entity, thing).is_none(), "ended twice");
                }
                ClientEvent::Corrected { entity, mut values, state, changes, .. } => {
                    client.replayed(entity, &mut values);
                    let thing = things.get_mut(&entity).unwrap();
                    events.extend(thing.change(kinds, changes).map(|event| (entity, event)));
                    (thing.values, thing.state) = (values, state);
                }
            }
        }
        client.send(now, kinds, &mut node.endpoint);
    }

    #[track_caller]
    pub fn assert_copied(&self, client: usize, id: EntityId) {
        let (original, copy) = (&self.things[&id], self.spectators[client].things.get(&id));
        let copy = copy.unwrap_or_else(|| panic!("client {client} lacks entity {id}"));
        let is_near = original.values.iter().zip(&copy.values).all(|(a, b)| (a - b).abs() <= PRECISION * 0.5001);
        assert!(is_near && (&original.kind, &original.state) == (&copy.kind, &copy.state), "{original:?} {copy:?}");
    }
}
