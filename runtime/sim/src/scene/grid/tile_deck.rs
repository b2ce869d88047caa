use glam::{Vec2, vec2};

use super::GridSpace;
use crate::World;
use crate::geometry::Bounds;
use crate::scene::deck::{Shape, Sprite};

/// A deck that cuts its texture into rows of equal tiles, numbered from the upper left.
#[derive(Debug)]
pub struct Tiles {
    /// Its UVs are relative to a tile: from -0.5 to 0.5, with v pointing up.
    pub sprite: Sprite,
    /// In fractions of the texture. Until it has cells, the whole texture is the one tile.
    pub space: GridSpace,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { sprite: Sprite { uvs: Sprite::UNIT.corners, ..Sprite::UNIT }, space: GridSpace::default() }
    }
}

impl Shape for Tiles {
    fn sprites(&self, _: &World, number: u32, sprite: &mut dyn FnMut(Sprite)) {
        let (center, size) = match self.space.cell_with_address(number.saturating_sub(1)) {
            Some(cell) => (self.space.tile_center(cell), self.space.tile_size),
            None => (Vec2::splat(0.5), Vec2::ONE),
        };
        sprite(Sprite { uvs: self.sprite.uvs.map(|uv| center + uv * size * vec2(1.0, -1.0)), ..self.sprite });
    }

    fn has_fixed_bounds(&self) -> bool {
        true
    }

    fn bounds(&self, _: &World, _: u32) -> Bounds {
        self.sprite.corners.into()
    }
}
