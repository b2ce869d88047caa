//! The geometry that is made anew in each frame. Each kind is filled in one upload.

use bytemuck::{Pod, Zeroable};
use glium::buffer::Buffer;
use glium::index::IndexBufferSlice;
use glium::index::PrimitiveType::TrianglesList;
use glium::{IndexBuffer, VertexBuffer};
use moai_render::DrawList;
use moai_render::draw_list::{MeshInstance, SpriteInstance, SpriteShape};
use moai_render::mesh::DEFAULT_COMPONENTS;

use crate::Error;
use crate::columns::{ColumnBuffer, column_buffer};
use crate::tables::TableTexture;
use crate::uploader::Uploader;

const FRAMES_IN_FLIGHT: usize = 3;

/// `moai_render`'s vertex, with names for glium.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: [f32; 4],
    color: [u8; 4],
}

glium::implement_vertex!(Vertex, position normalize(false), color normalize(true));

/// What one frame fills.
pub(crate) struct FrameData {
    pub(crate) sprites: TableTexture,
    pub(crate) shapes: TableTexture,
    pub(crate) mesh_instances: TableTexture,
    pub(crate) model_texels: TableTexture,
    pub(crate) vertices: VertexBuffer<Vertex>,
    indices: IndexBuffer<u32>,
}

impl FrameData {
    fn new(uploader: &Uploader) -> Result<Self, Error> {
        Ok(Self {
            sprites: TableTexture::new::<SpriteInstance>(uploader, 0)?,
            shapes: TableTexture::new::<SpriteShape>(uploader, 0)?,
            mesh_instances: TableTexture::new::<MeshInstance>(uploader, 0)?,
            model_texels: TableTexture::new::<glam::Vec4>(uploader, 0)?,
            vertices: VertexBuffer::empty_persistent(&uploader.context, 1)?,
            indices: IndexBuffer::empty_persistent(&uploader.context, TrianglesList, 1)?,
        })
    }

    fn fill(&mut self, uploader: &Uploader, list: &DrawList) -> Result<(), Error> {
        self.sprites.fill(uploader, &list.sprites)?;
        self.shapes.fill(uploader, &list.shapes)?;
        self.mesh_instances.fill(uploader, &list.mesh_instances)?;
        self.model_texels.fill(uploader, &list.model_texels)?;
        let (vertices, indices) = (bytemuck::cast_slice(&list.vertices), list.triangles.as_flattened());
        if self.vertices.len() < vertices.len() {
            self.vertices = VertexBuffer::empty_persistent(&uploader.context, vertices.len() * 3 / 2)?;
        }
        if self.indices.len() < indices.len() {
            self.indices = IndexBuffer::empty_persistent(&uploader.context, TrianglesList, indices.len() * 3 / 2)?;
        }
        write_front(&self.vertices, vertices);
        write_front(&self.indices, indices);
        Ok(())
    }

    pub(crate) fn triangles(&self, run: &std::ops::Range<u32>) -> Result<IndexBufferSlice<'_, u32>, Error> {
        Ok(self.indices.slice(3 * run.start as usize..3 * run.end as usize).ok_or("too many triangles")?)
    }
}

fn write_front<T: Copy>(buffer: &Buffer<[T]>, items: &[T]) {
    if let Some(front) = buffer.slice(0..items.len()).filter(|_| !items.is_empty()) {
        front.write(items);
    }
}

pub(crate) struct Streams {
    /// Frames take turns, as writing to what the GPU may still be reading would stall it. This frame's is first.
    frames: [FrameData; FRAMES_IN_FLIGHT],
    pub(crate) columns: Vec<ColumnBuffer>,
    /// The value of an attribute that has no column, once for each instance of a draw call.
    pub(crate) defaults: ColumnBuffer,
}

impl Streams {
    pub(crate) fn new(uploader: &Uploader) -> Result<Self, Error> {
        Ok(Self {
            frames: [FrameData::new(uploader)?, FrameData::new(uploader)?, FrameData::new(uploader)?],
            columns: Vec::new(),
            defaults: column_buffer(&uploader.context, &[DEFAULT_COMPONENTS])?,
        })
    }

    pub(crate) fn frame(&self) -> &FrameData {
        &self.frames[0]
    }

    pub(crate) fn upload(&mut self, uploader: &Uploader, list: &DrawList) -> Result<(), Error> {
        let context = &uploader.context;
        self.frames.rotate_left(1);
        self.frames[0].fill(uploader, list)?;
        if self.defaults.len() < list.mesh_instances.len() {
            self.defaults = column_buffer(context, &vec![DEFAULT_COMPONENTS; 2 * list.mesh_instances.len()])?;
        }
        let columns = list.columns.iter().filter(|column| !column.is_empty());
        self.columns = columns.map(|column| column_buffer(context, column)).collect::<Result<_, _>>()?;
        Ok(())
    }
}
