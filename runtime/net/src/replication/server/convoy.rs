//! The entities that move in every snapshot, packed together.
//!
//! Nearly every record of a busy server is of such an entity, and says only where it has got to. Writing those from
//! the entities and the history would miss the cache several times for each. Here a snapshot's attributes are one
//! array that all clients share, and each entity keeps its place in those for as long as it keeps moving.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use slotmap::SecondaryMap;

use super::entity::{Entity, EntityKey};
use super::prefetch::prefetch;
use crate::replication::schema::MAX_ATTRIBUTES;
use crate::replication::snapshot::Baseline;
use crate::replication::{HORIZON, Tick};

/// A client that is more snapshots behind than this is served from the history.
const MAX_FRAMES: usize = 32;
/// Clients that are fewer snapshots behind than this share the errors of their guesses.
const SHARED_AGES: usize = 12;

/// A member's place in every frame. When it stops, another may get it.
#[derive(Clone, Copy)]
pub struct Lane {
    start: u32,
    width: u32,
}

impl Lane {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.width as usize
    }
}

/// A record that says only where an entity has got to.
#[derive(Clone, Copy)]
pub struct PlainMove {
    pub slot: u32,
    pub lane: Lane,
}

struct Member {
    entity: EntityKey,
    /// A client's ID, or 0.
    owner: u32,
    lane: Lane,
    moved: Tick,
    /// It has been in this frame and all since, and nothing but its attributes has changed after it.
    plain_since: Tick,
}

struct Frame {
    tick: Tick,
    /// In quanta.
    values: Vec<f64>,
}

#[derive(Default)]
pub struct Convoy {
    indices: SecondaryMap<EntityKey, u32>,
    /// In order of their lanes, with those that have left.
    members: Vec<Member>,
    /// The members of the last snapshot, and of this one.
    before: Vec<u32>,
    present: Vec<u32>,
    frames: VecDeque<Frame>,
    /// By how many snapshots old the baseline is. It is `None` if an error is too large.
    errors: [OnceCell<Option<Vec<u32>>>; SHARED_AGES],
    /// By the width of their lanes. The lowest go first, because a frame reaches to its highest member.
    vacancies: Vec<BinaryHeap<Reverse<u32>>>,
}

impl Convoy {
    pub fn begin_frame(&mut self, tick: Tick) {
        let mut values = Vec::new();
        while self.frames.len() >= MAX_FRAMES || self.frames.front().is_some_and(|frame| tick - frame.tick > HORIZON) {
            values = self.frames.pop_front().map(|frame| frame.values).unwrap_or_default();
        }
        let highest = self.present.iter().max().map(|&index| self.members[index as usize].lane);
        values.resize(highest.map_or(0, |lane| lane.range().end), 0.0);
        self.frames.push_back(Frame { tick, values });
        self.errors = Default::default();
        std::mem::swap(&mut self.before, &mut self.present);
        self.present.clear();
    }

    /// Adds an entity that has moved in this snapshot.
    #[inline]
    pub fn add(&mut self, key: EntityKey, entity: &Entity) {
        let quanta = &entity.quanta[..];
        let Some(tick) = self.frames.back().map(|frame| frame.tick) else { return };
        let index = match self.indices.get(key) {
            Some(&index) => index,
            None => self.enrol(key, quanta.len(), tick.max(entity.last_event())),
        };
        let member = &mut self.members[index as usize];
        member.owner = entity.owner.map_or(0, |owner| owner.client_id());
        member.moved = tick;
        self.present.push(index);
        let (lane, Some(frame)) = (member.lane.range(), self.frames.back_mut()) else { return };
        if frame.values.len() < lane.end {
            frame.values.resize(lane.end, 0.0);
        }
        frame.values[lane].iter_mut().zip(quanta).for_each(|(value, quanta)| *value = *quanta);
    }

    #[cold]
    fn enrol(&mut self, entity: EntityKey, width: usize, plain_since: Tick) -> u32 {
        let member = |lane| Member { entity, owner: 0, lane, moved: 0, plain_since };
        let index = if let Some(Reverse(index)) = self.vacancies.get_mut(width).and_then(BinaryHeap::pop) {
            self.members[index as usize] = member(self.members[index as usize].lane);
            index
        } else {
            let start = self.members.last().map_or(0, |last| last.lane.range().end as u32);
            self.members.push(member(Lane { start, width: width as u32 }));
            self.members.len() as u32 - 1
        };
        self.indices.insert(entity, index);
        index
    }

    /// Notes a change other than a move. Returns false if no cohort can have taken the entity in since the change before.
    pub fn interrupt(&mut self, key: EntityKey, tick: Tick) -> bool {
        let Some(&index) = self.indices.get(key) else { return false };
        let member = &mut self.members[index as usize];
        // A plain move has two snapshots before it for its baseline.
        let was_plain = self.frames.iter().nth_back(2).is_none_or(|frame| member.plain_since <= frame.tick);
        member.plain_since = member.plain_since.max(tick);
        was_plain
    }

    /// Says whether it was a member.
    pub fn remove(&mut self, key: EntityKey) -> bool {
        let Some(index) = self.indices.remove(key) else { return false };
        self.vacancies.resize_with(MAX_ATTRIBUTES + 1, BinaryHeap::new);
        self.vacancies[self.members[index as usize].lane.width as usize].push(Reverse(index));
        true
    }

    /// Drops those that have not moved in this snapshot, and returns them.
    pub fn end_frame(&mut self) -> Vec<EntityKey> {
        let tick = self.frames.back().map_or(0, |frame| frame.tick);
        let before = self.before.drain(..).map(|index| &self.members[index as usize]);
        let mut stopped: Vec<_> = before.filter(|member| member.moved != tick).map(|member| member.entity).collect();
        stopped.retain(|&key| self.remove(key));
        stopped
    }

    /// Whether there are frames from a tick on.
    pub fn remembers(&self, tick: Tick) -> bool {
        self.frames.front().is_some_and(|frame| frame.tick <= tick)
    }

    /// An entity's lane, if it has done nothing but move in the frames from a tick on, and does not belong to this
    /// client. An owner's records have more.
    pub fn plain_lane(&self, key: EntityKey, since: Tick, client_id: u32) -> Option<Lane> {
        if !self.remembers(since) {
            return None;
        }
        let member = &self.members[*self.indices.get(key)? as usize];
        (member.plain_since <= since && member.owner != client_id).then_some(member.lane)
    }

    /// The errors of the whole frame, if the baseline is of two recent snapshots in a row, as nearly all are.
    pub fn errors(&self, [newer, older]: [Tick; 2]) -> Option<&[u32]> {
        let age = self.frames.iter().rev().position(|frame| frame.tick == newer)?;
        let first = self.frames.iter().rev().nth(age + 1).filter(|frame| frame.tick == older)?;
        let last = self.frames.back()?;
        let compute = || {
            let samples = [&last.values[..], self.frame(newer), &first.values[..]];
            let errors = Baseline::new(last.tick, [newer, older]).errors(samples);
            errors.map(|error| u32::try_from(error).ok()).collect::<Option<Vec<u32>>>()
        };
        self.errors.get(age)?.get_or_init(compute).as_deref()
    }

    pub fn prefetch_errors(&self) {
        self.errors.iter().filter_map(|errors| errors.get()?.as_deref()).for_each(prefetch);
    }

    pub fn frame(&self, tick: Tick) -> &[f64] {
        self.frames.iter().rev().find(|frame| frame.tick == tick).map_or(&[], |frame| &frame.values)
    }
}
