use glam::{Vec2, uvec2, vec2};

use super::{Shape, Sprite};
use crate::World;

/// A deck that cuts its texture into rows of equal tiles, numbered from the upper left.
#[derive(Debug)]
pub struct Tiles {
    /// Its UVs are relative to a tile: from -0.5 to 0.5, with v pointing up.
    pub sprite: Sprite,
    pub columns: u32,
    /// From one tile to the next, as a fraction of the texture.
    pub cell_size: Vec2,
    /// Where a tile begins within its cell.
    pub offset: Vec2,
    pub tile_size: Vec2,
}

impl Default for Tiles {
    fn default() -> Self {
        let sprite = Sprite { uvs: Sprite::UNIT.corners, ..Sprite::UNIT };
        Self { sprite, columns: 1, cell_size: Vec2::ONE, offset: Vec2::ZERO, tile_size: Vec2::ONE }
    }
}

impl Shape for Tiles {
    fn sprites(&self, _: &World, number: u32, sprite: &mut dyn FnMut(Sprite)) {
        let (position, columns) = (number.saturating_sub(1), self.columns.max(1));
        let cell = uvec2(position % columns, position / columns).as_vec2();
        let center = cell * self.cell_size + self.offset + 0.5 * self.tile_size;
        sprite(Sprite { uvs: self.sprite.uvs.map(|uv| center + uv * self.tile_size * vec2(1.0, -1.0)), ..self.sprite });
    }
}
