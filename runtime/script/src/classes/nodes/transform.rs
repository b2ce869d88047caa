use moai_sim::graph::attr::{X_LOC, X_PIV, X_ROT, X_SCL};

use super::ease_driver::{Aim, Eased, Timing, ease_attrs};
use super::node::MOAINode;
use crate::classes::prelude::*;

#[inline]
pub(crate) fn set(world: &mut World, transform: Obj<Transform>, first: Attr, value: Vec3) {
    world[transform].set(first, value);
    world.mark_moved(transform.id);
}

#[inline]
pub(crate) fn add(world: &mut World, transform: Obj<Transform>, first: Attr, change: Vec3) {
    set(world, transform, first, world[transform].get(first) + change);
}

fn set_shear(world: &mut World, transform: Obj<Transform>, axis: usize, shifts: [f32; 2]) {
    world[transform].set_shear(axis, shifts);
    world.mark_moved(transform.id);
}

/// A node with a place in the world. What it reports is as of its last update.
#[class(hidden, extends(MOAINode))]
impl MOAITransformBase {
    /// The source for `INHERIT_TRANSFORM` and `INHERIT_LOC`.
    const TRANSFORM_TRAIT: Attr = attr::TRANSFORM_TRAIT;
    const ATTR_WORLD_X_LOC: Attr = attr::WORLD_X_LOC;
    const ATTR_WORLD_Y_LOC: Attr = attr::WORLD_X_LOC.offset(1);
    const ATTR_WORLD_Z_LOC: Attr = attr::WORLD_X_LOC.offset(2);
    const ATTR_WORLD_X_SCL: Attr = attr::WORLD_X_SCL;
    const ATTR_WORLD_Y_SCL: Attr = attr::WORLD_X_SCL.offset(1);
    const ATTR_WORLD_Z_SCL: Attr = attr::WORLD_X_SCL.offset(2);
    const ATTR_WORLD_Z_ROT: Attr = attr::WORLD_Z_ROT;

    /// Returns where the origin of model space is in the world.
    fn getWorldLoc(world: &mut World, this: Obj<Transform>) -> Vec3 {
        world[this].world.translation.into()
    }

    /// Returns the angle of the x axis in the world.
    #[returns(degrees)]
    fn getWorldRot(this: &Transform) -> f32 {
        this.world_rotation()
    }

    /// Returns the length of each axis in the world.
    fn getWorldScl(this: &Transform) -> Vec3 {
        this.world_scale()
    }

    /// Returns the direction of the x axis in the world.
    fn getWorldDir(world: &mut World, this: Obj<Transform>) -> Vec3 {
        world[this].world.x_axis.normalize_or_zero().into()
    }
}

/// A location, a rotation in degrees, a scale and a pivot, relative to a parent. The `move` and `seek` methods start
/// an ease, or act at once and return nothing if they are given no time.
#[class(extends(MOAITransformBase), part = Transform, new(Transform, Node))]
impl MOAITransform {
    /// Takes the whole of a parent's `TRANSFORM_TRAIT`.
    const INHERIT_TRANSFORM: Attr = attr::INHERIT_TRANSFORM;
    /// Takes a parent's `TRANSFORM_TRAIT` for the location only.
    const INHERIT_LOC: Attr = attr::INHERIT_LOC;
    /// The location, as a vector.
    const ATTR_TRANSLATE: Attr = attr::TRANSLATE;
    /// The rotation, as a quaternion.
    const ATTR_ROTATE_QUAT: Attr = attr::ROTATE_QUAT;
    const ATTR_X_LOC: Attr = X_LOC;
    const ATTR_Y_LOC: Attr = X_LOC.offset(1);
    const ATTR_Z_LOC: Attr = X_LOC.offset(2);
    const ATTR_X_ROT: Attr = X_ROT;
    const ATTR_Y_ROT: Attr = X_ROT.offset(1);
    const ATTR_Z_ROT: Attr = X_ROT.offset(2);
    const ATTR_X_SCL: Attr = X_SCL;
    const ATTR_Y_SCL: Attr = X_SCL.offset(1);
    const ATTR_Z_SCL: Attr = X_SCL.offset(2);
    const ATTR_X_PIV: Attr = X_PIV;
    const ATTR_Y_PIV: Attr = X_PIV.offset(1);
    const ATTR_Z_PIV: Attr = X_PIV.offset(2);

    /// Returns the location.
    fn getLoc(world: &mut World, this: Obj<Transform>) -> Vec3 {
        world[this].get(X_LOC)
    }

