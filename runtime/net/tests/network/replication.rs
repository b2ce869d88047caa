//! Snapshots, interest and interpolation.

use moai_net::replication::*;
use moai_net::*;

use crate::realm::{DT, Realm, Thing, fields, schema};
use crate::world::server_address;

fn distance(a: &[f64], b: &[f64]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// 1 at the edge of the view.
fn remoteness(thing: &Thing, view: View) -> f64 {
    distance(&thing.values, &view.center.map(f64::from)) / f64::from(view.radius.unwrap_or(f32::INFINITY))
}

fn bytes_sent(realm: &Realm) -> u64 {
    realm.world.server.endpoint.counters().bytes_sent
}

/// As in `swarm.lua`.
fn mote(number: u64, step: u32) -> [f64; 2] {
    let angle = number as f64 + f64::from(step) / 60.0;
    [(number % 40) as f64 * 50.0 + 100.0 * angle.cos(), (number / 40) as f64 * 50.0 + 100.0 * angle.sin()]
}

/// Bytes of UDP payload, both ways: for each mote in each snapshot, and for each second at rest.
fn cost_of_swarm(link: &str) -> (f64, f64) {
    let mut realm = Realm::new(&[schema("mote", &[("number", "u16")])], 1);
    realm.world.set_link(link);
    for number in 1..=1000 {
        realm.spawn(0, &mote(number, 0));
        realm.set(number, 0, (number as f64).into());
    }
    realm.run(4.0);
    let traffic = |realm: &Realm| (bytes_sent(realm) + realm.world.clients[0].endpoint.counters().bytes_sent) as f64;
    let (before, mut steps_moved, mut longest_stride) = (traffic(&realm), [0; 1000], 0.0f64);
    for step in 1..=360 {
        (1..=1000).filter(|_| step <= 300).for_each(|number| realm.place(number, &mote(number, step)));
        let shown = realm.spectators[0].things.clone();
        realm.step();
        for (id, thing) in &realm.spectators[0].things {
            steps_moved[*id as usize - 1] += u32::from(thing.values != shown[id].values);
            longest_stride = longest_stride.max(distance(&thing.values, &shown[id].values));
        }
    }
    let moving = (traffic(&realm) - before) / 1000.0 / 150.0;
    assert!(steps_moved.iter().all(|&steps| steps >= 270), "{link}: {:?} steps", steps_moved.iter().min());
    assert!(longest_stride < 5.0 * 100.0 / 60.0, "{link}: a stride of {longest_stride}");
    realm.run(2.0);
    (1..=1000).for_each(|id| realm.assert_copied(0, id));
    let before = traffic(&realm);
    realm.run(4.0);
    (moving, (traffic(&realm) - before) / 4.0)
}

#[test]
fn a_swarm_moves_smoothly_and_cheaply() {
    for link in ["loss=0", "loss=20%", "loss=20%,latency=75ms,jitter=10ms"] {
        let (moving, resting) = cost_of_swarm(link);
        println!("{link}: {moving:.2} bytes for each mote in each snapshot, and {resting:.0} a second at rest");
        assert!(moving <= 4.0 && resting <= 200.0);
    }
}

#[test]
fn full_snapshots_repeat_everything_at_the_rate_that_is_set() {
    for (snapshot_rate, each_second) in [(30, 30), (20, 20), (25, 25), (0, 60), (500, 60)] {
        let mut realm = Realm::new(&[schema("rock", &[("name", "string")])], 1);
        realm.server.settings = Settings { snapshot_rate, is_full: true, ..Settings::default() };
        let rock = realm.spawn(0, &[1.0, 2.0]);
        realm.set(rock, 0, "Basalt".into());
        realm.run(1.0);
        let before = realm.server.counters;
        realm.run(2.0);
        assert_eq!(realm.server.counters.updates - before.updates, 2 * each_second);
        assert!(realm.server.counters.bytes - before.bytes > 2 * each_second * 12);
        realm.set(rock, 0, Value::Nil);
        realm.run(0.5);
        realm.assert_copied(0, rock);
    }
}

const TYPES: [(&str, &str); 6] =
    [("a", "boolean"), ("b", "u32"), ("c", "i16"), ("d", "f64"), ("e", "string"), ("f", "string")];

fn random_value(random: &mut fastrand::Rng, field: usize) -> Value {
    match field {
        _ if random.u8(..4) == 0 => Value::Nil,
        0 => Value::Boolean(random.bool()),
        1 => f64::from(random.u32(..) >> random.u8(..32)).into(),
        2 => f64::from(random.i16(..)).into(),
        3 => (random.f64() * 1e20).into(),
        _ => Value::String(vec![random.u8(..); if random.u8(..8) == 0 { 1000 } else { random.usize(..9) }]),
    }
}

fn meddle(realm: &mut Realm, random: &mut fastrand::Rng, views: &mut [View]) {
    let point = |random: &mut fastrand::Rng| [random.f64() * 1000.0 - 500.0, random.f64() * 1000.0 - 500.0];
    let client = random.usize(..views.len());
    let (peer, id) = (realm.peer(client), random.choice(realm.things.keys().copied().collect::<Vec<_>>()));
    match (random.u32(..100), id) {
        (0..12, _) | (_, None) => _ = realm.spawn(random.usize(..4), &point(random)),
        (12..20, Some(id)) => realm.despawn(id),
        (20..50, Some(id)) => {
            let old = realm.things[&id].values.clone();
            realm.place(id, &[old[0] + random.f64() * 60.0 - 30.0, old[1] + random.f64() * 60.0 - 30.0]);
        }
        (50..55, Some(id)) => {
            realm.place(id, &point(random));
            realm.server.teleport(id);
        }
        (55..75, Some(id)) => {
            let field = random.usize(..TYPES.len());
            realm.set(id, field, random_value(random, field));
        }
        (75..85, Some(id)) => {
            let pair = (peer.map_or(0, PeerId::client_id), id);
            _ = realm.hidden.remove(&pair) || realm.hidden.insert(pair);
        }
        (85..88, Some(id)) => realm.set_owner(id, peer.filter(|_| random.bool())),
        (88..98, _) => views[client].center = views[client].center.map(|middle| middle + random.f32() * 60.0 - 30.0),
        _ => {
            let ([x, y], radius) = (point(random), (random.u8(..5) > 0).then(|| 20.0 + random.f32() * 500.0));
            views[client] = View { center: [x as f32, y as f32, 0.0], radius, budget: random.bool().then_some(6000.0) };
        }
    }
}

#[test]
fn whatever_happens_each_client_ends_with_what_it_may_see() {
    let plain = |name| schema(name, &TYPES);
    let schemas = [
        plain("plain"),
        Schema { has_rule: true, ..plain("ruled") },
        Schema { is_global: true, ..plain("global") },
        Schema { input: fields(&[("x", "axis")]), ..plain("steered") },
    ];
    for seed in 0..12 {
        let mut realm = if seed % 4 == 2 { Realm::with_crowd(&schemas, 3) } else { Realm::new(&schemas, 3) };
        let mut random = fastrand::Rng::with_seed(seed);
        let mut views = [View::default(); 3];
        realm.server.settings.is_full = seed == 11;
        realm.world.link = Conditioner::new(realm.world.now, Conditions::default(), seed);
        realm.world.set_link("latency=40ms,jitter=30ms,loss=20%,duplicate=3%,reorder=10%,blackout=1200ms/7s");
        let step = |realm: &mut Realm, views: &[View]| {
            for (client, &view) in views.iter().enumerate() {
                realm.peer(client).into_iter().for_each(|peer| realm.server.set_view(peer, view));
            }
            realm.step();
        };
        for _ in 0..900 {
            (0..random.u8(..6)).for_each(|_| meddle(&mut realm, &mut random, &mut views));
            for id in realm.things.keys().copied().filter(|id| id % 3 == 0).collect::<Vec<_>>() {
                let old = realm.things[&id].values.clone();
                realm.place(id, &[old[0] + 3.0 * (old[1] / 50.0).cos(), old[1] + random.f64() - 0.5]);
            }
            if random.u32(..250) == 0 {
                let fresh = SecureClient::new(realm.world.now, vec![server_address()], ClientConfig::default());
                let client = random.usize(..3);
                (realm.world.clients[client].endpoint, realm.spectators[client].client) = (fresh.unwrap(), None);
            }
            step(&mut realm, &views);
        }
        realm.world.set_link("latency=40ms,loss=20%");
        views.iter_mut().for_each(|view| view.budget = None);
        (0..420).for_each(|_| step(&mut realm, &views));

        for (client, view) in views.iter().enumerate() {
            let (peer, spectator) = (realm.peer(client).unwrap(), &realm.spectators[client]);
            assert!(spectator.things.keys().all(|id| realm.things.contains_key(id)), "seed {seed}: a ghost");
            for (&id, thing) in &realm.things {
                let is_own = realm.owners.get(&id) == Some(&peer);
                let is_allowed = thing.kind != "ruled" || !realm.hidden.contains(&(peer.client_id(), id));
                let radius = view.radius.filter(|_| thing.kind != "global" && !is_own);
                let remoteness = remoteness(thing, View { radius, ..*view });
                let is_seen = spectator.things.contains_key(&id);
                assert!(is_seen || !is_allowed || remoteness > 1.0, "seed {seed}: {id} is missing");
                assert!(!is_seen || (is_allowed && remoteness < 1.1), "seed {seed}: {id} is not to be seen");
                if is_seen {
                    realm.assert_copied(client, id);
                    let owner = realm.owners.get(&id).map(|owner| owner.client_id());
                    assert_eq!(spectator.client.as_ref().unwrap().owner(id), owner, "seed {seed}");
                }
            }
        }
    }
}

/// A wrong baseline would leave a copy off by the same amount for good, since every later record is a difference.
#[test]
fn a_crowd_that_keeps_moving_is_copied_exactly_while_some_of_it_stops_starts_and_is_replaced() {
    let links = ["loss=0", "loss=3%,latency=30ms", "loss=20%,latency=40ms,jitter=30ms", "blackout=1500ms/3s"];
    for (seed, link) in (0..8).zip(links.iter().cycle()) {
        let (mut realm, mut random) = (Realm::new(&[schema("mote", &TYPES[..3])], 2), fastrand::Rng::with_seed(seed));
        realm.world.link = Conditioner::new(realm.world.now, link.parse().unwrap(), seed);
        // Each with its circle, how far round that it has got, and whether it is moving.
        let mut motes: Vec<_> = (0..800).map(|number| (realm.spawn(0, &mote(number, 0)), number, 0, true)).collect();
        // One view takes a datagram, and the other several.
        let view = |client: usize, step: u32| {
            let [x, y] = mote(420, step.min(420));
            let budget = (seed >= 4 && (120..300).contains(&step)).then_some([2e3, 3e4][client]);
            View { center: [x as f32, y as f32, 0.0], radius: Some([250.0, 900.0][client]), budget }
        };
        for step in 0..700 {
            for (id, number, progress, is_moving) in motes.iter_mut().filter(|_| step < 480) {
                match random.u32(..1000) {
                    0 => {
                        realm.despawn(*id);
                        *id = realm.spawn(0, &[0.0; 2]);
                    }
                    1 => realm.set(*id, 1, f64::from(step).into()),
                    2 => realm.set_owner(*id, realm.peer(random.usize(..2))),
                    3 => *is_moving = false,
                    4..20 => *is_moving = true,
                    20 => *number = random.u64(..800),
                    21 => {
                        *number = random.u64(..800);
                        realm.server.teleport(*id);
                    }
                    _ => {}
                }
                *progress += u32::from(*is_moving);
                realm.place(*id, &mote(*number, *progress));
            }
            if step == 480 {
                realm.world.set_link("loss=0");
            }
            for client in 0..2 {
                realm.peer(client).into_iter().for_each(|peer| realm.server.set_view(peer, view(client, step)));
            }
            realm.step();
            // Every other step ends with a snapshot.
            for (client, peer) in (0..2).filter(|_| step % 2 == 0).filter_map(|n| Some((n, realm.peer(n)?))) {
                let is_foreign = |id| realm.owners.get(id) != Some(&peer);
                for (id, thing) in realm.things.iter().filter(|&(id, _)| is_foreign(id)) {
                    let is_near = remoteness(thing, view(client, step)) < 1.1;
                    assert!(is_near || !realm.server.is_shown(peer, *id), "seed {seed}, step {step}: {id} is shown");
                }
            }
        }
        assert_eq!(realm.server.counters.deferred > 0, seed >= 4);
        for (client, spectator) in realm.spectators.iter().enumerate() {
            assert!(spectator.things.len() > 50 && spectator.things.keys().all(|id| realm.things.contains_key(id)));
            for (&id, thing) in &realm.things {
                let remoteness = remoteness(thing, view(client, 700));
                let is_own = realm.owners.get(&id) == realm.peer(client).as_ref();
                let is_seen = spectator.things.contains_key(&id);
                assert!(!is_seen || is_own || remoteness < 1.1, "seed {seed}: {id} is not to be seen");
                if is_seen || is_own || remoteness <= 1.0 {
                    realm.assert_copied(client, id);
                }
            }
        }
    }
}

/// 600 motes, each spawned after some scenery, and a client that has joined since. Returns the bytes of an update.
fn cost_for_a_latecomer(link: &str, scenery_between: u64) -> (Realm, f64) {
    let mut realm = Realm::new(&[schema("mote", &[])], 1);
    let kinds = std::mem::take(&mut realm.spectators[0].kinds);
    let (mut kinds, mut before) = (Some(kinds), realm.server.counters);
    let ids: Vec<_> = (0..600 * (1 + scenery_between)).map(|number| realm.spawn(0, &mote(number, 0))).collect();
    let motes: Vec<_> = ids.into_iter().skip(scenery_between as usize).step_by(1 + scenery_between as usize).collect();
    for step in 1..=360 {
        (0..).zip(&motes).for_each(|(number, &id)| realm.place(id, &mote(number, step)));
        match step {
            60 => {
                realm.world.set_link(link);
                realm.spectators[0].kinds = kinds.take().unwrap();
            }
            240 => before = realm.server.counters,
            _ => {}
        }
        realm.step();
    }
    let after = realm.server.counters;
    (realm, (after.bytes - before.bytes) as f64 / (after.updates - before.updates) as f64)
}

#[test]
fn scenery_adds_nothing_to_the_cost_of_movers_and_is_created_in_its_turn() {
    let [(_, alone), (realm, among)] = [0, 1].map(|scenery| cost_for_a_latecomer("loss=0", scenery));
    assert!(among < 1.01 * alone, "{among} bytes, against {alone}");
    assert_eq!(realm.spectators[0].ever_seen, Vec::from_iter(1..=1200));
}

#[test]
fn scenery_that_sets_off_among_movers_is_copied_exactly_on_a_bad_link() {
    let (mut realm, _) = cost_for_a_latecomer("loss=20%,latency=40ms,jitter=30ms", 2);
    for step in 0..120 {
        (1..=1800).filter(|id| id % 7 > 0).for_each(|id| realm.place(id, &mote(id, step)));
        realm.step();
    }
    (1..=1800).filter(|id| id % 5 == 0).for_each(|id| realm.despawn(id));
    realm.run(4.0);
    assert_eq!(realm.spectators[0].things.len(), realm.things.len());
    realm.things.keys().for_each(|&id| realm.assert_copied(0, id));
}

#[test]
fn what_a_client_may_not_see_costs_it_no_byte() {
    let mut realm = Realm::new(&[Schema { has_rule: true, ..schema("spy", &[("plan", "string")]) }], 1);
    realm.run(1.0);
    let peer = realm.peer(0).unwrap();
    realm.server.set_view(peer, View { radius: Some(100.0), ..View::default() });
    let (near, far) = (realm.spawn(0, &[0.0, 0.0]), realm.spawn(0, &[111.0, 0.0]));
    realm.hidden.insert((peer.client_id(), near));
    for step in 0..120 {
        realm.place(near, &[0.0, f64::from(step) / 2.0]);
        realm.set(far, 0, step.to_string().as_str().into());
        realm.step();
    }
    assert_eq!((realm.server.counters.updates, realm.spectators[0].ever_seen.len()), (0, 0));
    realm.hidden.clear();
    realm.run(0.5);
    realm.assert_copied(0, near);
}

#[test]
fn an_owner_that_loses_a_distant_entity_to_a_rule_hears_no_more_of_it() {
    let mut realm = Realm::new(&[Schema { has_rule: true, ..schema("spy", &[("plan", "string")]) }], 1);
    realm.run(1.0);
    let (peer, spy) = (realm.peer(0).unwrap(), realm.spawn(0, &[5000.0, 0.0]));
    realm.server.set_view(peer, View { radius: Some(100.0), ..View::default() });
    realm.set_owner(spy, Some(peer));
    realm.run(1.0);
    realm.assert_copied(0, spy);
    realm.heard.clear();
    realm.rule_effect = Some(Box::new(move |server| {
        server.set_owner(spy, None);
        server.set_field(spy, 0, Value::String(vec![b'x'; 500]));
    }));
    realm.run(1.0);
    assert!(realm.spectators[0].things.is_empty() && realm.heard.iter().all(|(_, payload)| payload.len() < 50));
}

#[test]
fn a_client_whose_turn_is_a_step_later_gets_the_snapshot_as_it_was_taken() {
    let spy = Schema { has_rule: true, input: fields(&[("x", "axis")]), ..schema("spy", &[("plan", "string")]) };
    let mut realm = Realm::with_crowd(&[spy], 1);
    realm.run(1.0);
    let (peer, ship, spy) = (realm.peer(0).unwrap(), realm.spawn(0, &[0.0, 0.0]), realm.spawn(0, &[0.0, 0.0]));
    realm.set_owner(ship, Some(peer));
    realm.run(1.0);
    let mut sent_at = Vec::new();
    for step in 0..120 {
        realm.spectators[0].client.as_mut().unwrap().steer(ship, vec![1.0.into()], 0).unwrap();
        realm.place(spy, &[f64::from(step), 0.0]);
        let before = realm.server.counters.snapshots;
        realm.step();
        if realm.server.counters.snapshots > before {
            sent_at.push((realm.server.time() / DT).round() as u32);
        }
    }
    // Snapshots are taken at the odd steps.
    assert!(sent_at.len() >= 59 && sent_at.iter().all(|step| step % 2 == 0), "{sent_at:?}");

    // A snapshot that has the spy in it is taken, and is still to be sent when the spy gets its orders.
    realm.place(spy, &[-1.0, 0.0]);
    let before = realm.server.counters.snapshots;
    realm.step();
    assert_eq!(realm.server.counters.snapshots, before);
    realm.hidden.insert((peer.client_id(), spy));
    realm.set(spy, 0, "secret".repeat(100).as_str().into());
    realm.run(1.0);
    assert!(realm.heard.iter().all(|(_, payload)| payload.len() < 300));
    realm.hidden.clear();
    realm.run(1.0);
    realm.assert_copied(0, spy);
}

#[test]
fn a_client_that_acknowledges_nothing_cannot_hold_a_slot_for_everything_that_has_gone() {
    let mut realm = Realm::new(&[schema("spark", &[])], 1);
    realm.run(1.0);
    realm.drops_acks = true;
    for _ in 0..80 {
        realm.things.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| realm.despawn(id));
        (0..100).for_each(|_| _ = realm.spawn(0, &[0.0, 0.0]));
        realm.run(2.0 * DT);
    }
    let shown = realm.spectators[0].ever_seen.len();
    assert!((4000..4400).contains(&shown), "{shown}");
    realm.drops_acks = false;
    realm.run(3.0);
    assert!(realm.spectators[0].things.keys().eq(realm.things.keys()));
}

