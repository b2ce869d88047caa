//! Lag compensation: puts entities where a client drew them, with their bodies and their children.

use moai_net::PeerId;
use moai_physics::{Body, SavedPose};

use super::bodies::{body_of, find_body, motion_in};
use super::definition::{Numbers, read_attrs, write_attrs};
use super::replication::attributes_of;
use crate::bind::prelude::*;
use crate::network::replication::{EntityLink, KindAttributes};

const POSE: [Attr; 3] = [attr::X_LOC, attr::X_LOC.offset(1), attr::X_ROT.offset(2)];
const WORLD_POSE: [Attr; 3] = [attr::WORLD_X_LOC, attr::WORLD_X_LOC.offset(1), attr::WORLD_Z_ROT];

/// What is needed to bring one thing back to the present.
enum Undo {
    Attributes(Id, Vec<Attr>, Numbers),
    Body(Body, SavedPose),
}

impl Undo {
    fn node(&self) -> Id {
        match self {
            Self::Attributes(node, ..) => *node,
            Self::Body(body, _) => body.id(),
        }
    }

    /// Returns what a script must not change while it is in the past.
    fn read(&self, world: &World) -> Numbers {
        match self {
            Self::Attributes(node, attrs, _) => read_attrs(world, *node, attrs),
            Self::Body(body, _) => read_attrs(world, body.id(), &POSE),
        }
    }
}

/// Runs `test` with entities where a client drew them.
pub(crate) fn rewind_entities(cx: &mut Cx, peer: PeerId, drawn: Option<f64>, test: impl FnOnce(&mut Cx)) -> Fallible {
    let replication = &cx.network.replication;
    let drawn = drawn.or(replication.mover.filter(|&(mover, _)| mover == peer).map(|(_, drawn)| drawn));
    let past = replication.server.rewind(peer, drawn).into_iter();
    let past: Vec<_> =
        past.filter_map(|(entity, values)| Some((*replication.by_entity.get(&entity)?, values))).collect();

    let mut undos = Vec::new();
    past.iter().for_each(|(link, values)| rewind_own_values(cx, link, values, &mut undos));
    // A place in the world also depends on the parents, which have now been moved.
    for (link, values) in past.iter().filter(|(link, _)| !link.is_attached) {
        undos.extend(rewind_world_pose(cx, link.node, &attributes_of(cx, link.kind), values));
    }
    let nodes: Vec<_> = undos.iter().map(Undo::node).collect();
    update_with_children(cx, &nodes);

    let read_all =
        |cx: &Cx| -> Vec<_> { undos.iter().flat_map(|undo| undo.read(&cx.world)).map(f64::to_bits).collect() };
    let rewound = read_all(cx);
    test(cx);
    let has_moved = read_all(cx) != rewound;
    for undo in undos.into_iter().rev() {
        match undo {
            Undo::Attributes(node, attrs, values) => write_attrs(&mut cx.world, node, &attrs, &values),
            Undo::Body(body, pose) => body.restore_pose(&mut cx.world, pose),
        }
    }
    update_with_children(cx, &nodes);
    if has_moved {
        return Err(Fault::Error(
            "the function has changed an entity in the past; change it after rewind returns".into(),
        ));
    }
    Ok(())
}

fn rewind_own_values(cx: &mut Cx, link: &EntityLink, values: &[f64], undos: &mut Vec<Undo>) {
    let attributes = attributes_of(cx, link.kind);
    let attrs = if link.is_attached { &attributes.targets } else { &attributes.sources };
    undos.push(Undo::Attributes(link.node, attrs.clone(), read_attrs(&cx.world, link.node, attrs)));
    // Writing an attribute that is computed, such as a place in the world, does nothing.
    write_attrs(&mut cx.world, link.node, attrs, values);
    undos.extend(body_of(&cx.world, link).and_then(|body| move_body(&mut cx.world, body, motion_in(values)[0])));
}

/// Moves a node to the place in the world that `values` give it. If its parent is a body, the body moves.
fn rewind_world_pose(cx: &mut Cx, node: Id, attributes: &KindAttributes, values: &[f64]) -> Option<Undo> {
    let wanted =
        WORLD_POSE.map(|attr| attributes.sources.iter().position(|&it| it == attr).map(|it| values[it] as f32));
    wanted.iter().flatten().next()?;
    moai_sim::force_update(&mut Callbacks(cx), node);
    let world = &mut cx.world;
    let present = Vec3::from(WORLD_POSE.map(|attr| world.number_attr(node, attr).unwrap_or(0.0)));
    let change = Vec3::from([0, 1, 2].map(|index| wanted[index].map_or(0.0, |wanted| wanted - present[index])));
    if let Some(body) = find_body(world, node) {
        let arm = Vec2::from_angle(change.z.to_radians()).rotate(body.position() - present.truncate());
        let pose = ((present + change).truncate() + arm).extend(body.angle() + change.z);
        return move_body(world, body, pose);
    }
    let parent = world.attr_link(node, attr::INHERIT_TRANSFORM).and_then(|(parent, _)| world.transforms.get(parent));
    let shift = parent.map_or(change, |parent| parent.world_inverse().transform_vector3(change.with_z(0.0)));
    let old = read_attrs(world, node, &POSE);
    let new = [old[0] + f64::from(shift.x), old[1] + f64::from(shift.y), old[2] + f64::from(change.z)];
    write_attrs(world, node, &POSE, &new);
    Some(Undo::Attributes(node, POSE.into(), old))
}

/// A body cannot be moved from a collision handler, and then stays where it is.
fn move_body(world: &mut World, body: Body, pose: Vec3) -> Option<Undo> {
    let saved = body.save_pose();
    body.place(world, pose.truncate(), pose.z).ok().map(|()| Undo::Body(body, saved))
}

fn update_with_children(cx: &mut Cx, nodes: &[Id]) {
    for &node in nodes {
        for node in [node].into_iter().chain(cx.world.descendants(node, |_| true)) {
            moai_sim::force_update(&mut Callbacks(cx), node);
        }
    }
}
