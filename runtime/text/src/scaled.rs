//! Glyphs at the resolution at which they are seen, and their outlines.
//!
//! A layout's measures never depend on the window, so that a game runs the same everywhere. Only the pictures do. They
//! are kept in one cache of the renderer's, which scripts cannot see, and which is emptied when it is full.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, Vec2, Vec4, Vec4Swizzles};
use moai_assets::Image;
use moai_assets::image::Format;
use moai_render::{Graphics, Texture};
use moai_sim::World;
use rustc_hash::FxHashMap;

use crate::atlas::{Atlas, smooth_texture};
use crate::batch::first_batch_length;
use crate::face::{Rendering, Scaler};
use crate::glyph::RasterGlyph;
use crate::layout::{Layout, Placed, Run};
use crate::{Glyph, Place};

/// 64 MiB of pixels.
const MAX_PAGES: usize = 16;
/// If what is on the screen does not fit, emptying the cache in every frame would only stall the game.
const FRAMES_BETWEEN_FUTILE_EVICTIONS: u64 = 30;
/// Magnified glyphs are drawn at up to this many pixels, and scaled beyond.
const MAX_MAGNIFIED_SIZE: f32 = 256.0;
/// A zoom draws the glyphs again this many times as it doubles. The steps include 1.25, 1.5, 1.75, 2.5 and 3.
const STEPS_PER_OCTAVE: f32 = 8.0;

/// A glyph's address, and the bits of a density and of a border.
type Key = (*const Glyph, u32, u32);

pub(crate) struct ScaledGlyphs {
    pub(crate) pages: Vec<(Atlas, Texture)>,
    /// Each entry holds the original glyph too, so that its address is not used again.
    glyphs: FxHashMap<Key, (Rc<Glyph>, Rc<Glyph>)>,
    is_full: bool,
    /// No two caches have the same.
    generation: u64,
    /// The first frame in which it may be emptied.
    evictable_from: u64,
    /// The frame in which it was last emptied.
    emptied_in: Option<u64>,
}

impl Default for ScaledGlyphs {
    fn default() -> Self {
        static GENERATIONS: AtomicU64 = AtomicU64::new(0);
        let generation = GENERATIONS.fetch_add(1, Ordering::Relaxed);
        Self {
            pages: Vec::new(),
            glyphs: FxHashMap::default(),
            is_full: false,
            generation,
            evictable_from: 0,
            emptied_in: None,
        }
    }
}

impl ScaledGlyphs {
    /// Returns `None` if the cache is full.
    fn glyph(&mut self, scaler: &Scaler, original: &Rc<Glyph>, rendering: Rendering) -> Option<Rc<Glyph>> {
        let key = (Rc::as_ptr(original), rendering.density.to_bits(), rendering.border.to_bits());
        if let Some((_, known)) = self.glyphs.get(&key) {
            return Some(Rc::clone(known));
        }
        if self.is_full {
            return None;
        }
        let RasterGlyph { mut glyph, picture } = scaler.draw(original.index, rendering);
        if let Some(picture) = picture {
            let place = self.insert(&picture);
            self.is_full = place.is_none();
            (glyph.place, glyph.scaled_size) = (Some(place?), Some(picture.size()));
        }
        let glyph = Rc::new(glyph);
        self.glyphs.insert(key, (Rc::clone(original), Rc::clone(&glyph)));
        Some(glyph)
    }

    /// Only the last page is filled.
    fn insert(&mut self, picture: &Image) -> Option<Place> {
        let corner = self.pages.last_mut().and_then(|(atlas, _)| atlas.allocate(picture.size())).or_else(|| {
            let mut atlas = Atlas::new(Format::A8).filter(|_| self.pages.len() < MAX_PAGES)?;
            let corner = atlas.allocate(picture.size())?;
            self.pages.push((atlas, smooth_texture()));
            Some(corner)
        })?;
        let (atlas, texture) = self.pages.last_mut()?;
        atlas.paint(texture, picture, corner, true);
        Some(Place { page: self.pages.len() - 1, corner })
    }
}

/// Rounds to one of the steps. It is NaN or 0 for a scale that is not a positive number.
fn quantize(scale: f32) -> f32 {
    // This keeps the exponent alone.
    let step = f32::from_bits(scale.to_bits() & f32::INFINITY.to_bits()) / STEPS_PER_OCTAVE;
    (scale / step).round() * step
}

/// Returns about how many pixels of the target a unit of a layout covers, near a point of that layout.
#[inline]
pub(crate) fn magnification(graphics: &Graphics, model: &Affine3A, point: Vec2) -> f32 {
    let to_window = &graphics.painter.pass().view.world_to_window;
    let [x, y] = [model.x_axis, model.y_axis].map(|axis| (*to_window * axis.extend(0.0)).xy().length_squared());
    let depth = to_window.row(3).dot(Vec4::from((model.transform_point3(point.extend(0.0)), 1.0)));
    Some(quantize(x.max(y).sqrt() / depth * graphics.pixels_per_unit())).filter(|scale| *scale > 0.0).unwrap_or(1.0)
}

