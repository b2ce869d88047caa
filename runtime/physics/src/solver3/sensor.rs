//! Tells the handlers what sensors overlap.
//!
//! Box2D's own events come twice for two sensors, and come too late for a shape that is destroyed. So this file keeps
//! the overlaps that the handlers know of, and compares those with Box2D's after each step.

use std::collections::BTreeSet;

use box2d_rust::core::NULL_INDEX;
use box2d_rust::sensor::Visitor;
use box2d_rust::types::BodyType;
use moai_sim::Host;

use super::Solver3;
use super::contact::Report;
use super::engine::Engine;
use super::shape::is_back;
use crate::contact::phase;

impl Solver3 {
    /// Ends all the overlaps of these shapes, and tells the handlers.
    pub(super) fn end_overlaps(&self, host: &mut dyn Host, shapes: &[i32]) {
        let ended = self.with(|engine| {
            let of_shape = |&shape: &i32| engine.overlaps.range([shape, 0]..[shape + 1, 0]).copied();
            let pairs: Vec<_> = shapes.iter().flat_map(of_shape).collect();
            for &[a, b] in &pairs {
                engine.overlaps.remove(&[a, b]);
                engine.overlaps.remove(&[b, a]);
            }
            pairs.into_iter().filter_map(|pair| engine.report_on(phase::END, pair, None)).collect()
        });
        self.report(host, phase::END, ended);
    }
}

impl Engine {
    pub(super) fn is_sensor(&self, shape: i32) -> bool {
        self.world.shapes[shape as usize].sensor_index != NULL_INDEX
    }

    /// Returns the overlaps that have ended since the last step, and those that have begun.
    pub(super) fn update_overlaps(&mut self) -> [Vec<Report>; 2] {
        let mut current = BTreeSet::new();
        for sensor in &self.world.sensors {
            for visitor in sensor.overlaps2.iter().filter(|visitor| self.counts(sensor.shape_id, visitor)) {
                current.extend([[sensor.shape_id, visitor.shape_id], [visitor.shape_id, sensor.shape_id]]);
            }
        }
        let old = std::mem::replace(&mut self.overlaps, current);
        [(phase::END, &old, &self.overlaps), (phase::BEGIN, &self.overlaps, &old)].map(|(phase, these, without)| {
            let pairs = these.difference(without).filter(|[a, b]| a < b);
            pairs.filter_map(|&pair| self.report_on(phase, pair, None)).collect()
        })
    }

    fn counts(&self, sensor: i32, visitor: &Visitor) -> bool {
        let shapes = [sensor, visitor.shape_id].map(|shape| &self.world.shapes[shape as usize]);
        // A fast shape that crossed the sensor in the last step may have been destroyed or deactivated since.
        let is_there = shapes[1].generation == visitor.generation && shapes[1].proxy_key != NULL_INDEX;
        // A sensor overlaps both sides of a chain at once, and a static sensor always overlaps the ground.
        is_there
            && !shapes.into_iter().any(is_back)
            && shapes.iter().any(|shape| self.world.bodies[shape.body_id as usize].type_ != BodyType::Static)
    }
}
