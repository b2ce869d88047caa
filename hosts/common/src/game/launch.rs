//! How a game's Lua state is made and its scripts are run: at the start, and at each restart.

use std::path::PathBuf;

use moai_net::Conditions;
use moai_script::{Options, Runtime};

use crate::network::Udp;

pub(super) struct Launch {
    pub(super) options: Options,
    /// The working folder that the scripts begin in.
    pub(super) folder: PathBuf,
    pub(super) strings: Vec<String>,
    pub(super) scripts: Vec<String>,
    pub(super) net_sim: Option<Conditions>,
}

impl Launch {
    pub(super) fn equip(&self, runtime: &mut Runtime) {
        runtime.set_network_device(Box::new(Udp::new(self.net_sim)));
    }

    pub(super) fn run_scripts(&self, runtime: &mut Runtime) {
        self.strings.iter().for_each(|code| runtime.run_code(code));
        self.scripts.iter().for_each(|script| runtime.run_file(script));
    }
}
