//! Makes Box2D's shapes.

use box2d_rust::collision::{Capsule, ChainSegment, Circle, Polygon, Segment};
use box2d_rust::core::NULL_INDEX;
use box2d_rust::geometry::compute_polygon_mass;
use box2d_rust::shape::{self as b2, Shape};
use box2d_rust::types::{Filter as RawFilter, QueryFilter, ShapeDef, SurfaceMaterial};
use box2d_rust::world::World;
use box2d_rust::{BodyId, ShapeId};
use glam::Vec2;

use super::engine::to_raw;
use crate::Filter;
use crate::shape::{Geometry, thinnest};
use crate::units::SLOP;

/// In metres. Box2D refuses an edge or a capsule that is no longer than its slop.
const SHORTEST: f32 = 1.5 * SLOP;
/// Moai's default.
const FRICTION: f32 = 0.2;
/// The user data of a shape on the second of the two sides that make up a chain.
const BACK: u64 = 1;

/// Finds every shape. Box2D hides from queries a shape whose category or mask is empty, so each shape has one bit of
/// each above the game's 16. The bits differ, so they make no two shapes collide.
pub(super) const EVERY_SHAPE: QueryFilter = QueryFilter { category_bits: 1 << 16, mask_bits: 1 << 17 };

pub(super) fn raw_filter(Filter { category, mask, group }: Filter) -> RawFilter {
    RawFilter {
        category_bits: u64::from(category) | EVERY_SHAPE.mask_bits,
        mask_bits: u64::from(mask) | EVERY_SHAPE.category_bits,
        group_index: group.into(),
    }
}

pub(super) fn is_back(shape: &Shape) -> bool {
    shape.user_data == BACK
}

/// Adds one shape to a body, or two for each link of a chain.
pub(super) fn create(world: &mut World, body: BodyId, geometry: Geometry) -> Vec<ShapeId> {
    let definition = ShapeDef {
        material: SurfaceMaterial { friction: FRICTION, ..SurfaceMaterial::default() },
        // The mass is computed outside Box2D, from that of each shape at this density.
        density: 1.0,
        update_body_mass: false,
        filter: raw_filter(Filter::default()),
        // An event is a few bytes, and a handler may be set when the contact exists already.
        enable_contact_events: true,
        enable_sensor_events: true,
        ..ShapeDef::default()
    };
    let mut circle =
        |center, radius| b2::create_circle_shape(world, body, &definition, &Circle { center: to_raw(center), radius });
    vec![match geometry {
        Geometry::Circle { center, radius } => circle(center, radius),
        Geometry::Capsule { ends: [from, to], radius } if from.distance(to) < SHORTEST => {
            circle(from.midpoint(to), radius)
        }
        Geometry::Capsule { ends: [from, to], radius } => {
            let capsule = Capsule { center1: to_raw(from), center2: to_raw(to), radius };
            b2::create_capsule_shape(world, body, &definition, &capsule)
        }
        Geometry::Polygon(sides) => b2::create_polygon_shape(world, body, &definition, &polygon(&sides)),
        Geometry::Edge(from, to) => b2::create_segment_shape(world, body, &definition, &edge(from, to)),
        Geometry::Chain { points, is_closed } => return chain(world, body, definition, points, is_closed),
    }]
}

fn polygon(sides: &[(Vec2, Vec2)]) -> Polygon {
    let mut polygon = Polygon { count: sides.len() as i32, ..Polygon::default() };
    for (index, &(corner, normal)) in sides.iter().enumerate() {
        polygon.vertices[index] = to_raw(corner);
        polygon.normals[index] = to_raw(normal);
    }
    polygon.centroid = compute_polygon_mass(&polygon, 1.0).center;
    polygon
}

fn edge(from: Vec2, to: Vec2) -> Segment {
    let least = SHORTEST + thinnest(from);
    let to = if from.distance(to) < SHORTEST { from + (to - from).normalize_or(Vec2::X) * least } else { to };
    Segment { point1: to_raw(from), point2: to_raw(to) }
}

/// A link is solid from one side, so this makes the chain in both directions.
fn chain(world: &mut World, body: BodyId, front: ShapeDef, mut points: Vec<Vec2>, is_closed: bool) -> Vec<ShapeId> {
    // Each link is given the points before and after it. An open end turns back into the other side.
    let last = points.len() - 1;
    if is_closed {
        points.extend_from_within(..3);
    } else {
        points.push(points[last - 1]);
        points.insert(0, points[1]);
    }
    let mut shapes = Vec::new();
    for definition in [front, ShapeDef { user_data: BACK, ..front }] {
        for window in points.windows(4) {
            let [ghost1, point1, point2, ghost2] = std::array::from_fn(|index| to_raw(window[index]));
            let link = ChainSegment { ghost1, segment: Segment { point1, point2 }, ghost2, chain_id: NULL_INDEX };
            shapes.push(b2::create_chain_segment_shape(world, body, &definition, &link));
        }
        points.reverse();
    }
    shapes
}
