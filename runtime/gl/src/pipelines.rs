//! Makes the draw calls.

use std::rc::Rc;

use glam::UVec2;
use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::uniforms::EmptyUniforms;
use glium::{Program, Surface};
use moai_assets::Image;
use moai_render::draw_list::{DrawState, Geometry};
use moai_render::shader::{Preset, Shader};
use moai_render::texture::BoundTexture;
use moai_render::{DrawList, Problem};
use moai_sim::material::StencilMode;

use crate::canvas::Canvas;
use crate::link::link;
use crate::model::ModelPrograms;
use crate::parameters::draw_parameters;
use crate::sprites::SpritePipeline;
use crate::streams::Streams;
use crate::textures::Unit;
use crate::uploader::Uploader;
use crate::{Error, textures};

/// What is being drawn on.
pub(crate) struct Target<'a> {
    pub(crate) canvas: &'a Canvas,
    pub(crate) surface: SimpleFrameBuffer<'a>,
}

pub(crate) struct Pipelines {
    pub(crate) context: Rc<Context>,
    pub(crate) streams: Streams,
    pub(crate) uploader: Uploader,
    pub(crate) sprites: SpritePipeline,
    pub(crate) models: ModelPrograms,
    shapes: Program,
    /// Each of these takes the place of a game's shader that is missing or faulty.
    pub(crate) sprite_shader: Shader,
    pub(crate) line_shader: Shader,
    pub(crate) mesh_shader: Shader,
    white: glium::Texture2d,
}

impl Pipelines {
    pub(crate) fn new(context: &Rc<Context>, uploader: Uploader) -> Result<Self, Error> {
        Ok(Self {
            context: Rc::clone(context),
            streams: Streams::new(&uploader)?,
            uploader,
            sprites: SpritePipeline::new(context)?,
            models: ModelPrograms::default(),
            shapes: link(context, include_str!("shaders/shapes.vert"), include_str!("shaders/shapes.frag"))?,
            sprite_shader: Preset::Sprite.into(),
            line_shader: Preset::Line.into(),
            mesh_shader: Preset::Mesh.into(),
            white: textures::create(context, &Image::from_pixels(UVec2::ONE, vec![[u8::MAX; 4]]), false)?,
        })
    }

    pub(crate) fn draw(
        &self,
        target: &mut Target,
        list: &DrawList,
        state: &DrawState,
        geometry: &Geometry,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Error> {
        let Some(parameters) = draw_parameters(state, target.canvas) else { return Ok(()) };
        match geometry {
            Geometry::Shaded(draw) => {
                self.draw_shaded(target, (state, &list.mesh_instances), draw, parameters, problems)
            }
            Geometry::Sprites(sprites) => {
                let bound = std::iter::once(state.texture.as_ref()).chain(sprites.more_textures.iter().map(Some));
                let units = bound.map(|bound| self.unit(bound, problems)).collect::<Result<Vec<_>, _>>()?;
                let program = self.sprites.built_in(&units, state.material.stencil.mode == StencilMode::Write)?;
                self.draw_sprites((target, &parameters), program, sprites, sprites.to_clip)
            }
            Geometry::Model(draw) => self.draw_model((target, &parameters), draw, problems),
            Geometry::Shapes(run) => {
                let (vertices, indices) = (&self.streams.frame().vertices, self.streams.frame().triangles(run)?);
                Ok(target.surface.draw(vertices, indices, &self.shapes, &EmptyUniforms, &parameters)?)
            }
        }
    }

    /// Uploads a texture if need be. One that is missing, or that the GPU has refused, is plain white.
    pub(crate) fn unit<'a>(
        &'a self,
        bound: Option<&'a BoundTexture>,
        problems: &mut Vec<Problem>,
    ) -> Result<Unit<'a>, Error> {
        let texture =
            bound.map(|bound| textures::resident(&self.uploader, &bound.upload, problems)).transpose()?.flatten();
        Ok(Unit::new(texture.zip(bound.map(|bound| bound.sampler)), &self.white))
    }
}
