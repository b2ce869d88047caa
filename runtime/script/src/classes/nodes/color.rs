use moai_sim::scene::Color;

use super::ease_driver::{Aim, Eased, Timing, ease_attrs};
use super::node::MOAINode;
use crate::classes::prelude::*;

/// A colour, with channels from 0 to 1. Alpha is premultiplied, so a fade scales all four.
#[class(extends(MOAINode), part = Color, new(Color, Node))]
impl MOAIColor {
    /// The source for `INHERIT_COLOR` and `ADD_COLOR`.
    const COLOR_TRAIT: Attr = attr::COLOR_TRAIT;
    /// Multiplies by another colour.
    const INHERIT_COLOR: Attr = attr::INHERIT_COLOR;
    /// Adds another colour.
    const ADD_COLOR: Attr = attr::ADD_COLOR;
    const ATTR_R_COL: Attr = attr::RED;
    const ATTR_G_COL: Attr = attr::RED.offset(1);
    const ATTR_B_COL: Attr = attr::RED.offset(2);
    const ATTR_A_COL: Attr = attr::RED.offset(3);

    /// Returns the colour, without what it inherits.
    getter!(getColor() -> Rgba = Rgba(this.own));

    /// Sets the colour.
    fn setColor(world: &mut World, this: Obj<Color>, r: f32, g: f32, b: f32, #[or(1.0)] a: f32) {
        world[this].own = Vec4::new(r, g, b, a);
        world.mark(this.id);
    }

    /// Sets whether the colour has straight alpha, so that alpha alone fades it. The stage's props have it.
    fn setStraightAlpha(world: &mut World, this: Obj<Color>, #[or(true)] is_straight: bool) {
        world.colors.set_straight(this.id, is_straight);
        world.mark(this.id);
    }

    /// Changes the colour over time, or at once and with no result if the time is 0.
    fn moveColor(cx: &mut Cx, this: Obj<Color>, change: Rgba, seconds: f32, #[or(Ease::Smooth)] ease: Ease) -> Eased {
        ease_attrs(cx, this.id, Aim::By, &[(attr::RED, change.0.as_ref())], Timing { seconds, ease })
    }

    /// Takes the colour to a goal over time, or at once and with no result if the time is 0.
    fn seekColor(cx: &mut Cx, this: Obj<Color>, goal: Rgba, seconds: f32, #[or(Ease::Smooth)] ease: Ease) -> Eased {
        ease_attrs(cx, this.id, Aim::To, &[(attr::RED, goal.0.as_ref())], Timing { seconds, ease })
    }

    /// Links `INHERIT_COLOR` to a parent, or unlinks it.
    fn setParent(world: &mut World, this: Obj<Color>, parent: Option<Obj<Node>>) {
        world.inherit(this.id, attr::INHERIT_COLOR, parent.map(Id::from), attr::COLOR_TRAIT);
    }
}
