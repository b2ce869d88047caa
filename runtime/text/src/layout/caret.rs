//! Converts between points in a layout and bytes of its string.

use glam::Vec2;
use moai_sim::geometry::Rect;

use super::{Layout, Line, Placed};

/// What is at a point.
pub struct Hit {
    /// The byte before which the nearest caret stands.
    pub caret: usize,
    /// The first byte of the character that the point is on.
    pub character: Option<usize>,
}

impl Layout {
    fn items_of(&self, line: &Line) -> impl Iterator<Item = &Placed> {
        self.glyphs[line.glyphs.clone()].iter().chain(&self.spaces[line.spaces.clone()])
    }

    /// Returns the x at which a cluster begins, and that at which it ends.
    fn edges(&self, placed: &Placed) -> [f32; 2] {
        let (left, right) = (placed.cluster_left(), placed.cluster_left() + placed.cluster_width);
        if self.run_of(placed).level.is_rtl() { [right, left] } else { [left, right] }
    }

    /// Returns the caret before a byte, as a rectangle of no width, unless the byte is on another page.
    pub(crate) fn caret(&self, byte: usize) -> Option<Rect> {
        let line = self.lines.iter().rfind(|line| line.bytes.start <= byte)?;
        let before = self.items_of(line).filter(|placed| placed.byte as usize <= byte).max_by_key(|placed| placed.byte);
        let x = match (before, self.items_of(line).min_by_key(|placed| placed.byte)) {
            (Some(placed), _) => self.edges(placed)[usize::from(placed.byte as usize != byte)],
            (None, first) => first.map_or(line.rect.min.x, |placed| self.edges(placed)[0]),
        };
        self.next_page.is_none_or(|next| byte < next).then(|| Rect::new(x, line.rect.min.y, x, line.rect.max.y))
    }

    pub(crate) fn hit(&self, point: Vec2) -> Option<Hit> {
        let line = self.lines.iter().rfind(|line| line.rect.min.y <= point.y).or(self.lines.first())?;
        let distance = |placed: &Placed| {
            (point.x - placed.cluster_left() - 0.5 * placed.cluster_width).abs() - 0.5 * placed.cluster_width
        };
        let Some(nearest) = self.items_of(line).min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return Some(Hit { caret: line.bytes.start, character: None });
        };
        let [to_start, to_end] = self.edges(nearest).map(|edge| (edge - point.x).abs());
        let next = self.items_of(line).map(|placed| placed.byte).filter(|&byte| byte > nearest.byte).min();
        let is_on = distance(nearest) <= 0.0 && (line.rect.min.y..line.rect.max.y).contains(&point.y);
        // Where a line breaks with no space, the caret after its last character would be on the next line.
        let would_wrap = next.is_none() && self.lines.iter().any(|other| other.bytes.start == line.bytes.end);
        Some(Hit {
            caret: if to_start < to_end || would_wrap {
                nearest.byte as usize
            } else {
                next.map_or(line.bytes.end, |byte| byte as usize)
            },
            character: is_on.then_some(nearest.byte as usize),
        })
    }
}
