use glam::Vec4;

use crate::Part;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TileStyle {
    /// A position in the palette, or 0 for no colour.
    pub color: u32,
    pub alpha: f32,
    pub scale: f32,
}

/// A colour, an opacity and a scale for each cell of a grid.
#[derive(Debug)]
pub struct TileStyles {
    cells: Vec<TileStyle>,
    palette: Vec<Vec4>,
    /// No tile's scale is beyond this, so culling need not look at tiles that are out of view.
    largest_scale: f32,
}

impl Part for TileStyles {}

impl TileStyles {
    pub fn new(cell_count: usize) -> Self {
        let plain = TileStyle { color: 0, alpha: 1.0, scale: 1.0 };
        Self { cells: vec![plain; cell_count], palette: Vec::new(), largest_scale: 1.0 }
    }

    #[inline]
    pub fn get(&self, address: usize) -> TileStyle {
        self.cells[address]
    }

    pub fn change(&mut self, address: usize, change: impl FnOnce(&mut TileStyle)) {
        change(&mut self.cells[address]);
        self.largest_scale = self.largest_scale.max(self.cells[address].scale.abs());
    }

    pub fn change_all(&mut self, change: impl Fn(&mut TileStyle)) {
        self.largest_scale = 0.0;
        (0..self.cells.len()).for_each(|address| self.change(address, &change));
    }

    pub fn largest_scale(&self) -> f32 {
        self.largest_scale
    }

    /// An entry that has not been set is white.
    pub fn palette_entry(&self, position: usize) -> Vec4 {
        self.palette.get(position).copied().unwrap_or(Vec4::ONE)
    }

    pub fn set_palette_entry(&mut self, position: usize, color: Vec4) {
        self.palette.resize(self.palette.len().max(position + 1), Vec4::ONE);
        self.palette[position] = color;
    }

    /// What a tile's colour is multiplied by.
    #[inline]
    pub fn tint(&self, style: TileStyle) -> Vec4 {
        let color = if style.color == 0 { Vec4::ONE } else { self.palette_entry(style.color as usize) };
        color.with_w(color.w * style.alpha)
    }
}
