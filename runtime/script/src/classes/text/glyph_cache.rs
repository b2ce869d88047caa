use moai_assets::image::Format;
use moai_text::GlyphCache;

use crate::classes::prelude::*;

/// The textures that a font's glyphs are kept on.
#[class(hidden, extends(MOAILuaObject), part = GlyphCache)]
impl MOAIGlyphCacheBase {
    /// Sets one of `MOAIImage`'s formats for the pages still to be made. The first, `COLOR_FMT_A_8`, keeps no colours.
    setter!(setColorFormat(format: Format) => this.format);
}

/// A cache that takes glyphs as text needs them, on pages of 1,024 pixels square. Every new font has one.
#[class(extends(MOAIGlyphCacheBase), new(GlyphCache::dynamic()))]
impl MOAIGlyphCache {}

/// A cache whose pages come ready made, from `MOAIFont:setImage` or a BMFont file.
#[class(extends(MOAIGlyphCacheBase), new(GlyphCache::fixed()))]
impl MOAIStaticGlyphCache {}
