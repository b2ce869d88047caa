//! Lights are props with no bounds, so nothing picks or draws them. Each partition has a list of its own.

use glam::Vec3;
use moai_sim::graph::attr::group;
use moai_sim::graph::{Attr, NodePart, Value};
use moai_sim::scene::Color;
use moai_sim::{Host, Id, IdSet, Part, World};

use crate::data::{Light, LightKind};

pub const ATTR_INTENSITY: Attr = Attr::new(group::FIRST_FREE, 0);

/// The lights that have been in a partition. Those that have left are dropped whenever the list has doubled.
#[derive(Default)]
struct KnownLights {
    ids: IdSet,
    kept: usize,
}

impl Part for KnownLights {}

impl Part for Light {}

impl NodePart for Light {
    fn attr(&self, attr: Attr) -> Option<Value> {
        (attr == ATTR_INTENSITY).then_some(Value::Number(self.intensity))
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (ATTR_INTENSITY, Value::Number(intensity)) = (attr, value) {
            self.intensity = intensity;
        }
    }

    fn update(host: &mut dyn Host, id: Id) {
        let world = host.world();
        let Some(partition) = world.props.get(id).and_then(|prop| prop.partition()) else { return };
        let known = world.get_or_add::<KnownLights>(partition);
        if known.ids.insert(id) && known.ids.len() > 2 * known.kept {
            let ids: IdSet = lights_in(world, partition).map(|(id, _)| id).collect();
            world.add(partition, KnownLights { kept: ids.len(), ids });
        }
    }
}

/// Returns the lights of a partition, hidden ones included.
pub fn lights_in(world: &World, partition: Id) -> impl Iterator<Item = (Id, &Light)> {
    let known = world.get::<KnownLights>(partition).into_iter().flat_map(|known| &known.ids);
    let members = known.filter(move |&&id| world.props.get(id).is_some_and(|it| it.partition() == Some(partition)));
    members.filter_map(move |&id| Some((id, world.get(id)?)))
}

impl Light {
    /// Returns a light with the usual settings of its kind. With these, a sun makes a white surface that faces it about
    /// white, and so does a point or a spot from two units away.
    pub fn new(kind: LightKind) -> Self {
        let (intensity, range) = match kind {
            LightKind::Sun => (3.0, 50.0),
            LightKind::Point | LightKind::Spot => (12.0, f32::INFINITY),
            LightKind::Ambient => (0.5, f32::INFINITY),
        };
        Self { kind, intensity, range, cone: [0.0, std::f32::consts::FRAC_PI_4], casts_shadows: false }
    }

    pub fn add_to(self, world: &mut World, id: Id, color: Vec3) {
        world.add_prop(id);
        world.add(id, Color { own: color.extend(1.0), combined: color.extend(1.0) });
        world.add_node_part(id, self);
    }
}
