//! Pictures that the host lays over the window. They never touch the game's canvas, so no grab or screenshot has them.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use glium::backend::Context;
use glium::uniforms::{MagnifySamplerFilter, MinifySamplerFilter};
use glium::vertex::EmptyVertexAttributes;
use glium::{
    Blend, BlendingFunction, DrawParameters, Frame, LinearBlendingFactor, Program, Surface, Texture2d, uniform,
};
use moai_assets::Image;

use crate::convert::QUAD;
use crate::link::link;
use crate::{Error, textures};

pub struct Panel {
    texture: Texture2d,
    /// In the window's pixels, from the upper left.
    corner: UVec2,
}

impl Panel {
    pub(crate) fn new(context: &Rc<Context>, picture: &Image, corner: UVec2) -> Result<Self, Error> {
        Ok(Self { texture: textures::create(context, picture, false)?, corner })
    }

    pub(crate) fn program(context: &Rc<Context>) -> Result<Program, Error> {
        let (vertex, fragment) = (include_str!("shaders/panel.vert"), include_str!("shaders/panel.frag"));
        Ok(link(context, vertex, fragment)?)
    }

    pub(crate) fn draw(&self, frame: &mut Frame, program: &Program) -> Result<(), Error> {
        let window = UVec2::from(frame.get_dimensions()).as_vec2();
        let to_clip = |pixel: UVec2| (pixel.as_vec2() / window * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let (first, last) = (to_clip(self.corner), to_clip(self.corner + UVec2::from(self.texture.dimensions())));
        let picture = self.texture.sampled();
        let picture = picture.minify_filter(MinifySamplerFilter::Nearest).magnify_filter(MagnifySamplerFilter::Nearest);
        let over = BlendingFunction::Addition {
            source: LinearBlendingFactor::One,
            destination: LinearBlendingFactor::OneMinusSourceAlpha,
        };
        let parameters =
            DrawParameters { blend: Blend { color: over, alpha: over, ..Blend::default() }, ..Default::default() };
        let uniforms = uniform! { picture: picture, edges: [first.x, first.y, last.x, last.y] };
        Ok(frame.draw(EmptyVertexAttributes { len: 4 }, QUAD, program, &uniforms, &parameters)?)
    }
}
