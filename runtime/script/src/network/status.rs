//! The figures behind `net.status()` and the health port.

use std::time::Duration;

use moai_net::replication::{LinkQuality, SnapshotCounters};
use moai_net::rpc::Value;
use moai_net::{Counters, PublicKey, Role};

use super::Network;
use super::event::{number, text};
use super::settings::Protocol;

#[derive(Clone, Debug, Default)]
pub struct NetworkStatus {
    pub role: Option<Role>,
    pub protocol: Option<Protocol>,
    pub port: Option<u16>,
    pub public_key: Option<PublicKey>,
    pub peers: u64,
    /// The mean over the peers that have answered a ping.
    pub ping: Option<Duration>,
    pub generation: u64,
    pub faults: u64,
    pub counters: Counters,
    pub entities: u64,
    pub snapshots: SnapshotCounters,
    /// On a client that has had a snapshot.
    pub interpolation_delay: Option<Duration>,
    pub quality: LinkQuality,
}

impl NetworkStatus {
    /// By the names that scripts and `/status` use. What does not apply is nil.
    pub fn fields(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("role", text(role_name(self.role))),
            ("protocol", self.protocol.map(Protocol::name).map_or(Value::Nil, text)),
            ("port", self.port.map_or(Value::Nil, number)),
            ("publicKey", self.public_key.map_or(Value::Nil, text)),
            ("peers", number(self.peers)),
            ("ping", self.ping.map_or(Value::Nil, |ping| milliseconds(ping).into())),
            ("generation", number(self.generation)),
            ("bytesSent", number(self.counters.bytes_sent)),
            ("bytesReceived", number(self.counters.bytes_received)),
            ("rejected", number(self.counters.rejected)),
            ("faults", number(self.faults)),
            ("entities", number(self.entities)),
            ("snapshots", number(self.snapshots.snapshots)),
            ("snapshotBytes", number(self.snapshots.bytes)),
            ("entityUpdates", number(self.snapshots.updates)),
            ("deferredUpdates", number(self.snapshots.deferred)),
            ("interpolationDelay", self.interpolation_delay.map_or(Value::Nil, |delay| milliseconds(delay).into())),
            ("loss", self.quality.loss.map_or(Value::Nil, Value::Number)),
            ("inputQueue", number(self.quality.input_queue as u64)),
            ("correction", self.quality.correction.map_or(Value::Nil, Value::Number)),
        ]
    }
}

pub(crate) fn role_name(role: Option<Role>) -> &'static str {
    match role {
        Some(Role::Server) => "server",
        Some(Role::Client) => "client",
        None => "offline",
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

impl Network {
    pub(crate) fn status(&self) -> NetworkStatus {
        let mut status = NetworkStatus {
            generation: self.generation,
            faults: self.faults,
            entities: self.replication.entity_count() as u64,
            snapshots: self.replication.counters(),
            interpolation_delay: self.replication.delay().and_then(|delay| Duration::try_from_secs_f64(delay).ok()),
            quality: self.replication.quality(),
            peers: self.local_peer().is_some().into(),
            ..NetworkStatus::default()
        };
        let Some(session) = &self.session else { return status };
        status.role = Some(session.role);
        status.protocol = Some(session.protocol());
        status.port = Some(session.address.1);
        status.public_key = session.public_key();
        if let Some(endpoint) = &session.endpoint {
            let peers = endpoint.peers();
            let pings: Vec<_> = peers.iter().filter_map(|&peer| endpoint.peer_info(peer)?.ping).collect();
            status.peers += peers.len() as u64;
            status.ping = pings.iter().sum::<Duration>().checked_div(pings.len() as u32);
            status.counters = endpoint.counters();
        }
        status
    }
}
