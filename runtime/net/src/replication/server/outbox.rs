//! Chooses what goes into one client's snapshot, writes it, and learns what has arrived.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::convoy::{Convoy, Member};
use super::entity::{Entities, Recipient};
use super::grid::Sphere;
use super::history::History;
use super::slots::{Phase, Slot, Slots};
use super::viewer::{MARGIN, Viewer};
use crate::budget::Budget;
use crate::replication::messages::Receipts;
use crate::replication::snapshot::{Baseline, Head, Header, MAX_ATTRIBUTE_BITS, MAX_HEAD_BITS, SnapshotWriter};
use crate::replication::{SnapshotCounters, TICKS_PER_SECOND, Tick};
use crate::{MAX_UNFRAGMENTED_PAYLOAD, PeerId, SendError};

/// Datagrams that have gone unanswered for this many more are given up.
const MAX_FLIGHTS: usize = 256;
/// A client that has yet to acknowledge more departures is shown nothing new. One that never does would otherwise
/// hold a slot for every entity that there has ever been.
const MAX_LEAVING: usize = 4096;
/// What the transport adds to a message that travels alone.
const DATAGRAM_OVERHEAD: usize = 35;
/// With nothing else to send, the client's clock is set this often.
const HEARTBEAT: Tick = 2400;
/// The longest that a record which has not been acknowledged waits to be repeated.
const MAX_PATIENCE: Tick = 1200;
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
    /// Those that have arrived since the last snapshot.
    landed: Vec<Flight>,
    sequence: u64,
    last_sent: Option<Tick>,
}

/// One snapshot, for every client.
pub struct Occasion<'a> {
    pub now: Instant,
    pub tick: Tick,
    pub interval: Tick,
    /// Acknowledgements of entities are ignored, so each record is whole.
    pub is_full: bool,
    pub convoy: &'a Convoy,
    pub history: &'a History,
}

impl Outbox {
    pub fn new(now: Instant) -> Self {
        let budget = Budget::new(now, 0.0, Duration::ZERO);
        Self { budget, flights: VecDeque::new(), landed: Vec::new(), sequence: 0, last_sent: None }
    }

    pub fn acknowledge(&mut self, receipts: Receipts) {
        while let Some(flight) = self.flights.pop_front() {
            if flight.sequence > receipts.newest {
                return self.flights.push_front(flight);
            }
            if receipts.contains(flight.sequence) {
                self.landed.push(flight);
            }
        }
    }

