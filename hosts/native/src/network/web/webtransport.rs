//! The WebTransport listener. A datagram that is too long for a QUIC datagram travels as one unidirectional stream.

use std::io;
use std::net::{IpAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use moai_net::MAX_DATAGRAM;
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{
    Connection as Quic, Endpoint, EndpointConfig, Incoming, RecvStream, SendDatagramError, SendStream, ServerConfig,
    TokioRuntime, TransportConfig,
};
use tokio::time::{sleep, timeout};

use super::certificate::Certificate;
use super::connection::{Connection, HANDSHAKE_TIMEOUT, SharedConnections};
use super::protocol::http3;

/// The most unfinished streams that each side may have. A full window of reliable data is this many datagrams.
const MAX_STREAMS: u32 = 128;
/// The number of streams that HTTP/3 itself opens: a control stream and two for QPACK.
const HTTP_STREAMS: u32 = 3;
/// The most bytes that are kept of one stream. This is more than a datagram and the header of its stream.
const MAX_STREAM_BYTES: usize = 2 * MAX_DATAGRAM;
/// The size of each of a connection's four buffers, which hold the datagrams and streams that it sends and receives.
const BUFFER_BYTES: u32 = 256 << 10;
/// The most connection attempts that may wait for `accept`.
const MAX_ATTEMPTS: usize = 256;
/// The most bytes that one connection attempt may buffer while it waits.
const ATTEMPT_BUFFER_BYTES: u64 = 16 << 10;
const RATE_CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// How long the last datagrams get to leave. Closing a QUIC connection discards what it has not sent yet.
const TIME_TO_SEND_GOODBYE: Duration = Duration::from_millis(20);

/// Call it inside the Tokio runtime.
pub(super) fn endpoint(socket: UdpSocket, certificate: &Arc<Certificate>) -> io::Result<Endpoint> {
    let mut transport = TransportConfig::default();
    transport
        // The one bidirectional stream holds the request for the session.
        .max_concurrent_bidi_streams(1_u32.into())
        .max_concurrent_uni_streams((MAX_STREAMS + HTTP_STREAMS).into())
        .stream_receive_window(BUFFER_BYTES.into())
        .receive_window(BUFFER_BYTES.into())
        .send_window(BUFFER_BYTES.into())
        .datagram_receive_buffer_size(Some(BUFFER_BYTES as usize))
        .datagram_send_buffer_size(BUFFER_BYTES as usize)
        // `Connection::until_idle` has that job, and follows the game's timeout.
        .max_idle_timeout(None);
    let tls = QuicServerConfig::try_from(certificate.tls_config(b"h3")?).map_err(io::Error::other)?;
    let mut config = ServerConfig::with_crypto(Arc::new(tls));
    config.transport_config(Arc::new(transport)).max_incoming(MAX_ATTEMPTS).incoming_buffer_size(ATTEMPT_BUFFER_BYTES);
    Endpoint::new(EndpointConfig::default(), Some(config), socket, Arc::new(TokioRuntime))
}

pub(super) async fn run(endpoint: Endpoint, connections: SharedConnections) {
    while let Some(incoming) = endpoint.accept().await {
        // A forged source address must not use up the limits of its real owner.
        if !incoming.remote_address_validated() {
            _ = incoming.retry();
            continue;
        }
        let client = incoming.remote_address().ip();
        match connections.begin(Some(client)) {
            Ok(connection) => {
                tokio::spawn(async move { connection.unless_evicted(serve(incoming, client, &connection)).await });
            }
            Err(_) => incoming.refuse(),
        }
    }
}

/// Dropping it closes the QUIC connection.
struct Session {
    quic: Quic,
    /// The browser ends the session by ending this stream.
    request: RecvStream,
    /// The control stream and the response, which must stay open.
    _streams: [SendStream; 2],
}

async fn serve(incoming: Incoming, client: IpAddr, connection: &Connection) -> Option<()> {
    let mut session = timeout(HANDSHAKE_TIMEOUT, open_session(incoming, client, connection)).await.ok()??;
    tokio::select! {
        // The browser's goodbye is read before the end of its session.
        biased;
        () = connection.until_idle() => {}
        () = until_too_fast(&session.quic, connection) => {}
        () = write(&session.quic, connection) => {}
        _ = read(&session.quic, connection) => {}
        _ = skip_to_end(&mut session.request) => {}
    }
    Some(())
}

async fn open_session(incoming: Incoming, client: IpAddr, connection: &Connection) -> Option<Session> {
    let quic = incoming.await.ok()?;
    let mut control = quic.open_uni().await.ok()?;
    control.write_all(&http3::settings()).await.ok()?;
    let ((mut response, mut request), mut head) = (quic.accept_bi().await.ok()?, Vec::new());
    loop {
        head.extend(request.read_chunk(MAX_STREAM_BYTES, true).await.ok()??.bytes);
        match http3::is_session_request(&head) {
            Some(true) => break,
            Some(false) => return None,
            None => {}
        }
    }
    connection.open(client).ok()?;
    response.write_all(&http3::acceptance()).await.ok()?;
    Some(Session { quic, request, _streams: [control, response] })
}

async fn read(quic: &Quic, connection: &Connection) -> Option<()> {
    // QUIC's limit on open streams bounds their number.
    let mut streams = FuturesUnordered::new();
    let receive = |datagram: Option<&[u8]>| match datagram {
        Some(datagram) => connection.receive(datagram).ok(),
        None => connection.count_received(0).ok(),
    };
    loop {
        tokio::select! {
            biased;
            bytes = quic.read_datagram() => receive(http3::from_quic_datagram(&bytes.ok()?))?,
            Some(bytes) = streams.next() => receive(Option::as_deref(&bytes).and_then(http3::from_stream))?,
            stream = quic.accept_uni() => streams.push(read_stream(stream.ok()?)),
        }
    }
}

/// Returns a stream's bytes once it has ended, cut short if there are too many for a datagram. A stream that is reset
/// is a lost datagram.
async fn read_stream(mut stream: RecvStream) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < MAX_STREAM_BYTES {
        let Some(chunk) = stream.read_chunk(MAX_STREAM_BYTES - bytes.len(), true).await.ok()? else {
            return Some(bytes);
        };
        bytes.extend(chunk.bytes);
    }
    // HTTP/3's own streams may be long, and must not be stopped.
    if http3::from_stream(&bytes).is_none() {
        skip_to_end(&mut stream).await;
    }
    Some(bytes)
}

