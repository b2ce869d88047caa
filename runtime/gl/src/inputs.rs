//! Where a game's vertex shader gets its inputs. Moai gives it attributes, and uniforms for each prop. To draw many
//! props in one call, those become ordinary variables, which are set from a table before the game's `main` runs.

use std::fmt::Write;

use glium::uniforms::UniformType;
use moai_render::draw_list::MeshInstance;
use moai_render::mesh::DEFAULT_COMPONENTS;
use moai_render::shader::{Input, Shader, Source};

use crate::programs::GameProgram;
use crate::sampling::Sampling;
use crate::tables::row_constant;
use crate::{glsl, sprites};

/// What a replaced uniform's declaration is renamed to, with its name after it.
pub(crate) const REPLACED: &str = "moai_replaced_";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Inputs {
    AsWritten,
    /// The attributes come from the tables of sprites.
    Sprites(Sampling),
    /// These uniforms come from the table of mesh instances.
    Instances(Vec<InstanceUniform>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct InstanceUniform {
    /// As in the compiled program.
    name: String,
    kind: &'static str,
    value: &'static str,
}

impl Inputs {
    /// Returns `None` if a uniform that differs between props has a type that does not suit it.
    pub(crate) fn instances(shader: &Shader, as_written: &GameProgram) -> Option<Self> {
        let inputs = as_written
            .uniforms
            .iter()
            .filter_map(|(name, kind)| Some((name, kind, shader.input(glsl::original_name(name))?)));
        let uniforms = inputs.filter(|(.., input)| input.is_per_prop()).map(|(name, kind, input)| {
            let (kind, value) = match (input, kind) {
                (Input::PenColor, UniformType::FloatVec4) => ("vec4", "moai_pen_color()"),
                (Input::PenColor, UniformType::FloatVec3) => ("vec3", "vec3(moai_pen_color())"),
                (Input::World, UniformType::FloatMat4) => ("mat4", "moai_model()"),
                (Input::WorldView, UniformType::FloatMat4) => ("mat4", "moai_model() * moai_world_to_view"),
                (Input::WorldViewProjection, UniformType::FloatMat4) => ("mat4", "moai_model() * moai_world_to_clip"),
                _ => return None,
            };
            Some(InstanceUniform { name: name.clone(), kind, value })
        });
        uniforms.collect::<Option<_>>().map(Self::Instances)
    }

    /// Returns the vertex stage and the fragment stage. All but [`AsWritten`](Self::AsWritten) need that program.
    pub(crate) fn stages(&self, source: &Source, as_written: Option<&GameProgram>) -> [String; 2] {
        let sampling = if let Self::Sprites(sampling) = self { *sampling } else { Sampling::Plain };
        let [mut vertex_header, mut fragment_header] = sampling.headers(1);
        let (mut vertex, mut fragment, mut setup) = (source.vertex.clone(), source.fragment.clone(), String::new());
        match self {
            Self::AsWritten => vertex_header.push_str("#define attribute in\n"),
            Self::Sprites(_) => {
                vertex_header = vertex_header + &sprites::reading_code() + "#define attribute\n";
                vertex = glsl::replace_global(&vertex, "in", "");
                setup.push_str("highp vec4 moai_position, moai_color; highp vec2 moai_uv;\n");
                setup.push_str("moai_read_corner(moai_position, moai_uv, moai_color);\n");
                let [x, y, z, w] = DEFAULT_COMPONENTS;
                for attribute in as_written.iter().flat_map(|program| &program.attributes) {
                    let value = match attribute.place {
                        Some(0) => "moai_position".into(),
                        Some(1) => format!("vec4(moai_uv, {z:?}, {w:?})"),
                        Some(2) => "moai_color".into(),
                        _ => format!("vec4({x:?}, {y:?}, {z:?}, {w:?})"),
                    };
                    let _ = writeln!(setup, "{} = {value}.{};", attribute.name, &"xyzw"[..attribute.components]);
                }
            }
            Self::Instances(uniforms) => {
                vertex_header += &row_constant::<MeshInstance>("moai_meshes_per_row");
                vertex_header = vertex_header + include_str!("shaders/mesh_table.glsl") + "#define attribute in\n";
                for InstanceUniform { name, kind, value } in uniforms {
                    let (original, replaced) = (glsl::original_name(name), [REPLACED, name].concat());
                    vertex = glsl::replace_global(&vertex, original, &replaced);
                    let without = glsl::replace_global(&fragment, original, &replaced);
                    if std::mem::replace(&mut fragment, without) != fragment {
                        let _ = writeln!(fragment_header, "flat in {kind} {name};");
                        vertex_header.push_str("flat out ");
                    }
                    let _ = writeln!(vertex_header, "{kind} {name};");
                    let _ = writeln!(setup, "{name} = {value};");
                }
            }
        }
        [vertex_header + &glsl::vertex_stage(&vertex, &setup), fragment_header + &glsl::fragment_stage(&fragment)]
    }
}
