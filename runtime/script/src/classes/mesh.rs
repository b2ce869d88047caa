use moai_render::mesh::{Attribute, Component, IndexBuffer, MAX_ATTRIBUTES, MAX_VERTICES, Mesh, Primitive, VertexBuffer, VertexFormat};
use moai_sim::scene::to_bytes;

use super::deck::MOAIDeck;
use super::object::MOAILuaObject;
use crate::bind::prelude::*;

const MAX_BUFFER_BYTES: usize = 1 << 28;

choices!(Primitive {
    GL_LINE_LOOP = 106 => Primitive::LineLoop,
    GL_LINE_STRIP = 107 => Primitive::LineStrip,
    GL_LINES = 108 => Primitive::Lines,
    GL_POINTS = 109 => Primitive::Points,
    GL_TRIANGLE_FAN = 110 => Primitive::TriangleFan,
    GL_TRIANGLE_STRIP = 111 => Primitive::TriangleStrip,
    GL_TRIANGLES = 112 => Primitive::Triangles,
});

choices!(Component {
    GL_BYTE = 159 => Component::I8,
    GL_FLOAT = 161 => Component::F32,
    GL_SHORT = 163 => Component::I16,
    GL_UNSIGNED_BYTE = 164 => Component::U8,
    GL_UNSIGNED_SHORT = 166 => Component::U16,
});

/// A whole number from 1 to `MAX`, less one.
pub(crate) struct UpTo<const MAX: usize>(pub(crate) usize);

/// What a vertex format and a shader know an attribute by.
pub(crate) type Place = UpTo<MAX_ATTRIBUTES>;

impl<const MAX: usize> Described for UpTo<MAX> {
    const TYPE: Type = u32::TYPE;
}

impl<const MAX: usize> Arg for UpTo<MAX> {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let number = u32::read(cx, position).ok().map(|number| number as usize).filter(|number| (1..=MAX).contains(number));
        number.map(|number| Self(number - 1)).ok_or_else(|| Mismatch::new(position, format!("a number from 1 to {MAX}")))
    }
}

/// A deck with one item, which is made of a vertex buffer's vertices.
#[class(extends(MOAIDeck), part = Mesh, constants(Primitive))]
impl MOAIMesh {
    fn new(world: &mut World, id: Id) {
        Mesh::create(world, id);
    }

    /// Sets the vertices. They stay on the GPU until they change.
    fn setVertexBuffer(world: &mut World, this: Obj<Mesh>, buffer: Option<Obj<VertexBuffer>>) {
        Mesh::set_vertices(world, this.id, buffer.map(Id::from));
    }

    /// Sets the order in which the vertices are used. With none, each is used once, in turn.
    fn setIndexBuffer(world: &mut World, this: Obj<Mesh>, buffer: Option<Obj<IndexBuffer>>) {
        world.set_held(this.id, buffer.map(Id::from), |mesh: &mut Mesh| &mut mesh.indices);
    }

    /// Sets what the vertices make. It begins as `GL_TRIANGLES`.
    fn setPrimType(world: &mut World, this: Obj<Mesh>, primitive: Primitive) {
        world[this].primitive = primitive;
    }

    /// Sets the width of lines, in window units, as far as the GPU has wide lines.
    fn setPenWidth(world: &mut World, this: Obj<Mesh>, width: f32) {
        world[this].line_width = width;
    }

    /// Sets the size of points, in window units.
    fn setPointSize(world: &mut World, this: Obj<Mesh>, size: f32) {
        world[this].point_size = size;
    }
}

fn attribute(index: Place, component: Component, size: UpTo<4>) -> Attribute {
    Attribute { place: index.0, component, count: size.0 + 1, is_normalized: false, is_position: false }
}

fn declare(format: &mut VertexFormat, attribute: Attribute) -> Fallible {
    if format.0.len() >= MAX_ATTRIBUTES {
        return Err(Warning::new(format!("a format can have at most {MAX_ATTRIBUTES} attributes")).into());
    }
    format.0.push(attribute);
    Ok(())
}

/// The attributes of a vertex, in the order in which they are declared. The built-in shader takes the position from
/// index 1, the UV from 2 and the colour from 3.
#[class(extends(MOAILuaObject), part = VertexFormat, constants(Component))]
impl MOAIVertexFormat {
    fn new(world: &mut World, id: Id) {
        world.add(id, VertexFormat::default());
    }

    /// Adds an attribute of one to four components. If normalized, whole numbers stand for 0 to 1, or -1 to 1.
    fn declareAttribute(world: &mut World, this: Obj<VertexFormat>, index: Place, component: Component, size: UpTo<4>, #[or(false)] normalized: bool) -> Fallible {
        declare(&mut world[this], Attribute { is_normalized: normalized, ..attribute(index, component, size) })
    }

    /// Adds the position, from which `MOAIVertexBuffer:bless` takes the bounds.
    fn declareCoord(world: &mut World, this: Obj<VertexFormat>, index: Place, component: Component, size: UpTo<4>) -> Fallible {
        declare(&mut world[this], Attribute { is_position: true, ..attribute(index, component, size) })
    }

    /// Adds texture coordinates.
    fn declareUV(world: &mut World, this: Obj<VertexFormat>, index: Place, component: Component, size: UpTo<4>) -> Fallible {
        Self::declareAttribute(world, this, index, component, size, false)
    }

    /// Adds a colour of four normalized components.
    fn declareColor(world: &mut World, this: Obj<VertexFormat>, index: Place, component: Component) -> Fallible {
        declare(&mut world[this], Attribute { count: 4, is_normalized: true, ..attribute(index, component, UpTo(0)) })
    }

