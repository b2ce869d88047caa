//! Appends to the draw list, and joins neighbours that share their state into one draw call.

use glam::{Affine3A, Mat3A, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, vec2};
use moai_sim::geometry::Rect;
use moai_sim::scene::View;
use moai_sim::scene::deck::Sprite;
use moai_sim::scene::material::Material;

use crate::DrawList;
use crate::draw_list::{Command, DrawState, Geometry, QUAD_INDICES, SpriteInstance, Vertex};
use crate::texture::BoundTexture;

/// Shapes beyond this many vertices in a frame are dropped, so that a runaway script cannot use up the memory.
const MAX_VERTICES: usize = 1 << 23;

/// What a script draws with.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub color: Vec4,
    /// In window units.
    pub width: f32,
    pub point_size: f32,
    /// The space of the prop being drawn, while a script deck's callback runs.
    pub space: Option<Affine3A>,
}

/// The layer being drawn.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub view: View,
    /// Multiplies the colour of everything in the layer.
    pub tint: Vec4,
    /// Into the clip space of the whole canvas. A viewport is this and a scissor, so it may lie partly outside.
    pub world_to_canvas_clip: Mat4,
}

impl Pass {
    pub(crate) fn new(view: View, tint: Vec4, canvas: UVec2) -> Self {
        let canvas = canvas.max(UVec2::ONE).as_vec2();
        let center = (2.0 * view.rect.center() / canvas - 1.0) * vec2(1.0, -1.0);
        let viewport =
            Mat4::from_translation(center.extend(0.0)) * Mat4::from_scale((view.rect.size() / canvas).extend(1.0));
        Self { view, tint, world_to_canvas_clip: viewport * view.world_to_clip }
    }

