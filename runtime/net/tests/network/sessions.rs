//! Sessions that outlast an address, a server's process or a connection.

use std::time::Duration;

use moai_net::*;

use crate::world::{STEP, VERB, World, client_address, server_address};

const LINK: &str = "latency=60ms,jitter=10ms";

/// Steps until the condition holds, and returns the seconds that it took.
fn seconds_until(world: &mut World, mut condition: impl FnMut(&mut World) -> bool) -> f64 {
    let mut seconds = 0.0;
    while !condition(world) && seconds < 60.0 {
        world.step();
        seconds += STEP.as_secs_f64();
    }
    seconds
}

fn world_with(identity: &Identity, config: ServerConfig) -> World {
    let now = std::time::Instant::now();
    let mut world = World::new(now, SecureServer::new(now, identity.clone(), config));
    world.set_link(LINK);
    world.dial(ClientConfig { retry_attempts: 20, ..ClientConfig::default() });
    world.settle();
    world
}

fn holding(seconds: u64) -> World {
    let config = ServerConfig { hold: Duration::from_secs(seconds), max_connections: 1, ..ServerConfig::default() };
    world_with(&Identity::generate(), config)
}

fn cut_link(world: &mut World, seconds: f64) {
    world.set_link("loss=100%");
    world.run(seconds);
    world.set_link(LINK);
}

#[test]
fn a_client_whose_address_changes_carries_on_and_loses_no_reliable_message() {
    let mut world = world_with(&Identity::generate(), ServerConfig::default());
    let (mut heard, mut silence, mut longest_silence) = (Vec::new(), 0, 0);
    for step in 0..240u8 {
        if step % 60 == 30 {
            world.clients[0].address = client_address(step.into());
        }
        world.clients[0].send(&[step], Delivery::Reliable);
        world.server.send(b"", Delivery::Unreliable);
        world.step();
        heard.extend(world.server.messages());
        silence = if world.clients[0].messages().is_empty() { silence + 1 } else { 0 };
        longest_silence = longest_silence.max(silence);
    }
    world.run(1.0);
    heard.extend(world.server.messages());
    assert!(heard.into_iter().eq((0..240).map(|step| (VERB, None, vec![step]))));
    assert!(longest_silence < 30, "{longest_silence} steps");
    assert_eq!(world.server.endpoint.peer_info(world.server.peer()).unwrap().address, client_address(210));
}

#[test]
fn an_address_that_has_not_been_proved_gets_only_a_short_challenge() {
    let (mut world, other) = (World::with_clients(1), client_address(9));
    world.tap = Some(Vec::new());
    cut_link(&mut world, 1.5);
    let probe = world.tapped(server_address()).pop().unwrap();
    world.server.endpoint.receive(world.now, other, &probe);
    world.server.send(&[7; 500], Delivery::Reliable);
    world.run(1.0);
    assert!(matches!(&world.tapped(other)[..], [challenge] if challenge.len() <= probe.len()));
    assert_eq!(world.clients[0].messages().len(), 1);
}

#[test]
fn a_client_cannot_move_to_an_address_that_has_its_share_of_slots() {
    let mut world = world_with(&Identity::generate(), ServerConfig { max_slots_per_address: 1, ..Default::default() });
    world.dial(ClientConfig::default());
    world.settle();
    world.clients[1].address = (client_address(0).ip(), 9).into();
    world.run(3.0);
    let address = |peer| world.server.endpoint.peer_info(peer).unwrap().address;
    assert!(world.server.endpoint.peers().into_iter().map(address).eq([0, 1].map(client_address)));
}

#[test]
fn an_idle_client_notices_a_restarted_server_within_a_second_and_sends_its_current_token() {
    let identity = Identity::generate();
    for phase in 0..12 {
        let mut world = world_with(&identity, ServerConfig::default());
        world.clients[0].endpoint = {
            let config = ClientConfig { trusts_any_server: true, token: b"old".into(), ..ClientConfig::default() };
            SecureClient::new(world.now, vec![server_address()], config).unwrap()
        };
        world.settle();
        world.run(f64::from(phase) / 10.0);
        world.clients[0].endpoint.set_token(b"new");
        (world.server.endpoint, world.admits) =
            (SecureServer::new(world.now, identity.clone(), Default::default()), false);
        let seconds = seconds_until(&mut world, |world| !world.clients[0].inbox.is_empty());
        assert!(seconds < 1.0 && world.clients[0].story().contains("the server has restarted"), "{seconds} s");
        assert!(seconds_until(&mut world, |world| !world.server.inbox.is_empty()) < 0.6);
        assert!(matches!(&world.server.inbox[0], Incoming::Event(Event::Request { token, .. }) if token == b"new"));
    }
}

