use moai_render::shader::{Input, Preset, SPRITE_VERTEX_STAGE, Uniform};

use super::uniform_names;
use super::uniform_values::read_setting;
use super::vertex_format::Place;
use crate::classes::nodes::node::MOAINode;
use crate::classes::prelude::*;

/// The most uniforms in a shader, which is more than any GPU has.
const MAX_UNIFORMS: usize = 4096;

/// One of the `UNIFORM_` constants.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct UniformType(u32, Input);

macro_rules! uniform_types {
    ($($name:ident = $number:literal => $start:expr,)*) => {
        choices!(UniformType { $($name = $number => UniformType($number, $start),)* });
    };
}

uniform_types! {
    UNIFORM_COLOR = 1 => Input::Color(Vec4::ONE),
    UNIFORM_FLOAT = 2 => Input::Number(0.0),
    UNIFORM_INT = 3 => Input::Number(0.0),
    UNIFORM_PEN_COLOR = 4 => Input::PenColor,
    UNIFORM_SAMPLER = 5 => Input::Number(1.0),
    UNIFORM_TRANSFORM = 6 => Input::Transform(Affine3A::IDENTITY),
    UNIFORM_VIEW_PROJ = 7 => Input::ViewProjection,
    UNIFORM_WORLD = 8 => Input::World,
    UNIFORM_WORLD_VIEW_PROJ = 9 => Input::WorldViewProjection,
    UNIFORM_WORLD_VIEW = 10 => Input::WorldView,
}

choices!(Preset {
    DECK2D_SHADER = 0 => Preset::Sprite,
    DECK2D_TEX_ONLY_SHADER = 1 => Preset::UntintedSprite,
    FONT_SHADER = 2 => Preset::Font,
    LINE_SHADER = 3 => Preset::Line,
    MESH_SHADER = 4 => Preset::Mesh,
});

parameters!(Binding { index: Ordinal, name: String });

fn declare(cx: &mut Cx, shader: Obj<Shader>, Binding { index, name }: Binding, input: Option<Input>) -> Fallible {
    if input.is_some() {
        uniform_names::note_declaration(cx, shader.id, &name);
    }
    *index.of(cx[shader].slots_mut())? = input.map(|input| Uniform { name: name.into(), input });
    // A link that feeds the uniform then fills it again.
    cx.world.mark(shader.id);
    Ok(())
}

/// A GPU program in GLSL ES 1.00. Each uniform is also an attribute of the node, under its own index.
#[class(extends(MOAINode), part = Shader, constants(UniformType), node = Shader)]
impl MOAIShader {
    /// Takes the text of the two stages. They are compiled when the shader is first drawn with.
    fn load(cx: &mut Cx, this: Obj<Shader>, vertex: Bytes, fragment: Bytes) {
        let stages = [vertex, fragment].map(|Bytes(stage)| decode_lossy(&stage).into_owned());
        let (origin, [vertex, fragment]) = (cx.call_site(), follow_shader(cx, this.id, stages));
        cx[this].edit_source(|source| (source.vertex, source.fragment, source.origin) = (vertex, fragment, origin));
        uniform_names::note_change(cx, this.id);
    }

    /// Loads a fragment stage from a file, for sprites, tile maps, particles and text. It gets `varying vec2 uvVarying`
    /// and `varying vec4 colorVarying`, and a sampler that is not set reads the prop's texture.
    fn loadFragment(cx: &mut Cx, this: Obj<Shader>, path: String) -> Fallible {
        let fragment = Bytes(read_file(cx, &path)?);
        Self::load(cx, this, Bytes(SPRITE_VERTEX_STAGE.into()), fragment);
        let attributes = ["position", "uv", "color"].into_iter().map(String::from).zip(0..).collect();
        cx[this].edit_source(|source| (source.attributes, source.origin) = (attributes, format!("{path}: ")));
        Ok(())
    }