#[test]
fn a_budget_holds_and_favours_what_is_near_but_starves_nothing() {
    let mut realm = Realm::new(&[schema("mote", &[("step", "u16")])], 1);
    realm.server.settings.budget = 8000.0;
    let ids: Vec<_> = (0..400).map(|index| realm.spawn(0, &[f64::from(index) * 10.0, 0.0])).collect();
    realm.run(3.0);
    let (before, mut updates) = (bytes_sent(&realm), [0; 400]);
    for step in 0..600 {
        ids.iter().for_each(|&id| realm.set(id, 0, f64::from(step).into()));
        let shown = realm.spectators[0].things.clone();
        realm.step();
        for (count, id) in updates.iter_mut().zip(&ids) {
            *count += u32::from(realm.spectators[0].things[id].state != shown[id].state);
        }
    }
    let rate = (bytes_sent(&realm) - before) / 10;
    assert!((7000..8200).contains(&rate) && realm.server.counters.deferred > 0, "{rate} bytes a second");
    assert!(updates[0] > 2 * updates[399] && updates.iter().all(|&count| count >= 10), "{updates:?}");
}

#[test]
fn a_budget_that_is_a_little_short_for_a_swarm_is_spent_evenly() {
    let mut realm = Realm::new(&[schema("mote", &[])], 1);
    realm.server.settings.budget = 60_000.0;
    (1..=1000).for_each(|number| _ = realm.spawn(0, &mote(number, 0)));
    let mut sizes = Vec::new();
    for step in 0..480 {
        (1..=1000).for_each(|number| realm.place(number, &mote(number, step)));
        let before = realm.server.counters.bytes;
        realm.step();
        sizes.extend(Some(realm.server.counters.bytes - before).filter(|_| step >= 240 && step % 2 == 0));
    }
    assert!(realm.server.counters.deferred > 0 && sizes.iter().all(|size| (1700..2300).contains(size)), "{sizes:?}");
}

