//! Makes Box2D's shapes.

use std::cell::RefCell;
use std::rc::Rc;

use box2d_rs::b2_shape::{B2massData, B2shapeDynTrait, ShapeDefPtr};
use box2d_rs::shapes::b2_chain_shape::B2chainShape;
use box2d_rs::shapes::b2_circle_shape::B2circleShape;
use box2d_rs::shapes::b2_edge_shape::B2edgeShape;
use box2d_rs::shapes::b2_polygon_shape::B2polygonShape;
use glam::Vec2;

use super::engine::to_raw;
use crate::error::{Error, Result};
use crate::shape::Geometry;

/// Returns one shape, or two for a chain.
pub(super) fn build(geometry: Geometry) -> Result<Vec<ShapeDefPtr>> {
    Ok(match geometry {
        Geometry::Circle { center, radius } => {
            let mut circle = B2circleShape { m_p: to_raw(center), ..Default::default() };
            circle.base.m_radius = radius;
            vec![share(circle)]
        }
        Geometry::Capsule { .. } => return Err(Error::NeedsSolver3("capsules")),
        Geometry::Polygon(sides) => vec![polygon(&sides)],
        Geometry::Edge(from, to) => {
            let mut edge = B2edgeShape::default();
            edge.set_two_sided(to_raw(from), to_raw(to));
            vec![share(edge)]
        }
        Geometry::Chain { points, is_closed } => chain(points, is_closed),
    })
}

fn share(shape: impl B2shapeDynTrait + 'static) -> ShapeDefPtr {
    Rc::new(RefCell::new(shape))
}

fn polygon(sides: &[(Vec2, Vec2)]) -> ShapeDefPtr {
    let mut polygon = B2polygonShape { m_count: sides.len(), ..Default::default() };
    for (index, &(corner, normal)) in sides.iter().enumerate() {
        polygon.m_vertices[index] = to_raw(corner);
        polygon.m_normals[index] = to_raw(normal);
    }
    let mut mass = B2massData::default();
    polygon.compute_mass(&mut mass, 1.0);
    polygon.m_centroid = mass.center;
    share(polygon)
}

/// A chain is solid from both sides in Box2D 2.3 and from one in 2.4, so this makes one for each direction.
fn chain(points: Vec<Vec2>, is_closed: bool) -> Vec<ShapeDefPtr> {
    let mut points: Vec<_> = points.into_iter().map(to_raw).collect();
    let mut side = || {
        let mut chain = B2chainShape::default();
        if is_closed {
            chain.create_loop(&points);
        } else {
            // Each end turns back into the other side.
            chain.create_chain(&points, points[1], points[points.len() - 2]);
        }
        points.reverse();
        share(chain)
    };
    vec![side(), side()]
}
