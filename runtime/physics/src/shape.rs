//! Makes sound geometry out of whatever shape a script gives.

use glam::Vec2;
use moai_sim::geometry::Rect;

use crate::error::{Error, Result, require};
use crate::units::{SLOP, Scale, Unit};

/// In metres. Box2D treats vertices that are closer than this as one.
const WELD_DISTANCE: f32 = 1.01 * SLOP;
/// Games use rectangles and polygons of no width as walls. They get at least this much on either side.
const THINNEST: f32 = 0.1 * SLOP;

pub enum Shape<'a> {
    Circle {
        center: Vec2,
        radius: f32,
    },
    /// All that is within the radius of a line.
    Capsule {
        ends: [Vec2; 2],
        radius: f32,
    },
    /// Turned about its middle.
    Rect {
        rect: Rect,
        radians: f32,
    },
    /// The convex hull of the points.
    Polygon(&'a [Vec2]),
    Edge(Vec2, Vec2),
    Chain {
        points: &'a [Vec2],
        is_closed: bool,
    },
}

/// A shape in metres that a solver can take.
#[derive(Debug, PartialEq)]
pub(crate) enum Geometry {
    Circle {
        center: Vec2,
        radius: f32,
    },
    Capsule {
        ends: [Vec2; 2],
        radius: f32,
    },
    /// The corners of a convex polygon, anticlockwise, each with the normal of the side that follows it.
    Polygon(Vec<(Vec2, Vec2)>),
    Edge(Vec2, Vec2),
    /// It has two points or more, and three or more if it is closed. Neighbours are more than the slop apart.
    Chain {
        points: Vec<Vec2>,
        is_closed: bool,
    },
}

impl Shape<'_> {
    pub const MAX_POLYGON_VERTICES: usize = 8;
    pub const MAX_CHAIN_VERTICES: usize = 1 << 16;

    pub(crate) fn build(self, scale: Scale) -> Result<Geometry> {
        Ok(match self {
            Self::Circle { center, radius } => Geometry::Circle {
                center: scale.import_point(center)?,
                radius: scale.import_unsigned(Unit::Length, radius)?,
            },
            Self::Capsule { ends: [from, to], radius } => Geometry::Capsule {
                ends: [scale.import_point(from)?, scale.import_point(to)?],
                radius: scale.import_unsigned(Unit::Length, radius)?,
            },
            Self::Rect { rect, radians } => {
                let ends = scale.import_points(&[rect.min, rect.max])?;
                let turn = Vec2::from_angle(scale.import(Unit::Plain, radians)?);
                rectangle(ends[0].midpoint(ends[1]), (ends[1] - ends[0]).abs() / 2.0, turn)?
            }
            Self::Polygon(points) if (3..=Self::MAX_POLYGON_VERTICES).contains(&points.len()) => {
                let points = scale.import_points(points)?;
                polygon(&hull(points.clone())).or_else(|_| flat_polygon(&points))?
            }
            Self::Edge(from, to) => {
                let ends = scale.import_points(&[from, to])?;
                edge(ends[0], ends[1])
            }
            Self::Chain { points, is_closed } if (2..=Self::MAX_CHAIN_VERTICES).contains(&points.len()) => {
                chain(scale.import_points(points)?, is_closed)
            }
            Self::Polygon(points) | Self::Chain { points, .. } => return Err(Error::VertexCount(points.len())),
        })
    }
}

/// Returns the smallest thickness that survives rounding at this distance from the body's origin.
pub(crate) fn thinnest(reach: Vec2) -> f32 {
    THINNEST.max(4.0 * f32::EPSILON * reach.abs().max_element())
}

/// `half` is half of the size, and `turn` is the direction of the rectangle's x axis.
fn rectangle(middle: Vec2, half: Vec2, turn: Vec2) -> Result<Geometry> {
    let half = half.max(Vec2::splat(thinnest(middle.abs() + half)));
    let corners = [-half, half.with_y(-half.y), half, half.with_x(-half.x)];
    polygon(&corners.map(|corner| middle + turn.rotate(corner)))
}

