//! What `moai.replication` needs from Rust. It has checked the types of the arguments.

use moai_net::PeerId;
use moai_net::replication::{Field, FieldType, KindId, MAX_EVENT_BYTES, MAX_REWIND, RoomId, View};
use moai_net::rpc::{self, Value};

use super::authority::{self, centered, run_input};
use super::bodies::{body_of, find_body};
use super::collections::{read_edit, read_scalar};
use super::definition::read_definition;
use super::native::error;
use super::options::seconds;
use super::replicas::predict;
use super::replication::{attributes_of, clear_foreign_entities, schema_of};
use super::rewind::rewind_entities;
use super::values::read_values;
use super::visibility::will_show;
use crate::bind::prelude::*;
use crate::network::replication::{EntityLink, Origin};

const SERVER_ONLY: &str = "only the server can do that, or a game that is offline";

fn link_of(cx: &Cx, object: Local) -> Option<EntityLink> {
    cx.network.replication.by_node.get(cx.id(object)?).copied()
}

/// A script's value, as the other side will have it.
fn validate_field(cx: &Cx, kind: KindId, label: &str, field: &Field, value: Local) -> Fallible<Value> {
    let name = &cx.network.replication.kinds.all()[kind].name;
    let refuse = |problem| error(format!("kind \"{name}\": {label} \"{}\" {problem}", field.name));
    read_scalar(cx, field.kind, value).map_err(refuse)
}

/// Readies the body of a node that is to stand for an entity, or says what is wrong with it.
fn prepare_body(cx: &Cx, node: Id, is_predicted: bool) -> Result<(), &'static str> {
    let body = find_body(&cx.world, node).ok_or("must return a MOAIBox2DBody, or a node whose parent is one")?;
    if is_predicted && body.space().version() != 3 {
        return Err("has returned a body that cannot be predicted, because its world lacks setSolver(3)");
    }
    if is_predicted {
        body.space().make_repeatable();
    }
    let replication = &cx.network.replication;
    let predicted = replication.client.iter().flat_map(|client| client.predicted_bodies());
    let mut others = predicted.filter_map(|entity| body_of(&cx.world, replication.by_entity.get(&entity)?));
    if is_predicted && others.next().is_some_and(|other| other.space().id() != body.space().id()) {
        return Err("has returned a body in a second world, and a client predicts only one world at a time");
    }
    Ok(())
}

/// Replication, below its Lua module. Kinds and fields are numbered from 1.
#[class(hidden, singleton)]
impl ReplicationNative {
    /// Returns the kind's number, and the names of its single fields, its inputs and its collections, in order.
    fn define(cx: &mut Cx, name: String, definition: Local) -> Fallible<(usize, Local, Local, Local)> {
        let refuse = |problem| error(format!("kind \"{name}\": {problem}"));
        let (schema, attributes) = read_definition(cx, name.clone(), definition).map_err(refuse)?;
        let [state, input] = [&schema.state, &schema.input]
            .map(|fields| cx.table_of((1usize..).zip(fields), |cx, field| cx.push(field.name.as_str())));
        let collections = cx.list_of(&schema.collections, |cx, collection| cx.push(collection.name.as_str()));
        let replication = &mut cx.network.replication;
        let kind = replication.kinds.define(schema).map_err(refuse)?;
        if kind == replication.attributes.len() {
            replication.attributes.push(attributes.into());
        }
        Ok((kind + 1, state, input, collections))
    }

    /// Raises an error on a client.
    fn checkAuthority(cx: &mut Cx, function: String) -> Fallible {
        if cx.network.origin() != Origin::Here {
            return Err(error(format!("{function}: {SERVER_ONLY}")));
        }
        clear_foreign_entities(cx);
        Ok(())
    }

