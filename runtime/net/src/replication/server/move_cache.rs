//! A cache for the most common record: the move of an entity that moves in every snapshot.
//!
//! The plain path, [`Entity::write`], reads a slot, an entity and its history for each record of each client. The
//! cache writes the same bytes without them, which makes a busy server's snapshots about three times as fast:
//!
//! - [`MoveCache`] computes the residuals of all moving entities once, for all clients that have the same baseline.
//! - [`CachedSlots`] keeps one copy of the acknowledgements that most of a client's slots have in common.
//!
//! A slot that does not qualify takes the plain path. The test in `tests.rs` checks that both paths agree.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;

use slotmap::SecondaryMap;

use super::entity::{Entities, Entity, EntityKey};
use super::slot_set::SlotSet;
use super::slots::{Slot, Slots};
use crate::PeerId;
use crate::replication::snapshot::Baseline;
use crate::replication::{HISTORY_TICKS, Tick};

/// The snapshots that are kept. At the default rate they cover a round trip of almost half a second.
const MAX_FRAMES: usize = 16;

/// The entities that moved in one snapshot.
struct Frame {
    tick: Tick,
    /// Their quantized attributes, one entity after another.
    values: Vec<f64>,
    /// The index of each value in the frame before. It has no meaning for an entity that has only just begun to move.
    previous: Vec<u32>,
}

/// It is small, because it is looked up for each record of each client.
#[derive(Clone, Copy)]
struct Mover {
    /// The number of the last frame that has the entity, and where the entity's values are in that frame.
    frame: u32,
    start: u32,
    count: u8,
    /// For how many frames in a row the entity has moved, with no teleport and no change of owner or state.
    streak: u8,
}

#[derive(Default)]
pub struct MoveCache {
    /// Newest first.
    frames: VecDeque<Frame>,
    /// The number of the newest frame.
    frame: u32,
    movers: SecondaryMap<EntityKey, Mover>,
    /// The residuals of the newest frame, by the index of the newer frame of their baseline.
    residuals: [OnceCell<Vec<u64>>; MAX_FRAMES],
}

/// A record that the cache can write.
pub struct CachedMove {
    pub slot: u32,
    /// Its place in the residuals that [`MoveCache::select`] returns.
    pub values: Range<u32>,
}

impl MoveCache {
    pub fn begin_frame(&mut self, tick: Tick) {
        let size = self.frames.front().map_or(0, |frame| frame.values.len());
        self.frames.truncate(MAX_FRAMES - 1);
        self.frames.push_front(Frame { tick, values: Vec::with_capacity(size), previous: Vec::with_capacity(size) });
        self.frame = self.frame.wrapping_add(1);
        self.residuals = Default::default();
    }

    /// Adds an entity that has moved in this snapshot.
    pub fn add(&mut self, key: EntityKey, entity: &Entity) {
        let Some(Frame { tick, values, previous }) = self.frames.front_mut() else { return };
        let is_streak = |mover: &&Mover| mover.frame.wrapping_add(1) == self.frame && entity.teleported != *tick;
        let (old_start, streak) = self.movers.get(key).filter(is_streak).map_or((0, 0), |old| (old.start, old.streak));
        let (start, count) = (values.len() as u32, entity.quantized.len() as u8);
        values.extend(entity.quantized.iter().copied());
        previous.extend(old_start..old_start + u32::from(count));
        self.movers.insert(key, Mover { frame: self.frame, start, count, streak: streak.saturating_add(1) });
    }

    /// Forgets an entity whose owner, parent or state has changed.
    pub fn invalidate(&mut self, key: EntityKey) {
        self.movers.remove(key);
    }

