//! Levels of detail, made with meshoptimizer. A level has indices of its own, and shares the primitive's vertices.

use glam::Vec3;
use meshopt::SimplifyOptions;

use crate::data::{Level, Model, Primitive};

/// How much a change of a normal's three components, and of the texture coordinates, counts beside one of position.
const ATTRIBUTE_WEIGHTS: [f32; 5] = [0.5, 0.5, 0.5, 1.0, 1.0];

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
        let attributes = self.vertices.iter().flat_map(|vertex| {
            let [x, y, z, _] = vertex.normal.map(|component| f32::from(component) / f32::from(i16::MAX));
            [x, y, z, vertex.uv[0], vertex.uv[1]]
        });
        let attributes: Vec<_> = attributes.collect();
        // meshoptimizer checks nothing, and its sums must not overflow.
        let is_ordinary = |numbers: &[f32]| numbers.iter().all(|number| number.abs() < 1e12);
        if !is_ordinary(positions.as_flattened()) || !is_ordinary(&attributes) {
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

    pub(crate) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.position.into())
    }
}

impl Model {
    /// Replaces the levels of every primitive. `requests` go from the finest to the coarsest.
    pub fn set_levels(&mut self, requests: &[Request]) {
        for primitive in &mut self.primitives {
            primitive.levels.truncate(1);
            for &Request { coverage, ratio } in requests {
                let indices = primitive.simplified(ratio).0;
                primitive.levels.push(Level { coverage, indices });
            }
        }
    }
}