#[test]
fn a_client_that_does_not_answer_is_told_the_same_less_and_less_often() {
    let mut realm = Realm::new(&[schema("rock", &[])], 1);
    realm.run(1.0);
    realm.world.set_link("loss=100%");
    let rock = realm.spawn(0, &[1.0, 2.0]);
    realm.run(4.0);
    assert!((5..=12).contains(&realm.server.counters.updates), "{:?}", realm.server.counters);
    realm.world.set_link("loss=0");
    realm.run(1.5);
    realm.assert_copied(0, rock);
}

#[test]
fn angles_take_the_short_way_and_teleports_do_not_slide() {
    let mut needle = schema("needle", &[]);
    needle.attributes[1] = Attribute { blend: Blend::Angle, axis: None, ..needle.attributes[1].clone() };
    let mut realm = Realm::new(&[needle], 1);
    realm.world.set_link("latency=75ms,loss=10%");
    let id = realm.spawn(0, &[0.0, 0.0]);
    realm.run(3.0);
    let mut jumps = 0;
    for step in 0..630 {
        let swing = 20.0 * (f64::from(step) / 10.0).sin();
        realm.place(id, &[f64::from(step / 60 * 1000) + swing, swing.rem_euclid(360.0)]);
        if step % 60 == 0 {
            realm.server.teleport(id);
        }
        let before = realm.spectators[0].things[&id].values[0];
        realm.step();
        let shown = &realm.spectators[0].things[&id].values;
        assert!((shown[0] + 40.0).rem_euclid(1000.0) < 80.0 && (shown[1] + 40.0).rem_euclid(360.0) < 80.0, "{shown:?}");
        jumps += u32::from(shown[0] - before > 500.0);
    }
    assert_eq!(jumps, 10);
}

