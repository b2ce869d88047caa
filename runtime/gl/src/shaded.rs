//! Makes the draw calls that use a game's shaders.

use std::ops::Range;
use std::rc::Rc;

use glium::uniforms::UniformValue;
use glium::{DrawParameters, Surface};
use moai_render::Problem;
use moai_render::draw_list::{DrawState, MeshDraw, MeshInstance, ShadedDraw, Vertices};
use moai_render::shader::Shader;
use moai_render::texture::BoundTexture;
use moai_sim::Id;

use crate::columns::Sources;
use crate::inputs::Inputs;
use crate::pipelines::{Pipelines, Target};
use crate::programs::{self, GameProgram};
use crate::sampling::Sampling;
use crate::textures::Unit;
use crate::uniforms::Values;
use crate::{Error, meshes, sprites};

/// A draw, with all that its uniforms are made from.
struct Call<'a> {
    draw: &'a ShadedDraw,
    shader: &'a Shader,
    /// The last is plain white.
    units: &'a [Unit<'a>],
    /// The textures that uniforms are set to.
    textures: &'a [(Id, Unit<'a>)],
    pixels_per_unit: f32,
}

impl<'a> Call<'a> {
    fn values(&self, program: &'a GameProgram, instance: &MeshInstance, problems: &mut Vec<Problem>) -> Values<'a> {
        let sampler = |unit: usize| self.units[unit.min(self.units.len() - 1)].uniform();
        let texture = |id| {
            self.textures.iter().find(|(known, _)| *known == id).map_or(sampler(usize::MAX), |(_, unit)| unit.uniform())
        };
        Values::new((self.shader, program), (self.draw, instance), self.pixels_per_unit, (sampler, texture), problems)
    }
}

impl Pipelines {
    pub(crate) fn draw_shaded(
        &self,
        target: &mut Target,
        (state, mesh_instances): (&DrawState, &[MeshInstance]),
        draw: &ShadedDraw,
        mut parameters: DrawParameters,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Error> {
        let bound = state.texture.iter().flat_map(BoundTexture::units).chain([None]);
        let units = bound.map(|bound| self.unit(bound, problems)).collect::<Result<Vec<_>, _>>()?;
        let set = state.shading.iter().flat_map(|shading| &shading.textures);
        let textures = set
            .map(|(id, bound)| Ok((*id, self.unit(bound.as_ref(), problems)?)))
            .collect::<Result<Vec<_>, Error>>()?;
        let (standard, inputs) = match draw.vertices {
            Vertices::Sprites(_) => (&self.sprite_shader, Inputs::Sprites(Sampling::of(units[0].sampler))),
            Vertices::Shapes(_) => (&self.line_shader, Inputs::AsWritten),
            Vertices::Mesh(..) => (&self.mesh_shader, Inputs::AsWritten),
        };
        let mut candidates = draw.shader.iter().chain([standard]);
        let chosen =
            candidates.find_map(|shader| Some((shader, programs::resident(&self.context, shader, &inputs, problems)?)));
        let Some((shader, program)) = chosen else { return Ok(()) };
        let call =
            Call { draw, shader, units: &units, textures: &textures, pixels_per_unit: target.canvas.pixels_per_unit() };

        match &draw.vertices {
            Vertices::Sprites(sprites) => {
                let mut values = call.values(&program, &draw.instance, problems);
                sprites::add_atlas(&mut values, &units[0]);
                let to_clip = draw.viewport.inverse() * sprites.to_clip;
                self.draw_sprites((target, &parameters), (&program.program, values), sprites, to_clip)
            }
            Vertices::Shapes(run) => {
                let (columns, values) = (&self.streams.columns, call.values(&program, &draw.instance, problems));
                let len = columns.first().ok_or("the GPU refused a frame's vertices")?.len();
                let sources = Sources::new(&program, (len, 1), |place| columns.get(place), &self.streams.defaults)?;
                Ok(target.surface.draw(
                    sources,
                    self.streams.frame().triangles(run)?,
                    &program.program,
                    &values,
                    &parameters,
                )?)
            }
            Vertices::Mesh(mesh, run) => {
                parameters.line_width = Some(mesh.line_width.max(1.0) * call.pixels_per_unit);
                self.draw_meshes((target, &parameters), (&call, program), mesh, (run, mesh_instances), problems)
            }
        }
    }

    /// Draws all the instances in one call, or in one each if the shader cannot be changed to read their table.
    fn draw_meshes(
        &self,
        (target, parameters): (&mut Target, &DrawParameters),
        (call, as_written): (&Call, Rc<GameProgram>),
        mesh: &MeshDraw,
        (run, instances): (&Range<u32>, &[MeshInstance]),
        problems: &mut Vec<Problem>,
    ) -> Result<(), Error> {
        let context = &self.context;
        let Some(vertices) = meshes::Vertices::of(context, &mesh.vertices)? else { return Ok(()) };
        let indices = match mesh.indices.as_ref().map(|upload| meshes::Indices::of(context, upload)) {
            Some(indices) => Some(indices?.ok_or("a mesh is not drawn: the GPU refused its indices")?),
            None => None,
        };
        let indices = meshes::index_source(indices.as_deref(), &vertices, mesh.primitive)?;
        let mut submit = |program: &GameProgram, values: &Values, count: usize| -> Result<(), Error> {
            let sources = Sources::new(
                program,
                (vertices.count, count),
                |place| vertices.column_at(place),
                &self.streams.defaults,
            )?;
            Ok(target.surface.draw(sources, indices.clone(), &program.program, values, parameters)?)
        };

        let instances = &instances[run.start as usize..run.end as usize];
        let inputs = (instances.len() > 1).then(|| Inputs::instances(call.shader, &as_written)).flatten();
        let Some(program) =
            inputs.and_then(|inputs| programs::resident(context, call.shader, &inputs, &mut Vec::new()))
        else {
            return instances
                .iter()
                .try_for_each(|instance| submit(&as_written, &call.values(&as_written, instance, problems), 1));
        };
        let mut values = call.values(&program, &instances[0], problems);
        values.add("moai_mesh_instances", self.streams.frame().mesh_instances.uniform());
        values.add("moai_first", UniformValue::SignedInt(run.start as i32));
        values.add("moai_world_to_view", UniformValue::Mat4(call.draw.world_to_view.transpose().to_cols_array_2d()));
        values.add("moai_world_to_clip", UniformValue::Mat4(call.draw.world_to_clip.transpose().to_cols_array_2d()));
        submit(&program, &values, instances.len())
    }
}
