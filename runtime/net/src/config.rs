//! Settings. moksha's endpoints ignore those marked secure.

use std::time::Duration;

use crate::PublicKey;

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_QUEUED_BYTES: usize = 8 << 20;

/// The longest version of a game, in bytes.
pub const MAX_VERSION: usize = 64;

/// Secure: what a server and its clients must agree on. A part that either side leaves empty is not compared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameProfile {
    pub version: String,
    pub step_microseconds: u32,
}

impl GameProfile {
    /// Says how a client's profile differs from this one, which is the server's.
    pub(crate) fn check(&self, client: &Self) -> Result<(), String> {
        let differ = |what: &str, ours: String, theirs: String| {
            Err(format!("{what} is {ours} on the server and {theirs} on the client"))
        };
        if self.version != client.version && !self.version.is_empty() && !client.version.is_empty() {
            return differ("the game's version", self.version.clone(), client.version.clone());
        }
        let [ours, theirs] = [self, client].map(|profile| profile.step_microseconds);
        if ours != theirs && ours != 0 && theirs != 0 {
            let [ours, theirs] = [ours, theirs].map(|step| format!("{} ms", f64::from(step) / 1e3));
            return differ("the step length", ours, theirs);
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct ServerConfig {
    /// At most 255 on moksha's protocol.
    pub max_connections: usize,
    /// Secure: the slots that one IPv4 address or IPv6 /64 may hold. UDP on loopback is exempt.
    pub max_slots_per_address: usize,
    /// How long a peer may stay silent or leave data unacknowledged; zero is for ever. A moksha
    /// client need not ping, so it is dropped only when a newcomer needs its place.
    pub timeout: Duration,
    /// How long an [`Event::Request`](crate::Event::Request) may wait before it is refused.
    pub admission_timeout: Duration,
    /// Secure: how long the seat of a client that has timed out is kept for it.
    pub hold: Duration,
    /// Secure: a peer with more reliable bytes than this waiting to be sent is dropped.
    pub max_queued_bytes: usize,
    /// Secure: the most bytes a second sent to one client. Neither rate goes below 64 KiB.
    pub max_send_rate: u32,
    /// Secure: the bytes a second that clients are told to keep to. One that keeps up twice this
    /// is dropped.
    pub max_client_rate: u32,
    /// moksha: datagrams beyond this between two ticks are rejected.
    pub max_datagrams_per_tick: usize,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            max_connections: 64,
            max_slots_per_address: 16,
            timeout: TIMEOUT,
            admission_timeout: TIMEOUT,
            hold: Duration::ZERO,
            max_queued_bytes: MAX_QUEUED_BYTES,
            max_send_rate: 2 << 20,
            max_client_rate: 512 << 10,
            max_datagrams_per_tick: 1024,
        }
    }
}

#[derive(Clone, Debug)]
pub struct ClientConfig {
    /// Secure: any other server is refused. With none, the first key that is met takes its place.
    pub server_key: Option<PublicKey>,
    /// Secure: at most [`MAX_TOKEN`](crate::MAX_TOKEN) bytes, sent once the server's key is checked.
    pub token: Vec<u8>,
    /// Secure: with no `server_key`, the token may go to a server that is not on loopback.
    pub trusts_any_server: bool,
    /// How long the server may stay silent or leave data unacknowledged; zero is for ever.
    pub timeout: Duration,
    /// How long the first connection is tried for; zero is for ever.
    pub connect_timeout: Duration,
    /// The wait before the first attempt to reconnect, and the length of each.
    pub retry_interval: Duration,
    /// Zero turns reconnecting off.
    pub retry_attempts: u32,
    /// Secure: the connection ends if more reliable bytes than this wait to be sent.
    pub max_queued_bytes: usize,
}

impl Default for ClientConfig {
    fn default() -> Self {
        Self {
            server_key: None,
            token: Vec::new(),
            trusts_any_server: false,
            timeout: TIMEOUT,
            connect_timeout: TIMEOUT,
            retry_interval: Duration::from_secs(2),
            retry_attempts: 5,
            max_queued_bytes: MAX_QUEUED_BYTES,
        }
    }
}
