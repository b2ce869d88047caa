//! One client, as the server knows it: its kinds, and what is in its view.

use std::time::Instant;

use super::by_slot::Pace;
use super::entity::{Entity, EntityKey};
use super::outbox::Outbox;
use super::shift::MARGIN;
use super::slots::{Phase, Slot, Slots};
use super::space::{Point, Sphere};
use crate::replication::Tick;
use crate::replication::messages::read_kind;
use crate::replication::schema::{Description, Kinds, MAX_KINDS, difference};
use crate::{PeerId, ReadError};

/// A view stays put until its centre has moved by this much of its radius, and reaches that much further.
const SLACK: f32 = 0.04;

slotmap::new_key_type! {
    pub struct ViewerKey;
}

/// What the game says of one client. By default it sees all that the rules allow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub center: Point,
    pub radius: Option<f32>,
    /// Bytes a second, in place of [`Settings::budget`](super::Settings::budget).
    pub budget: Option<f64>,
}

pub struct Viewer {
    pub key: ViewerKey,
    pub peer: PeerId,
    pub view: View,
    /// What the view was at the last snapshot. Every entity in there has a slot.
    pub range: Sphere,
    /// Any entity may have become visible.
    pub is_stale: bool,
    pub slots: Slots,
    pub outbox: Outbox,
    /// The time that the client last said it was showing.
    pub drawn: Option<Tick>,
    /// By our kinds, the client's numbers for those that it has defined.
    pub kind_numbers: Vec<Option<u64>>,
    /// Its kinds that we have not compared with ours yet, with their numbers.
    unmatched: Vec<(u64, String, Description)>,
    kind_count: usize,
    pub joined: Instant,
    pub is_warned: bool,
}

impl Viewer {
    pub fn new(now: Instant, key: ViewerKey, peer: PeerId) -> Self {
        Self {
            key,
            peer,
            view: View::default(),
            range: Sphere::EVERYWHERE,
            is_stale: false,
            slots: Slots::default(),
            outbox: Outbox::new(now),
            drawn: None,
            kind_numbers: Vec::new(),
            unmatched: Vec::new(),
            kind_count: 0,
            joined: now,
            is_warned: false,
        }
    }

    /// A client that has defined no kind is sent nothing.
    pub fn is_listening(&self) -> bool {
        self.kind_count > 0
    }

    pub fn declare(&mut self, payload: &[u8]) -> Result<(), ReadError> {
        if self.kind_count == MAX_KINDS {
            return Err(ReadError::Invalid("number of kinds"));
        }
        let (name, description) = read_kind(payload)?;
        self.unmatched.push((self.kind_count as u64, name, description));
        self.kind_count += 1;
        Ok(())
    }

    /// Pairs its kinds with ours, whichever came first, or says how a pair differs.
    pub fn match_kinds(&mut self, kinds: &Kinds) -> Result<(), String> {
        let mut outcome = Ok(());
        self.kind_numbers.resize(kinds.all().len(), None);
        self.unmatched.retain(|(number, name, theirs)| {
            let Some(kind) = kinds.find(name) else { return true };
            if let Some([part, ours, theirs]) = difference(&kinds.all()[kind].describe(), theirs) {
                outcome = Err(format!("kind \"{name}\": {part} is {ours} on the server and {theirs} on the client"));
            } else if self.kind_numbers[kind].is_none() {
                self.kind_numbers[kind] = Some(*number);
                self.is_stale = true;
            }
            false
        });
        outcome
    }

    /// What `range` is to be at the next snapshot.
    pub fn next_range(&self) -> Sphere {
        let Some(radius) = self.view.radius else { return Sphere::EVERYWHERE };
        let (wanted, slack) = (Sphere { center: self.view.center, radius }.scaled(1.0 + SLACK), radius * SLACK);
        let is_near = |center| Sphere { center, radius: slack }.contains(wanted.center);
        if is_near(self.range.center) && self.range.radius == wanted.radius {
            return self.range;
        }
        // Views that set off together would otherwise go on moving in the same snapshots, and make those long.
        let on_lattice = wanted.center.map(|coordinate| (coordinate / slack).round() * slack);
        if is_near(on_lattice) { Sphere { center: on_lattice, ..wanted } } else { wanted }
    }

    /// Whether distance lets it see an entity.
    #[inline]
    pub fn reaches(&self, range: Sphere, entity: &Entity, position: Option<Point>) -> bool {
        position.is_none_or(|position| range.contains(position)) || entity.owner == Some(self.peer)
    }

    /// Brings one entity into the view or out of it, as need be. `since` is later than the last snapshot.
    pub fn consider(&mut self, key: EntityKey, entity: &mut Entity, since: Tick) {
        if self.reaches(self.range, entity, entity.position) {
            self.admit(key, entity, since);
        } else if !self.reaches(self.range.scaled(MARGIN), entity, entity.position) {
            self.evict(entity, since);
        }
    }

    pub fn admit(&mut self, key: EntityKey, entity: &mut Entity, since: Tick) {
        let is_known = self.kind_numbers.get(entity.kind).is_some_and(Option::is_some);
        if !is_known || !entity.is_captured() || entity.slot_of(self.key).is_some() {
            return;
        }
        let phase = if entity.schema.has_rule { Phase::Hidden } else { Phase::Shown };
        let pace = if entity.moved < since { Pace::Resting } else { Pace::Moving };
        let slot = self.slots.insert(Slot { phase, entity: key, since, ..Slot::default() }, pace);
        entity.watchers.push((self.key, slot));
        self.slots.pending.insert(slot);
        if entity.schema.has_rule {
            self.slots.ruled.insert(slot);
        }
    }

    pub fn evict(&mut self, entity: &mut Entity, since: Tick) {
        let Some(position) = entity.watchers.iter().position(|&(watcher, _)| watcher == self.key) else { return };
        let (_, slot) = entity.watchers.swap_remove(position);
        self.slots.ruled.remove(slot);
        self.slots.release(slot);
        if self.slots[slot].sent == 0 {
            return self.slots.remove(slot);
        }
        self.slots[slot] = Slot { phase: Phase::Leaving, since, ..Slot::default() };
        self.slots.leaving += 1;
        self.slots.pending.insert(slot);
    }

    pub fn is_shown(&self, entity: &Entity) -> bool {
        entity.slot_of(self.key).is_some_and(|slot| self.slots[slot].phase == Phase::Shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_that_set_off_together_move_at_different_times_and_always_reach_their_radius() {
        let (mut random, peer) = (fastrand::Rng::with_seed(1), PeerId { generation: 1, client_id: 1 });
        let mut moves = [0; 60];
        for _ in 0..200 {
            let mut viewer = Viewer::new(Instant::now(), ViewerKey::default(), peer);
            let start = [random.f32() * 5000.0, random.f32() * 5000.0];
            let (sin, cos) = (random.f32() * std::f32::consts::TAU).sin_cos();
            for (snapshot, count) in moves.iter_mut().enumerate() {
                let travel = 3.0 * snapshot as f32;
                let center = [start[0] + travel * cos, start[1] + travel * sin, 0.0];
                viewer.view = View { center, radius: Some(500.0), budget: None };
                let range = viewer.next_range();
                assert!(range.squared_distance(center).sqrt() + 499.99 <= range.radius);
                *count += u32::from(std::mem::replace(&mut viewer.range, range) != range);
            }
        }
        assert!(moves[1..].iter().all(|&count| count < 60), "{moves:?}");
    }
}
