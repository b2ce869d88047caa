//! Short names for Box2D's types, and the user data stored in its objects.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use box2d_rs::b2_fixture::{B2fixture, FixtureProxyPtr};
use box2d_rs::b2_math::B2vec2;
use box2d_rs::b2rs_common::UserDataType;
use glam::Vec2;
use moai_sim::Id;
use rustc_hash::FxHashMap;

use crate::Spring;
use crate::solver::{BodyState, FixtureState};

#[derive(Clone, Default)]
pub(super) struct Tags;

impl UserDataType for Tags {
    type Body = Rc<BodyTag>;
    type Fixture = FixtureTag;
    type Joint = Rc<JointTag>;
}

pub(super) type RawWorld = box2d_rs::b2_world::B2worldPtr<Tags>;
pub(super) type RawBroadPhase = box2d_rs::b2_broad_phase::B2broadPhasePtr<FixtureProxyPtr<Tags>>;
pub(super) type RawBody = box2d_rs::b2_body::BodyPtr<Tags>;
pub(super) type RawFixture = box2d_rs::b2_fixture::FixturePtr<Tags>;
pub(super) type RawJoint = box2d_rs::b2_joint::B2jointPtr<Tags>;
pub(super) type RawContact = box2d_rs::b2_contact::ContactPtr<Tags>;
pub(super) type ContactsByFixture = FxHashMap<Id, Vec<box2d_rs::b2_contact::ContactWeakPtr<Tags>>>;

#[derive(Debug, Default)]
pub(super) struct BodyTag {
    pub(super) shared: Rc<BodyState>,
    /// Seconds spent at rest, in a space with sleep settings of its own.
    pub(super) rest: Cell<f32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FixtureTag {
    pub(super) shared: Rc<FixtureState>,
    /// This is the second of the two sides that make up a chain.
    pub(super) is_back: bool,
    /// The fixture before this one in the body's list.
    pub(super) previous: Weak<RefCell<B2fixture<Tags>>>,
}

#[derive(Debug, Default)]
pub(super) struct JointTag {
    pub(super) spring: Cell<Option<Spring>>,
}

const TAGGED: &str = "everything is given a tag when it is made";

pub(super) fn broad_phase_of(world: &RawWorld) -> RawBroadPhase {
    world.borrow().get_contact_manager().borrow().get_broad_phase()
}

pub(super) fn body_tag(body: &RawBody) -> Rc<BodyTag> {
    body.borrow().get_user_data().expect(TAGGED)
}

pub(super) fn fixture_tag(fixture: &RawFixture) -> FixtureTag {
    fixture.borrow().get_user_data().expect(TAGGED)
}

pub(super) fn joint_tag(joint: &RawJoint) -> Rc<JointTag> {
    joint.borrow().get_base().get_user_data().expect(TAGGED)
}

pub(super) fn fixtures_of(contact: &RawContact) -> [RawFixture; 2] {
    let contact = contact.borrow();
    [contact.get_base().get_fixture_a(), contact.get_base().get_fixture_b()]
}

pub(super) fn bodies_of(joint: &RawJoint) -> [RawBody; 2] {
    let joint = joint.borrow();
    [joint.get_base().get_body_a(), joint.get_base().get_body_b()]
}

pub(super) fn contacts_of(body: &RawBody) -> Vec<RawContact> {
    body.borrow().get_contact_list().iter().filter_map(|edge| edge.borrow().contact.upgrade()).collect()
}

pub(super) fn to_raw(vector: Vec2) -> B2vec2 {
    B2vec2::new(vector.x, vector.y)
}

pub(super) fn from_raw(vector: B2vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
