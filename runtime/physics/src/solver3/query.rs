//! Rays, overlaps and shape casts. They read each fixture's own state, so a new filter counts at once.

use box2d_rust::distance::{ShapeProxy, make_proxy};
use box2d_rust::world::{world_cast_ray_closest, world_cast_shape, world_overlap_shape};
use glam::Vec2;
use moai_sim::Id;
use rustc_hash::FxHashSet;

use super::Solver3;
use super::engine::{Engine, from_raw, to_raw};
use super::shape::EVERY_SHAPE;
use crate::error::Result;
use crate::solver::FixtureState;
use crate::{Hit, Region};

/// A cast's callback returns this to go on as if the shape were not there.
const IGNORE: f32 = -1.0;

impl Engine {
    pub(super) fn cast_ray(&mut self, from: Vec2, to: Vec2) -> Option<(f32, Id)> {
        let result = world_cast_ray_closest(&mut self.world, to_raw(from), to_raw(to - from), EVERY_SHAPE);
        result.hit.then(|| (result.fraction, self.fixtures[result.shape_id.index1 - 1].id))
    }
}

impl Solver3 {
    pub(crate) fn overlap(&self, region: &Region, categories: Option<u16>) -> Result<Vec<Id>> {
        self.try_with(|Engine { world, fixtures, .. }| {
            let ((origin, proxy), mut found, mut seen) = (proxy_of(region), Vec::new(), FxHashSet::default());
            world_overlap_shape(world, origin, &proxy, EVERY_SHAPE, |shape| {
                let fixture = &fixtures[shape.index1 - 1];
                if is_among(fixture, categories) && seen.insert(fixture.id) {
                    found.push(fixture.id);
                }
                true
            });
            found
        })
    }

    pub(crate) fn cast_shape(&self, region: &Region, offset: Vec2, categories: Option<u16>) -> Result<Option<Hit>> {
        self.try_with(|Engine { world, fixtures, .. }| {
            let ((origin, proxy), mut nearest) = (proxy_of(region), None);
            world_cast_shape(world, origin, &proxy, to_raw(offset), EVERY_SHAPE, |shape, point, normal, fraction| {
                let fixture = &fixtures[shape.index1 - 1];
                if fraction == 0.0 || fixture.is_sensor.get() || !is_among(fixture, categories) {
                    return IGNORE;
                }
                nearest = Some(Hit { fixture: fixture.id, point: from_raw(point), normal: from_raw(normal), fraction });
                fraction
            });
            nearest
        })
    }
}

fn is_among(fixture: &FixtureState, categories: Option<u16>) -> bool {
    categories.is_none_or(|categories| fixture.filter.get().category & categories != 0)
}

/// Returns the region's first point, and the region as seen from there.
fn proxy_of(Region { points, radius }: &Region) -> (box2d_rust::Vec2, ShapeProxy) {
    let offsets: Vec<_> = points.iter().map(|&point| to_raw(point - points[0])).collect();
    (to_raw(points[0]), make_proxy(&offsets, *radius))
}
