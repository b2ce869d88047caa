//! What `moai.lod` needs from Rust. It has checked the arguments.

use moai_model::MAX_LEVELS;
use moai_model::levels::Request;
use moai_model::scene::{Asset, Instance};
use moai_render::mesh::{IndexBuffer, Level, Mesh};
use moai_render::model::{ModelGraphics, level_of};

use crate::bind::prelude::*;
use crate::classes::decks::mesh::MOAIMesh;
use crate::classes::graphics::index_buffer::MOAIIndexBuffer;
use crate::classes::models::loading::ModelFile;

/// Levels of detail, for `moai.lod`.
#[class(hidden, singleton)]
impl LodNative {
    /// Whether a value is an instance of MOAIMesh, MOAIModel, MOAIProp or MOAILayer, whatever interface it has been
    /// given.
    fn isA(cx: &mut Cx, value: Local, class: String) -> bool {
        cx.id(value).is_some_and(|id| match class.as_str() {
            "MOAIMesh" => cx.world.get::<Mesh>(id).is_some(),
            "MOAIModel" => cx.world.get::<Asset>(id).is_some(),
            "MOAILayer" => cx.world.get::<Layer>(id).is_some(),
            _ => cx.world.get::<Prop>(id).is_some(),
        })
    }

    /// How many triangles a mesh draws.
    fn triangleCount(world: &mut World, mesh: Obj<Mesh>) -> usize {
        world[mesh].triangle_count(world)
    }

    /// How many triangles an instance of a model draws at full detail.
    fn modelTriangleCount(this: &Asset) -> usize {
        this.model.triangle_count()
    }

    /// Sets a model's levels from two lists of the same length.
    fn setModelLevels(cx: &mut Cx, model: Obj<Asset>, ratios: Table, coverages: Table) -> Fallible {
        let request = |cx: &mut Cx, number| {
            Some(Request { coverage: number_at(cx, coverages.0, number)?, ratio: number_at(cx, ratios.0, number)? })
        };
        let levels: Vec<_> = (1..=cx.length(ratios.0)).filter_map(|number| request(cx, number)).collect();
        if levels.len() > MAX_LEVELS {
            return Err(Fault::Error(format!("a model has at most {MAX_LEVELS} levels")));
        }
        cx.world.get(model.id).into_iter().for_each(ModelGraphics::evict_primitives);
        Rc::make_mut(&mut cx[model].model).set_levels(&levels).map_err(Fault::Error)?;
        cx.world.get_or_add::<ModelFile>(model.id).levels = Some(levels);
        Ok(())
    }

    /// A new mesh with fewer triangles.
    fn simplify(cx: &mut Cx, original: Obj<Mesh>, ratio: f32) -> Fallible<New<MOAIMesh>> {
        let indices = cx[original].simplified(&cx.world, ratio);
        let indices = indices.map_err(|cause| Fault::Error(format!("cannot simplify: {cause}")))?;
        let (buffer, mesh) = (create::<MOAIIndexBuffer>(cx), create::<MOAIMesh>(cx));
        let world = &mut cx.world;
        world.add(buffer.id, IndexBuffer::new(indices));
        world.set_held(mesh.id, Some(buffer.id), |mesh: &mut Mesh| &mut mesh.indices);
        Mesh::set_vertices(world, mesh.id, world[original].vertices());
        Mesh::set_original(world, mesh.id, original.id);
        if let Some([texture, shader]) =
            world.get(original.id).map(|deck: &Deck| [deck.texture.get(), deck.shader.get()])
        {
            world.set_held(mesh.id, texture, |deck: &mut Deck| &mut deck.texture);
            world.set_held(mesh.id, shader, |deck: &mut Deck| &mut deck.shader);
        }
        Ok(mesh)
    }

    /// Sets a mesh's levels from two lists of the same length.
    fn setLevels(cx: &mut Cx, mesh: Obj<Mesh>, meshes: Table, coverages: Table) {
        let levels = (1..=cx.length(meshes.0)).filter_map(|number| {
            cx.scope(|cx| {
                let (mesh, coverage) = (cx.get(meshes.0, number), cx.get(coverages.0, number));
                Some(Level { mesh: cx.id(mesh)?, coverage: cx.number(coverage)? as f32 })
            })
        });
        let levels = levels.collect();
        Mesh::set_levels(&mut cx.world, mesh.id, levels);
    }

    /// The level that a layer would draw a prop with, and the prop's coverage.
    fn levelOf(cx: &mut Cx, prop: Obj<Prop>, layer: Obj<Layer>) -> Fallible<(usize, f32)> {
        let (world, fault) = (&cx.world, |text: &str| Fault::Error(text.into()));
        let view = world.view(layer.id).ok_or_else(|| fault("the layer has no viewport"))?;
        let nodes = world.get::<Instance>(prop.id).map_or(std::slice::from_ref(&prop.id), |it| &it.nodes[..]);
        if let Some(largest) =
            nodes.iter().filter_map(|&id| level_of(world, id, &view)).max_by(|a, b| a.1.total_cmp(&b.1))
        {
            return Ok(largest);
        }
        let mesh = world[prop].deck().and_then(|deck| world.get::<Mesh>(deck));
        let mesh = mesh.ok_or_else(|| fault("the prop's deck is not a MOAIMesh"))?;
        let coverage = mesh.coverage(world, &view, &world.transforms[prop.id].world);
        Ok((mesh.level_at(world, coverage), coverage))
    }
}
