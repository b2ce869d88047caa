//! Passes Box2D's debug drawing to a sketch.

use std::cell::RefCell;
use std::rc::Rc;

use box2d_rs::b2_draw::{B2color, B2draw, B2drawShapeFlags, B2drawTrait};
use box2d_rs::b2_math::{B2Transform, B2vec2};
use glam::Vec3;

use super::engine::{RawWorld, from_raw};
use crate::debug_draw::{Sketch, Style};

pub(super) fn draw(world: &RawWorld, sketch: &mut Sketch, shown: u32) {
    let Ok(mut world) = world.try_borrow_mut() else { return };
    let mut base = B2draw::default();
    base.set_flags(B2drawShapeFlags::from_bits_truncate(shown as u16));
    let pen = Rc::new(RefCell::new(Pen { base, sketch: sketch.take() }));
    world.set_debug_draw(pen.clone());
    world.debug_draw();
    *sketch = pen.borrow_mut().sketch.take();
}

struct Pen {
    base: B2draw,
    sketch: Sketch,
}

fn rgb(color: B2color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

impl B2drawTrait for Pen {
    fn get_base(&self) -> &B2draw {
        &self.base
    }

    fn get_base_mut(&mut self) -> &mut B2draw {
        &mut self.base
    }

    fn draw_polygon(&mut self, vertices: &[B2vec2], color: B2color) {
        self.sketch.add(Style::Outline, rgb(color), vertices.iter().copied().map(from_raw));
    }

    fn draw_solid_polygon(&mut self, vertices: &[B2vec2], color: B2color) {
        self.sketch.add(Style::Solid, rgb(color), vertices.iter().copied().map(from_raw));
    }

    fn draw_circle(&mut self, center: B2vec2, radius: f32, color: B2color) {
        self.sketch.add_ring(rgb(color), from_raw(center), radius);
    }

    fn draw_solid_circle(&mut self, center: B2vec2, radius: f32, axis: B2vec2, color: B2color) {
        self.sketch.add_disc(rgb(color), from_raw(center), radius, from_raw(axis));
    }

    fn draw_segment(&mut self, from: B2vec2, to: B2vec2, color: B2color) {
        self.sketch.add(Style::Line, rgb(color), [from, to].map(from_raw));
    }

    fn draw_transform(&mut self, B2Transform { p, q }: B2Transform) {
        self.sketch.add_axes(from_raw(p), from_raw(q.get_xaxis()));
    }

    /// Box2D 2.3 drew no points.
    fn draw_point(&mut self, _: B2vec2, _: f32, _: B2color) {}
}
