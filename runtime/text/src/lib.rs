//! Text, from a font file to quads in the draw list.
//!
//! A [`Font`] gets pictures of characters from its [`Reader`] as they are first needed, and keeps them on the pages
//! of its [`GlyphCache`]. A [`TextBox`] splits its string into styled spans, lays one page of them out when
//! something has changed, and draws that layout every frame. In a layout y points down. Text that is magnified or
//! outlined is drawn with other pictures, from `scaled`.

mod atlas;
mod batch;
mod bmfont;
mod bundle;
mod cache;
mod caption;
mod draw;
mod face;
mod font;
mod glyph;
mod glyph_set;
mod highlights;
mod layout;
mod markup;
mod rasterizer;
mod scaled;
mod sheet;
mod style;
mod text_box;
mod unicode;

pub use bmfont::BmFont;
pub use bundle::Bundle;
pub use cache::GlyphCache;
pub use caption::Caption;
pub use face::Face;
pub use font::{Font, Reader};
pub use glyph::{Glyph, GlyphTable, Place};
pub use layout::{Align, Format, Hit, WordBreak};
pub use rasterizer::TextRasterizer;
pub use sheet::Sheet;
pub use style::Style;
pub use text_box::TextBox;

/// Why a file cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a whole TrueType or OpenType font: {0}")]
    Face(#[from] skrifa::raw::ReadError),
    #[error("its format is {0}; convert it to TrueType or OpenType")]
    OtherFormat(moai_assets::OtherFormat),
    #[error("the font has no outlines, or they are cut short")]
    NoOutlines,
    #[error("it is not a BMFont file: {0}")]
    BmFont(String),
    #[error("it has no glyphs between guide lines")]
    NoGuides,
    #[error("it is not a gettext .mo file")]
    NotABundle,
    #[error("the .mo file is damaged or cut short")]
    DamagedBundle,
}
