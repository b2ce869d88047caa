//! Who sees what: brings the views up to date for a snapshot, and takes the game's word on those with a rule.

use std::time::{Duration, Instant};

use super::Server;
use super::entity::Entity;
use super::lookahead::GROUP;
use super::slots::Phase;
use super::viewer::{Viewer, ViewerKey};
use crate::replication::EntityId;
use crate::replication::schema::{KindId, Kinds};
use crate::{Endpoint, PeerId};

/// A client that still lacks a kind after this long has probably left it out by mistake.
const TIME_TO_DEFINE: Duration = Duration::from_secs(10);

/// May this client see this entity? Answer with [`Server::judge`].
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub peer: PeerId,
    pub entity: EntityId,
}

impl Server {
    /// Updates the views. Clients whose kinds differ from ours are refused, and `faults` says so.
    pub fn survey(
        &mut self,
        now: Instant,
        kinds: &Kinds,
        mut endpoint: Option<&mut dyn Endpoint>,
        faults: &mut Vec<(PeerId, String)>,
    ) -> Vec<Question> {
        let mut questions = Vec::new();
        let stopped = self.convoy.end_frame();
        stopped.iter().for_each(|&key| self.release_from_cohorts(key));
        self.interest.begin_survey(&mut self.entities, &stopped, self.tick, !self.viewers.is_empty());
        for group in self.by_place(self.peers.values()).chunks(GROUP) {
            self.prefetch_survey(group);
            for &key in group {
                self.check_kinds(now, key, kinds, &mut endpoint, faults);
                let viewer = &mut self.viewers[key];
                if viewer.is_listening() {
                    self.interest.survey(&mut self.entities, viewer, self.sent + 1);
                    let ruled = viewer.slots.ruled.iter().map(|slot| self.entities[viewer.slots[slot].entity].id);
                    questions.extend(ruled.map(|entity| Question { peer: viewer.peer, entity }));
                }
            }
        }
        let radii = self.viewers.values().filter_map(|viewer| viewer.view.radius).collect();
        self.interest.end_survey(&mut self.entities, radii);
        questions
    }

    fn check_kinds(
        &mut self,
        now: Instant,
        key: ViewerKey,
        kinds: &Kinds,
        endpoint: &mut Option<&mut dyn Endpoint>,
        faults: &mut Vec<(PeerId, String)>,
    ) {
        let viewer = &mut self.viewers[key];
        let peer = viewer.peer;
        if let Err(problem) = viewer.match_kinds(kinds) {
            endpoint.iter_mut().for_each(|endpoint| endpoint.disconnect(now, peer, &problem));
            faults.push((peer, problem));
        }
        if !viewer.is_warned && now >= viewer.joined + TIME_TO_DEFINE {
            let is_missed = |&kind: &KindId| self.populations[kind] > 0 && viewer.kind_numbers[kind].is_none();
            if let Some(kind) = (0..self.populations.len()).find(is_missed) {
                viewer.is_warned = true;
                let name = &kinds.all()[kind].name;
                faults.push((peer, format!("kind \"{name}\" is not defined on the client, which sees none of it")));
            }
        }
    }

    /// An entity that has changed hands since the survey may be beyond its former owner's view.
    pub(super) fn evict_disowned(&mut self) {
        for &key in &self.interest.unsettled {
            let Some(entity) = self.entities.get_mut(key) else { continue };
            for (viewer, _) in entity.watchers.clone() {
                self.viewers[viewer].consider(key, entity, self.sent + 1);
            }
        }
    }

    /// Neighbours see the same entities, so in this order those are mostly still in the cache.
    pub(super) fn by_place<'a>(&self, viewers: impl Iterator<Item = &'a ViewerKey>) -> Vec<ViewerKey> {
        let mut keys: Vec<_> = viewers.copied().collect();
        keys.sort_by_cached_key(|&key| self.interest.cell_of(self.viewers[key].view.center));
        keys
    }

    pub fn judge(&mut self, Question { peer, entity }: Question, is_visible: bool) {
        let (Some(&viewer), Some(&key)) = (self.peers.get(&peer), self.keys.get(&entity)) else { return };
        let (viewer, entity) = (&mut self.viewers[viewer], &mut self.entities[key]);
        let Some(index) = entity.slot_of(viewer.key) else { return };
        let slot = &mut viewer.slots[index];
        match (slot.phase, is_visible) {
            (Phase::Hidden, true) => {
                (slot.phase, slot.since) = (Phase::Shown, self.sent + 1);
                viewer.slots.pending.insert(index);
            }
            (Phase::Shown, false) => {
                viewer.evict(entity, self.sent + 1);
                viewer.admit(key, entity, self.sent + 1);
            }
            _ => {}
        }
    }

    /// Whether an entity was in a client's view at the last snapshot.
    pub fn is_shown(&self, peer: PeerId, id: EntityId) -> bool {
        self.pair(peer, id).is_some_and(|(viewer, entity)| viewer.is_shown(entity))
    }

    /// Whether distance will let a client see an entity that has these attributes now.
    pub fn is_in_range(&self, peer: PeerId, id: EntityId, values: &[f64]) -> bool {
        let is_reached = |(viewer, entity): (&Viewer, &Entity)| {
            viewer.reaches(viewer.next_range(), entity, entity.position_of(values))
        };
        self.pair(peer, id).is_some_and(is_reached)
    }

    fn pair(&self, peer: PeerId, id: EntityId) -> Option<(&Viewer, &Entity)> {
        Some((&self.viewers[*self.peers.get(&peer)?], &self.entities[*self.keys.get(&id)?]))
    }
}
