//! Appends to the draw list, and joins neighbours that share their state into one draw call.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use glam::{Affine3A, Mat3A, Mat4, UVec2, Vec2, Vec3, Vec4, vec2};
use moai_sim::Id;
use moai_sim::geometry::Rect;
use moai_sim::material::{Blend, Factor, Material, Stencil};
use moai_sim::scene::View;
use moai_sim::scene::deck::Sprite;

use crate::draw_list::{
    Command, DrawState, Geometry, LONG_STREAK, MAX_BATCH_TEXTURES, MeshDraw, MeshInstance, ShadedDraw, SpriteInstance,
    SpriteShape, SpriteTables, Sprites, Vertex, Vertices,
};
use crate::sketch::CACHED_CIRCLES;
use crate::texture::{BoundTexture, Pixels};
use crate::{DrawList, Upload};

/// Shapes beyond this many vertices in a frame are dropped, so that a runaway script cannot use up the memory.
const MAX_VERTICES: usize = 1 << 23;

/// Props beyond these limits are not drawn. Tables, layers, particles and decks can each multiply the others.
const MAX_SPRITES: usize = 5_000_000;
const WEIGHT_OF_MESH: usize = 4;
const MAX_COMMANDS: usize = 1 << 18;
const MAX_VISITS: usize = 1 << 24;
/// A layer or a frame buffer counts as this many visits to props.
const VISITS_PER_PASS: usize = 1 << 10;

/// The colour and sizes that a script's drawing calls use.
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
    /// For what has no stencil of its own.
    pub(crate) stencil: Stencil,
    /// Into the clip space of the whole canvas. A viewport is this and a scissor, so it may lie partly outside.
    pub world_to_canvas_clip: Mat4,
    /// From the viewport's clip space into the canvas's.
    pub(crate) viewport: Mat4,
}

impl Pass {
    pub(crate) fn new(view: View, tint: Vec4, canvas: UVec2) -> Self {
        let canvas = canvas.max(UVec2::ONE).as_vec2();
        let center = (2.0 * view.rect.center() / canvas - 1.0) * vec2(1.0, -1.0);
        let viewport =
            Mat4::from_translation(center.extend(0.0)) * Mat4::from_scale((view.rect.size() / canvas).extend(1.0));
        Self { view, tint, stencil: Stencil::OFF, world_to_canvas_clip: viewport * view.world_to_clip, viewport }
    }

    /// For a prop that is directly in a render table before any layer has been drawn. As in Moai, the canvas then runs
    /// from -1 to 1.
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

#[derive(Debug, PartialEq)]
enum Batch {
    Sprites,
    Shapes,
    Meshes(MeshDraw),
}

pub struct Painter {
    pub pen: Pen,
    list: DrawList,
    pass: Pass,
    state: DrawState,
    /// The kind of the batch being filled, and where it began.
    open: Option<(Batch, u32)>,
    /// Where the vertices of that batch begin.
    first_vertex: usize,
    /// The textures of that batch, if it has several.
    textures: Vec<BoundTexture>,
    /// The [`SpriteInstance::texture`] for the state.
    texture_number: u32,
    /// Where the sprites with that texture begin.
    first_of_streak: usize,
    /// The size of the render target, in window units.
    pub(crate) target_size: UVec2,
    pub(crate) is_on_canvas: bool,
    /// The last scissor that was used in this pass, and its rectangle. It is cleared after a script has run.
    pub(crate) last_scissor: Cell<Option<(Id, Rect)>>,
    has_dropped_shapes: bool,
    visits: usize,
    retained_sprites: usize,
    /// The corners of the circles that were drawn last, by their counts.
    pub(crate) circles: [Vec<Vec2>; CACHED_CIRCLES],
}

/// Returns the material that gives the same colours when the shader premultiplies, and the sprites' flag for that.
/// It leaves a higher alpha behind, so it is not used where alpha matters: in a texture that is drawn on.
fn premultiplied(mut material: Material, is_on_canvas: bool) -> (Material, u32) {
    let Blend { source, dest, .. } = material.blend;
    if !(is_on_canvas && source == Factor::SourceAlpha && matches!(dest, Factor::One | Factor::OneMinusSourceAlpha)) {
        return (material, 0);
    }
    material.blend.source = Factor::One;
    (material, SpriteInstance::PREMULTIPLIES)
}

impl Default for Painter {
    fn default() -> Self {
        Self {
            pen: Pen { color: Vec4::ONE, width: 1.0, point_size: 1.0, space: None },
            list: DrawList::default(),
            pass: Pass::bare(UVec2::ONE),
            state: DrawState { texture: None, shading: None, material: Material::DEFAULT, scissor: Rect::default() },
            open: None,
            first_vertex: 0,
            textures: Vec::new(),
            texture_number: 0,
            first_of_streak: 0,
            target_size: UVec2::ONE,
            is_on_canvas: true,
            last_scissor: Cell::new(None),
            has_dropped_shapes: false,
            visits: 0,
            retained_sprites: 0,
            circles: Default::default(),
        }
    }
}

impl Painter {
    pub(crate) fn restart(&mut self, canvas: UVec2) {
        (self.open, self.has_dropped_shapes, self.visits, self.retained_sprites) = (None, false, 0, 0);
        (self.textures, self.texture_number) = Default::default();
        self.list.restart(canvas);
        self.state = self.plain_state(None);
    }

