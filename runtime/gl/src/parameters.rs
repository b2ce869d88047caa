//! A material, in glium's terms.

use glium::draw_parameters::{
    self as gl, BackfaceCullingMode, DepthTest as GlDepthTest, StencilOperation, StencilTest,
};
use glium::{BlendingFunction, Depth, DrawParameters, LinearBlendingFactor};
use moai_render::draw_list::DrawState;
use moai_sim::material::{Blend, Cull, DepthTest, Equation, Factor, Stencil, StencilMode};

use crate::canvas::Canvas;

/// `None` if the material lets nothing through.
pub(crate) fn draw_parameters(state: &DrawState, canvas: &Canvas) -> Option<DrawParameters<'static>> {
    let (material, scissor) = (state.material, canvas.to_pixels(state.scissor));
    let depth_test = if canvas.has_depth() { material.depth_test } else { DepthTest::Disabled };
    let backface_culling = match material.cull {
        Cull::None => BackfaceCullingMode::CullingDisabled,
        Cull::Back => BackfaceCullingMode::CullClockwise,
        Cull::Front => BackfaceCullingMode::CullCounterClockwise,
        Cull::All => return None,
    };
    let test = match depth_test {
        DepthTest::Disabled | DepthTest::Always => GlDepthTest::Overwrite,
        DepthTest::Never => GlDepthTest::Ignore,
        DepthTest::Less => GlDepthTest::IfLess,
        DepthTest::LessOrEqual => GlDepthTest::IfLessOrEqual,
        DepthTest::Equal => GlDepthTest::IfEqual,
        DepthTest::NotEqual => GlDepthTest::IfNotEqual,
        DepthTest::GreaterOrEqual => GlDepthTest::IfMoreOrEqual,
        DepthTest::Greater => GlDepthTest::IfMore,
    };
    let function = blending_function(material.blend);
    (scissor.width > 0 && scissor.height > 0).then(|| DrawParameters {
        blend: glium::Blend { color: function, alpha: function, ..glium::Blend::default() },
        depth: Depth { test, write: material.writes_depth && depth_test != DepthTest::Disabled, ..Depth::default() },
        stencil: stencil_parameters(material.stencil),
        color_mask: [material.stencil.mode != StencilMode::Write; 4].into(),
        backface_culling,
        scissor: Some(scissor),
        dithering: false,
        ..DrawParameters::default()
    })
}

fn stencil_parameters(Stencil { mode, value }: Stencil) -> gl::Stencil {
    let (test, operation) = match mode {
        StencilMode::Off => return gl::Stencil::default(),
        StencilMode::Write => (StencilTest::AlwaysPass, StencilOperation::Replace),
        StencilMode::Inside => (StencilTest::IfEqual { mask: u32::MAX }, StencilOperation::Keep),
        StencilMode::Outside => (StencilTest::IfNotEqual { mask: u32::MAX }, StencilOperation::Keep),
    };
    gl::Stencil {
        test_clockwise: test,
        reference_value_clockwise: value.into(),
        depth_pass_operation_clockwise: operation,
        test_counter_clockwise: test,
        reference_value_counter_clockwise: value.into(),
        depth_pass_operation_counter_clockwise: operation,
        ..gl::Stencil::default()
    }
}

fn blending_function(blend: Blend) -> BlendingFunction {
    let [source, destination] = [blend.source, blend.dest].map(|factor| match factor {
        Factor::Zero => LinearBlendingFactor::Zero,
        Factor::One => LinearBlendingFactor::One,
        Factor::SourceColor => LinearBlendingFactor::SourceColor,
        Factor::OneMinusSourceColor => LinearBlendingFactor::OneMinusSourceColor,
        Factor::SourceAlpha => LinearBlendingFactor::SourceAlpha,
        Factor::OneMinusSourceAlpha => LinearBlendingFactor::OneMinusSourceAlpha,
        Factor::SourceAlphaSaturate => LinearBlendingFactor::SourceAlphaSaturate,
        Factor::DestColor => LinearBlendingFactor::DestinationColor,
        Factor::OneMinusDestColor => LinearBlendingFactor::OneMinusDestinationColor,
        Factor::DestAlpha => LinearBlendingFactor::DestinationAlpha,
        Factor::OneMinusDestAlpha => LinearBlendingFactor::OneMinusDestinationAlpha,
    });
    match blend.equation {
        Equation::Add => BlendingFunction::Addition { source, destination },
        Equation::Subtract => BlendingFunction::Subtraction { source, destination },
        Equation::ReverseSubtract => BlendingFunction::ReverseSubtraction { source, destination },
    }
}
