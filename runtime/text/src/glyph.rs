//! Characters, measured and drawn.

use std::cell::Cell;

use glam::{UVec2, Vec2};
use moai_assets::Image;
use rustc_hash::FxHashMap;

/// Where a glyph's picture is in a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub page: usize,
    /// The upper left corner, in pixels.
    pub corner: UVec2,
}

/// One character at one size, in pixels.
#[derive(Clone, Debug, Default)]
pub struct Glyph {
    pub advance: f32,
    /// From the pen, which is on the baseline, to the upper left corner of the picture.
    pub offset: Vec2,
    pub size: Vec2,
    /// `None` if there is nothing to draw.
    pub place: Option<Place>,
    /// The glyph has a picture, but its font's cache has no room for it.
    pub(crate) is_left_out: bool,
    /// It stands for a character that its font lacks.
    pub(crate) is_missing: bool,
    /// Its picture has colours of its own.
    pub(crate) is_colored: bool,
    /// The size of its picture, if that is in the renderer's cache and not in the font's.
    pub(crate) scaled_size: Option<UVec2>,
    /// The glyph's id in an outline font.
    pub(crate) index: u32,
    /// Whether the kerning of an outline font applies to it.
    pub(crate) is_kerned: Cell<bool>,
    /// Its quad in the draw list, which all its uses in a frame share.
    pub(crate) shape: Cell<Option<Shape>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) frame: u64,
    /// A page may grow within a frame, which moves the texture coordinates.
    pub(crate) page_size: Vec2,
    pub(crate) number: u32,
}

impl Glyph {
    pub fn new(advance: f32, offset: Vec2, size: Vec2, place: Option<Place>) -> Self {
        Self { advance, offset, size, place, ..Self::default() }
    }

    /// How far the picture reaches to the right of the pen.
    pub(crate) fn reach(&self) -> f32 {
        self.offset.x + self.size.x
    }
}

/// A glyph that is not in a cache yet.
pub(crate) struct RasterGlyph {
    pub(crate) glyph: Glyph,
    pub(crate) picture: Option<Image>,
}

/// The glyphs of one size, as a file lists them.
#[derive(Debug, Default)]
pub struct GlyphTable {
    pub size: f32,
    /// From the top of a line to its baseline.
    pub ascent: f32,
    pub line_height: f32,
    pub glyphs: Vec<(char, Glyph)>,
    /// What to add to the advance between two characters.
    pub kerning: FxHashMap<(char, char), f32>,
}
