//! A texture that can be drawn on. A game never draws on the window itself, so that its picture keeps its contents
//! between frames, can be read back, and can sit between bars.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::texture::{DepthTexture2d, MipmapsOption, RawImage2d, UncompressedFloatFormat};
use glium::{CapabilitiesSource, Surface, Texture2d};
use moai_assets::Image;
use moai_assets::image::Filter;
use moai_render::texture::uncompressed_bytes;
use moai_sim::geometry::Rect;

use crate::Error;
use crate::uploader::Uploader;
use crate::uploads::GpuCopy;

pub(crate) struct Canvas {
    pub(crate) color: Texture2d,
    depth: Option<DepthTexture2d>,
    /// The size in window units. Pixels are finer on a HiDPI screen.
    pub(crate) units: UVec2,
}

impl From<Texture2d> for Canvas {
    fn from(color: Texture2d) -> Self {
        Self { units: color.dimensions().into(), color, depth: None }
    }
}

impl GpuCopy for Canvas {
    /// A compressed texture counts as if it were not, which only makes collections come sooner.
    fn bytes(&self) -> u64 {
        let color = uncompressed_bytes(self.pixels(), self.color.get_mipmap_levels() > 1);
        color + self.depth.as_ref().map_or(0, |_| uncompressed_bytes(self.pixels(), false))
    }
}

/// glium does not check this, and GL would make a texture that is silently black.
pub(crate) fn check_size(context: &Rc<Context>, size: UVec2) -> Result<(), Error> {
    let limit = context.get_capabilities().max_texture_size as u32;
    if size.max_element() > limit {
        let UVec2 { x, y } = size;
        return Err(format!("a texture of {x} x {y} is too large: this GPU's limit is {limit} a side").into());
    }
    Ok(())
}

impl Canvas {
    pub(crate) fn new(uploader: &Uploader, units: UVec2, pixels: UVec2, has_depth: bool) -> Result<Self, Error> {
        let context = &uploader.context;
        check_size(context, pixels)?;
        let (format, mipmaps) = (UncompressedFloatFormat::U8U8U8U8, MipmapsOption::NoMipmap);
        let color = Texture2d::empty_with_format(context, format, mipmaps, pixels.x, pixels.y)?;
        let depth = has_depth.then(|| uploader.depth_texture(pixels));
        let canvas = Self { color, depth: depth.transpose()?, units };
        // The other ways to clear leave sRGB conversion on, which glium does not turn off for a copy to the window.
        canvas.surface(context)?.clear_color_srgb_and_depth((0.0, 0.0, 0.0, 0.0), 1.0);
        Ok(canvas)
    }

    pub(crate) fn pixels(&self) -> UVec2 {
        self.color.dimensions().into()
    }

    pub(crate) fn pixels_per_unit(&self) -> f32 {
        self.pixels().y as f32 / self.units.y as f32
    }

    pub(crate) fn has_depth(&self) -> bool {
        self.depth.is_some()
    }

    pub(crate) fn surface(&self, context: &Rc<Context>) -> Result<SimpleFrameBuffer<'_>, Error> {
        Ok(match &self.depth {
            Some(depth) => SimpleFrameBuffer::with_depth_buffer(context, &self.color, depth)?,
            None => SimpleFrameBuffer::new(context, &self.color)?,
        })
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
