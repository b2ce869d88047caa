//! Replication: a client that is sent any snapshots, or a server that is sent any kinds, acknowledgements and inputs.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use moai_net::replication::*;
use moai_net::rpc::Value;
use moai_net::{Endpoint, PeerId, Role, verbs};

use crate::link::Link;
use crate::steps;

/// Steps below this are messages, by their place among the verbs of replication.
const FRAMES: u8 = 4;
const DT: f64 = 1.0 / 30.0;

fn kinds() -> Kinds {
    let attribute = |(name, blend, axis): (&str, _, _)| Attribute { name: name.into(), precision: 0.01, blend, axis };
    let attributes = [("r", Blend::Angle, None), ("s", Blend::Step, None), ("x", Blend::Linear, Some(0))];
    let fields = |types: &str| types.split(' ').map(|name| Field::new(name, FieldType::parse(name).unwrap())).collect();
    let prop = Schema { name: "prop".into(), attributes: attributes.map(attribute).into(), ..Schema::default() };
    let (state, input) = (fields("axis boolean f32 f64 i16 string u32"), fields("axis boolean f32"));
    let scalar = |kind| Box::new(Shape::Scalar(kind));
    let item =
        Shape::Record(vec![("a".into(), *scalar(FieldType::Entity)), ("b".into(), Shape::Map(scalar(FieldType::F32)))]);
    let grid = Shape::Grid { cell: scalar(FieldType::Signed(8)), width: 9, height: 9 };
    let collections = [Shape::Map(scalar(FieldType::String)), Shape::List(Box::new(item)), grid]
        .map(|shape| Collection { name: shape.to_string().replace(' ', ""), is_private: shape.cells() > 0, shape });
    let (collections, events) = (collections.into(), vec!["shout".into()]);
    let hero = Schema { name: "hero".into(), state, input, collections, events, ..prop.clone() };
    let mut ball = Schema { name: "ball".into(), is_predicted_by_all: true, ..hero.clone() };
    ball.add_body();
    let mut kinds = Kinds::default();
    for schema in [hero, prop, ball] {
        kinds.define(schema).unwrap();
    }
    kinds
}

trait Side {
    /// Says whether the message was taken in.
    fn receive(&mut self, now: Instant, verb: u8, payload: &[u8]) -> bool;

    /// Runs a frame, and gives the messages that it has sent.
    fn frame(&mut self, now: Instant) -> Vec<(u8, Vec<u8>)>;
}

struct Watcher {
    kinds: Kinds,
    link: Link,
    client: Client,
    /// Each entity's kind and collections.
    shown: BTreeMap<EntityId, (KindId, Vec<Data>)>,
    steps: u64,
}

impl Watcher {
    fn new() -> Self {
        let link = Link::new(Role::Client);
        Self { kinds: kinds(), client: Client::new(link.peer), link, shown: BTreeMap::new(), steps: 0 }
    }
}

fn assert_finite(values: &[f64]) {
    assert!(values.iter().all(|value| value.is_finite()), "{values:?}");
}

fn assert_admitted(field: &Field, value: &Value) {
    assert_eq!(field.kind.validate(value.clone()).as_ref(), Ok(value));
}

/// The game relies on every edit that it is given to fit.
fn apply(kinds: &Kinds, (kind, collections): &mut (KindId, Vec<Data>), changes: &Changes) {
    let schema = &kinds.all()[*kind];
    changes.fields.iter().for_each(|(index, value)| assert_admitted(&schema.state[*index], value));
    for Edit { collection, path, action } in &changes.edits {
        collections[*collection].apply(&schema.collections[*collection].shape, path, action).expect("the edit fits");
    }
    assert!(changes.events.iter().all(|(event, _)| *event < schema.events.len()));
}

impl Side for Watcher {
    fn receive(&mut self, now: Instant, verb: u8, payload: &[u8]) -> bool {
        self.client.receive(now, &self.kinds, verb, payload).is_ok()
    }

    fn frame(&mut self, now: Instant) -> Vec<(u8, Vec<u8>)> {
        let Self { kinds, link, client, shown, steps } = self;
        *steps += 1;
        client.advance(DT);
        client.pose(DT, |entity, values, _| {
            assert!(shown.contains_key(&entity), "an entity moves that is not there");
            assert_finite(values);
        });
        while let Some(event) = client.poll() {
            match event {
                ClientEvent::Spawned { entity, kind, values } => {
                    let collections = kinds.all()[kind].collections.iter().map(|it| Data::empty(&it.shape)).collect();
                    assert_eq!(shown.insert(entity, (kind, collections)), None, "spawned twice");
                    assert_finite(&values);
                }
                ClientEvent::Changed { entity, changes } => apply(kinds, shown.get_mut(&entity).unwrap(), &changes),
                ClientEvent::Despawned { entity, .. } => assert!(shown.remove(&entity).is_some(), "despawned twice"),
                ClientEvent::Corrected { entity, mut values, changes, .. } => {
                    apply(kinds, shown.get_mut(&entity).unwrap(), &changes);
                    client.replayed(entity, &mut values);
                    assert_finite(&values);
                }
            }
        }
        if let Some(PhysicsCorrection { lead, bodies }) = client.correct_bodies(*steps, DT) {
            assert!(lead <= (*steps).min(120));
            for BodyCorrection { entity, mut values, changes, .. } in bodies {
                apply(kinds, shown.get_mut(&entity).unwrap(), &changes);
                client.replayed(entity, &mut values);
                assert_finite(&values);
            }
        }
        for &entity in shown.keys().take(4) {
            client.predict_event(entity, 0, Vec::new());
            if let Some(mut values) = client.steer(entity, vec![1.0.into(), Value::Boolean(true), 0.5.into()], *steps) {
                client.moved(entity, &mut values);
            }
        }
        client.send(now, kinds, link);
        std::mem::take(&mut link.sent)
    }
}

