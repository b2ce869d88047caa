use std::rc::Rc;

use box2d_rust::ShapeId;
use box2d_rust::body::{body_flags, get_body_transform, sync_body_flags};
use box2d_rust::core::NULL_INDEX;
use box2d_rust::sensor::{Sensor, destroy_sensor};
use box2d_rust::shape::{Shape, create_shape_proxy, destroy_shape, destroy_shape_proxy};
use moai_sim::Host;

use super::body::Body;
use super::engine::Engine;
use super::shape::{self, raw_filter};
use crate::error::Result;
use crate::shape::Geometry;
use crate::solver::{FixtureState, SolverFixture};

pub(crate) struct Fixture {
    pub(super) body: Body,
    /// The numbers of its shapes: one, or two for each link of a chain.
    pub(super) shapes: Vec<i32>,
    pub(super) state: Rc<FixtureState>,
}

impl Fixture {
    pub(super) fn new(body: Body, state: Rc<FixtureState>, geometry: Geometry) -> Result<Self> {
        let shapes = body.solver.try_with(|engine| {
            engine.has_had_chain |= matches!(geometry, Geometry::Chain { .. });
            let shapes = shape::create(&mut engine.world, body.id, geometry);
            let shapes: Vec<_> = shapes.iter().map(|shape| shape.index1 - 1).collect();
            shapes.iter().for_each(|&shape| engine.fixtures.insert(shape, state.clone()));
            engine.extend(body.index(), &shapes);
            // The body keeps its mass until the game resets it, and Box2D's assertions take that for a mistake.
            engine.world.bodies[body.index() as usize].flags &= !body_flags::DIRTY_MASS;
            sync_body_flags(&mut engine.world, body.index());
            shapes
        })?;
        Ok(Self { body, shapes, state })
    }

    fn change_shapes(&self, change: impl Fn(&mut Shape)) {
        self.for_each_shape(|engine, shape| change(&mut engine.world.shapes[shape as usize]));
    }

    fn for_each_shape(&self, call: impl Fn(&mut Engine, i32)) {
        self.body.solver.with(|engine| self.shapes.iter().for_each(|&shape| call(engine, shape)));
    }

    fn is_in(&self, fixtures: [&FixtureState; 2]) -> bool {
        fixtures.iter().any(|fixture| fixture.id == self.state.id)
    }

    fn end_all(&self, host: &mut dyn Host) {
        self.body.solver.end_contacts(host, self.body.index(), |fixtures| self.is_in(fixtures));
        self.body.solver.end_overlaps(host, &self.shapes);
    }
}

impl Engine {
    /// Makes a shape's proxy again. That gives the tree its category, and the next step looks for its contacts.
    fn renew_proxy(&mut self, shape: i32) {
        self.forget_move(shape);
        let world = &mut self.world;
        let body = world.shapes[shape as usize].body_id;
        let (kind, transform) = (world.bodies[body as usize].type_, get_body_transform(world, body));
        let shape = &mut world.shapes[shape as usize];
        if shape.proxy_key != NULL_INDEX {
            destroy_shape_proxy(shape, &mut world.broad_phase);
            create_shape_proxy(shape, &mut world.broad_phase, kind, transform, true);
        }
    }
}

impl SolverFixture for Fixture {
    fn set_friction(&self, friction: f32) {
        self.change_shapes(|shape| shape.material.friction = friction);
    }

    fn set_restitution(&self, restitution: f32) {
        self.change_shapes(|shape| shape.material.restitution = restitution.max(0.0));
    }

    /// Box2D has no call for this, so the shape is put in its list of sensors, or taken out.
    fn update_sensor(&self, host: &mut dyn Host) {
        let is_sensor = self.state.is_sensor.get();
        if self.body.solver.with(|engine| engine.is_sensor(self.shapes[0])) == is_sensor {
            return;
        }
        self.end_all(host);
        self.for_each_shape(|engine, shape| {
            let world = &mut engine.world;
            world.shapes[shape as usize].sensor_index = if is_sensor {
                world.sensors.push(Sensor::new(shape));
                world.sensors.len() as i32 - 1
            } else {
                destroy_sensor(world, shape);
                NULL_INDEX
            };
            engine.renew_proxy(shape);
        });
    }

    /// Box2D's own call would also end the contacts that the new filter allows.
    fn update_filter(&self, host: &mut dyn Host) {
        self.for_each_shape(|engine, shape| {
            engine.world.shapes[shape as usize].filter = raw_filter(self.state.filter.get());
            engine.renew_proxy(shape);
        });
        let is_forbidden = |[a, b]: [&FixtureState; 2]| self.is_in([a, b]) && !a.filter.get().allows(b.filter.get());
        self.body.solver.end_contacts(host, self.body.index(), is_forbidden);
    }

    fn remove(&self, host: &mut dyn Host) {
        self.end_all(host);
        self.for_each_shape(|engine, shape| {
            engine.forget_move(shape);
            let generation = engine.world.shapes[shape as usize].generation;
            destroy_shape(&mut engine.world, ShapeId { index1: shape + 1, world0: 0, generation }, false);
            engine.fixtures.remove(shape);
        });
    }
}
