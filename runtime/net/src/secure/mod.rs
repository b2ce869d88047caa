//! The encrypted protocol.

mod acceptor;
mod client;
mod connection;
mod cookie;
mod datagram;
mod dial;
mod handshake;
mod handshake_limiter;
mod replay;
mod roster;
mod server;
mod session;
mod session_secrets;

pub use client::{SecureClient, TokenTooLong};
pub use datagram::is_sealed;
pub use handshake_limiter::HandshakeLimiter;
pub use server::SecureServer;

pub const SECURE_PORT: u16 = 27015;

/// The longest token that a client can present.
pub const MAX_TOKEN: usize = 1024;
