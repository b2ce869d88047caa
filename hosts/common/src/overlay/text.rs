//! Wraps rows of coloured text, and draws them on an image.

use glam::{IVec2, UVec2, ivec2};
use moai_assets::Image;
use moai_assets::image::Area;
use moai_text::TextRasterizer;

pub(super) type Color = [u8; 3];
/// RGBA, with premultiplied alpha.
pub(super) type Background = [u8; 4];

pub(super) const WHITE: Color = [242, 242, 245];
pub(super) const PLAIN: Color = [200, 204, 214];
pub(super) const FAINT: Color = [140, 146, 164];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Row {
    pub(super) spans: Vec<(String, Color)>,
    /// A colour behind the whole row.
    pub(super) highlight: Option<Background>,
}

impl Row {
    pub(super) fn new(text: impl Into<String>, color: Color) -> Self {
        Self::default().and(text, color)
    }

    pub(super) fn and(mut self, text: impl Into<String>, color: Color) -> Self {
        self.spans.push((text.into(), color));
        self
    }

    pub(super) fn width(&self) -> usize {
        self.spans.iter().map(|(text, _)| text.chars().count()).sum()
    }
}

/// Breaks text into lines of at most `columns` characters, at spaces where it can.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let characters: Vec<_> = paragraph.replace('\t', "  ").chars().filter(|c| !c.is_control()).collect();
        let mut rest = characters.as_slice();
        while rest.len() > columns.max(1) {
            let space = rest[..=columns].iter().rposition(|&c| c == ' ').filter(|&space| space > columns / 2);
            lines.push(rest[..space.unwrap_or(columns.max(1))].iter().collect());
            rest = &rest[space.map_or(columns.max(1), |space| space + 1)..];
        }
        lines.push(rest.iter().collect());
    }
    lines
}

pub(super) fn filled_image(size: UVec2, background: Background) -> Image {
    Image::from_pixels(size, vec![background; size.element_product() as usize])
}

pub(super) fn write(image: &mut Image, rasterizer: &mut TextRasterizer, mut corner: IVec2, rows: &[Row]) {
    for row in rows {
        if let Some(highlight) = row.highlight {
            let to = ivec2(image.size().x as i32, corner.y + rasterizer.cell.y);
            image.fill(Area { from: ivec2(0, corner.y), to }, highlight);
        }
        let mut pen = corner;
        for (text, color) in &row.spans {
            pen.x += rasterizer.write(image, pen, text, *color);
        }
        corner.y += rasterizer.cell.y;
    }
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn lines_break_at_spaces_and_else_anywhere() {
        assert_eq!(wrap("one two three\n\tx\r", 8), ["one two", "three", "  x"]);
        assert_eq!(wrap("a abcdefghé", 4), ["a ab", "cdef", "ghé"]);
        assert_eq!(wrap("ab", 0), ["a", "b"]);
    }
}
