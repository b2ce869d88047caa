//! Grids, the props that show them, and the decks that are laid out as grids.

mod brushes;
mod map;
mod space;
mod styles;
mod tile_deck;
mod visible;

use glam::IVec2;

pub use brushes::{Brush, Brushes};
pub use map::TileMap;
pub use space::{CellShape, GridSpace};
pub use styles::{TileStyle, TileStyles};
pub use tile_deck::Tiles;
pub use visible::{MAX_VISIBLE_CELLS, Run, Visible};

use crate::{Id, Part, World};

/// A deck index for each cell of a space.
#[derive(Debug, Default)]
pub struct Grid {
    space: GridSpace,
    tiles: Vec<u32>,
}

impl Part for Grid {}

impl Grid {
    pub fn space(&self) -> &GridSpace {
        &self.space
    }

    /// Returns the tiles, row by row.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    pub fn tiles_mut(&mut self) -> &mut [u32] {
        &mut self.tiles
    }

    /// Gives a new grid its layout and its tiles. Any that are missing are empty.
    pub fn replace(&mut self, space: GridSpace, mut tiles: Vec<u32>) {
        tiles.resize(space.cell_count(), 0);
        *self = Self { space, tiles };
    }

    /// Four bytes for each tile, the lowest first.
    pub fn tile_bytes(&self) -> Vec<u8> {
        self.tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect()
    }

    /// Sets as many tiles as there are bytes for.
    pub fn set_tile_bytes(&mut self, bytes: &[u8]) {
        self.tiles.iter_mut().zip(bytes.as_chunks().0).for_each(|(tile, &bytes)| *tile = u32::from_le_bytes(bytes));
    }

    /// Returns a cell's tile, or 0 outside the grid.
    pub fn tile(&self, cell: IVec2) -> u32 {
        self.space.address(cell).map_or(0, |address| self.tiles[address])
    }

    /// Does nothing outside the grid.
    pub fn change_tile(&mut self, cell: IVec2, change: impl FnOnce(u32) -> u32) {
        if let Some(address) = self.space.address(cell) {
            self.tiles[address] = change(self.tiles[address]);
        }
    }
}

/// Grids and tile decks have their space inside them. Change it with [`World::set_grid_space`].
impl Part for GridSpace {
    fn get(world: &World, id: Id) -> Option<&Self> {
        let of_grid = world.get::<Grid>(id).map(Grid::space);
        of_grid.or_else(|| world.get::<Tiles>(id).map(|deck| &deck.space)).or_else(|| world.loose.get(id))
    }
}

impl World {
    /// Changes the layout of a grid, a tile deck or a bare space. A grid whose size changes is emptied.
    pub fn set_grid_space(&mut self, id: Id, space: GridSpace) {
        if let Some(grid) = self.get_mut::<Grid>(id) {
            if std::mem::replace(&mut grid.space, space).size != space.size {
                self.clear_grid(id);
            }
            self.mark_watchers(id);
        } else if let Some(deck) = self.get_mut::<Tiles>(id) {
            deck.space = space;
        } else {
            self.add(id, space);
        }
    }

    /// Empties an object's tiles and resets their styles, as far as it has them.
    pub fn clear_grid(&mut self, id: Id) {
        let Some(grid) = self.get_mut::<Grid>(id) else { return };
        let count = grid.space.cell_count();
        grid.tiles = vec![0; count];
        if let Some(styles) = self.get_mut::<TileStyles>(id) {
            *styles = TileStyles::new(count);
        }
    }
}
