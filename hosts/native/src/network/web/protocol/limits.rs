//! The limits of the web listeners that follow from the game's own.

use std::time::Duration;

use moai_net::ServerConfig;

/// A browser has two connections while it changes from WebSocket to WebTransport.
const CONNECTIONS_PER_CLIENT: usize = 2;
/// The number of extra connections, which let a full server tell newcomers that it is full.
const SPARE_CONNECTIONS: usize = 16;
/// How much longer than the game's timeout a connection may be idle. The endpoint must time a peer out first, and a
/// browser needs a few seconds to try WebTransport.
const IDLE_MARGIN: Duration = Duration::from_secs(5);
/// The timeout for a game that has none.
const LONG_TIMEOUT: Duration = Duration::from_secs(300);
/// A connection may send this many times the game's rate for a client. The endpoint drops a peer at twice that rate,
/// and tells it why, so this limit is for what the endpoint does not count.
const RATE_FACTOR: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Limits {
    pub max_open: usize,
    /// The most connections that one IPv4 address or IPv6 /64 may have, handshakes included.
    pub max_per_address: usize,
    pub idle_timeout: Duration,
    /// The bytes a second that one connection may send.
    pub max_rate: f64,
}

impl Limits {
    /// A connection may send this much time's worth of its rate at once.
    /// After a stall, TCP delivers several seconds of data at once.
    pub const BURST: Duration = Duration::from_secs(2);

    pub fn new(config: &ServerConfig) -> Self {
        let timeout = if config.timeout.is_zero() { LONG_TIMEOUT } else { config.timeout };
        Self {
            max_open: config.max_connections.saturating_mul(CONNECTIONS_PER_CLIENT).saturating_add(SPARE_CONNECTIONS),
            max_per_address: config.max_slots_per_address.saturating_mul(CONNECTIONS_PER_CLIENT),
            idle_timeout: timeout.saturating_add(IDLE_MARGIN),
            max_rate: f64::from(config.max_client_rate) * RATE_FACTOR,
        }
    }
}
