//! A texture that can be drawn on. A game never draws on the window itself, so that its picture keeps its contents
//! between frames, can be read back, and can sit between bars.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use glam::{UVec2, Vec2};
use glium::backend::Context;
use glium::framebuffer::{DepthStencilRenderBuffer, RenderBuffer, SimpleFrameBuffer};
use glium::texture::{DepthStencilFormat, RawImage2d, UncompressedFloatFormat};
use glium::uniforms::MagnifySamplerFilter;
use glium::{CapabilitiesSource, Surface, Texture2d};
use moai_assets::Image;
use moai_assets::image::Filter;
use moai_memory::ExternalMemory;
use moai_render::texture::{ColorFormat, uncompressed_bytes};
use moai_sim::geometry::Rect;

use crate::Error;
use crate::uploader::Uploader;
use crate::uploads::GpuCopy;

pub(crate) struct Canvas {
    pub(crate) color: Texture2d,
    format: ColorFormat,
    /// Whether props may test their depth.
    has_depth: bool,
    attachments: RefCell<Attachments>,
    /// The size in window units. Pixels are finer on a HiDPI screen.
    pub(crate) units: UVec2,
}

/// The buffers that a canvas gets when they are first needed. Most games need neither.
#[derive(Default)]
pub(crate) struct Attachments {
    /// With multisampling, this is drawn on, and then resolved to the canvas's texture.
    multisampled: Option<(RenderBuffer, ExternalMemory)>,
    depth_stencil: Option<(DepthStencilRenderBuffer, ExternalMemory)>,
}

impl From<Texture2d> for Canvas {
    fn from(color: Texture2d) -> Self {
        let (units, attachments) = (color.dimensions().into(), RefCell::default());
        Self { color, format: ColorFormat::Rgba8, has_depth: false, attachments, units }
    }
}

impl GpuCopy for Canvas {
    /// A compressed texture counts as if it were not, which only makes collections come sooner.
    fn bytes(&self) -> u64 {
        uncompressed_bytes(self.pixels(), self.color.get_mipmap_levels() > 1)
    }
}

pub(crate) fn glium_format(format: ColorFormat) -> UncompressedFloatFormat {
    match format {
        ColorFormat::Rgba8 => UncompressedFloatFormat::U8U8U8U8,
        ColorFormat::Rgb8 => UncompressedFloatFormat::U8U8U8,
        ColorFormat::Rgba4 => UncompressedFloatFormat::U4U4U4U4,
        ColorFormat::Rgb5A1 => UncompressedFloatFormat::U5U5U5U1,
        ColorFormat::R8 => UncompressedFloatFormat::U8,
        ColorFormat::Rgba16F => UncompressedFloatFormat::F16F16F16F16,
    }
}

/// The other ways to clear leave sRGB conversion on, which glium does not turn off for a copy to the window.
fn clear_color(surface: &mut SimpleFrameBuffer) {
    surface.clear_color_srgb(0.0, 0.0, 0.0, 0.0);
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
    pub(crate) fn new(
        uploader: &Uploader,
        units: UVec2,
        pixels: UVec2,
        format: ColorFormat,
        has_depth: bool,
    ) -> Result<Self, Error> {
        let color = uploader.target_texture(pixels, format)?;
        clear_color(&mut color.as_surface());
        Ok(Self { format, has_depth, units, ..color.into() })
    }

    pub(crate) fn pixels(&self) -> UVec2 {
        self.color.dimensions().into()
    }

    pub(crate) fn pixels_per_unit(&self) -> f32 {
        self.pixels().y as f32 / self.units.y as f32
    }

    pub(crate) fn has_depth(&self) -> bool {
        self.has_depth
    }

    /// Makes the buffers that the next commands need. A change of the samples loses what has been drawn.
    pub(crate) fn attach(
        &self,
        uploader: &Uploader,
        samples: u32,
        needs_depth_or_stencil: bool,
    ) -> Result<RefMut<'_, Attachments>, Error> {
        let (context, UVec2 { x, y }, mut attached) = (&uploader.context, self.pixels(), self.attachments.borrow_mut());
        let samples = Some(samples.min(uploader.max_samples)).filter(|&samples| samples > 1);
        let memory = || ExternalMemory::new(uncompressed_bytes(self.pixels(), false) * u64::from(samples.unwrap_or(1)));
        if attached.multisampled.as_ref().and_then(|(buffer, _)| buffer.get_samples()) != samples {
            *attached = Attachments::default();
            if let Some(samples) = samples {
                attached.multisampled =
                    Some((RenderBuffer::new_multisample(context, glium_format(self.format), x, y, samples)?, memory()));
                clear_color(&mut self.surface(context, &attached)?);
            }
        }
        if needs_depth_or_stencil && attached.depth_stencil.is_none() {
            let buffer = match samples {
                Some(samples) => {
                    DepthStencilRenderBuffer::new_multisample(context, DepthStencilFormat::I24I8, x, y, samples)
                }
                None => DepthStencilRenderBuffer::new(context, DepthStencilFormat::I24I8, x, y),
            };
            attached.depth_stencil = Some((buffer?, memory()));
            self.surface(context, &attached)?.clear_depth(1.0);
        }
        Ok(attached)
    }

    pub(crate) fn surface<'a>(
        &'a self,
        context: &Rc<Context>,
        attached: &'a Attachments,
    ) -> Result<SimpleFrameBuffer<'a>, Error> {
        Ok(match (&attached.multisampled, &attached.depth_stencil) {
            (None, None) => SimpleFrameBuffer::new(context, &self.color),
            (None, Some((depth, _))) => SimpleFrameBuffer::with_depth_stencil_buffer(context, &self.color, depth),
            (Some((color, _)), None) => SimpleFrameBuffer::new(context, color),
            (Some((color, _)), Some((depth, _))) => SimpleFrameBuffer::with_depth_stencil_buffer(context, color, depth),
        }?)
    }

    /// Brings the texture up to date with what has been drawn on the canvas's surface.
    pub(crate) fn resolve(&self, attached: &Attachments, surface: &SimpleFrameBuffer) {
        if attached.multisampled.is_some() {
            surface.fill(&self.color.as_surface(), MagnifySamplerFilter::Nearest);
        }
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
    pub(crate) fn read(&self, uploader: &Uploader) -> Result<Image, Error> {
        // OpenGL ES cannot read bytes from every format.
        let copy = (self.format != ColorFormat::Rgba8)
            .then(|| uploader.target_texture(self.pixels(), ColorFormat::Rgba8))
            .transpose()?;
        copy.iter().for_each(|copy| self.color.as_surface().fill(&copy.as_surface(), MagnifySamplerFilter::Nearest));
        let raw: RawImage2d<u8> = copy.as_ref().unwrap_or(&self.color).read();
        let rows = raw.data.as_chunks().0.chunks_exact(raw.width as usize);
        let image = Image::from_pixels(self.pixels(), rows.rev().flatten().copied().collect());
        Ok(if image.size() == self.units { image } else { image.resized(self.units, Filter::Linear)? })
    }
}
