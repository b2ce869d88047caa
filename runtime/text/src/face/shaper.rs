//! Turns characters into positioned glyphs, with HarfRust.

use std::cell::RefCell;
use std::ops::Range;

use glam::{Vec2, ivec2};
use harfrust::font::Blob;
use harfrust::{Buffer, BufferFlags, Direction, Feature, Font, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont, Tag};
use rustc_hash::FxHashMap;

use super::variation;

/// The cache of kerning is emptied when it has this many pairs.
const MAX_KNOWN_PAIRS: usize = 1 << 16;

/// Its measures are in pixels, with y down.
pub(crate) struct ShapedGlyph {
    pub(crate) index: u32,
    /// Where in the text the characters begin that it belongs to.
    pub(crate) cluster: usize,
    pub(crate) advance: f32,
    pub(crate) offset: Vec2,
}

/// A face at one weight.
pub(super) struct Shaper {
    font: Font,
    /// One for each script, direction and set of features. Making one takes longer than shaping a line.
    plans: RefCell<Vec<ShapePlan>>,
    known_pairs: RefCell<FxHashMap<(char, char), f32>>,
}

impl Shaper {
    pub(super) fn new(bytes: Blob, weight: u16) -> Option<Self> {
        let font = Font::new(bytes, 0)?.instance_builder().variations(variation(weight)).build();
        Some(Self { font, plans: RefCell::default(), known_pairs: RefCell::default() })
    }

    fn em(&self) -> f32 {
        self.font.units_per_em().max(1).into()
    }

    /// Replaces the buffer's characters with glyphs, or empties it if the font is damaged.
    fn run(&self, buffer: &mut Buffer, features: &[Feature]) {
        buffer.guess_segment_properties();
        let (script, direction, mut plans) = (buffer.script(), buffer.direction(), self.plans.borrow_mut());
        let key = ShapePlanKey::new(&self.font, script, direction).features(features);
        let position = plans.iter().position(|plan| key.matches(plan)).unwrap_or_else(|| {
            plans.push(ShapePlan::new(&self.font, direction, script, None, features));
            plans.len() - 1
        });
        let options = ShapeOptions::new().plan(Some(&plans[position])).features(features);
        if harfrust::shape(&ShaperFont::new(&self.font), buffer, options).is_err() {
            buffer.clear();
        }
    }

    /// The text around `part` decides how the letters at its ends join.
    pub(super) fn shape(&self, text: &str, part: Range<usize>, is_right_to_left: bool, size: f32) -> Vec<ShapedGlyph> {
        let mut buffer = Buffer::new();
        buffer.push_str(&text[part.clone()]);
        buffer.set_pre_context(&text[..part.start]);
        buffer.set_post_context(&text[part.end..]);
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        self.run(&mut buffer, &[]);
        if buffer.is_empty() {
            return Vec::new();
        }
        let scale = size / self.em();
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, position)| ShapedGlyph {
            index: info.glyph_id,
            cluster: part.start + info.cluster as usize,
            advance: position.x_advance as f32 * scale,
            offset: ivec2(position.x_offset, position.y_offset).as_vec2() * Vec2::new(scale, -scale),
        });
        glyphs.collect()
    }

    /// Returns the kerning of two characters, in ems. It is the difference that the `kern` feature makes to their
    /// width.
    pub(super) fn kerning(&self, left: char, right: char) -> f32 {
        let width = |is_kerned: bool| {
            let features = [(b"kern", is_kerned), (b"liga", false), (b"clig", false), (b"calt", false)];
            let mut buffer = Buffer::new();
            buffer.push_codepoints(&[left.into(), right.into()]);
            self.run(&mut buffer, &features.map(|(tag, is_on)| Feature::new(Tag::new(tag), is_on.into(), ..)));
            if buffer.is_empty() { 0.0 } else { buffer.glyph_positions().iter().map(|it| it.x_advance as f32).sum() }
        };
        let mut pairs = self.known_pairs.borrow_mut();
        if pairs.len() == MAX_KNOWN_PAIRS {
            pairs.clear();
        }
        *pairs.entry((left, right)).or_insert_with(|| (width(true) - width(false)) / self.em())
    }
}
