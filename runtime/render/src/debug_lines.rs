//! Outlines that show where things are.

use glam::{Affine3A, Vec2, Vec4};
use moai_sim::geometry::{Bounds, Rect};
use moai_sim::scene::Layer;
use moai_sim::scene::partition::Found;
use moai_sim::{Id, Part, World};
use rustc_hash::FxHashSet;

use crate::{Graphics, Ink, Sketch};

/// A kind of outline that can be turned on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugStyle {
    PartitionCells,
    PartitionPaddedCells,
    PropModelBounds,
    PropWorldBounds,
    TextBox,
    TextBoxBaselines,
    TextBoxLayout,
}

const STYLE_COUNT: usize = DebugStyle::TextBoxLayout as usize + 1;

pub struct DebugLines {
    inks: [Ink; STYLE_COUNT],
    shown: [bool; STYLE_COUNT],
}

impl Default for DebugLines {
    fn default() -> Self {
        Self { inks: [Ink { color: Vec4::ONE, width: 1.0 }; STYLE_COUNT], shown: [false; STYLE_COUNT] }
    }
}

impl DebugLines {
    pub fn set_ink(&mut self, style: DebugStyle, ink: Ink) {
        self.inks[style as usize] = ink;
    }

    pub(crate) fn is_any_shown(&self) -> bool {
        self.shown.contains(&true)
    }

    pub fn show(&mut self, style: DebugStyle, shown: bool) {
        self.shown[style as usize] = shown;
    }
}

/// Draws a prop's outlines in place of its bounds and cells. It is a part of the prop.
#[derive(Clone, Copy)]
pub struct DebugDrawer(pub fn(&World, &mut Graphics, Id));

impl Part for DebugDrawer {}

/// Draws behind a layer's props while the layer shows debug lines. It is a part of the layer.
#[derive(Clone, Copy)]
pub struct DebugBackdrop(pub fn(&World, &mut Graphics, Id));

impl Part for DebugBackdrop {}

impl Graphics {
    /// Returns a sketch for outlines of one style, or `None` if that style is hidden.
    pub fn debug_sketch(&mut self, style: DebugStyle, model: &Affine3A) -> Option<Sketch<'_>> {
        let DebugLines { inks, shown } = &self.debug_lines;
        shown[style as usize].then(|| self.painter.sketch(model, inks[style as usize]))
    }

    pub(crate) fn draw_debug_backdrop(&mut self, world: &World, layer: Id) {
        if let Some(&DebugBackdrop(draw)) = world.get(layer).filter(|_| shows_debug_lines(world, layer)) {
            self.painter.set_state(self.painter.plain_state(None));
            draw(world, self, layer);
        }
    }

    pub(crate) fn draw_debug_lines(&mut self, world: &World, layer: Id, props: &[Found]) {
        if !self.debug_lines.is_any_shown() || !shows_debug_lines(world, layer) {
            return;
        }
        self.painter.set_state(self.painter.plain_state(None));
        // A map that is sorted by tile is in the list many times.
        let mut outlined = FxHashSet::default();
        for &Found { prop, .. } in props.iter().filter(|found| outlined.insert(found.prop)) {
            match world.get(prop) {
                Some(&DebugDrawer(draw)) => draw(world, self, prop),
                None => _ = self.outline_prop(world, prop),
            }
        }
    }

    fn outline_prop(&mut self, world: &World, id: Id) -> Option<()> {
        let (prop, bounds) = (world.props.get(id)?, world.world_bounds(id).filter(Bounds::is_finite)?);
        if let Some(mut sketch) = self.debug_sketch(DebugStyle::PropModelBounds, &world.transforms[id].world) {
            sketch.bounds(&prop.bounds());
        }
        if let Some(mut sketch) = self.debug_sketch(DebugStyle::PropWorldBounds, &Affine3A::IDENTITY) {
            sketch.bounds(&bounds);
        }

        let (rect, sizes) = (bounds.rect(), world.partitions[prop.partition()?].cell_sizes());
        let size = sizes.iter().copied().filter(|&size| size >= rect.size().max_element()).reduce(f32::min)?;
        let corner = (rect.center() / size).floor() * size;
        for (style, padding) in [(DebugStyle::PartitionCells, 0.0), (DebugStyle::PartitionPaddedCells, 0.5 * size)] {
            if let Some(mut sketch) = self.debug_sketch(style, &Affine3A::IDENTITY) {
                sketch.rect(Rect { min: corner - padding, max: corner + Vec2::splat(size + padding) });
            }
        }
        Some(())
    }
}

fn shows_debug_lines(world: &World, layer: Id) -> bool {
    world.get::<Layer>(layer).is_some_and(|layer| layer.shows_debug_lines)
}
