//! A body as a node: its transform follows Box2D, and Box2D follows what links write to its x, y and z rotation.

use glam::{Affine3A, BVec3, Mat3A, Vec2, Vec3, Vec3A, vec3a};
use moai_sim::graph::NodePart;
use moai_sim::graph::attr::{X_LOC, X_ROT};
use moai_sim::scene::Transform;
use moai_sim::{Host, Id, Part, World};

use crate::change::BodyChange;
use crate::solver::{BodyState, Pose};
use crate::units::{Scale, Unit};
use crate::{Body, Live};

struct BodyNode;

impl Part for BodyNode {}

impl NodePart for BodyNode {
    fn update(host: &mut dyn Host, id: Id) {
        let world = host.world();
        let body = world.get::<Live<Body>>(id).and_then(Live::handle);
        if let Some(body) = body.filter(|body| written(world, body).any()).cloned() {
            body.request(host, BodyChange::FollowAttributes);
        }
    }
}

pub(crate) fn attach(world: &mut World, id: Id) {
    let mut transform = Transform::default();
    transform.is_driven = true;
    world.add(id, transform);
    world.add_node_part(id, BodyNode);
}

/// Copies a body's position and angle to its node, and marks the node if they have changed.
pub(crate) fn sync_node(world: &mut World, body: &BodyState, Pose { position, radians, turn }: Pose, scale: Scale) {
    let pose = scale.export_vector(position).extend(scale.export(Unit::Degrees, radians));
    let old = body.pose.replace(pose);
    if pose == old {
        return;
    }
    let Some(transform) = world.transforms.get_mut(body.id) else { return };
    // What has been written since the last time waits for the node's update.
    let current = attributes(transform);
    set_attributes(transform, Vec3::select(current.cmpeq(old), pose, current));
    set_matrix(world, body, turn);
}

/// `turn` is the cosine and the sine of the body's angle.
pub(crate) fn set_matrix(world: &mut World, body: &BodyState, turn: Vec2) {
    let Some(transform) = world.transforms.get_mut(body.id) else { return };
    let (mut pose, mut turn, offset) = (body.pose.get(), turn, body.drawn_offset.get());
    if offset != Vec3::ZERO {
        (pose, turn) = (pose + offset, Vec2::from_angle(offset.z.to_radians()).rotate(turn));
    }
    let matrix3 = Mat3A::from_cols(vec3a(turn.x, turn.y, 0.0), vec3a(-turn.y, turn.x, 0.0), Vec3A::Z);
    transform.world = Affine3A { matrix3, translation: pose.with_z(0.0).into() };
    world.mark_moved(body.id);
}

pub(crate) fn follow_attributes(world: &mut World, body: &Body) {
    let written = written(world, body);
    let transform = &mut world.transforms[body.id()];
    let pose = Vec3::select(written, attributes(transform), body.position().extend(body.angle()));
    set_attributes(transform, body.state.pose.get());
    // A link has no call site for a warning, so an invalid position is ignored.
    _ = body.move_to(world, pose.truncate(), pose.z);
}

fn written(world: &World, body: &Body) -> BVec3 {
    attributes(&world.transforms[body.id()]).cmpne(body.state.pose.get())
}

fn attributes(transform: &Transform) -> Vec3 {
    transform.get(X_LOC).with_z(transform.get(X_ROT).z)
}

fn set_attributes(transform: &mut Transform, pose: Vec3) {
    transform.set(X_LOC, pose.with_z(0.0));
    transform.set(X_ROT, Vec3::ZERO.with_z(pose.z));
}
