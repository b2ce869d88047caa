//! Fits a sun's shadow map around the meshes that are in view.

use glam::{Affine3A, Mat3, Mat4, Vec3};
use moai_model::scene::MeshView;
use moai_sim::geometry::Bounds;
use moai_sim::scene::View;
use moai_sim::{Id, World};

use super::lighting::Sun;

/// In texels. Every GPU allows this.
pub(super) const MAP_SIDE: u32 = 2048;

pub(super) struct Fit {
    pub(super) world_to_clip: Mat4,
    pub(super) texel_size: f32,
    /// The props that may cast a shadow into the view, wherever they are themselves.
    pub(super) casters: Vec<Id>,
}

/// Returns the box around the part of a view that is within `range` of its near plane.
fn near_part(view: &View, range: f32) -> Bounds {
    let clip_to_world = view.world_to_clip.as_dmat4().inverse();
    let point = |x: f32, y: f32, z: f32| clip_to_world.project_point3(Vec3::new(x, y, z).as_dvec3()).as_vec3();
    let share = (range / point(0.0, 0.0, -1.0).distance(point(0.0, 0.0, 1.0))).min(1.0);
    Bounds::around([(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().flat_map(|(x, y)| {
        let near = point(x, y, -1.0);
        [near, near.lerp(point(x, y, 1.0), share)]
    }))
}

/// `receivers` are the bounds of the meshes in view. Returns `None` if no shadow can be seen.
pub(super) fn fit(world: &World, partition: Id, view: &View, sun: &Sun, receivers: Bounds) -> Option<Fit> {
    let near = near_part(view, sun.range);
    let region = Bounds { min: receivers.min.max(near.min), max: receivers.max.min(near.max) };
    if !region.is_finite() || region.min.cmpgt(region.max).any() {
        return None;
    }
    // The map's size changes in steps, and its place by whole texels, so that the edges of shadows do not crawl.
    let radius = ((2.0 * (0.55 * region.min.distance(region.max)).log2()).ceil() / 2.0).exp2();
    let texel_size = 2.0 * radius / MAP_SIDE as f32;
    let (right, up) = sun.direction.any_orthonormal_pair();
    let to_sun = Affine3A::from_mat3(Mat3::from_cols(right, up, sun.direction).transpose());
    let middle = (to_sun.transform_point3(region.min.midpoint(region.max)) / texel_size).round() * texel_size;
    let covered = Bounds { min: (middle - radius).with_z(f32::NEG_INFINITY), max: middle + radius };

    let (members, mut nearest, mut casters) = (&world.partitions[partition], middle.z - radius, Vec::new());
    for (found, bounds) in (0..members.position_count()).filter_map(|position| members.member(position)) {
        let (id, bounds) = (found.prop, bounds.transformed(&to_sun));
        let casts =
            || world.props[id].is_drawn() && MeshView::of(world, id).is_some_and(|it| it.instance.casts_shadows);
        if bounds.is_finite() && bounds.overlaps(&covered) && casts() {
            nearest = nearest.min(bounds.min.z);
            casters.push(id);
        }
    }
    let half_depth = 0.5 * (covered.max.z - nearest);
    let world_to_clip = Mat4::from_scale(Vec3::new(radius, radius, half_depth).recip())
        * Mat4::from_translation(-middle.with_z(nearest + half_depth))
        * Mat4::from(to_sun);
    (!casters.is_empty() && world_to_clip.is_finite()).then_some(Fit { world_to_clip, texel_size, casters })
}