    /// Raises an error unless an object can stand for an entity of a kind.
    fn checkObject(cx: &mut Cx, kind: u32, object: Local) -> Fallible {
        let kind = kind as usize - 1;
        let (schema, attributes) = (schema_of(cx, kind), attributes_of(cx, kind));
        let refuse = |problem: &str| error(format!("kind \"{}\": create {problem}", schema.name));
        let node = cx.id(object).filter(|&id| cx.world.get::<Node>(id).is_some());
        let node = node.ok_or_else(|| refuse("must return a node, such as a MOAIProp"))?;
        if link_of(cx, object).is_some() {
            return Err(refuse("has returned an object that is an entity already"));
        }
        if schema.has_body {
            prepare_body(cx, node, schema.is_predicted(true)).map_err(refuse)?;
        } else if !schema.input.is_empty() && find_body(&cx.world, node).is_some_and(|body| body.id() == node) {
            let text = format!("kind \"{}\": its body is not predicted without body = true", schema.name);
            cx.log.warn("", &Warning::new(text));
        }
        match attributes.sources.iter().position(|&attr| cx.world.number_attr(node, attr).is_none()) {
            Some(lacking) => {
                let name = &schema.attributes[lacking].name;
                Err(refuse(&format!("has returned an object that has no number for the attribute {name}")))
            }
            None => Ok(()),
        }
    }

    /// Makes an entity of an object that has been checked, and returns its ID.
    fn spawn(cx: &mut Cx, kind: u32, object: Obj<Node>) -> f64 {
        let (kind, node) = (kind as usize - 1, object.id);
        let body = find_body(&cx.world, node).filter(|_| schema_of(cx, kind).has_body).map(|body| body.id());
        let replication = &mut cx.network.replication;
        let entity = replication.server.spawn(&replication.kinds, kind);
        replication.bind(EntityLink {
            entity,
            key: replication.server.key(entity),
            node,
            kind,
            body,
            is_attached: false,
        });
        if cx.network.local_peer().is_some() {
            cx.network.local.undecided.push(entity);
        }
        cx.world.report_next_update(node);
        cx.world.mark(node);
        entity as f64
    }

    /// Ends an entity.
    fn despawn(cx: &mut Cx, object: Local, reason: Local) {
        let reason = cx.bytes(reason).unwrap_or_default().to_vec();
        link_of(cx, object).into_iter().for_each(|link| authority::despawn(cx, link, &reason));
    }

    /// Returns a value as a field of a type holds it, or nil and what the value must be.
    fn checkValue(cx: &mut Cx, kind: String, value: Local) -> (Local, Option<String>) {
        match FieldType::parse(&kind).and_then(|kind| read_scalar(cx, kind, value)) {
            Ok(value) => (cx.push(&value), None),
            Err(problem) => (cx.push(()), Some(problem)),
        }
    }

    /// Sends a change to a collection. The action is "set", "insert" or "remove", and the entry's keys follow the value.
    fn edit(cx: &mut Cx, object: Local, collection: u32, action: Local, value: Local, path: Rest) -> Fallible {
        let Some(link) = link_of(cx, object) else { return Ok(()) };
        let edit = read_edit(cx, &schema_of(cx, link.kind), (collection as usize - 1, action, value), path);
        cx.network.replication.server.edit(link.entity, edit.ok_or_else(|| error("the change does not fit its type"))?);
        Ok(())
    }

    /// Sends an event, or on a client notes it. Returns whether this side runs it now.
    fn emit(cx: &mut Cx, object: Local, name: String, is_guess: bool, arguments: Rest) -> Fallible<bool> {
        let refuse = |problem| error(format!("event \"{name}\": {problem}"));
        let arguments = read_values(cx, arguments).map_err(refuse)?;
        let arguments = rpc::encode(&arguments).map_err(|cause| refuse(cause.to_string()))?;
        if arguments.len() > MAX_EVENT_BYTES {
            return Err(refuse(format!("its arguments take more than {MAX_EVENT_BYTES} bytes")));
        }
        let Some(link) = link_of(cx, object) else { return Ok(false) };
        let Some(event) = schema_of(cx, link.kind).events.iter().position(|it| *it == name) else { return Ok(false) };
        let replication = &mut cx.network.replication;
        if replication.origin != Origin::Here {
            let client = replication.client.as_mut().filter(|_| !replication.is_replaying && !is_guess);
            return Ok(client.is_some_and(|client| client.predict_event(link.entity, event, arguments)));
        }
        replication.server.emit(link.entity, event, arguments);
        Ok(cx.network.local_peer().is_none_or(|peer| will_show(cx, peer, link.entity)))
    }

