//! The encrypted protocol.

mod client;
mod connection;
mod cookie;
mod datagram;
mod dial;
mod exchanges;
mod gate;
mod handshake;
mod replay;
mod server;
mod session;
pub(crate) mod sodium;

pub use client::{SecureClient, TokenTooLong};
pub use server::SecureServer;

pub const SECURE_PORT: u16 = 27015;

/// The longest token that a client can present.
pub const MAX_TOKEN: usize = 1024;
