//! Draws a text box: its shadows, then its outlines, then its glyphs.

use glam::{Affine3A, Vec2, Vec4, vec2};
use moai_render::{DebugStyle, Graphics, RenderHost};
use moai_sim::geometry::Rect;
use moai_sim::scene::{Transform, to_bytes};
use moai_sim::{Id, World};
use smallvec::{SmallVec, smallvec};

use crate::atlas::MAX_GLYPH_SIDE;
use crate::batch::{GlyphBatch, batches};
use crate::layout::{Line, Placed};
use crate::scaled::magnification;
use crate::{Style, TextBox};

/// From this many glyphs on, a batch stays on the GPU, and has a draw call of its own.
const MIN_GLYPHS_TO_RETAIN: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum TextPass {
    Shadow,
    Outline,
    Fill,
}

impl TextPass {
    /// Returns the colour of a batch in this pass, and the offsets at which the batch is drawn.
    #[inline]
    fn color_and_offsets(self, world: &World, batch: &GlyphBatch) -> (Vec4, SmallVec<[Vec2; 1]>) {
        let (run, style) = (batch.run, batch.style(world));
        let around = |centre: Vec2| {
            // Only an outline font has pictures of its outlines. Any other is drawn once in each direction.
            if run.typeface.outline_width == 0.0 || run.set.scaler(world, run.font).is_some() {
                return smallvec![centre];
            }
            let directions =
                (0..9).filter(|&cell| cell != 4).map(|cell| vec2((cell % 3) as f32, (cell / 3) as f32) - 1.0);
            directions.map(|direction| centre + direction * run.typeface.outline_width * run.typeface.scale).collect()
        };
        match self {
            Self::Fill => (run.color.unwrap_or(style.color), smallvec![Vec2::ZERO]),
            Self::Shadow if style.shadow_offset != Vec2::ZERO => {
                (style.shadow_color, around(style.shadow_offset * run.typeface.scale))
            }
            Self::Outline if run.typeface.outline_width > 0.0 && !batch.is_colored() => {
                (style.outline_color, around(Vec2::ZERO))
            }
            _ => Default::default(),
        }
    }
}

pub(crate) fn draw_text_box(host: &mut dyn RenderHost, id: Id) {
    let (world, graphics) = host.scene();
    let Some(this @ TextBox { layout, highlights, format, .. }) = world.get(id) else { return };
    let styles = || layout.runs.iter().filter_map(|run| world.get::<Style>(run.typeface.style?));
    let has_effects = styles().any(|style| style.outline_width > 0.0 || style.shadow_offset != Vec2::ZERO);
    if graphics.is_scissored_out(world, id, || (!has_effects).then(|| layout.ink_bounds().into())) {
        return;
    }
    let (state, model) = graphics.state_of(world, id, None);
    let mut scaled = this.scaled.borrow_mut();
    scaled.update(world, graphics, layout, magnification(graphics, &model, format.frame.center()), format.snaps);
    let fills = if scaled.fills.is_empty() { &layout.glyphs } else { &scaled.fills };
    let silhouettes = if scaled.outlines.is_empty() { fills } else { &scaled.outlines };

    let (mut tint, shown) = (graphics.painter.pass().tint * world.colors[id].combined, this.shown_glyphs());
    // Text is blended with straight alpha, and a combined colour is premultiplied.
    if 0.0 < tint.w && tint.w < 1.0 && world.colors.is_straight(id) {
        tint = (tint / tint.w).with_w(tint.w);
    }
    let uv_transform = world.follow::<Transform>(&world.props[id].options().uv_transform);
    let can_retain =
        shown == fills.len() && highlights.is_empty() && uv_transform.is_none() && !graphics.draws_from_scratch;
    for &pass in
        if has_effects { &[TextPass::Shadow, TextPass::Outline, TextPass::Fill][..] } else { &[TextPass::Fill] }
    {
        let (glyphs, first_length) =
            if pass == TextPass::Fill { (fills, scaled.first_batch_length) } else { (silhouettes, 0) };
        for (number, batch) in batches(layout, &glyphs[..shown], first_length).enumerate() {
            let (color, offsets) = pass.color_and_offsets(world, &batch);
            let Some(page_size) =
                (!offsets.is_empty()).then(|| batch.set_state(world, graphics, state.clone())).flatten()
            else {
                continue;
            };
            let tinted = |color: Vec4| tint * if pass == TextPass::Fill { batch.fill_color(color) } else { color };
            for offset in offsets {
                let model = Affine3A { translation: model.transform_point3a(offset.extend(0.0).into()), ..model };
                if can_retain && batch.glyphs.len() >= MIN_GLYPHS_TO_RETAIN {
                    let version =
                        [scaled.revision, u64::from(page_size.x.to_bits()) << 32 | u64::from(page_size.y.to_bits())];
                    let key = (id, 3 * number + pass as usize);
                    graphics.draw_block(key, version, &model, tinted(color), |block| batch.build(block, page_size));
                    continue;
                }
                let plain_color = to_bytes(tinted(color));
                let highlight =
                    |placed: &Placed| highlights.at(placed.byte as usize).filter(|_| pass == TextPass::Fill);
                let color = |placed: &Placed| highlight(placed).map_or(plain_color, |color| to_bytes(tinted(color)));
                batch.draw(graphics, page_size, &model, uv_transform, color);
            }
        }
    }
    let (has_uncached_glyphs, is_shorter_than_a_line) = (scaled.has_uncached_glyphs, this.is_shorter_than_a_line());
    drop(scaled);
    if has_uncached_glyphs {
        warn_of_uncached_glyphs(host);
    }
    if is_shorter_than_a_line {
        host.warn_once("a text box is shorter than a line of its text, and shows nothing; see `measure`");
    }
}

pub(crate) fn warn_of_uncached_glyphs(host: &mut dyn RenderHost) {
    host.complain_once(format!(
        "some glyphs are not drawn: those of one frame do not fit in the glyph cache, or one has over {MAX_GLYPH_SIDE} \
         pixels a side; use fewer or smaller text sizes"
    ));
}

pub(crate) fn draw_debug_lines(world: &World, graphics: &mut Graphics, id: Id) {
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
