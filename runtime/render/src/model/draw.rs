//! Puts a layer's models, and their shadow map, in the draw list.

use std::rc::Rc;

use glam::{Mat4, UVec2, Vec4};
use moai_model::data::Opacity;
use moai_model::scene::{Asset, MeshNode};
use moai_sim::geometry::{Bounds, Rect};
use moai_sim::material::{Cull, DepthTest, Material, Stencil};
use moai_sim::scene::Layer;
use moai_sim::{Id, World};

use super::lighting::{Lighting, Shadow};
use super::pieces::{Collector, Piece};
use super::shadow::{self, Fit, MAP_SIDE};
use super::{ModelDraw, ModelGraphics, PrimitiveSource};
use crate::draw_list::{Command, DrawState, Geometry};
use crate::texture::ColorFormat;
use crate::{Graphics, RenderHost, Texture};

/// In a frame. Each takes 32 MiB.
const MAX_SHADOW_MAPS: usize = 4;

/// What the renderer keeps for models.
#[derive(Default)]
pub(crate) struct Models {
    /// For each open layer that has drawn its opaque pieces, those that are left for its end.
    unfinished: Vec<Unfinished>,
    shadow_maps: Vec<Texture>,
    shadow_maps_used: usize,
}

struct Unfinished {
    layer: Id,
    translucent: Vec<Piece>,
    lighting: Rc<Lighting>,
}

impl Models {
    pub(crate) fn begin_frame(&mut self) {
        self.unfinished.clear();
        self.shadow_maps.truncate(std::mem::take(&mut self.shadow_maps_used));
    }
}

/// What pieces are drawn on.
struct Destination {
    world_to_clip: Mat4,
    scissor: Rect,
    stencil: Stencil,
    /// `None` for a shadow map.
    lighting: Option<Rc<Lighting>>,
}

/// Draws the opaque pieces of the innermost open layer, unless that has been done.
pub(super) fn draw_opaque(host: &mut dyn RenderHost) {
    let (world, graphics) = host.scene();
    let Some(&layer) = graphics.open_layers.last() else { return };
    if graphics.models.unfinished.last().is_some_and(|last| last.layer == layer) {
        return;
    }
    let partition = world.get::<Layer>(layer).and_then(|layer| layer.partition.get());
    let Some(partition) = partition.filter(|&id| world.partitions.get(id).is_some()) else { return };
    let pass = *graphics.painter.pass();
    let (mut shown, mut receivers) = (Vec::new(), Bounds::EMPTY);
    world.partitions[partition].search(&pass.view.bounds(), |found, bounds| {
        let id = found.prop;
        if world.get::<MeshNode>(id).is_some() && world.props[id].is_drawn() && pass.view.may_show(bounds) {
            shown.push((found.position, id));
            receivers = receivers.union(*bounds);
        }
    });
    // The order of a search depends on which props have moved, and would decide between faces that coincide.
    shown.sort_unstable();

    let mut collector = Collector::new(world, pass);
    let pieces = collector.collect(shown.into_iter().map(|(_, id)| id), graphics.painter.model_texels());
    let (translucent, mut opaque): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|piece| piece.is_translucent);
    let (mut lighting, sun) = Lighting::of(world, partition, &pass.view);
    let fit = sun.and_then(|sun| shadow::fit(world, partition, &pass.view, &sun, receivers));
    let lacks_shadow_map = fit.is_some() && graphics.models.shadow_maps_used == MAX_SHADOW_MAPS;
    lighting.shadow =
        fit.filter(|_| !lacks_shadow_map).and_then(|fit| graphics.draw_shadow(world, fit, &mut collector));

    let lighting = Rc::new(lighting);
    opaque.sort_by_key(|piece| piece.key);
    graphics.painter.clear_depth_once();
    graphics.draw_in_layer(world, &opaque, Rc::clone(&lighting));
    graphics.models.unfinished.push(Unfinished { layer, translucent, lighting });
    if collector.has_dropped_pieces {
        host.complain_once("some models are not drawn: the frame has too many meshes, joints and morph weights".into());
    }
    if lacks_shadow_map {
        host.complain_once(format!("some shadows are not drawn: a frame has at most {MAX_SHADOW_MAPS} shadow maps"));
    }
}

/// Draws the translucent pieces of a layer, from the back to the front.
pub(crate) fn finish_layer(world: &World, graphics: &mut Graphics, layer: Id) {
    if let Some(mut last) = graphics.models.unfinished.pop_if(|last| last.layer == layer) {
        last.translucent.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        graphics.draw_in_layer(world, &last.translucent, last.lighting);
    }
}

