//! Breaks text into lines and places its glyphs.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use glam::{Vec2, Vec4, vec2};
use moai_sim::curve::Curve;
use moai_sim::geometry::Rect;
use moai_sim::{Id, World};

use crate::glyph_set::GlyphSet;
use crate::markup::Span;
use crate::{Font, Glyph};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Left or top.
    Start,
    Center,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordBreak {
    /// A word that is wider than a whole line is cut short.
    AtSpaces,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub frame: Rect,
    pub horizontal: Align,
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
            horizontal: Align::Start,
            vertical: Align::Start,
            word_break: WordBreak::AtSpaces,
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
    pub(crate) font_revision: u32,
    pub(crate) size: f32,
    pub(crate) scale: f32,
}

/// What the glyphs of one span share.
pub(crate) struct Run {
    pub(crate) typeface: Typeface,
    pub(crate) color: Option<Vec4>,
    /// From the glyphs' pixels to the layout's units.
    pub(crate) scale: f32,
    set: Rc<GlyphSet>,
}

impl Run {
    fn line_height(&self) -> f32 {
        self.set.line_height * self.scale
    }
}

pub(crate) struct Placed {
    pub(crate) glyph: Rc<Glyph>,
    /// On the baseline.
    pub(crate) pen: Vec2,
    /// Where its character begins in the string.
    pub(crate) byte: usize,
    pub(crate) run: usize,
}

#[derive(Default)]
pub(crate) struct Line {
    pub(crate) rect: Rect,
    pub(crate) ascent: f32,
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
    /// Whether any of its glyphs is left out of its cache.
    pub(crate) has_gaps: bool,
    /// How many times it has been filled.
    pub(crate) revision: u64,
    ink_bounds: OnceCell<Rect>,
}

impl Layout {
    /// Replaces the layout with as much of the spans as fits. It reads no further than that.
    pub(crate) fn fill(
        &mut self,
        world: &mut World,
        text: &[u8],
        spans: impl IntoIterator<Item = Span<Typeface>>,
        format: &Format,
    ) {
        self.revision += 1;
        self.ink_bounds.take();
        self.runs.clear();
        self.glyphs.clear();
        self.spaces.clear();
        self.lines.clear();
        let mut setter = Typesetter::new(self, format);
        let next_page =
            spans.into_iter().find_map(|span| setter.set_span(world, &span, characters(text, span.bytes.clone())));
        if next_page.is_none() {
            setter.end_word();
            setter.end_line();
        }
        let height = setter.top;
        self.next_page = next_page;
        self.has_gaps = self.glyphs.iter().any(|placed| placed.glyph.is_left_out);
        self.align(format, height);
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
            let shift = vec2(start(format.horizontal, 0, line.rect.max.x), top);
            line.rect = Rect { min: line.rect.min + shift, max: line.rect.max + shift };
            for placed in self.glyphs[line.glyphs.clone()].iter_mut().chain(&mut self.spaces[line.spaces.clone()]) {
                placed.pen = line.rect.min + vec2(placed.pen.x, line.ascent);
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
            [glyph.offset, glyph.offset + glyph.size].map(|corner| *pen + corner * self.runs[*run].scale)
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
            let run = &self.runs[placed.run];
            [placed.pen, placed.pen + vec2(width * run.scale, run.line_height())]
        });
        Some(Rect::around(corners)).filter(|rect| rect.min.cmple(rect.max).all())
    }
}

fn round(units: f32) -> f32 {
    (units + 0.5).floor()
}

/// The glyphs whose characters begin within a range of bytes. Glyphs are in the order of the string.
fn within<'a>(glyphs: &'a [Placed], bytes: &Range<usize>) -> &'a [Placed] {
    let rest = &glyphs[glyphs.partition_point(|placed| placed.byte < bytes.start)..];
    &rest[..rest.partition_point(|placed| placed.byte < bytes.end)]
}

/// Each character with its position in the string. Bytes that are not UTF-8 give the replacement character.
fn characters(text: &[u8], mut bytes: Range<usize>) -> impl Iterator<Item = (usize, char)> {
    std::iter::from_fn(move || {
        // `utf8_chunks` checks all that it is given, which must not be the rest of a book.
        let position = bytes.start;
        let chunk = text[position..bytes.end.min(position + char::MAX.len_utf8())].utf8_chunks().next()?;
        let character = chunk.valid().chars().next();
        bytes.start += character.map_or(chunk.invalid().len(), char::len_utf8);
        Some((position, character.unwrap_or(char::REPLACEMENT_CHARACTER)))
    })
}

/// The glyphs that move to the next line together.
struct Word {
    first_glyph: usize,
    left: f32,
    right: f32,
    /// The line height and ascent of the word's first glyph.
    height: f32,
    ascent: f32,
}

/// Fills a layout from the top down. It leaves each glyph's pen relative to the start of its line.
struct Typesetter<'a> {
    layout: &'a mut Layout,
    format: &'a Format,
    room: Vec2,
    /// The top of the current line.
    top: f32,
    pen: f32,
    /// The words that are known to fit on that line.
    line: Line,
    word: Option<Word>,
    /// The glyph before the pen, for kerning.
    previous: Option<(char, Rc<Glyph>)>,
    /// A line feed has left no room for another line.
    is_full: bool,
}

