//! Playing over each transport, and the flags that choose the ports.

use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::time::{Duration, Instant};

use moai_net::{ClientConfig, Endpoint, Event};
use serde_json::json;

use super::clients::{Transport, WebSocket, WebTransport, block_on, connect_tcp, loopback};
use super::player::{ECHO, Player};
use crate::rig::{Game, Server, assert_ends, assert_logs};
use crate::sidecar::{Mood, Sidecar};
use crate::support::{Process, run};

async fn assert_is_told_of_the_stop(player: &mut Player<impl Transport>) {
    let event = player.next_event().await;
    assert!(matches!(&event, Event::Disconnected { detail, .. } if detail == "the server is stopping"), "{event:?}");
}

#[test]
fn both_transports_carry_a_game_with_a_pinned_key_and_its_goodbye() {
    let game = Game::new(ECHO);
    let mut server = game.serve(&["--webtransport-port=0", "--record=server.rec"]);
    assert_eq!(server.process.logged("listening for WebSocket on "), format!("ws://{}", server.address));
    let config = ClientConfig { server_key: Some(server.key().parse().unwrap()), ..ClientConfig::default() };
    block_on(async {
        let socket = WebSocket::open(server.address).await;
        let logged = server.process.logged("listening for WebTransport on ");
        assert_eq!(logged, format!("https://{}", socket.announced_address()));
        let session = socket.follow_announcement().await.unwrap();
        let mut first = Player::try_to_join(socket, config.clone()).await.unwrap();
        let mut second = Player::try_to_join(session, config).await.unwrap();
        for length in [0, 100, 65_536] {
            first.assert_echoes(length).await;
            second.assert_echoes(length).await;
        }
        assert!(second.transport.streams_sent > 0 && second.transport.streams_received > 0);
        server.process.signal("TERM");
        tokio::join!(assert_is_told_of_the_stop(&mut first), assert_is_told_of_the_stop(&mut second));
    });
    let printed = "joined from 127.0.0.1\n".repeat(2) + &"left: Disconnected\n".repeat(2);
    assert_ends(&server.process.finish(), 0, &printed);
    let replay = run(&mut game.command(&["--replay=server.rec"]));
    assert_ends(&replay, 0, &printed);
    assert!(!replay.stderr.contains("listening for"), "{}", replay.stderr);
}

#[test]
fn a_goodbye_arrives_though_the_browser_closes_at_once() {
    let game = Game::new(ECHO);
    let mut server = game.serve(&["--websocket"]);
    block_on(async {
        let mut player = Player::join(WebSocket::open(server.address).await).await;
        assert_eq!(player.transport.announcement, json!({}));
        player.assert_echoes(1).await;
        player.client.close(Instant::now());
        while !player.client.is_closed() {
            player.flush().await;
            if let Ok(Some(datagram)) = tokio::time::timeout(Duration::from_millis(1), player.transport.receive()).await
            {
                player.client.receive(Instant::now(), loopback(1), &datagram);
            }
        }
    });
    server.process.expect("left: Disconnected");
}

#[test]
fn a_udp_peer_with_the_same_address_and_port_is_another_peer() {
    let game = Game::new(ECHO);
    let server = game.serve(&["--websocket"]);

    struct Udp(tokio::net::UdpSocket);
    impl Transport for Udp {
        async fn send(&mut self, datagram: &[u8]) -> Option<()> {
            self.0.send(datagram).await.ok().map(drop)
        }

        async fn receive(&mut self) -> Option<Vec<u8>> {
            let mut buffer = [0; 2000];
            self.0.recv(&mut buffer).await.ok().map(|length| buffer[..length].into())
        }
    }

    block_on(async {
        let (stream, udp) = loop {
            let stream = connect_tcp(server.address).await;
            if let Ok(udp) = tokio::net::UdpSocket::bind(stream.local_addr().unwrap()).await {
                break (stream, udp);
            }
        };
        udp.connect(server.address).await.unwrap();
        let mut browser = Player::join(WebSocket::upgrade(stream, super::clients::request()).await.unwrap()).await;
        let mut desktop = Player::join(Udp(udp)).await;
        browser.assert_echoes(10).await;
        desktop.assert_echoes(20).await;
    });
    assert_eq!(server.process.stdout(), "joined from 127.0.0.1\n".repeat(2));
}

#[test]
fn a_simulated_link_applies_to_browsers() {
    let game = Game::new(ECHO);
    let server = game.serve(&["--websocket", "--net-sim=latency=150ms"]);
    block_on(async {
        let mut player = Player::join(WebSocket::open(server.address).await).await;
        let start = Instant::now();
        player.assert_echoes(1).await;
        assert!(start.elapsed() >= Duration::from_millis(300));
    });
}