    /// Sets the location.
    fn setLoc(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] location: Vec3) {
        set(world, this, X_LOC, location);
    }

    /// Adds to the location.
    fn addLoc(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3) {
        add(world, this, X_LOC, change);
    }

    /// Changes the location over time.
    fn moveLoc(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::By, &[(X_LOC, change.as_ref())], timing)
    }

    /// Takes the location to a goal over time.
    fn seekLoc(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] goal: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::To, &[(X_LOC, goal.as_ref())], timing)
    }

    /// Returns the rotation. An update brings z within 0 to 360.
    fn getRot(world: &mut World, this: Obj<Transform>) -> Vec3 {
        world[this].get(X_ROT)
    }

    /// Sets the rotation.
    fn setRot(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] rotation: Vec3) {
        set(world, this, X_ROT, rotation);
    }

    /// Adds to the rotation.
    fn addRot(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3) {
        add(world, this, X_ROT, change);
    }

    /// Changes the rotation over time.
    fn moveRot(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::By, &[(X_ROT, change.as_ref())], timing)
    }

    /// Takes the rotation to a goal over time.
    fn seekRot(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] goal: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::To, &[(X_ROT, goal.as_ref())], timing)
    }

    /// Returns the scale.
    fn getScl(world: &mut World, this: Obj<Transform>) -> Vec3 {
        world[this].get(X_SCL)
    }

    /// Sets the scale.
    fn setScl(world: &mut World, this: Obj<Transform>, #[or(0.0)] x: f32, #[or(x)] y: f32, #[or(1.0)] z: f32) {
        set(world, this, X_SCL, vec3(x, y, z));
    }

    /// Adds to the scale.
    fn addScl(world: &mut World, this: Obj<Transform>, #[or(0.0)] x: f32, #[or(x)] y: f32, #[or(0.0)] z: f32) {
        add(world, this, X_SCL, vec3(x, y, z));
    }

    /// Changes the scale over time.
    fn moveScl(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::By, &[(X_SCL, change.as_ref())], timing)
    }

    /// Takes the scale to a goal over time.
    fn seekScl(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ONE)] goal: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::To, &[(X_SCL, goal.as_ref())], timing)
    }

    /// Returns the pivot. It is the point of model space that is put at the location.
    getter!(getPiv() -> Vec3 = this.get(X_PIV));

    /// Sets the pivot.
    fn setPiv(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] pivot: Vec3) {
        set(world, this, X_PIV, pivot);
    }

    /// Adds to the pivot.
    fn addPiv(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3) {
        add(world, this, X_PIV, change);
    }

    /// Changes the pivot over time.
    fn movePiv(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] change: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::By, &[(X_PIV, change.as_ref())], timing)
    }

    /// Takes the pivot to a goal over time.
    fn seekPiv(cx: &mut Cx, this: Obj<Transform>, #[or(Vec3::ZERO)] goal: Vec3, timing: Timing) -> Eased {
        ease_attrs(cx, this.id, Aim::To, &[(X_PIV, goal.as_ref())], timing)
    }

    /// Changes the location, the rotation and the scale over time.
    fn r#move(
        cx: &mut Cx,
        this: Obj<Transform>,
        #[or(Vec3::ZERO)] loc: Vec3,
        #[or(Vec3::ZERO)] rot: Vec3,
        #[or(Vec3::ZERO)] scl: Vec3,
        timing: Timing,
    ) -> Eased {
        let runs: [(_, &[f32]); 3] = [(X_LOC, loc.as_ref()), (X_ROT, rot.as_ref()), (X_SCL, scl.as_ref())];
        ease_attrs(cx, this.id, Aim::By, &runs, timing)
    }

    /// Takes the location, the rotation and the scale to goals over time.
    fn seek(
        cx: &mut Cx,
        this: Obj<Transform>,
        #[or(Vec3::ZERO)] loc: Vec3,
        #[or(Vec3::ZERO)] rot: Vec3,
        #[or(Vec3::ONE)] scl: Vec3,
        timing: Timing,
    ) -> Eased {
        let runs: [(_, &[f32]); 3] = [(X_LOC, loc.as_ref()), (X_ROT, rot.as_ref()), (X_SCL, scl.as_ref())];
        ease_attrs(cx, this.id, Aim::To, &runs, timing)
    }

    /// Shifts y and z by these amounts for each unit of x.
    fn setShearByX(world: &mut World, this: Obj<Transform>, #[or(0.0)] y: f32, #[or(0.0)] z: f32) {
        set_shear(world, this, 0, [y, z]);
    }

    /// Shifts x and z by these amounts for each unit of y.
    fn setShearByY(world: &mut World, this: Obj<Transform>, #[or(0.0)] x: f32, #[or(0.0)] z: f32) {
        set_shear(world, this, 1, [x, z]);
    }

    /// Shifts x and y by these amounts for each unit of z.
    fn setShearByZ(world: &mut World, this: Obj<Transform>, #[or(0.0)] x: f32, #[or(0.0)] y: f32) {
        set_shear(world, this, 2, [x, y]);
    }

    /// Links `INHERIT_TRANSFORM` to a parent, or unlinks it.
    fn setParent(world: &mut World, this: Obj<Transform>, parent: Option<Obj<Node>>) {
        world.inherit(this.id, attr::INHERIT_TRANSFORM, parent.map(Id::from), attr::TRANSFORM_TRAIT);
    }

    /// Converts a point from model space to the world, as of the last update.
    fn modelToWorld(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] point: Vec3) -> Vec3 {
        world[this].world.transform_point3(point)
    }

    /// Converts a point from the world to model space, as of the last update.
    fn worldToModel(world: &mut World, this: Obj<Transform>, #[or(Vec3::ZERO)] point: Vec3) -> Vec3 {
        world[this].world_inverse().transform_point3(point)
    }
}
