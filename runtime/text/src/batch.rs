//! Turns glyphs into sprites.

use std::rc::Rc;

use glam::{Affine3A, Mat3A, Vec2, Vec4};
use moai_render::draw_list::DrawState;
use moai_render::{BlockBuilder, Graphics, Texture};
use moai_sim::World;
use moai_sim::geometry::{Quad, Rect};
use moai_sim::material::StencilMode;
use moai_sim::scene::Transform;
use moai_sim::scene::deck::Sprite;
use rustc_hash::FxHashMap;

use crate::glyph::Shape;
use crate::layout::{Layout, Placed, Run};
use crate::scaled::ScaledGlyphs;
use crate::{Font, Glyph, GlyphCache, Style};

/// Consecutive glyphs of one run, with their pictures on one page. Either all of them have colours, or none has.
pub(crate) struct GlyphBatch<'a> {
    pub(crate) run: &'a Run,
    pub(crate) glyphs: &'a [Placed],
}

fn is_same_batch(a: &Placed, b: &Placed) -> bool {
    let key = |Placed { glyph, run, .. }: &Placed| {
        (*run, glyph.place.map(|place| place.page), glyph.scaled_size.is_some(), glyph.is_colored)
    };
    key(a) == key(b)
}

/// Returns how many glyphs the first batch has.
pub(crate) fn first_batch_length(glyphs: &[Placed]) -> usize {
    glyphs.chunk_by(is_same_batch).next().map_or(0, <[_]>::len)
}

/// Splits glyphs of a layout into batches. Most texts have one, so its length is not worked out in each frame.
#[inline]
pub(crate) fn batches<'a>(
    layout: &'a Layout,
    glyphs: &'a [Placed],
    first_length: usize,
) -> impl Iterator<Item = GlyphBatch<'a>> {
    let (first, rest) = glyphs.split_at(first_length.min(glyphs.len()));
    let all = Some(first).filter(|first| !first.is_empty()).into_iter().chain(rest.chunk_by(is_same_batch));
    all.map(|glyphs| GlyphBatch { run: layout.run_of(&glyphs[0]), glyphs })
}

impl GlyphBatch<'_> {
    pub(crate) fn style<'w>(&self, world: &'w World) -> &'w Style {
        self.run.typeface.style.and_then(|style| world.get(style)).unwrap_or(&Style::DEFAULT)
    }

    pub(crate) fn is_colored(&self) -> bool {
        self.glyphs[0].glyph.is_colored
    }

    /// A colour glyph takes only the alpha of its text.
    pub(crate) fn fill_color(&self, color: Vec4) -> Vec4 {
        if self.is_colored() { Vec4::ONE.with_w(color.w) } else { color }
    }

    /// Sets the painter up with `state` and the page's texture. Returns the page's size, if there is anything to draw.
    pub(crate) fn set_state(&self, world: &World, graphics: &mut Graphics, mut state: DrawState) -> Option<Vec2> {
        let (first, frame) = (&self.glyphs[0].glyph, graphics.frame);
        let size = if first.scaled_size.is_some() {
            let (_, texture) = graphics.text_cache::<ScaledGlyphs>().pages.get(first.place?.page)?;
            state.texture = texture.bind_alone(frame);
            texture.size()
        } else {
            let page = world.get::<GlyphCache>(world.get::<Font>(self.run.font)?.cache()?)?.page(first.place?.page)?;
            state.texture = graphics.bind_font_page(world, page.texture);
            // A stencil takes no colour, and needs the plain shader to leave the transparent pixels out.
            if !page.is_mask && state.shading.is_none() && state.material.stencil.mode != StencilMode::Write {
                state.shading = Some(graphics.font_shading());
            }
            world.get::<Texture>(page.texture)?.size()
        };
        graphics.painter.set_state(state);
        (size.x > 0).then(|| size.as_vec2())
    }

    /// Returns each glyph with its matrix.
    #[inline]
    fn placed(&self, model: &Affine3A) -> impl Iterator<Item = (&Placed, Affine3A)> {
        let matrix3 = Mat3A::from_cols(model.x_axis * self.run.scale, model.y_axis * self.run.scale, model.z_axis);
        self.glyphs.iter().map(move |placed| {
            let translation = model.translation + model.x_axis * placed.pen.x + model.y_axis * placed.pen.y;
            (placed, Affine3A { matrix3, translation })
        })
    }

    #[inline]
    pub(crate) fn draw(
        &self,
        graphics: &mut Graphics,
        page_size: Vec2,
        model: &Affine3A,
        uv_transform: Option<&Transform>,
        color: impl Fn(&Placed) -> [u8; 4],
    ) {
        for (placed, model) in self.placed(model) {
            let shape = match uv_transform {
                None => shape(graphics, &placed.glyph, page_size),
                Some(transform) => {
                    let Sprite { corners, uvs } = sprite(&placed.glyph, page_size);
                    graphics.painter.add_shape(&Sprite { corners, uvs: uvs.transformed(&transform.world) })
                }
            };
            graphics.painter.instance(shape, &model, color(placed));
        }
    }

    pub(crate) fn build(&self, block: &mut BlockBuilder, page_size: Vec2) {
        let mut shapes = FxHashMap::default();
        for (Placed { glyph, .. }, model) in self.placed(&Affine3A::IDENTITY) {
            let shape = *shapes.entry(Rc::as_ptr(glyph)).or_insert_with(|| block.add_shape(&sprite(glyph, page_size)));
            block.instance(shape, &model);
        }
    }
}

/// Adds a glyph's quad to the draw list, unless it is there already.
#[inline]
fn shape(graphics: &mut Graphics, glyph: &Glyph, page_size: Vec2) -> u32 {
    let frame = graphics.frame;
    if let Some(shape) = glyph.shape.get().filter(|shape| shape.frame == frame && shape.page_size == page_size) {
        return shape.number;
    }
    let number = graphics.painter.add_shape(&sprite(glyph, page_size));
    glyph.shape.set(Some(Shape { frame, page_size, number }));
    number
}

fn sprite(glyph: &Glyph, page_size: Vec2) -> Sprite {
    let quad = |min: Vec2, size: Vec2| Quad::from(Rect { min, max: min + size });
    let corner = glyph.place.map_or(Vec2::ZERO, |place| place.corner.as_vec2());
    let texels = quad(corner, glyph.scaled_size.map_or(glyph.size, |size| size.as_vec2()));
    Sprite { corners: quad(glyph.offset, glyph.size), uvs: texels.map(|texel| texel / page_size) }
}
