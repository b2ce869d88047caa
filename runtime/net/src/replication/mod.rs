//! Entities that a [`Server`] has, and that each [`Client`] sees some of.
//!
//! Snapshots travel unreliably. Each datagram applies on its own: it has a record for some of the entities in the
//! client's view, as a difference from what that client has acknowledged of each. An entity is in new snapshots
//! until the client has acknowledged its latest change, and then in none, so no datagram is ever resent. A record
//! that is too large for one datagram is the exception: it travels once, in pieces that are resent if they are lost.

mod bits;
mod client;
mod collection;
mod field;
mod messages;
mod residual;
mod schema;
mod server;
mod shape;
mod snapshot;
mod track;

pub use client::{BodyCorrection, Changes, Client, ClientEvent, PhysicsCorrection};
pub use collection::{Action, Data, Edit, Key};
pub use field::{Field, FieldType};
pub use schema::{Attribute, BODY_ATTRIBUTES, Blend, Collection, KindId, Kinds, Schema};
pub use server::{
    EntityKey, MAX_REWIND, Move, NO_ROOM, Point, RoomId, Server, Settings, SnapshotSource, View, replicate,
};
pub use shape::Shape;
pub use snapshot::{MAX_EVENT_BYTES, MAX_REASON};

pub use crate::EntityId;

/// The server's simulated time. Steps of all the usual lengths are whole numbers of ticks.
type Tick = u64;
const TICKS_PER_SECOND: f64 = 1200.0;

/// How long both sides remember an entity's attributes, and so how old a baseline may be: one second.
const HISTORY_TICKS: Tick = 1200;

/// How much of the smoothed share of lost datagrams each new datagram makes up.
const LOSS_SMOOTHING: f64 = 0.02;

/// Totals of what a server has sent, or of what a client has taken in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SnapshotCounters {
    /// One for each client that a snapshot had something for.
    pub snapshots: u64,
    /// Without the transport's headers.
    pub bytes: u64,
    /// Records of entities.
    pub updates: u64,
    /// Records that a client's budget put off to a later snapshot.
    pub deferred: u64,
}

/// How well the link and prediction are doing at present.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkQuality {
    /// The share of snapshot datagrams that are lost. On a server, it is the mean over the clients.
    pub loss: Option<f64>,
    /// On a server, the most inputs that wait for one entity. On a client, those that the server has yet to confirm.
    pub input_queue: usize,
    /// On a client that predicts, the farthest that a correction has moved an entity in the last second.
    pub correction: Option<f64>,
}