#[test]
fn the_clock_is_in_step_and_the_delay_follows_jitter() {
    let mut realm = Realm::new(&[schema("mote", &[])], 1);
    let id = realm.spawn(0, &[0.0, 0.0]);
    let mut delay_on = |link| {
        realm.world.set_link(link);
        for _ in 0..360 {
            realm.place(id, &[realm.server.time() + DT, 0.0]);
            realm.step();
        }
        let client = realm.spectators[0].client.as_ref().unwrap();
        let (latest, drawn) = client.times(realm.world.now).unwrap();
        assert!((0.04..0.09).contains(&(realm.server.time() - latest)), "{latest} for {}", realm.server.time());
        assert!((realm.spectators[0].things[&id].values[0] - drawn).abs() < 0.011);
        latest - drawn
    };
    let delays = ["latency=45ms", "latency=45ms,jitter=80ms", "latency=45ms"].map(&mut delay_on);
    assert!(delays[0] < 0.075 && delays[1] > 0.11 && delays[2] < 0.075, "{delays:?}");
}

#[test]
fn a_client_recovers_when_its_server_starts_late_or_stalls() {
    let mut realm = Realm::new(&[schema("mote", &[])], 1);
    realm.server.advance(60.0);
    realm.is_stalled = true;
    realm.run(1.0);
    let id = realm.spawn(0, &[0.0, 0.0]);
    for stall in [0.0, 0.25, 5.0] {
        realm.is_stalled = true;
        realm.run(stall);
        realm.is_stalled = false;
        for _ in 0..240 {
            realm.place(id, &[realm.server.time(), 0.0]);
            realm.step();
        }
        let behind = realm.server.time() - realm.spectators[0].things[&id].values[0];
        assert!((0.04..0.3).contains(&behind), "{behind} s behind after a stall of {stall}");
    }
}

