//! Sends a snapshot to every client: over two frames if there are many, so that neither is long.

use std::time::Instant;

use super::Server;
use super::lookahead::GROUP;
use super::occasion::Occasion;
use super::viewer::ViewerKey;
use crate::replication::{EntityId, TICKS_PER_SECOND, Tick};
use crate::rpc::Value;
use crate::{Delivery, Endpoint, Message, verbs};

/// Snapshots leave the rest of what the link takes to other messages.
const SHARE_OF_LINK: f64 = 0.8;
/// This many clients never wait for the next frame.
const MIN_PROMPT: usize = 32;
/// Of more, one in this many does not. It is less than half, because the first frame also takes the snapshot.
const PROMPT_DIVISOR: usize = 3;

/// One snapshot on its way out.
pub struct Round {
    now: Instant,
    interval: Tick,
    waiting: Vec<ViewerKey>,
    /// Set since the snapshot was taken. A client that it has been found fit for may not be allowed these.
    pub later_fields: Vec<(EntityId, usize, Value)>,
}

impl Server {
    /// Ends the snapshot, and sends it to the clients that joined first. Each keeps its turn from one snapshot to the
    /// next, so a later turn is to it only a longer link.
    pub fn send(&mut self, now: Instant, endpoint: Option<&mut dyn Endpoint>) {
        let tick = self.tick;
        let interval = tick - std::mem::replace(&mut self.sent, tick);
        let Some(endpoint) = endpoint else { return };
        let is_next_step_free = tick as f64 + self.step * TICKS_PER_SECOND + 1.0 < self.next_due;
        let prompt = if is_next_step_free { MIN_PROMPT.max(self.peers.len() / PROMPT_DIVISOR) } else { usize::MAX };
        let waiting = self.by_place(self.peers.values().skip(prompt));
        let round = Round { now, interval, waiting, later_fields: Vec::new() };
        self.serve(&round, &self.by_place(self.peers.values().take(prompt)), endpoint);
        self.unfinished = Some(round).filter(|round| !round.waiting.is_empty());
    }

    /// Sends the last frame's snapshot, as it was taken, to the clients that have yet to get it.
    pub fn send_rest(&mut self, endpoint: Option<&mut dyn Endpoint>) {
        let Some(round) = self.unfinished.take() else { return };
        if let Some(endpoint) = endpoint {
            self.serve(&round, &round.waiting, endpoint);
        }
        round.later_fields.into_iter().for_each(|(id, field, value)| self.set_field(id, field, value));
    }

    fn serve(&mut self, round: &Round, viewers: &[ViewerKey], endpoint: &mut dyn Endpoint) {
        self.evict_disowned();
        self.convoy.prefetch_errors();
        for group in viewers.chunks(GROUP) {
            self.prefetch_records(group);
            self.serve_group(round, group, endpoint);
        }
    }

    fn serve_group(
        &mut self,
        &Round { now, interval, .. }: &Round,
        viewers: &[ViewerKey],
        endpoint: &mut dyn Endpoint,
    ) {
        let (tick, is_full) = (self.sent, self.settings.is_full);
        let (entities, convoy, history) = (&self.entities, &self.convoy, &self.history);
        let occasion = Occasion { now, tick, interval, is_full, entities, convoy, history };
        for &key in viewers {
            let Some(viewer) = self.viewers.get_mut(key).filter(|viewer| viewer.is_listening()) else { continue };
            let peer = viewer.peer;
            let Some(link) = endpoint.peer_info(peer).and_then(|info| info.send_rate) else { continue };
            let rate = viewer.view.budget.unwrap_or(self.settings.budget).min(SHARE_OF_LINK * f64::from(link));
            viewer.send(&occasion, &mut self.desk, rate, &mut self.counters, |payload| {
                endpoint.send(peer, Message::new(verbs::SNAPSHOT, payload), Delivery::Unreliable)
            });
        }
    }
}
