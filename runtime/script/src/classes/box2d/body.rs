use moai_physics::{Body, BodyKind, Error, Live, Result, Shape};

use super::fixture::MOAIBox2DFixture;
use super::handles::{fault, make};
use crate::classes::nodes::transform::MOAITransformBase;
use crate::classes::prelude::*;

choices!(BodyKind {
    STATIC = 0 => BodyKind::Static,
    KINEMATIC = 1 => BodyKind::Kinematic,
    DYNAMIC = 2 => BodyKind::Dynamic,
});

type NewFixture = Fallible<New<MOAIBox2DFixture>>;

parameters!(Target { pointX: f32 = 0.0, pointY: f32 = 0.0, wake: bool = true });

/// Borrows the handle, which is cheaper than the copy that a parameter of type `Body` makes.
#[inline]
fn body(this: &Live<Body>) -> Result<&Body> {
    this.handle().ok_or(Error::BodyGone)
}

fn add(cx: &mut Cx, body: &Body, shape: Shape) -> NewFixture {
    make(cx, |world, id| body.add_fixture(world, id, shape))
}

/// Reads `{ x, y, x, y, ... }`. As in Moai, a coordinate may be a string, which is what a level file gives.
pub(super) fn points(cx: &mut Cx, Table(list): Table) -> Fallible<Vec<Vec2>> {
    let length = cx.length(list);
    if length / 2 > Shape::MAX_CHAIN_VERTICES {
        return Err(fault(Error::VertexCount(length / 2)));
    }
    if length % 2 == 1 {
        cx.warn(Warning::new("the last vertex has no y"))?;
    }
    let mut coordinate = |index: usize| {
        let number =
            cx.with_field(list, index, |cx, value| cx.number(value).or_else(|| cx.text(value)?.trim().parse().ok()));
        number.map(|number| number as f32).ok_or_else(|| Warning::new(format!("coordinate {index} is not a number")))
    };
    (1..=length / 2).map(|point| Ok(vec2(coordinate(2 * point - 1)?, coordinate(2 * point)?))).collect()
}

/// A rigid body, which a prop can have as its parent. Links to `ATTR_X_LOC`, `ATTR_Y_LOC` and `ATTR_Z_ROT` move it.
#[class(extends(MOAITransformBase), part = Live<Body>, constants(BodyKind))]
impl MOAIBox2DBody {
    /// Adds all that is within a radius of the line between two points. It needs solver 3.
    fn addCapsule(cx: &mut Cx, this: Body, a_x: f32, a_y: f32, b_x: f32, b_y: f32, radius: f32) -> NewFixture {
        add(cx, &this, Shape::Capsule { ends: [vec2(a_x, a_y), vec2(b_x, b_y)], radius })
    }

    /// Adds a line through `{ x, y, x, y, ... }` that is solid from both sides and smooth at its corners.
    fn addChain(cx: &mut Cx, this: Body, coordinates: Table, #[or(false)] closed: bool) -> NewFixture {
        let points = points(cx, coordinates)?;
        add(cx, &this, Shape::Chain { points: &points, is_closed: closed })
    }

    /// Adds a disc.
    fn addCircle(cx: &mut Cx, this: Body, center: Vec2, radius: f32) -> NewFixture {
        add(cx, &this, Shape::Circle { center, radius })
    }

    /// Adds a line for each four numbers, and returns a list of the fixtures.
    #[returns(fixtures)]
    fn addEdges(cx: &mut Cx, this: Body, coordinates: Table) -> Fallible<Table> {
        let points = points(cx, coordinates)?;
        if points.len() % 2 == 1 {
            cx.warn(Warning::new("the last edge has only one end"))?;
        }
        let fixtures = cx.new_table();
        for ends in points.chunks_exact(2) {
            cx.scope(|cx| {
                let fixture = add(cx, &this, Shape::Edge(ends[0], ends[1]));
                let added = cx.tolerate(fixture)?;
                added.into_iter().for_each(|fixture| cx.set(fixtures, cx.length(fixtures) + 1, fixture.id));
                Fallible::Ok(())
            })?;
        }
        Ok(Table(fixtures))
    }

    /// Adds the convex hull of `{ x, y, x, y, ... }`, which has three to eight vertices.
    fn addPolygon(cx: &mut Cx, this: Body, coordinates: Table) -> NewFixture {
        let mut points = points(cx, coordinates)?;
        if points.len() > Shape::MAX_POLYGON_VERTICES {
            cx.warn(Warning::new(format!("only the first 8 of {} vertices are used", points.len())))?;
            points.truncate(Shape::MAX_POLYGON_VERTICES);
        }
        add(cx, &this, Shape::Polygon(&points))
    }

    /// Adds a rectangle, turned about its middle. Unlike all other angles, this one is in radians.
    fn addRect(cx: &mut Cx, this: Body, rect: Rect, #[or(0.0)] radians: f32) -> NewFixture {
        add(cx, &this, Shape::Rect { rect, radians })
    }

    /// Changes the angular velocity at once, by the impulse divided by `getInertia()`, in radians a second.
    fn applyAngularImpulse(this: &Live<Body>, impulse: f32, #[or(true)] wake: bool) -> Result {
        body(this)?.apply_angular_impulse(impulse, wake)
    }

    /// Applies a force during the next step. The point is in world space: give `getWorldCenter()` to push without
    /// turning.
    fn applyForce(this: &Live<Body>, force: Vec2, at: Target) -> Result {
        body(this)?.apply_force(force, vec2(at.pointX, at.pointY), at.wake)
    }

    /// Applies an impulse at once. The point is in world space, as for `applyForce`.
    fn applyLinearImpulse(this: &Live<Body>, impulse: Vec2, at: Target) -> Result {
        body(this)?.apply_impulse(impulse, vec2(at.pointX, at.pointY), at.wake)
    }

