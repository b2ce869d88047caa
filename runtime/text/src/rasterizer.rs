//! Text straight onto an image, for the host's own screens. It makes no object that a game could see.

use std::rc::Rc;

use glam::{IVec2, ivec2};
use moai_assets::Image;
use rustc_hash::FxHashMap;

use crate::Face;
use crate::face::{Rendering, Scaler};
use crate::glyph::RasterGlyph;

/// The web has no monospaced font, which would add a twentieth to what a player downloads.
const IS_MONOSPACED: bool = cfg!(not(target_family = "wasm"));

pub struct TextRasterizer {
    scaler: Scaler,
    drawings: FxHashMap<char, RasterGlyph>,
    /// The pixels that one digit takes, with the gap between lines.
    pub cell: IVec2,
}

impl TextRasterizer {
    /// The size is in pixels.
    pub fn new(size: f32) -> Self {
        let font = if IS_MONOSPACED { dejavu::sans_mono::regular() } else { dejavu::sans::regular() };
        let face = Face::parse(font).expect("the built-in font is whole");
        let scaler = Scaler::new(Rc::new(face), size, 0);
        let cell = ivec2(draw(&scaler, '0').glyph.advance as i32, (scaler.line_height() * 1.15).round() as i32);
        Self { scaler, drawings: FxHashMap::default(), cell: cell.max(IVec2::ONE) }
    }

    /// Writes one line from the upper left corner of its first cell. The image's colours are premultiplied.
    /// Returns its width.
    pub fn write(&mut self, image: &mut Image, corner: IVec2, text: &str, [red, green, blue]: [u8; 3]) -> i32 {
        // Glyphs are placed a pixel low, for Moai's sake.
        let baseline = (self.cell.y - self.scaler.line_height() as i32) / 2 + self.scaler.ascent() as i32 - 1;
        let (mut pen, mut spaces) = (0, 0);
        for (column, character) in (0..).zip(text.chars()) {
            // Several spaces lead to a column of a table, or indent a line.
            if IS_MONOSPACED || spaces > 1 {
                pen = column * self.cell.x;
            }
            spaces = if character == ' ' { spaces + 1 } else { 0 };
            let RasterGlyph { glyph, picture } =
                self.drawings.entry(character).or_insert_with(|| draw(&self.scaler, character));
            let origin = corner + ivec2(pen, baseline) + glyph.offset.as_ivec2();
            pen += if IS_MONOSPACED { self.cell.x } else { glyph.advance.round() as i32 };
            let Some(picture) = picture else { continue };
            let width = picture.size().x as i32;
            for (position, &[.., coverage]) in (0..).zip(picture.pixels()).filter(|(_, pixel)| pixel[3] > 0) {
                let point = origin + ivec2(position % width, position / width);
                let (ink, paper, coverage) = ([red, green, blue, u8::MAX], image.get(point), u32::from(coverage));
                let mix =
                    |i: usize| ((u32::from(ink[i]) * coverage + u32::from(paper[i]) * (255 - coverage)) / 255) as u8;
                image.set(point, std::array::from_fn(mix));
            }
        }
        pen
    }
}

fn draw(scaler: &Scaler, character: char) -> RasterGlyph {
    scaler.draw(scaler.index_of(character), Rendering::PLAIN)
}
