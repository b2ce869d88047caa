use moai_physics::{Body, Filter, Fixture, Live, Result, Slide, phase};

use crate::classes::prelude::*;

/// A shape on a body, with a material, a filter and a collision handler.
#[class(extends(MOAILuaObject), part = Live<Fixture>)]
impl MOAIBox2DFixture {
    /// Removes the fixture, if it is still there, and resets its body's mass. In a collision handler, it takes effect
    /// when the step ends.
    fn destroy(cx: &mut Cx, this: Obj<Live<Fixture>>) {
        if let Some(fixture) = Live::<Fixture>::of(&cx.world, this.id) {
            fixture.destroy(&mut Callbacks(cx));
        }
    }

    /// Returns the body, or nothing once the fixture is destroyed.
    fn getBody(world: &mut World, this: Obj<Live<Fixture>>) -> Option<Body> {
        Live::<Fixture>::of(world, this.id).map(|fixture| fixture.body())
    }

    /// Returns what `setFilter` set, or nothing once the fixture is destroyed.
    #[returns(category, mask, group)]
    fn getFilter(world: &mut World, this: Obj<Live<Fixture>>) -> Option<(u32, u32, i32)> {
        let Filter { category, mask, group } = Live::<Fixture>::of(world, this.id)?.filter();
        Some((category.into(), mask.into(), group.into()))
    }

    /// Moves the body by up to this much, so that this circle or capsule slides along the fixtures that it collides
    /// with. Returns how far it went, and the normal of the surface touched that faces most against gravity, or 0, 0.
    /// It needs solver 3.
    #[returns(movedX, movedY, normalX, normalY)]
    fn moveAndSlide(world: &mut World, this: Fixture, dx: f32, dy: f32) -> Result<(f32, f32, f32, f32)> {
        let Slide { moved, normal } = this.move_and_slide(world, vec2(dx, dy))?;
        Ok((moved.x, moved.y, normal.x, normal.y))
    }

    /// Sets the collision filter. Two fixtures collide if each one's 16-bit mask has a category of the other. Fixtures
    /// in the same group always collide if the group is positive, and never if it is negative.
    fn setFilter(this: Fixture, category: u32, #[or(0xffff)] mask: u32, group: Option<i32>) {
        let group = group.map_or(this.filter().group, |group| group as i16);
        this.set_filter(Filter { category: category as u16, mask: mask as u16, group });
    }

    /// Sets the function that is called in these phases of a contact with these categories. It gets the phase, this fixture, the other and a `MOAIBox2DArbiter`.
    fn setCollisionHandler(
        cx: &mut Cx,
        this: Fixture,
        handler: Option<Callback>,
        phases: Option<u32>,
        #[or(0xffff)] categories: u32,
    ) {
        this.listen(handler.map_or(0, |_| phases.unwrap_or(phase::ALL)), categories);
        hold(cx, this.id(), Event::CALLBACK, handler);
    }

    /// Sets the density, in kilograms for each square unit. It takes effect at the body's next `resetMassData`.
    fn setDensity(this: Fixture, density: f32) -> Result {
        this.set_density(density)
    }

    /// Sets the friction for contacts that start from now on. The default is 0.2.
    fn setFriction(this: Fixture, friction: f32) -> Result {
        this.set_friction(friction)
    }

    /// Sets the restitution: the fraction of the speed that is kept in a bounce.
    fn setRestitution(this: Fixture, restitution: f32) -> Result {
        this.set_restitution(restitution)
    }

    /// A sensor reports `BEGIN` and `END`, and pushes nothing.
    fn setSensor(cx: &mut Cx, this: Fixture, #[or(true)] is_sensor: bool) {
        this.set_sensor(&mut Callbacks(cx), is_sensor);
    }
}
