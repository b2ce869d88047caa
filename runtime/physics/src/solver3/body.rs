use std::rc::Rc;

use box2d_rust::collision::MassData;
use box2d_rust::core::NULL_INDEX;
use box2d_rust::island::split_island;
use box2d_rust::shape::{compute_shape_extent, compute_shape_mass};
use box2d_rust::types::{BodyDef, BodyType};
use box2d_rust::{BodyId, body as b2};
use glam::Vec2;
use moai_sim::Host;

use super::Solver3;
use super::engine::{BodyRecord, Engine, from_raw, raw_transform, to_raw, turn_of};
use super::fixture::Fixture;
use crate::BodyKind;
use crate::error::Result;
use crate::shape::Geometry;
use crate::solver::{BodyState, FixtureState, Mass, Pose, SolverBody, SolverFixture};

#[derive(Clone)]
pub(super) struct Body {
    pub(super) solver: Rc<Solver3>,
    pub(super) id: BodyId,
}

impl Body {
    pub(super) fn new(solver: Rc<Solver3>, state: Rc<BodyState>, kind: BodyKind, position: Vec2) -> Result<Self> {
        let id = solver.try_with(|engine| {
            let (type_, sleep_threshold) = (raw_kind(kind), engine.sleep_speed);
            let definition = BodyDef { type_, position: to_raw(position), sleep_threshold, ..BodyDef::default() };
            let id = b2::create_body(&mut engine.world, &definition);
            let pose = Pose { position, radians: 0.0, turn: Vec2::X };
            let record = BodyRecord { state, pose, has_fixed_rotation: false, parked: Default::default() };
            engine.bodies.insert(id.index1 - 1, record);
            id
        })?;
        Ok(Self { solver, id })
    }

    pub(super) fn index(&self) -> i32 {
        self.id.index1 - 1
    }
}

fn raw_kind(kind: BodyKind) -> BodyType {
    match kind {
        BodyKind::Static => BodyType::Static,
        BodyKind::Kinematic => BodyType::Kinematic,
        BodyKind::Dynamic => BodyType::Dynamic,
    }
}

impl Engine {
    /// Returns the velocity and the spin.
    #[inline]
    pub(super) fn motion(&self, body: BodyId) -> (Vec2, f32) {
        if !b2::body_is_enabled(&self.world, body) {
            return self.bodies[body.index1 - 1].parked;
        }
        (from_raw(b2::body_get_linear_velocity(&self.world, body)), b2::body_get_angular_velocity(&self.world, body))
    }

    pub(super) fn set_motion(&mut self, body: BodyId, (velocity, spin): (Vec2, f32)) {
        self.set_velocity(body, velocity);
        self.set_spin(body, spin);
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Vec2) {
        match self.parked(body) {
            Some(parked) => parked.0 = velocity,
            None => b2::body_set_linear_velocity(&mut self.world, body, to_raw(velocity)),
        }
    }

    fn set_spin(&mut self, body: BodyId, spin: f32) {
        match self.parked(body) {
            Some(parked) => parked.1 = spin,
            None => b2::body_set_angular_velocity(&mut self.world, body, spin),
        }
    }

    /// Returns where the velocity and the spin are kept, if the body is inactive and not static.
    fn parked(&mut self, body: BodyId) -> Option<&mut (Vec2, f32)> {
        let is_parked =
            !b2::body_is_enabled(&self.world, body) && b2::body_get_type(&self.world, body) != BodyType::Static;
        is_parked.then(|| &mut self.bodies[body.index1 - 1].parked)
    }

    pub(super) fn set_pose(&mut self, body: BodyId, pose: Pose) {
        let transform = raw_transform(pose.position, pose.turn);
        b2::body_set_transform(&mut self.world, body, transform.p, transform.q);
        self.bodies[body.index1 - 1].pose = pose;
    }