    /// Applies a torque during the next step.
    fn applyTorque(this: &Live<Body>, #[or(0.0)] torque: f32, #[or(true)] wake: bool) -> Result {
        body(this)?.apply_torque(torque, wake)
    }

    /// Removes the body with its fixtures and joints. In a collision handler, it takes effect when the step ends.
    fn destroy(cx: &mut Cx, this: Body) {
        this.destroy(&mut Callbacks(cx));
    }

    /// Returns the angle, which counts whole turns too.
    getter!(getAngle() -> degrees: Result<f32> = body(this).map(Body::angle));

    /// Returns the angular velocity, in degrees a second.
    getter!(getAngularVelocity() -> speed: Result<f32> = body(this).map(Body::spin));

    /// Returns the factor by which the world's gravity is multiplied for this body.
    getter!(getGravityScale() -> scale: Result<f32> = body(this).map(Body::gravity_scale));

    /// Returns the inertia about the body's origin, in the units of `applyAngularImpulse`.
    getter!(getInertia() -> inertia: Result<f32> = body(this).map(Body::inertia));

    /// Returns the velocity of the centre of mass.
    getter!(getLinearVelocity() -> Result<Vec2> = body(this).map(Body::velocity));

    /// Returns the centre of mass, in the body's own space.
    getter!(getLocalCenter() -> Result<Vec2> = body(this).map(Body::local_center));

    /// Returns the mass, which is 1 for a dynamic body that has no density.
    getter!(getMass() -> kilograms: Result<f32> = body(this).map(Body::mass));

    /// Returns where the body's origin is.
    getter!(getPosition() -> Result<Vec2> = body(this).map(Body::position));

    /// Returns the centre of mass, in the world.
    getter!(getWorldCenter() -> Result<Vec2> = body(this).map(Body::world_center));

    /// Returns whether the body takes part in the simulation.
    getter!(isActive() -> active: Result<bool> = body(this).map(Body::is_active));

    /// Returns false for a body that has come to rest, and for a static one.
    getter!(isAwake() -> awake: Result<bool> = body(this).map(Body::is_awake));

    /// Returns what `setBullet` set.
    getter!(isBullet() -> bullet: Result<bool> = body(this).map(Body::is_bullet));

    /// Returns what `setFixedRotation` set.
    getter!(isFixedRotation() -> fixed: Result<bool> = body(this).map(Body::has_fixed_rotation));

    /// Computes the mass, its centre and the inertia from the fixtures. In a collision handler, it takes effect when
    /// the step ends.
    fn resetMassData(cx: &mut Cx, this: Body) {
        this.reset_mass(&mut Callbacks(cx));
    }

    /// An inactive body neither moves nor touches anything. In a collision handler, it takes effect when the step ends.
    fn setActive(cx: &mut Cx, this: Body, #[or(false)] active: bool) {
        this.set_active(&mut Callbacks(cx), active);
    }

    /// Sets the damping of the angular velocity.
    fn setAngularDamping(this: &Live<Body>, damping: f32) -> Result {
        body(this)?.set_angular_damping(damping)
    }

    /// Sets the angular velocity, in degrees a second.
    fn setAngularVelocity(this: &Live<Body>, #[or(0.0)] speed: f32) -> Result {
        body(this)?.set_spin(speed)
    }

    /// Wakes the body, or stops it and puts it to sleep.
    fn setAwake(this: &Live<Body>, #[or(true)] awake: bool) -> Result {
        body(this).map(|body| body.set_awake(awake))
    }

    /// A bullet does not pass through other dynamic bodies, however fast it is.
    fn setBullet(this: &Live<Body>, #[or(true)] is_bullet: bool) -> Result {
        body(this).map(|body| body.set_bullet(is_bullet))
    }

    /// Keeps forces from turning the body, and resets its mass. In a collision handler, it takes effect when the step
    /// ends.
    fn setFixedRotation(cx: &mut Cx, this: Body, #[or(true)] is_fixed: bool) {
        this.set_fixed_rotation(&mut Callbacks(cx), is_fixed);
    }

    /// Sets the factor by which the world's gravity is multiplied for this body.
    fn setGravityScale(this: &Live<Body>, scale: f32) -> Result {
        body(this)?.set_gravity_scale(scale)
    }

    /// Sets the damping of the linear velocity.
    fn setLinearDamping(this: &Live<Body>, damping: f32) -> Result {
        body(this)?.set_linear_damping(damping)
    }

    /// Sets the velocity of the centre of mass.
    fn setLinearVelocity(this: &Live<Body>, #[or(Vec2::ZERO)] velocity: Vec2) -> Result {
        body(this)?.set_velocity(velocity)
    }

    /// Sets the mass, the inertia about the origin and the centre of mass. What is left out stays as it is.
    fn setMassData(
        this: Body,
        mass: f32,
        inertia: Option<f32>,
        center_x: Option<f32>,
        center_y: Option<f32>,
    ) -> Result {
        let old = this.local_center();
        this.set_mass(mass, inertia, vec2(center_x.unwrap_or(old.x), center_y.unwrap_or(old.y)))
    }

    /// Sets the body's position and angle at once.
    fn setTransform(world: &mut World, this: Body, #[or(Vec2::ZERO)] origin: Vec2, #[or(0.0)] degrees: f32) -> Result {
        this.place(world, origin, degrees)
    }

    /// Makes the body `STATIC`, `KINEMATIC` or `DYNAMIC`.
    fn setType(cx: &mut Cx, this: Body, kind: BodyKind) -> Result {
        this.set_kind(&mut Callbacks(cx), kind)
    }
}