/// A game in which the client's hero moves and changes, and props come and go.
struct Match {
    kinds: Kinds,
    link: Link,
    server: Server,
    entities: Vec<EntityId>,
    frames: u32,
    now: Instant,
}

impl Match {
    fn new(now: Instant) -> Self {
        let (kinds, link, mut server) = (kinds(), Link::new(Role::Server), Server::default());
        server.join(now, link.peer);
        let entities = vec![server.spawn(&kinds, 0), server.spawn(&kinds, 2), server.spawn(&kinds, 1)];
        entities[..2].iter().for_each(|&entity| server.set_owner(entity, Some(link.peer)));
        Self { kinds, link, server, entities, frames: 0, now }
    }
}

impl SnapshotSource for Match {
    fn parts(&mut self) -> (&mut Server, &Kinds, Option<&mut dyn Endpoint>) {
        (&mut self.server, &self.kinds, Some(&mut self.link))
    }

    fn now(&mut self) -> Instant {
        self.now
    }

    fn capture(&mut self) {
        let (server, time) = (&mut self.server, f64::from(self.frames));
        self.entities.iter().for_each(|&id| server.capture(server.key(id), &[time * 50.0, 1.0, time * time].repeat(3)));
    }

    fn is_visible(&mut self, _: PeerId, _: EntityId) -> bool {
        true
    }

    /// A client may send any kinds, so a fault is an expected outcome.
    fn report_fault(&mut self, _: Instant, _: PeerId, _: String) {}
}

impl Side for Match {
    fn receive(&mut self, _: Instant, verb: u8, payload: &[u8]) -> bool {
        self.server.receive(self.link.peer, verb, payload).is_ok()
    }

    fn frame(&mut self, now: Instant) -> Vec<(u8, Vec<u8>)> {
        let Self { kinds, server, entities, frames, .. } = self;
        for step in server.advance(DT) {
            server.share_input(step.entity, &step.input);
            kinds.all()[0].input.iter().zip(&step.input).for_each(|(field, value)| assert_admitted(field, value));
            server.rewind(step.peer, Some(step.drawn)).iter().for_each(|(_, values)| assert_finite(values));
        }
        *frames += 1;
        let (time, field) = (f64::from(*frames), *frames as usize % 7);
        let value = [1.0.into(), Value::Boolean(true), time.into(), 0.1.into(), (-3.0).into(), "a".into(), time.into()];
        server.set_field(entities[0], field, value[field].clone());
        let (first, text) = (Key::Number(1), Data::Scalar(Value::String(vec![b'x'; 700])));
        let item = Data::Record(vec![
            Data::Scalar(2.0.into()),
            Data::Map([(first.clone(), Data::Scalar(time.into()))].into()),
        ]);
        let mut edit = |collection, key, action| server.edit(entities[0], Edit { collection, path: vec![key], action });
        match field {
            // Together, these two do not fit in a datagram.
            0 => [first, Key::Text([7].into())].into_iter().for_each(|key| edit(0, key, Action::Set(text.clone()))),
            1 => edit(1, first, Action::Insert(item)),
            2 => entities.push(server.spawn(kinds, 1)),
            3 => {
                edit(1, first.clone(), Action::Remove);
                edit(2, first, Action::Set(Data::Scalar(5.0.into())));
            }
            4 => server.teleport(entities[2]),
            5 => {
                server.emit(entities[1], 0, vec![1, 2]);
                server.set_parent(entities[2], Some(entities[0]));
            }
            _ => server.despawn(entities.remove(2), &[1.0; 3], b"gone"),
        }
        self.now = now;
        replicate(self);
        std::mem::take(&mut self.link.sent)
    }
}

pub fn check(input: &[u8]) -> bool {
    let (mut now, mut steps) = (Instant::now(), steps::split(input));
    let Some((side, _)) = steps.next() else { return false };
    // Most of what is parsed is the client's.
    let mut side: Box<dyn Side> = if side == 0 { Box::new(Match::new(now)) } else { Box::new(Watcher::new()) };
    let mut was_taken = false;
    for (action, bytes) in steps.chain([(FRAMES, &[3][..])]) {
        if action % 5 < FRAMES {
            was_taken |= side.receive(now, verbs::REPLICATION.start() + action % 5, bytes);
            continue;
        }
        now += Duration::from_millis(20 * u64::from(steps::byte(bytes, 1)));
        for _ in 0..=steps::byte(bytes, 0) % 8 {
            now += Duration::from_secs_f64(DT);
            side.frame(now);
        }
    }
    was_taken
}

/// What each side hears of an honest session, short and long.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut now = Instant::now();
    let mut sides: [Box<dyn Side>; 2] = [Box::new(Match::new(now)), Box::new(Watcher::new())];
    let (mut heard, mut seeds) = ([0, 1].map(|side| vec![(side, Vec::new())]), Vec::new());
    for frame in 1..=16 {
        now += Duration::from_secs_f64(DT);
        for (from, to) in [(0, 1), (1, 0)] {
            heard[from].push((FRAMES, Vec::new()));
            for (verb, payload) in sides[from].frame(now) {
                assert!(sides[to].receive(now, verb, &payload));
                heard[to].push((verb - verbs::REPLICATION.start(), payload));
            }
        }
        if frame == 4 || frame == 16 {
            seeds.extend(heard.iter().map(|steps| steps::join(steps)));
        }
    }
    seeds
}