    /// Returns an event's arguments in a list, and their number. A server's malformed arguments give nothing.
    fn decodeEvent(cx: &mut Cx, bytes: Bytes) -> Option<(Local, usize)> {
        let arguments = rpc::decode(&bytes.0).ok()?;
        Some((cx.list_of(&arguments, |cx, value| cx.push(value)), arguments.len()))
    }

    /// Attaches an entity to another, or with nil detaches it.
    fn attach(cx: &mut Cx, object: Local, parent: Local) {
        let Some(link) = link_of(cx, object) else { return };
        let parent = link_of(cx, parent).map(|parent| parent.entity);
        cx.network.replication.bind(EntityLink { is_attached: parent.is_some(), ..link });
        cx.network.replication.server.set_parent(link.entity, parent);
        cx.world.mark(link.node);
    }

    /// Moves an entity to a room, or with 0 to none.
    fn setRoom(cx: &mut Cx, object: Local, room: f64) {
        link_of(cx, object)
            .into_iter()
            .for_each(|link| cx.network.replication.server.set_room(link.entity, room as RoomId));
    }

    /// Moves a peer to a room, or with 0 to none.
    fn setPeerRoom(cx: &mut Cx, peer: f64, room: f64) {
        let peer = cx.network.peer(Some(peer));
        peer.into_iter().for_each(|peer| cx.network.replication.server.set_peer_room(peer, room as RoomId));
    }

    /// Whether a peer sees an entity, or will with the next snapshot.
    fn sees(cx: &mut Cx, peer: f64, object: Local) -> bool {
        cx.network
            .peer(Some(peer))
            .zip(link_of(cx, object))
            .is_some_and(|(peer, link)| will_show(cx, peer, link.entity))
    }

    /// Whether this side is a client that predicts an entity.
    fn isPredicted(cx: &mut Cx, object: Local) -> bool {
        let client = cx.network.replication.client.as_ref();
        client.zip(link_of(cx, object)).is_some_and(|(client, link)| client.is_predicted(link.entity))
    }

    /// Whether a client is running inputs and steps of physics for a second time.
    fn isReplaying(cx: &mut Cx) -> bool {
        cx.network.replication.is_replaying
    }

    /// Returns the value as the field holds it. Nothing is sent from a client, or for an entity that has gone.
    fn setField(cx: &mut Cx, kind: u32, object: Local, field: u32, value: Local) -> Fallible<Local> {
        let (kind, field) = (kind as usize - 1, field as usize - 1);
        let value = validate_field(cx, kind, "field", &cx.network.replication.kinds.all()[kind].state[field], value)?;
        let held = cx.push(&value);
        if let Some(link) = link_of(cx, object).filter(|link| link.kind == kind) {
            cx.network.replication.server.set_field(link.entity, field, value);
        }
        Ok(held)
    }

    /// Gives an entity to a peer, or to nobody.
    fn setOwner(cx: &mut Cx, object: Local, peer: Option<f64>) {
        let owner = peer.and_then(|_| cx.network.peer(peer));
        link_of(cx, object).into_iter().for_each(|link| cx.network.replication.server.set_owner(link.entity, owner));
    }