#[test]
fn a_kind_that_differs_is_refused_by_name() {
    let mut coarse = schema("ship", &[("health", "u8")]);
    coarse.attributes[1].precision = 0.5;
    for (theirs, problem) in [
        (schema("ship", &[("health", "u16")]), "field \"health\" is u8 on the server and u16 on the client"),
        (schema("ship", &[]), "field \"health\" is u8 on the server and absent on the client"),
        (coarse, "attribute y is 0.01 on the server and 0.5 on the client"),
    ] {
        let mut realm = Realm::new(&[schema("ship", &[("health", "u8")])], 1);
        realm.spectators[0].kinds = Kinds::default();
        realm.spawn(0, &[0.0, 0.0]);
        realm.run(11.0);
        assert_eq!(realm.faults[0].1, "kind \"ship\" is not defined on the client, which sees none of it");
        realm.spectators[0].kinds.define(theirs).unwrap();
        realm.run(1.0);
        assert_eq!(realm.world.clients[0].story(), format!("Denied(kind \"ship\": {problem})"));
        assert!(realm.spectators[0].ever_seen.is_empty());
    }
}

#[test]
fn the_server_runs_each_input_once_and_no_faster_than_time_passes() {
    for inputs_per_step in [1, 3] {
        let mut realm = Realm::new(&[Schema { input: fields(&[("count", "u16")]), ..schema("ship", &[]) }], 2);
        realm.world.set_link("latency=75ms,jitter=20ms,loss=10%");
        let ship = realm.spawn(0, &[0.0, 0.0]);
        realm.run(3.0);
        realm.set_owner(ship, realm.peer(0));
        realm.run(1.0);
        assert_eq!(realm.spectators[1].client.as_mut().unwrap().steer(ship, vec![1.0.into()], 0), None);
        for count in 0..300 * inputs_per_step {
            realm.spectators[0].client.as_mut().unwrap().steer(ship, vec![f64::from(count).into()], 0).unwrap();
            if (count + 1) % inputs_per_step == 0 {
                realm.step();
            }
        }
        assert!(realm.moves.len() <= 303, "{} moves", realm.moves.len());
        realm.run(1.0);
        let is_complete = realm.moves.iter().map(|run| run.input[0].clone()).eq((0..300).map(|n| f64::from(n).into()));
        assert_eq!(is_complete, inputs_per_step == 1);
    }
}

