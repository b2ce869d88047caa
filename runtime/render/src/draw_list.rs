//! One frame, as data.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec4};
use moai_sim::geometry::Rect;
use moai_sim::scene::material::Material;

use crate::texture::BoundTexture;

/// A sprite in the plane z = 0, which is what nearly all are. The GPU works out its corners.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteInstance {
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    pub origin: Vec2,
    /// A position in [`DrawList::shapes`].
    pub shape: u32,
    pub color: [u8; 4],
}

/// A quad that many sprites may share: x, y, u and v of each corner.
pub type SpriteShape = [[f32; 4]; 4];

/// The corners of a quad's two triangles, anticlockwise when y points up.
pub const QUAD_INDICES: [u32; 6] = [0, 3, 2, 0, 2, 1];

/// A corner that is already in clip space, as games' own sprite shaders expect.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 4],
    pub uv: [f32; 2],
    pub color: [u8; 4],
}

/// All that one draw call's triangles must have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawState {
    /// `None` is plain white.
    pub texture: Option<BoundTexture>,
    pub material: Material,
    /// In window units, from the upper left.
    pub scissor: Rect,
}

#[derive(Clone, Debug)]
pub enum Geometry {
    /// A run of [`DrawList::sprites`].
    Sprites { run: Range<u32>, world_to_clip: Mat4 },
    /// A run of [`DrawList::indices`].
    Triangles(Range<u32>),
    /// The same, for vertices that have no texture coordinates.
    Shapes(Range<u32>),
}

#[derive(Clone, Debug)]
pub enum Command {
    /// Wipes a rectangle, in window units.
    Clear {
        rect: Rect,
        color: Option<Vec4>,
        depth: bool,
    },
    Draw(DrawState, Geometry),
    /// Reads back what has been drawn so far.
    Grab,
}

#[derive(Debug, Default)]
pub struct DrawList {
    /// The size of the area drawn on, in window units. A backend may draw it at any resolution.
    pub canvas: UVec2,
    pub commands: Vec<Command>,
    pub sprites: Vec<SpriteInstance>,
    pub shapes: Vec<SpriteShape>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl DrawList {
    /// Empties the list, but keeps its memory.
    pub(crate) fn restart(&mut self, canvas: UVec2) {
        self.canvas = canvas;
        self.commands.clear();
        self.sprites.clear();
        self.shapes.clear();
        self.vertices.clear();
        self.indices.clear();
    }

    pub fn draw_calls(&self) -> usize {
        self.commands.iter().filter(|command| matches!(command, Command::Draw(..))).count()
    }
}
