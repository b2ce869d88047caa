//! Transforms that add particles to a system.

use fastrand::Rng;
use glam::{Affine3A, Vec2, vec2};

use super::trail;
use super::{Birth, Span, heading};
use crate::action::{Action, Behavior, Kind};
use crate::geometry::Rect;
use crate::graph::NodePart;
use crate::scene::Transform;
use crate::{Held, Host, Id, Part, World};

/// Where particles begin, in the emitter's model space.
#[derive(Clone, Copy, Debug)]
pub enum Area {
    Rect(Rect),
    /// The distances from the origin.
    Ring(Span),
}

/// It also has a transform, an action, and a [`Pulse`] or a [`Trail`](super::Trail).
pub struct Emitter {
    pub system: Held,
    pub spray: Spray,
    /// The number of particles in a burst.
    pub emission: Span,
    /// Particles to add at the next update, when the emitter's place is known.
    pending: usize,
    pub(super) random: Rng,
}

/// How an emitter's particles begin.
#[derive(Clone, Copy)]
pub struct Spray {
    pub area: Area,
    pub degrees: Span,
    pub speed: Span,
}

impl Spray {
    fn pick(&self, place: &Affine3A, random: &mut Rng) -> Birth {
        let loc = match self.area {
            Area::Rect(Rect { min, max }) => vec2(Span(min.x, max.x).pick(random), Span(min.y, max.y).pick(random)),
            Area::Ring(radius) => heading(Span::FULL_TURN.pick(random)) * radius.pick(random),
        };
        let velocity: Vec2 = heading(self.degrees.pick(random)) * self.speed.pick(random);
        Birth {
            loc: place.transform_point3(loc.extend(0.0)).truncate(),
            velocity: place.transform_vector3(velocity.extend(0.0)).truncate(),
        }
    }
}

impl Emitter {
    pub(super) fn pick_count(&mut self) -> usize {
        self.emission.pick(&mut self.random) as usize
    }
}

impl Part for Emitter {}

impl NodePart for Emitter {
    fn update(host: &mut dyn Host, id: Id) {
        let world = host.world();
        let Some(emitter) = world.get_mut::<Self>(id) else { return };
        let (count, place) = (std::mem::take(&mut emitter.pending), world.transforms[id].world);
        world.emit_particles(id, count, &place);
        trail::extend(world, id);
    }
}

/// Has an emitter burst at intervals while its action runs.
#[derive(Debug)]
pub struct Pulse {
    /// In seconds.
    pub interval: Span,
    /// The time left until the next burst.
    wait: f64,
}

impl Part for Pulse {}

impl Default for Pulse {
    fn default() -> Self {
        Self { interval: Span(1.0, 1.0), wait: 0.0 }
    }
}

static BEHAVIOR: Behavior = Behavior { advance: |host, id, dt| pulse(host.world(), id, dt), is_done: |_, _| false };

/// As in Moai, there is at most one burst a step, and the next interval counts from it.
fn pulse(world: &mut World, id: Id, dt: f32) {
    let Some(pulse) = world.get_mut::<Pulse>(id) else { return world.mark_moved(id) };
    pulse.wait -= f64::from(dt);
    let (interval, is_due) = (pulse.interval, pulse.wait <= 0.0 || pulse.wait.is_nan());
    if let Some(emitter) = world.get_mut::<Emitter>(id).filter(|emitter| is_due && emitter.system.get().is_some()) {
        let wait = interval.pick(&mut emitter.random);
        world.get_or_add::<Pulse>(id).wait = wait.into();
        world.surge(id, None);
    }
}

impl World {
    /// Makes `id` an emitter.
    pub fn add_emitter(&mut self, id: Id, random: Rng) {
        let spray = Spray { area: Area::Rect(Rect::default()), degrees: Span::FULL_TURN, speed: Span(0.0, 1.0) };
        self.add(id, Transform::default());
        self.add(id, Action::new(Kind::Custom(&BEHAVIOR)));
        self.add_node_part(id, Emitter { system: Held::NONE, spray, emission: Span(1.0, 1.0), pending: 0, random });
    }

    /// Has an emitter add `count` particles, or one burst, at its next update.
    pub fn surge(&mut self, id: Id, count: Option<usize>) {
        let Some(emitter) = self.get_mut::<Emitter>(id) else { return };
        let count = count.unwrap_or_else(|| emitter.pick_count());
        emitter.pending = emitter.pending.saturating_add(count);
        self.mark_moved(id);
    }

    /// Adds particles to an emitter's system now, as if the emitter were at `place`.
    pub(super) fn emit_particles(&mut self, id: Id, count: usize, place: &Affine3A) {
        let Some(emitter) = self.get_mut::<Emitter>(id).filter(|_| count > 0) else { return };
        let Some(system) = emitter.system.get() else { return };
        let (spray, mut random) = (emitter.spray, emitter.random.fork());
        self.add_particles(system, count, || spray.pick(place, &mut random));
    }
}
