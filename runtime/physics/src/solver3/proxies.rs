//! Keeps the broad phase cheap. A proxy is a shape's bounding box there.
//!
//! For each proxy that it removes, box2d-rust searches the list of those that have been made or moved since the last
//! step. It skips the search if the proxy is not flagged as moved. So the flag is cleared first, and the list is tidied
//! once before the step.

use box2d_rust::Aabb;
use box2d_rust::body::{body_get_linear_velocity, make_body_id};
use box2d_rust::broad_phase::{proxy_id, proxy_type};
use box2d_rust::core::NULL_INDEX;
use glam::Vec2;

use super::engine::{Engine, from_raw, to_raw};

/// The steps of travel that a proxy makes room for. More room means fewer searches, and more pairs that never touch.
const STEPS_AHEAD: f32 = 6.0;
/// In metres. A body that stops keeps its room, so there is a limit.
const MOST_AHEAD: f32 = 2.0;

impl Engine {
    /// Stretches the proxies that this step has moved, in the direction in which they are going.
    ///
    /// Box2D 3 gives a proxy a margin of 5 cm at most. A body at a walking pace leaves that in every step or two, and
    /// each time the tree is searched for its neighbours and partly rebuilt.
    pub(super) fn stretch_moved(&mut self, dt: f32) {
        let world = &mut self.world;
        for index in 0..world.broad_phase.move_array.len() {
            let key = world.broad_phase.move_array[index];
            let shape = world.broad_phase.shape_index(key) as usize;
            let velocity = from_raw(body_get_linear_velocity(world, make_body_id(world, world.shapes[shape].body_id)));
            let (travel, old) =
                ((velocity * dt * STEPS_AHEAD).clamp_length_max(MOST_AHEAD), world.shapes[shape].fat_aabb);
            let bounds = Aabb {
                lower_bound: to_raw(from_raw(old.lower_bound) + travel.min(Vec2::ZERO)),
                upper_bound: to_raw(from_raw(old.upper_bound) + travel.max(Vec2::ZERO)),
            };
            if bounds != old {
                world.shapes[shape].fat_aabb = bounds;
                world.broad_phase.enlarge_proxy(key, bounds);
            }
        }
    }

    /// Call it before a shape's proxy goes.
    pub(super) fn forget_move(&mut self, shape: i32) {
        let key = self.world.shapes[shape as usize].proxy_key;
        self.has_stale_moves |= key != NULL_INDEX && self.take_move_flag(key);
    }

    /// Call it before all of a body's proxies go.
    pub(super) fn forget_moves_of(&mut self, body: i32) {
        self.shapes_of(body).collect::<Vec<_>>().into_iter().for_each(|shape| self.forget_move(shape));
    }

    /// Leaves in the list only the proxies that are flagged, each once.
    pub(super) fn tidy_moves(&mut self) {
        if std::mem::take(&mut self.has_stale_moves) {
            let mut moved = std::mem::take(&mut self.world.broad_phase.move_array);
            moved.retain(|&key| self.take_move_flag(key));
            moved.into_iter().for_each(|key| self.world.broad_phase.buffer_move(key));
        }
    }

    /// Clears a proxy's flag, and returns whether it was set.
    fn take_move_flag(&mut self, key: i32) -> bool {
        let (flags, bit) = (&mut self.world.broad_phase.moved_proxies[proxy_type(key) as usize], proxy_id(key) as u32);
        let was_set = flags.get_bit(bit);
        if was_set {
            flags.clear_bit(bit);
        }
        was_set
    }
}
