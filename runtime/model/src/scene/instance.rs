//! One copy of a model, and the objects that are its nodes.

use std::rc::Rc;

use glam::Vec3;
use moai_sim::geometry::Bounds;
use moai_sim::graph::{self, NodePart, attr};
use moai_sim::scene::{Color, Transform};
use moai_sim::{Host, Id, Part, World};

use super::pose::{self, place};
use super::{Asset, MeshNode, Playback};
use crate::data::{Content, Light, Model, Node};

pub struct Instance {
    pub asset: Id,
    /// One for each of the model's nodes.
    pub nodes: Vec<Id>,
    /// One for each clip that has ever been played.
    pub playbacks: Vec<Id>,
    pub casts_shadows: bool,
}

impl Part for Instance {
    /// A clip that loops would otherwise stay in the action tree for ever.
    fn dispose(self, world: &mut World, _: Id) {
        self.playbacks.into_iter().for_each(|playback| Playback::abandon(world, playback));
    }
}

impl NodePart for Instance {
    fn update(host: &mut dyn Host, id: Id) {
        pose::apply_playbacks(host.world(), id);
    }
}

impl Instance {
    /// Makes `id` an instance of an asset. `nodes` are objects with no parts, one for each of the model's nodes.
    pub fn add_to(world: &mut World, id: Id, asset: Id, nodes: Vec<Id>) {
        world.add_prop(id);
        world.props[id].options_mut().content_bounds = Some(|world, id| {
            let asset = world.get::<Self>(id).and_then(|instance| world.get::<Asset>(instance.asset));
            asset.map_or(Bounds::EMPTY, |asset| asset.rest_bounds)
        });
        world.add_node_part(id, Self { asset, nodes: nodes.clone(), playbacks: Vec::new(), casts_shadows: true });
        world.retain(id, nodes.iter().copied().chain([asset]));
        world.mark(id);
        let Some(model) = Self::model(world, id).cloned() else { return };

        // For each node, the nearest mesh at or above it. Colour and visibility pass over the nodes that have none.
        let mut nearest_mesh: Vec<Id> = Vec::with_capacity(nodes.len());
        for (index, (node, &own)) in model.nodes.iter().zip(&nodes).enumerate() {
            let above = node.parent.map_or(id, |parent| nearest_mesh[parent]);
            nearest_mesh.push(if matches!(node.content, Content::Mesh { .. }) { own } else { above });
            match &node.content {
                Content::Nothing => {
                    world.add(own, Transform::default());
                    world.add(own, graph::Node);
                }
                Content::Mesh { skin, weights, .. } => {
                    MeshNode { instance: id, node: index, weights: weights.clone() }.add_to(world, own, skin.is_some());
                    world.link_attr(own, attr::INHERIT_COLOR, above, attr::COLOR_TRAIT);
                }
                Content::Light { light, color } => light.add_to(world, own, Vec3::from(*color)),
            }
            if !matches!(node.content, Content::Nothing) {
                world.link_attr(own, attr::INHERIT_VISIBLE, above, attr::VISIBLE);
                world.link_attr(own, attr::PARTITION, id, attr::PARTITION);
            }
            let parent = node.parent.map_or(id, |parent| nodes[parent]);
            world.link_attr(own, attr::INHERIT_TRANSFORM, parent, attr::TRANSFORM_TRAIT);
            place(world, own, &node.rest);
            world.mark(own);
        }
        for (node, &own) in model.nodes.iter().zip(&nodes) {
            if let Content::Mesh { skin: Some(skin), .. } = node.content {
                model.skins[skin].joints.iter().for_each(|joint| world.link_node(own, nodes[joint.node]));
            }
        }
    }

    pub fn model(world: &World, id: Id) -> Option<&Rc<Model>> {
        Some(&world.get::<Asset>(world.get::<Self>(id)?.asset)?.model)
    }

    /// Returns the action of one of the instance's clips, if that has ever been played.
    pub fn playback(&self, world: &World, clip: usize) -> Option<Id> {
        self.playbacks.iter().copied().find(|&id| world.get::<Playback>(id).is_some_and(|it| it.clip == clip))
    }
}

impl Asset {
    /// Whether the asset's instances can show another model with the objects that they have.
    pub fn can_become(&self, new: &Model) -> bool {
        let old = &*self.model;
        let joints = |model: &Model, skin: Option<usize>| {
            skin.map(|skin| model.skins[skin].joints.iter().map(|joint| joint.node).collect::<Vec<_>>())
        };
        let is_alike = |(a, b): (&Node, &Node)| {
            (&a.name, a.parent) == (&b.name, b.parent)
                && match (&a.content, &b.content) {
                    (Content::Nothing, Content::Nothing) | (Content::Light { .. }, Content::Light { .. }) => true,
                    (Content::Mesh { mesh, skin, .. }, Content::Mesh { mesh: new_mesh, skin: new_skin, .. }) => {
                        old.meshes[*mesh].targets == new.meshes[*new_mesh].targets
                            && joints(old, *skin) == joints(new, *new_skin)
                    }
                    _ => false,
                }
        };
        old.nodes.len() == new.nodes.len()
            && old.nodes.iter().zip(&new.nodes).all(is_alike)
            && old.clips.len() <= new.clips.len()
            && old.clips.iter().zip(&new.clips).all(|(a, b)| a.name == b.name)
    }

    /// Gives an asset a model that it [can become](Self::can_become). What a script has set on a node stays, unless the
    /// file's own value for that node has changed.
    pub fn replace(world: &mut World, id: Id, model: Model) {
        let Some(asset) = world.get_mut::<Self>(id) else { return };
        let old = std::mem::replace(asset, model.into()).model;
        let new = Rc::clone(&asset.model);
        let instances = world.ids().filter_map(|it| Some((it, world.get::<Instance>(it).filter(|it| it.asset == id)?)));
        let instances: Vec<_> = instances.map(|(id, it)| (id, it.nodes.clone(), it.playbacks.clone())).collect();
        for (instance, nodes, playbacks) in instances {
            for ((before, after), own) in old.nodes.iter().zip(&new.nodes).zip(nodes) {
                follow_node(world, own, before, after);
            }
            playbacks.into_iter().for_each(|playback| Playback::follow(world, playback, &old, &new));
            world.mark(instance);
        }
    }
}

fn follow_node(world: &mut World, id: Id, old: &Node, new: &Node) {
    if old.rest != new.rest {
        place(world, id, &new.rest);
    }
    match (&old.content, &new.content) {
        (Content::Mesh { weights: before, .. }, Content::Mesh { weights, .. }) if before != weights => {
            world.get_mut::<MeshNode>(id).into_iter().for_each(|mesh| mesh.weights.clone_from(weights));
        }
        (Content::Light { light: before, color: tint }, Content::Light { light, color })
            if (before, tint) != (light, color) =>
        {
            world.get_mut::<Light>(id).into_iter().for_each(|own| *own = *light);
            world.get_mut::<Color>(id).into_iter().for_each(|own| own.own = Vec3::from(*color).extend(1.0));
        }
        _ => {}
    }
    world.mark(id);
}
