//! The ways in which a program can sample a sprite's texture. A program is compiled once for each way that it is used.

use moai_render::texture::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// Ordinary texture sampling.
    Plain,
    /// From the sprite's own texels alone.
    Atlas,
    /// The same, in each mip level.
    MipmappedAtlas,
}

impl Sampling {
    pub(crate) const COUNT: usize = 3;

    pub(crate) fn of(sampler: Sampler) -> Self {
        match sampler {
            Sampler { clamps_to_sprite: false, .. } => Self::Plain,
            Sampler { mipmaps: None, .. } => Self::Atlas,
            _ => Self::MipmappedAtlas,
        }
    }

    /// Returns what the vertex stage and the fragment stage begin with, for sprites that have this many textures.
    pub(crate) fn headers(self, textures: usize) -> [String; 2] {
        let stages = [("out", include_str!("shaders/atlas.vert")), ("in", include_str!("shaders/atlas.frag"))];
        stages.map(|(varying, stage)| {
            let common = format!("#define MOAI_TEXTURES {textures}\n#define MOAI_VARYING {varying}\n");
            let mipmaps = match self {
                Self::Plain => return common,
                Self::Atlas => "",
                Self::MipmappedAtlas => "#define MOAI_MIPMAPS\n",
            };
            [&common, "#define MOAI_ATLAS\n", mipmaps, include_str!("shaders/atlas.glsl"), stage].concat()
        })
    }
}
