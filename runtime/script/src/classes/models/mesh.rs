use moai_model::scene::{Instance, MeshNode, MeshView};
use moai_sim::graph::Value;

use super::choice::NameOrNumber;
use crate::classes::prelude::*;
use crate::classes::scene::prop::MOAIProp;

fn weight_attr(world: &World, mesh: Id, target: &NameOrNumber) -> Fallible<Attr> {
    let names = MeshView::of(world, mesh).into_iter().flat_map(|view| &view.mesh.targets);
    target.among(&names.map(String::as_str).collect::<Vec<_>>(), "morph target").map(MeshNode::weight_attr)
}

/// A node of a model that has a mesh. It is in its instance's layer. It is drawn with its transform, colour and
/// visibility, and its materials take the place of a prop's other settings.
#[class(extends(MOAIProp), part = MeshNode)]
impl MOAIModelMesh {
    /// Returns the instance that it belongs to.
    #[returns(instance)]
    fn getInstance(world: &mut World, this: Obj<MeshNode>) -> Option<Obj<Instance>> {
        Obj::of(world, world[this].instance)
    }

    /// Sets the weight of a morph target.
    fn setWeight(world: &mut World, this: Obj<MeshNode>, target: NameOrNumber, weight: f32) -> Fallible {
        let attr = weight_attr(world, this.id, &target)?;
        world.set_attr(this.id, attr, Value::Number(weight));
        Ok(())
    }

    /// Returns the weight of a morph target.
    #[returns(weight)]
    fn getWeight(world: &mut World, this: Obj<MeshNode>, target: NameOrNumber) -> Fallible<f32> {
        Ok(world.number_attr(this.id, weight_attr(world, this.id, &target)?).unwrap_or(0.0))
    }

    /// Returns the attribute that is a morph target's weight, for eases and links.
    #[returns(attr)]
    fn getWeightAttr(world: &mut World, this: Obj<MeshNode>, target: NameOrNumber) -> Fallible<Attr> {
        weight_attr(world, this.id, &target)
    }
}
