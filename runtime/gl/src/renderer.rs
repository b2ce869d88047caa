use std::rc::Rc;

use glam::UVec2;
use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::program::ProgramCreationInput;
use glium::uniforms::{MagnifySamplerFilter, Sampler};
use glium::vertex::EmptyVertexAttributes;
use glium::{BlitTarget, Program, Surface, Texture2d, uniform};
use moai_assets::Image;
use moai_render::draw_list::{Command, DrawState, Geometry, QUAD_INDICES};
use moai_render::{Backend, DrawList};

use crate::canvas::Canvas;
use crate::parameters::draw_parameters;
use crate::streams::Streams;
use crate::{Error, textures};

pub struct Renderer {
    context: Rc<Context>,
    sprite_program: Program,
    triangle_program: Program,
    white: Texture2d,
    streams: Streams,
    canvas: Option<Canvas>,
    /// The pixels to draw the canvas with, if not one for each window unit.
    pub resolution: Option<UVec2>,
}

impl Renderer {
    pub fn new(context: Rc<Context>) -> Result<Self, Error> {
        let program = |vertex_shader| {
            let source = ProgramCreationInput::SourceCode {
                vertex_shader,
                fragment_shader: include_str!("shaders/textured.frag"),
                tessellation_control_shader: None,
                tessellation_evaluation_shader: None,
                geometry_shader: None,
                transform_feedback_varyings: None,
                // Moai blends stored values, with no conversion to linear light.
                outputs_srgb: true,
                uses_point_size: false,
            };
            Program::new(&context, source)
        };
        Ok(Self {
            sprite_program: program(include_str!("shaders/sprites.vert"))?,
            triangle_program: program(include_str!("shaders/triangles.vert"))?,
            white: textures::create(&context, &Image::from_pixels(UVec2::ONE, vec![[u8::MAX; 4]]), false)?,
            streams: Streams::new(&context)?,
            canvas: None,
            resolution: None,
            context,
        })
    }

    /// The last frame, if one has been drawn.
    pub fn picture(&self) -> Result<Option<Image>, Error> {
        self.canvas.as_ref().map(Canvas::read).transpose()
    }

    /// Shows the last frame in the middle of a window, between black bars if it is smaller.
    pub fn present(&self) -> Result<(), Error> {
        let window = UVec2::from(self.context.get_framebuffer_dimensions());
        let mut frame = glium::Frame::new(Rc::clone(&self.context), window.into());
        if self.canvas.as_ref().is_none_or(|canvas| canvas.pixels() != window) {
            frame.clear_color(0.0, 0.0, 0.0, 1.0);
        }
        if let Some(canvas) = &self.canvas {
            let (corner, size) = (window.saturating_sub(canvas.pixels()) / 2, canvas.pixels().as_ivec2());
            let target = BlitTarget { left: corner.x, bottom: corner.y, width: size.x, height: size.y };
            canvas.color.as_surface().blit_whole_color_to(&frame, &target, MagnifySamplerFilter::Nearest);
        }
        Ok(frame.finish()?)
    }

    fn run(&mut self, list: &DrawList) -> Result<Vec<Image>, Error> {
        let units = list.canvas.max(UVec2::ONE);
        let pixels = self.resolution.unwrap_or(units).max(UVec2::ONE);
        let canvas = match self.canvas.take() {
            Some(canvas) if canvas.pixels() == pixels && canvas.units == units => canvas,
            _ => Canvas::new(&self.context, units, pixels)?,
        };
        let grabs = self.streams.upload(&self.context, list).and_then(|()| self.run_commands(list, &canvas));
        self.canvas = Some(canvas);
        grabs
    }

    fn run_commands(&self, list: &DrawList, canvas: &Canvas) -> Result<Vec<Image>, Error> {
        let mut surface = canvas.surface(&self.context)?;
        let mut grabs = Vec::new();
        for command in &list.commands {
            match command {
                Command::Clear { rect, color, depth } => {
                    surface.clear(
                        Some(&canvas.to_pixels(*rect)),
                        color.map(Into::into),
                        true,
                        depth.then_some(1.0),
                        None,
                    );
                }
                Command::Draw(state, geometry) => self.draw_batch(&mut surface, canvas, state, geometry)?,
                Command::Grab => grabs.push(canvas.read()?),
            }
        }
        Ok(grabs)
    }

    fn draw_batch(
        &self,
        surface: &mut SimpleFrameBuffer,
        canvas: &Canvas,
        state: &DrawState,
        geometry: &Geometry,
    ) -> Result<(), Error> {
        let Some(parameters) = draw_parameters(&state.material, canvas.to_pixels(state.scissor)) else { return Ok(()) };
        let (texture, sampler) = match state.texture.as_ref().filter(|_| !matches!(geometry, Geometry::Shapes(_))) {
            Some(bound) => (textures::resident(&self.context, &bound.upload)?, bound.sampler),
            None => (None, Default::default()),
        };
        let picture = Sampler(texture.unwrap_or(&self.white), textures::sampler_behavior(sampler));
        let streams = &self.streams;
        match geometry {
            Geometry::Sprites { run, world_to_clip } => {
                let indices =
                    streams.quad_indices.slice(0..run.len() * QUAD_INDICES.len()).ok_or("too many sprites")?;
                let uniforms = uniform! {
                    picture: picture,
                    sprites: streams.sprites(),
                    shapes: streams.shapes(),
                    first_sprite: run.start as i32,
                    world_to_clip: world_to_clip.to_cols_array_2d(),
                };
                let vertices = EmptyVertexAttributes { len: 4 * run.len() };
                surface.draw(vertices, indices, &self.sprite_program, &uniforms, &parameters)?;
            }
            Geometry::Triangles(run) | Geometry::Shapes(run) => {
                let indices =
                    streams.indices.slice(run.start as usize..run.end as usize).ok_or("too many triangles")?;
                let uniforms = uniform! { picture: picture };
                surface.draw(&streams.vertices, indices, &self.triangle_program, &uniforms, &parameters)?;
            }
        }
        Ok(())
    }
}

impl Backend for Renderer {
    fn draw(&mut self, list: &DrawList) -> Result<Vec<Image>, String> {
        self.run(list).map_err(|error| error.to_string())
    }
}
