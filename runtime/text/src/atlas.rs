//! A page of glyphs' pictures.

use std::rc::Rc;

use etagere::AtlasAllocator;
use glam::{UVec2, ivec2, uvec2};
use moai_assets::Image;
use moai_assets::image::{Area, Filter, Format, Pixel};
use moai_render::texture::{self, Texture};

/// A page is this wide, and grows until it is square. Fonts that Moai has saved rely on the number.
pub(crate) const PAGE_SIDE: u32 = 1024;
/// Keeps a glyph's neighbours out of its filtered edge.
const MARGIN: u32 = 1;
pub(crate) const MAX_GLYPH_SIDE: u32 = PAGE_SIDE - 2 * MARGIN;

pub(crate) struct Atlas {
    space: AtlasAllocator,
    pub(crate) image: Rc<Image>,
    /// It has straight alpha, and is white except for colour glyphs.
    is_mask: bool,
}

impl Atlas {
    /// `A8` gives a mask.
    pub(crate) fn new(format: Format) -> Option<Self> {
        let is_mask = format == Format::A8;
        Some(Self {
            space: AtlasAllocator::new(etagere::size2(PAGE_SIDE as i32, PAGE_SIDE as i32)),
            image: Rc::new(Image::blank(UVec2::ZERO, if is_mask { Format::Rgba8888 } else { format }).ok()?),
            is_mask,
        })
    }

    /// Finds room for a picture, and returns its upper left corner.
    pub(crate) fn allocate(&mut self, size: UVec2) -> Option<UVec2> {
        let size = (size + 2 * MARGIN).as_ivec2();
        let corner = self.space.allocate(etagere::size2(size.x, size.y))?.rectangle.min;
        Some(ivec2(corner.x, corner.y).as_uvec2() + MARGIN)
    }

    /// Copies a picture in, and has the page's texture show it.
    pub(crate) fn paint(&mut self, texture: &mut Texture, picture: &Image, corner: UVec2, is_colored: bool) {
        let bottom = corner.y + picture.size().y + MARGIN;
        if bottom > self.image.size().y {
            let size = uvec2(PAGE_SIDE, bottom.next_power_of_two());
            let mut pixels = self.image.pixels().to_vec();
            pixels.resize(size.element_product() as usize, if self.is_mask { white([0; 4]) } else { [0; 4] });
            let mut grown = Image::from_pixels(size, pixels);
            if !self.is_mask {
                grown.convert(self.image.format());
            }
            self.image = Rc::new(grown);
        }
        let mask = (self.is_mask && !is_colored).then(|| whitened(picture));
        let picture = mask.as_ref().unwrap_or(picture);
        texture.paint(&mut self.image, corner.y..bottom, |image| paste(image, picture, corner));
    }
}

pub(crate) fn smooth_texture() -> Texture {
    let mut texture = Texture::default();
    texture.sampler.magnify = texture::Filter::Linear;
    // The edges of a glyph fade into its margin.
    texture.sampler.clamps_to_sprite = false;
    texture
}

fn white([.., alpha]: Pixel) -> Pixel {
    [u8::MAX, u8::MAX, u8::MAX, alpha]
}

pub(crate) fn whitened(image: &Image) -> Image {
    Image::from_pixels(image.size(), image.pixels().iter().copied().map(white).collect())
}

pub(crate) fn paste(target: &mut Image, source: &Image, corner: UVec2) {
    let area = Area { from: corner.as_ivec2(), to: (corner + source.size()).as_ivec2() };
    target.copy_from(source, source.area(), area, Filter::Nearest);
}