/// A linear filter shrinks a picture well down to half its size, and games have drawn their glyphs large to use that.
fn density(run: &Run, magnification: f32) -> f32 {
    let wanted = quantize(magnification * run.scale.abs());
    match wanted {
        ..0.5 => wanted.max(1.0 / 16.0),
        1.0.. => wanted.min((MAX_MAGNIFIED_SIZE / run.set.size).max(1.0)),
        _ => 1.0,
    }
}

/// A layout's glyphs with other pictures. The lists are empty if the layout's own will do.
#[derive(Default)]
pub(crate) struct ScaledLayout {
    pub(crate) fills: Vec<Placed>,
    /// Empty if no style has an outline.
    pub(crate) outlines: Vec<Placed>,
    /// Of the fills, or else of the layout's own glyphs.
    pub(crate) first_batch_length: usize,
    /// How many times it has changed.
    pub(crate) revision: u64,
    /// Some glyphs have no picture at all.
    pub(crate) has_uncached_glyphs: bool,
    /// Some glyphs found no room in the cache.
    is_incomplete: bool,
    /// The layout's revision and the magnification that it was made for, and the cache's generation if it uses that.
    made_for: Option<(u64, f32)>,
    generation: Option<u64>,
}

impl ScaledLayout {
    #[inline]
    pub(crate) fn update(
        &mut self,
        world: &World,
        graphics: &mut Graphics,
        layout: &Layout,
        magnification: f32,
        snaps: bool,
    ) {
        let (frame, wanted) = (graphics.frame, Some((layout.revision, magnification)));
        let is_current = self.generation.is_none_or(|generation| {
            let cache = graphics.text_cache::<ScaledGlyphs>();
            cache.generation == generation && !(self.is_incomplete && frame >= cache.evictable_from)
        });
        if std::mem::replace(&mut self.made_for, wanted) == wanted && is_current {
            return;
        }
        (self.revision, self.generation, self.has_uncached_glyphs) = (self.revision + 1, None, false);
        self.fills.clear();
        self.outlines.clear();
        let differs = |run: &Run| run.typeface.outline_width > 0.0 || density(run, magnification) != 1.0;
        if layout.has_uncached_glyphs || layout.is_shaped || layout.runs.iter().any(differs) {
            let cache = graphics.text_cache::<ScaledGlyphs>();
            self.build(world, cache, layout, magnification, snaps);
            if self.is_incomplete && frame >= cache.evictable_from {
                *cache = ScaledGlyphs { evictable_from: frame + 1, emptied_in: Some(frame), ..ScaledGlyphs::default() };
                self.build(world, cache, layout, magnification, snaps);
            }
            if self.is_incomplete && cache.emptied_in == Some(frame) {
                cache.evictable_from = frame + FRAMES_BETWEEN_FUTILE_EVICTIONS;
            }
        }
        self.first_batch_length = first_batch_length(if self.fills.is_empty() { &layout.glyphs } else { &self.fills });
    }

    fn build(&mut self, world: &World, cache: &mut ScaledGlyphs, layout: &Layout, magnification: f32, snaps: bool) {
        (self.generation, self.is_incomplete) = (Some(cache.generation), false);
        self.fills.clone_from(&layout.glyphs);
        self.outlines.clear();
        let has_outlines = layout.runs.iter().any(|run| run.typeface.outline_width > 0.0);
        for glyphs in self.fills.chunk_by_mut(|a, b| a.run == b.run) {
            let run = layout.run_of(&glyphs[0]);
            let Some(scaler) = run.set.scaler(world, run.font) else {
                self.outlines.extend(glyphs.iter().filter(|_| has_outlines).cloned());
                continue;
            };
            let density = density(run, magnification);
            for placed in glyphs {
                if snaps && magnification >= 1.0 && (layout.is_shaped || density != 1.0) {
                    placed.pen = (placed.pen * magnification).round() / magnification;
                }
                let mut scaled = |border: f32| {
                    let differs = density != 1.0 || border > 0.0 || placed.glyph.is_left_out;
                    let rendering = Rendering { density, border, ..Rendering::PLAIN };
                    let glyph = differs.then(|| cache.glyph(scaler, &placed.glyph, rendering));
                    self.is_incomplete |= matches!(glyph, Some(None));
                    glyph.flatten().filter(|glyph| !glyph.is_left_out).unwrap_or_else(|| Rc::clone(&placed.glyph))
                };
                let outline = has_outlines
                    .then(|| scaled(if placed.glyph.is_colored { 0.0 } else { run.typeface.outline_width }));
                placed.glyph = scaled(0.0);
                self.outlines.extend(outline.map(|glyph| Placed { glyph, ..*placed }));
            }
        }
        self.has_uncached_glyphs = self.fills.iter().any(|placed| placed.glyph.is_left_out);
    }
}
