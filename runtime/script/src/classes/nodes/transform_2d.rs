use moai_sim::graph::attr::{X_LOC, X_PIV, X_ROT, X_SCL};

use super::ease_driver::{Eased, Timing};
use super::transform::{MOAITransform, add, set};
use crate::classes::prelude::*;

fn about_z(degrees: f32) -> Vec3 {
    vec3(0.0, 0.0, degrees)
}

/// A transform whose methods leave out z, and turn about it.
#[class(extends(MOAITransform), init = MOAITransform::new)]
impl MOAITransform2D {
    /// Returns the location.
    fn getLoc(world: &mut World, this: Obj<Transform>) -> Vec2 {
        world[this].get(X_LOC).truncate()
    }

    /// Sets the location.
    fn setLoc(world: &mut World, this: Obj<Transform>, #[or(Vec2::ZERO)] location: Vec2) {
        set(world, this, X_LOC, location.extend(0.0));
    }

    /// Adds to the location.
    fn addLoc(world: &mut World, this: Obj<Transform>, #[or(Vec2::ZERO)] change: Vec2) {
        add(world, this, X_LOC, change.extend(0.0));
    }

    /// Changes the location over time.
    fn moveLoc(cx: &mut Cx, this: Obj<Transform>, #[or(Vec2::ZERO)] change: Vec2, timing: Timing) -> Eased {
        MOAITransform::moveLoc(cx, this, change.extend(0.0), timing)
    }

    /// Takes the location to a goal over time.
    fn seekLoc(cx: &mut Cx, this: Obj<Transform>, #[or(Vec2::ZERO)] goal: Vec2, timing: Timing) -> Eased {
        MOAITransform::seekLoc(cx, this, goal.extend(0.0), timing)
    }

    /// Returns the rotation. An update brings it within 0 to 360.
    #[returns(degrees)]
    fn getRot(world: &mut World, this: Obj<Transform>) -> f32 {
        world[this].get(X_ROT).z
    }

    /// Sets the rotation.
    fn setRot(world: &mut World, this: Obj<Transform>, #[or(0.0)] degrees: f32) {
        set(world, this, X_ROT, about_z(degrees));
    }

    /// Adds to the rotation.
    fn addRot(world: &mut World, this: Obj<Transform>, #[or(0.0)] degrees: f32) {
        add(world, this, X_ROT, about_z(degrees));
    }

    /// Turns over time.
    fn moveRot(cx: &mut Cx, this: Obj<Transform>, #[or(0.0)] degrees: f32, timing: Timing) -> Eased {
        MOAITransform::moveRot(cx, this, about_z(degrees), timing)
    }

    /// Takes the rotation to a goal over time.
    fn seekRot(cx: &mut Cx, this: Obj<Transform>, #[or(0.0)] degrees: f32, timing: Timing) -> Eased {
        MOAITransform::seekRot(cx, this, about_z(degrees), timing)
    }

    /// Returns the scale.
    fn getScl(world: &mut World, this: Obj<Transform>) -> Vec2 {
        world[this].get(X_SCL).truncate()
    }

    /// Sets the scale.
    fn setScl(world: &mut World, this: Obj<Transform>, #[or(0.0)] x: f32, #[or(x)] y: f32) {
        set(world, this, X_SCL, vec3(x, y, 1.0));
    }

    /// Adds to the scale.
    fn addScl(world: &mut World, this: Obj<Transform>, #[or(0.0)] x: f32, #[or(x)] y: f32) {
        add(world, this, X_SCL, vec3(x, y, 0.0));
    }

    /// Changes the scale over time.
    fn moveScl(cx: &mut Cx, this: Obj<Transform>, #[or(Vec2::ZERO)] change: Vec2, timing: Timing) -> Eased {
        MOAITransform::moveScl(cx, this, change.extend(0.0), timing)
    }

    /// Takes the scale to a goal over time.
    fn seekScl(cx: &mut Cx, this: Obj<Transform>, #[or(Vec2::ONE)] goal: Vec2, timing: Timing) -> Eased {
        MOAITransform::seekScl(cx, this, goal.extend(1.0), timing)
    }

    /// Returns the pivot.
    fn getPiv(this: &Transform) -> Vec2 {
        this.get(X_PIV).truncate()
    }

    /// Sets the pivot.
    fn setPiv(world: &mut World, this: Obj<Transform>, #[or(Vec2::ZERO)] pivot: Vec2) {
        set(world, this, X_PIV, pivot.extend(0.0));
    }

    /// Adds to the pivot.
    fn addPiv(world: &mut World, this: Obj<Transform>, #[or(Vec2::ZERO)] change: Vec2) {
        add(world, this, X_PIV, change.extend(0.0));
    }

    /// Changes the pivot over time.
    fn movePiv(cx: &mut Cx, this: Obj<Transform>, #[or(Vec2::ZERO)] change: Vec2, timing: Timing) -> Eased {
        MOAITransform::movePiv(cx, this, change.extend(0.0), timing)
    }

    /// Takes the pivot to a goal over time.
    fn seekPiv(cx: &mut Cx, this: Obj<Transform>, #[or(Vec2::ZERO)] goal: Vec2, timing: Timing) -> Eased {
        MOAITransform::seekPiv(cx, this, goal.extend(0.0), timing)
    }

    /// Changes the location, the rotation and the scale over time.
    fn r#move(
        cx: &mut Cx,
        this: Obj<Transform>,
        #[or(Vec2::ZERO)] loc: Vec2,
        #[or(0.0)] degrees: f32,
        #[or(Vec2::ZERO)] scl: Vec2,
        timing: Timing,
    ) -> Eased {
        MOAITransform::r#move(cx, this, loc.extend(0.0), about_z(degrees), scl.extend(0.0), timing)
    }

    /// Takes the location, the rotation and the scale to goals over time.
    fn seek(
        cx: &mut Cx,
        this: Obj<Transform>,
        #[or(Vec2::ZERO)] loc: Vec2,
        #[or(0.0)] degrees: f32,
        #[or(Vec2::ONE)] scl: Vec2,
        timing: Timing,
    ) -> Eased {
        MOAITransform::seek(cx, this, loc.extend(0.0), about_z(degrees), scl.extend(1.0), timing)
    }

    /// Converts a point from model space to the world, as of the last update.
    fn modelToWorld(world: &mut World, this: Obj<Transform>, #[or(Vec2::ZERO)] point: Vec2) -> Vec2 {
        MOAITransform::modelToWorld(world, this, point.extend(0.0)).truncate()
    }

    /// Converts a point from the world to model space, as of the last update.
    fn worldToModel(world: &mut World, this: Obj<Transform>, #[or(Vec2::ZERO)] point: Vec2) -> Vec2 {
        MOAITransform::worldToModel(world, this, point.extend(0.0)).truncate()
    }
}