    /// Decides which of a client's slots the cache writes in this snapshot, and lists them in order in `moves`.
    /// Returns their residuals, and an estimate of their bits.
    pub fn select(
        &self,
        entities: &Entities,
        peer: PeerId,
        slots: &mut Slots,
        moves: &mut Vec<CachedMove>,
    ) -> (&[u64], usize) {
        let Some(age) = self.age_of(slots.cached.acknowledged) else {
            slots.uncache_all();
            return (&[], 0);
        };
        // The streak must reach back to the older frame of the baseline.
        let find =
            |key| self.movers.get(key).filter(|mover| mover.frame == self.frame && usize::from(mover.streak) > age + 1);

        let (mut joined, mut bits) = (0, 0);
        for index in slots.uncached().iter() {
            let Slot { entity, acknowledged, sent, .. } = slots[index];
            let is_in_step = (acknowledged, sent) == (slots.cached.acknowledged, slots.cached.sent);
            // An owner's record also has the number of its last input, so it cannot be shared.
            if is_in_step && find(entity).is_some() && entities[entity].owner != Some(peer) {
                slots.cached.insert(index, entity);
                (joined, bits) = (joined + 1, bits + usize::from(slots[index].bits));
            }
        }
        let mut stopped = Vec::new();
        for slot in slots.cached.members.iter() {
            match find(slots.cached.entities[slot as usize]) {
                Some(&Mover { start, count, .. }) => {
                    moves.push(CachedMove { slot, values: start..start + u32::from(count) })
                }
                None => stopped.push(slot),
            }
        }
        stopped.into_iter().for_each(|index| slots.uncache(index));
        bits += (moves.len() - joined) * usize::from(slots.cached.bits);
        (if moves.is_empty() { &[] } else { self.residuals[age].get_or_init(|| self.compute_residuals(age)) }, bits)
    }

    /// Returns the index of a baseline's newer frame, if the baseline is two frames in a row, as it is without loss.
    fn age_of(&self, [newer, older]: [Tick; 2]) -> Option<usize> {
        let age = self.frames.iter().position(|frame| frame.tick == newer)?;
        (self.frames.get(age + 1)?.tick == older && self.frames[0].tick - older <= HISTORY_TICKS).then_some(age)
    }

    fn compute_residuals(&self, age: usize) -> Vec<u64> {
        let (current, newer, older) = (&self.frames[0], &self.frames[age], &self.frames[age + 1]);
        let mut indices: Vec<u32> = (0..current.values.len() as u32).collect();
        for frame in self.frames.range(..age) {
            indices = gather(&frame.previous, &indices);
        }
        let newer_values = gather(&newer.values, &indices);
        let older_values = gather(&older.values, &gather(&newer.previous, &indices));
        let baseline = Baseline::new(current.tick, [newer.tick, older.tick]);
        baseline.residuals([&current.values, &newer_values, &older_values]).collect()
    }
}

/// Returns the items at the indices. An index with no meaning gives any value, and `select` never uses that value.
fn gather<T: Copy + Default>(items: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| items.get(index as usize).copied().unwrap_or_default()).collect()
}

/// The slots of one client that the cache writes. The fields here replace those of each member's [`Slot`], so neither
/// a snapshot nor its acknowledgement has to touch the members.
#[derive(Default)]
pub struct CachedSlots {
    pub members: SlotSet,
    /// Each member's entity, by slot.
    entities: Vec<EntityKey>,
    pub acknowledged: [Tick; 2],
    /// The last snapshot that the client was sent, or 0. Every member was in it.
    pub sent: Tick,
    /// The mean size of a member's record in that snapshot.
    pub bits: u16,
}

impl CachedSlots {
    fn insert(&mut self, index: u32, entity: EntityKey) {
        self.entities.resize(self.entities.len().max(index as usize + 1), entity);
        self.entities[index as usize] = entity;
        self.members.insert(index);
    }

    /// Removes a slot if it is a member, and brings its own fields up to date.
    pub fn remove(&mut self, index: u32, slot: &mut Slot) {
        if self.members.remove(index) {
            (slot.acknowledged, slot.sent) = (self.acknowledged, self.sent);
        }
    }
}
