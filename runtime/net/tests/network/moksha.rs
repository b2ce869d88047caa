use std::time::{Duration, Instant};

use moai_net::Delivery::Reliable;
use moai_net::*;

use crate::world::*;

type Moksha = World<MokshaServer, MokshaClient>;
const CONNECT: &[u8] = b"\x00\x06\xff";

fn moksha(max_connections: usize) -> Moksha {
    World::new(Instant::now(), MokshaServer::new(ServerConfig { max_connections, ..ServerConfig::default() }))
}

/// What the server sends, and to which client, on hearing this.
fn exchange(world: &mut Moksha, client: usize, datagram: &[u8]) -> Vec<(usize, Vec<u8>)> {
    world.server.endpoint.receive(world.now, client_address(client), datagram);
    let index = |to| (0..300).find(|index| client_address(*index) == to).unwrap();
    world.server.step(world.now, true).into_iter().map(|sent| (index(sent.to), sent.bytes)).collect()
}

#[test]
fn the_server_speaks_mokshas_bytes() {
    let mut world = moksha(64);
    for client in [0, 1, 1] {
        assert_eq!(exchange(&mut world, client, CONNECT), [(client, vec![0, 7, client as u8])]);
    }
    assert_eq!(world.server.story(), "connected 1, connected 2");
    assert_eq!(exchange(&mut world, 1, b"\x00\x03\x01"), [(1, vec![0, 4, 1])]);
    assert_eq!(exchange(&mut world, 1, b"\x00\x60\x01\x02hi"), [(0, b"\x00\x61\x01\x02hi".to_vec())]);
    assert_eq!(exchange(&mut world, 0, b"\x00\x62\x00aaaabbbbcccc"), [(1, b"\x00\x63\x00aaaabbbbcccc".to_vec())]);

    let (first, server) = (world.server.peer(), &mut world.server.endpoint);
    verbs::broadcast(server, 0x82, b"b", Reliable).unwrap();
    verbs::send_to_others(server, first.client_id(), 0x81, b"o", Reliable).unwrap();
    assert_eq!(
        verbs::send(server, first, VERB, &[0; 1198], Reliable),
        Err(SendError::TooLarge { size: 1198, limit: 1197 })
    );
    let expected = [(0, b"\x00\x82\x00b"), (1, b"\x00\x82\x01b"), (1, b"\x00\x81\x00o")];
    assert_eq!(exchange(&mut world, 0, b"\x00\x08\x00"), expected.map(|(to, bytes)| (to, bytes.to_vec())));
    assert_eq!(exchange(&mut world, 5, CONNECT), [(5, vec![0, 7, 0])]);
    assert_eq!(verbs::send(&mut world.server.endpoint, first, VERB, b"", Reliable), Err(SendError::NotConnected));
}

#[test]
fn bad_versions_stolen_ids_and_excess_are_rejected() {
    let mut world = moksha(64);
    exchange(&mut world, 0, CONNECT);
    let oversized = [&b"\x00\x80\x00"[..], &[0; 1198]].concat();
    for (client, bad) in
        [(1, &b"\x01\x06\xff"[..]), (1, b"\x00\x08\x00"), (0, b"\x00\x03"), (0, b"\x00\x10\x00"), (0, &oversized)]
    {
        assert_eq!(exchange(&mut world, client, bad), []);
    }
    assert_eq!((world.server.story(), world.server.endpoint.counters().rejected), ("connected 1".into(), 5));
    (0..5000).for_each(|_| world.server.endpoint.receive(world.now, client_address(0), b"\x00\x80\x00"));
    world.step();
    assert_eq!(world.server.messages().len(), ServerConfig::default().max_datagrams_per_tick);
}

#[test]
fn a_full_table_reclaims_the_longest_silent_id_past_the_timeout() {
    let mut world = moksha(1000);
    (0..255).for_each(|client| assert_eq!(exchange(&mut world, client, CONNECT).len(), 1));
    world.settle();
    exchange(&mut world, 0, b"\x00\x03\x00");
    assert_eq!(exchange(&mut world, 255, CONNECT), []);
    world.now += Duration::from_secs(60);
    assert_eq!(exchange(&mut world, 255, CONNECT), [(255, vec![0, 7, 1])]);
    assert_eq!(world.server.story(), "Timed out(), connected 256");
}

#[test]
fn clients_chat_reconnect_and_leave() {
    let mut world = moksha(64);
    (0..2).for_each(|_| world.add(MokshaClient::new(world.now, vec![server_address()], ClientConfig::default())));
    world.settle();
    verbs::chat(&mut world.clients[0].endpoint, b"hi").unwrap();
    world.run(15.0);
    assert_eq!(world.clients[1].messages(), [(verbs::CHAT_RELAYED, Some(0), b"\x02hi".to_vec())]);
    world.server.endpoint = MokshaServer::new(ServerConfig::default());
    world.clients[1].endpoint.close(world.now);
    world.run(13.0);
    assert_eq!(world.clients[0].story(), "Timed out() retrying, Attempt(1), connected 2, Succeeded");
    world.clients[0].endpoint.close(world.now);
    world.run(0.1);
    assert_eq!(world.server.story(), "message, connected 1, Disconnected()");
}
