use crate::classes::prelude::*;

/// Returns a viewport to be changed, and marks its layers for an update.
fn edit(world: &mut World, viewport: Obj<Viewport>) -> &mut Viewport {
    world.mark_watchers(viewport.id);
    &mut world[viewport]
}

/// A rectangle of the window, and how much of the world it shows.
#[class(extends(MOAILuaObject), part = Viewport, new(Viewport))]
impl MOAIViewport {
    /// Sets the rectangle in window units: a width and a height, or the upper left and the lower right corner.
    fn setSize(world: &mut World, this: Obj<Viewport>, first: Vec2, second: Option<Vec2>) {
        let (min, max) = second.map_or((Vec2::ZERO, first), |second| (first, second));
        edit(world, this).rect = Rect { min, max }.ordered();
    }

    /// Returns the size in window units.
    #[returns(width, height)]
    getter!(getSize() -> Vec2 = this.rect.size());

    /// Returns the rectangle in window units.
    getter!(getFrame() -> Rect = this.rect);

    /// Sets how many world units show across and up. A negative flips the axis; a 0 keeps the aspect.
    fn setScale(world: &mut World, this: Obj<Viewport>, units: Vec2) {
        edit(world, this).scale = units;
    }

    /// Moves the world's origin, which is in the middle at 0, 0 and in the upper left at -1, 1.
    fn setOffset(world: &mut World, this: Obj<Viewport>, offset: Vec2) {
        edit(world, this).offset = offset;
    }

    /// Turns the view.
    fn setRotation(world: &mut World, this: Obj<Viewport>, #[or(0.0)] degrees: f32) {
        edit(world, this).rotation_degrees = degrees;
    }
}