#[test]
fn only_the_server_with_the_same_key_can_reset_a_connection() {
    let mut world = world_with(&Identity::generate(), ServerConfig::default());
    world.server.endpoint = SecureServer::new(world.now, Identity::generate(), ServerConfig::default());
    world.run(5.0);
    assert!(world.clients[0].inbox.is_empty() && world.clients[0].endpoint.counters().rejected > 0);
}

#[test]
fn a_held_seat_keeps_others_out_and_goes_back_to_its_client() {
    let mut world = holding(30);
    let first = world.server.peer();
    cut_link(&mut world, 11.0);
    assert_eq!(world.server.story(), "Timed out() retrying");
    let absent = world.clients.pop().unwrap();
    world.dial(ClientConfig::default());
    world.run(2.0);
    assert_eq!(world.clients[0].story(), "Denied(the server is full)");
    world.clients[0] = absent;
    world.clients[0].address = client_address(5);
    world.run(40.0);
    assert_eq!(world.server.story(), "connected 3");
    assert_eq!([world.server.peer(), world.clients[0].peer()].map(PeerId::client_id), [first.client_id(); 2]);
}

#[test]
fn a_held_seat_ends_once_by_time_by_a_kick_or_with_the_server() {
    for ending in ["Timed out()", "Disconnected(bye)", "Disconnected(the server is stopping)"] {
        let mut world = holding(5);
        let peer = world.server.peer();
        world.set_link("loss=100%");
        world.run(11.0);
        match ending {
            "Timed out()" => {}
            "Disconnected(bye)" => world.server.endpoint.disconnect(world.now, peer, "bye"),
            _ => world.server.endpoint.close(world.now),
        }
        world.run(10.0);
        assert_eq!(world.server.story(), format!("Timed out() retrying, {ending}"));
    }
}

#[test]
fn a_client_that_says_goodbye_has_no_seat_held() {
    let mut world = holding(30);
    world.clients[0].endpoint.close(world.now);
    world.run(2.0);
    assert_eq!(world.server.story(), "Disconnected()");
}

#[test]
fn another_version_or_step_length_is_refused_with_both_values() {
    let profile = |version: &str, step_microseconds| GameProfile { version: version.into(), step_microseconds };
    for (theirs, story) in [
        (profile("1.2", 16_667), "connected 1"),
        (profile("", 0), "connected 1"),
        (profile("1.1\n", 16_667), "Denied(the game's version is 1.2 on the server and 1.1  on the client)"),
        (profile("1.2", 20_000), "Denied(the step length is 16.667 ms on the server and 20 ms on the client)"),
    ] {
        let mut world = World::secure(ServerConfig::default());
        world.server.endpoint.set_profile(profile("1.2", 16_667));
        world.dial(ClientConfig::default());
        world.clients[0].endpoint.set_profile(theirs);
        world.run(1.0);
        assert_eq!(world.clients[0].story(), story);
    }
}

#[test]
fn held_seats_count_toward_the_share_of_their_address() {
    let config = ServerConfig { hold: Duration::from_secs(60), max_slots_per_address: 1, ..ServerConfig::default() };
    let mut world = world_with(&Identity::generate(), config);
    world.clients.clear();
    world.run(15.0);
    world.dial(ClientConfig::default());
    world.clients[0].address = client_address(0);
    world.run(2.0);
    assert!(world.clients[0].story().contains("too many seats are held for this address"));
}

#[test]
fn a_client_that_still_hears_its_server_names_its_connection_once_a_second() {
    let mut world = world_with(&Identity::generate(), ServerConfig::default());
    world.tap = Some(Vec::new());
    for _ in 0..120 {
        world.server.send(b"", Delivery::Unreliable);
        world.step();
    }
    let with_id =
        world.tapped(server_address()).iter().filter(|datagram| datagram.starts_with(b"MOAI\x01\x05")).count();
    assert!((2..=4).contains(&with_id), "{with_id}");
}
