//! Chooses among a mesh's levels of detail by how large it looks.

use glam::{Affine3A, Vec3};
use moai_sim::geometry::Bounds;
use moai_sim::scene::View;
use moai_sim::scene::deck::Shape;
use moai_sim::{Id, World};

use super::{IndexBuffer, Mesh, Primitive, VertexBuffer};

/// A mesh whose geometry is drawn in place of another's.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub mesh: Id,
    /// It is used below this [`coverage`](Mesh::coverage).
    pub coverage: f32,
}

/// What decides which vertices make a mesh's triangles.
#[derive(PartialEq)]
pub(super) struct Topology {
    vertices: Option<(Id, usize)>,
    indices: Option<u64>,
    primitive: Primitive,
}

/// Returns the fraction of the view's height that the longest side of the bounds would span in the middle of the
/// view. It changes with distance, but not when the camera or the prop turns.
pub(crate) fn coverage(bounds: Bounds, view: &View, model: &Affine3A) -> f32 {
    // A prop with bounds of its own shows a mesh that has none, and that may be of any size.
    if !bounds.is_finite() {
        return f32::INFINITY;
    }
    let scale = Vec3::new(model.x_axis.length(), model.y_axis.length(), model.z_axis.length());
    let size = ((bounds.max - bounds.min) * scale).max_element();
    let [up, ahead] = [1, 3].map(|row| view.world_to_clip.row(row).truncate());
    if ahead == Vec3::ZERO {
        return 0.5 * size * up.length();
    }
    let center = model.transform_point3(bounds.min.midpoint(bounds.max));
    // A viewport's offset shears the view, which changes no size.
    0.5 * size * up.reject_from(ahead).length() / view.world_to_view.transform_point3(center).length()
}

impl Mesh {
    fn topology(&self, world: &World) -> Topology {
        let count = world.follow::<VertexBuffer>(&self.vertices).map(|buffer| buffer.vertex_count(world));
        let indices = world.follow(&self.indices).map(IndexBuffer::fingerprint);
        Topology { vertices: self.vertices().zip(count), indices, primitive: self.primitive }
    }

    /// Notes that `id` is a simplification of `original` as that is now.
    pub fn set_original(world: &mut World, id: Id, original: Id) {
        let topology = world.get::<Self>(original).map(|mesh| mesh.topology(world));
        if let Some(mesh) = world.get_mut::<Self>(id) {
            mesh.original = topology.map(|topology| (original, topology));
        }
    }

    /// Whether a level was simplified from triangles that this mesh no longer has.
    fn is_level_stale(&self, world: &World, level: &Level) -> bool {
        let Some(Self { original: Some((original, topology)), .. }) = world.get(level.mesh) else { return false };
        world.get::<Self>(*original).is_some_and(|it| std::ptr::eq(it, self)) && *topology != self.topology(world)
    }

    /// `levels` go from the finest to the coarsest.
    pub fn set_levels(world: &mut World, id: Id, levels: Vec<Level>) {
        let Some(mesh) = world.get_mut::<Self>(id) else { return };
        let old = std::mem::replace(&mut mesh.levels, levels.clone());
        world.retain(id, levels.iter().map(|level| level.mesh));
        world.release(id, old.iter().map(|level| level.mesh));
    }

    /// Returns the fraction of the view's height that the mesh spans.
    pub fn coverage(&self, world: &World, view: &View, model: &Affine3A) -> f32 {
        coverage(self.bounds(world, 1), view, model)
    }

    /// Returns the level of detail for a coverage. Level 0 is the mesh itself.
    pub fn level_at(&self, world: &World, coverage: f32) -> usize {
        let reached = &self.levels[..self.levels.partition_point(|level| coverage < level.coverage)];
        reached.iter().rposition(|level| !self.is_level_stale(world, level)).map_or(0, |position| position + 1)
    }

    /// Returns the level of detail to draw in this view.
    #[inline]
    pub(crate) fn level_for_view<'a>(&'a self, world: &'a World, view: &View, model: &Affine3A) -> Option<&'a Self> {
        if self.levels.is_empty() {
            return Some(self);
        }
        match self.level_at(world, self.coverage(world, view, model)) {
            0 => Some(self),
            number => world.get(self.levels[number - 1].mesh),
        }
    }
}
