use box2d_rs::b2_collision::{B2rayCastInput, B2rayCastOutput};
use box2d_rs::b2_math::B2vec2;
use box2d_rs::b2_world::B2world;
use moai_sim::Id;

use super::Solver2;
use super::engine::{RawFixture, Tags, broad_phase_of, fixture_tag};

impl Solver2 {
    pub(super) fn nearest_hit(&self, p1: B2vec2, p2: B2vec2) -> Option<(f32, Id)> {
        let mut nearest: Option<(f32, Id)> = None;
        let mut note = |fixture: &RawFixture, fraction: f32| {
            if nearest.is_none_or(|(best, _)| fraction < best) {
                nearest = Some((fraction, fixture_tag(fixture).shared.id));
            }
            fraction
        };
        if let Ok(raw) = self.raw.try_borrow() {
            raw.ray_cast(|fixture, _, _, fraction| note(&fixture, fraction), p1, p2);
        } else if !self.listener.is_after_solving() {
            // A step has borrowed Box2D's world but not its broad phase, so the ray is cast through a spare world.
            let spare = B2world::<Tags>::new(B2vec2::zero());
            let borrower = broad_phase_of(&spare);
            borrower.swap(&self.broad_phase);
            spare.borrow().ray_cast(|fixture, _, _, fraction| note(&fixture, fraction), p1, p2);
            borrower.swap(&self.broad_phase);
        } else {
            // Bodies have moved, and the tree has yet to follow them, so the ray is tried on every fixture.
            let (ray, mut hit) = (B2rayCastInput { p1, p2, max_fraction: 1.0 }, B2rayCastOutput::default());
            let bodies = std::iter::successors(self.first_body.borrow().clone(), |body| body.borrow().get_next());
            for body in bodies.filter(|body| body.borrow().is_enabled()) {
                for fixture in body.borrow().get_fixture_list().iter() {
                    for child in 0..fixture.borrow().get_shape().get_child_count() {
                        if fixture.borrow().ray_cast(&mut hit, &ray, child as i32) {
                            note(&fixture, hit.fraction);
                        }
                    }
                }
            }
        }
        nearest
    }
}
