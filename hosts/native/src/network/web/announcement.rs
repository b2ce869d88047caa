//! The first message on a WebSocket, which tells a browser how to reach WebTransport.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use serde_json::json;

use super::certificate::Certificate;

/// The public WebTransport port that a fleet has given this server. It becomes known after the server has started.
#[derive(Clone, Default)]
pub(crate) struct MappedPort(Arc<AtomicU16>);

impl MappedPort {
    pub(crate) fn set(&self, port: u16) {
        self.0.store(port, Ordering::Relaxed);
    }

    fn get(&self) -> Option<u16> {
        Some(self.0.load(Ordering::Relaxed)).filter(|&port| port != 0)
    }
}

pub(super) enum Announcement {
    WebSocketOnly,
    WebTransport { public_port: Option<u16>, mapped_port: MappedPort, port: u16, certificate: Arc<Certificate> },
}

impl Announcement {
    pub(super) fn to_json(&self) -> String {
        let Self::WebTransport { public_port, mapped_port, port, certificate } = self else { return "{}".into() };
        let mut offer = json!({ "port": public_port.or(mapped_port.get()).unwrap_or(*port) });
        if let Some(hash) = certificate.self_signed_hash() {
            offer["certificateHash"] = hash.into();
        }
        json!({ "webTransport": offer }).to_string()
    }
}
