//! Draws the tiles of a grid: those of a prop that are in view, or those of a brush.
//!
//! A crack opens between two tiles if rounding gives their common corner two different places. So corners are worked
//! out in units of cells, where they are exact, and all then go through the same matrix.

use glam::{Affine3A, IVec2, Mat4, Vec2, Vec4, ivec2};
use moai_sim::scene::deck::{self, Deck, Remapper};
use moai_sim::scene::grid::{Brushes, Grid, GridSpace, Run, TileMap, TileStyles, Visible};
use moai_sim::scene::to_bytes;
use moai_sim::{Id, World};

use crate::painter::Pass;
use crate::{Graphics, Item, ItemDrawer, RenderHost, draw_item};

/// From this many tiles on, a map gets a draw call of its own, in which the GPU applies the prop's transform.
const MIN_TILES_FOR_OWN_CALL: usize = 64;

/// A grid, and how to show it.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    /// Its offset and scale are those of the whole grid.
    pub(crate) item: Item,
    grid: Id,
    remapper: Option<Id>,
    /// Applies to each tile, about its centre.
    pub(crate) tile_scale: Vec2,
    /// The size, in the grid's space, of one unit of the item's space.
    unit: Vec2,
}

/// A [`Tiling`] with its parts looked up, which lasts until a script runs.
pub(crate) struct TileSource<'a> {
    tiling: &'a Tiling,
    grid: &'a Grid,
    /// The grid's layout, in the tiling's unit.
    space: GridSpace,
    styles: Option<&'a TileStyles>,
    remapper: Option<&'a Remapper>,
}

impl Tiling {
    /// For a prop that has a grid, of which `item` is the own item.
    pub(crate) fn of_map(world: &World, item: Item) -> Option<Self> {
        let (map, options) = (world.get::<TileMap>(item.prop)?, world.props[item.prop].options());
        Some(Self { item, grid: map.grid()?, remapper: options.remapper.get(), tile_scale: map.scale, unit: Vec2::ONE })
    }

    pub(crate) fn source<'a>(&'a self, world: &'a World) -> Option<TileSource<'a>> {
        let remapper = self.remapper.and_then(|remapper| world.get(remapper));
        let grid = world.get::<Grid>(self.grid)?;
        let space = grid.space();
        let [cell_size, offset, tile_size] = [space.cell_size, space.offset, space.tile_size].map(|it| it / self.unit);
        let space = GridSpace { cell_size, offset, tile_size, ..*space };
        Some(TileSource { tiling: self, grid, space, styles: world.get(self.grid), remapper })
    }

    /// The same tiles in units of cells, unless the deck's items depend on the offset and scale that they are given.
    fn in_cells(&self, world: &World) -> Option<Self> {
        let (item, unit) = (self.item, world.get::<Grid>(self.grid)?.space().cell_size);
        let from_cells =
            Affine3A::from_translation(item.offset.extend(0.0)) * Affine3A::from_scale((item.scale * unit).extend(1.0));
        let item = Item { model: item.model * from_cells, offset: Vec2::ZERO, scale: Vec2::ONE, ..item };
        let is_possible = unit.recip().is_finite() && world.get::<Deck>(item.deck)?.shape().is_only_sprites();
        is_possible.then_some(Self { item, unit, ..*self })
    }

    pub(crate) fn visible_runs(&self, world: &World, graphics: &mut Graphics) -> Vec<Run> {
        let Some((source, deck)) = self.source(world).zip(world.get::<Deck>(self.item.deck)) else { return Vec::new() };
        let space = source.grid.space();
        let scale = (space.tile_size * self.tile_scale).abs() * source.styles.map_or(1.0, TileStyles::largest_scale);
        let view = &graphics.painter.pass().view;
        let model_to_clip = view.world_to_clip.as_dmat4() * Mat4::from(self.item.model).as_dmat4();
        let Visible { runs, is_cut_down } = space.visible(&model_to_clip, deck.reach(world) * scale.extend(1.0));
        graphics.tile_budget.is_exceeded |= is_cut_down;
        runs
    }
}

