//! Where entities have been, for baselines and for rewinding.
//!
//! An entity has only its latest attributes. Each move leaves the old ones here, beside the other moves of the same
//! snapshot, with a link to the move before. So a snapshot writes to one run of memory, and a rest costs nothing.

use std::collections::VecDeque;

use super::entity::Entity;
use crate::replication::{HORIZON, Tick};

/// Finds a move, until that is older than the horizon. The default finds none.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// Counts from 1.
    frame: u64,
    index: u32,
}

struct Move {
    /// When the attributes that it has replaced were new.
    since: Tick,
    earlier: Link,
    /// Where those are in the frame.
    start: u32,
    is_teleport: bool,
}

#[derive(Default)]
struct Frame {
    previous: Tick,
    tick: Tick,
    moves: Vec<Move>,
    quanta: Vec<f64>,
}

/// A move, seen from before it.
struct Leg<'a> {
    frame: &'a Frame,
    is_teleport: bool,
    to: &'a [f64],
}

#[derive(Default)]
pub struct History {
    frames: VecDeque<Frame>,
    forgotten: u64,
}

impl History {
    pub fn begin_frame(&mut self, previous: Tick, tick: Tick) {
        let mut spare = Frame::default();
        while self.frames.front().is_some_and(|frame| tick - frame.tick > HORIZON) {
            spare = self.frames.pop_front().unwrap_or_default();
            self.forgotten += 1;
        }
        self.frames.push_back(Frame { previous, tick, moves: recycled(spare.moves), quanta: recycled(spare.quanta) });
    }

    /// Gives an entity this snapshot's attributes, and says whether they are new.
    #[inline]
    pub fn record(&mut self, entity: &mut Entity, quanta: &[f64]) -> bool {
        let (is_teleport, number) =
            (std::mem::take(&mut entity.is_teleporting), self.forgotten + self.frames.len() as u64);
        let Some(frame) = self.frames.back_mut() else { return false };
        if entity.is_captured() {
            if *entity.quanta == *quanta {
                return false;
            }
            let link = Link { frame: number, index: frame.moves.len() as u32 };
            let earlier = std::mem::replace(&mut entity.last_move, link);
            frame.moves.push(Move { since: entity.moved, earlier, start: frame.quanta.len() as u32, is_teleport });
            frame.quanta.extend_from_slice(&entity.quanta);
        }
        entity.quanta.copy_from_slice(quanta);
        entity.moved = frame.tick;
        if is_teleport {
            entity.teleported = frame.tick;
        }
        true
    }

    /// An entity's attributes, in quanta, at a tick within the horizon.
    #[inline]
    pub fn at<'a>(&'a self, entity: &'a Entity, tick: Tick) -> &'a [f64] {
        self.trace_back(entity, tick).0
    }

    /// An entity's attributes as a client shows them at a time between snapshots, in ticks.
    pub fn blend(&self, entity: &Entity, time: f64) -> Vec<f64> {
        let (from, leg) = self.trace_back(entity, time as Tick);
        let (to, progress) = leg.filter(|leg| !leg.is_teleport).map_or((from, 0.0), |Leg { frame, to, .. }| {
            (to, (time - frame.previous as f64).max(0.0) / (frame.tick - frame.previous) as f64)
        });
        let ends = entity.schema.attributes.iter().zip(from.iter().zip(to));
        ends.map(|(attribute, (from, to))| {
            attribute.between(from * attribute.precision, to * attribute.precision, progress)
        })
        .collect()
    }

    /// The attributes at a tick, and the first move after it.
    #[inline]
    fn trace_back<'a>(&'a self, entity: &'a Entity, tick: Tick) -> (&'a [f64], Option<Leg<'a>>) {
        let (mut quanta, mut since, mut link, mut leg) = (&*entity.quanta, entity.moved, entity.last_move, None);
        while since > tick
            && let Some(age) = link.frame.checked_sub(self.forgotten + 1)
        {
            let frame = &self.frames[age as usize];
            let step = &frame.moves[link.index as usize];
            leg = Some(Leg { frame, is_teleport: step.is_teleport, to: quanta });
            (quanta, since, link) = (&frame.quanta[step.start as usize..][..quanta.len()], step.since, step.earlier);
        }
        (quanta, leg)
    }
}

/// Empty, and without the room that one busy snapshot may have left it.
fn recycled<T>(mut items: Vec<T>) -> Vec<T> {
    items.shrink_to(2 * items.len());
    items.clear();
    items
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::replication::schema::{Attribute, Blend, Schema};

    const INTERVAL: Tick = 40;

    fn entity() -> Entity {
        let x = Attribute { name: "x".into(), precision: 0.5, blend: Blend::Linear, axis: Some(0) };
        Entity::new(1, 0, Rc::new(Schema { attributes: vec![x], ..Schema::default() }))
    }

    #[test]
    fn every_snapshot_within_the_horizon_is_found_across_moves_and_rests() {
        let (mut history, mut random) = (History::default(), fastrand::Rng::with_seed(1));
        let mut entities = [1, 4, 90].map(|rarity| (entity(), rarity, Vec::new()));
        for tick in (1..400).map(|snapshot| snapshot * INTERVAL) {
            history.begin_frame(tick - INTERVAL, tick);
            for (entity, rarity, past) in &mut entities {
                let x = past.last().filter(|_| random.u32(..*rarity) > 0).map_or(tick as f64, |&(_, x)| x);
                history.record(entity, &[x]);
                past.push((tick, x));
                past.retain(|&(then, _)| tick - then <= HORIZON);
                past.iter().for_each(|&(then, x)| assert_eq!(history.at(entity, then), [x]));
            }
        }
        assert_eq!(history.frames.len() as Tick, HORIZON / INTERVAL + 1);
    }

    #[test]
    fn a_move_spans_one_interval_and_a_teleport_none() {
        let (mut history, mut entity) = (History::default(), entity());
        for (snapshot, quanta) in (1..).zip([10.0, 10.0, 30.0, 500.0]) {
            history.begin_frame((snapshot - 1) * INTERVAL, snapshot * INTERVAL);
            entity.is_teleporting = quanta == 500.0;
            history.record(&mut entity, &[quanta]);
        }
        let shown = [0.0, 70.0, 90.0, 120.0, 159.5, 160.0, 999.0].map(|time| history.blend(&entity, time)[0]);
        assert_eq!(shown, [5.0, 5.0, 7.5, 15.0, 15.0, 250.0, 250.0]);
    }
}
