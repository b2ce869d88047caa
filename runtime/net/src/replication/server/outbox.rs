//! Chooses what goes into one client's snapshot, writes it, and learns what has arrived.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::entity::{Entities, Recipient};
use super::grid::Sphere;
use super::slots::{Phase, Slot, Slots};
use super::viewer::{MARGIN, Viewer};
use crate::budget::Budget;
use crate::replication::messages::Receipts;
use crate::replication::snapshot::{Head, Header, MAX_HEAD_BITS, SnapshotWriter};
use crate::replication::{SnapshotCounters, TICKS_PER_SECOND, Tick};
use crate::{MAX_UNFRAGMENTED_PAYLOAD, SendError};

/// Datagrams that have gone unanswered for this many more are given up.
const MAX_FLIGHTS: usize = 256;
/// What the transport adds to a message that travels alone.
const DATAGRAM_OVERHEAD: usize = 35;
/// With nothing else to send, the client's clock is set this often.
const HEARTBEAT: Tick = 2400;
/// For how many snapshots a client can save up its budget. It is spent by estimates, which may be high.
const BURST: u32 = 3;
/// How many times as often the nearest entity is sent as the farthest, when not all can be.
const NEAR_WEIGHT: f32 = 5.0;
const OWNED_WEIGHT: f32 = 50.0;
/// Guesses at the size of a record.
const MIN_RECORD_BITS: usize = 8;
const DEPARTURE_BITS: usize = 16;
const ARRIVAL_BITS: usize = 32;
const BITS_PER_ATTRIBUTE: usize = 18;

/// A datagram on its way.
struct Flight {
    sequence: u64,
    tick: Tick,
    slots: Vec<u32>,
}

pub struct Outbox {
    budget: Budget,
    flights: VecDeque<Flight>,
    sequence: u64,
    last_sent: Option<Tick>,
}

/// One snapshot, for every client.
pub struct Occasion {
    pub now: Instant,
    pub tick: Tick,
    pub interval: Tick,
    /// Acknowledgements of entities are ignored, so each record is whole.
    pub is_full: bool,
}

impl Outbox {
    pub fn new(now: Instant) -> Self {
        Self { budget: Budget::new(now, 0.0, Duration::ZERO), flights: VecDeque::new(), sequence: 0, last_sent: None }
    }

    pub fn acknowledge(&mut self, slots: &mut Slots, receipts: Receipts) {
        while let Some(flight) = self.flights.pop_front() {
            if flight.sequence > receipts.newest {
                return self.flights.push_front(flight);
            }
            for index in flight.slots.into_iter().filter(|_| receipts.contains(flight.sequence)) {
                let slot = &mut slots[index];
                match slot.phase {
                    _ if flight.tick < slot.since => {}
                    Phase::Shown => slot.acknowledged = [flight.tick, slot.acknowledged[0]],
                    Phase::Leaving => slots.remove(index),
                    Phase::Free | Phase::Hidden => {}
                }
            }
        }
    }
}

impl Occasion {
    #[inline]
    fn baselines(&self, slot: &Slot) -> [Tick; 2] {
        if self.is_full { [0; 2] } else { slot.acknowledged }
    }

    /// About what a slot's record will take.
    #[inline]
    fn estimate_bits(&self, entities: &Entities, slot: &Slot) -> usize {
        let Some(entity) = entities.get(slot.entity) else { return DEPARTURE_BITS };
        // A number mostly takes far less than the most that it can.
        let state = entity.max_state_bits(self.baselines(slot)[0]) / 2;
        let first = || ARRIVAL_BITS + BITS_PER_ATTRIBUTE * entity.schema.attributes.len();
        state + if slot.sent == 0 { first() } else { slot.bits.into() }
    }
}

impl Viewer {
    /// Sends its part of a snapshot, within `rate` bytes a second.
    pub fn send(
        &mut self,
        entities: &mut Entities,
        occasion: &Occasion,
        rate: f64,
        counters: &mut SnapshotCounters,
        send: impl FnMut(&[u8]) -> Result<(), SendError>,
    ) {
        let (mut chosen, bits) = self.gather(entities, occasion);
        let interval = Duration::from_secs_f64(occasion.interval as f64 / TICKS_PER_SECOND);
        self.outbox.budget.set_rate(rate);
        self.outbox.budget.set_burst(BURST * interval);
        let allowance = (8.0 * self.outbox.budget.available(occasion.now)) as usize;
        if bits > allowance {
            let wanted = chosen.len();
            self.prioritize(entities, occasion, &mut chosen, allowance);
            counters.deferred += (wanted - chosen.len()) as u64;
        }
        if !chosen.is_empty() || self.outbox.last_sent.is_none_or(|last| occasion.tick - last >= HEARTBEAT) {
            counters.snapshots += 1;
            counters.updates += chosen.len() as u64;
            counters.bytes += self.write(entities, occasion, &chosen, send) as u64;
        }
    }

