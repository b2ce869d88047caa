//! Certificates from files.

use std::fs;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio_rustls::rustls::{self, RootCertStore};
use wtransport::ClientConfig;

use super::clients::{WebSocket, WebTransport, block_on, loopback};
use super::player::{ECHO, Player};
use crate::rig::{Game, Server, assert_ends, assert_logs};
use crate::support::{Process, folder_with, host, run};

/// A certificate for 127.0.0.1, which an intermediate authority has signed.
struct Chain {
    certificates: String,
    key: String,
    root: Arc<RootCertStore>,
}

impl Chain {
    fn new() -> Self {
        let key = || KeyPair::generate().unwrap();
        let authority = |name: &str| {
            let mut parameters = CertificateParams::default();
            parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            parameters.distinguished_name.push(DnType::CommonName, name);
            parameters
        };
        let root = CertifiedIssuer::self_signed(authority("root"), key()).unwrap();
        let intermediate = CertifiedIssuer::signed_by(authority("intermediate"), key(), &root).unwrap();
        let own_key = key();
        let own = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&own_key, &intermediate).unwrap();
        let mut store = RootCertStore::empty();
        store.add(root.der().clone()).unwrap();
        Self { certificates: own.pem() + &intermediate.pem(), key: own_key.serialize_pem(), root: Arc::new(store) }
    }

    #[allow(deprecated, reason = "rustls prefers a provider with post-quantum key exchange")]
    fn client_config(&self) -> rustls::ClientConfig {
        rustls::ClientConfig::builder().with_root_certificates(Arc::clone(&self.root)).with_no_client_auth()
    }

    async fn open_both(&self, server: &Server) -> Option<(WebSocket, WebTransport)> {
        let socket = WebSocket::open_secure(server.address, self.client_config()).await?;
        let mut tls = self.client_config();
        tls.alpn_protocols = vec![b"h3".into()];
        let config = ClientConfig::builder().with_bind_address(loopback(0)).with_custom_tls(tls).build();
        let session = WebTransport::open(socket.announced_address(), config).await.unwrap();
        Some((socket, session))
    }
}

#[test]
fn both_transports_use_the_files_and_take_up_a_renewal() {
    let (game, old, new) = (Game::new(ECHO), Chain::new(), Chain::new());
    let files = folder_with(&[("chain.pem", old.certificates.as_bytes()), ("key.pem", old.key.as_bytes())]);
    // The paths are relative to a folder that the server then leaves.
    let mut command = host();
    command.current_dir(&files).arg(game.0.path()).args(["--server", "--bind=127.0.0.1", "--port=0"]);
    command.args(["--webtransport-port=0", "--tls-cert=chain.pem", "--tls-key=key.pem"]);
    let mut server = Server::wait_for(Process::start(&mut command));
    assert_eq!(server.process.logged("WebSocket on "), format!("wss://{}", server.address));
    block_on(async {
        assert!(WebSocket::request(server.address, super::clients::request()).await.is_err());
        assert!(new.open_both(&server).await.is_none());

        fs::write(files.path().join("chain.pem"), &new.certificates).unwrap();
        server.process.logged("the previous certificate stays in use");
        let (socket, session) = old.open_both(&server).await.unwrap();
        assert!(socket.announcement["webTransport"].get("certificateHash").is_none());
        let mut players = (Player::join(socket).await, Player::join(session).await);

        fs::write(files.path().join("key.pem"), &new.key).unwrap();
        server.process.logged("using the renewed certificate");
        assert!(new.open_both(&server).await.is_some() && old.open_both(&server).await.is_none());
        players.0.assert_echoes(5000).await;
        players.1.assert_echoes(5000).await;
    });
}

#[test]
fn a_bad_file_is_named_with_the_cause() {
    let (game, good, other) = (Game::new(ECHO), Chain::new(), Chain::new());
    let not_der = |label: &str| format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
    let cases = [
        ("chain.pem", None, "os error 2"),
        ("chain.pem", Some(good.key.clone()), "it has no certificate in PEM form"),
        ("chain.pem", Some(good.certificates[..100].into()), "its PEM text is damaged or cut short"),
        ("chain.pem", Some(not_der("CERTIFICATE")), "it is not a valid X.509"),
        ("chain.pem", Some(" ".repeat(2 << 20)), "it is larger than 1 MiB"),
        ("key.pem", Some(not_der("ENCRYPTED PRIVATE KEY")), "it has no unencrypted private key"),
        ("key.pem", Some(not_der("PRIVATE KEY")), "it is damaged, or is not an RSA key"),
        ("key.pem", Some(other.key), "it is not the key of the first certificate"),
    ];
    for (name, text, cause) in cases {
        let path = |name| game.0.path().join(name);
        fs::write(path("chain.pem"), &good.certificates).unwrap();
        fs::write(path("key.pem"), &good.key).unwrap();
        text.map_or_else(|| fs::remove_file(path(name)), |text| fs::write(path(name), text)).unwrap();
        let outcome =
            run(&mut game.command(&["--headless", "--websocket", "--tls-cert=chain.pem", "--tls-key=key.pem"]));
        assert_ends(&outcome, 2, "");
        assert_logs(&outcome, &format!("{name}': "));
        assert_logs(&outcome, cause);
    }
}
