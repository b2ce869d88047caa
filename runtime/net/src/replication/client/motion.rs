//! Turns the attributes in snapshots into a path with no jumps but teleports.

use crate::replication::schema::{Attribute, MAX_ATTRIBUTES};
use crate::replication::track::{TELEPORT_TICKS, Track};

/// When snapshots stop coming, a moving entity keeps its speed for this many ticks, and then stands.
const MAX_EXTRAPOLATION: f64 = 120.0;

/// What one record says of an entity's attributes. Times are in ticks.
pub struct Waypoint<'a> {
    pub time: f64,
    pub values: &'a [f64],
    pub is_resting: bool,
    /// When the entity teleported, if it has since the last waypoint.
    pub teleported: Option<f64>,
    /// The earliest time at which an entity that was at rest may have begun to move.
    pub resting_until: f64,
}

pub struct Motion {
    path: Track,
    /// The change in each tick after the last waypoint. It is empty if the entity is not to be extrapolated.
    velocity: Vec<f64>,
    pub is_resting: bool,
}

impl Motion {
    pub fn new(attribute_count: usize) -> Self {
        Self { path: Track::new(attribute_count), velocity: Vec::new(), is_resting: true }
    }

    pub fn bytes(&self) -> usize {
        self.path.bytes()
    }

    pub fn extend(&mut self, attributes: &[Attribute], playhead: f64, waypoint: &Waypoint) {
        let &Waypoint { time, values, is_resting, teleported, resting_until } = waypoint;
        let last = self.path.last().map(|(time, _)| time);
        let mut shown = [0.0; MAX_ATTRIBUTES];
        let has_run_out = last.is_some_and(|last| last < playhead && playhead + TELEPORT_TICKS < time);
        if has_run_out {
            self.pose(attributes, playhead, &mut shown);
        }

        self.velocity.clear();
        if let Some((then, old)) = self.path.last().filter(|_| !self.is_resting && !is_resting && teleported.is_none())
        {
            let travels = attributes.iter().zip(old).zip(values).map(|((a, &old), &new)| a.travel(old, new));
            self.velocity.extend(travels.map(|travel| travel / (time - then).max(1.0)));
        }

        // The second limit bounds the path of a client whose steps are paused.
        self.path.make_room(playhead.max(time - 4.0 * crate::replication::HISTORY_TICKS as f64));
        if has_run_out {
            self.path.push(playhead, &shown[..values.len()]);
        }
        if let Some(teleported) = teleported {
            self.path.hold_until(teleported - TELEPORT_TICKS);
            self.path.push(teleported, values);
        } else if self.is_resting {
            self.path.hold_until(resting_until);
        }
        self.path.push(time, values);
        self.is_resting = is_resting;
    }

    /// Writes the attributes at the playhead to `values`, and returns whether they will change further.
    pub fn pose(&self, attributes: &[Attribute], playhead: f64, values: &mut [f64]) -> bool {
        self.path.blend(playhead, attributes, values);
        let overrun = self.path.last().map_or(0.0, |(last, _)| playhead - last);
        for (value, velocity) in values.iter_mut().zip(&self.velocity) {
            *value += velocity * overrun.clamp(0.0, MAX_EXTRAPOLATION);
        }
        overrun < if self.velocity.is_empty() { 0.0 } else { MAX_EXTRAPOLATION }
    }
}
