//! Passes Box2D's contact events to the handlers.

use std::cell::Cell;
use std::rc::Rc;

use box2d_rs::b2_collision::{B2manifold, B2worldManifold};
use box2d_rs::b2_contact::{B2contact, B2contactDynTrait};
use box2d_rs::b2_world_callbacks::{B2contactImpulse, B2contactListener};
use moai_sim::Host;

use super::engine::{RawContact, Tags, fixture_tag, from_raw};
use crate::contact::{Handlers, Touch, phase};

// Box2D owns its listener, so the listener cannot borrow the host. This lends the host to it for one step.
scoped_tls_hkt::scoped_thread_local!(static mut HOST: for<'a> &'a mut (dyn Host + 'a));

#[derive(Clone)]
pub(super) struct ContactListener {
    handlers: Rc<Handlers>,
    phases: Rc<Phases>,
}

#[derive(Default)]
struct Phases {
    is_stepping: Cell<bool>,
    /// The phase that was last reported within a step.
    latest: Cell<u32>,
}

impl ContactListener {
    pub(super) fn new(handlers: Rc<Handlers>) -> Self {
        Self { handlers, phases: Rc::default() }
    }

    /// Whether the handler that is running within a step is one for `POST_SOLVE`.
    pub(super) fn is_after_solving(&self) -> bool {
        self.phases.latest.get() == phase::POST_SOLVE
    }

    /// Runs `step`, and passes Box2D's contact events to the handlers. At other times it is not safe to call scripts.
    pub(super) fn during(&self, host: &mut dyn Host, step: impl FnOnce()) {
        self.phases.is_stepping.set(true);
        HOST.set(host, step);
        self.phases.is_stepping.set(false);
    }

    /// Reports contacts that are about to be removed, while their fixtures and bodies are still whole.
    pub(super) fn report_end(&self, host: &mut dyn Host, contacts: &[RawContact]) {
        for contact in contacts.iter().filter(|contact| contact.borrow().get_base().is_touching()) {
            self.report(host, phase::END, contact.borrow_mut().get_base_mut(), &B2contactImpulse::default());
        }
    }

    fn relay(&self, phase: u32, contact: &mut dyn B2contactDynTrait<Tags>, impulse: &B2contactImpulse) {
        if self.handlers.wants(phase) && self.phases.is_stepping.get() {
            self.phases.latest.set(phase);
            HOST.with(|host| self.report(host, phase, contact.get_base_mut(), impulse));
        }
    }

    fn report(&self, host: &mut dyn Host, phase: u32, contact: &mut B2contact<Tags>, impulse: &B2contactImpulse) {
        let fixtures = [contact.get_fixture_a(), contact.get_fixture_b()];
        let [a, b] = fixtures.each_ref().map(fixture_tag);
        // A sensor overlaps both sides of a chain at once.
        if (a.is_back || b.is_back) && fixtures.iter().any(|fixture| fixture.borrow().is_sensor()) {
            return;
        }
        let is_enabled = self.handlers.report(host, phase, [&a.shared, &b.shared], contact.is_enabled(), || {
            let mut manifold = B2worldManifold::default();
            contact.get_world_manifold(&mut manifold);
            Touch {
                normal: from_raw(manifold.normal),
                normal_impulse: impulse.normal_impulses.iter().sum(),
                tangent_impulse: impulse.tangent_impulses.iter().sum(),
            }
        });
        contact.set_enabled(is_enabled);
    }
}

impl B2contactListener<Tags> for ContactListener {
    fn begin_contact(&mut self, contact: &mut dyn B2contactDynTrait<Tags>) {
        self.relay(phase::BEGIN, contact, &B2contactImpulse::default());
    }

    fn end_contact(&mut self, contact: &mut dyn B2contactDynTrait<Tags>) {
        self.relay(phase::END, contact, &B2contactImpulse::default());
    }

    fn pre_solve(&mut self, contact: &mut dyn B2contactDynTrait<Tags>, _: &B2manifold) {
        self.relay(phase::PRE_SOLVE, contact, &B2contactImpulse::default());
    }

    fn post_solve(&mut self, contact: &mut dyn B2contactDynTrait<Tags>, impulse: &B2contactImpulse) {
        self.relay(phase::POST_SOLVE, contact, impulse);
    }
}
