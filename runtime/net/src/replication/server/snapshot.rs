//! Takes a snapshot: captures the entities that have moved, updates the views, and sends each client its part.

use std::time::{Duration, Instant};

use super::Server;
use super::entity::EntityKey;
use super::sender::{LinkLimits, SnapshotContext};
use super::state::StateChange;
use super::viewer::ViewerKey;
use crate::replication::schema::Kinds;
use crate::replication::{TICKS_PER_SECOND, Tick};
use crate::{Endpoint, EntityId, PeerId};

/// A client that still lacks a kind after this long has probably left it out by mistake.
const TIME_TO_DEFINE: Duration = Duration::from_secs(10);
/// The most of a link's rate that snapshots may use. The rest is left for other messages.
const SHARE_OF_LINK: f64 = 0.8;
const UNMEASURED_PING: Duration = Duration::from_millis(200);
/// A snapshot for more clients than this is sent over two frames, so that neither frame is long.
const MIN_FIRST_BATCH: usize = 32;
/// One client in this many is in the first batch. That is less than half, because the first frame also captures.
const FIRST_BATCH_DIVISOR: usize = 3;

/// The game that owns a [`Server`]. The server is not borrowed during these calls, so scripts may change entities.
pub trait SnapshotSource {
    /// Returns the server, the kinds of entity, and the endpoint if the game is online.
    fn parts(&mut self) -> (&mut Server, &Kinds, Option<&mut dyn Endpoint>);

    /// Returns the present time. It is called once for each snapshot.
    fn now(&mut self) -> Instant;

    /// Calls [`Server::capture`] for each entity that is new or may have moved, and updates the views that have moved.
    fn capture(&mut self);

    /// Returns whether a client may see an entity that is in its range and whose kind has a visibility rule.
    fn is_visible(&mut self, peer: PeerId, entity: EntityId) -> bool;

    /// Reports a client whose kinds are missing or differ from the server's.
    fn report_fault(&mut self, now: Instant, peer: PeerId, problem: String);
}

/// Takes a snapshot and sends it, if one is due, and returns whether one was. Call it after the steps of each frame.
pub fn replicate(game: &mut impl SnapshotSource) -> bool {
    let (server, _, endpoint) = game.parts();
    server.send_second_batch(endpoint);
    if !server.begin_snapshot() {
        return false;
    }
    server.forget_ended();
    server.trim_logs();
    let now = game.now();
    game.capture();

    let (server, kinds, endpoint) = game.parts();
    server.report_inputs(now);
    let despawned = server.capture_despawned();
    let faults = server.update_views(now, kinds, endpoint);
    let to_check = server.entities_with_rules();
    server.rooms.end_update(&mut server.entities, server.viewers.values().filter_map(|viewer| viewer.view.radius));
    for (peer, problem) in faults {
        game.report_fault(now, peer, problem);
    }
    for (peer, entity) in to_check {
        let is_visible = game.is_visible(peer, entity);
        game.parts().0.set_visible(peer, entity, is_visible);
    }

    let (server, _, endpoint) = game.parts();
    server.evict_misplaced();
    server.end_despawned(despawned);
    server.send_first_batch(now, endpoint);
    true
}

/// The clients that get the last snapshot a frame late.
pub struct SecondBatch {
    now: Instant,
    interval: Tick,
    viewers: Vec<ViewerKey>,
    /// The game's changes since the snapshot. They wait, because the visibility rules have not seen them.
    pub delayed_changes: Vec<(EntityKey, StateChange)>,
}

impl Server {
    /// Begins a snapshot and returns true, if one is due.
    fn begin_snapshot(&mut self) -> bool {
        let tick = (self.seconds * TICKS_PER_SECOND).round();
        if tick as Tick <= self.sent || tick + 1.0 < self.next_due {
            return false;
        }
        let rate = self.settings.snapshot_rate;
        let interval = if rate == 0 { 0.0 } else { TICKS_PER_SECOND / f64::from(rate) };
        self.next_due = (self.next_due + interval).max(tick + interval / 2.0 + 2.0);
        self.tick = tick as Tick;
        self.history.begin_frame(self.sent, self.tick);
        self.move_cache.begin_frame(self.tick);
        true
    }

    /// Brings entities into and out of each view. Disconnects the clients whose kinds differ from the server's, and
    /// returns the faults to report.
    fn update_views(
        &mut self,
        now: Instant,
        kinds: &Kinds,
        mut endpoint: Option<&mut dyn Endpoint>,
    ) -> Vec<(PeerId, String)> {
        let mut faults = Vec::new();
        self.rooms.begin_update(&mut self.entities, self.tick, !self.viewers.is_empty());
        for key in self.sorted_by_cell(self.peers.values()) {
            let viewer = &mut self.viewers[key];
            if viewer.needs_full_scan {
                viewer.leave_other_rooms(&mut self.entities, self.sent + 1);
            }
            if let Err(problem) = viewer.match_kinds(kinds) {
                endpoint.iter_mut().for_each(|endpoint| endpoint.disconnect(now, viewer.peer, &problem));
                faults.push((viewer.peer, problem));
            }
            if !viewer.is_warned && now >= viewer.joined + TIME_TO_DEFINE {
                let mut in_use = (0..self.populations.len()).filter(|&kind| self.populations[kind] > 0);
                if let Some(kind) = in_use.find(|&kind| viewer.kind_numbers[kind].is_none()) {
                    viewer.is_warned = true;
                    let name = &kinds.all()[kind].name;
                    let problem = format!("kind \"{name}\" is not defined on the client, which sees none of it");
                    faults.push((viewer.peer, problem));
                }
            }
            if viewer.is_listening() {
                self.rooms.update_view(&mut self.entities, viewer, self.sent + 1);
            }
        }
        self.evict_misplaced();
        faults
    }

