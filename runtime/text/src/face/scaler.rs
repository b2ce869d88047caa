//! A face at one size. Every measure is rounded as FreeType rounds it, so that lines break where they did in Moai.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec2;
use skrifa::instance::{Location, Size};
use skrifa::outline::{DrawSettings, Engine, HintingInstance, HintingOptions, Target};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::head::Flags;
use skrifa::{GlyphId, MetadataProvider, OutlineGlyphCollection};

use super::outline::Path;
use super::shaper::{ShapedGlyph, Shaper};
use super::{Face, color, variation};
use crate::atlas::MAX_GLYPH_SIDE;
use crate::glyph::{Glyph, RasterGlyph};
use crate::unicode::is_plain;

/// Below this size in pixels kerning is toned down, because rounding would exaggerate it.
const FULL_KERNING_SIZE: f32 = 25.0;

/// To the nearest 64th of a pixel, which is FreeType's unit.
fn quantize(pixels: f32) -> f32 {
    (pixels * 64.0).round() / 64.0
}

fn round_half_up(pixels: f32) -> f32 {
    (quantize(pixels) + 0.5).floor()
}

/// How to draw a glyph.
#[derive(Clone, Copy)]
pub(crate) struct Rendering {
    /// The picture's pixels for each pixel of the size.
    pub(crate) density: f32,
    /// The glyph is grown by this many pixels of the size on all sides, for an outline.
    pub(crate) border: f32,
    /// Without a picture, the glyph is only measured.
    pub(crate) has_picture: bool,
}

impl Rendering {
    pub(crate) const PLAIN: Self = Self { density: 1.0, border: 0.0, has_picture: true };
}

pub(crate) struct Scaler {
    pub(crate) face: Rc<Face>,
    size: f32,
    weight: u16,
    location: Location,
    /// The size of the outlines, which most TrueType fonts ask to be a whole number.
    outline_size: f32,
    /// `None` if the font has no hinting program, or it fails.
    hinting: Option<HintingInstance>,
}

impl Scaler {
    /// A weight of 0 is the font's own.
    pub(crate) fn new(face: Rc<Face>, size: f32, weight: u16) -> Self {
        // This target fits outlines to the grid in both directions, as FreeType did before ClearType.
        let options = HintingOptions { engine: Engine::Interpreter, target: Target::Mono };
        let font = face.font();
        let is_whole =
            font.glyf().is_ok() && font.head().is_ok_and(|head| head.flags().contains(Flags::FORCE_INTEGER_PPEM));
        let (outline_size, location) =
            (if is_whole { size.round() } else { size }, font.axes().location(variation(weight)));
        let hinting = Some(font.outline_glyphs())
            .filter(OutlineGlyphCollection::prefer_interpreter)
            .and_then(|outlines| HintingInstance::new(&outlines, Size::new(outline_size), &location, options).ok());
        Self { face, size, weight, location, outline_size, hinting }
    }

    pub(crate) fn ascent(&self) -> f32 {
        quantize(self.face.ascent * self.size).ceil()
    }

    pub(crate) fn line_height(&self) -> f32 {
        round_half_up(self.face.line_height * self.size)
    }

    fn shaper(&self) -> Option<Rc<Shaper>> {
        self.face.shaper(self.weight)
    }

    /// Returns the kerning between two characters, each with the id of its glyph.
    #[inline]
    pub(crate) fn kerning(&self, left: (char, u32), right: (char, u32)) -> f32 {
        let ems = match self.face.is_kerned_by_shaping {
            // Text in Han characters has too many different pairs, and next to no kerning.
            true if !(is_plain(left.0) && is_plain(right.0)) => None,
            true => self.shaper().map(|shaper| shaper.kerning(left.0, right.0)),
            false => self.face.kerning.get(&(left.1, right.1)).copied(),
        };
        ems.map_or(0.0, |ems| round_half_up(ems * self.size * (self.size / FULL_KERNING_SIZE).min(1.0)))
    }

    /// Returns the pairs of glyphs that may be kerned, given the ids of those that are of interest.
    pub(crate) fn kerned_pairs(&self, glyphs: &[u32]) -> Vec<(u32, u32)> {
        match self.face.is_kerned_by_shaping {
            true => glyphs.iter().flat_map(|&left| glyphs.iter().map(move |&right| (left, right))).collect(),
            false => self.face.kerning.keys().copied().collect(),
        }
    }

    /// Shapes a part of a text, which has one script and one direction. The glyphs are in order from left to right.
    pub(crate) fn shape(&self, text: &str, part: Range<usize>, is_right_to_left: bool) -> Vec<ShapedGlyph> {
        self.shaper().map(|shaper| shaper.shape(text, part, is_right_to_left, self.outline_size)).unwrap_or_default()
    }

    /// Returns the id of a character's glyph. It is 0, for the `.notdef` glyph, if the font lacks the character.
    pub(crate) fn index_of(&self, character: char) -> u32 {
        self.face.font().charmap().map(character).unwrap_or_default().to_u32()
    }

    /// Rasterises a glyph. Its measures are in pixels of the size, whatever the density.
    pub(crate) fn draw(&self, index: u32, Rendering { density, border, has_picture }: Rendering) -> RasterGlyph {
        let (font, id, size) = (self.face.font(), GlyphId::new(index), self.outline_size * density);
        let settings = match self.hinting.as_ref().filter(|_| density == 1.0) {
            Some(hinting) => DrawSettings::hinted(hinting, false),
            None => DrawSettings::unhinted(Size::new(size), &self.location),
        };
        let mut path = Path::default();
        let drawn = font.outline_glyphs().get(id).and_then(|outline| outline.draw(settings, &mut path).ok());
        let advance = (self.face.fixed_advance.map(|ems| ems * size))
            .or_else(|| drawn?.advance_width)
            .or_else(|| font.glyph_metrics(Size::new(size), &self.location).advance_width(id))
            .unwrap_or(0.0);
        let colored = self.face.has_color.then(|| color::draw(&font, id, size, &self.location, advance)).flatten();

        let (is_colored, advance) = (colored.is_some(), round_half_up(advance / density));
        let mut glyph = Glyph { advance, index, is_missing: index == 0, is_colored, ..Glyph::default() };
        let (bounds, border) = (path.bounds(border * density), border * density);
        let (corner, extent) = match &colored {
            Some((corner, picture)) => (*corner, picture.size().as_vec2()),
            None if drawn.is_some() && bounds.size().min_element() >= 1.0 => (bounds.min, bounds.size()),
            None => return RasterGlyph { glyph, picture: None },
        };
        if extent.max_element() > MAX_GLYPH_SIDE as f32 {
            return RasterGlyph { glyph: Glyph { is_left_out: true, ..glyph }, picture: None };
        }
        // Moai draws outlines a pixel below the baseline, and games have placed their text to suit.
        (glyph.offset, glyph.size) = ((corner + Vec2::Y * density.round()) / density, extent / density);
        let picture = has_picture.then(|| colored.map_or_else(|| path.render(border), |(_, picture)| picture));
        RasterGlyph { glyph: Glyph { is_left_out: !has_picture, ..glyph }, picture }
    }
}
