//! The textures on which a font keeps its glyphs. Scripts can read them and replace them.

use std::rc::Rc;

use glam::{IVec2, UVec2, ivec2, uvec2};
use moai_assets::Image;
use moai_assets::image::{Area, Format};
use moai_render::Texture;
use moai_sim::{Id, Part, World};

use crate::Place;
use crate::atlas::{Atlas, MAX_GLYPH_SIDE, PAGE_SIDE, paste, smooth_texture, whitened};

/// 128 MiB of pixels.
const MAX_PAGES: usize = 32;
/// A cache with more pages than this takes an outline glyph only if a script preloads it. The renderer's own cache,
/// which evicts, has the others.
const MAX_PAGES_ON_DEMAND: usize = 2;

pub struct GlyphCache {
    /// The format of new pages. `A8` keeps only the glyphs' shapes.
    pub format: Format,
    /// Whether it takes new glyphs.
    is_dynamic: bool,
    pages: Vec<Page>,
}

pub(crate) struct Page {
    pub(crate) texture: Id,
    /// All its pixels are white, so the plain sprite shader draws them in the colour of the text.
    pub(crate) is_mask: bool,
    /// The texture is a script's object. Otherwise scripts never see it, and it goes with the page.
    is_borrowed: bool,
    atlas: Option<Atlas>,
}

impl Part for GlyphCache {
    fn dispose(self, world: &mut World, id: Id) {
        drop_pages(world, id, self.pages);
    }
}

impl GlyphCache {
    pub fn dynamic() -> Self {
        Self { format: Format::A8, is_dynamic: true, pages: Vec::new() }
    }

    pub fn fixed() -> Self {
        Self { is_dynamic: false, ..Self::dynamic() }
    }

    pub fn is_dynamic(&self) -> bool {
        self.is_dynamic
    }

    pub(crate) fn is_crowded(&self) -> bool {
        self.pages.len() > MAX_PAGES_ON_DEMAND
    }

    pub(crate) fn page(&self, number: usize) -> Option<&Page> {
        self.pages.get(number)
    }

    /// Makes a script's texture the next page.
    pub fn borrow_page(world: &mut World, id: Id, texture: Id) {
        world.retain(id, [texture]);
        push_page(world, id, Page { texture, is_mask: false, is_borrowed: true, atlas: None });
    }

    pub fn borrows_page(&self, number: usize) -> bool {
        self.page(number).is_some_and(|page| page.is_borrowed)
    }

    /// Replaces a page, or adds the next. Returns the object that has the texture.
    pub fn set_page(world: &mut World, id: Id, number: usize, texture: Texture) -> Id {
        let page = Page::owning(world, texture, false);
        let texture = page.texture;
        match world.get_mut::<Self>(id).and_then(|cache| cache.pages.get_mut(number)) {
            Some(old) => {
                let old = std::mem::replace(old, page);
                drop_pages(world, id, vec![old]);
            }
            None => push_page(world, id, page),
        }
        texture
    }

    pub(crate) fn clear(world: &mut World, id: Id) {
        let old = world.get_mut::<Self>(id).map(|cache| std::mem::take(&mut cache.pages));
        drop_pages(world, id, old.unwrap_or_default());
    }

    /// The pages of a dynamic cache, one below the other.
    pub fn image(&self) -> Option<Image> {
        let images: Vec<_> = self.pages.iter().filter_map(|page| Some(&page.atlas.as_ref()?.image)).collect();
        let height = (images.len() as u32).checked_sub(1)? * PAGE_SIDE + images.last()?.size().y;
        let format = if self.pages[0].is_mask { Format::A8 } else { images[0].format() };
        let mut result = Image::blank(uvec2(PAGE_SIDE, height), format).ok()?;
        for (number, image) in (0..).zip(images) {
            paste(&mut result, image, uvec2(0, number * PAGE_SIDE));
        }
        Some(result)
    }

    /// Replaces the pages with square slices of an image, such as one from [`image`](Self::image).
    pub fn set_image(world: &mut World, id: Id, image: &Image) {
        Self::clear(world, id);
        let coverage = image.grey_as_coverage();
        let is_mask = image.format() == Format::A8 || coverage.is_some();
        let (image, IVec2 { x: width, y: height }) = (coverage.as_ref().unwrap_or(image), image.area().to);
        for top in (0..height).step_by(width.max(1) as usize) {
            let area = Area { from: ivec2(0, top), to: ivec2(width, height.min(top + width)) };
            let Ok(slice) = image.reframed(area) else { continue };
            let mut texture = smooth_texture();
            texture.load_image(Rc::new(if is_mask { whitened(&slice) } else { slice }));
            let page = Page::owning(world, texture, is_mask);
            push_page(world, id, page);
        }
    }

    /// Copies a glyph's picture to a page. Fails if it is too large for one, or all are full.
    pub(crate) fn insert(world: &mut World, id: Id, picture: &Image, is_colored: bool) -> Option<Place> {
        if picture.size().max_element() > MAX_GLYPH_SIDE {
            return None;
        }
        let place = world.get_mut::<Self>(id)?.allocate(picture.size()).or_else(|| {
            Self::add_atlas(world, id)?;
            world.get_mut::<Self>(id)?.allocate(picture.size())
        })?;
        let texture = world.get::<Self>(id)?.pages[place.page].texture;
        let mut atlas = world.get_mut::<Self>(id)?.pages[place.page].atlas.take()?;
        atlas.paint(world.get_mut(texture)?, picture, place.corner, is_colored);
        world.get_mut::<Self>(id)?.pages[place.page].atlas = Some(atlas);
        Some(place)
    }

    fn allocate(&mut self, size: UVec2) -> Option<Place> {
        let mut pages = self.pages.iter_mut().enumerate();
        pages.find_map(|(page, Page { atlas, .. })| Some(Place { page, corner: atlas.as_mut()?.allocate(size)? }))
    }

    fn add_atlas(world: &mut World, id: Id) -> Option<()> {
        let format = world.get::<Self>(id).filter(|cache| cache.pages.len() < MAX_PAGES)?.format;
        let page =
            Page { atlas: Some(Atlas::new(format)?), ..Page::owning(world, smooth_texture(), format == Format::A8) };
        push_page(world, id, page);
        Some(())
    }
}

impl Page {
    fn owning(world: &mut World, texture: Texture, is_mask: bool) -> Self {
        let id = world.create_internal();
        world.add(id, texture);
        Self { texture: id, is_mask, is_borrowed: false, atlas: None }
    }
}

fn push_page(world: &mut World, id: Id, page: Page) {
    if let Some(cache) = world.get_mut::<GlyphCache>(id) {
        cache.pages.push(page);
    }
}

fn drop_pages(world: &mut World, id: Id, pages: Vec<Page>) {
    for page in pages {
        if page.is_borrowed { world.release(id, [page.texture]) } else { world.destroy(page.texture) }
    }
}