impl TileSource<'_> {
    pub(crate) fn grid(&self) -> &Grid {
        self.grid
    }

    pub(crate) fn has_styles(&self) -> bool {
        self.styles.is_some()
    }

    /// Returns the deck index that a value in the grid stands for.
    #[inline]
    pub(crate) fn remapped(&self, tile: u32) -> u32 {
        self.remapper.map_or(tile, |remapper| remapper.map(tile))
    }

    /// Returns the matrix of a cell's tile, for a tiling that is in units of cells and has no styles.
    #[inline]
    pub(crate) fn placement(&self, cell: IVec2) -> Affine3A {
        let scale = self.space.tile_size * self.tiling.tile_scale;
        Affine3A {
            translation: self.space.tile_center(cell).extend(0.0).into(),
            ..Affine3A::from_scale(scale.extend(1.0))
        }
    }

    /// What a cell shows, if anything.
    #[inline]
    pub(crate) fn tile(&self, cell: IVec2) -> Option<Item> {
        let (Tiling { item, tile_scale, .. }, space) = (self.tiling, &self.space);
        let address = space.wrapped_address(cell)?;
        let index = self.remapped(self.grid.tiles()[address]);
        if !deck::is_shown(index) || deck::item_number(index) == 0 {
            return None;
        }
        let (tint, scale) = self.styles.map_or((Vec4::ONE, 1.0), |styles| {
            let style = styles.get(address);
            (styles.tint(style), style.scale)
        });
        Some(Item {
            index,
            offset: item.offset + item.scale * space.tile_center(cell),
            scale: item.scale * space.tile_size * *tile_scale * scale,
            color: item.color * tint,
            ..*item
        })
    }
}

pub(crate) fn cells_of(runs: &[Run]) -> impl Iterator<Item = IVec2> {
    runs.iter().flat_map(|run| run.columns.clone().map(|column| ivec2(column, run.row)))
}

fn has_own_call(runs: &[Run]) -> bool {
    runs.iter().map(|run| run.columns.len()).sum::<usize>() >= MIN_TILES_FOR_OWN_CALL
}

/// Draws one cell of a prop's grid, or all that are in view.
pub(crate) fn draw_map(host: &mut dyn RenderHost, id: Id, only: Option<IVec2>) {
    let (world, graphics) = host.scene();
    if !graphics.tile_budget.begin() {
        return;
    }
    let Some(tiling) = graphics.prepare_item(world, id).and_then(|item| Tiling::of_map(world, item)) else { return };
    match only {
        Some(cell) => draw_runs(host, &tiling, &[Run { row: cell.y, columns: cell.x..cell.x + 1 }]),
        None => {
            let runs = tiling.visible_runs(world, graphics);
            let can_be_retained = has_own_call(&runs) && world.props[id].options().uv_transform.get().is_none();
            let in_cells = tiling.in_cells(world).filter(|_| can_be_retained);
            if in_cells.and_then(|tiling| graphics.draw_retained_tiles(world, &tiling, &runs)).is_none() {
                draw_runs(host, &tiling, &runs);
            }
        }
    }
}

impl ItemDrawer {
    /// For a deck of [`Brushes`].
    pub const BRUSH: Self = Self(|host, item| {
        let (world, graphics) = host.scene();
        if graphics.tile_budget.begin()
            && let Some((tiling, runs)) = brush_tiles(world, item)
        {
            draw_runs(host, &tiling, &runs);
        }
    });
}

