//! Puts bodies to sleep when a game has its own thresholds. Box2D's are constants.

use box2d_rs::b2_body::B2bodyType;
use box2d_rs::b2_world::B2world;
use moai_sim::Id;
use rustc_hash::{FxHashMap, FxHashSet};

use super::engine::{RawBody, Tags, bodies_of, body_tag, fixtures_of};
use crate::settings::Sleep;

impl Sleep {
    /// A body sleeps once it has rested for long enough, and so has all that it touches or is joined to.
    pub(super) fn apply(self, world: &B2world<Tags>, dt: f32) {
        let (mut resting, mut moving) = (Vec::new(), Vec::new());
        for body in world.get_body_list().iter().filter(|body| body.borrow().is_awake()) {
            let tag = body_tag(&body);
            let is_still = self.is_still(&body);
            tag.rest.set(if is_still { tag.rest.get() + dt } else { 0.0 });
            if is_still && tag.rest.get() >= self.delay { resting.push(body) } else { moving.push(tag.shared.id) }
        }
        if resting.is_empty() {
            return;
        }

        let (mut neighbours, mut kept_awake) = (neighbours(world), FxHashSet::default());
        while let Some(id) = moving.pop() {
            kept_awake.insert(id);
            moving.extend(neighbours.remove(&id).unwrap_or_default());
        }
        for body in resting.iter().filter(|body| !kept_awake.contains(&body_tag(body).shared.id)) {
            body_tag(body).rest.set(0.0);
            body.borrow_mut().set_awake(false);
        }
    }

    fn is_still(self, body: &RawBody) -> bool {
        let body = body.borrow();
        body.get_linear_velocity().length() <= self.speed && body.get_angular_velocity().abs() <= self.spin
    }
}

fn neighbours(world: &B2world<Tags>) -> FxHashMap<Id, Vec<Id>> {
    let touching = (world.get_contact_list().iter())
        .filter(|contact| contact.borrow().get_base().is_touching() && contact.borrow().get_base().is_enabled())
        .map(|contact| fixtures_of(&contact))
        .filter(|fixtures| !fixtures.iter().any(|fixture| fixture.borrow().is_sensor()))
        .map(|fixtures| fixtures.map(|fixture| fixture.borrow().get_body()));
    let joined = world.get_joint_list().iter().map(|joint| bodies_of(&joint));

    let mut neighbours = FxHashMap::<Id, Vec<Id>>::default();
    for pair in touching.chain(joined) {
        if pair.iter().all(|body| body.borrow().get_type() != B2bodyType::B2StaticBody) {
            let [a, b] = pair.map(|body| body_tag(&body).shared.id);
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use box2d_rs::b2_common::{B2_ANGULAR_SLEEP_TOLERANCE, B2_LINEAR_SLEEP_TOLERANCE, B2_TIME_TO_SLEEP};

    use super::*;

    #[test]
    fn the_default_thresholds_are_the_built_in_ones() {
        let Sleep { delay, speed, spin } = Sleep::MOAI;
        assert_eq!([delay, speed, spin], [B2_TIME_TO_SLEEP, B2_LINEAR_SLEEP_TOLERANCE, B2_ANGULAR_SLEEP_TOLERANCE]);
    }
}
