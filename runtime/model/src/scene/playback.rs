//! One clip of one instance. The object is a timer too, which gives the time within the clip.

use moai_sim::action::{self, Action, Kind, Mode, Timer};
use moai_sim::graph::attr::group;
use moai_sim::graph::{Attr, NodePart, Value};
use moai_sim::{Host, Id, Part, World};

use super::Instance;
use crate::data::Model;

pub const ATTR_WEIGHT: Attr = Attr::new(group::FIRST_FREE, 0);

/// An ease adds up its steps, so a fade may end this far from nothing.
const NEGLIGIBLE: f32 = 1e-4;

pub struct Playback {
    pub clip: usize,
    /// Its share in the pose.
    pub weight: f32,
    /// The ease of the weight that was last started for it, and that ease's goal.
    pub fade: Option<(Id, f32)>,
    /// It stops once its weight has fallen to nothing.
    pub is_leaving: bool,
    /// The time and the weight that it has in the nodes' present pose.
    pub(super) applied: (f32, f32),
}

impl Part for Playback {}

impl NodePart for Playback {
    fn attr(&self, attr: Attr) -> Option<Value> {
        (attr == ATTR_WEIGHT).then_some(Value::Number(self.weight))
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (ATTR_WEIGHT, Value::Number(weight)) = (attr, value) {
            self.weight = weight;
        }
    }

    fn update(host: &mut dyn Host, id: Id) {
        if let Some(playback) = host.world().get_mut::<Self>(id).filter(|it| it.is_leaving && it.share() == 0.0) {
            playback.is_leaving = false;
            action::stop(host, id);
        }
    }
}

impl Playback {
    /// Makes `id` the action of an instance's clip. It has no weight yet. The instance keeps it alive, but it does not
    /// keep the instance alive.
    pub fn add_to(world: &mut World, id: Id, instance: Id, clip: usize) {
        let seconds = Instance::model(world, instance).map_or(0.0, |model| model.clips[clip].seconds);
        world.add(id, Timer::with_length(seconds));
        world.add(id, Action::new(Kind::Timer));
        world.add_node_part(id, Self { clip, weight: 0.0, fade: None, is_leaving: false, applied: (0.0, 0.0) });
        world.link_node(instance, id);
        world.retain(instance, [id]);
        world.get_mut::<Instance>(instance).into_iter().for_each(|instance| instance.playbacks.push(id));
    }

    /// Returns the weight as the pose takes it.
    pub fn share(&self) -> f32 {
        if self.weight > NEGLIGIBLE { self.weight.min(1.0 / NEGLIGIBLE) } else { 0.0 }
    }

    /// Lets the timer end in the next step.
    pub(super) fn abandon(world: &mut World, id: Id) {
        if let Some(timer) = world.get_mut::<Timer>(id) {
            timer.set_mode(Mode::Normal);
            timer.end = timer.start;
        }
        world.get_mut::<Action>(id).into_iter().for_each(|action| action.paused = false);
    }

    /// Makes a playback show its clip as a reloaded model has it.
    pub(super) fn follow(world: &mut World, id: Id, old: &Model, new: &Model) {
        let Some(playback) = world.get_mut::<Self>(id) else { return };
        playback.applied.0 = f32::NAN;
        let [before, after] = [old, new].map(|model| model.clips[playback.clip].seconds);
        if let Some(timer) = world.get_mut::<Timer>(id).filter(|timer| timer.end == before) {
            timer.end = after;
        }
    }
}
