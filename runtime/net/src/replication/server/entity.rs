//! One entity on the server, with what all its viewers share.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::history::{History, Link};
use super::space::Point;
use super::steering::Steering;
use super::viewer::ViewerKey;
use crate::PeerId;
use crate::replication::field::max_bits;
use crate::replication::schema::{KindId, Schema};
use crate::replication::snapshot::{Baseline, Head, MAX_ATTRIBUTE_BITS, MAX_HEAD_BITS, SnapshotWriter};
use crate::replication::{EntityId, Tick};
use crate::rpc::Value;

slotmap::new_key_type! {
    pub struct EntityKey;
}

pub type Entities = slotmap::SlotMap<EntityKey, Entity>;

/// Each tick here says when something changed. A client that has acknowledged that tick, or a later one, has it.
pub struct Entity {
    pub id: EntityId,
    pub kind: KindId,
    pub schema: Rc<Schema>,
    /// Its attributes in the last snapshot.
    pub quanta: SmallVec<[f64; 4]>,
    pub last_move: Link,
    /// Of a spatial entity, from its first snapshot on.
    pub position: Option<Point>,
    /// While it is at rest.
    pub place_in_cell: Option<u32>,
    pub owner: Option<PeerId>,
    pub state: Vec<(Value, Tick)>,
    pub steering: Option<Box<Steering>>,
    /// The viewers that have a slot for it, and those slots.
    pub watchers: Vec<(ViewerKey, u32)>,
    /// Its next move is a teleport.
    pub is_teleporting: bool,
    /// The latest of all its changes, including the snapshot that shows it to have stopped.
    pub changed: Tick,
    pub moved: Tick,
    pub teleported: Tick,
    pub owner_changed: Tick,
    pub state_changed: Tick,
}

impl Entity {
    pub fn new(id: EntityId, kind: KindId, schema: Rc<Schema>) -> Self {
        Self {
            id,
            kind,
            quanta: smallvec![0.0; schema.attributes.len()],
            last_move: Link::default(),
            position: None,
            place_in_cell: None,
            owner: None,
            state: vec![(Value::Nil, 0); schema.state.len()],
            steering: None,
            watchers: Vec::new(),
            is_teleporting: false,
            changed: 0,
            moved: 0,
            teleported: 0,
            owner_changed: 0,
            state_changed: 0,
            schema,
        }
    }

    /// Where these attributes put it, if distance can hide it.
    pub fn position_of(&self, values: &[f64]) -> Option<Point> {
        let mut position = [0.0, 0.0, f32::NAN];
        for (attribute, &value) in self.schema.attributes.iter().zip(values) {
            if let Some(axis) = attribute.axis {
                position[axis] = if value.is_finite() { value as f32 } else { 0.0 };
            }
        }
        self.schema.is_spatial().then_some(position)
    }

    /// Whether it has been in a snapshot.
    pub fn is_captured(&self) -> bool {
        self.moved != 0
    }

    /// When anything but a plain move last happened to it.
    pub fn last_event(&self) -> Tick {
        self.teleported.max(self.owner_changed).max(self.state_changed)
    }

    pub fn slot_of(&self, viewer: ViewerKey) -> Option<u32> {
        self.watchers.iter().find(|&&(watcher, _)| watcher == viewer).map(|&(_, slot)| slot)
    }

    /// Whether a client that has its record from a tick has more to hear.
    #[inline]
    pub fn has_news(&self, peer: PeerId, tick: Tick) -> bool {
        tick < self.changed || self.steering_by(peer).is_some_and(|steering| tick < steering.ran)
    }

    #[inline]
    fn steering_by(&self, peer: PeerId) -> Option<&Steering> {
        self.steering.as_deref().filter(|_| self.owner == Some(peer))
    }

    /// The most bits that the state takes, for a client that has acknowledged it at a tick.
    #[inline]
    pub fn max_state_bits(&self, acknowledged: Tick) -> usize {
        if self.state_changed <= acknowledged && acknowledged != 0 {
            return 0;
        }
        self.state.iter().map(|(value, changed)| if *changed > acknowledged { max_bits(value) } else { 1 }).sum()
    }

    #[inline]
    pub fn max_bits(&self, acknowledged: Tick) -> usize {
        MAX_HEAD_BITS + MAX_ATTRIBUTE_BITS * self.schema.attributes.len() + self.max_state_bits(acknowledged)
    }

    /// Writes what has changed since a client's last acknowledgement, or with none, everything. `since` is when the
    /// entity came into that client's view.
    #[inline]
    pub fn write(&self, writer: &mut SnapshotWriter, to: &Recipient, slot: u32, since: Tick, ticks: [Tick; 2]) {
        let [acknowledged, _] = ticks;
        let is_whole = acknowledged == 0;
        let head = Head {
            is_gone: false,
            whole: is_whole.then(|| (self.id, to.kind_numbers[self.kind].unwrap_or_default())),
            owner: (self.owner_changed > acknowledged).then(|| self.owner.map_or(0, PeerId::client_id)),
            teleported: (self.teleported > acknowledged.max(since)).then_some(self.teleported),
            input: self.steering_by(to.peer).map(|steering| steering.reported),
            is_resting: self.moved < to.tick,
            is_unmoved: self.moved <= acknowledged,
            has_state: self.state_changed > acknowledged,
        };
        writer.head(slot, &head);
        if !head.is_unmoved {
            let baseline = Baseline::new(to.tick, ticks);
            let samples = baseline.samples(|age| Some(to.history.at(self, to.tick - age)));
            let [newer, older] = samples.unwrap_or_default();
            writer.attributes(baseline, baseline.errors([&self.quanta, newer, older]));
        }
        if head.has_state {
            for (field, (value, changed)) in self.schema.state.iter().zip(&self.state) {
                writer.field(field, (*changed > acknowledged).then_some(value));
            }
        }
    }
}

/// Whom a record is for, and when.
pub struct Recipient<'a> {
    pub peer: PeerId,
    pub tick: Tick,
    pub history: &'a History,
    /// By our kinds, the client's numbers for them.
    pub kind_numbers: &'a [Option<u64>],
}
