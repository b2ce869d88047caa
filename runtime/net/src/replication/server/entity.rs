//! One entity on the server, and how its record is written without the move cache.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::history::Link;
use super::input_queue::InputQueue;
use super::rooms::{NO_ROOM, RoomId};
use super::sender::SnapshotContext;
use super::slots::Slot;
use super::space::Point;
use super::state::{EntityState, Recipient};
use super::viewer::ViewerKey;
use crate::replication::Tick;
use crate::replication::schema::{KindId, Schema};
use crate::replication::snapshot::{
    Baseline, MAX_ATTRIBUTE_BITS, MAX_RECORD_HEADER_BITS, RecordHeader, SnapshotWriter,
};
use crate::{EntityId, PeerId};

slotmap::new_key_type! {
    pub struct EntityKey;
}

pub type Entities = slotmap::SlotMap<EntityKey, Entity>;

/// Each `Tick` field says when something last changed. A client that has acknowledged that tick has the change.
pub struct Entity {
    pub id: EntityId,
    pub kind: KindId,
    pub schema: Rc<Schema>,
    /// Its attributes in the last snapshot.
    pub quantized: SmallVec<[f64; 4]>,
    pub last_move: Link,
    /// `None` before its first snapshot, and for an entity that distance does not hide.
    pub position: Option<Point>,
    /// Its index in its cell of the grid, while it is at rest.
    pub index_in_cell: Option<u32>,
    pub owner: Option<PeerId>,
    pub room: RoomId,
    /// A client sees an attached entity only while it sees the parent.
    pub parent: Option<EntityKey>,
    pub children: Vec<EntityKey>,
    pub ending: Option<Box<Ending>>,
    pub state: EntityState,
    pub inputs: Option<Box<InputQueue>>,
    /// The viewers that have a slot for it, and those slots.
    pub watchers: Vec<(ViewerKey, u32)>,
    /// Its next move is a teleport.
    pub is_teleporting: bool,
    /// The latest of the changes that every client is sent, including the snapshot that shows it to have stopped.
    pub changed: Tick,
    pub moved: Tick,
    pub teleported: Tick,
    pub owner_changed: Tick,
    pub parent_changed: Tick,
}

/// An entity that has been despawned stays until its clients have its last changes.
pub struct Ending {
    pub reason: Vec<u8>,
    /// Its last attributes, which wait for the next snapshot.
    pub values: Vec<f64>,
    /// That snapshot, once it has been taken.
    pub tick: Option<Tick>,
}

impl Entity {
    pub fn new(id: EntityId, kind: KindId, schema: Rc<Schema>) -> Self {
        Self {
            id,
            kind,
            quantized: smallvec![0.0; schema.attributes.len()],
            last_move: Link::default(),
            position: None,
            index_in_cell: None,
            owner: None,
            room: NO_ROOM,
            parent: None,
            children: Vec::new(),
            ending: None,
            state: EntityState::new(&schema),
            inputs: None,
            watchers: Vec::new(),
            is_teleporting: false,
            changed: 0,
            moved: 0,
            teleported: 0,
            owner_changed: 0,
            parent_changed: 0,
            schema,
        }
    }

    /// Returns the position that these attributes give, or `None` if distance does not hide the entity.
    pub fn position_of(&self, values: &[f64]) -> Option<Point> {
        let mut position = [0.0, 0.0, f32::NAN];
        for (attribute, &value) in self.schema.attributes.iter().zip(values) {
            if let Some(axis) = attribute.axis {
                position[axis] = if value.is_finite() { value as f32 } else { 0.0 };
            }
        }
        (self.schema.is_spatial() && self.parent.is_none()).then_some(position)
    }

    /// Returns whether it has been in a snapshot.
    pub fn is_captured(&self) -> bool {
        self.moved != 0
    }

    /// Returns the snapshot that was the first to show it despawned.
    pub fn ended(&self) -> Option<Tick> {
        self.ending.as_ref()?.tick
    }

    /// A despawn removes the newest child first, so the search begins there.
    pub fn remove_child(&mut self, child: EntityKey) {
        if let Some(place) = self.children.iter().rposition(|&other| other == child) {
            self.children.remove(place);
        }
    }

