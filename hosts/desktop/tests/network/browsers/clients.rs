//! Clients of the two transports.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::{TlsConnector, rustls};
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async};
use wtransport::error::SendDatagramError;
use wtransport::tls::Sha256Digest;
use wtransport::{ClientConfig, Endpoint};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub fn block_on(test: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { timeout(PATIENCE, test).await.expect("the test hangs") });
}

pub trait Stream: AsyncRead + AsyncWrite + Unpin {}
impl<T: AsyncRead + AsyncWrite + Unpin> Stream for T {}

pub async fn connect_tcp(server: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(server).await.unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}

pub fn request() -> ClientRequestBuilder {
    ClientRequestBuilder::new("ws://localhost/any/path?at=all".parse().unwrap()).with_sub_protocol("moai.1")
}

pub struct WebSocket {
    pub socket: WebSocketStream<Box<dyn Stream>>,
    pub announcement: Value,
}

impl WebSocket {
    pub async fn open(server: SocketAddr) -> Self {
        Self::request(server, request()).await.unwrap()
    }

    pub async fn request(server: SocketAddr, request: ClientRequestBuilder) -> Result<Self, Option<u16>> {
        Self::upgrade(connect_tcp(server).await, request).await
    }

    pub async fn open_secure(server: SocketAddr, tls: rustls::ClientConfig) -> Option<Self> {
        let stream = TlsConnector::from(Arc::new(tls)).connect(server.ip().into(), connect_tcp(server).await);
        Self::upgrade(stream.await.ok()?, request()).await.ok()
    }

    /// The error is the HTTP status, if the server has answered.
    pub async fn upgrade(stream: impl Stream + 'static, request: ClientRequestBuilder) -> Result<Self, Option<u16>> {
        let status = |error| if let Error::Http(response) = error { Some(response.status().as_u16()) } else { None };
        let (mut socket, _) = client_async(request, Box::new(stream) as Box<dyn Stream>).await.map_err(status)?;
        let Some(Ok(Message::Text(first))) = socket.next().await else { panic!("the first message is not text") };
        Ok(Self { socket, announcement: serde_json::from_str(&first).unwrap() })
    }

    pub fn announced_hash(&self) -> Sha256Digest {
        let hash = self.announcement["webTransport"]["certificateHash"].as_str().unwrap();
        assert_eq!(hash.len(), 64);
        Sha256Digest::new(std::array::from_fn(|at| u8::from_str_radix(&hash[2 * at..2 * at + 2], 16).unwrap()))
    }

    /// Opens the WebTransport session that the server has announced, with a self-signed certificate.
    pub async fn follow_announcement(&self) -> Option<WebTransport> {
        let config = ClientConfig::builder().with_bind_address(loopback(0));
        let config = config.with_server_certificate_hashes([self.announced_hash()]).build();
        WebTransport::open(self.announced_address(), config).await
    }

    pub fn announced_address(&self) -> SocketAddr {
        loopback(self.announcement["webTransport"]["port"].as_u64().unwrap().try_into().unwrap())
    }
}

pub fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

pub struct WebTransport {
    pub session: wtransport::Connection,
    pub streams_sent: usize,
    pub streams_received: usize,
}

impl WebTransport {
    /// The path does not grow beyond QUIC's smallest, so long datagrams need streams.
    pub async fn open(server: SocketAddr, mut config: ClientConfig) -> Option<Self> {
        config.quic_endpoint_config_mut().max_udp_payload_size(1200).unwrap();
        let mut transport = wtransport::quinn::TransportConfig::default();
        transport.mtu_discovery_config(None).max_idle_timeout(None);
        config.quic_config_mut().transport_config(Arc::new(transport));
        let session = Endpoint::client(config).unwrap().connect(format!("https://{server}/")).await.ok()?;
        Some(Self { session, streams_sent: 0, streams_received: 0 })
    }
}

/// Carries datagrams. Both methods return `None` once the server has closed the connection.
pub trait Transport {
    async fn send(&mut self, datagram: &[u8]) -> Option<()>;
    async fn receive(&mut self) -> Option<Vec<u8>>;

    async fn until_closed(&mut self) {
        while self.receive().await.is_some() {}
    }
}

impl Transport for WebSocket {
    async fn send(&mut self, datagram: &[u8]) -> Option<()> {
        self.socket.send(Message::binary(datagram.to_vec())).await.ok()
    }

    async fn receive(&mut self) -> Option<Vec<u8>> {
        loop {
            if let Message::Binary(datagram) = self.socket.next().await?.ok()? {
                return Some(datagram.into());
            }
        }
    }
}

impl Transport for WebTransport {
    async fn send(&mut self, datagram: &[u8]) -> Option<()> {
        match self.session.send_datagram(datagram) {
            Err(SendDatagramError::TooLarge) => {
                self.streams_sent += 1;
                let mut stream = self.session.open_uni().await.ok()?.await.ok()?;
                stream.write_all(datagram).await.ok()
            }
            outcome => outcome.ok(),
        }
    }

    async fn receive(&mut self) -> Option<Vec<u8>> {
        tokio::select! {
            datagram = self.session.receive_datagram() => Some(datagram.ok()?.to_vec()),
            stream = self.session.accept_uni() => {
                let mut datagram = Vec::new();
                stream.ok()?.read_to_end(&mut datagram).await.ok()?;
                self.streams_received += 1;
                Some(datagram)
            }
        }
    }
}
