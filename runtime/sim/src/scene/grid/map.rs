//! A prop that shows a grid.

use glam::{IVec2, Vec2};

use super::Grid;
use crate::geometry::Bounds;
use crate::scene::Prop;
use crate::{Held, Id, Part, World};

/// The part that makes a prop show its deck's items in the cells of a grid.
#[derive(Debug)]
pub struct TileMap {
    grid: Held,
    /// Each item is scaled by this as well as by the grid's tile size.
    pub scale: Vec2,
    sorts_by_tile: bool,
    /// It has a grid, and the prop is not of a kind with content of its own, such as a layer.
    is_shown: bool,
}

impl Default for TileMap {
    fn default() -> Self {
        Self { grid: Held::NONE, scale: Vec2::ONE, sorts_by_tile: false, is_shown: false }
    }
}

impl Part for TileMap {
    fn dispose(self, world: &mut World, _: Id) {
        world.maps_sorted_by_tile -= usize::from(self.sorts_by_tile);
    }
}

impl TileMap {
    pub fn grid(&self) -> Option<Id> {
        self.grid.get()
    }

    /// Returns whether each tile is sorted separately among the layer's props.
    pub fn sorts_by_tile(&self) -> bool {
        self.is_shown && self.sorts_by_tile
    }
}

fn map_bounds(world: &World, id: Id) -> Bounds {
    match world.get::<TileMap>(id).and_then(|map| world.follow::<Grid>(&map.grid)).map(Grid::space) {
        Some(space) if space.repeats.any() => Bounds::EVERYWHERE,
        Some(space) if space.cell_count() > 0 => space.area(IVec2::ZERO, space.size).into(),
        _ => Bounds::EMPTY,
    }
}

impl World {
    pub fn set_grid(&mut self, id: Id, grid: Option<Id>) {
        let has_content = self.props[id].options().content_bounds.is_some();
        let map = self.get_or_add::<TileMap>(id);
        if map.is_shown || !has_content {
            map.is_shown = grid.is_some();
            let prop = self.get_mut::<Prop>(id).expect("it is a prop");
            prop.options_mut().content_bounds = grid.and(Some(map_bounds));
        }
        self.set_watched(id, grid, |map: &mut TileMap| &mut map.grid);
        self.mark(id);
    }

    pub fn set_sorts_by_tile(&mut self, id: Id, sorts: bool) {
        let sorted = std::mem::replace(&mut self.get_or_add::<TileMap>(id).sorts_by_tile, sorts);
        self.maps_sorted_by_tile = self.maps_sorted_by_tile + usize::from(sorts) - usize::from(sorted);
    }

    /// Lets layers skip the search for such maps.
    pub fn has_maps_sorted_by_tile(&self) -> bool {
        self.maps_sorted_by_tile > 0
    }
}