async fn skip_to_end(stream: &mut RecvStream) {
    while let Ok(Some(_)) = stream.read_chunk(usize::MAX, true).await {}
}

/// While the browser does not read, QUIC drops the oldest datagrams, and this drops those that need a stream.
async fn write(quic: &Quic, connection: &Connection) {
    let mut streams = FuturesUnordered::new();
    loop {
        tokio::select! {
            biased;
            Some(_) = streams.next() => {}
            datagram = connection.next_outgoing() => {
                let Some(datagram) = datagram else { break };
                let outcome = quic.send_datagram(http3::to_quic_datagram(&datagram).into());
                if outcome == Err(SendDatagramError::TooLarge) && streams.len() < MAX_STREAMS as usize {
                    streams.push(write_stream(quic, http3::to_stream(&datagram)));
                }
            }
        }
    }
    sleep(TIME_TO_SEND_GOODBYE).await;
}

/// Ends when the browser has acknowledged the stream.
async fn write_stream(quic: &Quic, bytes: Vec<u8>) -> Option<()> {
    let mut stream = quic.open_uni().await.ok()?;
    stream.write_all(&bytes).await.ok()?;
    stream.finish().ok()?;
    stream.stopped().await.ok().map(drop)
}

async fn until_too_fast(quic: &Quic, connection: &Connection) {
    let (mut rate, mut counted) = (connection.wire_rate_limit(), 0);
    while rate.available(Instant::now()) >= 0.0 {
        sleep(RATE_CHECK_INTERVAL).await;
        let received = quic.stats().udp_rx.bytes;
        rate.spend(Instant::now(), (received - std::mem::replace(&mut counted, received)) as usize);
    }
}
