//! Breaks text into lines and places its glyphs.

mod caret;
mod paragraph;
mod reorder;
mod typesetter;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use glam::{BVec2, Vec2, Vec4, vec2};
use moai_sim::curve::Curve;
use moai_sim::geometry::Rect;
use moai_sim::{Id, World};
use unicode_bidi::Level;

pub use self::caret::Hit;
use self::typesetter::Typesetter;
use crate::glyph_set::GlyphSet;
use crate::markup::Span;
use crate::{Font, Glyph, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Left or top.
    Start,
    Center,
    End,
}

impl Align {
    /// How much of the spare room goes before the text.
    pub(crate) fn share(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordBreak {
    /// A word that is wider than a whole line is broken too.
    BetweenWords,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub frame: Rect,
    /// Whether the frame limits the width, and the height.
    pub limits: BVec2,
    /// With `None`, each paragraph begins at the side that its script is read from.
    pub horizontal: Option<Align>,
    pub vertical: Align,
    pub word_break: WordBreak,
    /// Added after each line.
    pub line_spacing: f32,
    pub glyph_scale: f32,
    /// Lines begin at whole units.
    pub snaps: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self {
            frame: Rect::default(),
            limits: BVec2::TRUE,
            horizontal: None,
            vertical: Align::Start,
            word_break: WordBreak::BetweenWords,
            line_spacing: 0.0,
            glyph_scale: 1.0,
            snaps: true,
        }
    }
}

/// The properties of a style that affect layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Typeface {
    /// Gives the colour, which is read when the text is drawn.
    pub(crate) style: Option<Id>,
    pub(crate) font: Id,
    font_revisions: [u32; 2],
    pub(crate) size: f32,
    pub(crate) scale: f32,
    weight: u16,
    pub(crate) outline_width: f32,
}

impl Typeface {
    /// `default_font` is for a style that has no font, and for no style.
    pub(crate) fn of(world: &World, id: Option<Id>, default_font: Id) -> Self {
        let style = id.and_then(|id| world.get(id)).unwrap_or(&Style::DEFAULT);
        let (font, &Style { size, scale, weight, outline_width, .. }) = (style.font().unwrap_or(default_font), style);
        let font_revisions = world.get(font).map_or([0; 2], |font: &Font| font.revisions(world));
        Self { style: id, font, font_revisions, size, scale, weight, outline_width }
    }
}

/// What neighbouring glyphs share.
#[derive(Clone)]
pub(crate) struct Run {
    pub(crate) typeface: Typeface,
    pub(crate) color: Option<Vec4>,
    /// The typeface's font, or one of its fallbacks.
    pub(crate) font: Id,
    pub(crate) set: Rc<GlyphSet>,
    /// From the glyphs' pixels to the layout's units.
    pub(crate) scale: f32,
    /// In the layout's units. They are those of the typeface's own font, so that a fallback never moves a line.
    line_height: f32,
    ascent: f32,
    level: Level,
}

#[derive(Clone)]
pub(crate) struct Placed {
    pub(crate) glyph: Rc<Glyph>,
    /// On the baseline, except for a mark.
    pub(crate) pen: Vec2,
    /// Where its cluster begins in the string. A cluster is the glyphs of one or more characters that stay together.
    pub(crate) byte: u32,
    pub(crate) run: u32,
    /// How far the pen is from the cluster's left edge, and how wide the cluster is.
    pub(crate) inset: f32,
    pub(crate) cluster_width: f32,
}

impl Placed {
    fn cluster_left(&self) -> f32 {
        self.pen.x - self.inset
    }
}

#[derive(Default)]
pub(crate) struct Line {
    pub(crate) rect: Rect,
    pub(crate) ascent: f32,
    /// The direction of its paragraph.
    is_right_to_left: bool,
    /// Its part of the string, without the line feed or the spaces at which it breaks.
    bytes: Range<usize>,
    glyphs: Range<usize>,
    spaces: Range<usize>,
}

/// One page of text.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) runs: Vec<Run>,
    pub(crate) glyphs: Vec<Placed>,
    /// Spaces can be measured, but are neither drawn nor counted in a reveal.
    spaces: Vec<Placed>,
    pub(crate) lines: Vec<Line>,
    /// Where in the string the text that did not fit begins.
    pub(crate) next_page: Option<usize>,
    /// Whether any of its glyphs is left out of its font's cache.
    pub(crate) has_uncached_glyphs: bool,
    /// Whether shaping has put glyphs between pixels.
    pub(crate) is_shaped: bool,
    /// The first character that a font and its fallbacks lack.
    pub(crate) missing: Option<(Id, char)>,
    /// How many times it has been filled.
    pub(crate) revision: u64,
    ink_bounds: OnceCell<Rect>,
}

