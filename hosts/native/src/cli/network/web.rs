//! The flags of a server that browsers can join.

use std::path::{self, Path, PathBuf};

use clap::{ArgGroup, Args, value_parser};
use moai_host_common::Failure;

use crate::network::{AddressRange, CertificateFiles, MappedPort, TrustedProxies, WebSettings};

const LISTENERS: &str = "web_listeners";

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Network", group = ArgGroup::new(LISTENERS).multiple(true))]
pub(crate) struct WebFlags {
    /// Let browsers join a server: also listen for WebSocket, on the TCP port with the number of --port
    #[arg(long, group = LISTENERS)]
    websocket: bool,

    /// Listen for WebSocket on this TCP port instead; implies --websocket
    #[arg(long, value_name = "N", group = LISTENERS)]
    websocket_port: Option<u16>,

    /// Also listen for WebTransport, on this UDP port; with 0 the system picks one; implies --websocket
    #[arg(long, value_name = "N", group = LISTENERS)]
    webtransport_port: Option<u16>,

    /// The WebTransport port to tell browsers, if port mapping changes it
    #[arg(long, value_name = "N", requires = "webtransport_port", value_parser = value_parser!(u16).range(1..))]
    webtransport_public_port: Option<u16>,

    /// The certificate chain for WebSocket and WebTransport, in PEM form; it is read again when renewed
    #[arg(long, value_name = "FILE", requires_all = ["tls_key", LISTENERS])]
    tls_cert: Option<PathBuf>,

    /// The private key of --tls-cert, in PEM form
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Believe X-Forwarded-For from this IP address or CIDR range; may be repeated
    #[arg(long, value_name = "ADDR", requires = LISTENERS)]
    trusted_proxy: Vec<AddressRange>,
}

impl WebFlags {
    pub(super) fn is_enabled(&self) -> bool {
        self.websocket || self.websocket_port.is_some() || self.webtransport_port.is_some()
    }

    /// Paths are relative to the current working folder.
    pub(crate) fn settings(&self) -> Result<Option<WebSettings>, Failure> {
        let paths = self.tls_cert.as_deref().zip(self.tls_key.as_deref());
        let certificate_files = paths.map(|(chain, key)| checked_files(chain, key)).transpose();
        let certificate_files = certificate_files.map_err(Failure::Usage)?;
        Ok(self.is_enabled().then(|| WebSettings {
            websocket_port: self.websocket_port,
            webtransport_port: self.webtransport_port,
            public_port: self.webtransport_public_port,
            mapped_port: MappedPort::default(),
            certificate_files,
            proxies: TrustedProxies(self.trusted_proxy.clone()),
        }))
    }
}

/// Reads the files once at the start, since a script may listen much later.
fn checked_files(chain: &Path, key: &Path) -> Result<CertificateFiles, String> {
    let absolute =
        |file: &Path| path::absolute(file).map_err(|cause| format!("cannot find '{}': {cause}", file.display()));
    let files = CertificateFiles { chain: absolute(chain)?, key: absolute(key)? };
    files.load().map(|_| files)
}