    /// Puts a body to sleep, with all that it touches or is joined to.
    pub(super) fn put_to_sleep(&mut self, body: BodyId) {
        // Sleep renumbers the bodies that stay awake, and the contacts that wait to be solved hold those numbers.
        if let Some(waiting) = &mut self.to_sleep {
            return waiting.push(body);
        }
        self.set_motion(body, Default::default());
        let world = &mut self.world;
        if !b2::body_is_awake(world, body) {
            return;
        }
        // box2d-rust would split the island too, but would then use the number of the island that has gone.
        let island = world.bodies[body.index1 as usize - 1].island_id;
        if world.islands[island as usize].constraint_remove_count > 0 {
            split_island(world, island);
        }
        // It also writes to each body's move event, which may be from an earlier step.
        let island = world.bodies[body.index1 as usize - 1].island_id;
        for &member in &world.islands[island as usize].bodies {
            world.bodies[member as usize].body_move_index = NULL_INDEX;
        }
        b2::body_set_awake(world, body, false);
    }

    /// Makes a body's extents cover these shapes. Box2D tells by the extents whether a body is fast, or at rest.
    pub(super) fn extend(&mut self, body: i32, shapes: &[i32]) {
        let center = self.sim(body).local_center;
        for &shape in shapes {
            let extent = compute_shape_extent(&self.world.shapes[shape as usize], center);
            let sim = self.sim_mut(body);
            sim.min_extent = sim.min_extent.min(extent.min_extent);
            sim.max_extent = sim.max_extent.max(extent.max_extent);
        }
    }
}

impl SolverBody for Body {
    fn pose(&self) -> Pose {
        // This reads nothing of Box2D's, so a world that has failed still says where its bodies stopped.
        self.solver.engine.borrow().bodies.get(self.index()).map(|record| record.pose).unwrap_or_default()
    }

    fn velocity(&self) -> Vec2 {
        self.solver.with(|engine| engine.motion(self.id).0)
    }

    fn set_velocity(&self, velocity: Vec2) {
        self.solver.with(|engine| engine.set_velocity(self.id, velocity));
    }

    fn spin(&self) -> f32 {
        self.solver.with(|engine| engine.motion(self.id).1)
    }

    fn set_spin(&self, spin: f32) {
        self.solver.with(|engine| engine.set_spin(self.id, spin));
    }

    fn apply_force(&self, force: Vec2, point: Vec2, wake: bool) {
        self.solver.with(|engine| b2::body_apply_force(&mut engine.world, self.id, to_raw(force), to_raw(point), wake));
    }

    fn apply_impulse(&self, impulse: Vec2, point: Vec2, wake: bool) {
        let (impulse, point) = (to_raw(impulse), to_raw(point));
        self.solver.with(|engine| b2::body_apply_linear_impulse(&mut engine.world, self.id, impulse, point, wake));
    }

    fn apply_torque(&self, torque: f32, wake: bool) {
        self.solver.with(|engine| b2::body_apply_torque(&mut engine.world, self.id, torque, wake));
    }

    fn apply_angular_impulse(&self, impulse: f32, wake: bool) {
        self.solver.with(|engine| b2::body_apply_angular_impulse(&mut engine.world, self.id, impulse, wake));
    }

    fn set_linear_damping(&self, damping: f32) {
        self.solver.with(|engine| b2::body_set_linear_damping(&mut engine.world, self.id, damping));
    }

    fn set_angular_damping(&self, damping: f32) {
        self.solver.with(|engine| b2::body_set_angular_damping(&mut engine.world, self.id, damping));
    }

    fn gravity_scale(&self) -> f32 {
        self.solver.with(|engine| b2::body_get_gravity_scale(&engine.world, self.id))
    }

    fn set_gravity_scale(&self, factor: f32) {
        self.solver.with(|engine| b2::body_set_gravity_scale(&mut engine.world, self.id, factor));
    }

    fn is_awake(&self) -> bool {
        self.solver.with(|engine| b2::body_is_awake(&engine.world, self.id))
    }

    fn set_awake(&self, awake: bool) {
        self.solver.with(|engine| {
            if awake {
                b2::body_set_awake(&mut engine.world, self.id, true);
                engine.world.bodies[self.index() as usize].sleep_time = 0.0;
            } else {
                engine.put_to_sleep(self.id);
            }
        });
    }

    fn is_bullet(&self) -> bool {
        self.solver.with(|engine| b2::body_is_bullet(&engine.world, self.id))
    }

    fn set_bullet(&self, is_bullet: bool) {
        self.solver.with(|engine| b2::body_set_bullet(&mut engine.world, self.id, is_bullet));
    }

    fn is_active(&self) -> bool {
        self.solver.with(|engine| b2::body_is_enabled(&engine.world, self.id))
    }

