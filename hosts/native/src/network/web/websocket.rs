//! The WebSocket listener. Each binary message is one datagram.

use std::net::IpAddr;
use std::sync::{Arc, Once};
use std::time::Duration;

use futures_util::{FutureExt, Sink, SinkExt, Stream, StreamExt};
use moai_net::MAX_DATAGRAM;
use moai_script::log_line;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::header::{CONTENT_LENGTH, SEC_WEBSOCKET_PROTOCOL};
use tokio_tungstenite::tungstenite::http::{HeaderValue, StatusCode};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::announcement::Announcement;
use super::connection::{Connection, HANDSHAKE_TIMEOUT, SharedConnections};
use super::protocol::{ProxyError, SUBPROTOCOL, TrustedProxies, offers_subprotocol};
use super::rate_limited::RateLimited;

/// How long to wait after `accept` fails. It would fail again at once while the process is out of file descriptors.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
const READ_BUFFER_BYTES: usize = 4 << 10;
/// The size of a connection's write buffer. One step's datagrams usually fit, and so take one system call.
const WRITE_BUFFER_BYTES: usize = 16 << 10;

pub(super) struct WebSocketServer {
    pub(super) connections: SharedConnections,
    pub(super) tls: Option<TlsAcceptor>,
    pub(super) proxies: TrustedProxies,
    pub(super) announcement: Announcement,
}

impl WebSocketServer {
    pub(super) async fn run(self, listener: TcpListener) {
        let server = Arc::new(self);
        loop {
            let Ok((stream, remote)) = listener.accept().await else {
                sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            };
            let remote = remote.ip().to_canonical();
            let client = (!server.proxies.contains(remote)).then_some(remote);
            if let (Ok(connection), Ok(())) = (server.connections.begin(client), stream.set_nodelay(true)) {
                let stream = RateLimited { stream, rate: connection.wire_rate_limit() };
                let server = Arc::clone(&server);
                tokio::spawn(async move { connection.unless_evicted(server.serve(stream, remote, &connection)).await });
            }
        }
    }

    async fn serve(&self, stream: RateLimited, remote: IpAddr, connection: &Connection) -> Option<()> {
        let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
        match &self.tls {
            Some(tls) => {
                let stream = timeout_at(deadline, tls.accept(stream)).await.ok()?.ok()?;
                self.upgrade(stream, remote, connection, deadline).await
            }
            None => self.upgrade(stream, remote, connection, deadline).await,
        }
    }

    async fn upgrade(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        remote: IpAddr,
        connection: &Connection,
        deadline: Instant,
    ) -> Option<()> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(WRITE_BUFFER_BYTES)
            .max_write_buffer_size(2 * WRITE_BUFFER_BYTES)
            .max_frame_size(Some(MAX_DATAGRAM))
            .max_message_size(Some(MAX_DATAGRAM));
        #[allow(clippy::result_large_err, reason = "tungstenite chooses the type")]
        let answer = |request: &Request, mut response: Response| {
            self.admit(request, remote, connection).map_err(|(status, reason)| error_response(status, reason))?;
            response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(SUBPROTOCOL));
            Ok(response)
        };
        let socket =
            timeout_at(deadline, accept_hdr_async_with_config(stream, answer, Some(config))).await.ok()?.ok()?;
        let (sink, messages) = socket.split();
        tokio::select! {
            _ = read(messages, connection) => {}
            // After a close frame, the reader waits for the browser's. Closing with data unread would reset the
            // connection, and the browser could lose the server's goodbye.
            Err(_) = write(sink, self.announcement.to_json(), connection) => {}
            () = connection.until_idle() => {}
        }
        Some(())
    }

    fn admit(&self, request: &Request, remote: IpAddr, connection: &Connection) -> Result<(), (StatusCode, &str)> {
        let values = |name: &str| Vec::from_iter(request.headers().get_all(name).iter().map(HeaderValue::as_bytes));
        if !offers_subprotocol(&values(SEC_WEBSOCKET_PROTOCOL.as_str())) {
            return Err((StatusCode::BAD_REQUEST, "the subprotocol moai.1 is required"));
        }
        let forwarded_for = values("x-forwarded-for");
        if !forwarded_for.is_empty() && !self.proxies.contains(remote) {
            static WARNING: Once = Once::new();
            let advice = format!("If that is your proxy, add --trusted-proxy {remote}");
            WARNING.call_once(|| log_line!("warning: X-Forwarded-For is not believed from {remote}. {advice}"));
        }
        let client = self.proxies.client_address(remote, &forwarded_for).map_err(|error| match error {
            ProxyError::Untrusted => (StatusCode::FORBIDDEN, "this proxy is not trusted"),
            ProxyError::NoClient => {
                static WARNING: Once = Once::new();
                WARNING.call_once(|| log_line!("warning: the proxy {remote} names no client in X-Forwarded-For"));
                (StatusCode::BAD_REQUEST, "the proxy must send X-Forwarded-For")
            }
        })?;
        connection.open(client).map_err(|_| (StatusCode::SERVICE_UNAVAILABLE, "too many connections"))
    }
}

fn error_response(status: StatusCode, reason: &str) -> ErrorResponse {
    let mut response = ErrorResponse::new(Some(reason.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_LENGTH, reason.len().into());
    response
}

async fn read(mut messages: impl Stream<Item = Result<Message, Error>> + Unpin, connection: &Connection) -> Option<()> {
    loop {
        match messages.next().await?.ok()? {
            Message::Binary(datagram) => connection.receive(&datagram).ok()?,
            Message::Text(_) => return None,
            // tungstenite answers pings and close frames.
            control => connection.count_received(control.len()).ok()?,
        }
    }
}

/// While the browser does not read, this waits, and the connection's queue drops its oldest datagrams.
async fn write(
    mut sink: impl Sink<Message, Error = Error> + Unpin,
    announcement: String,
    connection: &Connection,
) -> Result<(), Error> {
    sink.send(Message::text(announcement)).await?;
    while let Some(first) = connection.next_outgoing().await {
        sink.feed(Message::binary(first)).await?;
        while let Some(next) = connection.next_outgoing().now_or_never().flatten() {
            sink.feed(Message::binary(next)).await?;
        }
        sink.flush().await?;
    }
    sink.close().await
}
