//! Real servers and clients, on loopback, with ports that the system picks.

mod lan;
mod lifetime;
mod messages;
mod moksha;
mod operations;
mod replication;
mod rig;
#[path = "../support/mod.rs"]
mod support;
