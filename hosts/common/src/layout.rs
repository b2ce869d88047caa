//! Where the game's canvas is within the window.

use glam::{DVec2, IVec2, UVec2};
use moai_script::{Runtime, Scaling};

/// The canvas keeps its aspect, and is as large as fits in the middle of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// In window units.
    pub canvas: UVec2,
    /// In pixels.
    pub window: UVec2,
    /// The canvas is enlarged only by a whole number.
    pub is_integer: bool,
}

impl Layout {
    pub fn new(runtime: &Runtime, window: UVec2) -> Self {
        Self { canvas: runtime.canvas(), window, is_integer: runtime.window().scaling == Scaling::Integer }
    }

    /// Returns the size of the canvas in pixels.
    pub fn resolution(self) -> UVec2 {
        let fit = (self.window.as_dvec2() / self.canvas.as_dvec2()).min_element();
        if self.is_integer && fit >= 1.0 && fit.is_finite() {
            return self.canvas * fit as u32;
        }
        let pixels = (self.canvas.as_dvec2() * fit).round().as_uvec2().max(UVec2::ONE);
        // A fractional scale factor leaves the aspect off by less than a window unit, which needs no bars.
        let slack = self.window.saturating_sub(pixels).as_dvec2().max_element();
        if slack <= fit.ceil() { self.window.max(UVec2::ONE) } else { pixels }
    }

    /// Converts a pixel of the window to window units on the canvas.
    pub fn to_canvas(self, pixel: DVec2) -> IVec2 {
        let resolution = self.resolution();
        let corner = self.window.saturating_sub(resolution) / 2;
        ((pixel - corner.as_dvec2()) * self.canvas.as_dvec2() / resolution.as_dvec2()).floor().as_ivec2()
    }

    /// Converts window units on the canvas to a pixel of the window.
    pub fn to_window(self, point: IVec2) -> IVec2 {
        let resolution = self.resolution();
        let corner = self.window.saturating_sub(resolution) / 2;
        (corner.as_dvec2() + point.as_dvec2() * resolution.as_dvec2() / self.canvas.as_dvec2()).as_ivec2()
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, ivec2, uvec2};

    use super::*;

    #[test]
    fn a_hidpi_window_is_filled_at_full_resolution() {
        let layout = Layout { canvas: uvec2(321, 481), window: uvec2(482, 721), is_integer: false };
        assert_eq!(layout.resolution(), layout.window);
        assert_eq!(layout.to_canvas(dvec2(481.0, 720.0)), ivec2(320, 480));
    }

    #[test]
    fn integer_scaling_leaves_bars_on_all_sides() {
        let layout = Layout { canvas: uvec2(320, 180), window: uvec2(1000, 700), is_integer: true };
        assert_eq!(layout.resolution(), uvec2(960, 540));
        assert_eq!(layout.to_canvas(dvec2(23.0, 80.0)), ivec2(1, 0));
    }

    #[test]
    fn a_window_of_another_shape_gets_bars() {
        let layout = Layout { canvas: uvec2(320, 240), window: uvec2(1000, 480), is_integer: false };
        assert_eq!(layout.resolution(), uvec2(640, 480));
        assert_eq!(layout.to_canvas(dvec2(180.0, 0.0)), ivec2(0, 0));
        assert_eq!(layout.to_canvas(dvec2(500.0, 240.0)), ivec2(160, 120));
        assert_eq!(layout.to_window(ivec2(160, 120)), ivec2(500, 240));
    }
}
