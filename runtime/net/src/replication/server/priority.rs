//! Decides what goes first when a client's budget does not pay for all that it has to be sent.

use super::occasion::Occasion;
use super::packer::Choice;
use super::space::Sphere;
use super::viewer::Viewer;

/// How many times as often the nearest entity is sent as the farthest, when not all can be.
const NEAR_WEIGHT: f32 = 5.0;
const OWNED_WEIGHT: f32 = 50.0;
/// A guess.
const MIN_RECORD_BITS: usize = 8;

impl Viewer {
    /// Keeps the most urgent slots that the allowance begins to pay for. Urgency grows with waiting, without bound,
    /// so none starves.
    pub fn prioritize(&self, occasion: &Occasion, chosen: &mut Vec<Choice>, mut allowance: usize) {
        debug_assert!(self.slots.cohort.members().iter().next().is_none(), "its slots would be out of date");
        let entities = occasion.entities;
        let origin = Sphere { center: self.view.center, radius: 0.0 };
        let distance = |choice: &Choice| {
            let position = entities.get(self.slots[choice.slot()].entity).and_then(|entity| entity.position);
            position.map_or(0.0, |position| origin.squared_distance(position).sqrt())
        };
        let farthest = chosen.iter().map(distance).fold(f32::MIN_POSITIVE, f32::max);
        let urgency = |choice: &Choice| {
            let slot = &self.slots[choice.slot()];
            let is_owned = entities.get(slot.entity).is_some_and(|entity| entity.owner == Some(self.peer));
            let nearness = NEAR_WEIGHT / (1.0 + (NEAR_WEIGHT - 1.0) * (distance(choice) / farthest).min(1.0));
            let waited = occasion.tick - slot.sent.max(slot.since.saturating_sub(occasion.interval));
            waited as f32 * if is_owned { OWNED_WEIGHT } else { nearness }
        };
        let mut ranked: Vec<_> = chosen.drain(..).map(|choice| (urgency(&choice), choice)).collect();
        let by_urgency = |a: &(f32, Choice), b: &(f32, Choice)| b.0.total_cmp(&a.0).then(a.1.slot().cmp(&b.1.slot()));
        // A client that joins a large world has far more waiting than is worth sorting.
        let most = allowance / MIN_RECORD_BITS + 1;
        if ranked.len() > most {
            ranked.select_nth_unstable_by(most, by_urgency);
            ranked.truncate(most);
        }
        ranked.sort_unstable_by(by_urgency);
        for (_, choice) in ranked {
            if allowance == 0 {
                break;
            }
            allowance = allowance.saturating_sub(occasion.estimate_bits(&self.slots[choice.slot()]));
            chosen.push(choice);
        }
        chosen.sort_unstable_by_key(Choice::slot);
    }
}