#[test]
fn the_input_delay_is_back_within_a_second_of_a_stall_and_no_input_is_lost() {
    for (has_body, stall) in [(false, 18), (true, 18), (false, 28), (false, 5)] {
        let mut ship = Schema { input: fields(&[("count", "u16")]), ..schema("ship", &[]) };
        if has_body {
            ship.add_body();
        }
        let mut realm = Realm::new(&[ship], 1);
        realm.world.set_link("latency=60ms,jitter=10ms,loss=3%");
        let ship = realm.spawn(0, &[0.0; 8]);
        realm.run(1.0);
        realm.set_owner(ship, realm.peer(0));
        realm.run(1.0);
        let mut delays = Vec::new();
        for step in 0..300 {
            realm.is_stalled = (120..120 + stall).contains(&step);
            realm.spectators[0].client.as_mut().unwrap().steer(ship, vec![(step as f64).into()], 0).unwrap();
            realm.step();
            delays.push(step + 1 - realm.moves.len());
        }
        assert!(delays[120 + stall + 60..].iter().all(|&delay| delay <= delays[119] + 2), "{stall}: {delays:?}");
        assert!((0..).zip(&realm.moves).all(|(count, run)| run.input[0] == f64::from(count).into()), "{stall}");
        assert!(realm.spectators[0].client.as_ref().unwrap().delay().unwrap() < 0.2);
    }
}

