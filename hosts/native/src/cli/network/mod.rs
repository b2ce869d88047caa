//! The network's part of the command line.

mod web;

use std::net::{IpAddr, Ipv4Addr};

use clap::{Args, value_parser};
use moai_host_common::Failure;
use moai_net::{Conditions, PublicKey};
use moai_script::{MAX_CONNECTIONS, MAX_SNAPSHOT_RATE, NetworkSettings, Protocol, ReplicationMode, ServerAddress};

use self::web::WebFlags;

#[derive(Debug, Args)]
#[command(next_help_heading = "Network")]
pub(crate) struct NetworkFlags {
    /// Be a dedicated server; implies --headless
    #[arg(long, conflicts_with_all = ["connect", "server_ip", "server_key", "offscreen", "screenshot"])]
    pub(crate) server: bool,

    /// The IP address that a server listens on [default: all]
    #[arg(long, value_name = "ADDR")]
    pub(super) bind: Option<IpAddr>,

    /// The server's UDP port; with 0 the system picks one [default: 27015, or 9310 for moksha]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// The most clients that a server takes [default: 64, or 255 for moksha]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_CONNECTIONS)))]
    max_connections: Option<u32>,

    /// Be a client of this server
    #[arg(long, value_name = "HOST[:PORT]")]
    pub(super) connect: Option<ServerAddress>,

    /// Refuse any server but the one with this public key
    #[arg(long, value_name = "HEX")]
    pub(super) server_key: Option<PublicKey>,

    /// The encrypted protocol, or moksha's plain one [default: secure]
    #[arg(long, value_name = "secure|moksha")]
    protocol: Option<Protocol>,

    /// Be a client of this moksha server
    #[arg(long = "serverIP", value_name = "HOST", conflicts_with = "connect")]
    server_ip: Option<ServerAddress>,

    /// A moksha server's port; alone, it connects to this machine
    #[arg(long = "serverPort", value_name = "N", conflicts_with = "port")]
    server_port: Option<u16>,

    /// Snapshots that a server sends in a second; 0 is one for each step [default: 30]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=i64::from(MAX_SNAPSHOT_RATE)))]
    snapshot_rate: Option<u32>,

    /// Whether a snapshot has what has changed, or the whole state [default: delta]
    #[arg(long, value_name = "delta|full")]
    replication: Option<ReplicationMode>,

    /// Worsen the link, in each direction: latency=75ms,jitter=10ms,loss=20%
    #[arg(long, value_name = "CONDITIONS")]
    pub(crate) net_sim: Option<Conditions>,

    /// Serve /health, /status and /metrics over HTTP on this TCP port
    #[arg(long, value_name = "N")]
    pub(crate) health_port: Option<u16>,

    /// The IP address of the health port
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::LOCALHOST.into(), requires = "health_port")]
    pub(crate) health_bind: IpAddr,

    #[command(flatten)]
    pub(crate) web: WebFlags,
}

impl NetworkFlags {
    pub(crate) fn names_a_server(&self) -> bool {
        self.connect.is_some() || self.server_ip.is_some()
    }

    /// Returns the server to connect to, if any.
    pub(crate) fn destination(&self) -> Option<ServerAddress> {
        let this_machine = || ServerAddress { host: Ipv4Addr::LOCALHOST.to_string(), port: None };
        let implied = self.server_port.filter(|_| !self.server).map(|_| this_machine());
        self.connect.clone().or_else(|| self.server_ip.clone()).or(implied)
    }

    pub(crate) fn settings(&self) -> Result<NetworkSettings, Failure> {
        let implied = (self.server_ip.is_some() || self.server_port.is_some()).then_some(Protocol::Moksha);
        let protocol = self.protocol.or(implied);
        if implied.is_some() && protocol != implied {
            return Err(Failure::Usage("--serverIP and --serverPort are for moksha's protocol; use --connect".into()));
        }
        if self.server_key.is_some() && protocol == Some(Protocol::Moksha) {
            return Err(Failure::Usage("moksha's protocol has no keys, so it cannot check --server-key".into()));
        }
        let settings = NetworkSettings {
            protocol,
            bind: self.bind,
            port: self.port.or(self.server_port),
            serves_browsers: Some(self.web.is_enabled()),
            max_connections: self.max_connections,
            server_key: self.server_key,
            snapshot_rate: self.snapshot_rate,
            replication: self.replication,
            ..NetworkSettings::default()
        };
        settings.check_browser_protocol().map_err(|problem| Failure::Usage(problem.into()))?;
        Ok(settings)
    }
}
