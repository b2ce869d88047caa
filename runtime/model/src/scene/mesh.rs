//! The props that show a model's meshes.

use glam::Affine3A;
use moai_sim::geometry::Bounds;
use moai_sim::graph::attr::group;
use moai_sim::graph::{Attr, NodePart, Value};
use moai_sim::{Id, Part, World};

use super::{Asset, Instance};
use crate::data::{Content, Joint, Mesh, Model};

/// Its morph weights are its numbered attributes, from 1.
pub struct MeshNode {
    pub instance: Id,
    /// Its position among the model's nodes.
    pub node: usize,
    pub weights: Vec<f32>,
}

impl Part for MeshNode {}

fn target_of(attr: Attr) -> Option<usize> {
    attr.index().checked_sub(1).filter(|_| attr.group() == group::NUMBERED)
}

impl NodePart for MeshNode {
    fn attr(&self, attr: Attr) -> Option<Value> {
        self.weights.get(target_of(attr)?).copied().map(Value::Number)
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        if let (Some(weight), Value::Number(number)) = (target_of(attr).and_then(|it| self.weights.get_mut(it)), value)
        {
            *weight = number;
        }
    }
}

impl MeshNode {
    pub(super) fn add_to(self, world: &mut World, id: Id, is_skinned: bool) {
        world.add_prop(id);
        world.props[id].options_mut().content_bounds = Some(bounds);
        world.retain(id, [self.instance]);
        // A node part gets a full update whenever it moves, which a skin needs for its bounds. The others are spared
        // that.
        if is_skinned || !self.weights.is_empty() { world.add_node_part(id, self) } else { world.add(id, self) }
    }

    /// Returns the attribute of a morph target, counted from 0.
    pub fn weight_attr(target: usize) -> Attr {
        Attr::new(group::NUMBERED, target as u16 + 1)
    }
}

fn bounds(world: &World, id: Id) -> Bounds {
    let Some(view) = MeshView::of(world, id) else { return Bounds::EMPTY };
    if view.joints.is_empty() {
        return view.mesh.extent.bounds();
    }
    let to_local = world.transforms[id].world_inverse();
    let bounds = view.mesh.skinned_bounds(|joint| to_local * view.joint_matrix(world, joint));
    // A prop that is scaled to nothing has no space of its own.
    if bounds.is_finite() { bounds } else { Bounds::EMPTY }
}

/// A mesh's prop, with all that it refers to.
pub struct MeshView<'a> {
    pub node: &'a MeshNode,
    pub instance: &'a Instance,
    pub model: &'a std::rc::Rc<Model>,
    pub mesh: &'a Mesh,
    pub skin: Option<usize>,
    /// Empty unless it is skinned.
    pub joints: &'a [Joint],
}

impl<'a> MeshView<'a> {
    pub fn of(world: &'a World, id: Id) -> Option<Self> {
        let node = world.get::<MeshNode>(id)?;
        let instance = world.get::<Instance>(node.instance)?;
        let model = &world.get::<Asset>(instance.asset)?.model;
        let Content::Mesh { mesh, skin, .. } = model.nodes[node.node].content else { return None };
        let joints = skin.map_or(&[][..], |skin| &model.skins[skin].joints);
        Some(Self { node, instance, model, mesh: &model.meshes[mesh], skin, joints })
    }

    /// Returns the matrix that takes a joint's vertices from the mesh's space into the world.
    #[inline]
    pub fn joint_matrix(&self, world: &World, joint: usize) -> Affine3A {
        let Joint { node, inverse_bind } = &self.joints[joint];
        let transform = world.transforms.get(self.instance.nodes[*node]);
        transform.map_or(Affine3A::IDENTITY, |it| it.world) * Affine3A::from_cols_array(inverse_bind)
    }
}
