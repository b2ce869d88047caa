use glam::Vec2;
use moai_sim::geometry::{Quad, Rect};
use moai_sim::scene::Transform;
use moai_sim::scene::deck::Tiles;

use super::deck::{MOAIDeck, bake};
use crate::bind::prelude::*;

/// A deck of equal tiles, cut from the texture row by row from the upper left.
#[class(extends(MOAIDeck), part = Tiles)]
impl MOAITileDeck2D {
    fn new(world: &mut World, id: Id) {
        world.add(id, Tiles::default());
    }

    /// Cuts the texture into columns and rows. The cell, its offset and the tile within it are fractions of the texture.
    fn setSize(world: &mut World, this: Obj<Tiles>, columns: u32, rows: u32, cell: Option<Vec2>, #[or(Vec2::ZERO)] offset: Vec2, tile: Option<Vec2>) {
        let cell = cell.unwrap_or(1.0 / glam::uvec2(columns, rows).as_vec2());
        let tile = tile.unwrap_or(cell);
        world[this] = Tiles { columns, cell_size: cell, offset, tile_size: tile, sprite: world[this].sprite };
    }

    /// Makes the quad that shows a tile a rectangle.
    fn setRect(world: &mut World, this: Obj<Tiles>, rect: Rect) {
        world[this].sprite.corners = rect.into();
    }

    /// Sets the corners of the quad that shows a tile.
    fn setQuad(world: &mut World, this: Obj<Tiles>, corners: Quad) {
        world[this].sprite.corners = corners;
    }

    /// Sets the place within a tile, from -0.5 to 0.5, at the rectangle's first and second corner.
    fn setUVRect(world: &mut World, this: Obj<Tiles>, uvs: UvRect) {
        world[this].sprite.uvs = uvs.0.into();
    }

    /// Sets the place within a tile, from -0.5 to 0.5, at each corner.
    fn setUVQuad(world: &mut World, this: Obj<Tiles>, uvs: UvQuad) {
        world[this].sprite.uvs = uvs.0;
    }

    /// Applies a transform to all corners, for good.
    fn transform(cx: &mut Cx, this: Obj<Tiles>, transform: Obj<Transform>) {
        bake(cx, this, transform, |deck| vec![&mut deck.sprite.corners]);
    }

    /// Applies a transform to all texture coordinates, for good.
    fn transformUV(cx: &mut Cx, this: Obj<Tiles>, transform: Obj<Transform>) {
        bake(cx, this, transform, |deck| vec![&mut deck.sprite.uvs]);
    }
}