    /// Returns each client with each entity in its range whose kind has a visibility rule.
    fn entities_with_rules(&self) -> Vec<(PeerId, EntityId)> {
        let mut pairs = Vec::new();
        for viewer in self.sorted_by_cell(self.peers.values()).into_iter().map(|key| &self.viewers[key]) {
            let entities = viewer.slots.with_rule.iter().map(|slot| viewer.slots[slot].entity);
            let living = entities.map(|key| &self.entities[key]).filter(|entity| entity.ending.is_none());
            pairs.extend(living.map(|entity| (viewer.peer, entity.id)));
        }
        pairs
    }

    /// Applies the answer of the game's visibility rule.
    pub fn set_visible(&mut self, peer: PeerId, id: EntityId, is_visible: bool) {
        if let (Some(&viewer), Some(&key)) = (self.peers.get(&peer), self.keys.get(&id)) {
            self.viewers[viewer].set_visible(key, &mut self.entities[key], is_visible, self.sent + 1);
            self.viewers[viewer].update_children(&mut self.entities, key, self.sent + 1);
        }
    }

    /// Ends the snapshot, and sends it to the clients that joined first. A client stays in the same batch from one
    /// snapshot to the next, so the second batch only adds a constant delay.
    fn send_first_batch(&mut self, now: Instant, endpoint: Option<&mut dyn Endpoint>) {
        let interval = self.tick - std::mem::replace(&mut self.sent, self.tick);
        let Some(endpoint) = endpoint else { return };
        let is_next_step_free = self.tick as f64 + self.step * TICKS_PER_SECOND + 1.0 < self.next_due;
        let count =
            if is_next_step_free { MIN_FIRST_BATCH.max(self.peers.len() / FIRST_BATCH_DIVISOR) } else { usize::MAX };
        self.send_to(&self.sorted_by_cell(self.peers.values().take(count)), now, interval, endpoint);
        let viewers = self.sorted_by_cell(self.peers.values().skip(count));
        if !viewers.is_empty() {
            self.second_batch = Some(SecondBatch { now, interval, viewers, delayed_changes: Vec::new() });
        }
    }

    /// Sends the last frame's snapshot, as it was taken, to the clients that have yet to get it.
    fn send_second_batch(&mut self, endpoint: Option<&mut dyn Endpoint>) {
        let Some(batch) = self.second_batch.take() else { return };
        if let Some(endpoint) = endpoint {
            self.evict_misplaced();
            self.send_to(&batch.viewers, batch.now, batch.interval, endpoint);
        }
        batch.delayed_changes.into_iter().for_each(|(key, change)| self.change_state(key, change));
    }

    fn send_to(&mut self, viewers: &[ViewerKey], now: Instant, interval: Tick, endpoint: &mut dyn Endpoint) {
        let Self { entities, move_cache, history, settings, .. } = self;
        let context = SnapshotContext {
            now,
            tick: self.sent,
            interval,
            is_full: settings.is_full,
            entities,
            move_cache,
            history,
        };
        for &key in viewers {
            let Some(viewer) = self.viewers.get_mut(key).filter(|viewer| viewer.is_listening()) else { continue };
            let info = (viewer.peer != PeerId::LOCAL).then(|| endpoint.peer_info(viewer.peer)).flatten();
            let Some((link_rate, ping)) = info.and_then(|info| Some((info.send_rate?, info.ping))) else { continue };
            let rate = viewer.view.budget.unwrap_or(settings.budget).min(SHARE_OF_LINK * f64::from(link_rate));
            let link = LinkLimits { rate, ping: ping.unwrap_or(UNMEASURED_PING) };
            viewer.send(&context, &mut self.buffers, link, &mut self.counters, endpoint);
        }
    }

    /// Sorts clients by where their views are. Neighbours see the same entities, which then stay in the CPU's cache.
    /// A recording stores the endpoint's answers in this order, so the order must not change.
    fn sorted_by_cell<'a>(&self, viewers: impl Iterator<Item = &'a ViewerKey>) -> Vec<ViewerKey> {
        let mut keys: Vec<_> = viewers.copied().collect();
        keys.sort_by_cached_key(|&key| (self.viewers[key].room, self.rooms.cell_of(self.viewers[key].view.center)));
        keys
    }
}
