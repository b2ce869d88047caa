//! Fonts drawn by hand in an image.
//!
//! Each row of glyphs has a guide colour, and a dot of that colour in the image's first column marks its baseline.
//! Lines of the guide colour box each glyph in. The pixel in the upper left corner is the background.

use std::ops::Range;

use glam::{Vec2, ivec2};
use moai_assets::Image;
use moai_assets::image::Area;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::glyph::{Glyph, RasterGlyph};

/// The most gaps between guide lines to examine. In a striped picture the search could otherwise take minutes.
const MAX_GAPS: usize = 1 << 14;

pub struct Sheet {
    pub(crate) size: f32,
    pub(crate) ascent: f32,
    pub(crate) line_height: f32,
    image: Image,
    cells: FxHashMap<char, Cell>,
}

struct Cell {
    baseline: i32,
    /// The inner width of the glyph's box.
    width: i32,
    /// The area that is not transparent.
    ink: Option<Area>,
}

impl Sheet {
    /// `characters` names the boxes in reading order.
    pub fn new(image: Image, characters: &str, size: f32) -> Result<Self, Error> {
        let image = image.grey_as_coverage().unwrap_or(image);
        let baselines = (0..image.area().to.y).filter(|&y| rgb(&image, 0, y) != rgb(&image, 0, 0));
        let gaps = baselines.flat_map(|baseline| gaps_on(&image, baseline).map(move |gap| (baseline, gap)));
        let cells = gaps.take(MAX_GAPS).filter_map(|(baseline, gap)| cell(&image, baseline, gap));
        let cells: FxHashMap<_, _> = characters.chars().zip(cells).collect();
        if cells.is_empty() {
            return Err(Error::NoGuides);
        }
        let greatest = |measure: fn(i32, Area) -> i32| {
            cells.values().filter_map(|cell| Some(measure(cell.baseline, cell.ink?))).max().unwrap_or(0) as f32
        };
        let (ascent, line_height) = (greatest(|baseline, ink| baseline - ink.from.y), greatest(|_, ink| ink.size().y));
        Ok(Self { size, ascent, line_height, image, cells })
    }

    pub(crate) fn has(&self, character: char) -> bool {
        self.cells.contains_key(&character)
    }

    pub(crate) fn draw(&self, character: char) -> Option<RasterGlyph> {
        let cell = self.cells.get(&character)?;
        let Some(ink) = cell.ink else {
            let glyph = Glyph { advance: cell.width as f32, ..Glyph::default() };
            return Some(RasterGlyph { glyph, picture: None });
        };
        let (offset, size) = (Vec2::Y * (ink.from.y - cell.baseline) as f32, ink.size().as_vec2());
        Some(RasterGlyph { glyph: Glyph::new(size.x, offset, size, None), picture: self.image.reframed(ink).ok() })
    }
}

fn rgb(image: &Image, x: i32, y: i32) -> [u8; 3] {
    let [r, g, b, _] = image.get(ivec2(x, y));
    [r, g, b]
}

/// The stretches of a baseline that lie between two guide lines.
fn gaps_on(image: &Image, baseline: i32) -> impl Iterator<Item = Range<i32>> {
    let guide = rgb(image, 0, baseline);
    let walls = (1..image.area().to.x).filter(move |&x| rgb(image, x, baseline) == guide);
    walls.clone().zip(walls.skip(1)).map(|(left, right)| left + 1..right).filter(|gap| !gap.is_empty())
}

fn cell(image: &Image, baseline: i32, Range { start: left, end: right }: Range<i32>) -> Option<Cell> {
    let guide = rgb(image, 0, baseline);
    let is_guide = |&y: &i32| rgb(image, left, y) == guide;
    let (ceiling, floor) = ((1..=baseline).rfind(is_guide)?, (baseline..image.area().to.y).find(is_guide)?);
    let inside = Area { from: ivec2(left, ceiling + 1), to: ivec2(right, floor) };
    Some(Cell { baseline, width: right - left, ink: image.ink_within(inside) })
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    #[test]
    fn the_search_for_boxes_ends() {
        // Stripes with no ceiling, and then one whole box.
        let sheet_after = |stripes: usize| {
            let row = |start: &str, end: &str| [start, &"01".repeat(stripes), end].concat();
            let rows = [row("01", "11"), row("01", "11"), row("11", "21"), row("01", "11")].concat();
            let pixels = rows.bytes().map(|digit| [digit - b'0', 0, 0, 255]).collect();
            Sheet::new(Image::from_pixels(uvec2(rows.len() as u32 / 4, 4), pixels), "a", 10.0)
        };
        assert!(sheet_after(10).is_ok());
        assert!(matches!(sheet_after(MAX_GAPS), Err(Error::NoGuides)));
    }
}
