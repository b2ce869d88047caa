//! Turns a layout into sprites.

use std::rc::Rc;

use glam::{Affine3A, Mat3A, Vec2, Vec4, vec2};
use moai_render::draw_list::DrawState;
use moai_render::{BlockBuilder, DebugStyle, Graphics, RenderHost, Texture};
use moai_sim::geometry::{Quad, Rect};
use moai_sim::scene::deck::Sprite;
use moai_sim::scene::{Transform, to_bytes};
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use crate::cache::{MAX_GLYPH_SIDE, MAX_PAGES, Page};
use crate::glyph::Shape;
use crate::layout::{Layout, Line, Placed};
use crate::{Font, Glyph, GlyphCache, Place, Style, TextBox};

/// From this many glyphs on, a batch stays on the GPU, and has a draw call of its own.
const MIN_GLYPHS_TO_RETAIN: usize = 512;

pub(crate) fn draw_text_box(host: &mut dyn RenderHost, id: Id) {
    let (world, graphics) = host.scene();
    let Some(TextBox { layout, reveal, highlights, .. }) = world.get(id) else { return };
    if graphics.is_scissored_out(world, id, || Some(layout.ink_bounds().into())) {
        return;
    }
    let tint = graphics.painter.pass().tint * world.colors[id].combined;
    let uv_transform = world.follow::<Transform>(&world.props[id].options().uv_transform);

    let is_plain = *reveal >= layout.glyphs.len() && highlights.is_empty() && uv_transform.is_none();

    for (number, batch) in batches(world, layout, *reveal).enumerate() {
        let (state, model) = graphics.state_of(world, id, None);
        if is_plain && batch.glyphs.len() >= MIN_GLYPHS_TO_RETAIN && !graphics.draws_from_scratch {
            batch.set_state(world, graphics, state);
            let version = [
                layout.revision,
                u64::from(batch.page_size.x.to_bits()) << 32 | u64::from(batch.page_size.y.to_bits()),
            ];
            graphics.draw_block((id, number), version, &model, tint * batch.color, |block| batch.build(block));
            continue;
        }
        let plain_color = to_bytes(tint * batch.color);
        let color = |placed: &Placed| highlights.at(placed.byte).map_or(plain_color, |color| to_bytes(tint * color));
        batch.draw(world, graphics, state, &model, uv_transform, color);
    }
    if layout.has_gaps {
        complain_of_gaps(host);
    }
}

pub(crate) fn complain_of_gaps(host: &mut dyn RenderHost) {
    host.complain_once(format!(
        "some glyphs are not drawn: a glyph cache has at most {MAX_PAGES} pages, and a glyph at most \
         {MAX_GLYPH_SIDE} pixels a side; use fewer or smaller text sizes"
    ));
}

pub(crate) fn outline_text_box(world: &World, graphics: &mut Graphics, id: Id) {
    let Some(TextBox { layout, format, .. }) = world.get(id) else { return };
    let model = &world.transforms[id].world;
    if let Some(mut sketch) = graphics.debug_sketch(DebugStyle::TextBox, model) {
        sketch.rect(format.frame);
    }
    if let Some(mut sketch) = graphics.debug_sketch(DebugStyle::TextBoxBaselines, model) {
        for Line { rect: Rect { min, max }, ascent, .. } in &layout.lines {
            sketch.line(vec2(min.x, min.y + ascent), vec2(max.x, min.y + ascent));
        }
    }
    if let Some(mut sketch) = graphics.debug_sketch(DebugStyle::TextBoxLayout, model) {
        layout.lines.iter().for_each(|line| sketch.rect(line.rect));
    }
}

/// Consecutive glyphs of one style, with their pictures on one page.
pub(crate) struct GlyphBatch<'a> {
    pub(crate) page: &'a Page,
    page_size: Vec2,
    scale: f32,
    color: Vec4,
    glyphs: &'a [Placed],
}

