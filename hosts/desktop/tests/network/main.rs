//! Real servers and clients, on loopback, with ports that the system picks.

mod agones;
mod caps;
mod lifetime;
mod messages;
mod moksha;
mod operations;
mod replication;
mod rig;
mod sidecar;
#[path = "../support/mod.rs"]
mod support;
mod untrusted_text;
