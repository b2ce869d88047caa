//! Fills a layout's lines from the top down, in the order of the string.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use glam::{Vec2, vec2};
use moai_sim::geometry::Rect;
use moai_sim::{Id, World};
use unicode_bidi::Level;

use super::{Format, Layout, Line, Placed, Run, Typeface, WordBreak, round};
use crate::face::ShapedGlyph;
use crate::markup::Span;
use crate::unicode::{is_invisible, is_space};
use crate::{Font, Glyph};

/// It breaks, with the byte at which the next page begins, once the page is full.
pub(super) type Progress = ControlFlow<usize>;

/// The glyphs that move to the next line together.
struct Word {
    first_glyph: usize,
    left: f32,
    right: f32,
    /// The line height and ascent of the word's first glyph.
    height: f32,
    ascent: f32,
}

/// It leaves each glyph's pen relative to the start of its line's baseline.
pub(super) struct Typesetter<'a> {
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

impl Run {
    /// Returns the run for a span in its own font, or `None` if that font has no glyphs.
    pub(super) fn of(world: &mut World, span: &Span<Typeface>, glyph_scale: f32) -> Option<Self> {
        let Span { style: typeface @ Typeface { font, size, weight, .. }, color, .. } = *span;
        let (set, scale) = Font::glyph_set(world, font, size, weight)?;
        let scale = scale * typeface.scale * glyph_scale;
        let (line_height, ascent) = (set.line_height * scale, set.ascent * scale);
        let size = if size > 0.0 { size } else { world.get::<Font>(font)?.default_size };
        let typeface = Typeface {
            size: if size > 0.0 { size } else { set.size },
            scale: typeface.scale * glyph_scale,
            ..typeface
        };
        Some(Self { typeface, color, font, set, scale, line_height, ascent, level: Level::ltr() })
    }

    fn in_font(&self, world: &mut World, font: Id) -> Option<Self> {
        let (set, scale) = Font::glyph_set(world, font, self.typeface.size, self.typeface.weight)?;
        Some(Self { font, set, scale: scale * self.typeface.scale, ..*self })
    }

    /// Returns the run in the first of the font's fallbacks that `suits`.
    pub(super) fn fallback(&self, world: &mut World, suits: impl Fn(&World, &Self) -> bool) -> Option<Self> {
        let count = world.get::<Font>(self.font)?.fallbacks().len();
        (0..count).find_map(|number| {
            let font = world.get::<Font>(self.font)?.fallbacks()[number];
            self.in_font(world, font).filter(|run| suits(world, run))
        })
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.set, &other.set)
            && (self.typeface, self.color, self.level) == (other.typeface, other.color, other.level)
    }
}

impl<'a> Typesetter<'a> {
    pub(super) fn new(layout: &'a mut Layout, format: &'a Format, start: usize) -> Self {
        let room = Vec2::select(format.limits, format.frame.size(), Vec2::INFINITY);
        let line = Line { bytes: start..start, ..Line::default() };
        Self { layout, format, room, top: 0.0, pen: 0.0, line, word: None, previous: None, is_full: false }
    }

    pub(super) fn glyph_scale(&self) -> f32 {
        self.format.glyph_scale
    }

    pub(super) fn set_direction(&mut self, level: Level) {
        self.line.is_right_to_left = level.is_rtl();
    }

    pub(super) fn is_right_to_left(&self) -> bool {
        self.line.is_right_to_left
    }

    /// Ends the last line at the byte `end`, unless the page is full. Returns the height of all lines.
    pub(super) fn finish(mut self, end: Option<usize>) -> f32 {
        if let Some(end) = end {
            self.end_word();
            self.end_line(end, end);
        }
        self.top
    }

    fn begin_run(&mut self, run: &Run) {
        let last = self.layout.runs.last();
        if last.is_some_and(|last| !Rc::ptr_eq(&last.set, &run.set)) {
            self.previous = None;
        }
        if !last.is_some_and(|last| last.is_like(run)) {
            self.layout.runs.push(run.clone());
        }
    }

