//! The values of a draw call's uniforms. A game's are converted to the types that its program declares.

use glam::Mat4;
use glium::uniforms::{UniformType, UniformValue, Uniforms};
use moai_render::Problem;
use moai_render::draw_list::{MeshInstance, ShadedDraw, Vertices};
use moai_render::shader::{Input, Setting, Shader};
use moai_sim::Id;

use crate::glsl;
use crate::programs::GameProgram;

#[derive(Default)]
pub(crate) struct Values<'a>(Vec<(&'a str, UniformValue<'a>)>);

impl<'a> Values<'a> {
    /// `sampler` gives the texture of a unit, from 0, and `texture` that of an object which a uniform is set to.
    pub(crate) fn new(
        (shader, program): (&Shader, &'a GameProgram),
        (draw, instance): (&ShadedDraw, &MeshInstance),
        pixels_per_unit: f32,
        (sampler, texture): (impl Fn(usize) -> UniformValue<'a>, impl Fn(Id) -> UniformValue<'a>),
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
            let value = match (shader.setting(original), shader.input(original), kind) {
                (Some((setting, element)), _, UniformType::Sampler2d) => {
                    Some(setting.textures.get(element).map_or_else(|| sampler(0), |&id| texture(id)))
                }
                (Some((setting, element)), ..) => convert_setting(setting, element, *kind),
                (_, None, UniformType::Sampler2d) => Some(sampler(0)),
                (_, None, _) => continue,
                (_, Some(Input::Number(unit)), UniformType::Sampler2d) => Some(sampler((unit - 1.0) as usize)),
                (_, Some(input), _) => convert(input, *kind, draw, instance),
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

/// The elements of an array that a setting does not reach are zero.
fn convert_setting(setting: &Setting, element: usize, kind: UniformType) -> Option<UniformValue<'static>> {
    fn numbers<const N: usize>(setting: &Setting, element: usize) -> Option<[f32; N]> {
        let (elements, rest) = setting.numbers.as_chunks();
        (rest.is_empty() && !elements.is_empty()).then(|| elements.get(element).copied().unwrap_or([0.0; N]))
    }
    let (int, bool) = (|number: f32| number as i32, |number: f32| number != 0.0);
    Some(match kind {
        UniformType::Float => UniformValue::Float(numbers::<1>(setting, element)?[0]),
        UniformType::FloatVec2 => UniformValue::Vec2(numbers(setting, element)?),
        UniformType::FloatVec3 => UniformValue::Vec3(numbers(setting, element)?),
        UniformType::FloatVec4 => UniformValue::Vec4(numbers(setting, element)?),
        UniformType::Int => UniformValue::SignedInt(int(numbers::<1>(setting, element)?[0])),
        UniformType::IntVec2 => UniformValue::IntVec2(numbers(setting, element)?.map(int)),
        UniformType::IntVec3 => UniformValue::IntVec3(numbers(setting, element)?.map(int)),
        UniformType::IntVec4 => UniformValue::IntVec4(numbers(setting, element)?.map(int)),
        UniformType::Bool => UniformValue::Bool(bool(numbers::<1>(setting, element)?[0])),
        UniformType::BoolVec2 => UniformValue::BoolVec2(numbers(setting, element)?.map(bool)),
        UniformType::BoolVec3 => UniformValue::BoolVec3(numbers(setting, element)?.map(bool)),
        UniformType::BoolVec4 => UniformValue::BoolVec4(numbers(setting, element)?.map(bool)),
        UniformType::FloatMat2 => UniformValue::Mat2(bytemuck::cast(numbers::<4>(setting, element)?)),
        UniformType::FloatMat3 => UniformValue::Mat3(bytemuck::cast(numbers::<9>(setting, element)?)),
        UniformType::FloatMat4 => UniformValue::Mat4(bytemuck::cast(numbers::<16>(setting, element)?)),
        _ => return None,
    })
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
