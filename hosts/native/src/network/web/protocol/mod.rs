//! The part of the web listeners that does no I/O and reads no clock. The `datagram` fuzzer compiles this folder too.

mod connections;
mod eviction;
pub mod http3;
mod limits;
mod queue;
mod request;

pub use self::connections::{ConnectionId, Connections, Refusal, Violation};
pub use self::limits::Limits;
pub use self::request::{AddressRange, ProxyError, SUBPROTOCOL, TrustedProxies, offers_subprotocol};
