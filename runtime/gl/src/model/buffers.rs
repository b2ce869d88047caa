//! Keeps a primitive on the GPU, in the form that the model has it in.

use std::cell::Ref;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use glium::index::PrimitiveType::TrianglesList;
use glium::vertex::VerticesSource;
use glium::{IndexBuffer, VertexBuffer};
use moai_model::data::Primitive;
use moai_render::Upload;
use moai_render::model::{ModelDraw, PrimitiveSource};

use crate::Error;
use crate::columns::Sources;
use crate::tables::TableTexture;
use crate::uploader::Uploader;
use crate::uploads::{GpuCopy, resident};

/// These three are `moai_model`'s, with names for glium.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    normal: [i16; 4],
    uv: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extras {
    tangent: [i8; 4],
    color: [u16; 4],
    second_uv: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Influences {
    joints: [u16; 4],
    weights: [u16; 4],
}

glium::implement_vertex!(Vertex, position normalize(false), normal normalize(true), uv normalize(false));
glium::implement_vertex!(Extras, tangent normalize(true), color normalize(true), second_uv normalize(false));
glium::implement_vertex!(Influences, joints normalize(false), weights normalize(true));

pub(super) struct PrimitiveBuffers {
    vertices: VertexBuffer<Vertex>,
    extras: Option<VertexBuffer<Extras>>,
    influences: Option<VertexBuffer<Influences>>,
    /// Each has a texel for its position, and one for its normal.
    pub(super) displacements: Option<TableTexture>,
    pub(super) levels: Vec<IndexBuffer<u32>>,
    pub(super) has_normals: bool,
}

impl GpuCopy for PrimitiveBuffers {
    fn bytes(&self) -> u64 {
        let optional = [self.extras.as_ref().map(|it| it.get_size()), self.influences.as_ref().map(|it| it.get_size())];
        let sizes = self.levels.iter().map(|level| level.get_size()).chain(optional.into_iter().flatten());
        (self.vertices.get_size() + sizes.sum::<usize>()) as u64
    }
}

fn buffer_of<T: Pod + glium::Vertex>(
    uploader: &Uploader,
    items: &[impl Pod],
) -> Result<Option<VertexBuffer<T>>, Error> {
    if items.is_empty() {
        return Ok(None);
    }
    Ok(Some(VertexBuffer::new(&uploader.context, bytemuck::cast_slice(items))?))
}

fn displacements_of(uploader: &Uploader, primitive: &Primitive) -> Result<Option<TableTexture>, Error> {
    let vectors = primitive.displacements.iter().flat_map(|displacement| [displacement.position, displacement.normal]);
    let texels: Vec<_> = vectors.map(|vector| Vec3::from(vector).extend(0.0)).collect();
    if texels.is_empty() {
        return Ok(None);
    }
    let mut table = TableTexture::new::<Vec4>(uploader, texels.len())?;
    table.fill(uploader, &texels).map(|()| Some(table))
}

impl PrimitiveBuffers {
    pub(super) fn of<'a>(
        uploader: &Uploader,
        upload: &'a Upload<PrimitiveSource>,
    ) -> Result<Option<Ref<'a, Self>>, Error> {
        resident(upload, |PrimitiveSource { model, primitive }, _| {
            let primitive = &model.primitives[primitive];
            let levels = primitive.levels.iter();
            let levels = levels.map(|level| IndexBuffer::new(&uploader.context, TrianglesList, &level.indices));
            Ok(Self {
                vertices: buffer_of(uploader, &primitive.vertices)?.ok_or("a model has no vertices")?,
                extras: buffer_of(uploader, &primitive.extras)?,
                influences: buffer_of(uploader, &primitive.influences)?,
                displacements: displacements_of(uploader, primitive)?,
                levels: levels.collect::<Result<_, _>>()?,
                has_normals: primitive.has_normals,
            })
        })
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn has_extras(&self) -> bool {
        self.extras.is_some()
    }

    pub(super) fn sources(&self, draw: &ModelDraw) -> Sources<'_> {
        let mut sources = vec![VerticesSource::from(&self.vertices)];
        sources.extend(self.extras.as_ref().map(VerticesSource::from));
        sources.extend(self.influences.as_ref().map(VerticesSource::from));
        sources.push(VerticesSource::Marker { len: draw.count, per_instance: true });
        Sources(sources)
    }
}
