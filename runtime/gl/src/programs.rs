//! Compiles a game's shaders the first time that they are drawn with.

use std::cell::RefCell;
use std::rc::Rc;

use glium::backend::Context;
use glium::program::ShaderType;
use glium::uniforms::UniformType;
use glium::vertex::AttributeType;
use glium::{Program, ProgramCreationError};
use moai_memory::ExternalMemory;
use moai_render::Problem;
use moai_render::mesh::MAX_ATTRIBUTES;
use moai_render::shader::{Compiler, Shader, Source};

use crate::glsl;
use crate::inputs::{Inputs, REPLACED};
use crate::link::link;
use crate::sampling::Sampling;

/// GL does not say how much a driver keeps for a program. This is about what Mesa keeps for a small one.
const PROGRAM_BYTES: u64 = 256 << 10;
/// A game that keeps declaring other uniforms needs ever more programs. Beyond this many, the oldest is dropped.
const MAX_VARIANTS: usize = 8;

pub(crate) struct ActiveAttribute {
    /// As in the compiled program.
    pub(crate) name: String,
    pub(crate) location: usize,
    pub(crate) components: usize,
    /// The attribute's index in a vertex format, if the game has given it one.
    pub(crate) place: Option<usize>,
}

pub(crate) struct GameProgram {
    pub(crate) program: Program,
    pub(crate) attributes: Vec<ActiveAttribute>,
    pub(crate) uniforms: Vec<(String, UniformType)>,
    _memory: ExternalMemory,
}

/// The programs of one source. `None` is one that does not compile.
struct Variants {
    as_written: Option<Rc<GameProgram>>,
    others: RefCell<Vec<(Inputs, Option<Rc<GameProgram>>)>>,
}

impl Variants {
    fn new(as_written: Option<GameProgram>) -> Box<Self> {
        Box::new(Self { as_written: as_written.map(Rc::new), others: RefCell::default() })
    }
}

/// Returns a shader's program, or `None` if it does not compile. The failure is reported only once.
pub(crate) fn resident(
    context: &Rc<Context>,
    shader: &Shader,
    inputs: &Inputs,
    problems: &mut Vec<Problem>,
) -> Option<Rc<GameProgram>> {
    let source = &shader.program().source;
    let mut complain = |text| problems.push(Problem { origin: source.origin.clone(), text });
    let make = || -> Box<dyn std::any::Any> {
        Variants::new(compile(context, source, &Inputs::AsWritten, None).map_err(&mut complain).ok())
    };
    let variants: &Variants = shader.program().on_gpu.get_or_init(make).downcast_ref()?;
    let (as_written, mut others) = (variants.as_written.as_ref()?, variants.others.borrow_mut());
    if *inputs == Inputs::AsWritten {
        return Some(Rc::clone(as_written));
    }
    if let Some((_, program)) = others.iter().find(|(known, _)| known == inputs) {
        return program.clone();
    }
    let compiled = compile(context, source, inputs, Some(as_written)).or_else(|cause| match inputs {
        // A shader that takes every varying leaves none for the sprite's bounds.
        Inputs::Sprites(_) => compile(context, source, &Inputs::Sprites(Sampling::Plain), Some(as_written)),
        _ => Err(cause),
    });
    let program = compiled.map_err(complain).ok().map(Rc::new);
    if others.len() == MAX_VARIANTS {
        others.remove(0);
    }
    others.push((inputs.clone(), program.clone()));
    program
}

pub(crate) fn compiler(context: Rc<Context>) -> Compiler {
    Box::new(move |program| {
        let compiled = compile(&context, &program.source, &Inputs::AsWritten, None)?;
        program.on_gpu.get_or_init(|| Variants::new(Some(compiled)));
        Ok(())
    })
}

fn compile(
    context: &Rc<Context>,
    source: &Source,
    inputs: &Inputs,
    as_written: Option<&GameProgram>,
) -> Result<GameProgram, String> {
    let [vertex, fragment] = inputs.stages(source, as_written);
    let linked = crate::guarded(|| Ok(link(context, &vertex, &fragment))).map_err(|cause| cause.to_string())?;
    let program = linked.map_err(|error| match error {
        ProgramCreationError::CompilationError(log, ShaderType::Vertex) => {
            format!("the vertex shader does not compile: {}", glsl::explain(&log, &source.vertex))
        }
        ProgramCreationError::CompilationError(log, _) => {
            format!("the fragment shader does not compile: {}", glsl::explain(&log, &source.fragment))
        }
        ProgramCreationError::LinkingError(log) => format!("the shaders do not link: {}", glsl::explain(&log, "")),
        other => other.to_string(),
    })?;

    let attributes = program.attributes().map(|(compiled_name, attribute)| {
        use AttributeType::{F32, F32F32, F32F32F32, F32F32F32F32};
        let (name, location) = (glsl::original_name(compiled_name), attribute.location as usize);
        if !matches!(attribute.ty, F32 | F32F32 | F32F32F32 | F32F32F32F32) || attribute.size != 1 {
            return Err(format!("the attribute '{name}' should be a float, a vec2, a vec3 or a vec4"));
        }
        if location >= MAX_ATTRIBUTES {
            return Err(format!("a shader can have at most {MAX_ATTRIBUTES} attributes"));
        }
        let named = source.attributes.iter().find(|(known, _)| known == name).map(|&(_, place)| place);
        let place = match as_written {
            Some(program) => {
                program.attributes.iter().find(|known| known.name == *compiled_name).and_then(|known| known.place)
            }
            // A game that names none relies on the driver's own numbering.
            None if source.attributes.is_empty() => Some(location),
            None => named,
        };
        Ok(ActiveAttribute {
            name: compiled_name.clone(),
            location,
            components: attribute.ty.get_num_components(),
            place,
        })
    });
    let attributes = attributes.collect::<Result<_, _>>()?;
    let uniforms: Vec<_> = program.uniforms().map(|(name, uniform)| (name.clone(), uniform.ty)).collect();
    if uniforms.iter().any(|(name, _)| name.starts_with(REPLACED)) {
        return Err("a uniform that differs between props is read outside any function".into());
    }
    Ok(GameProgram { program, attributes, uniforms, _memory: ExternalMemory::new(PROGRAM_BYTES) })
}
