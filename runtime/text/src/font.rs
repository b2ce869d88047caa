//! A typeface in all the sizes that a game uses.

use std::rc::Rc;

use moai_sim::{Held, Id, Part, World};

use crate::glyph_set::{GlyphOrigin, GlyphSet};
use crate::{Face, GlyphCache, GlyphTable, Sheet};

/// For text that has no size, in a font that has no default.
const FALLBACK_SIZE: f32 = 16.0;
/// Outlines are drawn at sizes within this range, and scaled to any other.
const MIN_DRAWN_SIZE: f32 = 1.0;
const MAX_DRAWN_SIZE: f32 = 512.0;
/// A game that animates a size asks for ever more sizes. Beyond this many, the oldest that no text uses is dropped.
/// If all are in use, the nearest size is scaled.
const MAX_SIZES: usize = 256;

/// Where a font gets new glyphs from.
pub enum Reader {
    /// The font's own file.
    Outlines,
    Sheets(Vec<Rc<Sheet>>),
}

impl Part for Reader {}

impl Reader {
    /// Replaces any sheet of the same size.
    pub fn add_sheet(&mut self, sheet: Sheet) {
        if let Self::Sheets(sheets) = self {
            sheets.retain(|old| old.size != sheet.size);
            sheets.push(Rc::new(sheet));
        }
    }
}

pub struct Font {
    pub filename: String,
    pub flags: u32,
    /// For styles that have no size. It is 0 until it is set or a size is first used.
    pub default_size: f32,
    face: Option<Rc<Face>>,
    reader: Held,
    cache: Held,
    fallbacks: Vec<Id>,
    sets: Vec<Rc<GlyphSet>>,
    /// A script has been told of a character that the font lacks.
    has_warned_of_missing_glyph: bool,
    /// Counts the changes after which text must be laid out again.
    revision: u32,
}

impl Part for Font {}

impl Default for Font {
    fn default() -> Self {
        Self {
            filename: String::new(),
            flags: Self::AUTOLOAD_KERNING,
            default_size: 0.0,
            face: None,
            reader: Held::NONE,
            cache: Held::NONE,
            fallbacks: Vec::new(),
            sets: Vec::new(),
            has_warned_of_missing_glyph: false,
            revision: 0,
        }
    }
}

/// Refers to the built-in font, which is its own reader and cache.
struct BuiltIn(Id);

impl Part for BuiltIn {}

impl Font {
    pub const AUTOLOAD_KERNING: u32 = 1;
    pub const MAX_FALLBACKS: usize = 32;

    /// The font for text that has none. It is made on first use, and remembered on `anchor`.
    pub fn built_in(world: &mut World, anchor: Id) -> Id {
        if let Some(&BuiltIn(id)) = world.get(anchor) {
            return id;
        }
        let id = world.create_internal();
        let face = Face::built_in().ok().map(Rc::new);
        world.add(id, Self { face, default_size: FALLBACK_SIZE, ..Self::default() });
        world.add(id, Reader::Outlines);
        world.add(id, GlyphCache::dynamic());
        Self::set_reader(world, id, Some(id));
        Self::set_cache(world, id, Some(id));
        world.add(anchor, BuiltIn(id));
        id
    }

    pub fn reader(&self) -> Option<Id> {
        self.reader.get()
    }

    pub fn cache(&self) -> Option<Id> {
        self.cache.get()
    }

    pub fn fallbacks(&self) -> &[Id] {
        &self.fallbacks
    }

    /// Sets the fonts that are tried in turn for a character that this one lacks. Their own fallbacks are not.
    pub fn set_fallbacks(world: &mut World, id: Id, fallbacks: Vec<Id>) {
        let mut old = Vec::new();
        Self::edit(world, id, |font| old = std::mem::replace(&mut font.fallbacks, fallbacks.clone()));
        old.iter().for_each(|&fallback| world.unlink_node(id, fallback));
        fallbacks.iter().filter(|&&fallback| fallback != id).for_each(|&fallback| world.link_node(id, fallback));
        world.retain(id, fallbacks);
        world.release(id, old);
    }

    /// Returns numbers that change whenever text in this font must be laid out again.
    pub(crate) fn revisions(&self, world: &World) -> [u32; 2] {
        let fallbacks = self.fallbacks.iter().filter_map(|&id| world.get::<Self>(id));
        [self.revision, fallbacks.fold(0, |sum, fallback| fallback.revision.wrapping_add(sum))]
    }

    /// Returns a warning of a character that the font lacks, unless there has been one.
    pub(crate) fn missing_glyph_warning(&mut self, character: char) -> Option<String> {
        let name = self.filename.rsplit('/').next().filter(|name| !name.is_empty());
        let font = name.map_or("the font".into(), |name| format!("the font '{name}'"));
        (!std::mem::replace(&mut self.has_warned_of_missing_glyph, true)).then(|| {
            let (shown, code) = (character.escape_debug(), u32::from(character));
            format!("{font} has no glyph for '{shown}' (U+{code:04X}); give it a font that has, with setFallbacks")
        })
    }

    /// Changes a font, and marks the text that uses it for a new layout.
    pub fn edit(world: &mut World, id: Id, change: impl FnOnce(&mut Self)) {
        if let Some(font) = world.get_mut::<Self>(id) {
            change(font);
            font.revision = font.revision.wrapping_add(1);
            world.mark(id);
        }
    }

    pub fn set_reader(world: &mut World, id: Id, reader: Option<Id>) {
        world.set_held(id, reader, |font: &mut Self| &mut font.reader);
        Self::edit(world, id, |_| {});
    }

    pub fn set_cache(world: &mut World, id: Id, cache: Option<Id>) {
        world.set_held(id, cache, |font: &mut Self| &mut font.cache);
        Self::edit(world, id, |_| {});
    }

