//! One client, as the server knows it: its kinds, and what is in its view.

use std::time::Instant;

use super::entity::{Entities, Entity, EntityKey};
use super::rooms::{NO_ROOM, RoomId};
use super::sender::Sender;
use super::slots::{Phase, Slot, Slots};
use super::space::{HYSTERESIS, Point, Sphere};
use crate::replication::Tick;
use crate::replication::messages::read_kind;
use crate::replication::schema::{Description, Kinds, MAX_KINDS, difference};
use crate::{EntityId, PeerId, ReadError};

/// A view's range moves only when the centre has moved by this share of the radius, and is that much larger.
const SLACK: f32 = 0.04;

slotmap::new_key_type! {
    pub struct ViewerKey;
}

/// What the game has set for one client. By default the client sees all that the visibility rules allow.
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
    pub room: RoomId,
    /// The range in the last snapshot. Every entity in the range has a slot.
    pub range: Sphere,
    /// The client has defined another kind or entered another room, so any entity may have become visible.
    pub needs_full_scan: bool,
    pub slots: Slots,
    pub sender: Sender,
    /// The time that the client last said it was showing.
    pub drawn: Option<Tick>,
    /// The client's number for each of the server's kinds, if the client has defined it.
    pub kind_numbers: Vec<Option<u64>>,
    /// The client's kinds that the server has not defined yet, each with the client's number for it.
    unmatched: Vec<(u64, String, Description)>,
    kind_count: usize,
    pub joined: Instant,
    pub is_warned: bool,
    /// For the local player, who is sent nothing: the entities that may have come into view or left it.
    pub local_changes: Option<Vec<EntityId>>,
}

impl Viewer {
    pub fn new(now: Instant, key: ViewerKey, peer: PeerId) -> Self {
        Self {
            key,
            peer,
            view: View::default(),
            room: NO_ROOM,
            range: Sphere::EVERYWHERE,
            needs_full_scan: false,
            slots: Slots::default(),
            sender: Sender::new(now),
            drawn: None,
            kind_numbers: Vec::new(),
            unmatched: Vec::new(),
            kind_count: 0,
            joined: now,
            is_warned: false,
            local_changes: (peer == PeerId::LOCAL).then(Vec::new),
        }
    }

