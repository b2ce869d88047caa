//! The entities that a client predicts: their inputs, their corrections and their events.

use super::predicted_events::PredictedEvent;
use super::prediction::Prediction;
use super::{Changes, Client, ClientEvent, ReplicaKey};
use crate::replication::messages::Input;
use crate::replication::{BODY_ATTRIBUTES, TICKS_PER_SECOND, Tick};
use crate::{EntityId, Value};

/// The server's state of all the bodies that a client predicts. Put them in that state, take the steps again with their
/// inputs, and call [`Client::replayed`] for each.
pub struct PhysicsCorrection {
    /// How many of the client's physics steps are later than this state.
    pub lead: u64,
    pub bodies: Vec<BodyCorrection>,
}

pub struct BodyCorrection {
    pub entity: EntityId,
    pub values: Vec<f64>,
    /// The snapshot had no record of this moving body, so the client's own past is the better guess.
    pub is_stale: bool,
    pub state: Vec<Value>,
    pub changes: Changes,
    /// The client's own inputs, each with the number of steps that had been taken when it was given.
    pub inputs: Vec<(u64, Vec<Value>)>,
    /// Another player's last input, to be run before every step.
    pub guess: Option<Vec<Value>>,
}

impl Client {
    /// Starts, stops or corrects a replica's prediction after a record, once the game has the replica.
    pub(super) fn refresh(&mut self, key: ReplicaKey) {
        if !self.replicas[key].is_spawned {
            return;
        }
        self.activate(key);
        let (playhead, is_owner) = (self.playhead(), self.owns(key));
        let replica = &mut self.replicas[key];
        let (is_predicted, has_body) = (replica.schema.is_predicted(is_owner), replica.schema.has_body);
        if is_predicted && replica.prediction.is_none() {
            let mut shown = vec![0.0; replica.schema.attributes.len()];
            replica.pose(playhead, 0.0, &mut shown);
            clear_body(&mut shown, has_body);
            replica.prediction = Some(Box::new(Prediction::new(&shown)));
            self.predicted.insert(replica.id, key);
        } else if !is_predicted && replica.prediction.take().is_some() {
            self.predicted.remove(&replica.id);
            let fields = replica.state.iter().cloned().enumerate().collect();
            self.queue_changes(key, Changes { fields, ..Changes::default() });
            return self.recount(key);
        }
        let Some(prediction) = &mut replica.prediction else { return };
        if !is_owner {
            prediction.inputs.clear();
        }
        if has_body {
            self.are_bodies_outdated = true;
        } else if !std::mem::replace(&mut prediction.is_outdated, true) {
            self.corrections.push_back(key);
        }
    }

    fn owns(&self, key: ReplicaKey) -> bool {
        self.replicas[key].owner == Some(self.server.client_id())
    }

    pub(super) fn confirm_input(&mut self, key: ReplicaKey, number: u64, tick: Tick, idle_steps: u64) {
        let replica = &mut self.replicas[key];
        self.confirmed_input = self.confirmed_input.max(number);
        let step = replica.prediction.as_mut().and_then(|prediction| prediction.confirm(number));
        if let Some(step) = step.filter(|_| replica.schema.has_body) {
            self.timeline.anchor(tick, step + 1 + idle_steps);
        }
    }

    /// Takes the next correction of an entity that has no body.
    pub(super) fn next_correction(&mut self) -> Option<ClientEvent> {
        loop {
            let key = self.corrections.pop_front()?;
            let Some(prediction) = self.replicas.get_mut(key).and_then(|it| it.prediction.as_mut()) else { continue };
            prediction.is_outdated = false;
            let inputs = prediction.inputs.iter().map(|input| input.values.clone()).collect();
            let (changes, replica) = (self.take_all_changes(key), &self.replicas[key]);
            let (entity, values, state) = (replica.id, replica.latest(), replica.state.clone());
            return Some(ClientEvent::Corrected { entity, values, state, changes, inputs });
        }
    }

    /// A predicted entity is ahead of the server, so its changes do not wait for the playhead.
    fn take_all_changes(&mut self, key: ReplicaKey) -> Changes {
        let mut all = Changes::default();
        while let Some(changes) = self.take_changes(key, Tick::MAX) {
            all.append(changes);
        }
        all
    }

    /// Returns the entities whose bodies this client predicts, oldest first.
    pub fn predicted_bodies(&self) -> impl Iterator<Item = EntityId> {
        self.predicted.iter().filter(|&(_, &key)| self.replicas[key].schema.has_body).map(|(&entity, _)| entity)
    }