    /// The slots that have something to send, in order, and about how many bits that is.
    fn gather(&mut self, entities: &mut Entities, occasion: &Occasion) -> (Vec<u32>, usize) {
        let (mut chosen, mut bits, outer) = (self.slots.pending.to_vec(), 0, self.range.scaled(MARGIN));
        chosen.retain(|&index| {
            let mut has_news = false;
            if let Some(entity) = entities.get_mut(self.slots[index].entity) {
                has_news = entity.has_news(self.peer, occasion.baselines(&self.slots[index])[0]);
                if !self.reaches(outer, entity, entity.position) {
                    self.evict(entity, occasion.tick);
                }
            }
            let slot = &self.slots[index];
            let is_due = slot.phase == Phase::Leaving || (slot.phase == Phase::Shown && has_news);
            if is_due {
                bits += occasion.estimate_bits(entities, slot);
            } else if slot.phase != Phase::Hidden {
                // A hidden slot stays, to be found when its entity has moved away.
                self.slots.pending.remove(index);
            }
            is_due
        });
        (chosen, bits)
    }

    /// Keeps the most urgent slots that the allowance begins to pay for. Urgency grows with waiting, without bound,
    /// so none starves.
    fn prioritize(&self, entities: &Entities, occasion: &Occasion, chosen: &mut Vec<u32>, mut allowance: usize) {
        let origin = Sphere { center: self.view.center, radius: 0.0 };
        let distance = |index: &u32| {
            let position = entities.get(self.slots[*index].entity).and_then(|entity| entity.position);
            position.map_or(0.0, |position| origin.squared_distance(position).sqrt())
        };
        let farthest = chosen.iter().map(distance).fold(f32::MIN_POSITIVE, f32::max);
        let urgency = |index: &u32| {
            let slot = &self.slots[*index];
            let is_owned = entities.get(slot.entity).is_some_and(|entity| entity.owner == Some(self.peer));
            let nearness = NEAR_WEIGHT / (1.0 + (NEAR_WEIGHT - 1.0) * (distance(index) / farthest).min(1.0));
            let waited = occasion.tick - slot.sent.max(slot.since.saturating_sub(occasion.interval));
            waited as f32 * if is_owned { OWNED_WEIGHT } else { nearness }
        };
        let mut ranked: Vec<_> = chosen.drain(..).map(|index| (urgency(&index), index)).collect();
        let by_urgency = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        // A client that joins a large world has far more waiting than is worth sorting.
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
            allowance = allowance.saturating_sub(occasion.estimate_bits(entities, &self.slots[index]));
            chosen.push(index);
        }
        chosen.sort_unstable();
    }

    /// Sends at least one datagram, and returns the bytes of them all.
    fn write(
        &mut self,
        entities: &Entities,
        occasion: &Occasion,
        mut chosen: &[u32],
        mut send: impl FnMut(&[u8]) -> Result<(), SendError>,
    ) -> usize {
        let Self { outbox, slots, .. } = self;
        let &Occasion { now, tick, interval, .. } = occasion;
        let (recipient, mut bytes) = (Recipient { peer: self.peer, tick, kind_numbers: &self.kind_numbers }, 0);
        outbox.last_sent = Some(tick);
        loop {
            outbox.sequence += 1;
            let mut writer = SnapshotWriter::new(Header { sequence: outbox.sequence, tick, interval });
            let mut count = 0;
            for &index in chosen {
                let slot = &mut slots[index];
                let (entity, baselines, start) = (entities.get(slot.entity), occasion.baselines(slot), writer.length());
                // A record that is too long for any datagram goes alone, in fragments.
                let most = entity.map_or(MAX_HEAD_BITS, |entity| entity.max_bits(baselines[0]));
                if count > 0 && start + most > 8 * MAX_UNFRAGMENTED_PAYLOAD {
                    break;
                }
                match entity {
                    Some(entity) => entity.write(&mut writer, &recipient, index, slot.since, baselines),
                    None => writer.head(index, &Head { is_gone: true, ..Head::default() }),
                }
                slot.sent = tick;
                slot.bits = (writer.length() - start).min(MAX_HEAD_BITS) as u16;
                count += 1;
            }
            let payload = writer.finish();
            // A client that has gone is forgotten when the endpoint reports that.
            let _ = send(&payload);
            bytes += payload.len();
            outbox.budget.spend(now, payload.len() + DATAGRAM_OVERHEAD);
            if outbox.flights.len() == MAX_FLIGHTS {
                outbox.flights.pop_front();
            }
            outbox.flights.push_back(Flight { sequence: outbox.sequence, tick, slots: chosen[..count].to_vec() });
            chosen = &chosen[count..];
            if chosen.is_empty() {
                return bytes;
            }
        }
    }
}
