//! Links a program for the context's kind of OpenGL.

use std::rc::Rc;

use glium::backend::Context;
use glium::program::ProgramCreationInput;
use glium::{Api, Program, ProgramCreationError};

const DESKTOP_HEADER: &str = "#version 330\n";
const ES_HEADER: &str = "#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
";

pub(crate) fn is_es(context: &Context) -> bool {
    context.get_opengl_version().0 == Api::GlEs
}

/// WebGL 2 is OpenGL ES 3.0 with a few things left out.
pub(crate) const IS_WEBGL: bool = cfg!(target_family = "wasm");

/// The stages have no `#version` line.
pub(crate) fn link(context: &Rc<Context>, vertex: &str, fragment: &str) -> Result<Program, ProgramCreationError> {
    let header = if is_es(context) { ES_HEADER } else { DESKTOP_HEADER };
    let source = ProgramCreationInput::SourceCode {
        vertex_shader: &[header, vertex].concat(),
        fragment_shader: &[header, fragment].concat(),
        tessellation_control_shader: None,
        tessellation_evaluation_shader: None,
        geometry_shader: None,
        transform_feedback_varyings: None,
        // Moai blends stored values, with no conversion to linear light.
        outputs_srgb: true,
        // OpenGL ES always takes the size from the shader, and has no switch for it.
        uses_point_size: !is_es(context),
    };
    Program::new(context, source)
}