/// Splits the first `count` glyphs of a layout into batches.
pub(crate) fn batches<'a>(world: &'a World, layout: &'a Layout, count: usize) -> impl Iterator<Item = GlyphBatch<'a>> {
    let page_of = |placed: &Placed| placed.glyph.place.map(|place| place.page);
    let shown = &layout.glyphs[..count.min(layout.glyphs.len())];
    shown.chunk_by(move |a, b| a.run == b.run && page_of(a) == page_of(b)).filter_map(move |glyphs| {
        let run = &layout.runs[glyphs[0].run];
        let cache = world.get::<GlyphCache>(world.get::<Font>(run.typeface.font)?.cache()?)?;
        let page = cache.page(page_of(&glyphs[0])?)?;
        let page_size = Some(world.get::<Texture>(page.texture)?.size().as_vec2()).filter(|size| size.x > 0.0)?;
        let color = run.color.or_else(|| Some(world.get::<Style>(run.typeface.style?)?.color)).unwrap_or(Vec4::ONE);
        Some(GlyphBatch { page, page_size, scale: run.scale, color, glyphs })
    })
}

impl GlyphBatch<'_> {
    /// Sets the painter up with `state` and the page's texture.
    fn set_state(&self, world: &World, graphics: &mut Graphics, mut state: DrawState) {
        state.texture = graphics.bind_font_page(world, self.page.texture);
        if !self.page.is_mask && state.shading.is_none() {
            state.shading = Some(graphics.font_shading());
        }
        graphics.painter.set_state(state);
    }

    /// Returns each glyph with its matrix.
    #[inline]
    fn placed(&self, model: &Affine3A) -> impl Iterator<Item = (&Placed, Affine3A)> {
        let matrix3 = Mat3A::from_cols(model.x_axis * self.scale, model.y_axis * self.scale, model.z_axis);
        self.glyphs.iter().map(move |placed| {
            let translation = model.translation + model.x_axis * placed.pen.x + model.y_axis * placed.pen.y;
            (placed, Affine3A { matrix3, translation })
        })
    }

    pub(crate) fn draw(
        &self,
        world: &World,
        graphics: &mut Graphics,
        state: DrawState,
        model: &Affine3A,
        uv_transform: Option<&Transform>,
        color: impl Fn(&Placed) -> [u8; 4],
    ) {
        self.set_state(world, graphics, state);
        for (placed, model) in self.placed(model) {
            let shape = match uv_transform {
                None => self.shape(graphics, &placed.glyph),
                Some(transform) => {
                    let Sprite { corners, uvs } = self.sprite(&placed.glyph);
                    graphics.painter.add_shape(&Sprite { corners, uvs: uvs.transformed(&transform.world) })
                }
            };
            graphics.painter.instance(shape, &model, color(placed));
        }
    }

    fn build(&self, block: &mut BlockBuilder) {
        let mut shapes = FxHashMap::default();
        for (Placed { glyph, .. }, model) in self.placed(&Affine3A::IDENTITY) {
            let shape = *shapes.entry(Rc::as_ptr(glyph)).or_insert_with(|| block.add_shape(&self.sprite(glyph)));
            block.instance(shape, &model);
        }
    }

    /// Adds a glyph's quad to the draw list, unless it is there already.
    #[inline]
    fn shape(&self, graphics: &mut Graphics, glyph: &Glyph) -> u32 {
        let (frame, page_size) = (graphics.frame, self.page_size);
        if let Some(shape) = glyph.shape.get().filter(|shape| shape.frame == frame && shape.page_size == page_size) {
            return shape.number;
        }
        let number = graphics.painter.add_shape(&self.sprite(glyph));
        glyph.shape.set(Some(Shape { frame, page_size, number }));
        number
    }

    fn sprite(&self, glyph: &Glyph) -> Sprite {
        let quad = |min: Vec2| Quad::from(Rect { min, max: min + glyph.size });
        let corner = glyph.place.map_or(Vec2::ZERO, |Place { corner, .. }| corner.as_vec2());
        Sprite { corners: quad(glyph.offset), uvs: quad(corner).map(|texel| texel / self.page_size) }
    }
}