    /// Sets a uniform by its name, to numbers, booleans, textures or lists of those. A `mat4` also takes a transform,
    /// and a `vec4` a `MOAIColor`, as they are now. A name or a value that does not suit the shader raises an error.
    fn set(cx: &mut Cx, this: Obj<Shader>, name: String, values: Rest) -> Fallible {
        let setting = read_setting(cx, this, &name, values.position).map_err(Fault::Error)?;
        cx.world.retain(this.id, setting.textures.iter().copied());
        let released = cx[this].set(&name, setting);
        cx.world.release(this.id, released);
        Ok(())
    }

    /// Returns whether the shader's text declares a uniform.
    #[returns(declared)]
    fn hasUniform(this: &Shader, name: String) -> bool {
        this.program().declarations().iter().any(|declaration| declaration.name == name)
    }

    /// Names the variable that gets a vertex's attribute. A sprite has three: its position, its UV and its colour.
    fn setVertexAttribute(this: &mut Shader, index: Place, name: String) {
        this.edit_source(|source| {
            let attribute = (name, index.0);
            if !source.attributes.contains(&attribute) {
                source.attributes.retain(|(name, place)| *name != attribute.0 && *place != attribute.1);
                source.attributes.push(attribute);
            }
        });
    }

    /// Forgets all uniforms, and makes room for new ones.
    fn reserveUniforms(this: &mut Shader, #[or(Count(0))] count: Count) -> Fallible {
        ensure!(count.0 <= MAX_UNIFORMS, "a shader can have at most {MAX_UNIFORMS} uniforms");
        *this.slots_mut() = vec![None; count.0];
        Ok(())
    }

    /// Binds an index to a uniform of one of the `UNIFORM_` types.
    fn declareUniform(cx: &mut Cx, this: Obj<Shader>, uniform: Binding, kind: Option<UniformType>) -> Fallible {
        declare(cx, this, uniform, kind.map(|kind| kind.1))
    }

    /// Binds an index to a `float`, and sets it.
    fn declareUniformFloat(cx: &mut Cx, this: Obj<Shader>, uniform: Binding, #[or(0.0)] value: f32) -> Fallible {
        declare(cx, this, uniform, Some(Input::Number(value)))
    }

    /// Binds an index to an `int`, and sets it.
    fn declareUniformInt(cx: &mut Cx, this: Obj<Shader>, uniform: Binding, #[or(0)] value: i32) -> Fallible {
        Self::declareUniformFloat(cx, this, uniform, value as f32)
    }

    /// Binds an index to a `sampler2D`, which reads one texture of a `MOAIMultiTexture`, from 1.
    fn declareUniformSampler(cx: &mut Cx, this: Obj<Shader>, uniform: Binding, #[or(1)] unit: i32) -> Fallible {
        Self::declareUniformInt(cx, this, uniform, unit)
    }

    /// Removes the uniform at an index.
    fn clearUniform(cx: &mut Cx, this: Obj<Shader>, index: Ordinal) -> Fallible {
        declare(cx, this, Binding { index, name: String::new() }, None)
    }
}

/// The built-in shaders that scripts have asked for.
#[derive(Default)]
struct Presets(Vec<(Preset, Id)>);

impl Part for Presets {}

/// The built-in shaders.
#[class(singleton, constants(Preset))]
impl MOAIShaderMgr {
    /// Returns a built-in shader: the same object each time.
    fn getShader(cx: &mut Cx, preset: Preset) -> Option<Obj<Shader>> {
        let anchor = cx.singletons.anchor;
        let known =
            cx.world.get_or_add::<Presets>(anchor).0.iter().find(|known| known.0 == preset).map(|known| known.1);
        let id = known.unwrap_or_else(|| {
            let id = create_permanent::<MOAIShader>(cx);
            cx.world.add(id, Shader::from(preset));
            cx.world.get_or_add::<Presets>(anchor).0.push((preset, id));
            id
        });
        Obj::of(&cx.world, id)
    }
}
