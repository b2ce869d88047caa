use moai_model::data::Content;
use moai_model::scene::{Asset, Instance};

use super::instance::MOAIModelInstance;
use super::light::MOAILight;
use super::loading::ModelFile;
use super::mesh::MOAIModelMesh;
use crate::classes::nodes::transform::MOAITransform;
use crate::classes::prelude::*;

/// The data of a glTF or GLB file, which any number of instances share. `moai.model` loads it.
#[class(extends(MOAILuaObject), part = Asset)]
impl MOAIModel {
    /// Returns a new instance, in its rest pose and in no layer.
    #[returns(instance)]
    fn instantiate(cx: &mut Cx, this: Obj<Asset>) -> New<MOAIModelInstance> {
        let (model, mut nodes) = (Rc::clone(&cx[this].model), Vec::new());
        let instance = create_bare::<MOAIModelInstance>(cx);
        // The list keeps the nodes alive until the instance does.
        cx.list_of(&model.nodes, |cx, node| {
            let id = match node.content {
                Content::Nothing => create_bare::<MOAITransform>(cx).id,
                Content::Light { .. } => create_bare::<MOAILight>(cx).id,
                Content::Mesh { .. } => {
                    let id = create_bare::<MOAIModelMesh>(cx).id;
                    cx.world.add(id, moai_render::Content::MODEL_MESH);
                    id
                }
            };
            nodes.push(id);
            cx.push(id)
        });
        Instance::add_to(&mut cx.world, instance.id, this.id, nodes);
        instance
    }

    /// Returns a list of the clips' names, in the order of their numbers. A clip with no name has an empty one.
    #[returns(names)]
    fn getClipNames(cx: &mut Cx, this: Obj<Asset>) -> Table {
        let model = Rc::clone(&cx[this].model);
        Table(cx.list_of(model.clips.iter().map(|clip| clip.name.as_str()), Cx::push))
    }

    /// Returns a list of the nodes' names. A parent comes before its children.
    #[returns(names)]
    fn getNodeNames(cx: &mut Cx, this: Obj<Asset>) -> Table {
        let model = Rc::clone(&cx[this].model);
        Table(cx.list_of(model.nodes.iter().map(|node| node.name.as_str()), Cx::push))
    }

    /// Returns the bounds of the rest pose, if the model has a mesh.
    fn getBounds(world: &mut World, this: Obj<Asset>) -> Option<Bounds> {
        Some(world[this].rest_bounds).filter(Bounds::is_finite)
    }

    /// Returns whether the model was loaded from the cooked form that `package` makes.
    #[returns(cooked)]
    fn isCooked(world: &mut World, this: Obj<Asset>) -> bool {
        world.get::<ModelFile>(this.id).is_some_and(|file| file.is_cooked)
    }
}
