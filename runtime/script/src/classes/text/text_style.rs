use moai_text::{Font, Style};

use super::font::pixels;
use crate::classes::nodes::node::MOAINode;
use crate::classes::prelude::*;

/// In pixels. A wider outline would take much of the glyph cache.
const MAX_OUTLINE_WIDTH: f32 = 32.0;

/// A font, a size, a colour, an outline and a shadow for text. Text boxes follow any change to their styles.
#[class(extends(MOAINode), part = Style, new(Style, Node))]
impl MOAITextStyle {
    /// Sets the font. With none, the built-in one is used.
    fn setFont(world: &mut World, this: Obj<Style>, font: Option<Obj<Font>>) {
        Style::set_font(world, this.id, font.map(Id::from));
    }

    /// Returns the font.
    fn getFont(world: &mut World, this: Obj<Style>) -> Option<Obj<Font>> {
        Obj::find(world, world[this].font())
    }

    /// Sets the size, which is `points * dpi / 72` pixels. 0 stands for the font's default.
    fn setSize(world: &mut World, this: Obj<Style>, points: f32, #[or(72.0)] dpi: f32) {
        world[this].size = pixels(points, dpi);
        world.mark(this.id);
    }

    /// Returns the size in pixels.
    getter!(getSize() -> pixels: f32 = this.size);

    /// Stretches the glyphs, without drawing them again at another size.
    fn setScale(world: &mut World, this: Obj<Style>, #[or(1.0)] scale: f32) {
        world[this].scale = scale;
        world.mark(this.id);
    }

    /// Returns the scale.
    getter!(getScale() -> scale: f32 = this.scale);

    /// Sets the colour, which the text box's own multiplies.
    fn setColor(this: &mut Style, r: f32, g: f32, b: f32, #[or(1.0)] a: f32) {
        this.color = Vec4::new(r, g, b, a).clamp(Vec4::ZERO, Vec4::ONE);
    }

    /// Returns the colour.
    getter!(getColor() -> Rgba = Rgba(this.color));

    /// Sets the weight of a variable font, from 1 to 1,000: 400 is regular and 700 bold. With none, or in any other
    /// font, the font's own weight is used.
    fn setWeight(world: &mut World, this: Obj<Style>, #[or(0.0)] weight: f32) {
        world[this].weight = weight.clamp(0.0, 1000.0).round() as u16;
        world.mark(this.id);
    }

    /// Returns the weight, or 0 for the font's own.
    getter!(getWeight() -> weight: u32 = this.weight.into());

    /// Draws a line of up to 32 pixels around each glyph, which is black unless a colour is given. A width of 0 removes
    /// it.
    fn setOutline(
        world: &mut World,
        this: Obj<Style>,
        #[or(0.0)] width: f32,
        #[or(Rgba(Vec4::W))] color: Rgba,
    ) -> Fallible {
        ensure!((0.0..=MAX_OUTLINE_WIDTH).contains(&width), "an outline's width is from 0 to {MAX_OUTLINE_WIDTH}");
        (world[this].outline_width, world[this].outline_color) = (width, color.0.clamp(Vec4::ZERO, Vec4::ONE));
        world.mark(this.id);
        Ok(())
    }

    /// Returns the outline's width and colour.
    #[returns(width, r, g, b, a)]
    fn getOutline(this: &Style) -> (f32, f32, f32, f32, f32) {
        let [r, g, b, a] = this.outline_color.to_array();
        (this.outline_width, r, g, b, a)
    }

    /// Draws a copy behind the text, `x` pixels to its right and `y` below it, which is black unless a colour is given.
    /// With no offset it is removed.
    fn setShadow(this: &mut Style, #[or(Vec2::ZERO)] offset: Vec2, #[or(Rgba(Vec4::W))] color: Rgba) {
        (this.shadow_offset, this.shadow_color) = (offset, color.0.clamp(Vec4::ZERO, Vec4::ONE));
    }

    /// Returns the shadow's offset and colour.
    getter!(getShadow() -> (Vec2, Rgba) = (this.shadow_offset, Rgba(this.shadow_color)));
}