    /// Sets the render target: a texture, or else the canvas.
    pub(crate) fn set_target(&mut self, texture: Option<Rc<Upload<Pixels>>>, size: UVec2, samples: u32) {
        let is_on_canvas = texture.is_none();
        self.command(Command::Target { texture, samples });
        self.is_on_canvas = is_on_canvas;
        self.target_size = size.max(UVec2::ONE);
        self.pass = Pass::bare(size);
        self.last_scissor.take();
    }

    /// All that has been drawn in this frame.
    pub fn list(&mut self) -> &DrawList {
        self.end_batch();
        &self.list
    }

    /// How much has been drawn in this frame, counting four vertices as a quad.
    pub(crate) fn quad_count(&self) -> usize {
        self.list.sprites.len() + self.list.vertices.len() / 4
    }

    pub fn pass(&self) -> &Pass {
        &self.pass
    }

    /// Returns the pass that was under way.
    pub(crate) fn set_pass(&mut self, pass: Pass) -> Pass {
        self.end_batch();
        (self.pen.width, self.pen.point_size) = (1.0, 1.0);
        self.last_scissor.take();
        std::mem::replace(&mut self.pass, pass)
    }

    pub fn state(&self) -> &DrawState {
        &self.state
    }

    pub fn set_state(&mut self, state: DrawState) {
        if state != self.state {
            if self.switch_texture(&state).is_none() {
                self.end_batch();
            }
            self.state = state;
        }
    }

    /// Lets the open batch go on with a new state that differs only in its texture and in premultiplying, if it can.
    fn switch_texture(&mut self, new: &DrawState) -> Option<()> {
        let DrawState { texture, shading, material, scissor } = &self.state;
        let (old, texture) = (texture.as_ref()?, new.texture.as_ref()?);
        let (own, other) =
            (premultiplied(*material, self.is_on_canvas), premultiplied(new.material, self.is_on_canvas));
        let can_share = matches!(self.open, Some((Batch::Sprites, _)))
            && shading.as_ref().or(new.shading.as_ref()).is_none()
            && (own.0, *scissor) == (other.0, new.scissor)
            && old.is_sampled_like(texture)
            && self.list.sprites.len() - self.first_of_streak < LONG_STREAK;
        let known = self.textures.iter().position(|known| known == texture);
        if !can_share || (known.is_none() && self.textures.len() == MAX_BATCH_TEXTURES) {
            return None;
        }
        if self.textures.is_empty() {
            self.textures.push(old.clone());
            self.list.sprites[self.first_of_streak..].iter_mut().for_each(|sprite| sprite.texture = own.1);
        }
        self.texture_number = known.unwrap_or(self.textures.len()) as u32 + other.1;
        self.textures.extend(known.is_none().then(|| texture.clone()));
        self.first_of_streak = self.list.sprites.len();
        Some(())
    }

