//! Draws sprites. The vertex stage reads them from their tables, with the built-in shader and with a game's alike.

use std::cell::{OnceCell, Ref};
use std::rc::Rc;

use glam::Mat4;
use glium::backend::Context;
use glium::index::PrimitiveType::TrianglesList;
use glium::uniforms::UniformValue;
use glium::vertex::EmptyVertexAttributes;
use glium::{DrawParameters, IndexBuffer, Program, ProgramCreationError, Surface};
use moai_render::draw_list::{MAX_BATCH_TEXTURES, QUAD_INDICES, SpriteInstance, SpriteShape, Sprites};
use moai_render::texture::Filter;

use crate::Error;
use crate::link::link;
use crate::pipelines::{Pipelines, Target};
use crate::sampling::Sampling;
use crate::tables::{TableTexture, row_constant};
use crate::textures::Unit;
use crate::uniforms::Values;

/// A longer run takes several calls, so that the indices are few and fit in 16 bits.
const QUADS_PER_CALL: u16 = 16_000;

/// There is a built-in program for 1, 2, 4 and 8 textures.
const TEXTURE_COUNTS: usize = MAX_BATCH_TEXTURES.ilog2() as usize + 1;

const PICTURES: [&str; MAX_BATCH_TEXTURES] =
    ["picture0", "picture1", "picture2", "picture3", "picture4", "picture5", "picture6", "picture7"];

/// Returns the code that defines `moai_read_corner`.
pub(crate) fn reading_code() -> String {
    row_constant::<SpriteInstance>("moai_sprites_per_row")
        + &row_constant::<SpriteShape>("moai_shapes_per_row")
        + &format!("const int moai_most_textures = {MAX_BATCH_TEXTURES};\n")
        + include_str!("shaders/sprite_tables.glsl")
}

/// Adds the uniforms that a [`Sampling`] of one texture needs.
pub(crate) fn add_atlas(values: &mut Values, unit: &Unit) {
    values.add("moai_atlas_size", UniformValue::Vec2(unit.size()));
    values.add("moai_blends_levels", UniformValue::Bool(unit.sampler.mipmaps == Some(Filter::Linear)));
}

type LazyProgram = OnceCell<Result<Program, ProgramCreationError>>;

pub(crate) struct SpritePipeline {
    context: Rc<Context>,
    quad_indices: IndexBuffer<u16>,
    /// The second half is for masks.
    programs: [[[LazyProgram; TEXTURE_COUNTS]; Sampling::COUNT]; 2],
}

impl SpritePipeline {
    /// Links one program at once, so that a GPU which cannot run it fails when the window opens.
    pub(crate) fn new(context: &Rc<Context>) -> Result<Self, Error> {
        let indices: Vec<_> =
            (0..QUADS_PER_CALL).map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner as u16)).collect();
        let quad_indices = IndexBuffer::new(context, TrianglesList, indices.as_flattened())?;
        let pipeline = Self { context: Rc::clone(context), quad_indices, programs: Default::default() };
        pipeline.program(Sampling::Atlas, 1, false)?;
        Ok(pipeline)
    }

    /// `textures` is a power of two.
    fn program(&self, sampling: Sampling, textures: usize, is_mask: bool) -> Result<&Program, Error> {
        let linked =
            self.programs[usize::from(is_mask)][sampling as usize][textures.ilog2() as usize].get_or_init(|| {
                let [vertex, fragment] = sampling.headers(textures);
                let vertex = vertex + &reading_code() + include_str!("shaders/sprites.vert");
                let mask = if is_mask { "#define MOAI_MASK\n" } else { "" };
                link(&self.context, &vertex, &(fragment + mask + include_str!("shaders/sprites.frag")))
            });
        linked.as_ref().map_err(|cause| cause.clone().into())
    }

    /// Returns the built-in program for these textures, and its uniforms. A mask's program drops transparent pixels.
    pub(crate) fn built_in<'a>(&self, units: &'a [Unit], is_mask: bool) -> Result<(&Program, Values<'a>), Error> {
        let (mut values, count) = (Values::default(), units.len().next_power_of_two());
        let mut sizes = [[1.0; 2]; MAX_BATCH_TEXTURES];
        add_atlas(&mut values, &units[0]);
        for (number, unit) in units.iter().cycle().take(count).enumerate() {
            values.add(PICTURES[number], unit.uniform());
            sizes[number] = unit.size().map(|side| if unit.sampler.clamps_to_sprite { side } else { -side });
        }
        values.add("moai_atlas_sizes", UniformValue::Mat4(bytemuck::cast(sizes)));
        let clamping = units.iter().find(|unit| unit.sampler.clamps_to_sprite).unwrap_or(&units[0]);
        Ok((self.program(Sampling::of(clamping.sampler), count, is_mask)?, values))
    }
}

impl Pipelines {
    /// `to_clip` takes the place of the sprites' own matrix.
    pub(crate) fn draw_sprites(
        &self,
        (target, parameters): (&mut Target, &DrawParameters),
        (program, values): (&Program, Values),
        sprites: &Sprites,
        to_clip: Mat4,
    ) -> Result<(), Error> {
        let frame = self.streams.frame();
        let retained: Option<[Ref<TableTexture>; 2]> = match &sprites.tables {
            Some(tables) => Some([
                TableTexture::of(&self.uploader, &tables.sprites)?,
                TableTexture::of(&self.uploader, &tables.shapes)?,
            ]),
            None => None,
        };
        let [instances, shapes] = retained.as_ref().map_or([&frame.sprites, &frame.shapes], |[a, b]| [a, b]);
        let mut values = values;
        values.add("moai_sprites", instances.uniform());
        values.add("moai_shapes", shapes.uniform());
        values.add("moai_to_clip", UniformValue::Mat4(to_clip.to_cols_array_2d()));
        values.add("moai_tint", UniformValue::Vec4(sprites.tint.into()));
        values.add("moai_first", UniformValue::SignedInt(0));
        for first in sprites.run.clone().step_by(QUADS_PER_CALL.into()) {
            let count = (sprites.run.end - first).min(QUADS_PER_CALL.into()) as usize;
            let indices = self.sprites.quad_indices.slice(0..count * QUAD_INDICES.len()).ok_or("too many sprites")?;
            values.set_last(UniformValue::SignedInt(first as i32));
            target.surface.draw(EmptyVertexAttributes { len: 4 * count }, indices, program, &values, parameters)?;
        }
        Ok(())
    }
}
