//! What passes between `moai.agones` and a host that talks to the sidecar.

use moai_net::rpc::Value;

use super::news::News;
use crate::vm::Cx;

const REQUEST: &str = "agonesRequest";

/// A state that a script can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgonesState {
    Ready,
    Allocated,
    Shutdown,
}

impl Cx {
    /// The last that a script has asked for since the previous call.
    pub(crate) fn take_agones_request(&mut self) -> Option<AgonesState> {
        let request = self.private(REQUEST);
        let state = match self.bytes(request)? {
            b"ready" => AgonesState::Ready,
            b"allocate" => AgonesState::Allocated,
            _ => AgonesState::Shutdown,
        };
        self.set_private(REQUEST, ());
        Some(state)
    }

    /// It reaches scripts through the input queue, as the network's other news does.
    pub(crate) fn note_game_server(&mut self, description: Value) {
        self.network.news.push_back(News::new("gameServer", [description]));
    }
}