    /// The state of a prop with no options.
    pub fn plain_state(&self, texture: Option<BoundTexture>) -> DrawState {
        DrawState { texture, shading: None, material: Material::DEFAULT, scissor: self.pass.view.rect }
    }

    /// Tells the shader, if there is one, of a new matrix and pen colour.
    pub(crate) fn shade_with(&mut self, model: &Affine3A, color: Vec4) {
        if let Some(shading) = self.state.shading.as_ref().and_then(|old| old.changed_by(model, color)) {
            self.set_state(DrawState { shading: Some(Rc::new(shading)), ..self.state.clone() });
        }
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.end_batch();
        self.list.commands.push(command);
    }

    /// Returns the position of the command that has set the present target.
    fn start_of_target(&self) -> usize {
        self.list.commands.iter().rposition(|command| matches!(command, Command::Target { .. })).unwrap_or(0)
    }

    /// Adds commands that draw on a target of their own, and must run before anything is drawn on the present one.
    pub(crate) fn insert_before_target(&mut self, commands: Vec<Command>) {
        let position = self.start_of_target();
        self.list.commands.splice(position..position, commands);
    }

    /// Clears the present target's depth, unless the game has cleared any of it in this frame.
    pub(crate) fn clear_depth_once(&mut self) {
        let own = &self.list.commands[self.start_of_target()..];
        if !own.iter().any(|command| matches!(command, Command::Clear { depth: true, .. })) {
            let rect = Rect { min: Vec2::ZERO, max: self.target_size.as_vec2() };
            self.command(Command::Clear { rect, color: None, depth: true });
        }
    }

    pub(crate) fn model_texels(&mut self) -> &mut Vec<Vec4> {
        &mut self.list.model_texels
    }

    /// Draws a quad that no other sprite shares.
    pub fn sprite(&mut self, sprite: &Sprite, model: &Affine3A, color: [u8; 4]) {
        let shape = self.add_shape(sprite);
        self.instance(shape, model, color);
    }

    /// Draws triangles with no texture, whose vertices are in the canvas's clip space. `triangles` is told the number
    /// of vertices, and counts from the first of them.
    #[inline]
    pub(crate) fn shape<I: IntoIterator<Item = [u32; 3]>>(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        triangles: impl FnOnce(u32) -> I,
    ) {
        if self.list.vertices.len() + self.list.columns[0].len() < MAX_VERTICES {
            if !matches!(self.open, Some((Batch::Shapes, _))) {
                self.begin_batch(Batch::Shapes);
            }
            let first = self.list.vertices.len();
            self.list.vertices.extend(vertices);
            let triangles = triangles((self.list.vertices.len() - first) as u32);
            self.list.triangles.extend(triangles.into_iter().map(|corners| corners.map(|index| first as u32 + index)));
        } else {
            self.has_dropped_shapes = true;
        }
    }

    /// Counts a layer or a frame buffer that goes through this many props.
    pub(crate) fn count_pass(&mut self, props: usize) {
        self.visits += VISITS_PER_PASS + props;
    }

    /// Returns whether the frame has reached a limit. A quad's own shape counts as two sprites more.
    pub fn is_full(&self) -> bool {
        let DrawList { sprites, shapes, mesh_instances, vertices, columns, commands, .. } = &self.list;
        let instances = sprites.len() + self.retained_sprites + WEIGHT_OF_MESH * mesh_instances.len();
        let weight = instances + 2 * shapes.len() + (vertices.len() + columns[0].len()) / 2;
        weight > MAX_SPRITES || commands.len() > MAX_COMMANDS || self.visits > MAX_VISITS
    }

