//! Sorts the tiles of maps that ask for it in among a layer's other props.

use glam::{Affine3A, IVec2, Vec3};
use moai_sim::World;
use moai_sim::geometry::Bounds;
use moai_sim::scene::deck::Deck;
use moai_sim::scene::grid::{MAX_VISIBLE_CELLS, TileMap};
use moai_sim::scene::partition::{Found, Sort, SortKey, Sortable};

use crate::Graphics;
use crate::tile_map::{Tiling, cells_of};

/// A prop, or one of its tiles.
#[derive(Clone, Copy)]
struct Piece {
    found: Found,
    cell: Option<IVec2>,
    location: Vec3,
    bounds: Bounds,
}

impl Sortable for Piece {
    fn priority(&self) -> i32 {
        self.found.priority
    }

    fn location(&self, _: &World) -> Vec3 {
        self.location
    }

    fn bounds(&self, _: &World) -> Bounds {
        self.bounds
    }
}

fn is_split(world: &World, found: &Found) -> bool {
    world.props.get(found.prop).is_some_and(|prop| !prop.is_plain())
        && world.get(found.prop).is_some_and(TileMap::sorts_by_tile)
}

/// Whether any of these props is a map whose tiles are sorted one by one.
pub(crate) fn splits_maps(world: &World, sort: &Sort, props: &[Found]) -> bool {
    sort.depends_on_place() && world.has_maps_sorted_by_tile() && props.iter().any(|found| is_split(world, found))
}

impl Graphics {
    /// Sorts props for the pass under way. A map that sorts by tile is then in the list once for each tile in view,
    /// and the result has the cell for each of those places.
    pub(crate) fn sort_with_tiles(&mut self, world: &World, sort: &Sort, props: &mut Vec<Found>) -> Vec<Option<IVec2>> {
        let is_split = |found: &Found| is_split(world, found);
        if !splits_maps(world, sort, props) {
            sort.apply(world, props);
            return Vec::new();
        }
        let mut pieces = Vec::new();
        for found in props.drain(..) {
            if is_split(&found) {
                self.add_tiles(world, found, sort.key == SortKey::Isometric, &mut pieces);
            } else {
                pieces.push(Piece { found, cell: None, location: found.location(world), bounds: found.bounds(world) });
            }
        }
        sort.apply(world, &mut pieces);
        props.extend(pieces.iter().map(|piece| piece.found));
        pieces.iter().map(|piece| piece.cell).collect()
    }

    fn add_tiles(&mut self, world: &World, found: Found, needs_bounds: bool, pieces: &mut Vec<Piece>) -> Option<()> {
        let tiling = Tiling::of_map(world, self.prepare_item(world, found.prop)?)?;
        let (source, deck) = (tiling.source(world)?, world.get::<Deck>(tiling.item.deck)?);
        for cell in cells_of(&tiling.visible_runs(world, self)) {
            if pieces.len() >= MAX_VISIBLE_CELLS {
                self.tile_budget.is_exceeded = true;
                break;
            }
            let Some(tile) = source.tile(cell) else { continue };
            // A bounds deck's boxes are in the prop's units already, not in tiles.
            let scale = if deck.bounds_deck().is_some() { Vec3::ONE } else { tile.scale.extend(1.0) };
            let placed = world.transforms[found.prop].world
                * Affine3A::from_translation(tile.offset.extend(0.0))
                * Affine3A::from_scale(scale);
            let bounds = if needs_bounds { deck.bounds(world, tile.index).transformed(&placed) } else { Bounds::EMPTY };
            pieces.push(Piece { found, cell: Some(cell), location: placed.translation.into(), bounds });
        }
        Some(())
    }
}
