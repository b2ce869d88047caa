//! A full table of connections makes room for a newcomer, and leaves players alone.

use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::bounds::{AT_ONCE, assert_closes};
use super::clients::{WebSocket, block_on, connect_tcp, request};
use super::player::{ECHO, Player};
use crate::rig::{Game, Server};

fn serve(settings: &str, flags: &[&str]) -> (Game, Server) {
    let script = format!("net.configure {{ timeout = 60, {settings} }} net.on('start', function() print 'ready' end)");
    let game = Game::new(&[ECHO, &script].concat());
    let mut server = game.serve(flags);
    server.process.expect("ready");
    (game, server)
}

#[test]
fn silent_tcp_connections_make_room() {
    let (_game, server) = serve("maxPerAddress = 1000", &["--websocket"]);
    block_on(async {
        let mut player = Player::join(WebSocket::open(server.address).await).await;
        let mut silent = Vec::new();
        for _ in 0..128 {
            silent.push(connect_tcp(server.address).await);
        }
        let newcomer = WebSocket::open(server.address).await;
        let end = timeout(AT_ONCE, silent[0].read(&mut [0])).await.expect("the oldest stays open");
        assert_eq!(end.unwrap_or(0), 0);
        assert!(WebSocket::upgrade(silent.remove(1), request()).await.is_ok());
        Player::join(newcomer).await.assert_echoes(10).await;
        player.assert_echoes(10).await;
    });
}

#[test]
fn the_addresses_with_the_most_silent_websockets_make_room() {
    let (_game, server) = serve("", &["--websocket", "--max-connections=16", "--trusted-proxy=127.0.0.1"]);
    block_on(async {
        let open = async |client| {
            WebSocket::request(server.address, request().with_header("X-Forwarded-For", client)).await.unwrap()
        };
        let mut player = Player::join(open("192.0.2.1").await).await;
        let (slow, mut silent) = (open("192.0.2.3").await, Vec::new());
        for client in ["192.0.2.1", "192.0.2.2"].repeat(23) {
            silent.push(open(client).await);
        }
        let newcomers = [open("192.0.2.4").await, open("192.0.2.5").await, slow];
        for socket in &mut silent[..2] {
            assert_closes(socket).await;
        }
        for socket in newcomers {
            Player::join(socket).await.assert_echoes(10).await;
        }
        player.assert_echoes(10).await;
    });
}

#[test]
fn a_webtransport_session_evicts_and_is_evicted() {
    let (_game, server) = serve("maxConnections = 1", &["--webtransport-port=0"]);
    block_on(async {
        let mut sockets = vec![WebSocket::open(server.address).await];
        let mut silent = sockets[0].follow_announcement().await.unwrap();
        for _ in 0..17 {
            sockets.push(WebSocket::open(server.address).await);
        }
        assert_closes(&mut sockets[0]).await;
        let newcomer = sockets[17].follow_announcement().await.unwrap();
        assert_closes(&mut silent).await;
        Player::join(newcomer).await.assert_echoes(10).await;
    });
}