fn brush_tiles(world: &World, item: &Item) -> Option<(Tiling, Vec<Run>)> {
    let brushes = world.get::<Brushes>(item.deck)?;
    let brush = deck::select(&brushes.brushes, deck::item_number(item.index)).filter(|brush| brush.size.x > 0)?;
    let scale = item.scale * deck::flip_scale(item.index);
    let offset = item.offset + scale * brush.shift(world.follow::<Grid>(&brushes.grid)?.space());
    let tiling = Tiling {
        item: Item { deck: brushes.deck.get()?, offset, scale, ..*item },
        grid: brushes.grid.get()?,
        remapper: brushes.remapper.get(),
        tile_scale: Vec2::ONE,
        unit: Vec2::ONE,
    };
    let end = brush.first.saturating_add_unsigned(brush.size);
    Some((tiling, (brush.first.y..end.y).map(|row| Run { row, columns: brush.first.x..end.x }).collect()))
}

fn draw_runs(host: &mut dyn RenderHost, tiling: &Tiling, runs: &[Run]) {
    let (world, graphics) = host.scene();
    let tiling = &tiling.in_cells(world).unwrap_or(*tiling);
    if graphics.instance_tiles(world, tiling, runs).is_some() {
        return;
    }
    graphics.tile_budget.depth += 1;
    for cell in cells_of(runs) {
        let (world, graphics) = host.scene();
        if !graphics.tile_budget.spend(1) {
            break;
        }
        if let Some(tile) = tiling.source(world).and_then(|source| source.tile(cell)) {
            let (before, budgeted) = (graphics.painter.quad_count(), graphics.tile_budget.spent_on_frame);
            draw_item(host, &tile);
            // One quad is already counted for the cell, and a brush counts its own quads.
            let Graphics { painter, tile_budget, .. } = host.scene().1;
            let paid = before + 1 + (tile_budget.spent_on_frame - budgeted);
            tile_budget.spend(painter.quad_count().saturating_sub(paid));
        }
    }
    host.scene().1.tile_budget.depth -= 1;
}

/// Whether a matrix holds only whole numbers, so that it places tiles without rounding.
fn is_whole(model: &Affine3A) -> bool {
    [model.x_axis, model.y_axis, model.translation].iter().all(|column| column.round() == *column)
}

impl Graphics {
    /// Draws tiles as instances of shared shapes. Returns `None` if the prop or the deck needs the general path.
    fn instance_tiles(&mut self, world: &World, tiling: &Tiling, runs: &[Run]) -> Option<()> {
        let (item, source, pass) = (&tiling.item, tiling.source(world)?, *self.painter.pass());
        let has_own_call = has_own_call(runs);
        if world.props.get(item.prop)?.options().uv_transform.get().is_some() {
            return None;
        }
        let mut current = (0, self.shared_shapes(world, item.deck, 0)?);

        let model = if has_own_call { Affine3A::IDENTITY } else { item.model };
        let shares_shapes = is_whole(&model);
        if has_own_call {
            self.painter.set_pass(Pass { world_to_canvas_clip: pass.world_to_canvas_clip * item.model, ..pass });
        }
        for tile in cells_of(runs).map(|cell| source.tile(cell)) {
            if let Some(tile) = tile.as_ref().filter(|tile| tile.index != current.0) {
                current = (tile.index, self.shared_shapes(world, item.deck, tile.index).unwrap_or_default());
            }
            if !self.tile_budget.spend(if tile.is_some() { current.1.len().max(1) } else { 1 }) {
                break;
            }
            let Some(tile) = tile else { continue };
            let mut placed = model;
            placed.translation += model.x_axis * tile.offset.x + model.y_axis * tile.offset.y;
            placed.x_axis *= tile.scale.x;
            placed.y_axis *= tile.scale.y;
            let color = to_bytes(pass.tint * tile.color);
            for shape in current.1.clone() {
                if shares_shapes {
                    self.painter.instance(shape, &placed, color);
                } else {
                    let own_shape = self.painter.add_placed_shape(shape, tile.scale, tile.offset);
                    self.painter.instance(own_shape, &model, color);
                }
            }
        }
        if has_own_call {
            self.painter.set_pass(pass);
        }
        Some(())
    }
}