/// Points that enclose no area give a thin rectangle between the two that are furthest apart.
fn flat_polygon(points: &[Vec2]) -> Result<Geometry> {
    let pairs = points.iter().flat_map(|&from| points.iter().map(move |&to| (from, to)));
    let longest = pairs.max_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
    let (from, to) = longest.ok_or(Error::VertexCount(0))?;
    rectangle(from.midpoint(to), Vec2::X * from.distance(to) / 2.0, (to - from).normalize_or(Vec2::X))
}

/// Box2D divides by an edge's length, so an edge of no length is given the least.
fn edge(from: Vec2, to: Vec2) -> Geometry {
    let to = if from.distance(to) > f32::EPSILON { to } else { from + Vec2::X * thinnest(from) };
    Geometry::Edge(from, to)
}

/// Anticlockwise, with no repeated corners. Box2D's own hull asserts on points that are nearly in line.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut half: Vec<Vec2> = Vec::new();
        for &point in &points {
            while let [.., a, b] = half[..]
                && (b - a).as_dvec2().perp_dot((point - a).as_dvec2()) <= 0.0
            {
                half.pop();
            }
            half.push(point);
        }
        half.pop();
        hull.append(&mut half);
        points.reverse();
    }
    weld(&mut hull, THINNEST, true);
    hull
}

fn weld(points: &mut Vec<Vec2>, distance: f32, is_closed: bool) {
    points.dedup_by(|a, b| a.distance(*b) <= distance);
    while let [first, .., last] = points[..]
        && is_closed
        && first.distance(last) <= distance
    {
        points.pop();
    }
}

fn polygon(corners: &[Vec2]) -> Result<Geometry> {
    let area: f32 = corners.windows(2).map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0]) / 2.0).sum();
    require(area > 2.0 * f32::EPSILON && corners.len() <= Shape::MAX_POLYGON_VERTICES, "the shape has no area")?;
    let sides = corners.iter().enumerate().map(|(index, &corner)| {
        let side = (corners[(index + 1) % corners.len()] - corner).try_normalize();
        let side = side.ok_or(Error::Invalid("the shape is too thin for its distance from the body's origin"))?;
        Ok((corner, -side.perp()))
    });
    sides.collect::<Result<_>>().map(Geometry::Polygon)
}

fn chain(mut points: Vec<Vec2>, is_closed: bool) -> Geometry {
    weld(&mut points, WELD_DISTANCE, is_closed);
    if let [point] = points[..] {
        return edge(point, point);
    }
    Geometry::Chain { is_closed: is_closed && points.len() > 2, points }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn build(shape: Shape) -> Result<Geometry> {
        shape.build(Scale(1.0))
    }

    #[test]
    fn a_hull_is_anticlockwise_and_has_no_inner_repeated_or_collinear_points() {
        let points = vec![Vec2::ONE, Vec2::ZERO, vec2(0.5, 0.5), Vec2::Y, vec2(0.5, 0.0), Vec2::X, Vec2::ONE];
        assert_eq!(hull(points), [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
    }

    #[test]
    fn shapes_with_no_area_are_accepted() {
        assert!(matches!(build(Shape::Polygon(&[Vec2::ZERO, Vec2::X, 2.0 * Vec2::X])), Ok(Geometry::Polygon(_))));
        let wall = Shape::Rect { rect: Rect::new(0.0, 0.0, 0.0, 5.0), radians: 0.0 };
        assert!(matches!(build(wall), Ok(Geometry::Polygon(_))));
        assert!(matches!(build(Shape::Chain { points: &[Vec2::ONE; 3], is_closed: true }), Ok(Geometry::Edge(..))));
    }

    #[test]
    fn a_chain_of_two_points_is_open_and_vertex_counts_are_checked() {
        let points = vec![Vec2::ZERO, Vec2::X];
        let chain = build(Shape::Chain { points: &points, is_closed: true });
        assert_eq!(chain, Ok(Geometry::Chain { points, is_closed: false }));
        assert_eq!(build(Shape::Polygon(&[Vec2::ZERO; 9])), Err(Error::VertexCount(9)));
    }
}
