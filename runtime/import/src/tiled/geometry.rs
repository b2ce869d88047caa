//! Where a map's cells are, in every orientation.
//!
//! Each cell has a box of the map's tile size. The boxes of an orthogonal map touch. Those of all other maps lie like
//! the black squares of a chessboard, in half columns and rows, which is how a grid of diamonds has them too.

use std::ops::Range;

use glam::{BVec2, IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use moai_sim::scene::grid::{CellShape, GridSpace};

use super::schema::{Axis, Map, Orientation, Parity, RenderOrder};

#[derive(Clone)]
pub struct Geometry {
    pub(super) orientation: Orientation,
    /// The axis along which cells alternate, and whether the even ones are shifted.
    stagger: (Axis, bool),
    pub(super) tile_size: Vec2,
    /// From one half column, or one row, to the next.
    pitch: Vec2,
    /// The map's cells, in Tiled's own coordinates.
    pub(super) cells: Range<IVec2>,
    /// The half column and the row of the upper left of the map's picture, and of its grid.
    picture_start: IVec2,
    grid_start: IVec2,
    grid_size: UVec2,
    pub(super) picture_size: Vec2,
    /// The axes along which the grid runs backwards, so that its tiles overlap in the map's render order.
    mirrors: BVec2,
    height: u16,
}

impl Geometry {
    pub(super) fn new(map: &Map, cells: Range<IVec2>, tiles_overlap: bool) -> Result<Self, String> {
        let mut tile_size = uvec2(map.tilewidth.into(), map.tileheight.into());
        let axis = map.staggeraxis.unwrap_or(Axis::Y);
        let side = if map.orientation == Orientation::Hexagonal { map.hexsidelength.into() } else { 0 };
        let pitch = match map.orientation {
            Orientation::Orthogonal => tile_size.as_vec2(),
            Orientation::Isometric => tile_size.as_vec2() / 2.0,
            Orientation::Staggered | Orientation::Hexagonal => {
                tile_size &= !1;
                let side = if axis == Axis::X { uvec2(side, 0) } else { uvec2(0, side) };
                (tile_size.saturating_sub(side) / 2 + side).as_vec2()
            }
        };
        if tile_size.min_element() == 0 {
            return Err("its tiles have no size".into());
        }
        let is_mirrored = tiles_overlap && map.orientation == Orientation::Orthogonal;
        let mut this = Self {
            orientation: map.orientation,
            stagger: (axis, map.staggerindex == Some(Parity::Even)),
            tile_size: tile_size.as_vec2(),
            pitch,
            cells,
            picture_start: IVec2::ZERO,
            grid_start: IVec2::ZERO,
            grid_size: UVec2::ZERO,
            picture_size: Vec2::ZERO,
            mirrors: BVec2::new(
                is_mirrored && matches!(map.renderorder, RenderOrder::LeftDown | RenderOrder::LeftUp),
                is_mirrored && matches!(map.renderorder, RenderOrder::RightUp | RenderOrder::LeftUp),
            ),
            height: map.height,
        };
        this.measure();
        if this.grid_size.as_u64vec2().element_product() > GridSpace::MAX_CELLS.into() {
            return Err(format!("it needs a grid of over {} cells", GridSpace::MAX_CELLS));
        }
        Ok(this)
    }

    fn measure(&mut self) {
        let (first, last) = (self.cells.start, (self.cells.end - 1).max(self.cells.start));
        // The outermost boxes are those of the cells at the corners, or next to them.
        let ends = |axis: usize| {
            [first[axis], (first[axis] + 1).min(last[axis]), (last[axis] - 1).max(first[axis]), last[axis]]
        };
        let boxes = ends(0).map(|x| ends(1).map(|y| self.lattice_point(ivec2(x, y))));
        let (low, high) =
            boxes.as_flattened().iter().fold((IVec2::MAX, IVec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let is_staggered = self.orientation != Orientation::Orthogonal;
        // The grid's first cell must be on a black square.
        let is_white = is_staggered && (low - self.lattice_point(first)).element_sum() % 2 != 0;
        (self.picture_start, self.grid_start) = (low, low - ivec2(is_white.into(), 0));
        self.picture_size = (high - low).as_vec2() * self.pitch + self.tile_size;
        self.grid_size = ((high - self.grid_start) / ivec2(1 + i32::from(is_staggered), 1)).as_uvec2() + 1;
    }

    /// Returns the half column and the row of a cell's box.
    #[inline]
    fn lattice_point(&self, IVec2 { x, y }: IVec2) -> IVec2 {
        let shift = |number: i32| (number & 1) ^ i32::from(self.stagger.1);
        match (self.orientation, self.stagger.0) {
            (Orientation::Orthogonal, _) => ivec2(x, y),
            (Orientation::Isometric, _) => ivec2(x - y, x + y),
            (_, Axis::X) => ivec2(x, 2 * y + shift(x)),
            (_, Axis::Y) => ivec2(2 * x + shift(y), y),
        }
    }

    /// Returns the upper left corner of a cell's box, in the map's picture.
    pub(super) fn corner(&self, cell: IVec2) -> Vec2 {
        (self.lattice_point(cell) - self.picture_start).as_vec2() * self.pitch
    }

    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.corner(cell) + 0.5 * self.tile_size
    }

    /// Returns the cell at a point of the map's picture. The cell may be outside the map.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let at = ((point - 0.5 * self.tile_size) / self.pitch).clamp(Vec2::splat(-1e6), Vec2::splat(1e6))
            + self.picture_start.as_vec2();
        let near = match (self.orientation, self.stagger.0) {
            (Orientation::Orthogonal, _) => return (at + 0.5).floor().as_ivec2(),
            (Orientation::Isometric, _) => return (vec2(at.y + at.x, at.y - at.x) / 2.0 + 0.5).floor().as_ivec2(),
            (_, Axis::X) => at / vec2(1.0, 2.0),
            (_, Axis::Y) => at / vec2(2.0, 1.0),
        };
        let distance = |cell: &IVec2| match self.center(*cell) - point {
            offset if self.orientation == Orientation::Staggered => (offset / self.tile_size).abs().element_sum(),
            offset => offset.length(),
        };
        let around = (0..9).map(|index| near.round().as_ivec2() + ivec2(index % 3, index / 3) - 1);
        around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }

    /// Returns the corners of a cell, from the upper left of its box.
    pub(super) fn cell_outline(&self) -> Vec<Vec2> {
        let (Vec2 { x: width, y: height }, Vec2 { x, y }) = (self.tile_size, self.pitch);
        let (left, top) = (width - x, height - y);
        let corners =
            [(0.0, y), (0.0, top), (left, 0.0), (x, 0.0), (width, top), (width, y), (x, height), (left, height)];
        let mut corners: Vec<_> = corners.map(Vec2::from).into();
        corners.dedup();
        corners.pop_if(|last| *last == vec2(0.0, y));
        corners
    }

    /// Converts an object's coordinates to the map's picture.
    pub(super) fn project(&self, point: Vec2) -> Vec2 {
        let origin = self.picture_start.as_vec2() * self.pitch;
        if self.orientation != Orientation::Isometric {
            return point - origin;
        }
        let Vec2 { x, y } = point / self.tile_size.y;
        vec2(x - y + 1.0, x + y) * self.pitch - origin
    }

    /// Converts a point of the editor's view, such as an image layer's place, to the map's picture.
    pub(super) fn to_picture(&self, point: Vec2) -> Vec2 {
        let left_corner = if self.orientation == Orientation::Isometric { i32::from(self.height) - 1 } else { 0 };
        point - (self.picture_start + ivec2(left_corner, 0)).as_vec2() * self.pitch
    }

    /// Returns where in a layer's tiles a cell is, if it is in the map.
    #[inline]
    pub fn address(&self, cell: IVec2) -> Option<usize> {
        if cell.cmplt(self.cells.start).any() || cell.cmpge(self.cells.end).any() {
            return None;
        }
        let mut at = (self.lattice_point(cell) - self.grid_start).as_uvec2();
        at.x >>= u32::from(self.orientation != Orientation::Orthogonal);
        let at = UVec2::select(self.mirrors, self.grid_size - 1 - at, at);
        Some((at.y * self.grid_size.x + at.x) as usize)
    }

    pub fn space(&self) -> GridSpace {
        let (shape, cell_size) = match self.orientation {
            Orientation::Orthogonal => (CellShape::Rect, self.pitch),
            _ => (CellShape::Diamond, self.pitch * vec2(2.0, 1.0)),
        };
        let offset = (self.grid_start - self.picture_start).as_vec2() * self.pitch;
        GridSpace { shape, size: self.grid_size, cell_size, offset, tile_size: self.tile_size, repeats: BVec2::FALSE }
    }

    /// The scale of a prop that shows the grid.
    pub(super) fn grid_scale(&self) -> Vec2 {
        Vec2::select(self.mirrors, Vec2::NEG_ONE, Vec2::ONE)
    }
}
