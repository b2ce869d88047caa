//! Levels of detail, made with meshoptimizer. A level has indices of its own, and shares the primitive's vertices.

use std::collections::HashMap;

use glam::Vec3;
use meshopt::SimplifyOptions;

use crate::data::{Level, Model, Primitive};
use crate::limits::Budget;

/// How much a change of the normal, the texture coordinates and the colour counts beside one of position.
const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0];
/// meshoptimizer's time grows with the square of the number of triangles that meet at a point.
const MAX_TRIANGLES_AT_A_POINT: u32 = 4096;

/// A level that a game asks for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub coverage: f32,
    /// The share of the triangles to keep.
    pub ratio: f32,
}

impl Primitive {
    /// Returns the number of the level to draw at a coverage.
    #[inline]
    pub fn level_at(&self, coverage: f32) -> usize {
        self.levels[1..].iter().take_while(|level| coverage < level.coverage).count()
    }

    /// Returns about `ratio` of the triangles, and their error as a share of the primitive's size. Open edges stay, so
    /// that neighbouring primitives still meet.
    pub(crate) fn simplified(&self, ratio: f32) -> (Vec<u32>, f32) {
        let (indices, mut error) = (&self.levels[0].indices, 0.0);
        let positions: Vec<_> = self.vertices.iter().map(|vertex| vertex.position).collect();
        let attributes = self.vertices.iter().enumerate().flat_map(|(index, vertex)| {
            let [x, y, z, _] = vertex.normal.map(|component| f32::from(component) / f32::from(i16::MAX));
            let color = self.extras.get(index).map_or([0; 4], |extras| extras.color);
            let [r, g, b, _] = color.map(|channel| f32::from(channel) / f32::from(u16::MAX));
            [x, y, z, vertex.uv[0], vertex.uv[1], r, g, b]
        });
        let attributes: Vec<_> = attributes.collect();
        // meshoptimizer checks nothing, and its sums must not overflow.
        let is_ordinary = |numbers: &[f32]| numbers.iter().all(|number| number.abs() < 1e12);
        if !is_ordinary(positions.as_flattened()) || !is_ordinary(&attributes) || self.has_crowded_point() {
            return (indices.clone(), 0.0);
        }
        // Long, thin triangles look right at rest, and wrong when they bend.
        let bends = !self.influences.is_empty() || !self.displacements.is_empty();
        let regularity = if bends { SimplifyOptions::Regularize } else { SimplifyOptions::None };
        let triangles = (f64::from(ratio.clamp(0.0, 1.0)) * (indices.len() / 3) as f64).round().max(1.0) as usize;
        let simpler = meshopt::simplify_with_attributes_and_locks_decoder(
            indices,
            &positions,
            &attributes,
            &ATTRIBUTE_WEIGHTS,
            size_of_val(&ATTRIBUTE_WEIGHTS),
            &vec![false; positions.len()],
            3 * triangles,
            f32::MAX,
            SimplifyOptions::LockBorder | SimplifyOptions::Permissive | regularity,
            Some(&mut error),
        );
        if simpler.is_empty() {
            return (indices.clone(), 0.0);
        }
        (meshopt::optimize_vertex_cache(&simpler, positions.len()), error)
    }

    /// Whether so many triangles meet at one point that meshoptimizer would take too long.
    pub(crate) fn has_crowded_point(&self) -> bool {
        let mut counts = HashMap::<_, u32>::new();
        self.levels[0].indices.iter().any(|&index| {
            // Adding zero makes the two zeros the same.
            let point = self.vertices[index as usize].position.map(|axis| (axis + 0.0).to_bits());
            *counts.entry(point).and_modify(|count| *count += 1).or_insert(1) > MAX_TRIANGLES_AT_A_POINT
        })
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.position.into())
    }
}

impl Model {
    /// Replaces the levels of every primitive. `requests` go from the finest to the coarsest.
    pub fn set_levels(&mut self, requests: &[Request]) -> Result<(), String> {
        // A level may keep every triangle.
        let indices: usize = self.primitives.iter().map(|primitive| primitive.levels[0].indices.len()).sum();
        Budget::default().spend::<u32>(indices.saturating_mul(requests.len()))?;
        for primitive in &mut self.primitives {
            primitive.levels.truncate(1);
            for &Request { coverage, ratio } in requests {
                let indices = primitive.simplified(ratio).0;
                primitive.levels.push(Level { coverage, indices });
            }
        }
        Ok(())
    }
}