#[test]
fn damaged_messages_are_refused_or_harmless() {
    let ship = Schema { input: fields(&[("x", "f32"), ("y", "f64")]), ..schema("ship", &TYPES) };
    let (mut realm, mut random) = (Realm::new(&[ship], 1), fastrand::Rng::with_seed(3));
    let ids = [realm.spawn(0, &[0.0, 0.0]), realm.spawn(0, &[5.0, 5.0])];
    realm.run(1.0);
    let (peer, mut refused) = (realm.peer(0).unwrap(), 0);
    realm.set_owner(ids[0], Some(peer));
    for step in 0..60 {
        ids.iter().for_each(|&id| realm.place(id, &[f64::from(step), random.f64()]));
        realm.set(ids[1], step as usize % 4, random_value(&mut random, step as usize % 4));
        realm.spectators[0].client.as_mut().unwrap().steer(ids[0], vec![1.0.into(), random.f64().into()], 0);
        realm.step();
    }
    for _ in 0..200 {
        let Realm { world, server, spectators, heard, .. } = &mut realm;
        let mut client = Client::new(world.clients[0].peer());
        for (verb, payload) in heard.iter() {
            let mut payload = payload.clone();
            if random.u8(..4) == 0 {
                let place = random.usize(..payload.len());
                payload[place] = if random.bool() { random.u8(..) } else { 0 };
            }
            refused += u32::from(client.receive(world.now, &spectators[0].kinds, *verb, &payload).is_err());
            let _ = server.receive(peer, *verb, &payload);
            client.advance(DT);
            client.pose(DT, |_, values, _| assert!(values.iter().all(|value| value.is_finite())));
            while client.poll().is_some() {}
            client.send(world.now, &spectators[0].kinds, &mut world.clients[0].endpoint);
        }
        let mut inputs = server.advance(DT).into_iter().flat_map(|run| run.input);
        assert!(inputs.all(|value| matches!(value, Value::Number(number) if number.is_finite())));
        replicate(&mut realm);
        realm.server.rewind(peer, None);
    }
    assert!(refused > 0);
}

