//! TrueType and OpenType fonts.

mod color;
mod outline;
mod scaler;
mod shaper;

use std::cell::RefCell;
use std::rc::Rc;

use harfrust::font::Blob;
use moai_assets::OtherFormat;
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, MetadataProvider, Tag};

pub(crate) use self::scaler::{Rendering, Scaler};
pub(crate) use self::shaper::ShapedGlyph;
use self::shaper::Shaper;
use crate::Error;

const WEIGHT_AXIS: Tag = Tag::new(b"wght");
/// Real fonts have one or two. The tables of a damaged one may overlap without end.
const MAX_KERNING_TABLES: usize = 32;

/// A font file, or the first font of a collection. Its measures are in ems.
pub struct Face {
    bytes: Blob,
    ascent: f32,
    line_height: f32,
    /// Moai's FreeType gives every glyph of a monospaced TrueType font the advance of the widest.
    fixed_advance: Option<f32>,
    /// The pairs of the `kern` table, by the ids of two glyphs.
    kerning: FxHashMap<(u32, u32), f32>,
    /// It has kerning in `GPOS` alone, if anywhere.
    is_kerned_by_shaping: bool,
    pub(crate) has_color: bool,
    pub(crate) has_weights: bool,
    /// By weight.
    shapers: RefCell<FxHashMap<u16, Rc<Shaper>>>,
}

impl Face {
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self, Error> {
        let bytes: Blob = bytes.into();
        let font = FontRef::from_index(&bytes, 0).map_err(|cause| {
            OtherFormat::of(&bytes, &["ttf", "otf", "ttc"]).map_or(cause.into(), Error::OtherFormat)
        })?;
        let (em, header) = (f32::from(font.head()?.units_per_em().max(1)), font.hhea()?);
        font.cmap()?;
        font.hmtx()?;
        let has_color_bitmaps = font.cbdt().is_ok() || font.sbix().is_ok();
        if font.outline_glyphs().format().is_none() && !has_color_bitmaps {
            return Err(Error::NoOutlines);
        }

        let mut line = [header.ascender(), header.descender(), header.line_gap()].map(|units| units.to_i16().into());
        if line[..2] == [0.0; 2] {
            let metrics = font.metrics(Size::unscaled(), LocationRef::default());
            line = [metrics.ascent, metrics.descent, metrics.leading];
        }
        let is_monospaced = font.glyf().is_ok() && font.post().is_ok_and(|post| post.is_fixed_pitch() != 0);
        let fixed_advance = is_monospaced.then(|| f32::from(header.advance_width_max().to_u16()) / em);
        let ([ascent, descent, gap], kerning) = (line, kerning_pairs(&font, em));
        Ok(Self {
            ascent: ascent / em,
            line_height: (ascent - descent + gap) / em,
            fixed_advance,
            is_kerned_by_shaping: kerning.is_empty() && font.gpos().is_ok(),
            kerning,
            has_color: has_color_bitmaps || font.colr().is_ok(),
            has_weights: font.axes().get_by_tag(WEIGHT_AXIS).is_some(),
            shapers: RefCell::default(),
            bytes,
        })
    }

    pub fn built_in() -> Result<Self, Error> {
        Self::parse(dejavu::sans::regular())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn shaper(&self, weight: u16) -> Option<Rc<Shaper>> {
        let mut shapers = self.shapers.borrow_mut();
        let shaper = shapers.get(&weight).cloned().or_else(|| Shaper::new(self.bytes.clone(), weight).map(Rc::new))?;
        shapers.insert(weight, Rc::clone(&shaper));
        Some(shaper)
    }

    fn font(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("these bytes have been parsed before")
    }
}

fn kerning_pairs(font: &FontRef, em: f32) -> FxHashMap<(u32, u32), f32> {
    let mut pairs = FxHashMap::default();
    let Ok(kern) = font.kern() else { return pairs };
    for table in kern.subtables().take(MAX_KERNING_TABLES).flatten() {
        if table.is_horizontal()
            && !table.is_cross_stream()
            && let Ok(SubtableKind::Format0(list)) = table.kind()
        {
            for pair in list.pairs() {
                *pairs.entry((pair.left().to_u32(), pair.right().to_u32())).or_default() +=
                    f32::from(pair.value()) / em;
            }
        }
    }
    pairs
}

/// The setting of a variable font for a weight, where 0 is the font's own.
fn variation(weight: u16) -> Option<(Tag, f32)> {
    (weight != 0).then_some((WEIGHT_AXIS, weight.into()))
}
