//! The Rust side of `moai.net`, `moai.verbs`, `moai.rpc`, `moai.replication` and `moai.agones`.

pub(crate) mod agones;
mod authority;
mod bodies;
mod collections;
mod definition;
pub(crate) mod delivery;
mod fields;
mod local_player;
pub(crate) mod native;
mod options;
mod replicas;
pub(crate) mod replication;
mod replication_native;
mod rewind;
pub(crate) mod roles;
pub(crate) mod shutdown;
mod values;
mod visibility;
