//! Feeds a game's shader its attributes, each from a buffer of its own.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::LazyLock;

use glium::backend::Context;
use glium::buffer::{Buffer, BufferMode, BufferType};
use glium::vertex::{AttributeType, MultiVerticesSource, VerticesSource};
use moai_render::mesh::MAX_ATTRIBUTES;

use crate::Error;
use crate::programs::GameProgram;

pub(crate) type ColumnBuffer = Buffer<[[f32; 4]]>;

pub(crate) fn column_buffer(context: &Rc<Context>, values: &[[f32; 4]]) -> Result<ColumnBuffer, Error> {
    Ok(Buffer::new(context, values, BufferType::ArrayBuffer, BufferMode::Default)?)
}

type Binding = (Cow<'static, str>, usize, i32, AttributeType, bool);

/// By location and number of components. glium wants a format that lives for ever and has exactly the type of
/// the shader's attribute, so a smaller one reads the front of each value.
static BINDINGS: LazyLock<[[Binding; 4]; MAX_ATTRIBUTES]> = LazyLock::new(|| {
    use AttributeType::{F32, F32F32, F32F32F32, F32F32F32F32};
    std::array::from_fn(|location| {
        [F32, F32F32, F32F32F32, F32F32F32F32].map(|kind| (Cow::Borrowed(""), 0, location as i32, kind, false))
    })
});

pub(crate) struct Sources<'a>(pub(crate) Vec<VerticesSource<'a>>);

impl<'a> Sources<'a> {
    /// The columns have `len` values each. An attribute that has none gets its instance's value of `defaults`.
    pub(crate) fn new(
        program: &GameProgram,
        (len, instances): (usize, usize),
        column_at: impl Fn(usize) -> Option<&'a ColumnBuffer>,
        defaults: &'a ColumnBuffer,
    ) -> Result<Self, Error> {
        let defaults = defaults.slice(0..instances).ok_or("too many instances")?.as_slice_any();
        let attributes = program.attributes.iter().map(|attribute| {
            let format = std::slice::from_ref(&BINDINGS[attribute.location][attribute.components - 1]);
            let column = attribute.place.and_then(&column_at).map(|column| column.as_slice_any());
            VerticesSource::VertexBuffer(column.unwrap_or(defaults), format, column.is_none())
        });
        let counts =
            [(len, false), (instances, true)].map(|(len, per_instance)| VerticesSource::Marker { len, per_instance });
        Ok(Self(attributes.chain(counts).collect()))
    }
}

impl<'a> MultiVerticesSource<'a> for Sources<'a> {
    type Iterator = std::vec::IntoIter<VerticesSource<'a>>;

    fn iter(self) -> Self::Iterator {
        self.0.into_iter()
    }
}
