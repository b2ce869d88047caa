//! The outline of a glyph, and its picture.

use glam::{Vec2, vec2};
use moai_assets::Image;
use moai_sim::geometry::Rect;
use skrifa::outline::OutlinePen;
use zeno::{Command, Join, Mask, PathBuilder, Stroke};

/// An outline, turned so that y points down.
#[derive(Default)]
pub(super) struct Path {
    commands: Vec<Command>,
    /// Control points too.
    points: Vec<Vec2>,
}

impl Path {
    /// The whole pixels that it covers, once it has been grown by `border` on all sides.
    pub(super) fn bounds(&self, border: f32) -> Rect {
        let Rect { min, max } = Rect::around(self.points.iter().copied());
        Rect { min: (min - border).floor(), max: (max + border).ceil() }
    }

    /// Draws it in white, grown by `border`.
    pub(super) fn render(&self, border: f32) -> Image {
        let bounds = self.bounds(border);
        let (size, shift) = (bounds.size().as_uvec2(), zeno::Transform::translation(-bounds.min.x, -bounds.min.y));
        let mut mask = Mask::new(&self.commands);
        let (mut coverage, _) = mask.transform(Some(shift)).size(size.x, size.y).render();
        if border > 0.0 {
            let (stroke, _) = mask.style(*Stroke::new(2.0 * border).join(Join::Round)).render();
            coverage.iter_mut().zip(stroke).for_each(|(filled, stroked)| *filled = filled.saturating_add(stroked));
        }
        Image::from_pixels(size, coverage.into_iter().map(|alpha| [u8::MAX, u8::MAX, u8::MAX, alpha]).collect())
    }

    fn point(&mut self, x: f32, y: f32) -> [f32; 2] {
        self.points.push(vec2(x, -y));
        [x, -y]
    }
}

impl OutlinePen for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.point(x, y);
        self.commands.move_to(to);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.point(x, y);
        self.commands.line_to(to);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, to) = (self.point(control_x, control_y), self.point(x, y));
        self.commands.quad_to(control, to);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        let (first, second, to) = (self.point(x0, y0), self.point(x1, y1), self.point(x, y));
        self.commands.curve_to(first, second, to);
    }

    fn close(&mut self) {
        self.commands.close();
    }
}
