//! Requests as a proxy passes them on.

use std::time::Duration;

use moai_net::ClientConfig;

use super::clients::{WebSocket, block_on, request};
use super::player::{ECHO, Player};
use crate::rig::{Game, Server, assert_logs};

const ONE_FOR_EACH_ADDRESS: &str = "net.configure { maxPerAddress = 1 } net.on('start', function() print 'ready' end)";

fn serve(flags: &[&str]) -> (Game, Server) {
    let game = Game::new(&[ECHO, ONE_FOR_EACH_ADDRESS].concat());
    let mut server = game.serve(&[&["--websocket"], flags].concat());
    server.process.expect("ready");
    (game, server)
}

async fn forwarded(server: &Server, client: &str) -> Result<WebSocket, Option<u16>> {
    WebSocket::request(server.address, request().with_header("X-Forwarded-For", client)).await
}

async fn is_kept_out(socket: WebSocket) -> bool {
    let config = ClientConfig { connect_timeout: Duration::from_secs(1), ..ClientConfig::default() };
    Player::try_to_join(socket, config).await.is_none()
}

#[test]
fn a_trusted_proxy_names_its_clients_and_each_has_its_own_limits() {
    let (_game, server) = serve(&["--trusted-proxy=10.0.0.0/8", "--trusted-proxy=127.0.0.1"]);
    block_on(async {
        let mut players = Vec::new();
        for client in ["192.0.2.1", "127.0.0.1, 192.0.2.2, 10.1.1.1", "2001:db8::1"] {
            players.push(Player::join(forwarded(&server, client).await.unwrap()).await);
        }
        let second = forwarded(&server, "192.0.2.1").await.unwrap();
        assert_eq!(forwarded(&server, "192.0.2.1").await.err(), Some(Some(503)));
        assert!(is_kept_out(second).await);
        assert_eq!(forwarded(&server, "error: forged").await.err(), Some(Some(400)));
        assert_eq!(WebSocket::request(server.address, request()).await.err(), Some(Some(400)));
    });
    let joined = "ready\njoined from 192.0.2.1\njoined from 192.0.2.2\njoined from 2001:db8::1\n";
    let outcome = server.stop();
    assert!(outcome.stdout.starts_with(joined), "{}", outcome.stdout);
    assert_logs(&outcome, "the proxy 127.0.0.1 names no client in X-Forwarded-For");
    assert!(!outcome.stderr.contains("forged"));
}

#[test]
fn a_proxy_on_loopback_gives_its_clients_no_exemption() {
    let (_game, server) = serve(&["--trusted-proxy=192.0.2.9"]);
    block_on(async {
        assert_eq!(forwarded(&server, "192.0.2.1").await.err(), Some(Some(403)));
        // This proxy sends no header, so it looks like a local browser.
        let _first = Player::join(WebSocket::open(server.address).await).await;
        assert!(is_kept_out(WebSocket::open(server.address).await).await);
    });
    assert_logs(&server.stop(), "If that is your proxy, add --trusted-proxy 127.0.0.1");
}
