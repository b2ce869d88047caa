//! The entities that move in every snapshot, packed together.
//!
//! Nearly every record of a busy server is of such an entity, and says only where it has got to. Writing those from
//! the entities and the history would miss the cache several times for each. Here a snapshot's attributes are one
//! array that all clients share, and each entity keeps its place in those for as long as it keeps moving.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;

use slotmap::SecondaryMap;

use super::entity::{Entity, EntityKey};
use super::grid::Point;
use crate::replication::schema::MAX_ATTRIBUTES;
use crate::replication::snapshot::Baseline;
use crate::replication::{HORIZON, Tick};

/// A client that is more snapshots behind than this is served from the history.
const MAX_FRAMES: usize = 32;
/// Clients that are fewer snapshots behind than this share the errors of their guesses.
const SHARED_AGES: usize = 12;

pub struct Member {
    pub position: Option<Point>,
    /// A client's ID, or 0.
    pub owner: u32,
    /// Its place in a frame.
    pub start: u32,
    pub width: u32,
    /// It has been in every frame from this one on.
    joined: Tick,
    /// Nothing but its attributes has changed after this.
    plain_since: Tick,
}

impl Member {
    fn lane(&self) -> Range<usize> {
        self.start as usize..(self.start + self.width) as usize
    }
}

struct Frame {
    tick: Tick,
    /// In quanta.
    values: Vec<f64>,
}

#[derive(Default)]
pub struct Convoy {
    members: SecondaryMap<EntityKey, Member>,
    /// Those of the last snapshot, and of this one.
    before: Vec<EntityKey>,
    present: Vec<EntityKey>,
    frames: VecDeque<Frame>,
    /// By how many snapshots old the baseline is. It is `None` if an error is too large.
    errors: [OnceCell<Option<Vec<u32>>>; SHARED_AGES],
    /// By width, the starts of lanes that are not in use.
    free: Vec<Vec<u32>>,
    width: u32,
}

impl Convoy {
    pub fn begin_frame(&mut self, tick: Tick) {
        let mut values = Vec::new();
        while self.frames.len() >= MAX_FRAMES || self.frames.front().is_some_and(|frame| tick - frame.tick > HORIZON) {
            values = self.frames.pop_front().map(|frame| frame.values).unwrap_or_default();
        }
        self.frames.push_back(Frame { tick, values });
        self.errors = Default::default();
        self.before = std::mem::take(&mut self.present);
    }

    /// Adds an entity that has moved in this snapshot.
    pub fn add(&mut self, key: EntityKey, entity: &Entity, quanta: &[f64]) {
        let Some(frame) = self.frames.back_mut() else { return };
        let width = quanta.len() as u32;
        let (start, joined) = self.members.get(key).map(|member| (member.start, member.joined)).unwrap_or_else(|| {
            let start = self.free.get_mut(quanta.len()).and_then(Vec::pop).unwrap_or_else(|| {
                self.width += width;
                self.width - width
            });
            (start, frame.tick)
        });
        let (owner, plain_since) = (entity.owner.map_or(0, |owner| owner.client_id()), entity.last_event());
        let member = Member { position: entity.position, owner, start, width, joined, plain_since };
        frame.values.resize(frame.values.len().max(member.lane().end), 0.0);
        frame.values[member.lane()].copy_from_slice(quanta);
        self.members.insert(key, member);
        self.present.push(key);
    }

    /// Notes a change other than a move.
    pub fn interrupt(&mut self, key: EntityKey, tick: Tick) {
        if let Some(member) = self.members.get_mut(key) {
            member.plain_since = tick;
        }
    }

    pub fn remove(&mut self, key: EntityKey) {
        if let Some(Member { start, width, .. }) = self.members.remove(key) {
            self.free.resize(MAX_ATTRIBUTES + 1, Vec::new());
            self.free[width as usize].push(start);
        }
    }

    /// Drops those that have not moved in this snapshot.
    pub fn end_frame(&mut self, has_moved: impl Fn(EntityKey) -> bool) {
        std::mem::take(&mut self.before).into_iter().filter(|&key| !has_moved(key)).for_each(|key| self.remove(key));
    }

    /// An entity of which a client needs only the attributes, given the last two snapshots of it that the client has
    /// acknowledged. Both are then among the frames.
    #[inline(always)]
    pub fn member(&self, key: EntityKey, [newer, older]: [Tick; 2]) -> Option<&Member> {
        let oldest = self.frames.front()?.tick;
        self.members.get(key).filter(|member| member.plain_since <= newer && member.joined.max(oldest) <= older)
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

    pub fn frame(&self, tick: Tick) -> &[f64] {
        self.frames.iter().rev().find(|frame| frame.tick == tick).map_or(&[], |frame| &frame.values)
    }
}
