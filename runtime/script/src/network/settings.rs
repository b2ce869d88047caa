//! The options of a server or a client, from the command line or from a script.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use moai_net::{ClientConfig, GameProfile, PublicKey, ServerConfig};

pub const MAX_CONNECTIONS: u32 = 65_536;
pub const MAX_SNAPSHOT_RATE: u32 = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Secure,
    Moksha,
}

impl Protocol {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Secure => "secure",
            Self::Moksha => "moksha",
        }
    }
}

impl FromStr for Protocol {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = [Self::Secure, Self::Moksha].into_iter().find(|protocol| protocol.name() == name);
        known.ok_or("the protocols are \"secure\" and \"moksha\"")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplicationMode {
    Delta,
    Full,
}

impl FromStr for ReplicationMode {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "delta" => Ok(Self::Delta),
            "full" => Ok(Self::Full),
            _ => Err("the modes are \"delta\" and \"full\""),
        }
    }
}

/// Where a server is: `HOST`, `HOST:PORT`, an IPv6 address, or `[IPV6]:PORT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    pub host: String,
    pub port: Option<u16>,
}

impl FromStr for ServerAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "an address is HOST, HOST:PORT or [IPV6]:PORT, with a port from 1 to 65535";
        let unbracketed = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
        let (host, port) = match (unbracketed.parse::<IpAddr>(), text.parse::<SocketAddr>(), text.split_once(':')) {
            (Ok(ip), ..) => (ip.to_string(), None),
            (_, Ok(address), _) => (address.ip().to_string(), Some(address.port())),
            (.., Some((host, port))) => (host.to_owned(), Some(port.parse().map_err(|_| FORMS)?)),
            (.., None) => (text.to_owned(), None),
        };
        let is_valid = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
        if is_valid && port != Some(0) { Ok(Self { host, port }) } else { Err(FORMS) }
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { host, port: None } => write!(formatter, "{host}"),
            Self { host, port: Some(port) } if host.contains(':') => write!(formatter, "[{host}]:{port}"),
            Self { host, port: Some(port) } => write!(formatter, "{host}:{port}"),
        }
    }
}

/// Declares the settings, each of which may be left to a less specific source.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct NetworkSettings {
            $($(#[$doc])* pub $name: Option<$type>,)*
        }

        impl NetworkSettings {
            pub(crate) fn or(&self, fallback: &Self) -> Self {
                Self { $($name: self.$name.as_ref().or(fallback.$name.as_ref()).cloned(),)* }
            }
        }
    };
}

settings! {
    protocol: Protocol,
    bind: IpAddr,
    port: u16,
    /// The host also listens for WebSocket. Only the command line sets it.
    serves_browsers: bool,
    max_connections: u32,
    max_per_address: u32,
    server_key: PublicKey,
    /// The key of a test's servers. On the secure protocol it takes the place of any key that the game pins.
    test_key: PublicKey,
    trusts_any_server: bool,
    token: Vec<u8>,
    timeout: Duration,
    retries: u32,
    retry_interval: Duration,
    snapshot_rate: u32,
    replication: ReplicationMode,
    hold: Duration,
    version: String,
    /// The version in the project file, which is the default for `version`.
    project_version: String,
    allows_any_step: bool,
    has_local_player: bool,
}

impl NetworkSettings {
    pub(crate) fn server_config(&self) -> ServerConfig {
        let usual = ServerConfig::default();
        let usual_connections = match self.protocol.unwrap_or_default() {
            Protocol::Secure => usual.max_connections,
            Protocol::Moksha => u8::MAX.into(),
        };
        ServerConfig {
            max_connections: self.max_connections.map_or(usual_connections, |count| count as usize),
            max_slots_per_address: self.max_per_address.map_or(usual.max_slots_per_address, |count| count as usize),
            timeout: self.timeout.unwrap_or(usual.timeout),
            hold: self.hold.unwrap_or(usual.hold),
            ..usual
        }
    }

    pub(crate) fn client_config(&self) -> ClientConfig {
        let usual = ClientConfig::default();
        let retry_interval = self.retry_interval.unwrap_or(usual.retry_interval);
        let attempts_while_held = self.hold.unwrap_or_default().div_duration_f64(retry_interval).ceil() as u32;
        ClientConfig {
            server_key: self.server_key,
            trusts_any_server: self.trusts_any_server.unwrap_or(usual.trusts_any_server),
            token: self.token.clone().unwrap_or_default(),
            timeout: self.timeout.unwrap_or(usual.timeout),
            connect_timeout: self.timeout.unwrap_or(usual.connect_timeout),
            retry_interval,
            retry_attempts: self.retries.unwrap_or(usual.retry_attempts.max(attempts_while_held)),
            ..usual
        }
    }

    /// `step` is the length of the game's steps, in seconds.
    pub(crate) fn profile(&self, step: f64) -> GameProfile {
        GameProfile {
            version: self.version.clone().or_else(|| self.project_version.clone()).unwrap_or_default(),
            step_microseconds: if self.allows_any_step == Some(true) { 0 } else { (step * 1e6).round() as u32 },
        }
    }

    pub fn check_browser_protocol(&self) -> Result<(), &'static str> {
        match (self.protocol, self.serves_browsers) {
            (Some(Protocol::Moksha), Some(true)) => {
                Err("browsers cannot use moksha's protocol, so it cannot be served on WebSocket or WebTransport")
            }
            _ => Ok(()),
        }
    }

    /// A client that asks for one server must not be given whichever answers.
    pub(crate) fn check_server_key(&self) -> Result<(), &'static str> {
        match (self.protocol, self.server_key) {
            (Some(Protocol::Moksha), Some(_)) => Err("moksha's protocol has no keys, so it cannot check a server key"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_take_every_usual_form() {
        let parts = |text: &str| text.parse().ok().map(|ServerAddress { host, port }| (host, port));
        assert_eq!(parts("localhost"), Some(("localhost".into(), None)));
        assert_eq!(parts("localhost:80"), Some(("localhost".into(), Some(80))));
        assert_eq!(parts("127.0.0.1:80"), Some(("127.0.0.1".into(), Some(80))));
        assert_eq!(parts("::1"), Some(("::1".into(), None)));
        assert_eq!(parts("[::1]"), Some(("::1".into(), None)));
        assert_eq!(parts("[::1]:80"), Some(("::1".into(), Some(80))));
        for bad in ["", ":80", "localhost:", "localhost:0", "localhost:65536", "a b", "[localhost]"] {
            assert_eq!(parts(bad), None, "{bad}");
        }
    }
}
