//! The values of a draw call's uniforms. A game's are converted to the types that its program declares.

use glam::Mat4;
use glium::uniforms::{UniformType, UniformValue, Uniforms};
use moai_render::Problem;
use moai_render::draw_list::{MeshInstance, ShadedDraw, Vertices};
use moai_render::shader::{Input, Shader};

use crate::glsl;
use crate::programs::GameProgram;

#[derive(Default)]
pub(crate) struct Values<'a>(Vec<(&'a str, UniformValue<'a>)>);

impl<'a> Values<'a> {
    /// `sampler` gives the texture of a unit, from 0.
    pub(crate) fn new(
        (shader, program): (&Shader, &'a GameProgram),
        (draw, instance): (&ShadedDraw, &MeshInstance),
        pixels_per_unit: f32,
        sampler: impl Fn(usize) -> UniformValue<'a>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let point_size = if let Vertices::Mesh(mesh, _) = &draw.vertices { mesh.point_size.max(1.0) } else { 1.0 };
        let mut values = vec![
            ("moai_viewport", UniformValue::Mat4(draw.viewport.to_cols_array_2d())),
            ("moai_point_size", UniformValue::Float(point_size)),
            ("moai_pixels_per_unit", UniformValue::Float(pixels_per_unit)),
        ];
        for (name, kind) in &program.uniforms {
            let original = glsl::original_name(name);
            let value = match (shader.input(original), kind) {
                (None, UniformType::Sampler2d) => Some(sampler(0)),
                (None, _) => continue,
                (Some(Input::Number(unit)), UniformType::Sampler2d) => Some(sampler((unit - 1.0) as usize)),
                (Some(input), _) => convert(input, *kind, draw, instance),
            };
            match value {
                Some(value) => values.push((name, value)),
                None => problems.push(Problem {
                    origin: shader.program().source.origin.clone(),
                    text: format!("the uniform '{original}' has one type in the script and another in the shader"),
                }),
            }
        }
        Self(values)
    }

    /// A program that has no uniform of this name ignores it.
    pub(crate) fn add(&mut self, name: &'a str, value: UniformValue<'a>) {
        self.0.push((name, value));
    }

    /// Changes the value that was added last.
    pub(crate) fn set_last(&mut self, value: UniformValue<'a>) {
        self.0.last_mut().into_iter().for_each(|last| last.1 = value);
    }
}

fn convert(
    input: Input,
    kind: UniformType,
    draw: &ShadedDraw,
    instance: &MeshInstance,
) -> Option<UniformValue<'static>> {
    let color = |color: glam::Vec4| match kind {
        UniformType::FloatVec4 => Some(UniformValue::Vec4(color.into())),
        UniformType::FloatVec3 => Some(UniformValue::Vec3(color.truncate().into())),
        _ => None,
    };
    let matrix = |matrix: Mat4| (kind == UniformType::FloatMat4).then(|| UniformValue::Mat4(matrix.to_cols_array_2d()));
    match input {
        Input::Number(number) => match kind {
            UniformType::Float => Some(UniformValue::Float(number)),
            UniformType::Int => Some(UniformValue::SignedInt(number as i32)),
            UniformType::Bool => Some(UniformValue::Bool(number != 0.0)),
            _ => None,
        },
        Input::Color(own) => color(own),
        Input::PenColor => color(instance.color),
        Input::Transform(transform) => matrix(transform.into()),
        // Moai's shaders multiply these from the left: `position * transform`.
        Input::World => matrix(instance.model().transpose()),
        Input::WorldView => matrix((draw.world_to_view * instance.model()).transpose()),
        Input::ViewProjection => matrix(draw.world_to_clip.transpose()),
        Input::WorldViewProjection => matrix((draw.world_to_clip * instance.model()).transpose()),
    }
}

impl Uniforms for Values<'_> {
    fn visit_values<'a, F: FnMut(&str, UniformValue<'a>)>(&'a self, mut visit: F) {
        self.0.iter().for_each(|&(name, value)| visit(name, value));
    }
}
