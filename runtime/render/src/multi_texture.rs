use moai_sim::{Id, Part};

/// What OpenGL 3.3 promises a fragment shader.
pub const TEXTURE_UNITS: usize = 16;

/// A texture for each of a shader's units, which the object retains. The object also has a `Texture` with no
/// pixels, so that it can go wherever one can.
#[derive(Debug, Default)]
pub struct MultiTexture(pub Vec<Option<Id>>);

impl Part for MultiTexture {}
