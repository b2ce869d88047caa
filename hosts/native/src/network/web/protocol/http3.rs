//! What WebTransport adds to QUIC, for a connection with one session.
//!
//! `wtransport-proto` encodes and decodes it. The `wtransport` crate itself gives no way to close a connection whose
//! handshake has stalled, so it cannot bound the number of connections.

use wtransport_proto::datagram::Datagram;
use wtransport_proto::frame::{Frame, FrameKind};
use wtransport_proto::headers::Headers;
use wtransport_proto::ids::{QStreamId, SessionId, StreamId};
use wtransport_proto::session::{SessionRequest, SessionResponse};
use wtransport_proto::settings::Settings;
use wtransport_proto::stream_header::StreamHeader;
use wtransport_proto::varint::VarInt;

/// The most bytes of a request. It fits the longest frame that `wtransport-proto` reads, of 4 KiB, after some padding.
const MAX_REQUEST_BYTES: usize = 8 << 10;
const ALWAYS_FITS: &str = "a Vec grows";

/// A session is named after the stream of its request, which is the client's first.
fn session() -> SessionId {
    SessionId::try_from_session_stream(StreamId::new(VarInt::from_u32(0))).expect("it is a client's stream")
}

/// Returns the start of the server's control stream.
pub fn settings() -> Vec<u8> {
    let settings = Settings::builder().enable_connect_protocol().enable_h3_datagrams().enable_webtransport();
    let mut bytes = Vec::new();
    StreamHeader::new_control().write(&mut bytes).expect(ALWAYS_FITS);
    let settings = settings.webtransport_max_sessions(VarInt::from_u32(1)).build();
    settings.generate_frame().write(&mut bytes).expect(ALWAYS_FITS);
    bytes
}

/// Returns whether a stream that begins with these bytes asks for a session, or `None` if more bytes are needed.
pub fn is_session_request(mut bytes: &[u8]) -> Option<bool> {
    let is_too_long = bytes.len() > MAX_REQUEST_BYTES;
    loop {
        match Frame::read(&mut bytes) {
            Ok(None) if !is_too_long => return None,
            Ok(Some(frame)) if matches!(frame.kind(), FrameKind::Exercise(_)) => {}
            Ok(Some(frame)) if matches!(frame.kind(), FrameKind::Headers) => {
                return Some(
                    Headers::with_frame(&frame).is_ok_and(|headers| SessionRequest::try_from(headers).is_ok()),
                );
            }
            _ => return Some(false),
        }
    }
}

/// Returns the response that accepts a session.
pub fn acceptance() -> Vec<u8> {
    let mut bytes = Vec::new();
    SessionResponse::ok().headers().generate_frame().write(&mut bytes).expect(ALWAYS_FITS);
    bytes
}

pub fn to_quic_datagram(datagram: &[u8]) -> Vec<u8> {
    let wrapped = Datagram::new(QStreamId::from_session_id(session()), datagram);
    let mut bytes = vec![0; wrapped.write_size()];
    wrapped.write(&mut bytes).expect("the buffer has the right size");
    bytes
}

pub fn from_quic_datagram(bytes: &[u8]) -> Option<&[u8]> {
    let wrapped = Datagram::read(bytes).ok().filter(|wrapped| wrapped.qstream_id().into_session_id() == session())?;
    bytes.get(bytes.len() - wrapped.payload().len()..)
}

pub fn to_stream(datagram: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    StreamHeader::new_webtransport(session()).write(&mut bytes).expect(ALWAYS_FITS);
    bytes.extend(datagram);
    bytes
}

/// Returns the datagram in a unidirectional stream, or `None` if the stream is not the session's. HTTP/3's own streams
/// say nothing that a server with one request and no QPACK table needs.
pub fn from_stream(mut bytes: &[u8]) -> Option<&[u8]> {
    let header = StreamHeader::read(&mut bytes).ok()??;
    (header.session_id() == Some(session())).then_some(bytes)
}