    /// On a client, the ID of an entity's owner, and whether that is this client.
    fn owner(cx: &mut Cx, object: Local) -> Option<(u32, bool)> {
        let client = cx.network.replication.client.as_ref()?;
        let owner = client.owner(link_of(cx, object)?.entity)?;
        Some((if owner == PeerId::LOCAL.client_id() { 0 } else { owner }, owner == client.server().client_id()))
    }

    /// Has clients jump to where the entity is at the next snapshot.
    fn teleport(cx: &mut Cx, object: Local) {
        if let Some(link) = link_of(cx, object) {
            cx.network.replication.server.teleport(link.entity);
            cx.world.mark(link.node);
        }
    }

    /// Runs an input, and says whether it has.
    fn steer(cx: &mut Cx, object: Local, input: Local) -> Fallible<bool> {
        let Some(link) = link_of(cx, object) else { return Ok(false) };
        let (schema, mut values) = (schema_of(cx, link.kind), Vec::new());
        for field in &schema.input {
            let value = cx.get(input, field.name.as_str());
            let value = validate_field(cx, link.kind, "input", field, value)?;
            values.push(if value == Value::Nil { field.kind.default_value() } else { value });
        }
        if cx.network.replication.origin != Origin::Here {
            return Ok(!cx.network.replication.is_replaying && predict(cx, link, values));
        }
        run_input(cx, link, &values);
        Ok(true)
    }

    /// Sets what a peer sees.
    fn setView(cx: &mut Cx, peer: f64, center: Local, radius: Option<f32>, budget: Option<f64>) -> Fallible {
        let node = cx.id(center).filter(|&id| cx.world.transforms.get(id).is_some());
        if node.is_none() && cx.kind(center) != Kind::Nil {
            return Err(error("a view's center must be a transform, such as a prop or a camera"));
        }
        node.into_iter().for_each(|node| moai_sim::force_update(&mut Callbacks(cx), node));
        if let Some(peer) = cx.network.peer(Some(peer)) {
            let view = centered(&cx.world, node, View { center: [0.0; 3], radius, budget });
            cx.network.replication.views.insert(peer, (node, view));
            cx.network.replication.server.set_view(peer, view);
        }
        Ok(())
    }

    /// Sets those options that are given.
    fn configure(cx: &mut Cx, budget: Option<f64>, max_rewind: Local) -> Fallible {
        if cx.kind(max_rewind) != Kind::Nil {
            let seconds = seconds(cx, max_rewind, 0.0).map(|time| time.as_secs_f64());
            let seconds = seconds.ok().filter(|&seconds| seconds <= MAX_REWIND);
            cx.network.replication.server.settings.max_rewind = seconds
                .ok_or_else(|| error(format!("option 'maxRewind': it must be from 0 to {MAX_REWIND} seconds")))?;
        }
        let settings = &mut cx.network.replication.server.settings;
        settings.budget = budget.unwrap_or(settings.budget);
        Ok(())
    }

    /// Calls a function, which thus cannot yield, with the world as a peer drew it.
    fn rewind(cx: &mut Cx, peer: Option<f64>, drawn: Option<f64>, body: Callback) -> Fallible {
        let run = |cx: &mut Cx| _ = cx.call::<0>(body.0, |_| {});
        match peer.and_then(|_| cx.network.peer(peer)) {
            Some(peer) => rewind_entities(cx, peer, drawn, run),
            None => {
                run(cx);
                Ok(())
            }
        }
    }

    /// The server's time, and the time that is drawn.
    fn time(cx: &mut Cx) -> (f64, f64) {
        if cx.network.origin() == Origin::Here {
            let time = cx.network.replication.server.time();
            return (time, time);
        }
        let (now, ping) = (cx.network.now(), cx.network.status().ping.unwrap_or_default());
        let times = cx.network.replication.client.as_ref().and_then(|client| client.times(now));
        times.map_or((0.0, 0.0), |(latest, drawn)| (latest + ping.as_secs_f64() / 2.0, drawn))
    }
}
