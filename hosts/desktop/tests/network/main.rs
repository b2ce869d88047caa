//! Real servers and clients, on loopback, with ports that the system picks.

#[cfg(target_os = "linux")]
mod addresses;
mod agones;
mod back_pressure;
mod browsers;
mod caps;
mod lifetime;
mod messages;
mod moksha;
mod operations;
mod replication;
mod rig;
mod sidecar;
mod supervisor;
#[path = "../support/mod.rs"]
mod support;
mod untrusted_text;