    /// A client that has defined no kind is sent nothing.
    pub fn is_listening(&self) -> bool {
        self.kind_count > 0 || self.local_changes.is_some()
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

    /// Pairs the client's kinds with the server's by name. The error says how a pair differs.
    pub fn match_kinds(&mut self, kinds: &Kinds) -> Result<(), String> {
        let mut outcome = Ok(());
        self.kind_numbers.resize(kinds.all().len(), self.local_changes.is_some().then_some(0));
        self.unmatched.retain(|(number, name, theirs)| {
            let Some(kind) = kinds.find(name) else { return true };
            if let Some([part, ours, theirs]) = difference(&kinds.all()[kind].describe(), theirs) {
                outcome = Err(format!("kind \"{name}\": {part} is {ours} on the server and {theirs} on the client"));
            } else if self.kind_numbers[kind].is_none() {
                self.kind_numbers[kind] = Some(*number);
                self.needs_full_scan = true;
            }
            false
        });
        outcome
    }

    /// Returns the range for the next snapshot.
    pub fn next_range(&self) -> Sphere {
        let Some(radius) = self.view.radius else { return Sphere::EVERYWHERE };
        let (wanted, slack) = (Sphere { center: self.view.center, radius }.scaled(1.0 + SLACK), radius * SLACK);
        let is_near = |center| Sphere { center, radius: slack }.contains(wanted.center);
        if is_near(self.range.center) && self.range.radius == wanted.radius {
            return self.range;
        }
        // Snapping to a lattice spreads the moves of views that start together over different snapshots.
        let on_lattice = wanted.center.map(|coordinate| (coordinate / slack).round() * slack);
        if is_near(on_lattice) { Sphere { center: on_lattice, ..wanted } } else { wanted }
    }

    pub fn is_in_room_of(&self, entity: &Entity) -> bool {
        entity.room == NO_ROOM || entity.room == self.room
    }

    /// Returns whether an entity is in the client's room, and is in range or is one that distance does not hide.
    pub fn reaches(&self, range: Sphere, entity: &Entity, position: Option<Point>) -> bool {
        self.is_in_room_of(entity)
            && (position.is_none_or(|position| range.contains(position)) || entity.owner == Some(self.peer))
    }

    pub fn shows(&self, entity: &Entity) -> bool {
        entity.slot_of(self.key).is_some_and(|slot| self.slots[slot].phase == Phase::Shown)
    }

    /// Brings an entity into the view or out of it, with all that is attached to it. `since` is later than the last
    /// snapshot.
    pub fn update_entity(&mut self, entities: &mut Entities, key: EntityKey, since: Tick) {
        let Some(entity) = entities.get(key).filter(|entity| entity.ended().is_none()) else { return };
        if entity.ending.is_some() && !self.is_in_room_of(entity) {
            return;
        }
        let is_within = |range| match entity.parent {
            Some(parent) => entities.get(parent).is_some_and(|parent| self.shows(parent)),
            None => self.reaches(range, entity, entity.position),
        };
        if is_within(self.range) {
            self.admit(key, &mut entities[key], since);
        } else if !is_within(self.range.scaled(HYSTERESIS)) {
            self.evict(&mut entities[key], since);
        }
        self.update_children(entities, key, since);
    }

    pub fn update_children(&mut self, entities: &mut Entities, key: EntityKey, since: Tick) {
        for child in 0..entities[key].children.len() {
            self.update_entity(entities, entities[key].children[child], since);
        }
    }

    /// Takes the entities of other rooms out of the view, except those that were despawned while the client was there.
    pub fn leave_other_rooms(&mut self, entities: &mut Entities, since: Tick) {
        for key in self.slots.iter().map(|slot| slot.entity).collect::<Vec<_>>() {
            if let Some(entity) = entities.get_mut(key).filter(|it| !self.is_in_room_of(it) && it.ending.is_none()) {
                self.evict(entity, since);
            }
        }
    }

    fn note_change(&mut self, entity: &Entity) {
        self.local_changes.iter_mut().for_each(|changes| changes.push(entity.id));
    }

    /// Gives an entity a slot, unless it has one or the client cannot be sent it yet.
    fn admit(&mut self, key: EntityKey, entity: &mut Entity, since: Tick) {
        let is_known = self.kind_numbers.get(entity.kind).is_some_and(Option::is_some);
        if !is_known || !entity.is_captured() || entity.slot_of(self.key).is_some() {
            return;
        }
        let phase = if entity.schema.has_rule { Phase::Hidden } else { Phase::Shown };
        let slot = self.slots.insert(Slot { phase, entity: key, since, ..Slot::default() }, entity.moved < since);
        entity.watchers.push((self.key, slot));
        self.note_change(entity);
        if entity.schema.has_rule {
            self.slots.with_rule.insert(slot);
        }
    }

    /// Takes an entity out of the view. If the client may have the entity, the slot stays until the client knows.
    pub fn evict(&mut self, entity: &mut Entity, since: Tick) {
        let Some(slot) = self.unwatch(entity) else { return };
        if self.slots[slot].sent == 0 {
            return self.slots.remove(slot);
        }
        self.slots[slot] = Slot { phase: Phase::Leaving, since, ..Slot::default() };
        self.slots.leaving += 1;
        self.slots.pending.insert(slot);
    }

    /// Frees the slot of a despawned entity, once the client knows.
    pub fn release(&mut self, entity: &mut Entity) {
        self.unwatch(entity).into_iter().for_each(|slot| self.slots.remove(slot));
    }

    fn unwatch(&mut self, entity: &mut Entity) -> Option<u32> {
        let position = entity.watchers.iter().position(|&(watcher, _)| watcher == self.key)?;
        let (_, slot) = entity.watchers.swap_remove(position);
        self.slots.leaving -= usize::from(entity.ended().is_some());
        self.slots.with_rule.remove(slot);
        self.slots.uncache(slot);
        self.sender.transfers.cancel(slot);
        self.note_change(entity);
        Some(slot)
    }

    /// Applies the answer of the game's visibility rule.
    pub fn set_visible(&mut self, key: EntityKey, entity: &mut Entity, is_visible: bool, since: Tick) {
        let Some(index) = entity.slot_of(self.key) else { return };
        let slot = &mut self.slots[index];
        match (slot.phase, is_visible) {
            (Phase::Hidden, true) => {
                (slot.phase, slot.since) = (Phase::Shown, since);
                self.slots.pending.insert(index);
                self.note_change(entity);
            }
            (Phase::Shown, false) => {
                self.evict(entity, since);
                self.admit(key, entity, since);
            }
            _ => {}
        }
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
