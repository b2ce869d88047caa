//! The tiles of one map that are in or near the view. Each cell of a rectangle has an instance, in units of cells.
//!
//! In each frame the grid's tiles are compared with a copy, which costs far less than drawing them. So the many ways
//! to change a grid need not report anything.

use std::ops::Range;
use std::rc::Rc;

use bytemuck::Zeroable;
use glam::{IVec2, Vec2, ivec2};
use moai_sim::scene::deck::{self, Deck};
use moai_sim::scene::grid::{GridSpace, MAX_VISIBLE_CELLS, Run};
use moai_sim::{Id, World};
use rustc_hash::FxHashMap;

use super::decks::single_shape;
use crate::draw_list::{SpriteInstance, SpriteShape, SpriteTables};
use crate::tile_map::{TileSource, Tiling};
use crate::{Graphics, Table};

/// The rectangle reaches this many cells beyond the view, and a sixteenth of the view's size more.
const MARGIN: i32 = 2;

/// What the instances' places depend on, and the deck that their shapes are from.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    space: GridSpace,
    tile_scale: Vec2,
    deck: Id,
}

#[derive(Default)]
pub(super) struct RetainedTiles {
    layout: Option<Layout>,
    first: IVec2,
    end: IVec2,
    /// The grid's value for each cell, row by row.
    tiles: Vec<u32>,
    shapes: TileShapes,
    sprites: Rc<Table<SpriteInstance>>,
}

#[derive(Default)]
struct TileShapes {
    /// For each value in the grid: the deck index that it stands for, and the shape of that.
    by_tile: FxHashMap<u32, (u32, u32)>,
    table: Rc<Table<SpriteShape>>,
    deck_revision: u64,
    /// An item has several quads, so the map cannot be retained.
    has_composite: bool,
}

impl TileShapes {
    fn of(&mut self, world: &World, source: &TileSource, deck: &Deck, tile: u32) -> u32 {
        if let Some(&(_, shape)) = self.by_tile.get(&tile) {
            return shape;
        }
        let (index, shape) = (source.remapped(tile), Rc::make_mut(&mut self.table).push(SpriteShape::zeroed()));
        self.by_tile.insert(tile, (index, shape));
        self.has_composite |= !write_shape(world, deck, index, shape, &mut self.table);
        shape
    }

    /// Follows changes to the deck and the remapper.
    fn refresh(&mut self, world: &World, source: &TileSource, deck: &Deck) {
        let is_deck_changed = std::mem::replace(&mut self.deck_revision, deck.revision()) != deck.revision();
        for (&tile, (index, shape)) in &mut self.by_tile {
            if std::mem::replace(index, source.remapped(tile)) != *index || is_deck_changed {
                self.has_composite |= !write_shape(world, deck, *index, *shape, &mut self.table);
            }
        }
    }
}

/// Returns false if the item has several quads.
fn write_shape(world: &World, deck: &Deck, index: u32, shape: u32, table: &mut Rc<Table<SpriteShape>>) -> bool {
    let single = single_shape(world, deck, if deck::item_number(index) == 0 { 0 } else { index });
    single.map(|(quad, _)| *Rc::make_mut(table).get_mut(shape as usize) = quad).is_some()
}

impl RetainedTiles {
    /// Whether the rectangle holds these cells, and is not far larger.
    fn covers(&self, first: IVec2, end: IVec2) -> bool {
        let is_too_large = (self.end - self.first).cmpgt(2 * (end - first) + 4 * MARGIN).any();
        self.first.cmple(first).all() && end.cmple(self.end).all() && !is_too_large
    }

