use std::rc::{Rc, Weak};

use box2d_rs::b2_fixture::B2fixtureDef;
use moai_sim::Host;

use super::body::Body;
use super::engine::{ContactsByFixture, FixtureTag, RawContact, RawFixture, contacts_of, fixture_tag, fixtures_of};
use super::filter::may_touch;
use super::shape;
use crate::error::Result;
use crate::shape::Geometry;
use crate::solver::{FixtureState, SolverFixture};

pub(super) struct Fixture {
    body: Body,
    /// One of Box2D's fixtures, or two for a chain.
    sides: Vec<RawFixture>,
    state: Rc<FixtureState>,
}

impl Fixture {
    pub(super) fn new(body: Body, state: Rc<FixtureState>, geometry: Geometry) -> Result<Self> {
        let sides = shape::build(geometry)?.into_iter().enumerate().map(|(side, shape)| {
            let user_data = Some(FixtureTag { shared: state.clone(), is_back: side > 0, ..FixtureTag::default() });
            body.create_side(&B2fixtureDef { shape: Some(shape), user_data, ..Default::default() })
        });
        Ok(Self { sides: sides.collect(), body, state })
    }

    /// The first call after a step sorts all of the body's contacts by fixture, because a ground may have thousands.
    fn contacts(&self) -> Vec<RawContact> {
        let mut index = self.body.solver.contact_index.borrow_mut();
        let by_fixture = index.entry(self.body.id()).or_insert_with(|| {
            let mut by_fixture = ContactsByFixture::default();
            for contact in contacts_of(&self.body.raw) {
                for side in fixtures_of(&contact) {
                    by_fixture.entry(fixture_tag(&side).shared.id).or_default().push(Rc::downgrade(&contact));
                }
            }
            by_fixture
        });
        by_fixture.get(&self.state.id).into_iter().flatten().filter_map(Weak::upgrade).collect()
    }

    /// Reports the contacts to the handlers, and then destroys them.
    fn end_contacts(&self, host: &mut dyn Host, contacts: Vec<RawContact>) {
        let solver = &self.body.solver;
        solver.listener.report_end(host, &contacts);
        let manager = solver.raw.borrow().get_contact_manager();
        contacts.into_iter().for_each(|contact| manager.borrow_mut().destroy(contact));
    }
}

impl SolverFixture for Fixture {
    fn set_friction(&self, friction: f32) {
        self.sides.iter().for_each(|side| side.borrow_mut().set_friction(friction));
    }

    fn set_restitution(&self, restitution: f32) {
        self.sides.iter().for_each(|side| side.borrow_mut().set_restitution(restitution));
    }

    /// A sensor's contact has no points, and the solver asserts if it meets one before it has been worked out again.
    fn update_sensor(&self, _: &mut dyn Host) {
        self.sides.iter().for_each(|side| side.borrow_mut().set_sensor(self.state.is_sensor.get()));
        for contact in self.contacts() {
            contact.borrow_mut().get_base_mut().set_enabled(false);
            fixtures_of(&contact).iter().for_each(|side| side.borrow().get_body().borrow_mut().set_awake(true));
        }
    }

    fn update_filter(&self, host: &mut dyn Host) {
        // The proxies that are touched below go after those that were listed already.
        self.body.solver.restore_moved_proxies();
        let mut forbidden = self.contacts();
        forbidden.retain(|contact| !may_touch(fixtures_of(contact)));
        self.end_contacts(host, forbidden);

        let (broad_phase, side, mut nearby) = (&self.body.solver.broad_phase, self.sides[0].borrow(), Vec::new());
        for child in 0..side.get_shape().get_child_count() {
            let note = |proxy| {
                nearby.push(proxy);
                true
            };
            broad_phase.borrow().query(note, side.get_aabb(child as i32));
        }
        nearby.into_iter().for_each(|proxy| broad_phase.borrow_mut().touch_proxy(proxy));
    }

    fn remove(&self, host: &mut dyn Host) {
        self.end_contacts(host, self.contacts());
        self.sides.iter().for_each(|side| self.body.destroy_side(side));
    }
}