    /// Sets characters with one glyph for each, from the run's font or else from its fallbacks. A line can break at a
    /// space, and before each character for which `can_break` says so.
    #[inline]
    pub(super) fn set_characters(
        &mut self,
        world: &mut World,
        run: &Run,
        characters: impl Iterator<Item = (usize, char, bool)>,
    ) -> Progress {
        self.begin_run(run);
        for (byte, character, can_break) in characters {
            if self.is_full {
                return Break(byte);
            }
            if can_break {
                self.end_word();
            }
            match character {
                '\n' => self.feed_line(run.line_height, byte),
                '\0' | '\t' | '\r' => {}
                _ => match run.set.glyph(world, run.font, character) {
                    Some(glyph) if !glyph.is_missing => self.set_character(run, byte, character, glyph)?,
                    placeholder => self.set_missing_character(world, run, (byte, character), placeholder)?,
                },
            }
        }
        Continue(())
    }

    #[cold]
    fn set_missing_character(
        &mut self,
        world: &mut World,
        run: &Run,
        (byte, character): (usize, char),
        placeholder: Option<Rc<Glyph>>,
    ) -> Progress {
        let fallback = run.fallback(world, |world, run| run.set.has(world, run.font, character));
        if let Some((glyph, fallback)) =
            fallback.and_then(|run| Some((run.set.glyph(world, run.font, character)?, run)))
        {
            self.begin_run(&fallback);
            self.set_character(&fallback, byte, character, glyph)?;
            self.begin_run(run);
            return Continue(());
        }
        self.note_missing(run, character);
        placeholder.map_or(Continue(()), |glyph| self.set_character(run, byte, character, glyph))
    }

    fn note_missing(&mut self, run: &Run, character: char) {
        if !character.is_whitespace() && !is_invisible(character) {
            self.layout.missing.get_or_insert((run.typeface.font, character));
        }
    }

    #[inline(always)]
    fn set_character(&mut self, run: &Run, byte: usize, character: char, glyph: Rc<Glyph>) -> Progress {
        if let Some((left, left_glyph)) = self.previous.replace((character, Rc::clone(&glyph))) {
            self.pen += run.set.kerning((left, &left_glyph), (character, &glyph)) * run.scale;
        }
        let (width, reach) = (glyph.advance * run.scale, glyph.reach() * run.scale);
        let placed = self.placed(glyph, byte, Vec2::ZERO, width);
        self.set_cluster(run, [placed], (byte, is_space(character)), width, reach)
    }

    /// Sets the glyphs that shaping has given for one cluster, which begins with `character`.
    pub(super) fn set_shaped(
        &mut self,
        world: &mut World,
        run: &Run,
        (byte, character): (usize, char),
        glyphs: &[ShapedGlyph],
    ) -> Progress {
        if self.is_full {
            return Break(byte);
        }
        self.begin_run(run);
        (self.previous, self.layout.is_shaped) = (None, true);
        if glyphs.iter().any(|glyph| glyph.index == 0) {
            self.note_missing(run, character);
        }
        let (width, mut pen) = (glyphs.iter().map(|glyph| glyph.advance).sum::<f32>() * run.scale, Vec2::ZERO);
        let placed = glyphs.iter().filter_map(|shaped| {
            let offset = (pen + shaped.offset) * run.scale;
            pen.x += shaped.advance;
            Some(self.placed(run.set.outline(world, run.font, shaped.index, false)?, byte, offset, width))
        });
        let placed: smallvec::SmallVec<[_; 4]> = placed.collect();
        self.set_cluster(run, placed, (byte, is_space(character) && glyphs.len() == 1), width, width)
    }

    /// Returns a glyph of the current run, at an offset from the left edge of its cluster.
    #[inline(always)]
    fn placed(&self, glyph: Rc<Glyph>, byte: usize, offset: Vec2, cluster_width: f32) -> Placed {
        let run = self.layout.runs.len() as u32 - 1;
        Placed { glyph, pen: offset, byte: byte as u32, run, inset: offset.x, cluster_width }
    }