    pub(crate) fn complaint(&self) -> Option<String> {
        if self.is_full() {
            return Some(format!(
                "some props are not drawn: a frame has at most {MAX_SPRITES} sprites, {MAX_COMMANDS} draw calls, {} \
                 layers and {MAX_VISITS} props in all its layers",
                MAX_VISITS / VISITS_PER_PASS
            ));
        }
        self.has_dropped_shapes
            .then(|| format!("some shapes are not drawn: a frame has at most {MAX_VERTICES} vertices"))
    }

    /// Registers a quad for [`instance`](Self::instance), until the end of the frame.
    pub fn add_shape(&mut self, sprite: &Sprite) -> u32 {
        self.list.shapes.push(sprite.into());
        self.list.shapes.len() as u32 - 1
    }

    /// Registers a copy of a registered quad, scaled and then moved.
    pub(crate) fn add_placed_shape(&mut self, shape: u32, scale: Vec2, offset: Vec2) -> u32 {
        let shape = self.list.shapes[shape as usize];
        let corners = shape.corners.map(|[x, y, u, v]| [x * scale.x + offset.x, y * scale.y + offset.y, u, v]);
        self.list.shapes.push(SpriteShape { corners, ..shape });
        self.list.shapes.len() as u32 - 1
    }

    /// Draws a registered quad.
    #[inline]
    pub fn instance(&mut self, shape: u32, model: &Affine3A, color: [u8; 4]) {
        if !matches!(self.open, Some((Batch::Sprites, _))) {
            self.begin_batch(Batch::Sprites);
        }
        self.list
            .sprites
            .push(SpriteInstance { texture: self.texture_number, ..SpriteInstance::new(shape, model, color) });
    }

    /// Draws sprites that are on the GPU already, in a draw call of their own.
    pub(crate) fn retained(
        &mut self,
        tables: &SpriteTables,
        run: Range<u32>,
        model: &Affine3A,
        tint: Vec4,
        more_textures: Vec<BoundTexture>,
    ) {
        self.end_batch();
        if !self.is_full() && !run.is_empty() {
            self.retained_sprites += run.len();
            let to_clip = self.pass.world_to_canvas_clip * *model;
            self.add_sprites(None, Sprites { tables: Some(tables.clone()), run, to_clip, tint, more_textures });
        }
    }

    /// Returns the list to which instances of a mesh are to be added.
    pub(crate) fn instances_of(&mut self, mesh: MeshDraw) -> &mut Vec<MeshInstance> {
        let batch = Batch::Meshes(mesh);
        if self.open.as_ref().is_none_or(|(open, _)| *open != batch) {
            self.begin_batch(batch);
        }
        &mut self.list.mesh_instances
    }

    fn begin_batch(&mut self, batch: Batch) {
        self.end_batch();
        let start = self.end_of(&batch);
        (self.open, self.first_vertex) = (Some((batch, start)), self.list.vertices.len());
        self.first_of_streak = self.list.sprites.len();
    }

    fn end_of(&self, batch: &Batch) -> u32 {
        match batch {
            Batch::Sprites => self.list.sprites.len() as u32,
            Batch::Shapes => self.list.triangles.len() as u32,
            Batch::Meshes(_) => self.list.mesh_instances.len() as u32,
        }
    }

    fn end_batch(&mut self) {
        let Some((batch, start)) = self.open.take() else { return };
        let run = start..self.end_of(&batch);
        match batch {
            _ if run.is_empty() => {}
            Batch::Sprites => {
                let to_clip = self.pass.world_to_canvas_clip;
                let mut more_textures = std::mem::take(&mut self.textures);
                let first = (!more_textures.is_empty()).then(|| more_textures.remove(0));
                self.texture_number = 0;
                self.add_sprites(first, Sprites { tables: None, run, to_clip, tint: Vec4::ONE, more_textures });
            }
            Batch::Shapes if self.state.shading.is_some() => {
                self.list.move_to_columns(self.first_vertex, start as usize, &self.pass.viewport.inverse());
                self.add_shaded(Vertices::Shapes(run));
            }
            Batch::Shapes => self.add_draw(self.state.clone(), Geometry::Shapes(run)),
            Batch::Meshes(mesh) => self.add_shaded(Vertices::Mesh(mesh, run)),
        }
    }

