//! Decides which records go first when a client's budget cannot pay for all of them.

use super::sender::SnapshotContext;
use super::space::Sphere;
use super::viewer::Viewer;

/// The nearest entity is sent this many times as often as the farthest.
const NEAR_WEIGHT: f32 = 5.0;
/// The client's own entities are sent this many times as often as the farthest.
const OWNED_WEIGHT: f32 = 50.0;
/// Few records are shorter. It bounds how many records a budget can pay for.
const MIN_RECORD_BITS: usize = 8;

impl Viewer {
    /// Keeps the most urgent slots, until they have used up `allowance` bits, and sorts them by slot. Urgency grows
    /// without bound while a slot waits, so no slot starves.
    pub fn keep_most_urgent(&self, context: &SnapshotContext, chosen: &mut Vec<u32>, mut allowance: usize) {
        let entity_in = |index: u32| context.entities.get(self.slots[index].entity);
        let origin = Sphere { center: self.view.center, radius: 0.0 };
        let distance = |index| {
            let position = entity_in(index).and_then(|entity| entity.position);
            position.map_or(0.0, |position| origin.squared_distance(position).sqrt())
        };
        let farthest = chosen.iter().copied().map(distance).fold(f32::MIN_POSITIVE, f32::max);
        let urgency = |index: u32| {
            let slot = &self.slots[index];
            let is_owned = entity_in(index).is_some_and(|entity| entity.owner == Some(self.peer));
            let nearness = NEAR_WEIGHT / (1.0 + (NEAR_WEIGHT - 1.0) * (distance(index) / farthest).min(1.0));
            let waited = context.tick - slot.sent.max(slot.since.saturating_sub(context.interval));
            waited as f32 * if is_owned { OWNED_WEIGHT } else { nearness }
        };
        let mut ranked: Vec<_> = chosen.drain(..).map(|index| (urgency(index), index)).collect();
        let by_urgency = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        // A client that joins a large world has far more slots waiting than are worth sorting.
        let most = allowance / MIN_RECORD_BITS + 1;
        if ranked.len() > most {
            ranked.select_nth_unstable_by(most, by_urgency);
            ranked.truncate(most);
        }
        ranked.sort_unstable_by(by_urgency);
        for (_, index) in ranked {
            if allowance == 0 {
                break;
            }
            allowance = allowance.saturating_sub(context.estimate_bits(self.peer, &self.slots[index]));
            chosen.push(index);
        }
        chosen.sort_unstable();
    }
}
