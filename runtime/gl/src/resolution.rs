//! Chooses how many pixels the canvas has.

use glam::UVec2;
use moai_render::DrawList;
use moai_render::draw_list::Command;
use moai_render::texture::Filter;

/// A canvas is not enlarged beyond this many pixels, which is twice those of a 4K display.
const MAX_SUPERSAMPLED_AREA: u64 = 1 << 24;

#[derive(Default)]
pub struct Resolution {
    /// The pixels that the canvas takes in the window, if not one for each window unit.
    pub shown: Option<UVec2>,
    /// At a scale such as 1.25, a texture's square pixels would come out in two sizes. With this, a game that has
    /// such textures is drawn at the next whole scale, and shrunk smoothly.
    pub supersamples: bool,
    has_nearest_filter: bool,
}

impl Resolution {
    /// Looks for a texture that is magnified without smoothing, until it has found one.
    pub(crate) fn note(&mut self, list: &DrawList) {
        let is_square = |command: &Command| match command {
            Command::Draw(state, _) => state.texture.as_ref().is_some_and(|it| it.sampler.magnify == Filter::Nearest),
            _ => false,
        };
        let mut own = list.commands.iter().take_while(|command| !matches!(command, Command::Overlay { .. }));
        self.has_nearest_filter = self.has_nearest_filter || own.any(is_square);
    }

    pub(crate) fn shown_for(&self, units: UVec2) -> UVec2 {
        self.shown.unwrap_or(units).max(UVec2::ONE)
    }

    /// Returns the pixels with which a canvas of these window units is drawn.
    pub(crate) fn drawn_for(&self, units: UVec2) -> UVec2 {
        let shown = self.shown_for(units);
        let scale = (shown.as_vec2() / units.as_vec2()).min_element();
        // A window's size is seldom an exact multiple of its scale.
        let is_whole = shown.as_vec2().abs_diff_eq(units.as_vec2() * scale.round(), scale.round());
        let enlarged = units.saturating_mul(UVec2::splat(scale.ceil() as u32));
        let fits = u64::from(enlarged.x) * u64::from(enlarged.y) <= MAX_SUPERSAMPLED_AREA;
        if self.supersamples && self.has_nearest_filter && scale > 1.0 && !is_whole && fits { enlarged } else { shown }
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    #[test]
    fn only_a_fractional_enlargement_is_supersampled() {
        let drawn = |shown| {
            Resolution { shown: Some(shown), supersamples: true, has_nearest_filter: true }.drawn_for(uvec2(320, 240))
        };
        assert_eq!(drawn(uvec2(400, 300)), uvec2(640, 480));
        for shown in [uvec2(160, 120), uvec2(640, 480), uvec2(641, 480), uvec2(8100, 6075)] {
            assert_eq!(drawn(shown), shown);
        }
    }
}