#[test]
fn a_script_can_listen_again_on_the_same_ports_but_not_for_moksha() {
    let listen = r#"local port = assert(net.listen())
        for _ = 1, 5 do assert(net.listen { port = port }) end
        net.close()
        print(net.listen { protocol = "moksha" })
        print("port " .. assert(net.listen { port = port }))"#;
    let game = Game::new(&[ECHO, listen].concat());
    let free = UdpSocket::bind(loopback(0)).unwrap().local_addr().unwrap().port();
    let flags = ["--headless", "--bind=127.0.0.1", "--port=0", &format!("--webtransport-port={free}")];
    let mut server = Server::wait_for(game.start(&flags));
    server.process.expect("port ");
    assert!(server.process.stdout().starts_with("nil\tbrowsers cannot use moksha's protocol"));
    block_on(async {
        let session = WebSocket::open(server.address).await.follow_announcement().await.unwrap();
        Player::join(session).await.assert_echoes(1).await;
    });
}

/// Plays over both transports, and returns the players so that they stay connected.
async fn join_both(address: SocketAddr) -> (Player<WebSocket>, Player<WebTransport>) {
    let socket = WebSocket::open(address).await;
    let session = socket.follow_announcement().await.unwrap();
    let mut players = (Player::join(socket).await, Player::join(session).await);
    tokio::join!(players.0.assert_echoes(1), players.1.assert_echoes(1));
    players
}

#[test]
fn a_script_can_listen_again_while_browsers_are_connected() {
    let listen = r#"local port = assert(net.listen())
        verbs.on(0x81, function() print("again", net.listen { port = port }) end)"#;
    let game = Game::new(&[ECHO, listen].concat());
    let free = UdpSocket::bind(loopback(0)).unwrap().local_addr().unwrap().port();
    let flags = ["--headless", "--bind=127.0.0.1", "--port=0", &format!("--webtransport-port={free}")];
    let mut server = Server::wait_for(game.start(&flags));
    block_on(async {
        let mut players = join_both(server.address).await;
        players.0.send(0x81, &[]);
        players.0.flush().await;
        server.process.expect(&format!("again\t{}", server.address.port()));
        join_both(server.address).await;
    });
}

#[test]
fn a_watched_server_takes_browsers_after_a_reload() {
    let source = |text: &str| format!("{ECHO}verbs.on(0x81, function() print '{text}' end)");
    let game = Game::new(&source("before"));
    let server = game.serve(&["--watch", "--websocket", "--webtransport-port=0"]);
    block_on(async {
        let mut players = join_both(server.address).await;
        std::fs::write(game.0.path().join("main.lua"), source("after")).unwrap();
        while !server.process.stdout().contains("after") {
            players.0.send(0x81, &[]);
            tokio::join!(players.0.assert_echoes(1), players.1.assert_echoes(1));
        }
        join_both(server.address).await;
    });
}

#[test]
fn other_ports_can_be_chosen_and_announced() {
    let (game, sidecar) = (Game::new(ECHO), Sidecar::start(Mood::Willing));
    let ports = json!([{ "name": "game", "port": 7042 }, { "name": "webtransport", "port": 7043 }]);
    sidecar.state().game_server["status"]["ports"] = ports;
    for (flags, announced) in [(&[][..], 7043), (&["--webtransport-public-port=443"], 443)] {
        let mut command = game.command(&["--server", "--bind=127.0.0.1", "--port=0", "--websocket-port=0"]);
        command.arg("--webtransport-port=0").args(flags).env("AGONES_SDK_HTTP_PORT", sidecar.port.to_string());
        let mut server = Process::start(&mut command);
        let address = server.logged("WebSocket on ws://").parse().unwrap();
        server.logged("ready for Agones");
        block_on(async {
            while WebSocket::open(address).await.announced_address().port() != announced {
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        });
    }
}

#[test]
fn bad_flags_and_taken_ports_are_explained() {
    let game = Game::new(ECHO);
    let (tcp, udp) = (TcpListener::bind(loopback(0)).unwrap(), UdpSocket::bind(loopback(0)).unwrap());
    let (tcp_port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let cases: [(&[&str], i32, &str); 7] = [
        (&["--websocket", "--protocol=moksha"], 2, "browsers cannot use moksha's protocol"),
        (&["--trusted-proxy=::1"], 2, "--websocket"),
        (&["--websocket", "--trusted-proxy=localhost"], 2, "give an IP address"),
        (&["--websocket", "--tls-cert=a.pem"], 2, "--tls-key"),
        (&["--websocket", "--webtransport-public-port=443"], 2, "--webtransport-port"),
        (&[&format!("--websocket-port={tcp_port}")], 1, &format!("for WebSocket on TCP port {tcp_port}:")),
        (&[&format!("--webtransport-port={udp_port}")], 1, &format!("for WebTransport on UDP port {udp_port}:")),
    ];
    for (flags, status, text) in cases {
        let outcome = run(game.command(&["--server", "--bind=127.0.0.1", "--port=0"]).args(flags));
        assert_ends(&outcome, status, "");
        assert_logs(&outcome, text);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn desktop_clients_still_join_and_only_the_flags_start_a_thread() {
    let game = Game::new(crate::rig::ECHO);
    for (flags, expected) in [(&[][..], 0), (&["--webtransport-port=0"], 1)] {
        let server = game.serve(flags);
        assert_ends(&game.join(&server, &[]).finish(), 0, "ready\necho ok\n");
        let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.child.id())).unwrap().flatten();
        let names = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("comm")).ok());
        assert_eq!(names.filter(|name| name == "web\n").count(), expected);
    }
}