    /// Adds a normal of three components.
    fn declareNormal(world: &mut World, this: Obj<VertexFormat>, index: Place, component: Component) -> Fallible {
        declare(&mut world[this], Attribute { count: 3, ..attribute(index, component, UpTo(0)) })
    }
}

fn write(buffer: &mut VertexBuffer, bytes: &[u8]) -> Fallible {
    if buffer.write(bytes) { Ok(()) } else { Err(Warning::new("the vertex buffer is full; reserve more room").into()) }
}

fn write_each<const N: usize>(cx: &mut Cx, buffer: Obj<VertexBuffer>, Rest { mut position }: Rest, encode: impl Fn(f64) -> [u8; N]) -> Fallible {
    while position <= cx.argument_count() {
        let number = cx.optional(&mut position, "number", 0.0)?;
        write(&mut cx[buffer], &encode(number))?;
    }
    Ok(())
}

/// The bytes of a mesh's vertices, which are written in turn.
#[class(extends(MOAILuaObject), part = VertexBuffer)]
impl MOAIVertexBuffer {
    fn new(world: &mut World, id: Id) {
        world.add(id, VertexBuffer::default());
    }

    /// Sets how the bytes are to be read.
    fn setFormat(world: &mut World, this: Obj<VertexBuffer>, format: Option<Obj<VertexFormat>>) {
        world.set_held(this.id, format.map(Id::from), |buffer: &mut VertexBuffer| &mut buffer.format);
    }

    /// Empties the buffer, and makes room for a number of bytes.
    fn reserve(cx: &mut Cx, this: Obj<VertexBuffer>, bytes: f64) -> Fallible {
        if !(0.0..=MAX_BUFFER_BYTES as f64).contains(&bytes) {
            return Err(Warning::new(format!("a vertex buffer holds from 0 to {MAX_BUFFER_BYTES} bytes")).into());
        }
        cx[this].reserve(bytes as usize);
        cx.note_allocation(bytes as usize);
        Ok(())
    }

    /// Empties the buffer, and makes room for a number of vertices of its format.
    fn reserveVerts(cx: &mut Cx, this: Obj<VertexBuffer>, count: Count) -> Fallible {
        let format = cx.world.follow::<VertexFormat>(&cx[this].format).ok_or_else(|| Warning::new("the vertex buffer has no format yet"))?;
        let bytes = count.0 * format.stride();
        Self::reserve(cx, this, bytes as f64)
    }

    /// Empties the buffer, so that it can be written again.
    fn reset(world: &mut World, this: Obj<VertexBuffer>) {
        world[this].rewind();
    }

    /// Frees the bytes, and lets go of the format.
    fn release(world: &mut World, this: Obj<VertexBuffer>) {
        world[this].reserve(0);
        Self::setFormat(world, this, None);
    }

    /// Takes the bounds of what has been written. A mesh without bounds is not drawn.
    fn bless(world: &mut World, this: Obj<VertexBuffer>) -> Fallible {
        VertexBuffer::measure(world, this.id);
        if world[this].vertex_count(world) > MAX_VERTICES {
            return Err(Warning::new(format!("only the first {MAX_VERTICES} vertices of a buffer are drawn")).into());
        }
        Ok(())
    }

    /// Writes a colour as four bytes.
    fn writeColor32(world: &mut World, this: Obj<VertexBuffer>, #[or(Rgba(glam::Vec4::ONE))] color: Rgba) -> Fallible {
        write(&mut world[this], &to_bytes(color.0))
    }

    /// Writes each number as a float of four bytes.
    fn writeFloat(cx: &mut Cx, this: Obj<VertexBuffer>, numbers: Rest) -> Fallible {
        write_each(cx, this, numbers, |number| (number as f32).to_le_bytes())
    }

    /// Writes each whole number as one byte.
    fn writeInt8(cx: &mut Cx, this: Obj<VertexBuffer>, numbers: Rest) -> Fallible {
        write_each(cx, this, numbers, |number| (number as i64 as u8).to_le_bytes())
    }

    /// Writes each whole number as two bytes.
    fn writeInt16(cx: &mut Cx, this: Obj<VertexBuffer>, numbers: Rest) -> Fallible {
        write_each(cx, this, numbers, |number| (number as i64 as u16).to_le_bytes())
    }

    /// Writes each whole number as four bytes, the lowest first.
    fn writeInt32(cx: &mut Cx, this: Obj<VertexBuffer>, numbers: Rest) -> Fallible {
        write_each(cx, this, numbers, |number| (number as i64 as u32).to_le_bytes())
    }
}

/// The order in which a mesh uses its vertices.
#[class(extends(MOAILuaObject), part = IndexBuffer)]
impl MOAIIndexBuffer {
    fn new(world: &mut World, id: Id) {
        world.add(id, IndexBuffer::default());
    }

    /// Makes room for a number of indices, which all begin as 1.
    fn reserve(cx: &mut Cx, this: Obj<IndexBuffer>, count: Count) {
        cx[this] = IndexBuffer::new(vec![0; count.0]);
        cx.note_allocation(count.0 * size_of::<u32>());
    }

    /// Puts a vertex's number at a place in the list. Both count from 1.
    fn setIndex(world: &mut World, this: Obj<IndexBuffer>, index: Ordinal, vertex: UpTo<MAX_VERTICES>) -> Fallible {
        *index.of(world[this].indices_mut())? = vertex.0 as u32;
        Ok(())
    }

    /// Frees the indices.
    fn release(world: &mut World, this: Obj<IndexBuffer>) {
        world[this] = IndexBuffer::default();
    }
}
