//! What a model is made of. Lists refer to one another by position.
//!
//! These types, in this order, are also the layout of [the cooked form](crate::cooked). After any change to them, raise
//! its version. The fields that serde skips are the large arrays, which that form stores apart.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3};
use moai_sim::geometry::Bounds;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Model {
    /// The model's own file, and then its buffers' files.
    pub sources: Vec<Source>,
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub primitives: Vec<Primitive>,
    pub materials: Vec<Material>,
    pub pictures: Vec<Picture>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    /// The times and values of all tracks.
    #[serde(skip)]
    pub keys: Vec<f32>,
}

/// A file that a model was read from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Relative to the model. `None` is the model's own file.
    pub reference: Option<String>,
    pub checksum: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Placement,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub translation: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl Placement {
    pub const IDENTITY: Self = Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    pub fn matrix(&self) -> Affine3A {
        let rotation = Quat::from_array(self.rotation);
        Affine3A::from_scale_rotation_translation(self.scale.into(), rotation, self.translation.into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Content {
    Nothing,
    /// It has a weight for each of the mesh's morph targets.
    Mesh {
        mesh: usize,
        skin: Option<usize>,
        weights: Vec<f32>,
    },
    Light {
        light: Light,
        color: [f32; 3],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LightKind {
    Sun,
    Point,
    Spot,
    Ambient,
}

/// A light shines along its negative z axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub kind: LightKind,
    pub intensity: f32,
    /// Where a point or a spot has faded to nothing, and how far from the camera a sun's shadows reach.
    pub range: f32,
    /// The angles from its axis at which a spot begins to fade and ends, in radians.
    pub cone: [f32; 2],
    pub casts_shadows: bool,
}

/// [`Bounds`], as they are stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extent([[f32; 3]; 2]);

impl From<Bounds> for Extent {
    fn from(bounds: Bounds) -> Self {
        Self([bounds.min.into(), bounds.max.into()])
    }
}

impl Extent {
    pub fn bounds(self) -> Bounds {
        Bounds { min: Vec3::from(self.0[0]), max: Vec3::from(self.0[1]) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mesh {
    pub primitives: Range<usize>,
    /// The names of the morph targets, which may be empty.
    pub targets: Vec<String>,
    /// It holds the mesh at any morph weights from 0 to 1.
    pub extent: Extent,
    /// For each joint, the same for the vertices that it moves.
    pub joint_extents: Vec<Extent>,
}

impl Mesh {
    /// Returns the bounds of a skinned mesh. `matrix_of` gives the matrix that a joint applies to its vertices.
    pub fn skinned_bounds(&self, matrix_of: impl Fn(usize) -> Affine3A) -> Bounds {
        let used = self.joint_extents.iter().map(|extent| extent.bounds()).enumerate().filter(|(_, it)| it.is_finite());
        used.map(|(joint, bounds)| bounds.transformed(&matrix_of(joint))).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Primitive {
    pub material: usize,
    /// Without normals, its faces are flat.
    pub has_normals: bool,
    /// The first has the full detail.
    pub levels: Vec<Level>,
    #[serde(skip)]
    pub vertices: Vec<Vertex>,
    /// Either empty, or one for each vertex. So are the influences.
    #[serde(skip)]
    pub extras: Vec<Extras>,
    #[serde(skip)]
    pub influences: Vec<Influences>,
    /// For each morph target in turn, one for each vertex.
    #[serde(skip)]
    pub displacements: Vec<Displacement>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// It is drawn while its mesh spans less than this share of the view's height.
    pub coverage: f32,
    #[serde(skip)]
    pub indices: Vec<u32>,
}

/// In all the attributes of a vertex, the largest integer stands for 1.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [i16; 4],
    pub uv: [f32; 2],
}

/// The attributes that many primitives lack.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Extras {
    /// All zeros if there is none.
    pub tangent: [i8; 4],
    pub color: [u16; 4],
    pub second_uv: [f32; 2],
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Influences {
    pub joints: [u16; 4],
    pub weights: [u16; 4],
}

/// What a morph target adds to a vertex.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Displacement {
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opacity {
    Opaque,
    /// What has less alpha than this is not drawn.
    Mask(f32),
    Blend,
}

/// A metallic-roughness material. Its colours are linear.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Material {
    pub color: [f32; 4],
    pub emission: [f32; 3],
    pub metalness: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub opacity: Opacity,
    pub is_double_sided: bool,
    pub is_unlit: bool,
    /// For the colour, the metalness and roughness, the normal, the occlusion and the emission.
    pub maps: [Option<Map>; MAP_COUNT],
}

pub const MAP_COUNT: usize = 5;

/// How a material samples a picture.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Map {
    pub picture: usize,
    pub uses_second_uv: bool,
    /// The columns of an affine transform of the texture coordinates.
    pub transform: [[f32; 2]; 3],
    pub wrap: [Wrap; 2],
    pub magnifies_smoothly: bool,
    pub minifies_smoothly: bool,
    pub uses_mipmaps: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// Its file, relative to the model, unless it is embedded.
    pub reference: Option<String>,
    /// Only translucent colours use it, so it is loaded premultiplied, which keeps hidden colours out of its edges.
    pub is_premultiplied: bool,
    pub is_normal_map: bool,
    #[serde(skip)]
    pub embedded: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skin {
    pub joints: Vec<Joint>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub node: usize,
    /// The columns of the affine transform from the mesh's space into the joint's.
    pub inverse_bind: [f32; 12],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key has a tangent before its value, and one after.
    Cubic,
}

/// How one property of a node changes with time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Both are runs of [`Model::keys`].
    pub times: Range<usize>,
    pub values: Range<usize>,
}

impl Model {
    /// Returns the bounds of all the meshes while no node has moved.
    pub fn rest_bounds(&self) -> Bounds {
        let mut matrices: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            matrices.push(node.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent]) * node.rest.matrix());
        }
        let bounds = self.nodes.iter().zip(&matrices).map(|(node, matrix)| match node.content {
            Content::Mesh { mesh, skin: Some(skin), .. } => self.meshes[mesh].skinned_bounds(|joint| {
                let Joint { node, inverse_bind } = &self.skins[skin].joints[joint];
                matrices[*node] * Affine3A::from_cols_array(inverse_bind)
            }),
            Content::Mesh { mesh, .. } => self.meshes[mesh].extent.bounds().transformed(matrix),
            _ => Bounds::EMPTY,
        });
        bounds.fold(Bounds::EMPTY, Bounds::union)
    }

    pub fn primitives_of(&self, mesh: &Mesh) -> &[Primitive] {
        &self.primitives[mesh.primitives.clone()]
    }

    /// Returns how many triangles an instance has at full detail.
    pub fn triangle_count(&self) -> usize {
        let primitives = self.nodes.iter().flat_map(|node| match node.content {
            Content::Mesh { mesh, .. } => self.primitives_of(&self.meshes[mesh]),
            _ => &[],
        });
        primitives.map(|primitive| primitive.levels[0].indices.len() / 3).fold(0, usize::saturating_add)
    }
}