    pub fn slot_of(&self, viewer: ViewerKey) -> Option<u32> {
        self.watchers.iter().find(|&&(watcher, _)| watcher == viewer).map(|&(_, slot)| slot)
    }

    /// Returns whether a client that has the entity's record from `tick` needs another record.
    pub fn has_changed_since(&self, peer: PeerId, tick: Tick) -> bool {
        tick < self.changed
            || (self.owner == Some(peer)
                && (tick < self.state.changed(true) || self.inputs.as_ref().is_some_and(|inputs| tick < inputs.ran)))
    }

    fn inputs_from(&self, peer: PeerId) -> Option<&InputQueue> {
        self.inputs.as_deref().filter(|_| self.owner == Some(peer))
    }

    /// `acknowledged` is the snapshot on which the client's record is based.
    pub fn recipient(&self, peer: PeerId, slot: &Slot, acknowledged: Tick) -> Recipient {
        let (is_owner, has_owner_changed) = (self.owner == Some(peer), self.owner_changed > acknowledged);
        Recipient { acknowledged, absent_until: slot.since.saturating_sub(1), is_owner, has_owner_changed }
    }

    /// Returns the most bits that the state can take in a client's record.
    pub fn max_state_bits(&self, context: &SnapshotContext, peer: PeerId, slot: &Slot) -> usize {
        let recipient = self.recipient(peer, slot, context.baseline_ticks(slot)[0]);
        self.state.max_bits(&self.schema, recipient, context.tick)
    }

    /// Returns the most bits that the rest of a record can take.
    pub fn max_other_bits(&self) -> usize {
        let reason = self.ending.as_ref().map_or(0, |ending| 8 * ending.reason.len());
        MAX_RECORD_HEADER_BITS + MAX_ATTRIBUTE_BITS * self.schema.attributes.len() + reason
    }

    /// Writes the record of slot `index` for a client whose number for this kind is `kind`. The record has what has
    /// changed since the client's last acknowledgement, or everything if there has been none.
    pub fn write(
        &self,
        writer: &mut SnapshotWriter,
        context: &SnapshotContext,
        peer: PeerId,
        kind: u64,
        index: u32,
        slot: &Slot,
    ) {
        let ticks @ [acknowledged, _] = context.baseline_ticks(slot);
        let (recipient, inputs) = (self.recipient(peer, slot, acknowledged), self.inputs_from(peer));
        // A client may get the last record again after it has forgotten the entity, so that record needs no baseline.
        let ending = self.ending.as_ref().filter(|ending| ending.tick.is_some());
        let head = RecordHeader {
            is_gone: ending.is_some(),
            whole: (acknowledged == 0 || ending.is_some()).then_some((self.id, kind)),
            owner: recipient.has_owner_changed.then(|| self.owner.map_or(0, PeerId::client_id)),
            teleported: (self.teleported > acknowledged.max(slot.since)).then_some(self.teleported),
            input: inputs.map(|inputs| inputs.reported),
            idle_steps: inputs.filter(|_| self.schema.has_body).map_or(0, |inputs| inputs.reported_idle_steps),
            is_resting: self.moved < context.tick || ending.is_some(),
            is_unmoved: self.moved <= acknowledged && ending.is_none(),
            has_state: self.state.has_news_for(recipient),
            parent: (self.parent_changed > acknowledged)
                .then(|| self.parent.and_then(|key| context.entities.get(key)).map_or(0, |parent| parent.id)),
            piece: None,
        };
        writer.record_header(index, &head);
        ending.into_iter().for_each(|ending| writer.bits.blob(&ending.reason));
        if !head.is_unmoved {
            let baseline = Baseline::new(context.tick, if ending.is_some() { [0; 2] } else { ticks });
            let samples = baseline.samples(|age| Some(context.history.at(self, context.tick - age)));
            let [newer, older] = samples.unwrap_or_default();
            writer.attributes(baseline, baseline.residuals([&self.quantized, newer, older]));
        }
        if head.has_state {
            self.state.write(&self.schema, recipient, context.tick, &mut writer.bits);
        }
    }
}
