//! Networking below the socket: times and bytes go in, bytes and events come out. Nothing here
//! does I/O or reads a clock. `docs/reference/wire-format.md` describes what travels.
//!
//! An [`Endpoint`] is one end of the network: a [`SecureServer`], [`SecureClient`],
//! [`MokshaServer`] or [`MokshaClient`]. A [`Router`] sits on top of it, relays the engine's
//! [`verbs`] and runs [`rpc`]. A host repeats one step, and may sleep until a datagram arrives or
//! the earlier of [`Endpoint::next_timer`] and [`rpc::Rpcs::next_timer`]:
//!
//! ```no_run
//! use moai_net::{Delivery, Endpoint, Event, Incoming, MAX_DATAGRAM, Router, verbs};
//! use std::{net::UdpSocket, time::Instant};
//!
//! fn step(now: Instant, socket: &UdpSocket, endpoint: &mut dyn Endpoint, router: &mut Router) {
//!     // One byte spare, so that an oversized datagram is seen to be so.
//!     let mut buffer = [0; MAX_DATAGRAM + 1];
//!     for _ in 0..4096 {
//!         let Ok((length, from)) = socket.recv_from(&mut buffer) else { break };
//!         endpoint.receive(now, from, &buffer[..length]);
//!     }
//!     while let Some(incoming) = router.poll(now, endpoint) {
//!         match incoming {
//!             Incoming::Event(Event::Request { peer, .. }) => {
//!                 endpoint.admit(now, peer);
//!             }
//!             Incoming::Event(Event::Message { peer, verb, payload, .. }) => {
//!                 let _ = verbs::send_to_others(endpoint, peer.client_id(), verb, &payload, Delivery::Reliable);
//!             }
//!             _ => {}
//!         }
//!     }
//!     endpoint.tick(now);
//!     while let Some(transmit) = endpoint.poll_transmit() {
//!         let _ = socket.send_to(&transmit.bytes, transmit.to);
//!     }
//! }
//! ```

pub mod address;
mod bytes;
mod channel;
mod conditioner;
mod config;
pub mod crypto;
mod device;
mod endpoint;
mod event;
mod identity;
mod key_file;
mod mailbox;
mod message;
mod moksha;
mod reconnector;
mod relay;
pub mod replication;
mod router;
pub mod rpc;
mod rtt;
mod secure;
pub mod signing;
mod sodium;
mod timer;
mod token_bucket;
mod value;
pub mod verbs;

pub use bytes::{MAX_PAYLOAD, ReadError, Reader, WriteError, Writer, is_unprintable, printable};
pub use conditioner::{Blackouts, Conditioner, Conditions, ConditionsError};
pub use config::{ClientConfig, GameProfile, MAX_VERSION, ServerConfig};
pub use device::{NetworkDevice, Socket};
pub use endpoint::{Counters, Endpoint, MAX_DATAGRAM, PeerInfo, Role, Transmit};
pub use event::{Event, PeerId, Reason, Reconnect};
pub use identity::{Identity, KeyError, PublicKey};
pub use key_file::KeyFileError;
pub use message::{Delivery, MAX_UNFRAGMENTED_PAYLOAD, Message, SendError};
pub use moksha::{MOKSHA_PORT, MokshaClient, MokshaServer};
pub use router::Router;
pub use rpc::Incoming;
pub use secure::{HandshakeLimiter, MAX_TOKEN, SECURE_PORT, SecureClient, SecureServer, TokenTooLong, is_sealed};
pub use token_bucket::TokenBucket;
pub use value::{EntityId, Value};
