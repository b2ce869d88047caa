//! Draws the meshes of models.
//!
//! A layer draws all its models together, so that their order in the layer costs no draw calls: the opaque parts when
//! it reaches the first mesh, and the translucent parts after all its props.

mod draw;
mod lighting;
mod pieces;
mod shadow;

use std::rc::Rc;

use glam::Mat4;
use moai_model::Model;
use moai_model::data::{MAP_COUNT, Material};
use moai_model::scene::MeshView;
use moai_sim::scene::View;
use moai_sim::{Id, Part, World};

pub(crate) use self::draw::{Models, finish_layer};
pub use self::lighting::{Lighting, MAX_LIGHTS, Shadow};
pub use self::pieces::TEXELS_PER_INSTANCE;
use crate::resident::Resident;
use crate::texture::BoundTexture;
use crate::{Content, Texture, Upload};

/// What a backend makes a primitive's buffers from.
pub struct PrimitiveSource {
    pub model: Rc<Model>,
    pub primitive: usize,
}

/// Instances of one level of one primitive.
#[derive(Clone, Debug)]
pub struct ModelDraw {
    pub primitive: Rc<Upload<PrimitiveSource>>,
    pub level: usize,
    /// Where the instances begin in [`DrawList::model_texels`](crate::DrawList::model_texels).
    pub first_texel: usize,
    pub count: usize,
    pub is_skinned: bool,
    /// The front of each triangle is the side from which its corners go clockwise.
    pub is_mirrored: bool,
    pub material: Material,
    pub textures: [Option<BoundTexture>; MAP_COUNT],
    pub is_color_premultiplied: bool,
    /// Into the clip space of the whole target.
    pub world_to_clip: Mat4,
    /// `None` draws only the depth, into a shadow map.
    pub lighting: Option<Rc<Lighting>>,
}

/// What an [`Asset`](moai_model::scene::Asset) keeps on the GPU. It is a part of the same object.
pub struct ModelGraphics {
    primitives: Vec<Resident<PrimitiveSource>>,
    /// One for each of the model's pictures.
    textures: Vec<Texture>,
}

impl Part for ModelGraphics {}

impl ModelGraphics {
    pub fn new(model: &Model, textures: Vec<Texture>) -> Self {
        Self { primitives: model.primitives.iter().map(|_| Resident::default()).collect(), textures }
    }

    /// Call it when the model's levels have changed.
    pub fn evict_primitives(&self) {
        self.primitives.iter().for_each(|primitive| _ = primitive.evict());
    }

    pub(crate) fn evict(&mut self) {
        self.evict_primitives();
        self.textures.iter_mut().for_each(|texture| _ = texture.evict());
    }

    pub fn texture_bytes(&self) -> u64 {
        self.textures.iter().map(Texture::bytes_on_gpu).sum()
    }
}

impl Content {
    /// For the prop of a [`MeshNode`](moai_model::scene::MeshNode).
    pub const MODEL_MESH: Self = Self(|host, _| draw::draw_opaque(host));
}

/// Returns the coarsest level at which any primitive of a mesh's prop is drawn in a view, and the prop's coverage.
pub fn level_of(world: &World, id: Id, view: &View) -> Option<(usize, f32)> {
    let (mesh, coverage) = (MeshView::of(world, id)?, coverage_of(world, id, view));
    let levels = mesh.model.primitives_of(mesh.mesh).iter().map(|primitive| primitive.level_at(coverage));
    Some((levels.max().unwrap_or(0), coverage))
}

fn coverage_of(world: &World, id: Id, view: &View) -> f32 {
    crate::mesh::coverage(world.props[id].bounds(), view, &world.transforms[id].world)
}
