//! The picture that a game draws on. It is never the window itself, so that it keeps its contents between
//! frames, can be read back, and can sit between bars.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use glium::backend::Context;
use glium::framebuffer::{DepthRenderBuffer, SimpleFrameBuffer};
use glium::texture::{DepthFormat, MipmapsOption, RawImage2d, UncompressedFloatFormat};
use glium::{Surface, Texture2d};
use moai_assets::Image;
use moai_assets::image::Filter;
use moai_sim::geometry::Rect;

use crate::Error;

pub(crate) struct Canvas {
    pub(crate) color: Texture2d,
    depth: DepthRenderBuffer,
    /// The size in window units. Pixels are finer on a HiDPI screen.
    pub(crate) units: UVec2,
}

impl Canvas {
    pub(crate) fn new(context: &Rc<Context>, units: UVec2, pixels: UVec2) -> Result<Self, Error> {
        let (format, mipmaps) = (UncompressedFloatFormat::U8U8U8U8, MipmapsOption::NoMipmap);
        let canvas = Self {
            color: Texture2d::empty_with_format(context, format, mipmaps, pixels.x, pixels.y)?,
            depth: DepthRenderBuffer::new(context, DepthFormat::I24, pixels.x, pixels.y)?,
            units,
        };
        canvas.surface(context)?.clear_color_and_depth((0.0, 0.0, 0.0, 0.0), 1.0);
        Ok(canvas)
    }

    pub(crate) fn pixels(&self) -> UVec2 {
        self.color.dimensions().into()
    }

    pub(crate) fn surface(&self, context: &Rc<Context>) -> Result<SimpleFrameBuffer<'_>, Error> {
        Ok(SimpleFrameBuffer::with_depth_buffer(context, &self.color, &self.depth)?)
    }

    /// From window units, counted from the top, to GL's pixels, counted from the bottom.
    pub(crate) fn to_pixels(&self, rect: Rect) -> glium::Rect {
        let pixels = self.pixels().as_vec2();
        let snap =
            |corner: Vec2| (corner * pixels / self.units.as_vec2()).round().max(Vec2::ZERO).min(pixels).as_uvec2();
        let (min, max) = (snap(rect.min), snap(rect.max));
        let size = max.saturating_sub(min);
        glium::Rect { left: min.x, bottom: self.pixels().y - max.y, width: size.x, height: size.y }
    }

    /// The picture, with one pixel for each window unit.
    pub(crate) fn read(&self) -> Result<Image, Error> {
        let raw: RawImage2d<u8> = self.color.read();
        let rows = raw.data.as_chunks().0.chunks_exact(raw.width as usize);
        let image = Image::from_pixels(self.pixels(), rows.rev().flatten().copied().collect());
        Ok(if image.size() == self.units { image } else { image.resized(self.units, Filter::Linear)? })
    }
}