    /// For a prop that is in a render table by itself. As in Moai, the canvas then runs from -1 to 1.
    pub(crate) fn bare(canvas: UVec2) -> Self {
        let half = 0.5 * canvas.as_vec2();
        let view = View {
            rect: Rect { min: Vec2::ZERO, max: canvas.as_vec2() },
            world_to_view: Mat4::IDENTITY,
            world_to_clip: Mat4::IDENTITY,
            world_to_window: Mat4::from_translation(half.extend(0.0))
                * Mat4::from_scale(Vec3::new(half.x, -half.y, 1.0)),
            facing: Mat3A::IDENTITY,
        };
        Self::new(view, Vec4::ONE, canvas)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Batch {
    Sprites,
    Triangles,
    Shapes,
}

pub struct Painter {
    pub pen: Pen,
    list: DrawList,
    pass: Pass,
    state: DrawState,
    /// The kind of the batch being filled, and where it began.
    open: Option<(Batch, u32)>,
}

impl Default for Painter {
    fn default() -> Self {
        Self {
            pen: Pen { color: Vec4::ONE, width: 1.0, point_size: 1.0, space: None },
            list: DrawList::default(),
            pass: Pass::bare(UVec2::ONE),
            state: DrawState { texture: None, material: Material::DEFAULT, scissor: Rect::default() },
            open: None,
        }
    }
}

/// Whether a transform keeps the plane z = 0 where it is.
#[inline]
pub fn is_flat(model: &Affine3A) -> bool {
    model.x_axis.z == 0.0 && model.y_axis.z == 0.0 && model.translation.z == 0.0
}

impl Painter {
    pub(crate) fn restart(&mut self, canvas: UVec2) {
        self.open = None;
        self.list.restart(canvas);
        self.pass = Pass::bare(canvas);
    }

    /// All that has been drawn in this frame.
    pub fn list(&mut self) -> &DrawList {
        self.end_batch();
        &self.list
    }

    /// The size of what is being drawn on, in window units.
    pub(crate) fn target_size(&self) -> UVec2 {
        self.list.canvas.max(UVec2::ONE)
    }

    pub fn pass(&self) -> &Pass {
        &self.pass
    }

    /// Returns the pass that was under way.
    pub(crate) fn set_pass(&mut self, pass: Pass) -> Pass {
        self.end_batch();
        (self.pen.width, self.pen.point_size) = (1.0, 1.0);
        std::mem::replace(&mut self.pass, pass)
    }

    pub fn state(&self) -> &DrawState {
        &self.state
    }

    pub fn set_state(&mut self, state: DrawState) {
        if state != self.state {
            self.end_batch();
            self.state = state;
        }
    }

    /// The state of a prop with no options.
    pub fn plain_state(&self, texture: Option<BoundTexture>) -> DrawState {
        DrawState { texture, material: Material::DEFAULT, scissor: self.pass.view.rect }
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.end_batch();
        self.list.commands.push(command);
    }

    /// Draws a quad by the cheapest way that `model` allows.
    pub fn sprite(&mut self, sprite: &Sprite, model: &Affine3A, color: [u8; 4]) {
        if is_flat(model) {
            let shape = self.add_shape(sprite);
            return self.instance(shape, model, color);
        }
        let to_clip = self.pass.world_to_canvas_clip * *model;
        let vertices = [0, 1, 2, 3].map(|corner| Vertex {
            position: (to_clip * Vec4::from((sprite.corners.0[corner], 0.0, 1.0))).into(),
            uv: sprite.uvs.0[corner].into(),
            color,
        });
        self.triangles(vertices, QUAD_INDICES);
    }

    /// Draws triangles whose vertices are in the canvas's clip space. `indices` count from the first of them.
    pub fn triangles(&mut self, vertices: impl IntoIterator<Item = Vertex>, indices: impl IntoIterator<Item = u32>) {
        self.join_batch(Batch::Triangles);
        let first = self.list.vertices.len() as u32;
        self.list.vertices.extend(vertices);
        self.list.indices.extend(indices.into_iter().map(|index| first + index));
    }

    /// Like [`triangles`](Self::triangles), but with no texture. `indices` is told the number of vertices.
    pub(crate) fn shape<I: IntoIterator<Item = u32>>(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        indices: impl FnOnce(u32) -> I,
    ) {
        let first = self.list.vertices.len();
        if first < MAX_VERTICES {
            self.join_batch(Batch::Shapes);
            self.list.vertices.extend(vertices);
            let indices = indices((self.list.vertices.len() - first) as u32);
            self.list.indices.extend(indices.into_iter().map(|index| first as u32 + index));
        }
    }

    /// Registers a quad for [`instance`](Self::instance), until the end of the frame.
    pub fn add_shape(&mut self, sprite: &Sprite) -> u32 {
        self.list
            .shapes
            .push([0, 1, 2, 3].map(|corner| Vec4::from((sprite.corners.0[corner], sprite.uvs.0[corner])).into()));
        self.list.shapes.len() as u32 - 1
    }

    /// Draws a registered quad. `model` must keep it in the plane z = 0.
    #[inline]
    pub fn instance(&mut self, shape: u32, model: &Affine3A, color: [u8; 4]) {
        self.join_batch(Batch::Sprites);
        let (x_axis, y_axis, origin) = (model.x_axis.xy(), model.y_axis.xy(), model.translation.xy());
        self.list.sprites.push(SpriteInstance { x_axis, y_axis, origin, shape, color });
    }

    #[inline]
    fn join_batch(&mut self, batch: Batch) {
        if self.open.is_none_or(|(open, _)| open != batch) {
            self.end_batch();
            self.open = Some((batch, self.end_of(batch)));
        }
    }

    fn end_of(&self, batch: Batch) -> u32 {
        match batch {
            Batch::Sprites => self.list.sprites.len() as u32,
            Batch::Triangles | Batch::Shapes => self.list.indices.len() as u32,
        }
    }

    fn end_batch(&mut self) {
        let Some((batch, start)) = self.open.take() else { return };
        let run = start..self.end_of(batch);
        if run.is_empty() {
            return;
        }
        let geometry = match batch {
            Batch::Sprites => Geometry::Sprites { run, world_to_clip: self.pass.world_to_canvas_clip },
            Batch::Triangles => Geometry::Triangles(run),
            Batch::Shapes => Geometry::Shapes(run),
        };
        self.list.commands.push(Command::Draw(self.state.clone(), geometry));
    }
}
