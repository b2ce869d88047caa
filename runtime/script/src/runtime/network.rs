//! What a host needs to run a server or a client.

use moai_journal::Call;
use moai_net::NetworkDevice;

use super::Runtime;
use super::replay::begin_closing_turn;
use super::step::run_fixed_frame;
use crate::modules::network::agones::{AgonesState, take_agones_request};
use crate::modules::network::roles::{connect_to_server, listen_for_clients};
use crate::modules::network::shutdown::leave_network;
use crate::network::settings::{NetworkSettings, ServerAddress};
use crate::network::status::NetworkStatus;

impl Runtime {
    pub fn set_network_device(&mut self, device: Box<dyn NetworkDevice>) {
        self.vm.enter(|cx| cx.network.device = Some(cx.outside.journal.wrap_device(device)));
    }

    /// Becomes a server, as [`Options::network`] says.
    pub fn listen(&mut self) -> Result<(), String> {
        self.vm.enter(|cx| cx.network.is_dedicated = true);
        self.vm.enter(|cx| listen_for_clients(cx, &NetworkSettings::default()).map(drop)).ok_or("cannot listen")?
    }

    /// Becomes a client, as [`Options::network`] says.
    pub fn connect(&mut self, server: &ServerAddress) -> Result<(), String> {
        self.vm.enter(|cx| connect_to_server(cx, server, &NetworkSettings::default())).ok_or("cannot connect")?
    }

    /// Whether it is a server or a client, and so needs steps in real time.
    pub fn is_networked(&self) -> bool {
        self.vm.state().network.is_active()
    }

    pub fn network_status(&self) -> NetworkStatus {
        self.journal().suspended(|| self.vm.state().network.status())
    }

    pub fn take_agones_request(&mut self) -> Option<AgonesState> {
        self.vm.enter(take_agones_request)?
    }

    /// Runs the stop handlers and says goodbye to peers. Before [`finish`](Self::finish), a host calls this once a
    /// step for as long as it returns true.
    pub fn leave_network(&mut self) -> bool {
        let has_more = self.vm.enter(|cx| {
            begin_closing_turn(cx, Call::LeaveNetwork);
            let requested = cx.take_exit_status();
            let has_more = leave_network(cx, run_fixed_frame);
            cx.set_exit_status(cx.exit_status().filter(|&status| status != 0).or(requested));
            has_more
        });
        has_more == Some(true)
    }
}
