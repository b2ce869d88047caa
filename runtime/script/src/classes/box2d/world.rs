use moai_physics::{Body, BodyKind, Fixture, Joint, JointDef, Live, Region, Result, SleepSetting, Space, Spring, show};

use super::arbiter::MOAIBox2DArbiter;
use super::body::{MOAIBox2DBody, points};
use super::handles::{fault, make};
use super::joints::*;
use crate::classes::actions::action::MOAIAction;
use crate::classes::prelude::*;

type RayHit = (f32, f32, Fixture);
/// Whether there is a hit, and then its point, fixture, normal and fraction.
type Cast = (bool, Option<(RayHit, (f32, f32, f32))>);

parameters!(Bodies { bodyA: Body, bodyB: Body });
parameters!(Anchors { aX: f32, aY: f32, bX: f32, bY: f32 });

impl Anchors {
    fn points(&self) -> [Vec2; 2] {
        [vec2(self.aX, self.aY), vec2(self.bX, self.bY)]
    }
}

fn join<C: Declared<State>>(cx: &mut Cx, space: Obj<Space>, bodies: Bodies, definition: JointDef) -> Fallible<New<C>> {
    let space = cx[space].clone();
    make(cx, |world, id| space.add_joint(world, id, [bodies.bodyA, bodies.bodyB], definition))
}

fn cast(world: &World, space: Obj<Space>, region: &Region, offset: Vec2, categories: Option<u32>) -> Result<Cast> {
    let hit = world[space].cast_shape(region, offset, categories.map(|bits| bits as u16))?.and_then(|hit| {
        let fixture = Live::of(world, hit.fixture)?;
        Some(((hit.point.x, hit.point.y, fixture), (hit.normal.x, hit.normal.y, hit.fraction)))
    });
    Ok((hit.is_some(), hit))
}

fn overlap(cx: &mut Cx, space: Obj<Space>, region: &Region, categories: Option<u32>) -> Fallible<Table> {
    // Making the list can run a finalizer that destroys a fixture, so the query comes afterwards.
    let list = cx.new_table();
    let fixtures = cx[space].overlap(region, categories.map(|bits| bits as u16)).map_err(fault)?;
    fixtures.into_iter().enumerate().for_each(|(index, fixture)| cx.set(list, index + 1, fixture));
    Ok(Table(list))
}

/// A simulation of rigid bodies, which runs while it is started. Nothing can be added to it from a collision handler.
#[class(extends(MOAIAction), part = Space)]
impl MOAIBox2DWorld {
    const DEBUG_DRAW_SHAPES: u32 = show::SHAPES;
    const DEBUG_DRAW_JOINTS: u32 = show::JOINTS;
    const DEBUG_DRAW_BOUNDS: u32 = show::BOUNDS;
    const DEBUG_DRAW_PAIRS: u32 = show::PAIRS;
    const DEBUG_DRAW_CENTERS: u32 = show::CENTERS;
    /// Shapes, joints and centres.
    const DEBUG_DRAW_DEFAULT: u32 = show::DEFAULT;

    fn new(cx: &mut Cx, id: Id) {
        let arbiter = create_bare::<MOAIBox2DArbiter>(cx).id;
        Space::create(&mut cx.world, id, arbiter);
    }

    /// Chooses the version of Box2D, before the first body is added. 2 is Moai's, and the default. 3 is faster and has
    /// capsules, shape queries and a character mover, but no gear or pulley joints.
    fn setSolver(this: &Space, version: f64) -> Result {
        this.set_version(if version.fract() == 0.0 { version as u32 } else { 0 })
    }

    /// Returns what `setSolver` set.
    getter!(getSolver() -> version: u32 = this.version());

    /// Adds a body, which stays until it is destroyed.
    fn addBody(
        cx: &mut Cx,
        this: Obj<Space>,
        kind: BodyKind,
        #[or(Vec2::ZERO)] origin: Vec2,
    ) -> Fallible<New<MOAIBox2DBody>> {
        let space = cx[this].clone();
        make(cx, |world, id| space.add_body(world, id, kind, origin))
    }

