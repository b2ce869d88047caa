//! Entities that have Box2D bodies, and a client's prediction of those.

use moai_net::replication::{BODY_ATTRIBUTES, BodyCorrection, Client, PhysicsCorrection};
use moai_physics::{Body, BodyKind, Live, Replay};

use super::definition::{Numbers, read_attrs, write_attrs};
use super::replicas::roll_back_state;
use super::replication::{Turn, attributes_of, call_node_hook, run_move, schema_of};
use crate::bind::prelude::*;
use crate::network::replication::EntityLink;

/// Returns the body that a node is, or that is its parent.
pub(crate) fn find_body(world: &World, node: Id) -> Option<Body> {
    Live::of(world, node).or_else(|| Live::of(world, world.attr_link(node, attr::INHERIT_TRANSFORM)?.0))
}

/// Returns `None` also if a script has destroyed the body.
#[inline]
pub(crate) fn body_of(world: &World, link: &EntityLink) -> Option<Body> {
    Live::of(world, link.body?)
}

pub(crate) fn motion_of(body: &Body) -> impl Iterator<Item = f64> + use<> {
    body.motion().into_iter().flat_map(|vector| vector.to_array()).map(f64::from)
}

/// Returns the pose and the rates at the end of an entity's attributes.
pub(crate) fn motion_in(values: &[f64]) -> [Vec3; 2] {
    let motion = values.last_chunk::<BODY_ATTRIBUTES>().copied().unwrap_or_default().map(|value| value as f32);
    [Vec3::from_slice(&motion[..3]), Vec3::from_slice(&motion[3..])]
}

/// Shows a body on a client. For a predicted body, the attributes are offsets from where its physics has it.
pub(crate) fn pose_body(cx: &mut Cx, link: &EntityLink, [pose, _]: [Vec3; 2], is_predicted: bool) {
    let Some(body) = body_of(&cx.world, link) else { return };
    body.set_drawn_offset(&mut cx.world, if is_predicted { pose } else { Vec3::ZERO });
    if is_predicted {
        return;
    }
    // These fail only for a world that has stopped, or a place that is out of its range.
    if body.kind() == BodyKind::Dynamic && cx.network.replication.held_bodies.insert(body.id()) {
        _ = body.set_kind(&mut Callbacks(cx), BodyKind::Kinematic);
    }
    if let Some(body) = body_of(&cx.world, link) {
        _ = body.set_motion(&mut cx.world, [pose, Vec3::ZERO]);
    }
}

fn predicted_links(cx: &Cx) -> Vec<EntityLink> {
    let replication = &cx.network.replication;
    let entities = replication.client.iter().flat_map(Client::predicted_bodies);
    entities.filter_map(|entity| replication.by_entity.get(&entity).copied()).collect()
}

/// Corrects the predicted bodies if a snapshot has come, and runs the other players' guessed inputs for this step.
pub(crate) fn predict_bodies(cx: &mut Cx) {
    let links = predicted_links(cx);
    let Some(space) = links.iter().find_map(|link| body_of(&cx.world, link)).map(|body| body.space().clone()) else {
        return;
    };
    let dt = cx.pacer.step;
    let correction = cx.network.replication.client.as_mut().and_then(|client| client.correct_bodies(space.steps(), dt));
    if let Some(PhysicsCorrection { lead, bodies }) = correction {
        let subjects: Vec<_> = bodies.into_iter().filter_map(|body| CorrectedBody::new(cx, body)).collect();
        let mut replay = space.go_back(&mut cx.world, lead, dt as f32).ok();
        cx.network.replication.is_replaying = true;
        subjects.iter().for_each(|subject| subject.restore(cx, replay.as_ref()));
        for step in space.steps().. {
            let is_past = replay.as_ref().is_some_and(Replay::has_steps);
            subjects.iter().for_each(|subject| subject.run_inputs(cx, step, is_past));
            if !replay.as_mut().is_some_and(|replay| replay.step(&mut Callbacks(cx))) {
                break;
            }
        }
        let is_predicted = |id| subjects.iter().any(|subject| subject.link.body == Some(id));
        replay.into_iter().for_each(|replay| replay.finish(&mut cx.world, is_predicted));
        cx.network.replication.is_replaying = false;
        subjects.iter().for_each(|subject| subject.finish(cx));
    }
    for link in links {
        let guess =
            cx.network.replication.client.as_ref().and_then(|client| client.guess(link.entity)).map(<[_]>::to_vec);
        guess.into_iter().for_each(|guess| run_move(cx, link.node, &guess, Turn::Guess));
    }
}

/// A body that is being corrected.
struct CorrectedBody {
    link: EntityLink,
    correction: BodyCorrection,
    before: Numbers,
}

impl CorrectedBody {
    fn new(cx: &mut Cx, correction: BodyCorrection) -> Option<Self> {
        let link = *cx.network.replication.by_entity.get(&correction.entity)?;
        let body = body_of(&cx.world, &link)?;
        if cx.network.replication.held_bodies.remove(&body.id()) {
            _ = body.set_kind(&mut Callbacks(cx), BodyKind::Dynamic);
        }
        Some(Self { link, correction, before: motion_of(&body_of(&cx.world, &link)?).collect() })
    }

    /// Puts the entity in the server's state.
    fn restore(&self, cx: &mut Cx, replay: Option<&Replay>) {
        let Self { link, correction: BodyCorrection { values, is_stale, state, changes, .. }, .. } = self;
        roll_back_state(cx, link, state, changes);
        let attributes = attributes_of(cx, link.kind);
        write_attrs(&mut cx.world, link.node, &attributes.targets, values);
        let Some(body) = body_of(&cx.world, link) else { return };
        // A body that is as close to the server's as a snapshot can tell is left alone, so that it can sleep.
        let schema = schema_of(cx, link.kind);
        let mut wanted = values.iter().zip(&schema.attributes).skip(attributes.targets.len()).zip(motion_of(&body));
        let is_right = wanted.all(|((theirs, attribute), ours)| (ours - theirs).abs() <= attribute.precision / 2.0);
        let keeps_own_past = is_right || (*is_stale && replay.is_some_and(|replay| replay.remembers(&body)));
        if !keeps_own_past {
            _ = body.set_motion(&mut cx.world, motion_in(values));
        }
    }

    /// Runs the inputs that came before a step. A guess for the present step is left to that step.
    fn run_inputs(&self, cx: &mut Cx, step: u64, is_past: bool) {
        let own = self.correction.inputs.iter().filter(|(given, _)| *given == step).map(|(_, input)| input);
        let guess = self.correction.guess.iter().filter(|_| is_past);
        own.chain(guess).for_each(|input| run_move(cx, self.link.node, input, Turn::Replay));
    }

    /// Has the client smooth the difference that the correction has made.
    fn finish(&self, cx: &mut Cx) {
        let (link, targets) = (&self.link, &attributes_of(cx, self.link.kind).targets);
        if let Some(body) = body_of(&cx.world, link) {
            let mut values = read_attrs(&cx.world, link.node, targets);
            values.extend(motion_of(&body).zip(&self.before).map(|(after, before)| after - before));
            cx.network.replication.client.iter_mut().for_each(|client| client.replayed(link.entity, &mut values));
            write_attrs(&mut cx.world, link.node, targets, &values);
            pose_body(cx, link, motion_in(&values), true);
        }
        call_node_hook(cx, "endReplay", link.node, |_| {});
    }
}
