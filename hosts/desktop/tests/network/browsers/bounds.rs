//! What the listeners refuse, and how long they wait.

use std::time::{Duration, Instant};

use futures_util::SinkExt;
use moai_net::{Event, MAX_DATAGRAM};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use wtransport::ClientConfig;
use wtransport::quinn::{self, ConnectionError, TransportConfig};

use super::clients::{Transport, WebSocket, WebTransport, block_on, connect_tcp, loopback, request};
use super::player::{ECHO, Player};
use crate::rig::{Game, Server};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// What must happen at once gets less than any of the server's timeouts.
pub const AT_ONCE: Duration = Duration::from_secs(4);

fn serve(script: &str) -> (Game, Server) {
    let game = Game::new(&[ECHO, script, "\nnet.on('start', function() print 'ready' end)"].concat());
    let mut server = game.serve(&["--webtransport-port=0"]);
    server.process.expect("ready");
    (game, server)
}

async fn open_both(server: &Server) -> (WebSocket, WebTransport) {
    let socket = WebSocket::open(server.address).await;
    let session = socket.follow_announcement().await.unwrap();
    (socket, session)
}

pub async fn assert_closes(transport: &mut impl Transport) {
    timeout(AT_ONCE, transport.until_closed()).await.expect("the connection stays open");
}

/// Returns whether the server answers the first datagram of the game's handshake.
async fn is_answered(transport: &mut impl Transport) -> bool {
    let request = [&b"MOAI\x01\x01"[..], &[9; 32], &[0; 90]].concat();
    transport.send(&request).await.is_some() && transport.receive().await.is_some()
}

#[test]
fn a_request_needs_the_subprotocol_and_headers_of_a_usual_size() {
    let (_game, server) = serve("");
    block_on(async {
        let plain = || ClientRequestBuilder::new("ws://localhost/".parse().unwrap());
        let status = async |request| WebSocket::request(server.address, request).await.err();
        assert_eq!(status(plain()).await, Some(Some(400)));
        assert_eq!(status(plain().with_sub_protocol("moai.2")).await, Some(Some(400)));
        assert_eq!(status(plain().with_sub_protocol("moai.2").with_sub_protocol("moai.1")).await, None);
        assert_eq!(status(request().with_header("Cookie", "a".repeat(8000))).await, None);
        assert_eq!(status(request().with_header("Cookie", "a".repeat(70_000))).await, Some(None));
    });
}

#[test]
fn a_stalled_handshake_is_ended() {
    let (_game, server) = serve("");
    block_on(async {
        let socket = WebSocket::open(server.address).await;
        let start = Instant::now();
        let tcp = async {
            let mut stream = connect_tcp(server.address).await;
            stream.write_all(b"GET / HTTP/1.1\r\n").await.unwrap();
            assert_eq!(stream.read(&mut [0]).await.unwrap_or(0), 0);
            start.elapsed()
        };
        // This client keeps QUIC alive, but lets the server open no stream for its settings.
        let quic = async {
            let config = ClientConfig::builder().with_bind_address(loopback(0));
            let mut config = config.with_server_certificate_hashes([socket.announced_hash()]).build();
            let mut transport = TransportConfig::default();
            transport.max_concurrent_uni_streams(0_u32.into()).keep_alive_interval(Some(Duration::from_secs(1)));
            let config = config.quic_config_mut().transport_config(transport.into()).clone();
            let endpoint = quinn::Endpoint::client(loopback(0)).unwrap();
            let connection = endpoint.connect_with(config, socket.announced_address(), "localhost").unwrap().await;
            assert!(matches!(connection.unwrap().closed().await, ConnectionError::ApplicationClosed(_)));
            start.elapsed()
        };
        let (tcp, quic) = tokio::join!(tcp, quic);
        assert!([tcp, quic].iter().all(|time| (HANDSHAKE_TIMEOUT..2 * HANDSHAKE_TIMEOUT).contains(time)));
    });
}

#[test]
fn one_address_has_a_limit_over_both_transports_and_handshakes() {
    let (_game, server) = serve("net.configure { maxPerAddress = 2 }");
    block_on(async {
        let (socket, session) = open_both(&server).await;
        let _others = (connect_tcp(server.address).await, WebSocket::open(server.address).await);
        assert_eq!(WebSocket::request(server.address, request()).await.err(), Some(None));
        assert!(socket.follow_announcement().await.is_none());
        session.session.close(0_u32.into(), b"");
        let room = async {
            while WebSocket::request(server.address, request()).await.is_err() {
                sleep(Duration::from_millis(50)).await;
            }
        };
        timeout(AT_ONCE, room).await.expect("a closed session keeps its place");
    });
}

