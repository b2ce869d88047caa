//! The player in a host's own process. Scripts get a peer for it, whose messages go through a queue.

use std::collections::VecDeque;

use moai_net::PeerId;
use moai_net::replication::EntityId;

use super::Network;
use super::event::ScriptEvent;
use super::replication::Origin;
use super::session::PeerKey;

/// No connection has this key.
pub(crate) const LOCAL_KEY: PeerKey = 0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Presence {
    #[default]
    Absent,
    /// It waits for the admission hook, or has been refused or kicked.
    Outside,
    Joined,
}

#[derive(Default)]
pub(crate) struct LocalPlayer {
    pub(crate) presence: Presence,
    /// They are delivered in the next step. With each is whether the server has sent it.
    pub(crate) events: VecDeque<(ScriptEvent, bool)>,
    pub(crate) last_call: u32,
    /// New entities, for which no snapshot has yet decided whether the player sees them.
    pub(crate) undecided: Vec<EntityId>,
}

impl Network {
    pub(crate) fn wants_local_player(&self) -> bool {
        let of_session = self.session.as_ref().and_then(|session| session.settings.has_local_player);
        of_session.or(self.configured.has_local_player) == Some(true)
            && !self.is_dedicated
            && self.origin() == Origin::Here
    }

    pub(crate) fn local_peer(&self) -> Option<PeerId> {
        (self.local.presence == Presence::Joined && self.origin() == Origin::Here).then_some(PeerId::LOCAL)
    }

    pub(crate) fn key_of(&self, peer: PeerId) -> Option<PeerKey> {
        if peer == PeerId::LOCAL { Some(LOCAL_KEY) } else { Some(self.session.as_ref()?.key(peer)) }
    }
}