    /// `reach` is how much room the cluster needs at the end of a line.
    #[inline(always)]
    fn set_cluster(
        &mut self,
        run: &Run,
        glyphs: impl IntoIterator<Item = Placed>,
        (byte, is_space): (usize, bool),
        width: f32,
        reach: f32,
    ) -> Progress {
        let mut fits = true;
        if is_space {
            self.end_word();
        } else {
            if self.word.is_none() {
                self.begin_word(run);
            }
            if self.pen + reach > self.room.x {
                self.wrap(run, byte, reach);
            }
            if let Some(word) = &mut self.word {
                (word.right, fits) = (self.pen + reach, self.top + word.height <= self.room.y);
            }
        }
        let list = if is_space { &mut self.layout.spaces } else { &mut self.layout.glyphs };
        for placed in glyphs {
            list.push(Placed { pen: placed.pen + vec2(self.pen, 0.0), ..placed });
        }
        if !fits {
            return Break(self.abandon_line().unwrap_or(byte));
        }
        if self.format.word_break == WordBreak::Anywhere {
            self.end_word();
        }
        self.pen += width;
        Continue(())
    }

    #[inline]
    fn begin_word(&mut self, run: &Run) {
        let (first_glyph, height, ascent) = (self.layout.glyphs.len(), run.line_height, run.ascent);
        self.word = Some(Word { first_glyph, left: self.pen, right: self.pen, height, ascent });
    }

    /// Makes room for the cluster at `byte`. Its word moves to the start of a line, and the spaces before the word are
    /// dropped. A word that is wider than a line is broken before the cluster.
    fn wrap(&mut self, run: &Run, byte: usize, reach: f32) {
        let Some(mut word) = self.word.take() else { return };
        let (pen, has_glyphs) = (self.pen - word.left, word.first_glyph < self.layout.glyphs.len());
        let start = self.layout.glyphs.get(word.first_glyph).map_or(byte, |placed| placed.byte as usize);
        let end = self.layout.spaces.get(self.line.spaces.end).map_or(start, |placed| placed.byte as usize);
        self.layout.spaces.truncate(self.line.spaces.end);
        if !self.line.glyphs.is_empty() {
            self.end_line(end, start);
        }
        for placed in &mut self.layout.glyphs[word.first_glyph..] {
            placed.pen.x -= word.left;
        }
        (self.pen, word.left, word.right) = (pen, 0.0, word.right - word.left);
        let is_broken = has_glyphs && self.pen + reach > self.room.x && self.top + word.height <= self.room.y;
        self.word = Some(word);
        if is_broken {
            self.end_word();
            self.end_line(byte, byte);
            self.begin_word(run);
        }
    }

    /// A line can break here.
    #[inline]
    pub(super) fn end_word(&mut self) {
        let Some(word) = self.word.take().filter(|word| word.first_glyph < self.layout.glyphs.len()) else { return };
        let line = &mut self.line;
        line.rect.max = line.rect.max.max(vec2(word.right, self.top + word.height));
        line.ascent = line.ascent.max(word.ascent);
        (line.glyphs.end, line.spaces.end) = (self.layout.glyphs.len(), self.layout.spaces.len());
    }

    fn feed_line(&mut self, line_height: f32, byte: usize) {
        self.end_word();
        if self.line.glyphs.is_empty() {
            self.line.rect.max.y += line_height;
        }
        self.end_line(byte, byte + 1);
        self.previous = None;
        self.is_full = self.top + line_height > self.room.y;
    }

    /// `end` is the byte at which this line ends, and `next` the one at which the next line begins.
    fn end_line(&mut self, end: usize, next: usize) {
        let (glyphs, spaces) = (self.line.glyphs.end, self.layout.spaces.len());
        (self.line.spaces.end, self.line.bytes.end) = (spaces, end);
        (self.pen, self.top) = (0.0, round(self.line.rect.max.y + self.format.line_spacing));
        let rect = Rect::new(0.0, self.top, 0.0, self.top);
        let next = Line {
            rect,
            ascent: 0.0,
            is_right_to_left: self.line.is_right_to_left,
            bytes: next..next,
            glyphs: glyphs..glyphs,
            spaces: spaces..spaces,
        };
        self.layout.lines.push(std::mem::replace(&mut self.line, next));
    }

    /// Removes the current line, and returns the position of its first glyph in the string.
    fn abandon_line(&mut self) -> Option<usize> {
        self.layout.spaces.truncate(self.line.spaces.start);
        self.layout.glyphs.drain(self.line.glyphs.start..).next().map(|placed| placed.byte as usize)
    }
}
