//! Merges the shapes of a layer into outlines with no inner edges, which a sliding body would catch on.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, ivec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::objects::Outline;
use super::schema::Orientation;
use super::tiles::ID_MASK;
use super::{Layer, Map};

/// Points are rounded to this fraction of a pixel, so that shapes which nearly touch are joined.
const PRECISION: f32 = 8.0;

pub struct Chain {
    pub class: String,
    pub points: Vec<Vec2>,
    pub is_closed: bool,
    /// The positions of a layer and of an object in it, if the chain is that object's alone.
    pub object: Option<(usize, usize)>,
}

/// By their class, and by the object that has them if that has chains of its own.
type Groups<'a> = BTreeMap<(&'a str, Option<(usize, usize)>), Shapes>;

/// Shapes that are merged where they touch.
#[derive(Default)]
struct Shapes {
    polygons: Vec<Vec<[f32; 2]>>,
    lines: Vec<Vec<Vec2>>,
}

impl Shapes {
    fn add(&mut self, points: impl Iterator<Item = Vec2>, is_closed: bool) {
        let mut points: Vec<_> = points.map(|point| (point * PRECISION).round() / PRECISION).collect();
        points.dedup();
        if points.len() < 2 || !points.iter().all(|point| point.abs().max_element() < 1e7) {
            return;
        }
        if !is_closed {
            return self.lines.push(points);
        }
        // Shapes that run opposite ways would cancel where they overlap.
        let area: f32 = points.windows(2).map(|edge| (edge[0] - points[0]).perp_dot(edge[1] - points[0])).sum();
        if area < 0.0 {
            points.reverse();
        }
        // Most shapes are rectangles in rows, and joining those here saves most of the work.
        if let (Some(last), Some([left, top, right, bottom])) = (self.polygons.last_mut(), upright_rect(&points))
            && upright_rect(last).is_some_and(|last| last[1..] == [top, left, bottom])
        {
            return last.iter_mut().filter(|point| point[0] == left).for_each(|point| point[0] = right);
        }
        self.polygons.push(points.into_iter().map(Vec2::into).collect());
    }
}

/// Returns the left, top, right and bottom of a polygon that is a rectangle along the axes.
fn upright_rect<P: Copy + Into<Vec2>>(polygon: &[P]) -> Option<[f32; 4]> {
    let [a, b, c, d]: [Vec2; 4] = <[P; 4]>::try_from(polygon).ok()?.map(P::into);
    let (min, max, others) = (a.min(c), a.max(c), [vec2(a.x, c.y), vec2(c.x, a.y)]);
    ([b, d] == others || [d, b] == others).then_some([min.x, min.y, max.x, max.y])
}

impl Map {
    /// Returns the chains of layers, each of which is given by its position and, for a tile layer, its tiles as they
    /// are now. With `is_solid`, a tile that has no collision shape fills its cell or its box.
    pub fn chains<'a>(&self, layers: impl Iterator<Item = (usize, &'a [u32])>, is_solid: bool) -> Vec<Chain> {
        let mut groups = Groups::new();
        for (position, indices) in layers {
            let Some(layer) = self.layers.get(position) else { continue };
            for (number, object) in layer.objects.iter().enumerate().filter(|(_, it)| is_solid || !it.is_plain_tile) {
                let owner = object.has_own_chains().then_some((position, number));
                for Outline { class, points, is_closed } in &object.outlines {
                    groups.entry((class, owner)).or_default().add(points.iter().copied(), *is_closed);
                }
            }
            let (IVec2 { x: left, y: top }, end) = (self.geometry.cells.start, self.geometry.cells.end);
            for cell in
                (top..end.y).filter(|_| !indices.is_empty()).flat_map(|y| (left..end.x).map(move |x| ivec2(x, y)))
            {
                let index = self.geometry.address(cell).and_then(|address| indices.get(address));
                index.into_iter().for_each(|&index| self.add_tile(&mut groups, layer, cell, index, is_solid));
            }
        }
        let mut chains = Vec::new();
        for ((class, object), Shapes { polygons, lines }) in groups {
            let merged = polygons.simplify_shape(FillRule::NonZero).into_iter().flatten();
            let merged = merged.map(|points| (points.into_iter().map(Vec2::from).collect(), true));
            let all = merged.chain(lines.into_iter().map(|points| (points, false)));
            chains.extend(all.map(|(points, is_closed)| Chain { class: class.into(), points, is_closed, object }));
        }
        chains
    }

    fn add_tile<'a>(&'a self, groups: &mut Groups<'a>, layer: &Layer, cell: IVec2, index: u32, is_solid: bool) {
        let Some(tile) = self.tiles.get(index) else { return };
        let (geometry, info) = (&self.geometry, self.infos.get(&(index & ID_MASK)));
        let (corner, outlines) =
            (layer.total_offset + geometry.corner(cell), info.map_or(&[][..], |info| &info.outlines));
        let (lower_left, is_hexagonal) =
            (corner + vec2(0.0, geometry.tile_size.y), geometry.orientation == Orientation::Hexagonal);
        for Outline { class, points, is_closed } in outlines {
            let points = points.iter().map(|point| lower_left + tile.in_cell(index, is_hexagonal, point / tile.size));
            groups.entry((class, None)).or_default().add(points, *is_closed);
        }
        if is_solid && outlines.is_empty() {
            let class = info.map_or("", |info| &info.class);
            groups
                .entry((class, None))
                .or_default()
                .add(geometry.cell_outline().into_iter().map(|point| corner + point), true);
        }
    }
}
