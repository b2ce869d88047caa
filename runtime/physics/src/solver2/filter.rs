//! Which fixtures may touch. We keep the filters, because box2d-rs panics when that of a touching fixture is set.

use box2d_rs::b2_shape::B2ShapeType;
use box2d_rs::b2_world_callbacks::B2contactFilter;

use super::engine::{RawFixture, Tags, fixture_tag};

pub(super) fn may_touch(fixtures: [RawFixture; 2]) -> bool {
    // Box2D has no way to collide two lines, and box2d-rs panics when asked for one.
    let is_line =
        |fixture: &RawFixture| matches!(fixture.borrow().get_type(), B2ShapeType::EEdge | B2ShapeType::EChain);
    if fixtures.iter().all(is_line) {
        return false;
    }
    let [a, b] = fixtures.map(|fixture| fixture_tag(&fixture).shared.filter.get());
    a.allows(b)
}

pub(super) struct PairFilter;

impl B2contactFilter<Tags> for PairFilter {
    fn should_collide(&self, a: RawFixture, b: RawFixture) -> bool {
        may_touch([a, b])
    }
}
