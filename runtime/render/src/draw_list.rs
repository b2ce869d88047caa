//! The draw commands and geometry of one frame.

use std::ops::Range;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};
use moai_sim::geometry::Rect;
use moai_sim::material::Material;
use moai_sim::scene::deck::Sprite;

pub use crate::mesh::MeshDraw;
use crate::model::ModelDraw;
use crate::shader::{Shader, Shading};
use crate::texture::{BoundTexture, Pixels};
use crate::{Record, Table, Upload};

/// The most textures that the sprites of one draw call can choose from.
pub const MAX_BATCH_TEXTURES: usize = 8;
/// After this many sprites with one texture, another texture begins a new draw call. Choosing among several costs the
/// GPU more.
pub(crate) const LONG_STREAK: usize = 256;

/// One quad to draw. The GPU computes its corners.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteInstance {
    pub x_axis: Vec3,
    /// A position among the shapes.
    pub shape: u32,
    pub y_axis: Vec3,
    pub color: [u8; 4],
    pub origin: Vec3,
    /// 0 for the draw state's texture, or else one of [`Sprites::more_textures`], from 1. If there are such
    /// textures, it may have [`PREMULTIPLIES`](Self::PREMULTIPLIES) added.
    pub texture: u32,
}

impl Record for SpriteInstance {}

impl SpriteInstance {
    /// The shader multiplies the sprite's pixels by their alpha, in place of the blend mode. So text, which is not
    /// premultiplied, can share a draw call with sprites that are.
    pub const PREMULTIPLIES: u32 = MAX_BATCH_TEXTURES as u32;

    #[inline]
    pub fn new(shape: u32, model: &Affine3A, color: [u8; 4]) -> Self {
        let (x_axis, y_axis, origin) = (model.x_axis.into(), model.y_axis.into(), model.translation.into());
        Self { x_axis, shape, y_axis, color, origin, texture: 0 }
    }

    #[inline]
    pub(crate) fn place(&mut self, model: &Affine3A) {
        (self.x_axis, self.y_axis, self.origin) = (model.x_axis.into(), model.y_axis.into(), model.translation.into());
    }
}

/// A quad that many sprites may share. One that is all zeros draws nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteShape {
    /// The x, y, u and v of each corner.
    pub corners: [[f32; 4]; 4],
    /// The least u and v, and then the greatest. The texture is not sampled outside them.
    pub uv_bounds: [f32; 4],
}

impl Record for SpriteShape {}

impl From<&Sprite> for SpriteShape {
    fn from(sprite: &Sprite) -> Self {
        let [a, b, c, d] = sprite.uvs.0;
        Self {
            corners: [0, 1, 2, 3].map(|corner| Vec4::from((sprite.corners.0[corner], sprite.uvs.0[corner])).into()),
            uv_bounds: Vec4::from((a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))).into(),
        }
    }
}

/// One copy of a mesh.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// The first three rows of the model's matrix.
    rows: [Vec4; 3],
    pub color: Vec4,
}

impl Record for MeshInstance {}

impl MeshInstance {
    #[inline]
    pub fn new(model: &Affine3A, color: Vec4) -> Self {
        let rows = Mat4::from(*model).transpose();
        Self { rows: [rows.x_axis, rows.y_axis, rows.z_axis], color }
    }

    pub fn model(&self) -> Mat4 {
        Mat4::from_cols(self.rows[0], self.rows[1], self.rows[2], Vec4::W).transpose()
    }
}

/// The corners of a quad's two triangles, anticlockwise when y points up.
pub const QUAD_INDICES: [u32; 6] = [0, 3, 2, 0, 2, 1];

/// A corner of an untextured shape, in the clip space of the target.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 4],
    pub color: [u8; 4],
}

/// All that one draw call's triangles must have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawState {
    /// `None` is plain white.
    pub texture: Option<BoundTexture>,
    /// `None` selects the built-in shader for the kind of geometry.
    pub shading: Option<Rc<Shading>>,
    pub material: Material,
    /// In window units, from the upper left.
    pub scissor: Rect,
}

/// Sprites that stay on the GPU from frame to frame, with their shapes.
#[derive(Clone, Debug, Default)]
pub struct SpriteTables {
    pub sprites: Rc<Table<SpriteInstance>>,
    pub shapes: Rc<Table<SpriteShape>>,
}

