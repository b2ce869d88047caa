//! Tells the handlers of contacts, and keeps those that they disable from being solved.

use std::collections::BTreeSet;
use std::rc::Rc;

use box2d_rust::contact::{destroy_contact, get_contact_sim, get_contact_sim_ref};
use box2d_rust::world::World;
use box2d_rust::{Pos, ShapeId};
use moai_sim::Host;

use super::Solver3;
use super::engine::{Engine, from_raw};
use crate::contact::{Touch, phase};
use crate::solver::FixtureState;

/// In metres. Box2D pushes nothing across a gap that the bodies cannot close in one step.
const WIDE_GAP: f32 = 1e6;

// Box2D's callback is a plain function. This lends it the pairs of shapes whose contact is disabled.
scoped_tls_hkt::scoped_thread_local!(static DISABLED_PAIRS: BTreeSet<[i32; 2]>);

/// All that the handlers are told of a contact, so that the world need not be borrowed while they run.
pub(super) struct Report {
    fixtures: [Rc<FixtureState>; 2],
    /// `None` for a contact that has ended, and for a sensor.
    contact: Option<i32>,
    touch: Touch,
}

impl Solver3 {
    pub(super) fn report(&self, host: &mut dyn Host, phase: u32, reports: Vec<Report>) {
        for Report { fixtures: [a, b], contact, touch } in reports {
            let was_enabled = !contact.is_some_and(|contact| self.with(|engine| engine.disabled.contains(&contact)));
            let is_enabled = self.handlers.report(host, phase, [&a, &b], was_enabled, || touch);
            if let Some(contact) = contact.filter(|_| is_enabled != was_enabled) {
                self.with(
                    |engine| {
                        if is_enabled { engine.disabled.remove(&contact) } else { engine.disabled.insert(contact) }
                    },
                );
            }
        }
    }

    /// Destroys those of a body's contacts whose fixtures are chosen, and tells the handlers.
    pub(super) fn end_contacts(&self, host: &mut dyn Host, body: i32, choose: impl Fn([&FixtureState; 2]) -> bool) {
        let ended = self.with(|engine| {
            let is_chosen = |&contact: &i32| choose(engine.shapes_in(contact).map(|shape| &*engine.fixtures[shape]));
            for contact in engine.contacts_of(body).filter(is_chosen).collect::<Vec<_>>() {
                destroy_contact(&mut engine.world, contact, true);
            }
            engine.take_ended()
        });
        self.report(host, phase::END, ended);
    }
}

impl Engine {
    /// Returns a report on two shapes, if a handler wants one.
    pub(super) fn report_on(&self, phase: u32, shapes: [i32; 2], contact: Option<i32>) -> Option<Report> {
        let [a, b] = [self.fixtures.get(shapes[0])?, self.fixtures.get(shapes[1])?];
        if !a.listens_to(phase, b) && !b.listens_to(phase, a) {
            return None;
        }
        let mut touch = Touch::default();
        if let Some(contact) = contact {
            let manifold = &get_contact_sim_ref(&self.world, contact).manifold;
            touch.normal = from_raw(manifold.normal);
            if phase == phase::POST_SOLVE {
                // Box2D keeps the friction of only the last sub-step.
                let sub_steps = self.world.inv_h / self.world.inv_dt;
                for point in &manifold.points[..manifold.point_count as usize] {
                    touch.normal_impulse += point.total_normal_impulse;
                    touch.tangent_impulse += point.tangent_impulse * sub_steps;
                }
            }
        }
        Some(Report { fixtures: [a.clone(), b.clone()], contact, touch })
    }

    pub(super) fn reports_on(&self, phase: u32, contacts: impl IntoIterator<Item = i32>) -> Vec<Report> {
        let report = |contact| self.report_on(phase, self.shapes_in(contact), Some(contact));
        contacts.into_iter().filter_map(report).collect()
    }

    pub(super) fn begun(&self) -> Vec<Report> {
        self.reports_on(phase::BEGIN, self.world.contact_begin_events.iter().map(|event| event.contact_id.index1 - 1))
    }

    /// Returns the contacts that have ended since the last call. No shape is destroyed before that has been called.
    pub(super) fn take_ended(&mut self) -> Vec<Report> {
        let events = self.world.contact_end_events.iter().flatten();
        let shapes = events.map(|event| [event.shape_id_a, event.shape_id_b].map(|shape| shape.index1 - 1));
        let ended = shapes.filter_map(|shapes| self.report_on(phase::END, shapes, None)).collect();
        self.world.contact_end_events.iter_mut().for_each(Vec::clear);
        ended
    }

    /// Returns the contacts that the step is about to solve, unless they are disabled.
    pub(super) fn touching(&self) -> impl Iterator<Item = i32> {
        self.world.constraint_graph.colors.iter().flat_map(|color| &color.contact_sims).map(|sim| sim.contact_id)
    }

    /// Runs `solve` in such a way that the disabled contacts push nothing, and stop no fast body.
    pub(super) fn without_disabled(&mut self, solve: impl FnOnce(&mut World)) {
        let mut pairs = BTreeSet::new();
        for &contact in &self.disabled {
            let [a, b] = self.shapes_in(contact);
            pairs.extend([[a, b], [b, a]]);
            self.world.shapes[a as usize].enable_pre_solve_events = true;
            // The next step works the separation out again.
            for point in &mut get_contact_sim(&mut self.world, contact).manifold.points {
                (point.separation, point.normal_impulse, point.tangent_impulse) = (WIDE_GAP, 0.0, 0.0);
            }
        }
        self.world.pre_solve_fcn = Some(stops_fast_body);
        DISABLED_PAIRS.set(&pairs, || solve(&mut self.world));
        self.world.pre_solve_fcn = None;
    }
}

fn stops_fast_body(a: ShapeId, b: ShapeId, _: Pos, _: box2d_rust::Vec2, _: u64) -> bool {
    DISABLED_PAIRS.with(|pairs| !pairs.contains(&[a.index1 - 1, b.index1 - 1]))
}
