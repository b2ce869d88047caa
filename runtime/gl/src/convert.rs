//! Converts a texture whose file stores it mirrored, upside down or with straight alpha. Compressed blocks cannot be
//! changed, so the GPU draws each level into an uncompressed copy, which every shader then reads in the usual way.

use std::rc::Rc;

use glam::{BVec2, Vec2};
use glium::backend::Context;
use glium::draw_parameters::AnySamplesPassedQuery;
use glium::framebuffer::SimpleFrameBuffer;
use glium::index::{NoIndices, PrimitiveType};
use glium::texture::{MipmapsOption, UncompressedFloatFormat};
use glium::uniforms::MinifySamplerFilter;
use glium::vertex::EmptyVertexAttributes;
use glium::{DrawParameters, Surface, Texture2d, uniform};

use crate::Error;
use crate::link::{IS_WEBGL, link};

const VERTEX_STAGE: &str = include_str!("shaders/panel.vert");
pub(crate) const QUAD: NoIndices = NoIndices(PrimitiveType::TriangleStrip);

/// Whether premultiplying would visibly change a texel of the largest level. If not, the texture can stay compressed.
pub(crate) fn is_translucent(context: &Rc<Context>, stored: &Texture2d) -> Result<bool, Error> {
    // WebGL answers a query only in a later frame.
    if IS_WEBGL {
        return Ok(true);
    }
    let program = link(context, VERTEX_STAGE, include_str!("shaders/translucent.frag"))?;
    let (format, mipmaps) = (UncompressedFloatFormat::U8, MipmapsOption::NoMipmap);
    let scratch = Texture2d::empty_with_format(context, format, mipmaps, stored.width(), stored.height())?;
    let query = AnySamplesPassedQuery::new(context, false)?;
    let parameters = DrawParameters { samples_passed_query: Some((&query).into()), ..Default::default() };
    let uniforms = uniform! { picture: stored, edges: [-1.0, -1.0, 1.0, 1.0f32] };
    let mut target = SimpleFrameBuffer::new(context, &scratch)?;
    target.draw(EmptyVertexAttributes { len: 4 }, QUAD, &program, &uniforms, &parameters)?;
    Ok(query.get())
}

/// `stored` has `level_count` levels, and runs the other way on the axes that are `reversed`.
pub(crate) fn copy(
    context: &Rc<Context>,
    stored: &Texture2d,
    level_count: u32,
    reversed: BVec2,
    premultiplies: bool,
) -> Result<Texture2d, Error> {
    let program = link(context, VERTEX_STAGE, include_str!("shaders/mip_level.frag"))?;
    let (format, mipmaps) = (UncompressedFloatFormat::U8U8U8U8, MipmapsOption::EmptyMipmapsMax(level_count - 1));
    let converted = Texture2d::empty_with_format(context, format, mipmaps, stored.width(), stored.height())?;
    let first = Vec2::select(reversed, Vec2::ONE, Vec2::NEG_ONE);
    for level in 0..level_count {
        let uniforms = uniform! {
            picture: stored.sampled().minify_filter(MinifySamplerFilter::NearestMipmapNearest),
            level: level as i32,
            premultiplies: premultiplies,
            edges: [first.x, first.y, -first.x, -first.y],
        };
        let mut target = SimpleFrameBuffer::new(context, converted.mipmap(level).ok_or("a mip level is missing")?)?;
        target.draw(EmptyVertexAttributes { len: 4 }, QUAD, &program, &uniforms, &Default::default())?;
    }
    Ok(converted)
}
