//! Removes fixtures in constant time.
//!
//! For each fixture that it removes, box2d-rs searches three lists from their beginning: the body's fixtures, the body's
//! contacts, and the proxies that have been made or moved since the last step. This file keeps those searches short.

use std::cell::Cell;
use std::mem::swap;
use std::rc::Rc;

use box2d_rs::b2_body::B2body;
use box2d_rs::b2_broad_phase::B2broadPhase;
use box2d_rs::b2_collision::B2AABB;
use box2d_rs::b2_fixture::B2fixtureDef;
use glam::Vec2;

use super::Solver2;
use super::body::Body;
use super::engine::{RawBody, RawFixture, Tags, fixture_tag, to_raw};

/// After this many searches of the moved proxies, it is cheaper to drop their list and to make it again for the step.
const SEARCHES_BEFORE_DROP: usize = 256;

/// What has happened to the broad phase's list of moved proxies since the last step.
#[derive(Default)]
pub(super) struct MovedProxies {
    searches: Cell<usize>,
    is_dropped: Cell<bool>,
    /// A change of a body's type lists its proxies without flagging them as moved.
    pub(super) has_unflagged: Cell<bool>,
}

impl Body {
    /// Box2D puts a new fixture at the head of the body's list.
    pub(super) fn create_side(&self, definition: &B2fixtureDef<Tags>) -> RawFixture {
        let side = B2body::create_fixture(self.raw.clone(), definition);
        link_next_to(&side, Some(&side));
        side
    }

    /// The fixture must have no contacts left.
    pub(super) fn destroy_side(&self, side: &RawFixture) {
        self.solver.expect_removal(proxy_count(side));
        let previous = previous_of(side);
        link_next_to(side, previous.as_ref());

        // The links of the list are private, but each is a field of a fixture. While the head has the fields of the
        // fixture two before `side`, the search takes two steps. Nothing else reads those fields in that time.
        let shortcut = head_of(&self.raw).zip(previous.as_ref().and_then(previous_of));
        let exchange = || {
            if let Some((head, near)) = shortcut.as_ref().filter(|(head, near)| !Rc::ptr_eq(head, near)) {
                swap(&mut *head.borrow_mut(), &mut *near.borrow_mut());
            }
        };
        exchange();
        let first_contact = self.raw.borrow().get_contact_list().iter().next();
        let later_contacts = first_contact.as_ref().and_then(|first| first.borrow_mut().next.take());
        B2body::destroy_fixture(self.raw.clone(), side.clone());
        if let Some(first) = first_contact {
            first.borrow_mut().next = later_contacts;
        }
        exchange();
    }

    /// Call it before all of the body's proxies go.
    pub(super) fn expect_removal(&self) {
        let count = self.raw.borrow().get_fixture_list().iter().map(|side| proxy_count(&side)).sum();
        self.solver.expect_removal(count);
    }
}

fn head_of(body: &RawBody) -> Option<RawFixture> {
    body.borrow().get_fixture_list().iter().next()
}

fn previous_of(side: &RawFixture) -> Option<RawFixture> {
    fixture_tag(side).previous.upgrade()
}

/// Tells the fixture after `side` which one is before it from now on.
fn link_next_to(side: &RawFixture, previous: Option<&RawFixture>) {
    let Some(next) = side.borrow().get_next() else { return };
    let mut tag = fixture_tag(&next);
    tag.previous = previous.map(Rc::downgrade).unwrap_or_default();
    next.borrow_mut().set_user_data(&tag);
}

fn proxy_count(side: &RawFixture) -> usize {
    side.borrow().get_shape().get_child_count()
}

impl Solver2 {
    fn expect_removal(&self, proxies: usize) {
        let MovedProxies { searches, is_dropped, .. } = &self.moved_proxies;
        searches.set(searches.get() + proxies);
        if searches.get() > SEARCHES_BEFORE_DROP {
            // A new broad phase with the old tree lacks only the list, and a count that nothing reads.
            let mut old = self.broad_phase.replace(B2broadPhase::new());
            swap(old.get_tree_mut(), self.broad_phase.borrow_mut().get_tree_mut());
            searches.set(0);
            is_dropped.set(true);
        }
    }

    /// Makes the list of moved proxies again if it has been dropped, so that the step finds their contacts.
    pub(super) fn restore_moved_proxies(&self) {
        let MovedProxies { searches, is_dropped, has_unflagged } = &self.moved_proxies;
        searches.set(0);
        let takes_all = has_unflagged.take();
        if !is_dropped.take() {
            return;
        }
        let (mut broad_phase, mut moved) = (self.broad_phase.borrow_mut(), Vec::new());
        let tree = &*broad_phase.get_tree_mut();
        let note = |proxy| {
            moved.extend((takes_all || tree.was_moved(proxy)).then_some(proxy));
            true
        };
        tree.query(note, B2AABB { lower_bound: to_raw(Vec2::MIN), upper_bound: to_raw(Vec2::MAX) });
        moved.into_iter().for_each(|proxy| broad_phase.touch_proxy(proxy));
    }
}
