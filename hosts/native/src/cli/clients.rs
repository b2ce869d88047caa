//! The part of the command line for `--clients`.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use clap::{Args, value_parser};
use moai_host_common::Failure;
use moai_net::PublicKey;
use moai_script::ServerAddress;

use super::{Cli, MAIN_SCRIPT, existing, script_at};

/// The link of each client, unless `--net-sim` gives another.
pub(crate) const DEFAULT_LINK: &str = "latency=40ms,jitter=10ms,loss=1%";

#[derive(Debug, Args)]
pub(super) struct ClientsFlags {
    /// Start a server and N clients on a simulated link, reload edits in all, and restart them all when needed
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=32), conflicts_with_all = [
        "connect", "console", "debug_adapter", "frames", "protocol", "record", "replay", "screenshot", "server", "server_ip",
        "server_key", "server_port", "web",
    ])]
    clients: Option<u8>,

    /// This is one of the processes that `--clients` has started. Alone, it is the server.
    #[arg(long, hide = true, requires = "clients")]
    pub(crate) supervised: bool,

    #[arg(long, hide = true, requires = "supervised")]
    supervised_server: Option<ServerAddress>,

    #[arg(long, hide = true, requires = "supervised")]
    supervised_key: Option<PublicKey>,
}

impl Cli {
    /// Returns the number of clients and the game's folder, if this process is to start a server and its clients.
    pub(crate) fn supervision(&self) -> Result<Option<(u8, PathBuf)>, Failure> {
        let Some(count) = self.clients.clients.filter(|_| !self.clients.supervised) else { return Ok(None) };
        let in_folder = || self.dir.clone().unwrap_or_default().join(MAIN_SCRIPT);
        let mut folder = existing(&self.scripts.last().map_or_else(in_folder, |script| script_at(script)))?;
        folder.pop();
        Ok(Some((count, folder)))
    }

    pub(crate) fn is_supervised(&self) -> bool {
        self.clients.supervised
    }

    /// Each supervised process gets the user's whole command line, and keeps the part that suits its role.
    pub(super) fn take_supervised_role(&mut self) {
        (self.journal.watch, self.no_console) = (true, true);
        let network = &mut self.network;
        if let Some(server) = self.clients.supervised_server.take() {
            (network.connect, network.server_key) = (Some(server), self.clients.supervised_key);
            (network.health_port, network.web) = Default::default();
            network.net_sim = network.net_sim.or_else(|| DEFAULT_LINK.parse().ok());
        } else {
            (network.server, network.net_sim, self.offscreen) = (true, None, false);
            network.bind.get_or_insert(Ipv4Addr::LOCALHOST.into());
        }
    }
}