    /// Waits for the next snapshot, so that the slots are brought into the cache only once for both.
    fn settle(&mut self, slots: &mut Slots) {
        for flight in self.landed.drain(..) {
            for index in flight.slots {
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

impl Occasion<'_> {
    #[inline]
    fn baselines(&self, slot: &Slot) -> [Tick; 2] {
        if self.is_full { [0; 2] } else { slot.acknowledged }
    }

    /// The slot's entity, if its record is a plain move. An owner's has more.
    #[inline(always)]
    fn mover(&self, slot: &Slot, peer: PeerId) -> Option<&Member> {
        self.convoy.member(slot.entity, self.baselines(slot)).filter(|member| member.owner != peer.client_id())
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
        self.outbox.settle(&mut self.slots);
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
        // The longer a client leaves us unanswered, the less often it is told the same again.
        let unanswered = self.outbox.flights.front().map_or(0, |flight| occasion.tick - flight.tick);
        let patience = if occasion.is_full { 0 } else { (unanswered / 2).min(MAX_PATIENCE) };
        // Apart, and short, so that the processor waits for several members at once.
        for &index in &chosen {
            let slot = &mut self.slots[index];
            (slot.lane_start, slot.lane_width) = match occasion.mover(slot, self.peer) {
                Some(member) if member.position.is_none_or(|position| outer.contains(position)) => {
                    (member.start, member.width as u8)
                }
                _ => (0, 0),
            };
        }
        chosen.retain(|&index| {
            let (is_plain, last_bits) = (self.slots[index].lane_width > 0, usize::from(self.slots[index].bits));
            let cost = if is_plain { Some(last_bits) } else { self.review(entities, occasion, index, patience) };
            bits += cost.unwrap_or(0);
            cost.is_some()
        });
        (chosen, bits)
    }

    /// About how many bits a pending slot has to send now, if any. This is where an entity that has moved away leaves.
    #[inline(never)]
    fn review(&mut self, entities: &mut Entities, occasion: &Occasion, index: u32, patience: Tick) -> Option<usize> {
        if let Some(entity) = entities.get_mut(self.slots[index].entity)
            && !self.reaches(self.range.scaled(MARGIN), entity, entity.position)
        {
            self.evict(entity, occasion.tick);
        }
        let slot = self.slots[index];
        let has_news = |tick| entities.get(slot.entity).map_or(tick == 0, |entity| entity.has_news(self.peer, tick));
        // A hidden slot stays pending, to be found when its entity has moved away.
        if matches!(slot.phase, Phase::Free | Phase::Hidden) {
            return None;
        }
        if slot.phase == Phase::Shown && slot.sent == 0 && self.slots.leaving > MAX_LEAVING {
            return None;
        }
        if !has_news(occasion.baselines(&slot)[0]) {
            self.slots.pending.remove(index);
            return None;
        }
        (has_news(slot.sent) || occasion.tick - slot.sent >= patience).then(|| occasion.estimate_bits(entities, &slot))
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
        let &Occasion { now, tick, interval, history, .. } = occasion;
        let (recipient, mut bytes) =
            (Recipient { peer: self.peer, tick, history, kind_numbers: &self.kind_numbers }, 0);
        outbox.last_sent = Some(tick);
        loop {
            outbox.sequence += 1;
            let mut writer = SnapshotWriter::new(Header { sequence: outbox.sequence, tick, interval });
            let count = fill(&mut writer, slots, chosen, entities, occasion, &recipient);
            let payload = writer.finish();
            // A client that has gone is forgotten when the endpoint reports that.
            let _ = send(&payload);
            bytes += payload.len();
            outbox.budget.spend(now, payload.len() + DATAGRAM_OVERHEAD);
            if outbox.flights.len() == MAX_FLIGHTS {
                outbox.flights.pop_front();
            }
            if count > 0 {
                outbox.flights.push_back(Flight { sequence: outbox.sequence, tick, slots: chosen[..count].to_vec() });
            }
            chosen = &chosen[count..];
            if chosen.is_empty() {
                return bytes;
            }
        }
    }
}

/// Writes the records of as many slots as fit, and counts them. One that is too long for any datagram goes alone, in
/// fragments.
fn fill(
    writer: &mut SnapshotWriter,
    slots: &mut Slots,
    chosen: &[u32],
    entities: &Entities,
    occasion: &Occasion,
    recipient: &Recipient,
) -> usize {
    // Most of a client's entities have the same baseline.
    let (mut ticks, mut baseline) = ([0; 2], Baseline::default());
    let (mut shared, mut frames): (Option<&[u32]>, [&[f64]; 3]) = (None, [&[][..]; 3]);
    for (count, &index) in chosen.iter().enumerate() {
        let (slot, start) = (&mut slots[index], writer.length());
        let fits = |bits: usize| count == 0 || start + bits <= 8 * MAX_UNFRAGMENTED_PAYLOAD;
        let baselines = occasion.baselines(slot);
        if slot.lane_width > 0 {
            let lane = slot.lane_start as usize..slot.lane_start as usize + usize::from(slot.lane_width);
            if !fits(MAX_HEAD_BITS + MAX_ATTRIBUTE_BITS * lane.len()) {
                return count;
            }
            if baselines != ticks {
                (ticks, baseline) = (baselines, Baseline::new(occasion.tick, baselines));
                shared = occasion.convoy.errors(baselines);
                if shared.is_none() {
                    frames = [occasion.tick, baselines[0], baselines[1]].map(|tick| occasion.convoy.frame(tick));
                }
            }
            if let Some(errors) = shared {
                writer.plain_record(index, baseline, errors[lane].iter().map(|&error| u64::from(error)));
            } else {
                let samples = [&frames[0][lane.clone()], &frames[1][lane.clone()], &frames[2][lane]];
                writer.plain_record(index, baseline, baseline.errors(samples));
            }
        } else {
            match entities.get(slot.entity) {
                Some(entity) if fits(entity.max_bits(baselines[0])) => {
                    entity.write(writer, recipient, index, slot.since, baselines);
                }
                None if fits(MAX_HEAD_BITS) => writer.head(index, &Head { is_gone: true, ..Head::default() }),
                _ => return count,
            }
        }
        slot.sent = occasion.tick;
        slot.bits = (writer.length() - start).min(MAX_HEAD_BITS) as u16;
    }
    chosen.len()
}