    /// Keeps two points as far apart as they are now: rigidly, or with a spring if there is a frequency.
    fn addDistanceJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        anchors: Anchors,
        #[or(0.0)] frequency: f32,
        #[or(0.0)] damping_ratio: f32,
        #[or(false)] collides: bool,
    ) -> Fallible<New<MOAIBox2DDistanceJoint>> {
        let (anchors, spring) = (anchors.points(), Spring { frequency, damping_ratio });
        join(cx, this, bodies, JointDef::Distance { anchors, spring, collides })
    }

    /// Adds friction between two bodies, like that of a floor seen from above.
    fn addFrictionJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        anchor: Vec2,
        #[or(0.0)] max_force: f32,
        #[or(0.0)] max_torque: f32,
    ) -> Fallible<New<MOAIBox2DFrictionJoint>> {
        join(cx, this, bodies, JointDef::Friction { anchor, max_force, max_torque })
    }

    /// Couples two revolute or prismatic joints, whose second bodies are dynamic. It is destroyed with either. It needs
    /// solver 2.
    fn addGearJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        joint_a: Joint,
        joint_b: Joint,
        ratio: f32,
    ) -> Fallible<New<MOAIBox2DGearJoint>> {
        let space = cx[this].clone();
        make(cx, |world, id| space.add_gear(world, id, [joint_a, joint_b], ratio))
    }

    /// Drives the second body to an offset from the first. The offset begins as their present one.
    fn addMotorJoint(cx: &mut Cx, this: Obj<Space>, bodies: Bodies) -> Fallible<New<MOAIBox2DMotorJoint>> {
        join(cx, this, bodies, JointDef::Motor)
    }

    /// Attaches to the second body at a point, and pulls that point towards a target.
    fn addMouseJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        target: Vec2,
        max_force: f32,
        #[or(5.0)] frequency: f32,
        #[or(0.7)] damping_ratio: f32,
    ) -> Fallible<New<MOAIBox2DMouseJoint>> {
        join(cx, this, bodies, JointDef::Mouse { target, max_force, spring: Spring { frequency, damping_ratio } })
    }

    /// Lets two bodies only slide along an axis.
    fn addPrismaticJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        anchor: Vec2,
        axis_x: f32,
        axis_y: f32,
    ) -> Fallible<New<MOAIBox2DPrismaticJoint>> {
        join(cx, this, bodies, JointDef::Prismatic { anchor, axis: vec2(axis_x, axis_y) })
    }

    /// Hangs two bodies from two fixed points, so that the first length plus `ratio` times the second stays the same.
    /// It needs solver 2.
    fn addPulleyJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        ground_a_x: f32,
        ground_a_y: f32,
        ground_b_x: f32,
        ground_b_y: f32,
        anchors: Anchors,
        ratio: f32,
        length_a: f32,
        length_b: f32,
    ) -> Fallible<New<MOAIBox2DPulleyJoint>> {
        let ground_anchors = [vec2(ground_a_x, ground_a_y), vec2(ground_b_x, ground_b_y)];
        let (anchors, lengths) = (anchors.points(), [length_a, length_b]);
        join(cx, this, bodies, JointDef::Pulley { ground_anchors, anchors, ratio, lengths })
    }

    /// Pins two bodies together at a point in the world.
    fn addRevoluteJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        anchor: Vec2,
    ) -> Fallible<New<MOAIBox2DRevoluteJoint>> {
        join(cx, this, bodies, JointDef::Revolute { anchor })
    }

    /// Pins two bodies together at a point in each one's own space.
    fn addRevoluteJointLocal(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        anchors: Anchors,
    ) -> Fallible<New<MOAIBox2DRevoluteJoint>> {
        join(cx, this, bodies, JointDef::RevoluteLocal { anchors: anchors.points() })
    }

    /// Keeps two points, given in the world, from getting further apart than a length.
    fn addRopeJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        #[or(1.0)] max_length: f32,
        #[or(0.0)] a_x: f32,
        #[or(0.0)] a_y: f32,
        #[or(0.0)] b_x: f32,
        #[or(0.0)] b_y: f32,
        #[or(false)] collides: bool,
    ) -> Fallible<New<MOAIBox2DRopeJoint>> {
        join(cx, this, bodies, JointDef::Rope { anchors: [vec2(a_x, a_y), vec2(b_x, b_y)], max_length, collides })
    }

    /// Joins two bodies rigidly.
    fn addWeldJoint(cx: &mut Cx, this: Obj<Space>, bodies: Bodies, anchor: Vec2) -> Fallible<New<MOAIBox2DWeldJoint>> {
        join(cx, this, bodies, JointDef::Weld { anchor })
    }

    /// Lets the second body turn freely, and slide along an axis on a spring of 2 Hz.
    fn addWheelJoint(
        cx: &mut Cx,
        this: Obj<Space>,
        bodies: Bodies,
        anchor: Vec2,
        axis_x: f32,
        axis_y: f32,
    ) -> Fallible<New<MOAIBox2DWheelJoint>> {
        join(cx, this, bodies, JointDef::Wheel { anchor, axis: vec2(axis_x, axis_y) })
    }

    /// Returns whether a line hits anything and, if so, where it first does and the fixture.
    #[returns(hit, x, y, fixture)]
    fn getRayCast(
        world: &mut World,
        this: Obj<Space>,
        #[or(0.0)] from_x: f32,
        #[or(0.0)] from_y: f32,
        #[or(0.0)] to_x: f32,
        #[or(0.0)] to_y: f32,
    ) -> Result<(bool, Option<RayHit>)> {
        let hit = world[this].cast_ray(world, vec2(from_x, from_y), vec2(to_x, to_y))?;
        Ok((hit.is_some(), hit.map(|(point, fixture)| (point.x, point.y, fixture))))
    }

    /// Moves a circle by `dx, dy`, and returns whether it hits a fixture of these categories and, if so, where and
    /// after what fraction of the move. It passes through sensors, and through what it touches at the start. It needs
    /// solver 3.
    #[returns(hit, x, y, fixture, normalX, normalY, fraction)]
    fn castCircle(
        world: &mut World,
        this: Obj<Space>,
        center: Vec2,
        radius: f32,
        dx: f32,
        dy: f32,
        categories: Option<u32>,
    ) -> Result<Cast> {
        cast(world, this, &Region::circle(center, radius), vec2(dx, dy), categories)
    }

    /// Like `castCircle`, for the convex hull of one to eight points `{ x, y, x, y, ... }`, grown by a radius.
    #[returns(hit, x, y, fixture, normalX, normalY, fraction)]
    fn castShape(
        cx: &mut Cx,
        this: Obj<Space>,
        coordinates: Table,
        radius: f32,
        dx: f32,
        dy: f32,
        categories: Option<u32>,
    ) -> Fallible<Cast> {
        let region = Region { points: points(cx, coordinates)?, radius };
        cast(&cx.world, this, &region, vec2(dx, dy), categories).map_err(fault)
    }

    /// Returns a list of the fixtures of these categories that overlap a circle, sensors included. A radius of 0 tests
    /// a point. It needs solver 3.
    #[returns(fixtures)]
    fn overlapCircle(
        cx: &mut Cx,
        this: Obj<Space>,
        center: Vec2,
        radius: f32,
        categories: Option<u32>,
    ) -> Fallible<Table> {
        overlap(cx, this, &Region::circle(center, radius), categories)
    }

    /// Like `overlapCircle`, for a rectangle.
    #[returns(fixtures)]
    fn overlapRect(cx: &mut Cx, this: Obj<Space>, rect: Rect, categories: Option<u32>) -> Fallible<Table> {
        overlap(cx, this, &Region::rect(rect), categories)
    }

    /// Like `overlapCircle`, for the convex hull of one to eight points `{ x, y, x, y, ... }`, grown by a radius.
    #[returns(fixtures)]
    fn overlapShape(
        cx: &mut Cx,
        this: Obj<Space>,
        coordinates: Table,
        #[or(0.0)] radius: f32,
        categories: Option<u32>,
    ) -> Fallible<Table> {
        let region = Region { points: points(cx, coordinates)?, radius };
        overlap(cx, this, &region, categories)
    }

    /// Returns the acceleration of a falling body.
    getter!(getGravity() -> Vec2 = this.gravity());

    /// Sets the acceleration of a falling body. It is kept in metres, so call `setUnitsToMeters` first.
    fn setGravity(this: &Space, #[or(Vec2::ZERO)] gravity: Vec2) -> Result {
        this.set_gravity(gravity)
    }

    /// Sets the metres in one game unit. Box2D works best with moving things of 0.1 to 10 metres.
    fn setUnitsToMeters(this: &Space, #[or(1.0)] meters: f32) -> Result {
        this.set_meters_per_unit(meters)
    }

    /// Sets the solver's passes in each step. Both are 10 by default. Solver 3 takes two sub-steps for every five
    /// velocity passes, and has no position passes.
    fn setIterations(this: &Space, for_velocity: Option<u32>, for_position: Option<u32>) -> Result {
        this.set_iterations(for_velocity, for_position)
    }

    /// Returns whether forces last for only one step.
    getter!(getAutoClearForces() -> clears: bool = this.clears_forces());

    /// With `false`, forces and torques go on acting.
    fn setAutoClearForces(this: &Space, #[or(true)] clears: bool) {
        this.set_clears_forces(clears);
    }

    /// Returns the seconds of rest after which a body sleeps. It needs solver 2.
    getter!(getTimeToSleep() -> seconds: Result<f32> = this.get(SleepSetting::TimeToSleep));

    /// Sets the seconds of rest after which a body sleeps. The default is 0.5. It needs solver 2.
    fn setTimeToSleep(this: &Space, #[or(0.0)] seconds: f32) -> Result {
        this.set(SleepSetting::TimeToSleep, seconds)
    }

    /// Returns the highest speed that counts as rest.
    getter!(getLinearSleepTolerance() -> tolerance: Result<f32> = this.get(SleepSetting::LinearSleepTolerance));

    /// Sets the highest speed that counts as rest. The default is a centimetre a second, or five with solver 3.
    fn setLinearSleepTolerance(this: &Space, #[or(0.0)] speed: f32) -> Result {
        this.set(SleepSetting::LinearSleepTolerance, speed)
    }

    /// Returns the most degrees a second that count as rest. It needs solver 2.
    getter!(getAngularSleepTolerance() -> tolerance: Result<f32> = this.get(SleepSetting::AngularSleepTolerance));

    /// Sets the most degrees a second that count as rest. The default is 2. It needs solver 2.
    fn setAngularSleepTolerance(this: &Space, #[or(0.0)] speed: f32) -> Result {
        this.set(SleepSetting::AngularSleepTolerance, speed)
    }

    /// Sets whether a layer that was given this world draws `DEBUG_DRAW_DEFAULT`, or nothing.
    fn setDebugDrawEnabled(this: &Space, #[or(false)] enabled: bool) {
        this.set_shown(if enabled { show::DEFAULT } else { 0 });
    }

    /// Chooses what such a layer draws, as a sum of the `DEBUG_DRAW_` constants.
    fn setDebugDrawFlags(this: &Space, flags: Option<u32>) {
        this.set_shown(flags.unwrap_or(show::DEFAULT));
    }
}
