//! The glyphs of a font at one size.

use std::cell::RefCell;
use std::rc::Rc;

use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use crate::face::{Rendering, Scaler};
use crate::glyph::RasterGlyph;
use crate::unicode::is_plain;
use crate::{Face, Font, Glyph, GlyphCache, GlyphTable, Sheet};

/// The most characters whose kerning a table gets from shaping, which takes every pair in turn.
const MAX_SHAPED_KERNING: usize = 256;

/// What new glyphs can be drawn from.
#[derive(Clone)]
pub(crate) enum GlyphOrigin {
    Face(Rc<Face>),
    Sheet(Rc<Sheet>),
}

enum Source {
    Face(Box<Scaler>),
    Sheet(Rc<Sheet>),
    /// The set was read from a file whole, with this kerning.
    Table(FxHashMap<(char, char), f32>),
}

pub(crate) struct GlyphSet {
    pub(crate) size: f32,
    /// 0 is the font's own.
    pub(crate) weight: u16,
    pub(crate) ascent: f32,
    pub(crate) line_height: f32,
    /// The cache that the set has put its glyphs in.
    pub(crate) cache: Option<Id>,
    source: Source,
    glyphs: RefCell<FxHashMap<char, Rc<Glyph>>>,
    /// The glyphs of an outline font, by their ids.
    outlines: RefCell<FxHashMap<u32, Rc<Glyph>>>,
}

impl From<GlyphTable> for GlyphSet {
    fn from(GlyphTable { size, ascent, line_height, glyphs, kerning }: GlyphTable) -> Self {
        let glyphs = RefCell::new(glyphs.into_iter().map(|(character, glyph)| (character, Rc::new(glyph))).collect());
        let (source, outlines) = (Source::Table(kerning), RefCell::default());
        Self { size, weight: 0, ascent, line_height, cache: None, source, glyphs, outlines }
    }
}

impl GlyphSet {
    pub(crate) fn new(origin: GlyphOrigin, size: f32, weight: u16, cache: Id) -> Self {
        let (ascent, line_height, source) = match origin {
            GlyphOrigin::Face(face) => {
                let scaler = Scaler::new(face, size, weight);
                (scaler.ascent(), scaler.line_height(), Source::Face(Box::new(scaler)))
            }
            GlyphOrigin::Sheet(sheet) => (sheet.ascent, sheet.line_height, Source::Sheet(sheet)),
        };
        let (glyphs, outlines) = Default::default();
        Self { size, weight, ascent, line_height, cache: Some(cache), source, glyphs, outlines }
    }

    pub(crate) fn is_from(&self, origin: &GlyphOrigin) -> bool {
        match (&self.source, origin) {
            (Source::Face(scaler), GlyphOrigin::Face(face)) => Rc::ptr_eq(&scaler.face, face),
            (Source::Sheet(ours), GlyphOrigin::Sheet(sheet)) => Rc::ptr_eq(ours, sheet),
            _ => false,
        }
    }

    /// Whether the set's font still has the reader and the cache with which to add glyphs to it.
    fn can_grow(&self, world: &World, font: Id) -> bool {
        world.get::<Font>(font).is_some_and(|font| font.reader().is_some() && font.cache() == self.cache)
    }

    /// Returns the outline font from which it can still draw any glyph.
    pub(crate) fn scaler(&self, world: &World, font: Id) -> Option<&Scaler> {
        if let Source::Face(scaler) = &self.source { self.can_grow(world, font).then_some(scaler) } else { None }
    }

    /// Whether it has a character, or could draw it.
    pub(crate) fn has(&self, world: &World, font: Id, character: char) -> bool {
        match (self.glyphs.borrow().get(&character), &self.source) {
            (Some(glyph), _) => !glyph.is_missing,
            (None, Source::Face(scaler)) => self.can_grow(world, font) && scaler.index_of(character) != 0,
            (None, Source::Sheet(sheet)) => self.can_grow(world, font) && sheet.has(character),
            (None, Source::Table(_)) => false,
        }
    }

    /// A character's glyph, which is drawn now if it is new and the set's font can still do that.
    #[inline]
    pub(crate) fn glyph(&self, world: &mut World, font: Id, character: char) -> Option<Rc<Glyph>> {
        let known = self.glyphs.borrow().get(&character).cloned();
        known.or_else(|| self.load(world, font, character, false))
    }

