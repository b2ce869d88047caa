//! Turns the props of meshes into pieces, each of which is one instance of one primitive.
//!
//! The vertex shader reads all that differs between instances from one table of texels. A matrix takes three, which are
//! its rows.

use glam::{Affine3A, Mat4, Vec4};
use moai_model::data::Opacity;
use moai_model::scene::MeshView;
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use super::coverage_of;
use crate::Record;
use crate::painter::Pass;

/// An instance has its matrix, its colour, and a texel with the positions of its joints and its morph weights.
pub const TEXELS_PER_INSTANCE: usize = 5;

/// In a frame. With room to grow, the table then fits a texture of 2,048 rows, which every GPU allows.
pub(super) const MAX_TEXELS: usize = 1 << 21;

impl Record for Vec4 {}

/// All that the instances of a draw call have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) asset: Id,
    pub(super) primitive: usize,
    pub(super) level: usize,
    pub(super) is_skinned: bool,
    pub(super) is_mirrored: bool,
}

pub(super) struct Piece {
    pub(super) key: Key,
    pub(super) texels: [Vec4; TEXELS_PER_INSTANCE],
    pub(super) is_translucent: bool,
    /// The z of the middle of its mesh, in view space.
    pub(super) depth: f32,
}

fn rows(matrix: Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(matrix).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// Collects the pieces of one layer.
pub(super) struct Collector<'a> {
    world: &'a World,
    pass: Pass,
    /// Where the joints of each instance's skins are in the table. Meshes and shadows share them.
    skins: FxHashMap<(Id, usize), usize>,
    /// How many texels the pieces so far will take.
    promised: usize,
    pub(super) has_dropped_pieces: bool,
}

impl<'a> Collector<'a> {
    pub(super) fn new(world: &'a World, pass: Pass) -> Self {
        Self { world, pass, skins: FxHashMap::default(), promised: 0, has_dropped_pieces: false }
    }

    /// Returns the pieces of these props, and adds their joints and morph weights to the table.
    pub(super) fn collect(&mut self, props: impl IntoIterator<Item = Id>, table: &mut Vec<Vec4>) -> Vec<Piece> {
        let (world, mut pieces) = (self.world, Vec::new());
        for (id, view) in props.into_iter().filter_map(|id| Some((id, MeshView::of(world, id)?))) {
            let instance_texels = TEXELS_PER_INSTANCE * view.mesh.primitives.len();
            let needed = instance_texels + 3 * view.joints.len() + view.node.weights.len();
            if table.len() + self.promised + needed > MAX_TEXELS {
                self.has_dropped_pieces = true;
                break;
            }
            self.promised += instance_texels;
            self.add_mesh(id, &view, table, &mut pieces);
        }
        pieces
    }

    fn add_mesh(&mut self, id: Id, view: &MeshView, table: &mut Vec<Vec4>, pieces: &mut Vec<Piece>) {
        let (world, matrix) = (self.world, self.world.transforms[id].world);
        let first_joint = view.skin.map_or(0, |skin| {
            *self.skins.entry((view.node.instance, skin)).or_insert_with(|| {
                let first = table.len();
                table.extend((0..view.joints.len()).flat_map(|joint| rows(view.joint_matrix(world, joint))));
                first
            })
        });
        // Only the targets that have a weight are listed, each with its number.
        let (first_weight, weights) = (table.len(), view.node.weights.iter().zip(0u16..));
        table.extend(weights.filter(|(it, _)| **it != 0.0).map(|(&it, target)| Vec4::new(it, target.into(), 0.0, 0.0)));
        let places = Vec4::new(first_joint as f32, first_weight as f32, (table.len() - first_weight) as f32, 0.0);

        let is_skinned = view.skin.is_some();
        let is_mirrored = if is_skinned { view.joint_matrix(world, 0) } else { matrix }.matrix3.determinant() < 0.0;
        let (color, bounds) = (self.pass.tint * world.colors[id].combined, world.props[id].bounds());
        let middle = matrix.transform_point3(bounds.min.midpoint(bounds.max));
        let depth = self.pass.view.world_to_view.transform_point3(middle).z;
        let ([x, y, z], coverage) = (rows(matrix), coverage_of(world, id, &self.pass.view));
        for index in view.mesh.primitives.clone() {
            let primitive = &view.model.primitives[index];
            let level = primitive.level_at(coverage);
            pieces.push(Piece {
                key: Key { asset: view.instance.asset, primitive: index, level, is_skinned, is_mirrored },
                texels: [x, y, z, color, places],
                is_translucent: color.w < 1.0 || view.model.materials[primitive.material].opacity == Opacity::Blend,
                depth,
            });
        }
    }
}
