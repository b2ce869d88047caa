//! The tiles of all of a map's tile sets, and the deck that shows them.

use std::rc::Rc;

use glam::{Vec2, vec2};
use moai_sim::World;
use moai_sim::geometry::{Bounds, Quad, Rect};
use moai_sim::scene::deck::{Shape, Sprite};

/// Tiled keeps its flags in the top four bits, where a deck's index has flags of its own. So they are moved down.
pub const FLAG_SHIFT: u32 = 4;
pub const FLIP_X: u32 = 1 << 27;
pub const FLIP_Y: u32 = 1 << 26;
/// In a hexagonal map it turns by 60 degrees.
pub const FLIP_DIAGONAL: u32 = 1 << 25;
const TURN_120: u32 = 1 << 24;
pub const ID_MASK: u32 = TURN_120 - 1;

/// Converts a tile's number with Tiled's flags to a deck's index.
#[inline]
pub(super) fn to_index(gid: u32) -> u32 {
    const FLAGS: u32 = 0xf << 28;
    let id = (gid & !FLAGS).min(ID_MASK);
    if id == 0 { 0 } else { id | (gid & FLAGS) >> FLAG_SHIFT }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// Its picture among the map's. `None` if there is no such tile.
    pub picture: Option<usize>,
    pub uvs: Rect,
    /// In pixels of its picture.
    pub size: Vec2,
    /// The box that it takes in a tile layer, and its size within that.
    pub box_size: Vec2,
    pub drawn_size: Vec2,
    pub offset: Vec2,
    /// The point of it that is at an object's location, as a fraction of its size.
    pub alignment: Vec2,
}

impl Tile {
    /// Converts a point that is relative to the tile's centre, as the flags of an index say.
    pub fn flipped(index: u32, is_hexagonal: bool, point: Vec2) -> Vec2 {
        let sign = |flag| if index & flag == 0 { 1.0 } else { -1.0 };
        let (flip, is_diagonal) = (vec2(sign(FLIP_X), sign(FLIP_Y)), index & FLIP_DIAGONAL != 0);
        match u8::from(is_diagonal) + 2 * u8::from(index & TURN_120 != 0) {
            sixths @ 1.. if is_hexagonal => {
                Vec2::from_angle(f32::from(sixths) * 60f32.to_radians()).rotate(point * flip)
            }
            _ if is_diagonal => vec2(point.y, point.x) * flip,
            _ => point * flip,
        }
    }

    /// Converts a point, as a fraction of the tile's size, to pixels from the lower left of its cell's box.
    pub fn in_cell(&self, index: u32, is_hexagonal: bool, point: Vec2) -> Vec2 {
        let is_swapped = index & FLIP_DIAGONAL != 0 && !is_hexagonal;
        let size = if is_swapped { vec2(self.box_size.y, self.box_size.x) } else { self.box_size };
        self.offset + vec2(0.5, -0.5) * size + Self::flipped(index, is_hexagonal, (point - 0.5) * self.drawn_size)
    }
}

/// A tile that shows others in turn.
pub(super) struct Animation {
    pub tile: u32,
    /// Each tile, with the millisecond at which it ends.
    pub frames: Vec<(u32, u64)>,
}

#[derive(Default)]
pub(super) struct Tiles {
    /// By their numbers in the map.
    pub all: Vec<Tile>,
    /// In the order of their tiles.
    pub animations: Vec<Animation>,
}

impl Tiles {
    #[inline]
    pub fn get(&self, index: u32) -> Option<&Tile> {
        self.all.get((index & ID_MASK) as usize).filter(|tile| tile.picture.is_some())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Placement {
    /// In a grid's cell of this size, for a prop with this scale.
    Cell { size: Vec2, scale: Vec2, is_hexagonal: bool },
    /// In pixels, around the point that its tile set aligns objects by.
    Object,
}

/// A deck whose indices are a map's tile numbers, with their flags.
pub struct TileDeck {
    tiles: Rc<Tiles>,
    placement: Placement,
    /// The tile that each animation shows now.
    shown: Vec<u32>,
    bounds: Bounds,
}

impl TileDeck {
    pub(super) fn new(tiles: &Rc<Tiles>, placement: Placement) -> Self {
        let mut this = Self { tiles: Rc::clone(tiles), placement, shown: Vec::new(), bounds: Bounds::EMPTY };
        if let Placement::Cell { is_hexagonal, .. } = placement {
            let turns = [0, FLIP_DIAGONAL, if is_hexagonal { TURN_120 } else { 0 }];
            let in_layers = tiles.all.iter().filter(|tile| tile.picture == Some(0));
            let quads = in_layers.flat_map(|tile| turns.map(|flags| this.corners(tile, flags).into()));
            this.bounds = quads.fold(Bounds::EMPTY, Bounds::union);
        }
        this.shown = this.frames_at(0.0).unwrap_or_default();
        this
    }

    /// Returns what the animations show at a time, unless they show that already.
    pub fn frames_at(&self, seconds: f64) -> Option<Vec<u32>> {
        let frames = self.tiles.animations.iter().map(|Animation { tile, frames }| {
            let time = ((seconds * 1000.0) as u64).checked_rem(frames.last().map_or(0, |last| last.1)).unwrap_or(0);
            frames.get(frames.partition_point(|frame| frame.1 <= time)).map_or(*tile, |frame| frame.0)
        });
        (!frames.clone().eq(self.shown.iter().copied())).then(|| frames.collect())
    }

    pub fn show(&mut self, frames: Vec<u32>) {
        self.shown = frames;
    }

    fn corners(&self, tile: &Tile, index: u32) -> Quad {
        Quad::from_rect(Rect::new(0.0, 0.0, 1.0, 1.0)).map(|corner| match self.placement {
            Placement::Cell { size, scale, is_hexagonal } => {
                (tile.in_cell(index, is_hexagonal, corner) / size + vec2(-0.5, 0.5)) * scale
            }
            Placement::Object => {
                tile.offset + (Tile::flipped(index, false, corner - 0.5) + 0.5 - tile.alignment) * tile.size
            }
        })
    }
}

impl Shape for TileDeck {
    fn sprites(&self, _: &World, index: u32, sprite: &mut dyn FnMut(Sprite)) {
        let animation = self.tiles.animations.binary_search_by_key(&(index & ID_MASK), |animation| animation.tile);
        if let Some(tile) = self.tiles.get(animation.map_or(index, |position| self.shown[position])) {
            sprite(Sprite { corners: self.corners(tile, index), uvs: tile.uvs.into() });
        }
    }

    fn total_bounds(&self, _: &World) -> Bounds {
        self.bounds
    }
}