/// A session of three ships, with a verb and its payload on each line. Each half must go on being understood.
#[test]
fn the_messages_of_version_1_are_understood() {
    let ship = Schema { input: fields(&[("x", "axis"), ("y", "f32")]), ..schema("ship", &TYPES) };
    let mut realm = Realm::new(&[ship], 1);
    let definitions = std::mem::take(&mut realm.spectators[0].kinds);
    realm.run(0.5);
    let (peer, first) = (realm.peer(0).unwrap(), realm.spawn(0, &[1.0, 2.0]));
    realm.set_owner(first, Some(peer));
    let (now, mut client) = (realm.world.now, Client::new(peer));
    for message in include_str!("replication-v1.txt").lines().map(|line| hex::decode(line).unwrap()) {
        match message[0] {
            0x13 => client.receive(now, &definitions, message[0], &message[1..]).unwrap(),
            verb => realm.server.receive(peer, verb, &message[1..]).unwrap(),
        }
    }
    let inputs: Vec<_> = (0..3).flat_map(|_| realm.server.advance(DT)).map(|run| run.input).collect();
    assert_eq!(inputs, [14.0, 15.0].map(|y| [(-1.0).into(), y.into()]));
    let snapshots = realm.server.counters.snapshots;
    replicate(&mut realm);
    assert_eq!(realm.server.counters.snapshots, snapshots + 1);
    assert_eq!(realm.faults, []);

    client.advance(10.0);
    let events: Vec<_> = std::iter::from_fn(|| client.poll()).collect();
    let state = [Value::Boolean(true), 70000.0.into(), (-5.0).into(), 0.1.into(), "Ada".into(), "gone".into()];
    let of_fields = |fields| Changes { fields, ..Changes::default() };
    for expected in [
        ClientEvent::Corrected {
            entity: 1,
            values: vec![1.0, 2.0],
            state: vec![Value::Nil; 6],
            changes: Changes::default(),
            inputs: Vec::new(),
        },
        ClientEvent::Spawned { entity: 2, kind: 0, values: vec![90.25, 900.0] },
        ClientEvent::Changed { entity: 2, changes: of_fields(state.into_iter().enumerate().collect()) },
        ClientEvent::Changed { entity: 2, changes: of_fields(vec![(5, Value::Nil)]) },
        ClientEvent::Despawned { entity: 3, reason: None },
    ] {
        assert!(events.contains(&expected), "{expected:?} is not among {events:?}");
    }
}