    /// Places blank instances in a rectangle around these cells.
    fn lay_out(&mut self, world: &World, source: &TileSource, deck: &Deck, mut first: IVec2, mut end: IVec2) {
        let (space, margin) = (source.grid().space(), (end - first) / 16 + MARGIN);
        first = IVec2::select(space.repeats, first - margin, (first - margin).max(IVec2::ZERO));
        end = IVec2::select(space.repeats, end + margin, (end + margin).min(space.size.as_ivec2()));
        (self.first, self.end) = (first, end);
        let blank = self.shapes.of(world, source, deck, 0);
        let cells = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| ivec2(x, y)));
        let mut sprites: Vec<_> =
            cells.map(|cell| SpriteInstance::new(blank, &source.placement(cell), [u8::MAX; 4])).collect();
        self.tiles.clear();
        self.tiles.resize(sprites.len(), 0);
        Rc::make_mut(&mut self.sprites).swap(&mut sprites);
    }

    /// Gives the cells of some rows the shapes that the grid now has there, and returns their slots.
    fn copy_tiles(&mut self, world: &World, source: &TileSource, deck: &Deck, rows: Range<i32>) -> Option<Range<u32>> {
        let (grid, width) = (source.grid(), (self.end.x - self.first.x) as usize);
        let first_slot = (rows.start - self.first.y) as usize * width;
        let mut slot = first_slot;
        for row in rows {
            let mut column = self.first.x;
            // A row of a repeating grid has a part for each repeat.
            while column < self.end.x {
                let cell = grid.space().wrap(ivec2(column, row))?;
                let length = (self.end.x - column).min(grid.space().size.x as i32 - cell.x) as usize;
                let (now, copy) =
                    (&grid.tiles()[grid.space().address(cell)?..][..length], &mut self.tiles[slot..][..length]);
                if now != copy {
                    let sprites = Rc::make_mut(&mut self.sprites);
                    for (offset, &tile) in now.iter().enumerate().filter(|&(offset, &tile)| tile != copy[offset]) {
                        sprites.get_mut(slot + offset).shape = self.shapes.of(world, source, deck, tile);
                    }
                    copy.copy_from_slice(now);
                }
                (slot, column) = (slot + length, column + length as i32);
            }
        }
        Some(first_slot as u32..slot as u32)
    }
}

impl Graphics {
    /// Draws the visible `runs` of a map that is in units of cells. Returns `None` if the map needs another way.
    pub(crate) fn draw_retained_tiles(&mut self, world: &World, tiling: &Tiling, runs: &[Run]) -> Option<()> {
        let (source, item) = (tiling.source(world).filter(|source| !source.has_styles())?, &tiling.item);
        let columns =
            runs.iter().map(|run| run.columns.clone()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        let (first, end) = (ivec2(columns.start, runs.first()?.row), ivec2(columns.end, runs.last()?.row + 1));
        let area = (end - first).as_i64vec2().element_product() as usize;
        let is_within_grid = source.grid().space().repeats.y || end.y <= source.grid().space().size.y as i32;
        // A map that is turned, or seen in perspective, may fill only a small part of the rectangle.
        let is_dense = area <= MAX_VISIBLE_CELLS.min(4 * runs.iter().map(|run| run.columns.len()).sum::<usize>());
        if self.draws_from_scratch || !is_dense || !is_within_grid {
            return None;
        }
        let (deck, key) = (world.get::<Deck>(item.deck)?, (item.prop, self.open_layers.last().copied()));
        let map = self.retained.tiles.entry(key).or_default().touch(self.frame);
        let layout = Some(Layout { space: *source.grid().space(), tile_scale: tiling.tile_scale, deck: item.deck });
        if map.layout != layout || map.shapes.by_tile.len() > map.tiles.len() + 1024 {
            *map = RetainedTiles { layout, ..RetainedTiles::default() };
        }
        if map.shapes.has_composite {
            return None;
        }
        map.shapes.refresh(world, &source, deck);
        if !map.covers(first, end) {
            map.lay_out(world, &source, deck, first, end);
        }
        let run = map.copy_tiles(world, &source, deck, first.y..end.y).filter(|_| !map.shapes.has_composite)?;
        if self.tile_budget.spend(area) {
            let tables = SpriteTables { sprites: Rc::clone(&map.sprites), shapes: Rc::clone(&map.shapes.table) };
            self.painter.retained(&tables, run, &item.model, self.painter.pass().tint * item.color, Vec::new());
        }
        Some(())
    }
}
