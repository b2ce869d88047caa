//! A step, in two halves: Box2D finds the contacts, and then solves them.
//!
//! Box2D 3 would report contacts only after the whole step. Between the halves, handlers can still change a velocity or
//! disable a contact, as they can in Box2D 2.

use std::f32::consts::TAU;

use box2d_rust::solver::{StepContext, make_soft, solve};
use box2d_rust::solver_set::AWAKE_SET;
use box2d_rust::world::{World, world_step};
use glam::Vec2;
use moai_sim::Host;

use super::Solver3;
use super::engine::{Engine, from_raw, to_raw};
use crate::contact::phase;
use crate::error::Result;
use crate::settings::Settings;
use crate::solver::{Pose, StepOutcome, has_overflowed};

/// A contact's spring stays stable while it takes at least this many sub-steps for one swing.
const SUB_STEPS_IN_A_SWING: f32 = 8.0;

/// Moai's default of 10 velocity iterations becomes Box2D 3's default of 4 sub-steps.
fn sub_steps(velocity_iterations: u32) -> u32 {
    ((4 * velocity_iterations + 5) / 10).max(1)
}

impl Solver3 {
    pub(super) fn advance(&self, host: &mut dyn Host, settings: &Settings, dt: f32) -> Result<StepOutcome> {
        let ([overlaps_ended, overlaps_begun], ended) = self.try_with(|engine| {
            engine.collide(settings);
            (engine.update_overlaps(), engine.take_ended())
        })?;
        self.report(host, phase::END, ended);
        self.report(host, phase::END, overlaps_ended);
        self.report(host, phase::BEGIN, overlaps_begun);
        if self.handlers.wants(phase::BEGIN) {
            self.report(host, phase::BEGIN, self.with(|engine| engine.begun()));
        }
        if self.handlers.wants(phase::PRE_SOLVE) {
            let reports = self.with(|engine| engine.reports_on(phase::PRE_SOLVE, engine.touching()));
            self.report(host, phase::PRE_SOLVE, reports);
        }

        let (outcome, solved) = self.try_with(|engine| {
            let (mut outcome, mut solved) = (StepOutcome::Solved, Vec::new());
            if dt > 0.0 {
                engine.disable_far_sides();
                if self.handlers.wants(phase::POST_SOLVE) {
                    solved.extend(engine.touching().filter(|contact| !engine.disabled.contains(contact)));
                }
                engine.solve(settings, dt);
                outcome = engine.update_poses();
                engine.stretch_moved(dt);
            }
            engine.to_sleep.take().into_iter().flatten().for_each(|body| engine.put_to_sleep(body));
            (outcome, engine.reports_on(phase::POST_SOLVE, solved))
        })?;
        self.report(host, phase::POST_SOLVE, solved);
        Ok(outcome)
    }
}

impl Engine {
    fn collide(&mut self, settings: &Settings) {
        self.world.gravity = to_raw(settings.gravity);
        if std::mem::replace(&mut self.sleep_speed, settings.sleep.speed) != settings.sleep.speed {
            self.world.bodies.iter_mut().for_each(|body| body.sleep_threshold = settings.sleep.speed);
        }
        self.tidy_moves();
        self.disabled.clear();
        self.to_sleep = Some(Vec::new());
        // A step of no time solves nothing. It would also zero these rates, by which joints report their forces.
        let rates = (self.world.inv_dt, self.world.inv_h);
        world_step(&mut self.world, 0.0, 1);
        (self.world.inv_dt, self.world.inv_h) = rates;
        self.apply_restored_impulses();
    }

    fn solve(&mut self, settings: &Settings, dt: f32) {
        let context = context(&self.world, dt, sub_steps(settings.iterations[0]));
        (self.world.inv_dt, self.world.inv_h) = (context.inv_dt, context.inv_h);
        // Box2D 3 always clears the forces, so those that are to last are put back.
        let mut lasting = Vec::new();
        if !settings.clears_forces {
            let awake = &self.world.solver_sets[AWAKE_SET as usize].body_sims;
            lasting.extend(awake.iter().map(|sim| (sim.body_id, sim.force, sim.torque)));
        }
        self.without_disabled(|world| solve(world, &context));
        for (body, force, torque) in lasting {
            let sim = self.sim_mut(body);
            (sim.force, sim.torque) = (force, torque);
        }
    }

    /// Notes where the bodies have moved to. Those that overflowed are put back where they were, and stopped.
    fn update_poses(&mut self) -> StepOutcome {
        let mut overflowed = Vec::new();
        for event in &self.world.body_move_events {
            let (position, turn) = (from_raw(event.transform.p), Vec2::new(event.transform.q.c, event.transform.q.s));
            let (velocity, spin) = self.motion(event.body_id);
            // Box2D turns a rotation of NaN into zeros.
            if has_overflowed([position, velocity, Vec2::new(spin, turn.length_squared().recip())]) {
                overflowed.push(event.body_id);
                continue;
            }
            let pose = &mut self.bodies[event.body_id.index1 - 1].pose;
            let radians = if turn == pose.turn { pose.radians } else { nearest_angle(turn, pose.radians) };
            *pose = Pose { position, radians, turn };
        }
        for &body in &overflowed {
            self.set_pose(body, self.bodies[body.index1 - 1].pose);
            self.set_motion(body, Default::default());
        }
        // The impulses that joints and contacts carry into the next step are spoiled too.
        self.world.enable_warm_starting = overflowed.is_empty();
        if overflowed.is_empty() { StepOutcome::Solved } else { StepOutcome::Overflowed }
    }
}

/// Of the angles with this cosine and sine, returns the nearest to `old`. A body makes less than half a turn in a step.
fn nearest_angle(turn: Vec2, old: f32) -> f32 {
    let angle = libm::atan2f(turn.y, turn.x);
    if (angle - old).abs() < TAU / 2.0 { angle } else { angle + TAU * ((old - angle) / TAU).round() }
}

fn context(world: &World, dt: f32, sub_steps: u32) -> StepContext {
    let h = dt / sub_steps as f32;
    let hertz = world.contact_hertz.min(h.recip() / SUB_STEPS_IN_A_SWING);
    let softness = |hertz| make_soft(hertz, world.contact_damping_ratio, h);
    StepContext {
        dt,
        inv_dt: dt.recip(),
        h,
        inv_h: h.recip(),
        sub_step_count: sub_steps as i32,
        contact_softness: softness(hertz),
        // Only one of the two bodies gives way, so the spring can be stiffer.
        static_softness: softness(2.0 * hertz),
        restitution_threshold: world.restitution_threshold,
        max_linear_velocity: world.max_linear_speed,
        contact_speed: world.contact_speed,
        enable_warm_starting: world.enable_warm_starting,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_two_sub_steps_for_five_iterations_and_at_least_one() {
        assert_eq!([0, 1, 5, 8, 10, 20].map(sub_steps), [1, 1, 2, 3, 4, 8]);
    }

    #[test]
    fn an_angle_keeps_its_whole_turns() {
        for angle in [0.5, 3.3, -3.3, 20.0, -100.0] {
            assert!((nearest_angle(Vec2::from_angle(angle), angle - 0.7) - angle).abs() < 1e-4);
        }
    }
}