    fn has_fixed_rotation(&self) -> bool {
        self.solver.with(|engine| engine.bodies[self.index()].has_fixed_rotation)
    }

    fn kind(&self) -> BodyKind {
        match self.solver.with(|engine| b2::body_get_type(&engine.world, self.id)) {
            BodyType::Static => BodyKind::Static,
            BodyType::Kinematic => BodyKind::Kinematic,
            BodyType::Dynamic => BodyKind::Dynamic,
        }
    }

    fn mass(&self) -> Mass {
        self.solver.with(|engine| about_origin(b2::body_get_mass_data(&engine.world, self.id)))
    }

    fn world_center(&self) -> Vec2 {
        self.solver.with(|engine| from_raw(b2::body_get_world_center(&engine.world, self.id)))
    }

    fn visit_shapes(&self, visit: &mut dyn FnMut(&FixtureState, Mass)) {
        self.solver.with(|engine| {
            for shape in engine.shapes_of(self.index()) {
                visit(&engine.fixtures[shape], about_origin(compute_shape_mass(&engine.world.shapes[shape as usize])));
            }
        });
    }

    fn add_fixture(&self, state: Rc<FixtureState>, geometry: Geometry) -> Result<Box<dyn SolverFixture>> {
        Ok(Box::new(Fixture::new(self.clone(), state, geometry)?))
    }

    fn set_pose(&self, position: Vec2, radians: f32) {
        self.solver.with(|engine| engine.set_pose(self.id, Pose { position, radians, turn: turn_of(radians) }));
    }

    fn set_mass(&self, mass: f32, central_inertia: f32, center: Vec2) {
        if self.kind() != BodyKind::Dynamic {
            return;
        }
        let (old_center, index) = (self.world_center(), self.index());
        self.solver.with(|engine| {
            let rotational_inertia = if engine.bodies[index].has_fixed_rotation { 0.0 } else { central_inertia };
            let data = MassData { mass, center: to_raw(center), rotational_inertia };
            b2::body_set_mass_data(&mut engine.world, self.id, data);
            // The velocity is that of the centre, which has moved.
            let ((velocity, spin), sim) = (engine.motion(self.id), engine.sim_mut(index));
            let velocity = velocity + spin * (from_raw(sim.center) - old_center).perp();
            (sim.min_extent, sim.max_extent) = (f32::MAX, 0.0);
            engine.set_motion(self.id, (velocity, spin));
            engine.extend(index, &engine.shapes_of(index).collect::<Vec<_>>());
        });
    }

    /// The body then has no inertia. Box2D's own lock would also ignore a spin that the game sets.
    fn set_fixed_rotation(&self, is_fixed: bool) {
        self.solver.with(|engine| engine.bodies[self.index()].has_fixed_rotation = is_fixed);
        self.set_spin(0.0);
    }

    fn report_end(&self, host: &mut dyn Host) {
        let shapes: Vec<_> = self.solver.with(|engine| engine.shapes_of(self.index()).collect());
        self.solver.end_contacts(host, self.index(), |_| true);
        self.solver.end_overlaps(host, &shapes);
    }

    fn set_active(&self, active: bool) {
        self.solver.with(|engine| {
            let motion = engine.motion(self.id);
            if active {
                b2::body_enable(&mut engine.world, self.id);
            } else {
                engine.forget_moves_of(self.index());
                b2::body_disable(&mut engine.world, self.id);
            }
            engine.set_motion(self.id, motion);
        });
    }

    fn set_kind(&self, kind: BodyKind) {
        self.solver.with(|engine| {
            engine.forget_moves_of(self.index());
            b2::body_set_type(&mut engine.world, self.id, raw_kind(kind));
            if kind == BodyKind::Static {
                engine.bodies[self.index()].parked = Default::default();
            }
        });
    }

    fn remove(&self) {
        self.solver.with(|engine| {
            engine.forget_moves_of(self.index());
            for shape in engine.shapes_of(self.index()).collect::<Vec<_>>() {
                engine.fixtures.remove(shape);
            }
            b2::destroy_body(&mut engine.world, self.id);
            engine.bodies.remove(self.index());
        });
    }
}

fn about_origin(MassData { mass, center, rotational_inertia }: MassData) -> Mass {
    let center = from_raw(center);
    Mass { mass, center, inertia: rotational_inertia + mass * center.length_squared() }
}
