//! Draws the touch overlay. Its shapes fade out over one pixel, so they are smooth at any size.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use moai_sim::controls::PadControl;
use moai_sim::controls::overlay::{Button, Overlay, STICK_RADIUS, Stick};
use moai_sim::geometry::Rect;
use moai_sim::scene::to_bytes;

use crate::Painter;
use crate::draw_list::{Command, DrawState, Vertex};

/// The vertices around each shape. The number is even, because each end of a stroke gets half of them.
const CORNERS: u32 = 64;
/// In the units of the overlay's canvas.
const RIM_WIDTH: f32 = 4.0;
const KNOB_RADIUS: f32 = 62.0;
const SMOKE: Vec3 = vec3(0.04, 0.05, 0.08);

/// Polylines in a square from -1 to 1, with y up.
type Label = &'static [&'static [(f32, f32)]];

#[rustfmt::skip]
fn look(control: PadControl) -> (Vec3, Label) {
    match control {
        PadControl::A => (vec3(0.45, 0.9, 0.5), &[&[(-0.8, -1.0), (0.0, 1.0), (0.8, -1.0)], &[(-0.5, -0.35), (0.5, -0.35)]]),
        PadControl::B => (vec3(1.0, 0.45, 0.42), &[
            &[(0.1, 0.05), (0.38, 0.13), (0.56, 0.34), (0.59, 0.58), (0.5, 0.82), (0.32, 0.96), (0.1, 1.0), (-0.6, 1.0)],
            &[(-0.6, 1.0), (-0.6, -1.0), (0.17, -1.0), (0.42, -0.95), (0.62, -0.78), (0.7, -0.52), (0.65, -0.24)],
            &[(0.65, -0.24), (0.44, -0.02), (0.17, 0.05), (-0.6, 0.05)],
        ]),
        PadControl::X => (vec3(0.42, 0.7, 1.0), &[&[(-0.75, -1.0), (0.75, 1.0)], &[(-0.75, 1.0), (0.75, -1.0)]]),
        PadControl::Y => (vec3(1.0, 0.85, 0.35), &[&[(-0.78, 1.0), (0.0, -0.1), (0.78, 1.0)], &[(0.0, -0.1), (0.0, -1.0)]]),
        _ => (Vec3::splat(0.92), &[&[(-0.55, -0.9), (-0.55, 0.9)], &[(0.55, -0.9), (0.55, 0.9)]]),
    }
}

fn faded(color: Vec3, alpha: f32) -> Vec4 {
    color.extend(1.0) * alpha
}

/// Adds the overlay to a frame that is otherwise finished, if it is shown.
pub fn draw_touch_overlay(painter: &mut Painter, overlay: &Overlay) {
    if !overlay.is_shown() {
        return;
    }
    let window = overlay.window();
    painter.command(Command::Overlay { window: window.size() });
    let scissor = Rect { min: Vec2::ZERO, max: window.size().ceil() };
    painter.set_state(DrawState { scissor, ..painter.plain_state(None) });
    let mut brush = Brush { painter, window, unit: overlay.scale(), pixel: overlay.pixel() };
    overlay.stick().into_iter().for_each(|stick| brush.stick(stick));
    overlay.buttons().for_each(|button| brush.button(button));
}

struct Brush<'a> {
    painter: &'a mut Painter,
    window: Rect,
    unit: f32,
    pixel: f32,
}

impl Brush<'_> {
    fn stick(&mut self, Stick { center, knob, is_held }: Stick) {
        let strength = if is_held { 1.0 } else { 0.6 };
        self.plate(center, STICK_RADIUS * self.unit, faded(SMOKE, 0.4 * strength), faded(Vec3::ONE, 0.6 * strength));
        self.plate(knob, KNOB_RADIUS * self.unit, faded(Vec3::splat(0.9), 0.6 * strength), faded(Vec3::ONE, strength));
    }

    fn button(&mut self, Button { control, center, radius, is_held }: Button) {
        let (color, label) = look(control);
        let (fill, ink) = if is_held { (faded(color, 0.9), SMOKE) } else { (faded(SMOKE, 0.45), color) };
        self.plate(center, radius, fill, faded(color, if is_held { 1.0 } else { 0.7 }));
        let place = |(x, y): (f32, f32)| center + 0.34 * radius * vec2(x, -y);
        for ends in label.iter().flat_map(|line| line.windows(2)) {
            self.bands(place(ends[0]), place(ends[1]), &[(4.5 * self.unit, faded(ink, 1.0))]);
        }
    }

    /// A dark line around the rim keeps it visible on a white picture.
    fn plate(&mut self, center: Vec2, radius: f32, fill: Vec4, rim: Vec4) {
        let width = (RIM_WIDTH * self.unit).max(self.pixel);
        self.bands(center, center, &[(radius - width, fill), (radius, rim), (radius + width, faded(SMOKE, 0.2))]);
    }

    /// Colours all that is within each distance of a line, from the inside out.
    fn bands(&mut self, from: Vec2, to: Vec2, bands: &[(f32, Vec4)]) {
        let outer_colors = bands.iter().skip(1).map(|&(_, color)| color).chain([Vec4::ZERO]);
        let edges = bands.iter().zip(outer_colors).flat_map(|(&(radius, inner), outer)| {
            [((radius - 0.5 * self.pixel).max(0.0), inner), (radius + 0.5 * self.pixel, outer)]
        });
        let side = (to - from).normalize_or(Vec2::X).perp();
        let vertices = [(0.0, bands[0].1)].into_iter().chain(edges).flat_map(|(radius, color)| {
            let window = self.window;
            (0..CORNERS).map(move |corner| {
                let direction = Vec2::from_angle(TAU * (corner as f32 + 0.5) / CORNERS as f32).rotate(side);
                let point = if corner < CORNERS / 2 { from } else { to } + radius * direction;
                let clip = 2.0 * (point - window.center()) / window.size();
                Vertex { position: [clip.x, -clip.y, 0.0, 1.0], color: to_bytes(color) }
            })
        });
        self.painter.shape(vertices, |count| {
            (0..count - CORNERS).flat_map(|inner| {
                let next = inner - inner % CORNERS + (inner + 1) % CORNERS;
                [[inner, inner + CORNERS, next + CORNERS], [inner, next + CORNERS, next]]
            })
        });
    }
}
