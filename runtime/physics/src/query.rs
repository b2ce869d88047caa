//! Asks a space what lies along a line, in an area, or in the way of a shape.

use std::rc::Rc;

use glam::Vec2;
use moai_sim::geometry::Rect;
use moai_sim::{Id, World};

use crate::error::{Error, Result};
use crate::solver::own;
use crate::solver3::{self, Solver3};
use crate::units::{Scale, Unit};
use crate::{Fixture, Live, Shape, Space};

/// The convex hull of one to eight points, grown by a radius. One point makes a circle, and two make a capsule.
pub struct Region {
    pub points: Vec<Vec2>,
    pub radius: f32,
}

impl Region {
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self { points: vec![center], radius }
    }

    pub fn rect(Rect { min, max }: Rect) -> Self {
        Self { points: vec![min, min.with_x(max.x), max, min.with_y(max.y)], radius: 0.0 }
    }

    fn in_meters(&self, scale: Scale) -> Result<Self> {
        if !(1..=Shape::MAX_POLYGON_VERTICES).contains(&self.points.len()) {
            return Err(Error::VertexCount(self.points.len()));
        }
        Ok(Self {
            points: scale.import_points(&self.points)?,
            radius: scale.import_unsigned(Unit::Length, self.radius)?,
        })
    }
}

/// Where a moving shape first touches a fixture.
pub struct Hit {
    pub fixture: Id,
    pub point: Vec2,
    /// It points out of the fixture.
    pub normal: Vec2,
    /// The part of the move that the shape makes before it touches.
    pub fraction: f32,
}

/// What came of [`Fixture::move_and_slide`].
pub struct Slide {
    pub moved: Vec2,
    /// Of the surfaces that the fixture touches now, the normal that points most against gravity, or else zero.
    pub normal: Vec2,
}

impl Space {
    /// Where the line first enters a fixture, and which that is.
    pub fn cast_ray(&self, world: &World, from: Vec2, to: Vec2) -> Result<Option<(Vec2, Fixture)>> {
        let (start, end) = (self.scale().import_point(from)?, self.scale().import_point(to)?);
        if start.distance_squared(end) == 0.0 {
            return Ok(None);
        }
        let nearest = self.solver().cast_ray(start, end);
        Ok(nearest.and_then(|(fraction, id)| Some((from.lerp(to, fraction), Live::of(world, id)?))))
    }

    /// Returns the fixtures of these categories that overlap the region, each once. `None` stands for all fixtures.
    pub fn overlap(&self, region: &Region, categories: Option<u16>) -> Result<Vec<Id>> {
        self.solver_3("overlap queries")?.overlap(&region.in_meters(self.scale())?, categories)
    }

    /// Moves the region along `offset`, through sensors and what it overlaps at the start, to its first hit.
    pub fn cast_shape(&self, region: &Region, offset: Vec2, categories: Option<u16>) -> Result<Option<Hit>> {
        let (solver, scale) = (self.solver_3("shape casts")?, self.scale());
        let hit = solver.cast_shape(&region.in_meters(scale)?, scale.import_point(offset)?, categories)?;
        Ok(hit.map(|hit| Hit { point: scale.export_vector(hit.point), ..hit }))
    }

    fn solver_3(&self, feature: &'static str) -> Result<Rc<Solver3>> {
        self.solver_as().ok_or(Error::NeedsSolver3(feature))
    }
}

impl Fixture {
    /// Moves the body by up to `offset`, so that this circle or capsule slides along what is in its way.
    pub fn move_and_slide(&self, world: &mut World, offset: Vec2) -> Result<Slide> {
        let (body, space) = (&self.body, &self.body.space);
        space.solver_3("character movers")?;
        space.require_open()?;
        let (scale, pose) = (space.scale(), body.raw.pose());
        let slide = own::<solver3::Fixture>(&*self.raw).slide(scale.import_point(offset)?, -space.gravity())?;
        // The same check as for any other position.
        body.set_pose(world, Scale(1.0).import_point(pose.position + slide.moved)?, pose.radians);
        Ok(Slide { moved: scale.export_vector(slide.moved), ..slide })
    }
}