    /// Returns the bodies' correction, if a snapshot has come since the last one. `present` counts the physics steps.
    pub fn correct_bodies(&mut self, present: u64, step_seconds: f64) -> Option<PhysicsCorrection> {
        if !std::mem::take(&mut self.are_bodies_outdated) {
            return None;
        }
        let mut bodies = Vec::new();
        for entity in self.predicted_bodies().collect::<Vec<_>>() {
            let (key, guess) = (self.predicted[&entity], self.guess(entity).map(<[Value]>::to_vec));
            let (changes, replica) = (self.take_all_changes(key), &self.replicas[key]);
            let inputs = replica.prediction.iter().flat_map(|prediction| &prediction.inputs);
            bodies.push(BodyCorrection {
                entity,
                values: replica.latest(),
                is_stale: replica.tick < self.tick && !replica.motion.is_resting,
                state: replica.state.clone(),
                changes,
                inputs: inputs.map(|input| (input.step, input.values.clone())).collect(),
                guess,
            });
        }
        let oldest_input = bodies.iter().filter_map(|body| Some(body.inputs.first()?.0)).min();
        Some(PhysicsCorrection { lead: self.timeline.lead(self.tick, present, step_seconds, oldest_input), bodies })
    }

    /// Returns the input to run in each step for a predicted body that another player steers.
    pub fn guess(&self, entity: EntityId) -> Option<&[Value]> {
        self.replicas[*self.predicted.get(&entity).filter(|&&key| !self.owns(key))?].last_input.as_deref()
    }

    pub fn is_predicted(&self, entity: EntityId) -> bool {
        self.predicted.contains_key(&entity)
    }

    /// Numbers an input, if the entity is ours to predict, and returns the attributes to run it on. `step` counts the
    /// steps of its body's physics. Call [`moved`](Self::moved) afterwards.
    pub fn steer(&mut self, entity: EntityId, values: Vec<Value>, step: u64) -> Option<Vec<f64>> {
        self.predicted.get(&entity).filter(|&&key| self.owns(key) && !self.replicas[key].schema.input.is_empty())?;
        self.last_input += 1;
        let input = Input { number: self.last_input, drawn: self.playhead().round() as Tick, values, step };
        let prediction = self.prediction(entity)?;
        prediction.add(input);
        Some(prediction.values.clone())
    }

    /// Takes a predicted entity's attributes after an input, and turns them into those to show. For a body, those are
    /// offsets from where its physics has it.
    pub fn moved(&mut self, entity: EntityId, values: &mut [f64]) {
        let has_body = self.predicted.get(&entity).is_some_and(|&key| self.replicas[key].schema.has_body);
        if let Some(prediction) = self.prediction(entity) {
            clear_body(values, has_body);
            prediction.values.copy_from_slice(values);
            prediction.pose(values);
        }
    }

    /// As [`moved`](Self::moved), after a correction's inputs. For a body, give how much the correction has changed it.
    pub fn replayed(&mut self, entity: EntityId, values: &mut [f64]) {
        let Some(&key) = self.predicted.get(&entity) else { return };
        self.activate(key);
        let (playhead, replica) = (self.playhead(), &mut self.replicas[key]);
        let Some(prediction) = &mut replica.prediction else { return };
        let distance = prediction.correct(&replica.schema.attributes, values);
        self.recent_corrections.retain(|&(then, other)| other > distance && then + TICKS_PER_SECOND > playhead);
        self.recent_corrections.push((playhead, distance));
        self.moved(entity, values);
    }

    /// Returns the farthest that a correction has moved an entity in the last second, if anything is predicted.
    pub(super) fn largest_correction(&self) -> Option<f64> {
        let recent = self.recent_corrections.iter().find(|&&(then, _)| then + TICKS_PER_SECOND > self.playhead());
        (!self.predicted.is_empty()).then(|| recent.map_or(0.0, |&(_, distance)| distance))
    }

    /// Notes an event that the client is about to run ahead of the server, if it predicts the entity.
    pub fn predict_event(&mut self, entity: EntityId, event: usize, arguments: Vec<u8>) -> bool {
        let (input, playhead) = (Some(self.last_input).filter(|&last| last > self.confirmed_input), self.playhead());
        if self.is_predicted(entity) {
            self.predicted_events.add(PredictedEvent { entity, event: (event, arguments), input, playhead });
        }
        self.is_predicted(entity)
    }

    fn prediction(&mut self, entity: EntityId) -> Option<&mut Prediction> {
        self.replicas[*self.predicted.get(&entity)?].prediction.as_deref_mut()
    }
}

fn clear_body(values: &mut [f64], has_body: bool) {
    values.iter_mut().rev().take(if has_body { BODY_ATTRIBUTES } else { 0 }).for_each(|value| *value = 0.0);
}