impl Layout {
    /// Replaces the layout with as much of the spans as fits, from the byte `start` on. It reads little further.
    /// `direction` is that of a paragraph that has begun before `start`.
    pub(crate) fn fill(
        &mut self,
        world: &mut World,
        (text, start, direction): (&[u8], usize, Option<Level>),
        spans: impl IntoIterator<Item = Span<Typeface>>,
        format: &Format,
    ) {
        self.revision += 1;
        self.ink_bounds.take();
        self.runs.clear();
        self.glyphs.clear();
        self.spaces.clear();
        self.lines.clear();
        (self.is_shaped, self.missing) = (false, None);
        let mut setter = Typesetter::new(self, format, start);
        let next_page = paragraph::set_spans(&mut setter, world, text, spans, direction).break_value();
        let height = setter.finish(next_page.is_none().then_some(text.len()));
        self.next_page = next_page;
        self.has_uncached_glyphs = self.glyphs.iter().any(|placed| placed.glyph.is_left_out);
        if self.runs.iter().any(|run| run.level.is_rtl()) {
            self.reorder();
        }
        self.align(format, height);
    }

    /// The direction of the last line's paragraph.
    pub(crate) fn last_direction(&self) -> Option<Level> {
        self.lines.last().map(|line| if line.is_right_to_left { Level::rtl() } else { Level::ltr() })
    }

    /// The rectangle around all the lines.
    pub(crate) fn line_bounds(&self) -> Option<Rect> {
        let corners = self.lines.iter().flat_map(|line| [line.rect.min, line.rect.max]);
        (!self.lines.is_empty()).then(|| Rect::around(corners))
    }

    #[inline]
    pub(crate) fn run_of(&self, placed: &Placed) -> &Run {
        &self.runs[placed.run as usize]
    }

    fn align(&mut self, format: &Format, height: f32) {
        let Rect { min, max } = format.frame;
        let start = |align, axis: usize, extent: f32| {
            let exact = match align {
                Align::Start => min[axis],
                Align::Center => min[axis] + 0.5 * (format.frame.size()[axis] - extent),
                Align::End => max[axis] - extent,
            };
            if format.snaps { round(exact) } else { exact }
        };
        let top = start(format.vertical, 1, height);
        for line in &mut self.lines {
            let natural = if line.is_right_to_left && format.limits.x { Align::End } else { Align::Start };
            let shift = vec2(start(format.horizontal.unwrap_or(natural), 0, line.rect.max.x), top);
            line.rect = Rect { min: line.rect.min + shift, max: line.rect.max + shift };
            for placed in self.glyphs[line.glyphs.clone()].iter_mut().chain(&mut self.spaces[line.spaces.clone()]) {
                placed.pen = line.rect.min + vec2(0.0, line.ascent) + placed.pen;
            }
        }
    }

    /// Moves each glyph down by a curve's value. The lines take the curves in turn, and a curve's time runs from 0
    /// to 1 across the frame.
    pub(crate) fn bend(&mut self, world: &World, curves: &[Option<Id>], frame: Rect) {
        for (line, curve) in self.lines.iter().zip(curves.iter().cycle()) {
            let Some(curve) = curve.and_then(|curve| world.get::<Curve>(curve)) else { continue };
            for placed in self.glyphs[line.glyphs.clone()].iter_mut().chain(&mut self.spaces[line.spaces.clone()]) {
                placed.pen.y += curve.at((placed.pen.x - frame.min.x) / frame.size().x).number();
            }
        }
    }

    /// The rectangle around the pictures of all the glyphs.
    pub(crate) fn ink_bounds(&self) -> Rect {
        let corners = self.glyphs.iter().flat_map(|Placed { glyph, pen, run, .. }| {
            [glyph.offset, glyph.offset + glyph.size].map(|corner| *pen + corner * self.runs[*run as usize].scale)
        });
        *self.ink_bounds.get_or_init(|| Rect::around(corners))
    }

    /// The rectangle around the characters that begin within a range of bytes. As in Moai, each is a line high and
    /// hangs from its baseline.
    pub(crate) fn bounds(&self, bytes: &Range<usize>) -> Option<Rect> {
        let glyphs = within(&self.glyphs, bytes).iter().filter(|placed| placed.glyph.size.x > 0.0);
        let widths = (glyphs.map(|placed| (placed, placed.glyph.reach())))
            .chain(within(&self.spaces, bytes).iter().map(|placed| (placed, placed.glyph.advance)));
        let corners = widths.flat_map(|(placed, width)| {
            let run = self.run_of(placed);
            [placed.pen, placed.pen + vec2(width * run.scale, run.line_height)]
        });
        Some(Rect::around(corners)).filter(|rect| rect.min.cmple(rect.max).all())
    }
}

fn round(units: f32) -> f32 {
    (units + 0.5).floor()
}

/// The glyphs whose characters begin within a range of bytes. Glyphs are in the order of the string.
fn within<'a>(glyphs: &'a [Placed], bytes: &Range<usize>) -> &'a [Placed] {
    let rest = &glyphs[glyphs.partition_point(|placed| (placed.byte as usize) < bytes.start)..];
    &rest[..rest.partition_point(|placed| (placed.byte as usize) < bytes.end)]
}