impl<'a> Typesetter<'a> {
    fn new(layout: &'a mut Layout, format: &'a Format) -> Self {
        let (room, line) = (format.frame.size(), Line::default());
        Self { layout, format, room, top: 0.0, pen: 0.0, line, word: None, previous: None, is_full: false }
    }

    /// Returns where the next page begins, if this one has become full.
    fn set_span(
        &mut self,
        world: &mut World,
        span: &Span<Typeface>,
        characters: impl Iterator<Item = (usize, char)>,
    ) -> Option<usize> {
        let Span { style: typeface, color, .. } = *span;
        let (set, scale) = Font::glyph_set(world, typeface.font, typeface.size)?;
        let scale = scale * typeface.scale * self.format.glyph_scale;
        if self.layout.runs.last().is_some_and(|run| !Rc::ptr_eq(&run.set, &set)) {
            self.previous = None;
        }
        self.layout.runs.push(Run { typeface, color, scale, set: Rc::clone(&set) });

        for (byte, character) in characters {
            if self.is_full {
                return Some(byte);
            }
            match character {
                '\n' => self.feed_line(set.line_height * scale),
                '\0' | '\t' | '\r' => {}
                _ => {
                    let Some(glyph) = set.glyph(world, typeface.font, character) else { continue };
                    if let Some((left, left_glyph)) = self.previous.replace((character, Rc::clone(&glyph))) {
                        self.pen += set.kerning((left, &left_glyph), (character, &glyph)) * scale;
                    }
                    let advance = glyph.advance * scale;
                    let placed = Placed { glyph, pen: vec2(self.pen, 0.0), byte, run: self.layout.runs.len() - 1 };
                    if character == ' ' {
                        self.end_word();
                        self.layout.spaces.push(placed);
                    } else if !self.add_to_word(placed) {
                        return Some(self.abandon_line().unwrap_or(byte));
                    }
                    self.pen += advance;
                }
            }
        }
        None
    }

    /// Returns whether the page has room for the word.
    fn add_to_word(&mut self, placed: Placed) -> bool {
        let run = &self.layout.runs[placed.run];
        let reach = placed.glyph.reach() * run.scale;
        let mut word = self.word.take().unwrap_or(Word {
            first_glyph: self.layout.glyphs.len(),
            left: self.pen,
            right: self.pen,
            height: run.line_height(),
            ascent: run.set.ascent * run.scale,
        });
        if self.pen + reach > self.room.x {
            self.wrap(&mut word);
        }
        if self.pen + reach <= self.room.x {
            word.right = self.pen + reach;
            self.layout.glyphs.push(Placed { pen: vec2(self.pen, 0.0), ..placed });
        }
        let fits = self.top + word.height <= self.room.y;
        self.word = Some(word);
        if self.format.word_break == WordBreak::Anywhere {
            self.end_word();
        }
        fits
    }

    /// Moves a word to the start of a line, and drops the spaces before it.
    fn wrap(&mut self, word: &mut Word) {
        if word.left == 0.0 && self.line.glyphs.is_empty() {
            return;
        }
        let pen = self.pen - word.left;
        self.layout.spaces.truncate(self.line.spaces.end);
        if !self.line.glyphs.is_empty() {
            self.end_line();
        }
        for placed in &mut self.layout.glyphs[word.first_glyph..] {
            placed.pen.x -= word.left;
        }
        (self.pen, word.left, word.right) = (pen, 0.0, word.right - word.left);
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take().filter(|word| word.first_glyph < self.layout.glyphs.len()) else { return };
        let line = &mut self.line;
        line.rect.max = line.rect.max.max(vec2(word.right, self.top + word.height));
        line.ascent = line.ascent.max(word.ascent);
        (line.glyphs.end, line.spaces.end) = (self.layout.glyphs.len(), self.layout.spaces.len());
    }

    fn feed_line(&mut self, line_height: f32) {
        self.end_word();
        if self.line.glyphs.is_empty() {
            self.line.rect.max.y += line_height;
        }
        self.end_line();
        self.previous = None;
        self.is_full = self.top + line_height > self.room.y;
    }

    fn end_line(&mut self) {
        let (glyphs, spaces) = (self.line.glyphs.end, self.layout.spaces.len());
        self.line.spaces.end = spaces;
        (self.pen, self.top) = (0.0, round(self.line.rect.max.y + self.format.line_spacing));
        let rect = Rect::new(0.0, self.top, 0.0, self.top);
        let next = Line { rect, ascent: 0.0, glyphs: glyphs..glyphs, spaces: spaces..spaces };
        self.layout.lines.push(std::mem::replace(&mut self.line, next));
    }

    /// Removes the current line, and returns the position of its first glyph in the string.
    fn abandon_line(&mut self) -> Option<usize> {
        self.layout.spaces.truncate(self.line.spaces.start);
        self.layout.glyphs.drain(self.line.glyphs.start..).next().map(|placed| placed.byte)
    }
}
