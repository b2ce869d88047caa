//! Models in a world.
//!
//! An instance is a prop, with a transform or a prop below it for each node. A clip that plays is a timer, which the
//! instance depends on. So in a step the timers advance, the instance writes the blended pose to its nodes, the nodes
//! compute their matrices, and the skinned meshes compute their bounds, all in the node graph's own order.

mod instance;
mod light;
mod mesh;
mod playback;
mod pose;

use std::rc::Rc;

use moai_sim::Part;
use moai_sim::geometry::Bounds;

pub use self::instance::Instance;
pub use self::light::{ATTR_INTENSITY, lights_in};
pub use self::mesh::{MeshNode, MeshView};
pub use self::playback::{ATTR_WEIGHT, Playback};
use crate::data::Model;

/// A model that has been loaded. Its instances share it.
pub struct Asset {
    pub model: Rc<Model>,
    pub rest_bounds: Bounds,
}

impl Part for Asset {}

impl From<Model> for Asset {
    fn from(model: Model) -> Self {
        Self { rest_bounds: model.rest_bounds(), model: Rc::new(model) }
    }
}