#[test]
fn an_oversized_datagram_or_a_text_message_ends_the_connection() {
    async fn check(mut transport: impl Transport, length: usize) {
        transport.send(&[0; MAX_DATAGRAM]).await.unwrap();
        assert!(is_answered(&mut transport).await);
        transport.send(&vec![0; length]).await;
        assert_closes(&mut transport).await;
    }
    let (_game, server) = serve("");
    block_on(async {
        for length in [MAX_DATAGRAM + 1, 1 << 20] {
            let (socket, session) = open_both(&server).await;
            tokio::join!(check(socket, length), check(session, length));
        }
        let mut socket = WebSocket::open(server.address).await;
        socket.socket.send(Message::text("hello")).await.unwrap();
        assert_closes(&mut socket).await;
    });
}

#[test]
fn a_flood_ends_the_connection() {
    let (_game, server) = serve("net.configure { timeout = 60 }");
    block_on(async {
        // These are streams, which the client cannot drop.
        let (mut socket, mut session) = open_both(&server).await;
        for _ in 0..40_000 {
            if (socket.send(&[0; MAX_DATAGRAM]).await, session.send(&[0; MAX_DATAGRAM]).await) == (None, None) {
                break;
            }
        }
        tokio::join!(assert_closes(&mut socket), assert_closes(&mut session));

        // A message that never ends, of frames with no payload.
        let mut socket = WebSocket::open(server.address).await;
        let frames = [&b"\x02\x80\0\0\0\0"[..], &b"\0\x80\0\0\0\0".repeat(8 << 20)].concat();
        assert!(socket.socket.get_mut().write_all(&frames).await.is_err());
    });
}

#[test]
fn unfinished_streams_have_a_limit_and_do_not_hold_up_datagrams() {
    let (_game, server) = serve("");
    block_on(async {
        let ((_, mut transport), mut streams) = (open_both(&server).await, Vec::new());
        while let Ok(stream) = timeout(Duration::from_secs(1), transport.session.open_uni()).await {
            streams.push(stream.unwrap().await.unwrap());
            assert!(streams.len() <= 131);
        }
        assert!(streams.len() >= 128 && is_answered(&mut transport).await);
    });
}

#[test]
fn a_connection_is_idle_unless_it_is_a_peer_that_talks() {
    async fn chatter(mut transport: impl Transport) {
        while is_answered(&mut transport).await {
            sleep(Duration::from_millis(200)).await;
        }
    }
    let (_game, server) = serve("net.configure { timeout = 3 }");
    block_on(async {
        let start = Instant::now();
        let (mut silent, talking) = (open_both(&server).await, open_both(&server).await);
        let (socket, session) = open_both(&server).await;
        let mut players = (Player::join(socket).await, Player::join(session).await);
        let play = async {
            while start.elapsed() < Duration::from_secs(11) {
                tokio::join!(players.0.assert_echoes(1), players.1.assert_echoes(1));
            }
        };
        let idle = async {
            tokio::join!(silent.0.until_closed(), silent.1.until_closed(), chatter(talking.0), chatter(talking.1));
            assert!((8..14).contains(&start.elapsed().as_secs()));
        };
        tokio::join!(play, idle);
    });
}

#[test]
fn a_slow_reader_loses_the_oldest_datagrams_and_delays_nobody() {
    const SENT: usize = 3200;
    let (_game, server) = serve(&format!(
        r#"net.configure {{ timeout = 60 }}
        verbs.on(0x81, function(peer)
          for _ = 1, {SENT} / 8 do
            for _ = 1, 8 do verbs.send(peer, 0x81, ("x"):rep(1000), "unreliable") end
            coroutine.yield()
          end
          print "sent"
        end)"#
    ));
    block_on(async {
        let mut slow = Player::join(WebSocket::open(server.address).await).await;
        let mut other = Player::join(WebSocket::open(server.address).await).await;
        slow.send(0x81, &[]);
        slow.flush().await;
        while !server.process.stdout().contains("sent") {
            other.assert_echoes(10).await;
        }
        slow.send(0x80, &[]);
        let mut received = 0;
        loop {
            match slow.next_event().await {
                Event::Message { verb: 0x80, .. } => break,
                event => received += usize::from(matches!(event, Event::Message { verb: 0x81, .. })),
            }
        }
        // The queue holds 256 KiB, and the system's buffers at both ends hold a few times that.
        assert!((250..SENT / 2).contains(&received), "{received}");
    });
}