impl Graphics {
    fn draw_in_layer(&mut self, world: &World, pieces: &[Piece], lighting: Rc<Lighting>) {
        let pass = self.painter.pass();
        let (world_to_clip, scissor, stencil) = (pass.world_to_canvas_clip, pass.view.rect, pass.stencil);
        let destination = Destination { world_to_clip, scissor, stencil, lighting: Some(lighting) };
        for command in self.commands_for(world, pieces, &destination) {
            self.painter.command(command);
        }
    }

    fn draw_shadow(&mut self, world: &World, fit: Fit, collector: &mut Collector) -> Option<Shadow> {
        let Models { shadow_maps, shadow_maps_used, .. } = &mut self.models;
        if *shadow_maps_used == shadow_maps.len() {
            let mut map = Texture::default();
            map.make_target(UVec2::splat(MAP_SIDE), ColorFormat::Rgba8, true);
            shadow_maps.push(map);
        }
        let map = shadow_maps[*shadow_maps_used].bind_alone(self.frame)?;
        *shadow_maps_used += 1;

        let Fit { world_to_clip, texel_size, casters } = fit;
        let mut pieces = collector.collect(casters, self.painter.model_texels());
        pieces.retain(|piece| !piece.is_translucent);
        pieces.sort_by_key(|piece| piece.key);
        let rect = Rect::new(0.0, 0.0, MAP_SIDE as f32, MAP_SIDE as f32);
        let mut commands = vec![
            Command::Target { texture: Some(Rc::clone(&map.upload)), samples: 1 },
            Command::Clear { rect, color: Some(Vec4::ONE), depth: true },
        ];
        let destination = Destination { world_to_clip, scissor: rect, stencil: Stencil::OFF, lighting: None };
        commands.extend(self.commands_for(world, &pieces, &destination));
        self.painter.insert_before_target(commands);
        Some(Shadow { map, world_to_clip, texel_size })
    }

    /// Returns a draw call for each run of pieces that are alike.
    fn commands_for(&mut self, world: &World, pieces: &[Piece], destination: &Destination) -> Vec<Command> {
        let runs = pieces.chunk_by(|a, b| a.key == b.key);
        runs.filter_map(|run| self.command_for(world, run, destination)).collect()
    }

    fn command_for(&mut self, world: &World, run: &[Piece], destination: &Destination) -> Option<Command> {
        let Piece { key, is_translucent, .. } = run[0];
        let (model, graphics) = (&world.get::<Asset>(key.asset)?.model, world.get::<ModelGraphics>(key.asset)?);
        // A script that runs while the layer is drawn may have changed the levels.
        let primitive = Some(&model.primitives[key.primitive]).filter(|it| key.level < it.levels.len())?;
        let material = model.materials[primitive.material];
        let source = || Some(PrimitiveSource { model: Rc::clone(model), primitive: key.primitive });
        // The usual projection turns a right-handed space into a left-handed one. A viewport with y down does not.
        let is_mirrored = key.is_mirrored != (destination.world_to_clip.determinant() > 0.0);
        let cull = match (material.is_double_sided || destination.lighting.is_none(), is_mirrored) {
            (true, _) => Cull::None,
            (false, true) => Cull::Front,
            (false, false) => Cull::Back,
        };
        let draw = ModelDraw {
            primitive: graphics.primitives[key.primitive].bind(source)?,
            level: key.level,
            first_texel: self.painter.model_texels().len(),
            count: run.len(),
            is_skinned: key.is_skinned,
            is_mirrored,
            material,
            textures: material.maps.map(|map| graphics.textures[map?.picture].bind_alone(self.frame)),
            is_color_premultiplied: material.maps[0].is_some_and(|map| model.pictures[map.picture].is_premultiplied),
            world_to_clip: destination.world_to_clip,
            lighting: destination.lighting.clone(),
        };
        self.painter.model_texels().extend(run.iter().flat_map(|piece| piece.texels));
        let material = Material {
            cull,
            depth_test: DepthTest::LessOrEqual,
            // A prop that only fades still hides its own far side.
            writes_depth: !is_translucent || material.opacity != Opacity::Blend,
            stencil: destination.stencil,
            ..Material::DEFAULT
        };
        let state = DrawState { texture: None, shading: None, material, scissor: destination.scissor };
        Some(Command::Draw(state, Geometry::Model(Box::new(draw))))
    }
}
