use super::grid_space::{MOAIGridSpace, from_zero};
use crate::classes::data::stream::{OpenStream, write_bytes};
use crate::classes::prelude::*;

/// A deck index for each cell, for a prop to show as a tile map. An index of 0 shows nothing, and the `TILE_` flags
/// may be added to one. Outside the grid, tiles read as 0 and changes are ignored.
#[class(extends(MOAIGridSpace), part = Grid, new(Grid))]
impl MOAIGrid {
    /// Sets a tile, with its flags.
    fn setTile(world: &mut World, this: Obj<Grid>, cell: IVec2, tile: u32) {
        world[this].change_tile(from_zero(cell), |_| tile);
    }

    /// Returns a tile, with its flags.
    #[returns(tile)]
    fn getTile(world: &mut World, this: Obj<Grid>, cell: IVec2) -> u32 {
        world[this].tile(from_zero(cell))
    }

    /// Sets the tiles of a row, from its first column on.
    fn setRow(this: &mut Grid, row: i32, tiles: Row<u32>) {
        for (column, tile) in (1..).zip(tiles.0) {
            this.change_tile(from_zero(ivec2(column, row)), |_| tile);
        }
    }

    /// Sets every tile.
    fn fill(this: &mut Grid, tile: u32) {
        this.tiles_mut().fill(tile);
    }

    /// Reads the tiles, row by row, as unsigned 32-bit integers. Returns the number of bytes read.
    #[returns(size)]
    fn streamTilesIn(world: &mut World, this: Obj<Grid>, stream: Obj<OpenStream>) -> Fallible<usize> {
        let size = size_of_val(world[this].tiles());
        let bytes = moai_data::read_up_to(&mut world[stream].0, size as u64)?;
        world[this].set_tile_bytes(&bytes);
        Ok(bytes.len())
    }

    /// Writes the tiles as `streamTilesIn` reads them. Returns the number of bytes written.
    #[returns(size)]
    fn streamTilesOut(cx: &mut Cx, this: Obj<Grid>, stream: Obj<OpenStream>) -> Fallible<usize> {
        let bytes = cx[this].tile_bytes();
        write_bytes(cx, stream, &bytes)
    }

    /// Returns those bits of a tile that are in the mask.
    #[returns(flags)]
    fn getTileFlags(this: &Grid, cell: IVec2, mask: u32) -> u32 {
        this.tile(from_zero(cell)) & mask
    }

    /// Turns bits of a tile on.
    fn setTileFlags(this: &mut Grid, cell: IVec2, mask: u32) {
        this.change_tile(from_zero(cell), |tile| tile | mask);
    }

    /// Turns bits of a tile off.
    fn clearTileFlags(this: &mut Grid, cell: IVec2, mask: u32) {
        this.change_tile(from_zero(cell), |tile| tile & !mask);
    }

    /// Inverts bits of a tile.
    fn toggleTileFlags(this: &mut Grid, cell: IVec2, mask: u32) {
        this.change_tile(from_zero(cell), |tile| tile ^ mask);
    }
}
