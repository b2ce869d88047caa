//! Draws the primitives of models.

mod buffers;
mod uniforms;

use std::cell::OnceCell;
use std::rc::Rc;

use glam::Vec4;
use glium::backend::Context;
use glium::{DrawParameters, Program, ProgramCreationError, Surface};
use moai_model::data::Opacity;
use moai_render::Problem;
use moai_render::model::{MAX_LIGHTS, ModelDraw, TEXELS_PER_INSTANCE};

use self::buffers::PrimitiveBuffers;
use crate::Error;
use crate::link::link;
use crate::pipelines::{Pipelines, Target};
use crate::tables::row_constant;

/// The shaders are compiled for each combination of these that is drawn.
const FEATURES: [&str; 5] = ["SKINNED", "MORPHED", "EXTRAS", "MASKED", "DEPTH_ONLY"];

#[derive(Default)]
pub(crate) struct ModelPrograms([OnceCell<Result<Program, ProgramCreationError>>; 1 << FEATURES.len()]);

impl ModelPrograms {
    fn get(&self, context: &Rc<Context>, features: [bool; FEATURES.len()]) -> Result<&Program, Error> {
        let number = features.iter().fold(0, |number, &has| 2 * number + usize::from(has));
        let linked = self.0[number].get_or_init(|| {
            let mut header = row_constant::<Vec4>("texels_per_row")
                + &format!("const int texels_per_instance = {TEXELS_PER_INSTANCE}, max_lights = {MAX_LIGHTS};\n");
            header.extend(FEATURES.iter().zip(features).filter(|it| it.1).map(|(name, _)| format!("#define {name}\n")));
            let fragment = [include_str!("../shaders/model_lights.glsl"), include_str!("../shaders/model.frag")];
            link(context, &[&header, include_str!("../shaders/model.vert")].concat(), &(header + &fragment.concat()))
        });
        linked.as_ref().map_err(|cause| cause.clone().into())
    }
}

impl Pipelines {
    pub(crate) fn draw_model(
        &self,
        (target, parameters): (&mut Target, &DrawParameters),
        draw: &ModelDraw,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Error> {
        let Some(buffers) = PrimitiveBuffers::of(&self.uploader, &draw.primitive)? else { return Ok(()) };
        let (is_masked, is_depth_only) = (matches!(draw.material.opacity, Opacity::Mask(_)), draw.lighting.is_none());
        let features =
            [draw.is_skinned, buffers.displacements.is_some(), buffers.has_extras(), is_masked, is_depth_only];
        let program = self.models.get(&self.context, features)?;

        let shadow = draw.lighting.as_ref().and_then(|lighting| lighting.shadow.as_ref());
        let textures = draw.textures.iter().map(Option::as_ref).chain([shadow.map(|shadow| &shadow.map)]);
        let units = textures.map(|bound| self.unit(bound, problems)).collect::<Result<Vec<_>, _>>()?;
        let values = uniforms::values(draw, &buffers, &self.streams.frame().model_texels, &units);
        let indices = buffers.levels.get(draw.level).ok_or("a model lacks a level of detail")?;
        Ok(target.surface.draw(buffers.sources(draw), indices, program, &values, parameters)?)
    }
}
