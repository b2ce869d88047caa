//! A `NetworkDevice` on the operating system's sockets.

mod batch;
mod key_file;
#[cfg(target_os = "linux")]
mod linux;
mod resolver;
mod sockets;
mod udp;
mod web;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Instant;

use moai_net::{Conditions, Identity};
use moai_script::{NetworkDevice, Socket};

use self::resolver::Resolver;
use self::sockets::Sockets;
use self::web::WebThread;
pub(crate) use self::web::{AddressRange, CertificateFiles, MappedPort, TrustedProxies, WebSettings};

const KEY_FILE: &str = "Saved/Net/server_identity.key";

pub(crate) struct NativeNetwork {
    key_file: PathBuf,
    conditions: Option<Conditions>,
    resolver: Resolver,
    web: Option<WebSettings>,
    /// It is kept here and not in the socket, so that `net.close` does not wait for the thread.
    web_thread: Option<WebThread>,
}

impl NativeNetwork {
    /// The key file stays in the current working folder, even if scripts change folder later.
    pub(crate) fn new(conditions: Option<Conditions>, web: Option<WebSettings>) -> Self {
        let key_file = std::path::absolute(KEY_FILE).unwrap_or_else(|_| KEY_FILE.into());
        Self { key_file, conditions, resolver: Resolver::default(), web, web_thread: None }
    }
}

impl NetworkDevice for NativeNetwork {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn listen(&mut self, address: Option<IpAddr>, port: u16) -> Result<(Box<dyn Socket>, SocketAddr), String> {
        let Some(settings) = &self.web else {
            let (socket, local) = udp::listen(address, port)?;
            return Ok((Box::new(Sockets::for_server(socket, local, None, self.conditions)), local));
        };
        // An earlier server may still have the web ports.
        self.web_thread = None;
        let (socket, local, peers, thread) = web::listen(settings, address, port)?;
        self.web_thread = Some(thread);
        Ok((Box::new(Sockets::for_server(socket, local, Some(peers), self.conditions)), local))
    }

    fn dial(&mut self, host: &str, port: u16) -> Box<dyn Socket> {
        Box::new(Sockets::for_client(self.resolver.look_up(host, port), self.conditions))
    }

    fn identity(&mut self) -> Result<Identity, String> {
        key_file::load_or_create(&self.key_file)
    }
}
