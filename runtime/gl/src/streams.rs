//! The buffers that a frame's geometry is copied into, each in one upload.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glium::backend::Context;
use glium::buffer::Buffer;
use glium::index::PrimitiveType::TrianglesList;
use glium::texture::buffer_texture::{BufferTexture, BufferTextureType::Unsigned};
use glium::{IndexBuffer, VertexBuffer};
use moai_render::DrawList;
use moai_render::draw_list::QUAD_INDICES;

use crate::Error;

const MIN_CAPACITY: usize = 1024;

/// `moai_render`'s vertex, with names for glium.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: [f32; 4],
    uv: [f32; 2],
    color: [u8; 4],
}

glium::implement_vertex!(Vertex, position normalize(false), uv normalize(false), color normalize(true));

pub(crate) struct Streams {
    pub(crate) sprites: BufferTexture<[u32; 4]>,
    pub(crate) shapes: BufferTexture<[u32; 4]>,
    /// Two triangles for every four vertices, enough for all the sprites.
    pub(crate) quad_indices: IndexBuffer<u32>,
    pub(crate) vertices: VertexBuffer<Vertex>,
    pub(crate) indices: IndexBuffer<u32>,
}

impl Streams {
    pub(crate) fn new(context: &Rc<Context>) -> Result<Self, Error> {
        Ok(Self {
            sprites: BufferTexture::empty_dynamic(context, MIN_CAPACITY, Unsigned)?,
            shapes: BufferTexture::empty_dynamic(context, MIN_CAPACITY, Unsigned)?,
            quad_indices: quad_indices(context, MIN_CAPACITY)?,
            vertices: VertexBuffer::empty_dynamic(context, MIN_CAPACITY)?,
            indices: IndexBuffer::empty_dynamic(context, TrianglesList, MIN_CAPACITY)?,
        })
    }

    pub(crate) fn upload(&mut self, context: &Rc<Context>, list: &DrawList) -> Result<(), Error> {
        let texels = |capacity| Ok(BufferTexture::empty_dynamic(context, capacity, Unsigned)?);
        refill(&mut self.sprites, bytemuck::cast_slice(&list.sprites), texels)?;
        refill(&mut self.shapes, bytemuck::cast_slice(&list.shapes), texels)?;
        refill(&mut self.vertices, bytemuck::cast_slice(&list.vertices), |capacity| {
            Ok(VertexBuffer::empty_dynamic(context, capacity)?)
        })?;
        refill(&mut self.indices, &list.indices, |capacity| {
            Ok(IndexBuffer::empty_dynamic(context, TrianglesList, capacity)?)
        })?;
        if self.quad_indices.len() < list.sprites.len() * QUAD_INDICES.len() {
            self.quad_indices = quad_indices(context, list.sprites.len().next_power_of_two())?;
        }
        Ok(())
    }
}

fn refill<T: Copy, B: std::ops::Deref<Target = Buffer<[T]>>>(
    buffer: &mut B,
    items: &[T],
    allocate: impl Fn(usize) -> Result<B, Error>,
) -> Result<(), Error> {
    if buffer.len() < items.len() {
        *buffer = allocate(items.len() + items.len() / 2)?;
    }
    if let Some(front) = buffer.slice(0..items.len()).filter(|_| !items.is_empty()) {
        // Lets the driver hand out fresh memory instead of waiting for the last frame.
        buffer.invalidate();
        front.write(items);
    }
    Ok(())
}

fn quad_indices(context: &Rc<Context>, quads: usize) -> Result<IndexBuffer<u32>, Error> {
    let indices: Vec<u32> = (0..quads as u32).flat_map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner)).collect();
    Ok(IndexBuffer::new(context, TrianglesList, &indices)?)
}
