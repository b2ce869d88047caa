//! Removes proxies in constant time.
//!
//! For each proxy that it removes, box2d-rust searches the list of those that have been made or moved since the last
//! step. It skips the search if the proxy is not flagged as moved. So the flag is cleared first, and the list is tidied
//! once before the step.

use box2d_rust::broad_phase::{proxy_id, proxy_type};
use box2d_rust::core::NULL_INDEX;

use super::engine::Engine;

impl Engine {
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
