//! Whole endpoints, joined in memory on a virtual clock.

mod channels;
mod formats;
mod hostile;
mod lifetime;
mod messages;
mod moksha;
mod raw_client;
mod realm;
mod replication;
mod sessions;
mod world;
mod worlds;
