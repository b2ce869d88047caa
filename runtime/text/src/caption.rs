//! Text that is laid out and drawn in one go, with no box.

use glam::{Affine3A, BVec2, Vec2, Vec4};
use moai_render::RenderHost;
use moai_sim::Id;
use moai_sim::geometry::Rect;
use moai_sim::material::Factor;
use moai_sim::scene::to_bytes;

use crate::Format;
use crate::batch::batches;
use crate::draw::warn_of_uncached_glyphs;
use crate::layout::{Layout, Typeface};
use crate::markup::Span;
use crate::scaled::{ScaledLayout, magnification};

/// It has no escapes, and its lines break only at line feeds.
pub struct Caption<'a> {
    pub text: &'a [u8],
    pub font: Id,
    pub size: f32,
    pub scale: f32,
    /// Where the top of the first line begins.
    pub corner: Vec2,
    /// The offset of a black drop shadow. Zero means no shadow.
    pub shadow: Vec2,
}

impl Caption<'_> {
    /// Draws with the painter's pen and scissor.
    pub fn draw(&self, host: &mut dyn RenderHost, model: &Affine3A) {
        let mut style = Typeface::of(host.world(), None, self.font);
        (style.size, style.scale) = (self.size, self.scale);
        let format = Format {
            frame: Rect { min: self.corner, max: Vec2::INFINITY },
            limits: BVec2::FALSE,
            snaps: false,
            ..Format::default()
        };
        let mut layout = Layout::default();
        layout.fill(
            host.world(),
            (self.text, 0, None),
            [Span { bytes: 0..self.text.len(), style, color: None }],
            &format,
        );

        let (world, graphics) = host.scene();
        let mut scaled = ScaledLayout::default();
        scaled.update(world, graphics, &layout, magnification(graphics, model, self.corner), false);
        let glyphs = if scaled.fills.is_empty() { &layout.glyphs } else { &scaled.fills };
        let (outer, tint, color) =
            (graphics.painter.state().clone(), graphics.painter.pass().tint, graphics.painter.pen.color);
        let shadow = (self.shadow != Vec2::ZERO).then_some((self.shadow, color * Vec4::W));
        for (offset, color) in shadow.into_iter().chain([(Vec2::ZERO, color)]) {
            let model = *model * Affine3A::from_translation(offset.extend(0.0));
            for batch in batches(&layout, glyphs, scaled.first_batch_length) {
                let mut state = graphics.painter.plain_state(None);
                (state.material.blend.source, state.scissor) = (Factor::SourceAlpha, outer.scissor);
                let color = to_bytes(tint * if offset == Vec2::ZERO { batch.fill_color(color) } else { color });
                if let Some(page_size) = batch.set_state(world, graphics, state) {
                    batch.draw(graphics, page_size, &model, None, |_| color);
                }
            }
        }
        graphics.painter.set_state(outer);
        if scaled.has_uncached_glyphs {
            warn_of_uncached_glyphs(host);
        }
    }
}
