//! Lines, points and filled shapes in one colour.
//!
//! Lines and points become triangles over the pixels that GL's own would cover. They then share a draw call with
//! fills, can be of any width, and grow with the picture on a HiDPI screen.

use std::f32::consts::TAU;

use glam::{Affine3A, BVec3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, vec2};
use moai_sim::geometry::{Bounds, Quad, Rect};
use moai_sim::material::Cull;
use moai_sim::scene::to_bytes;

use crate::Painter;
use crate::draw_list::{QUAD_INDICES, Vertex};

/// A line covers the pixel of its start and not that of its end. Moving it back by this many window units
/// decides that the same way in every direction. Some GPUs place a corner only to within a sixteenth of a pixel.
const START_BIAS: f32 = 1.0 / 16.0;
/// It is a prime, so that the usual counts of corners do not share a place in the cache.
pub(crate) const CACHED_CIRCLES: usize = 29;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    /// Premultiplied.
    pub color: Vec4,
    /// The width of lines and points, in window units.
    pub width: f32,
}

/// A place in model space: a `Vec3`, or a `Vec2` at z = 0.
pub trait Point: Copy {
    fn homogeneous(self) -> Vec4;
}

impl Point for Vec2 {
    fn homogeneous(self) -> Vec4 {
        Vec4::from((self, 0.0, 1.0))
    }
}

impl Point for Vec3 {
    fn homogeneous(self) -> Vec4 {
        self.extend(1.0)
    }
}

/// Draws with one ink in one space, and with the painter's material and scissor.
pub struct Sketch<'a> {
    painter: &'a mut Painter,
    to_clip: Mat4,
    color: [u8; 4],
    /// The size of a window unit in clip space.
    unit: Vec2,
    half_width: Vec2,
}

impl Painter {
    pub fn sketch(&mut self, model: &Affine3A, ink: Ink) -> Sketch<'_> {
        self.shade_with(model, ink.color);
        let unit = 2.0 / self.target_size.as_vec2();
        let half_width = 0.5 * unit * ink.width.round().max(1.0);
        let to_clip = self.pass().world_to_canvas_clip * *model;
        Sketch { to_clip, color: to_bytes(ink.color), unit, half_width, painter: self }
    }
}