#[derive(Clone, Debug)]
pub struct Sprites {
    /// `None` stands for [`DrawList::sprites`] and [`DrawList::shapes`].
    pub tables: Option<SpriteTables>,
    pub run: Range<u32>,
    /// From the sprites' space into the clip space of the whole target.
    pub to_clip: Mat4,
    /// Multiplies the sprites' colours.
    pub tint: Vec4,
    /// Only the built-in shader can use these. They use mipmaps as the draw state's texture does.
    pub more_textures: Vec<BoundTexture>,
}

#[derive(Clone, Debug)]
pub enum Geometry {
    Sprites(Sprites),
    /// A run of [`DrawList::triangles`] into [`DrawList::vertices`].
    Shapes(Range<u32>),
    Shaded(Box<ShadedDraw>),
    Model(Box<ModelDraw>),
}

/// A draw call that follows Moai's conventions for a game's shaders.
#[derive(Clone, Debug)]
pub struct ShadedDraw {
    /// `None` is the preset that suits the vertices.
    pub shader: Option<Shader>,
    pub vertices: Vertices,
    /// What the shader's uniforms get, except for a mesh, whose instances each have their own.
    pub instance: MeshInstance,
    pub world_to_view: Mat4,
    /// Into the clip space of the viewport.
    pub world_to_clip: Mat4,
    /// From the viewport's clip space into that of the whole target.
    pub viewport: Mat4,
}

#[derive(Clone, Debug)]
pub enum Vertices {
    Sprites(Sprites),
    /// A run of [`DrawList::triangles`] into [`DrawList::columns`].
    Shapes(Range<u32>),
    /// A mesh, and a run of [`DrawList::mesh_instances`].
    Mesh(MeshDraw, Range<u32>),
}

#[derive(Clone, Debug)]
pub enum Command {
    /// What follows goes into this texture, or else onto the canvas. More than one sample a pixel smooths edges.
    Target {
        texture: Option<Rc<Upload<Pixels>>>,
        samples: u32,
    },
    /// Clears a rectangle, in window units.
    Clear {
        rect: Rect,
        color: Option<Vec4>,
        depth: bool,
    },
    Draw(DrawState, Geometry),
    /// Reads back what has been drawn so far.
    Grab,
    /// The rest of the list goes over a copy of the canvas, in the middle of a window of this size in window units.
    /// The canvas itself stays as the game left it.
    Overlay {
        window: Vec2,
    },
}

#[derive(Debug, Default)]
pub struct DrawList {
    /// The size of the area drawn on, in window units. A backend may draw it at any resolution.
    pub canvas: UVec2,
    pub commands: Vec<Command>,
    pub sprites: Vec<SpriteInstance>,
    pub shapes: Vec<SpriteShape>,
    pub mesh_instances: Vec<MeshInstance>,
    /// The instances, joints and morph weights of models.
    pub model_texels: Vec<Vec4>,
    pub vertices: Vec<Vertex>,
    /// The positions and colours of the shapes that a game's shaders get. Positions are in their viewport's clip space.
    pub columns: [Vec<[f32; 4]>; 2],
    pub triangles: Vec<[u32; 3]>,
}

impl DrawList {
    /// Empties the list, but keeps its memory.
    pub(crate) fn restart(&mut self, canvas: UVec2) {
        self.canvas = canvas;
        self.commands.clear();
        self.sprites.clear();
        self.shapes.clear();
        self.mesh_instances.clear();
        self.model_texels.clear();
        self.vertices.clear();
        self.columns.iter_mut().for_each(Vec::clear);
        self.triangles.clear();
    }

    /// Moves the last vertices, and the last triangles with them, over to the columns.
    pub(crate) fn move_to_columns(&mut self, first_vertex: usize, first_triangle: usize, to_viewport: &Mat4) {
        let [positions, colors] = &mut self.columns;
        for index in self.triangles[first_triangle..].as_flattened_mut() {
            *index = *index - first_vertex as u32 + positions.len() as u32;
        }
        for Vertex { position, color } in self.vertices.drain(first_vertex..) {
            positions.push((*to_viewport * Vec4::from(position)).into());
            colors.push(color.map(|channel| f32::from(channel) / 255.0));
        }
    }

    /// Returns the number of the game's draw calls, which excludes the overlay's.
    pub fn draw_calls(&self) -> usize {
        let own = self.commands.iter().take_while(|command| !matches!(command, Command::Overlay { .. }));
        own.filter(|command| matches!(command, Command::Draw(..))).count()
    }
}
