//! Prepares a model's primitives for the GPU, with meshoptimizer.

use bytemuck::Pod;
use moai_assets::compressed::checksum;

use crate::data::{Level, Primitive};

/// The share of the triangles in each level that is tried, and the greatest coverage at which that level is used.
const LEVELS: [(f32, f32); 3] = [(0.5, 0.25), (0.2, 0.12), (0.06, 0.05)];
/// A level is used only where its error is under two pixels on a screen of 1,080 lines.
const TOLERATED_ERROR: f32 = 2.0 / 1080.0;
/// A level that saves fewer triangles than this is not worth its draw call.
const MIN_SAVING: usize = 100;
/// How much slower the vertex cache may get for the sake of less overdraw.
const OVERDRAW_THRESHOLD: f32 = 1.05;

impl Primitive {
    /// Joins equal vertices, orders the triangles and the vertices for the GPU's caches, and adds levels of detail.
    /// Blended triangles keep their order, because it decides the picture.
    pub(crate) fn optimize(&mut self, is_blended: bool) {
        self.levels.truncate(1);
        self.weld();
        if !is_blended && !self.has_crowded_point() {
            let positions: Vec<[f32; 3]> = self.positions().map(Into::into).collect();
            let indices = &mut self.levels[0].indices;
            meshopt::optimize_vertex_cache_in_place(indices, positions.len());
            meshopt::optimize_overdraw_in_place_decoder(indices, &positions, OVERDRAW_THRESHOLD);
        }
        self.order_vertices();
        self.add_levels();
    }

    /// Makes the triangles use the first of any vertices that are equal in every way.
    fn weld(&mut self) {
        let count = self.vertices.len();
        let bytes_of = |vertex: usize| {
            let displacements = self.displacements.iter().skip(vertex).step_by(count).map(bytemuck::bytes_of);
            let own = [bytes_at(&self.vertices, vertex), bytes_at(&self.extras, vertex)];
            own.into_iter().chain([bytes_at(&self.influences, vertex)]).chain(displacements)
        };
        let mut seen = std::collections::HashMap::new();
        let first_alike = (0..count).map(|vertex| {
            let first = *seen.entry(checksum(bytes_of(vertex))).or_insert(vertex);
            if bytes_of(first).eq(bytes_of(vertex)) { first as u32 } else { vertex as u32 }
        });
        let first_alike: Vec<_> = first_alike.collect();
        self.levels[0].indices.iter_mut().for_each(|index| *index = first_alike[*index as usize]);
    }

    /// Puts the vertices in the order of their first use, and drops those that have none.
    fn order_vertices(&mut self) {
        let count = self.vertices.len();
        let order = meshopt::optimize_vertex_fetch(&mut self.levels[0].indices, &(0..count as u32).collect::<Vec<_>>());
        self.vertices = reordered(&self.vertices, count, &order);
        self.extras = reordered(&self.extras, count, &order);
        self.influences = reordered(&self.influences, count, &order);
        self.displacements = reordered(&self.displacements, count, &order);
    }

    fn add_levels(&mut self) {
        for (ratio, greatest_coverage) in LEVELS {
            let (indices, error) = self.simplified(ratio);
            let finer = &self.levels[self.levels.len() - 1];
            let (kept, before) = (indices.len() / 3, finer.indices.len() / 3);
            if kept + MIN_SAVING <= before && 4 * kept <= 3 * before {
                let coverage = (TOLERATED_ERROR / error).min(greatest_coverage).min(finer.coverage);
                self.levels.push(Level { coverage, indices });
            }
        }
    }
}

fn bytes_at<T: Pod>(items: &[T], position: usize) -> &[u8] {
    items.get(position).map_or(&[], bytemuck::bytes_of)
}

/// `items` is any number of runs, each with an item for every one of `count` vertices.
fn reordered<T: Copy>(items: &[T], count: usize, order: &[u32]) -> Vec<T> {
    items.chunks(count).flat_map(|run| order.iter().map(move |&old| run[old as usize])).collect()
}