    pub fn set_face(&mut self, face: Face) {
        // Games load one file again and again to add sizes, which must not cost them the glyphs that they have.
        if self.face.as_ref().is_none_or(|old| old.bytes() != face.bytes()) {
            self.face = Some(Rc::new(face));
            self.sets.retain(|set| set.cache.is_none());
        }
    }

    /// Whether the font still has the means to draw the glyphs that it has.
    pub fn can_redraw(world: &World, id: Id) -> bool {
        let Some(font) = world.get::<Self>(id) else { return false };
        font.reader().is_some() && world.follow(&font.cache).is_some_and(GlyphCache::is_dynamic)
    }

    /// Draws all glyphs again, from a new face or after a change to the reader.
    pub fn redraw(world: &mut World, id: Id, face: Option<Face>) {
        let Some(font) = world.get_mut::<Self>(id) else { return };
        font.face = face.map(Rc::new).or(font.face.take());
        let Some(cache) = font.cache() else { return };
        let shares_cache = |other: &Id| world.get::<Self>(*other).is_some_and(|font| font.cache() == Some(cache));
        let mut fonts: Vec<_> = world.ids().filter(shares_cache).collect();
        // The old glyphs' space can only be freed by emptying the whole cache.
        if fonts.iter().all(|&font| Self::can_redraw(world, font)) {
            GlyphCache::clear(world, cache);
        } else {
            fonts = vec![id];
        }
        for font in fonts {
            let mut old_sets = Vec::new();
            Self::edit(world, font, |font| old_sets = std::mem::take(&mut font.sets));
            for old in old_sets {
                if let Some((new, _)) = Self::glyph_set(world, font, old.size, old.weight) {
                    new.draw_glyphs_of(&old, world, font);
                }
            }
        }
    }

    /// Replaces all glyphs with ones whose pictures are in a static cache.
    pub fn set_tables(&mut self, tables: impl IntoIterator<Item = GlyphTable>) {
        self.sets = tables.into_iter().filter(|table| table.size > 0.0).map(|table| Rc::new(table.into())).collect();
        if self.default_size <= 0.0 {
            self.default_size = self.sets.first().map_or(0.0, |set| set.size);
        }
    }

    pub fn tables(&self) -> impl Iterator<Item = GlyphTable> {
        self.sets.iter().filter(|set| set.weight == 0).map(|set| set.table())
    }

    /// Applies kerning to the glyphs so far, of one size or of all.
    pub fn kern(&self, size: Option<f32>) {
        self.sets.iter().filter(|set| size.is_none_or(|size| size == set.size)).for_each(|set| set.kern_all());
    }

    pub fn preload(world: &mut World, id: Id, characters: &str, size: f32) {
        if let Some((set, _)) = Self::glyph_set(world, id, size, 0) {
            for character in characters.chars() {
                set.load(world, id, character, true);
            }
        }
    }

    /// The glyphs for text of a size and a weight, and what to scale them by.
    pub(crate) fn glyph_set(world: &mut World, id: Id, size: f32, weight: u16) -> Option<(Rc<GlyphSet>, f32)> {
        let font = world.get_mut::<Self>(id)?;
        let is_usable = |size: &f32| *size > 0.0 && size.is_finite();
        if !is_usable(&font.default_size) && is_usable(&size) {
            font.default_size = size;
        }
        let size = [size, font.default_size].into_iter().find(is_usable).unwrap_or(FALLBACK_SIZE);
        let weight = if font.face.as_ref().is_some_and(|face| face.has_weights) { weight } else { 0 };
        Self::add_set(world, id, size, weight);
        let sets = &world.get::<Self>(id)?.sets;
        let weight = sets.iter().map(|set| set.weight).min_by_key(|other| other.abs_diff(weight))?;
        let set = nearest(sets.iter().filter(|set| set.weight == weight), size, |set| set.size)?;
        Some((Rc::clone(set), size / set.size))
    }

    /// Starts a set for a size and a weight, unless the font has one or cannot make one.
    fn add_set(world: &mut World, id: Id, size: f32, weight: u16) -> Option<()> {
        let font = world.get::<Self>(id)?;
        world.follow::<GlyphCache>(&font.cache).filter(|cache| cache.is_dynamic())?;
        let (origin, size) = match world.follow(&font.reader)? {
            Reader::Outlines => (GlyphOrigin::Face(font.face.clone()?), size.clamp(MIN_DRAWN_SIZE, MAX_DRAWN_SIZE)),
            Reader::Sheets(sheets) => nearest(sheets.iter(), size, |sheet| sheet.size)
                .map(|sheet| (GlyphOrigin::Sheet(Rc::clone(sheet)), sheet.size))?,
        };
        let font = world.get_mut::<Self>(id)?;
        let (cache, sets) = (font.cache.get()?, &mut font.sets);
        sets.retain(|set| set.cache == Some(cache) && (set.size != size || set.is_from(&origin)));
        if sets.iter().all(|set| (set.size, set.weight) != (size, weight)) {
            if sets.len() == MAX_SIZES {
                sets.remove(sets.iter().position(|set| Rc::strong_count(set) == 1)?);
            }
            sets.push(Rc::new(GlyphSet::new(origin, size, weight, cache)));
        }
        Some(())
    }
}

/// Returns the item nearest to `size`. In a tie the smaller item wins.
fn nearest<'a, T>(items: impl Iterator<Item = &'a T>, size: f32, size_of: impl Fn(&T) -> f32) -> Option<&'a T> {
    let distance = |item: &T| (f64::from(size_of(item)) - f64::from(size)).abs();
    items.min_by(|a, b| distance(a).total_cmp(&distance(b)).then(size_of(a).total_cmp(&size_of(b))))
}