    /// `first_texture` is that of a batch with several textures.
    fn add_sprites(&mut self, first_texture: Option<BoundTexture>, sprites: Sprites) {
        if self.state.shading.is_some() {
            return self.add_shaded(Vertices::Sprites(sprites));
        }
        let mut state = self.state.clone();
        if first_texture.is_some() {
            (state.texture, state.material) = (first_texture, premultiplied(state.material, self.is_on_canvas).0);
        }
        self.add_draw(state, Geometry::Sprites(sprites));
    }

    fn add_shaded(&mut self, vertices: Vertices) {
        let (shading, Pass { view, viewport, .. }) = (self.state.shading.as_deref(), &self.pass);
        let (model, color) = shading.map_or((Affine3A::IDENTITY, Vec4::ONE), |shading| (shading.model, shading.color));
        let draw = ShadedDraw {
            shader: shading.map(|shading| shading.shader.clone()),
            vertices,
            instance: MeshInstance::new(&model, color),
            world_to_view: view.world_to_view,
            world_to_clip: view.world_to_clip,
            viewport: *viewport,
        };
        self.add_draw(self.state.clone(), Geometry::Shaded(Box::new(draw)));
    }

    fn add_draw(&mut self, mut state: DrawState, geometry: Geometry) {
        state.material.stencil = state.material.stencil.or(self.pass.stencil);
        self.list.commands.push(Command::Draw(state, geometry));
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;

    fn painter() -> Painter {
        let mut painter = Painter::default();
        painter.restart(UVec2::splat(100));
        painter
    }

    fn draw(painter: &mut Painter, z: f32) {
        painter.sprite(&Sprite::UNIT, &Affine3A::from_translation(Vec3::Z * z), [255; 4]);
    }

    #[test]
    fn sprites_share_a_draw_call_until_the_state_changes() {
        let mut painter = painter();
        for material in [Material::DEFAULT, Material::DEFAULT, Material { writes_depth: false, ..Material::DEFAULT }] {
            painter.set_state(DrawState { material, ..painter.plain_state(None) });
            draw(&mut painter, 0.0);
        }
        let runs: Vec<_> = painter
            .list()
            .commands
            .iter()
            .map(|command| match command {
                Command::Draw(_, Geometry::Sprites(Sprites { run, .. })) => run.clone(),
                other => panic!("{other:?}"),
            })
            .collect();
        assert_eq!(runs, [0..2, 2..3]);
    }

    #[test]
    fn sprites_at_any_depth_share_a_draw_call() {
        let mut painter = painter();
        [0.0, 0.5, 0.0].into_iter().for_each(|z| draw(&mut painter, z));
        let list = painter.list();
        assert_eq!((list.draw_calls(), list.sprites[1].origin.z), (1, 0.5));
    }

    #[test]
    fn a_viewport_maps_to_its_part_of_the_canvas() {
        let canvas = UVec2::new(200, 100);
        let upper_right = View { rect: Rect::new(100.0, 0.0, 200.0, 50.0), ..Pass::bare(canvas).view };
        let to_clip = Pass::new(upper_right, Vec4::ONE, canvas).world_to_canvas_clip;
        assert_eq!([-1.0, 1.0].map(|corner| to_clip.project_point3(Vec3::splat(corner)).xy()), [Vec2::ZERO, Vec2::ONE]);
    }

    #[test]
    fn a_full_frame_is_reported_and_the_next_starts_empty() {
        let mut painter = painter();
        painter.count_pass(MAX_VISITS);
        assert!(painter.is_full() && painter.complaint().is_some());
        painter.restart(UVec2::ONE);
        assert!(!painter.is_full() && painter.complaint().is_none());
    }
}
