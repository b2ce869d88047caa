use std::any::Any;
use std::rc::Rc;

use glam::{Affine3A, UVec2, Vec4};
use moai_sim::scene::View;
use moai_sim::scene::partition::Found;
use moai_sim::{Id, World};
use rustc_hash::FxHashSet;

use crate::mesh::{IndexBuffer, VertexBuffer};
use crate::model::{ModelGraphics, Models};
use crate::plain_props::ItemCache;
use crate::retained::Retained;
use crate::shader::{Preset, Shader, Shading};
use crate::texture::BoundTexture;
use crate::tile_budget::TileBudget;
use crate::{DebugLines, MultiTexture, Painter, Texture};

/// What the renderer keeps between frames.
#[derive(Default)]
pub struct Graphics {
    pub painter: Painter,
    pub debug_lines: DebugLines,
    /// The size of the area that the game draws on, in window units.
    pub canvas: UVec2,
    /// The size of the canvas in pixels, if it does not have one for each window unit.
    pub resolution: Option<UVec2>,
    /// Shown in place of a texture that has no pixels.
    pub default_texture: Option<Id>,
    /// Frames finished so far.
    pub frame: u64,
    pub last_draw_calls: usize,
    /// Nothing is retained from frame to frame. Tests compare the two ways.
    pub draws_from_scratch: bool,
    pub(crate) items: ItemCache,
    pub(crate) retained: Retained,
    pub(crate) models: Models,
    pub(crate) tile_budget: TileBudget,
    font_shading: Option<Rc<Shading>>,
    text_cache: Option<Box<dyn Any>>,
    /// The layers being drawn, outermost first.
    pub(crate) open_layers: Vec<Id>,
    /// The view of the last layer drawn, in this frame or an earlier one.
    pub(crate) last_view: Option<View>,
    /// Kept for its capacity.
    pub(crate) found: Vec<Found>,
    pub(crate) complaints_made: FxHashSet<String>,
}

impl Graphics {
    pub fn begin_frame(&mut self) {
        self.painter.restart(self.canvas);
        self.items.clear();
        self.retained.drop_unused(self.frame);
        self.models.begin_frame();
        self.tile_budget = TileBudget::default();
        self.open_layers.clear();
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.last_draw_calls = self.painter.list().draw_calls();
    }

    /// Frees the GPU resources of all the world's objects.
    pub fn release_gpu(&mut self, world: &mut World) {
        (self.painter, self.items, self.retained, self.font_shading, self.text_cache) = Default::default();
        self.models = Models::default();
        for id in world.ids().collect::<Vec<_>>() {
            if let Some(texture) = world.get_mut::<Texture>(id) {
                texture.evict();
            }
            if let Some(shader) = world.get_mut::<Shader>(id) {
                shader.evict();
            }
            if let Some(model) = world.get_mut::<ModelGraphics>(id) {
                model.evict();
            }
            if let Some(vertices) = world.get::<VertexBuffer>(id) {
                vertices.resident.evict();
            }
            if let Some(indices) = world.get::<IndexBuffer>(id) {
                indices.resident.evict();
            }
        }
    }

    /// Returns what the text crate keeps between frames, which is dropped with the other GPU resources.
    pub fn text_cache<T: Any + Default>(&mut self) -> &mut T {
        self.text_cache.get_or_insert_with(|| Box::new(T::default())).downcast_mut().expect("it has one type")
    }

    /// Returns how many of the current target's pixels a window unit has.
    #[inline]
    pub fn pixels_per_unit(&self) -> f32 {
        let resolution = self.resolution.filter(|_| self.painter.is_on_canvas);
        resolution.map_or(1.0, |pixels| pixels.y as f32 / self.canvas.y.max(1) as f32)
    }

    /// Returns the font shader, which takes only alpha from the texture.
    pub fn font_shading(&mut self) -> Rc<Shading> {
        let make = || Rc::new(Shading::new(&Preset::Font.into(), &Affine3A::IDENTITY, Vec4::ONE));
        Rc::clone(self.font_shading.get_or_insert_with(make))
    }

    /// Like [`bind`](Self::bind), but a picture that is opaque and grey gives its grey as coverage.
    pub fn bind_font_page(&self, world: &World, texture: Id) -> Option<BoundTexture> {
        let coverage = world.get::<Texture>(texture).and_then(|texture| texture.bind_coverage(self.frame));
        coverage.or_else(|| self.bind(world, Some(texture)))
    }

    /// Makes a texture ready to be drawn with in this frame.
    pub fn bind(&self, world: &World, texture: Option<Id>) -> Option<BoundTexture> {
        let id = texture?;
        let bind = |id| Texture::bind(world, id, self.frame);
        let or_default = |bound: Option<_>| bound.or_else(|| bind(self.default_texture?));
        or_default(bind(id).or_else(|| {
            let MultiTexture(members) = world.get(id)?;
            let units: Rc<[_]> = members.iter().map(|&member| or_default(bind(member?))).collect();
            let first = units.iter().flatten().next()?.clone();
            Some(BoundTexture { units: Some(units), ..first })
        }))
    }
}
