//! A space as outlines, for debug drawing.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::Space;
use crate::units::Scale;

const CIRCLE_SIDES: u8 = 16;
/// In metres.
const AXIS_LENGTH: f32 = 0.4;

/// What can be drawn, as bits.
pub mod show {
    pub const SHAPES: u32 = 1;
    pub const JOINTS: u32 = 2;
    pub const BOUNDS: u32 = 4;
    pub const PAIRS: u32 = 8;
    pub const CENTERS: u32 = 16;
    pub const DEFAULT: u32 = SHAPES | JOINTS | CENTERS;
}

pub struct Figure {
    pub style: Style,
    pub color: Vec3,
    pub points: Vec<Vec2>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Line,
    Outline,
    /// A convex outline with a tint inside.
    Solid,
}

impl Space {
    pub fn set_shown(&self, bits: u32) {
        self.shown.set(bits);
    }

    pub fn figures(&self) -> Vec<Figure> {
        let mut sketch = Sketch::new(self.scale());
        self.solver().draw(&mut sketch, self.shown.get());
        sketch.figures
    }
}

/// Collects figures from a solver, which gives them in metres.
pub(crate) struct Sketch {
    scale: Scale,
    figures: Vec<Figure>,
}

impl Sketch {
    fn new(scale: Scale) -> Self {
        Self { scale, figures: Vec::new() }
    }

    /// Returns the sketch so far, and leaves an empty one.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.scale))
    }

    pub(crate) fn add(&mut self, style: Style, color: Vec3, points: impl IntoIterator<Item = Vec2>) {
        let points = points.into_iter().map(|point| self.scale.export_vector(point)).collect();
        self.figures.push(Figure { style, color, points });
    }

    pub(crate) fn add_ring(&mut self, color: Vec3, center: Vec2, radius: f32) {
        self.add(Style::Outline, color, circle(center, Vec2::X * radius));
    }

    /// Adds a disc, with a spoke along `axis` that shows how it has turned.
    pub(crate) fn add_disc(&mut self, color: Vec3, center: Vec2, radius: f32, axis: Vec2) {
        self.add(Style::Solid, color, circle(center, Vec2::X * radius));
        self.add(Style::Line, color, [center, center + radius * axis]);
    }

    pub(crate) fn add_capsule(&mut self, color: Vec3, [from, to]: [Vec2; 2], radius: f32) {
        let side = (to - from).normalize_or(Vec2::X).perp() * radius;
        let cap = |center, start| circle(center, start).take(usize::from(CIRCLE_SIDES / 2 + 1));
        self.add(Style::Solid, color, cap(from, side).chain(cap(to, -side)));
    }

    /// Adds a red x axis and a green y axis. `turn` is the direction of the x axis.
    pub(crate) fn add_axes(&mut self, origin: Vec2, turn: Vec2) {
        self.add(Style::Line, Vec3::X, [origin, origin + AXIS_LENGTH * turn]);
        self.add(Style::Line, Vec3::Y, [origin, origin + AXIS_LENGTH * turn.perp()]);
    }
}

/// Returns a circle's corners, anticlockwise from `center + start`.
fn circle(center: Vec2, start: Vec2) -> impl Iterator<Item = Vec2> {
    let angles = (0..CIRCLE_SIDES).map(|corner| TAU * f32::from(corner) / f32::from(CIRCLE_SIDES));
    angles.map(move |angle| center + Vec2::from_angle(angle).rotate(start))
}
