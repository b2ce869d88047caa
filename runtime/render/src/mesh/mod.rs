//! A deck whose one item is made of a game's own vertices.

mod buffers;
mod format;
mod levels;
mod simplify;

use std::rc::Rc;

use moai_sim::geometry::Bounds;
use moai_sim::scene::deck::Shape;
use moai_sim::{Held, Id, Part, World};

pub use buffers::{Column, IndexBuffer, MAX_VERTICES, VertexBuffer};
pub use format::{Attribute, Component, DEFAULT_COMPONENTS, MAX_ATTRIBUTES, VertexFormat};
pub use levels::Level;
pub(crate) use levels::coverage;
pub use simplify::MeshError;

use self::levels::Topology;
use crate::resident::Upload;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

/// A mesh's buffers and settings, as the draw list holds them.
#[derive(Clone, Debug)]
pub struct MeshDraw {
    pub vertices: Rc<Upload<Vec<Column>>>,
    pub indices: Option<Rc<Upload<Vec<u32>>>>,
    pub primitive: Primitive,
    /// In window units, as is `point_size`.
    pub line_width: f32,
    pub point_size: f32,
}

impl PartialEq for MeshDraw {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (Rc::as_ptr(&it.vertices), it.indices.as_ref().map(Rc::as_ptr), it.primitive, it.line_width, it.point_size)
        };
        key(self) == key(other)
    }
}

pub struct Mesh {
    vertices: Held,
    pub indices: Held,
    pub primitive: Primitive,
    /// In window units, as is `point_size`.
    pub line_width: f32,
    pub point_size: f32,
    /// From the finest to the coarsest.
    levels: Vec<Level>,
    /// The mesh that this one was simplified from, and its triangles at that time.
    original: Option<(Id, Topology)>,
}

impl Shape for Mesh {
    fn is_only_sprites(&self) -> bool {
        false
    }

    fn bounds(&self, world: &World, _: u32) -> Bounds {
        world.follow(&self.vertices).map_or(Bounds::EMPTY, VertexBuffer::bounds)
    }
}

impl Mesh {
    pub(crate) fn new() -> Self {
        let (vertices, indices, primitive) = (Held::NONE, Held::NONE, Primitive::Triangles);
        Self { vertices, indices, primitive, line_width: 1.0, point_size: 1.0, levels: Vec::new(), original: None }
    }

    /// Prepares the buffers for the GPU. Returns `None` if there is nothing to draw.
    pub(crate) fn bind(&self, world: &World) -> Option<MeshDraw> {
        let vertices = world.follow::<VertexBuffer>(&self.vertices)?.bind(world)?;
        let indices = match world.follow::<IndexBuffer>(&self.indices) {
            Some(indices) => Some(indices.bind()?),
            None => None,
        };
        let Self { primitive, line_width, point_size, .. } = *self;
        Some(MeshDraw { vertices, indices, primitive, line_width, point_size })
    }

    pub fn vertices(&self) -> Option<Id> {
        self.vertices.get()
    }

    pub fn set_vertices(world: &mut World, id: Id, buffer: Option<Id>) {
        let old = world.get::<Self>(id).and_then(|mesh| mesh.vertices.get());
        world.set_held(id, buffer, |mesh: &mut Self| &mut mesh.vertices);
        world.add(id, Membership(buffer));
        Membership(old).dispose(world, id);
        if let Some(buffer) = buffer.and_then(|buffer| world.get_mut::<VertexBuffer>(buffer)) {
            buffer.meshes.insert(id);
        }
    }
}

/// Takes a mesh off its vertex buffer's list when the mesh is destroyed.
struct Membership(Option<Id>);

impl Part for Membership {
    fn dispose(self, world: &mut World, id: Id) {
        if let Some(buffer) = self.0.and_then(|buffer| world.get_mut::<VertexBuffer>(buffer)) {
            buffer.meshes.swap_remove(&id);
        }
    }
}
