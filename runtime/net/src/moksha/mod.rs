//! moksha's protocol: one plain, unreliable message a datagram.

mod client;
mod server;
mod wire;

pub use client::MokshaClient;
pub use server::MokshaServer;

pub const MOKSHA_PORT: u16 = 9310;