    /// Adds a character. One that `is_preloaded` goes into the font's cache even if that is crowded.
    pub(crate) fn load(&self, world: &mut World, font: Id, character: char, is_preloaded: bool) -> Option<Rc<Glyph>> {
        let known = self.glyphs.borrow().get(&character).filter(|glyph| !glyph.is_left_out).cloned();
        let glyph = match &self.source {
            _ if known.is_some() || !self.can_grow(world, font) => return known,
            Source::Face(scaler) => self.outline(world, font, scaler.index_of(character), is_preloaded)?,
            Source::Sheet(sheet) => self.insert(world, font, sheet.draw(character)?),
            Source::Table(_) => return None,
        };
        self.glyphs.borrow_mut().insert(character, Rc::clone(&glyph));
        Some(glyph)
    }

    /// A glyph of an outline font, by its id.
    pub(crate) fn outline(&self, world: &mut World, font: Id, index: u32, is_preloaded: bool) -> Option<Rc<Glyph>> {
        if let Some(glyph) = self.outlines.borrow().get(&index).filter(|glyph| !(is_preloaded && glyph.is_left_out)) {
            return Some(Rc::clone(glyph));
        }
        let has_picture = is_preloaded || !world.get::<GlyphCache>(self.cache?)?.is_crowded();
        let drawn = self.scaler(world, font)?.draw(index, Rendering { has_picture, ..Rendering::PLAIN });
        let glyph = self.insert(world, font, drawn);
        self.outlines.borrow_mut().insert(index, Rc::clone(&glyph));
        Some(glyph)
    }

    fn insert(&self, world: &mut World, font: Id, RasterGlyph { mut glyph, picture }: RasterGlyph) -> Rc<Glyph> {
        if let Some(picture) = picture {
            glyph.place = self.cache.and_then(|cache| GlyphCache::insert(world, cache, &picture, glyph.is_colored));
            glyph.is_left_out = glyph.place.is_none();
        }
        glyph.is_kerned.set(world.get::<Font>(font).is_some_and(|font| font.flags & Font::AUTOLOAD_KERNING != 0));
        Rc::new(glyph)
    }

    /// Draws the characters that another set has, and kerns those that it has kerned.
    pub(crate) fn draw_glyphs_of(&self, other: &Self, world: &mut World, font: Id) {
        for (character, old) in other.table().glyphs {
            if let Some(new) = self.load(world, font, character, old.place.is_some()) {
                new.is_kerned.set(old.is_kerned.get());
            }
        }
    }

    #[inline]
    pub(crate) fn kerning(&self, left: (char, &Glyph), right: (char, &Glyph)) -> f32 {
        match &self.source {
            Source::Face(scaler) if left.1.is_kerned.get() || right.1.is_kerned.get() => {
                scaler.kerning((left.0, left.1.index), (right.0, right.1.index))
            }
            Source::Table(pairs) => pairs.get(&(left.0, right.0)).copied().unwrap_or(0.0),
            _ => 0.0,
        }
    }

    pub(crate) fn kern_all(&self) {
        self.glyphs.borrow().values().for_each(|glyph| glyph.is_kerned.set(true));
    }

    /// The glyphs so far, in the order of their characters.
    pub(crate) fn table(&self) -> GlyphTable {
        let mut glyphs: Vec<_> =
            self.glyphs.borrow().iter().map(|(&character, glyph)| (character, Glyph::clone(glyph))).collect();
        glyphs.sort_by_key(|&(character, _)| character);
        let kerning = match &self.source {
            Source::Table(pairs) => pairs.clone(),
            Source::Sheet(_) => FxHashMap::default(),
            Source::Face(scaler) => {
                let by_index: FxHashMap<_, _> =
                    glyphs.iter().rev().map(|(character, glyph)| (glyph.index, (*character, glyph))).collect();
                let plain = glyphs.iter().filter(|(character, _)| is_plain(*character)).map(|(_, glyph)| glyph.index);
                (scaler.kerned_pairs(&plain.take(MAX_SHAPED_KERNING).collect::<Vec<_>>()).into_iter())
                    .filter_map(|(left, right)| Some((*by_index.get(&left)?, *by_index.get(&right)?)))
                    .map(|(left, right)| ((left.0, right.0), self.kerning(left, right)))
                    .filter(|&(_, amount)| amount != 0.0)
                    .collect()
            }
        };
        GlyphTable { size: self.size, ascent: self.ascent, line_height: self.line_height, glyphs, kerning }
    }
}
