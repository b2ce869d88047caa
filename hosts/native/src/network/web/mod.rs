//! WebSocket and WebTransport, through which browsers reach a server.
//!
//! Both carry the same encrypted datagrams as UDP does. A thread of their own moves the datagrams between the network
//! and bounded queues, so the game's thread only copies them.

mod announcement;
mod certificate;
mod certificate_files;
mod connection;
mod ports;
mod protocol;
mod rate_limited;
mod thread;
mod websocket;
mod webtransport;

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use moai_net::{ServerConfig, Transmit};
use moai_script::log_line;
use tokio::sync::Notify;

use self::announcement::Announcement;
pub(crate) use self::announcement::MappedPort;
use self::certificate::Certificate;
pub(crate) use self::certificate_files::CertificateFiles;
use self::connection::SharedConnections;
use self::protocol::Limits;
pub(crate) use self::protocol::{AddressRange, TrustedProxies};
pub(super) use self::thread::WebThread;
use self::websocket::WebSocketServer;
use super::udp;

#[derive(Clone)]
pub(crate) struct WebSettings {
    /// The TCP port for WebSocket. With `None`, it has the number of the game's UDP port.
    pub(crate) websocket_port: Option<u16>,
    /// The UDP port for WebTransport. With `None`, there is no WebTransport.
    pub(crate) webtransport_port: Option<u16>,
    /// The WebTransport port to announce. It takes the place of `mapped_port`.
    pub(crate) public_port: Option<u16>,
    pub(crate) mapped_port: MappedPort,
    pub(crate) certificate_files: Option<CertificateFiles>,
    pub(crate) proxies: TrustedProxies,
}

/// The game's side of the listeners. Dropping it tells them to close, and does not wait for that.
pub(super) struct WebPeers {
    connections: SharedConnections,
    stop: Arc<Notify>,
}

impl WebPeers {
    pub(super) fn set_limits(&self, config: &ServerConfig) {
        self.connections.lock().set_limits(Instant::now(), Limits::new(config));
    }

    pub(super) fn receive(&self) -> Option<(SocketAddr, Vec<u8>)> {
        self.connections.lock().pop_incoming()
    }

    pub(super) fn send(&self, transmits: &[Transmit]) {
        let (mut connections, now) = (self.connections.lock(), Instant::now());
        transmits.iter().for_each(|transmit| connections.send(now, transmit.to, &transmit.bytes));
    }

    pub(super) fn is_sending(&self) -> bool {
        self.connections.lock().is_sending()
    }
}

impl Drop for WebPeers {
    fn drop(&mut self) {
        self.stop.notify_one();
    }
}

/// Opens a server's UDP socket together with its web listeners.
pub(super) fn listen(
    settings: &WebSettings,
    address: Option<IpAddr>,
    port: u16,
) -> Result<(UdpSocket, SocketAddr, WebPeers, WebThread), String> {
    let (socket, local, tcp) = ports::open_udp_and_tcp(address, port, settings.websocket_port)?;
    let quic = settings.webtransport_port.map(|port| {
        let bound = udp::bind(SocketAddr::new(local.ip(), port));
        bound.map_err(|cause| format!("cannot listen for WebTransport on UDP port {port}: {cause}"))
    });
    let quic = quic.transpose()?;
    let needs_certificate = quic.is_some() || settings.certificate_files.is_some();
    let certificate =
        needs_certificate.then(|| Certificate::new(SystemTime::now(), settings.certificate_files.clone()));
    let started = start(settings, tcp, quic, certificate.transpose()?);
    let (web, thread) = started.map_err(|cause| format!("cannot listen for browsers: {cause}"))?;
    Ok((socket, local, web, thread))
}

fn start(
    settings: &WebSettings,
    tcp: TcpListener,
    quic: Option<UdpSocket>,
    certificate: Option<Arc<Certificate>>,
) -> io::Result<(WebPeers, WebThread)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_name("web files").build()?;
    let context = runtime.enter();
    let (connections, stop) = (SharedConnections::new(), Arc::new(Notify::new()));

    let (mut announcement, mut endpoint) = (Announcement::WebSocketOnly, None);
    if let Some((socket, certificate)) = quic.zip(certificate.clone()) {
        let (address, quic) = (socket.local_addr()?, webtransport::endpoint(socket, &certificate)?);
        runtime.spawn(webtransport::run(quic.clone(), connections.clone()));
        log_line!("listening for WebTransport on https://{address}");
        let (public_port, mapped_port) = (settings.public_port, settings.mapped_port.clone());
        announcement = Announcement::WebTransport { public_port, mapped_port, port: address.port(), certificate };
        endpoint = Some(quic);
    }

    let from_files = certificate.as_ref().filter(|_| settings.certificate_files.is_some());
    let tls = from_files.map(|certificate| certificate.tls_config(b"http/1.1")).transpose()?;
    let (scheme, address) = (if tls.is_some() { "wss" } else { "ws" }, tcp.local_addr()?);
    let tls = tls.map(|config| Arc::new(config).into());
    let server =
        WebSocketServer { connections: connections.clone(), tls, proxies: settings.proxies.clone(), announcement };
    runtime.spawn(server.run(tokio::net::TcpListener::from_std(tcp)?));
    log_line!("listening for WebSocket on {scheme}://{address}");

    if let Some(certificate) = certificate {
        runtime.spawn(certificate.keep_renewed());
    }
    drop(context);
    let thread = WebThread::start(runtime, connections.clone(), endpoint, Arc::clone(&stop))?;
    Ok((WebPeers { connections, stop }, thread))
}