impl Sketch<'_> {
    pub fn line<P: Point>(&mut self, from: P, to: P) {
        self.segment(self.to_clip * from.homogeneous(), self.to_clip * to.homogeneous());
    }

    /// Joins each point to the next.
    pub fn polyline(&mut self, points: impl IntoIterator<Item = impl Point>) {
        self.join(points);
    }

    /// Joins each point to the next, and the last to the first.
    pub fn outline(&mut self, points: impl IntoIterator<Item = impl Point>) {
        if let Some((first, last)) = self.join(points) {
            self.segment(last, first);
        }
    }

    pub fn rect(&mut self, rect: Rect) {
        self.outline(Quad::from(rect).0.into_iter().rev());
    }

    /// Draws the twelve edges of a box. As in Moai, those that coincide in a flat box are drawn over each other.
    pub fn bounds(&mut self, bounds: &Bounds) {
        let corner = |bits: u8| Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), bounds.max, bounds.min);
        let face = [0, 1, 3, 2];
        self.outline(face.map(corner));
        self.outline(face.map(|bits| corner(bits | 4)));
        face.into_iter().for_each(|bits| self.line(corner(bits), corner(bits | 4)));
    }

    /// Draws all that can be seen of the endless line through a point.
    pub fn endless_line(&mut self, through: Vec2, direction: Vec2) {
        let (origin, step) = (self.to_clip * through.homogeneous(), self.to_clip * Vec4::from((direction, 0.0, 0.0)));
        let (mut enter, mut leave) = (f32::NEG_INFINITY, f32::INFINITY);
        for side in [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y, Vec4::Z, Vec4::NEG_Z].map(|axis| axis + Vec4::W) {
            let (inside, rate) = (side.dot(origin), side.dot(step));
            if rate > 0.0 {
                enter = enter.max(-inside / rate);
            } else if rate < 0.0 {
                leave = leave.min(-inside / rate);
            }
        }
        if enter < leave {
            self.segment(origin + enter * step, origin + leave * step);
        }
    }

    /// Draws a square for each point.
    pub fn points(&mut self, points: impl IntoIterator<Item = impl Point>) {
        for point in points {
            let center = self.to_clip * point.homogeneous();
            let reach = vec2(self.half_width.x, 0.0);
            self.band(moved(center, -reach), moved(center, reach), vec2(0.0, self.half_width.y));
        }
    }

    /// Fills the triangles from the first point to each pair of neighbours, which is all of a convex polygon.
    pub fn fill(&mut self, points: impl IntoIterator<Item = impl Point>) {
        let (to_clip, color) = (self.to_clip, self.color);
        let vertices = points.into_iter().map(|point| untextured(to_clip * point.homogeneous(), color));
        self.painter.shape(vertices, |count| (2..count).map(|last| [0, last - 1, last]));
    }

    /// Outlines a polygon within an ellipse.
    pub fn ellipse_outline(&mut self, center: Vec2, radii: Vec2, corners: u32) {
        self.with_circle(corners, |this, circle| this.outline(circle.iter().map(|&corner| center - radii * corner)));
    }

    /// Fills a polygon within an ellipse.
    pub fn fill_ellipse(&mut self, center: Vec2, radii: Vec2, corners: u32) {
        self.with_circle(corners, |this, circle| this.fill(circle.iter().map(|&corner| center - radii * corner)));
    }

    /// Calls `draw` with the corners of a polygon within the unit circle, clockwise from the top when y points up.
    fn with_circle(&mut self, corners: u32, draw: impl FnOnce(&mut Self, &[Vec2])) {
        let cached = &mut self.painter.circles[corners as usize % CACHED_CIRCLES];
        let mut circle = std::mem::take(cached);
        if circle.len() != corners as usize {
            circle.clear();
            circle.extend((0..corners).map(|corner| Vec2::from((TAU * corner as f32 / corners as f32).sin_cos())));
        }
        draw(self, &circle);
        self.painter.circles[corners as usize % CACHED_CIRCLES] = circle;
    }

    /// Returns the first and the last point, in clip space.
    fn join(&mut self, points: impl IntoIterator<Item = impl Point>) -> Option<(Vec4, Vec4)> {
        let to_clip = self.to_clip;
        let mut points = points.into_iter().map(|point| to_clip * point.homogeneous());
        let first = points.next()?;
        let last = points.fold(first, |from, to| {
            self.segment(from, to);
            to
        });
        Some((first, last))
    }

    /// Nothing is divided by w, so an end may lie behind the camera.
    fn segment(&mut self, from: Vec4, to: Vec4) {
        let heading = to.xy() * from.w - from.xy() * to.w;
        let in_units = (heading / self.unit).abs();
        let length = in_units.max_element();
        if !length.is_normal() {
            return;
        }
        let left =
            if in_units.x >= in_units.y { vec2(0.0, heading.x.signum()) } else { vec2(-heading.y.signum(), 0.0) };
        let back = heading * (-START_BIAS / length);
        self.band(moved(from, back), moved(to, back), left * self.half_width);
    }

    /// A parallelogram that reaches as far to the right of a line as to its `left`.
    fn band(&mut self, from: Vec4, to: Vec4, left: Vec2) {
        // Lines must never be culled, so choose the winding that is drawn.
        let left = if self.painter.state().material.cull == Cull::Front { -left } else { left };
        let corners = [moved(from, left), moved(to, left), moved(to, -left), moved(from, -left)];
        self.painter.shape(corners.map(|corner| untextured(corner, self.color)), |_| {
            QUAD_INDICES.as_chunks().0.iter().copied()
        });
    }
}

/// Moves a point across the screen, whatever its distance.
fn moved(point: Vec4, offset: Vec2) -> Vec4 {
    point + Vec4::from((offset * point.w, 0.0, 0.0))
}

fn untextured(position: Vec4, color: [u8; 4]) -> Vertex {
    Vertex { position: position.into(), color }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    /// Returns the vertices that are drawn on a canvas of 100 x 100, in window units from its centre.
    fn vertices(draw: impl FnOnce(&mut Sketch)) -> Vec<Vec2> {
        let mut painter = Painter::default();
        painter.set_target(None, UVec2::splat(100), 1);
        draw(&mut painter.sketch(&Affine3A::IDENTITY, Ink { color: Vec4::ONE, width: 4.0 }));
        painter.list().vertices.iter().map(|vertex| (50.0 * Vec4::from(vertex.position).xy()).round()).collect()
    }

    #[test]
    fn a_line_is_as_wide_as_its_ink() {
        assert_eq!(Rect::around(vertices(|sketch| sketch.line(Vec2::ZERO, Vec2::X))), Rect::new(0.0, -2.0, 50.0, 2.0));
    }

    #[test]
    fn a_line_with_no_length_or_a_nan_draws_nothing() {
        assert_eq!(vertices(|sketch| sketch.polyline([Vec2::ONE, Vec2::ONE, Vec2::NAN])), []);
    }
}
