//! Chooses what goes into one client's snapshot, and sends it.

use std::time::{Duration, Instant};

use super::convoy::PlainMove;
use super::entity::Recipient;
use super::flights::Flights;
use super::occasion::Occasion;
use super::packer::{Choice, Packer};
use super::slots::Phase;
use super::viewer::Viewer;
use crate::SendError;
use crate::budget::Budget;
use crate::replication::snapshot::{Header, SnapshotWriter};
use crate::replication::{SnapshotCounters, TICKS_PER_SECOND, Tick};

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

/// What one client has been sent, and may be.
pub struct Outbox {
    budget: Budget,
    pub flights: Flights,
    sequence: u64,
}

/// Room to work in, which stays in the cache from one client to the next.
#[derive(Default)]
pub struct Desk {
    /// The records of the cohort, and the others. Each list is in order of its slots.
    cohort: Vec<PlainMove>,
    chosen: Vec<Choice>,
    bytes: Vec<u8>,
}

impl Outbox {
    pub fn new(now: Instant) -> Self {
        Self { budget: Budget::new(now, 0.0, Duration::ZERO), flights: Flights::default(), sequence: 0 }
    }
}

impl Viewer {
    /// Sends its part of a snapshot, within `rate` bytes a second.
    pub fn send(
        &mut self,
        occasion: &Occasion,
        desk: &mut Desk,
        rate: f64,
        counters: &mut SnapshotCounters,
        send: impl FnMut(&[u8]) -> Result<(), SendError>,
    ) {
        self.outbox.flights.settle(&mut self.slots);
        let bits = self.list_cohort(occasion, &mut desk.cohort) + self.choose(occasion, &mut desk.chosen);
        let interval = Duration::from_secs_f64(occasion.interval as f64 / TICKS_PER_SECOND);
        self.outbox.budget.set_rate(rate);
        self.outbox.budget.set_burst(BURST * interval);
        let allowance = (8.0 * self.outbox.budget.available(occasion.now)) as usize;
        let wanted = desk.cohort.len() + desk.chosen.len();
        if bits > allowance {
            self.slots.release_all();
            desk.chosen.extend(desk.cohort.drain(..).map(Choice::Plain));
            self.prioritize(occasion, &mut desk.chosen, allowance);
        }
        let count = desk.cohort.len() + desk.chosen.len();
        counters.deferred += (wanted - count) as u64;
        let last_sent = self.slots.cohort.sent;
        if count > 0 || last_sent == 0 || occasion.tick - last_sent >= HEARTBEAT {
            counters.snapshots += 1;
            counters.updates += count as u64;
            counters.bytes += self.write(occasion, desk, send) as u64;
        }
    }

    /// Returns about how many bits its records take.
    fn list_cohort(&mut self, occasion: &Occasion, cohort: &mut Vec<PlainMove>) -> usize {
        if occasion.is_full || !occasion.convoy.remembers(self.slots.cohort.acknowledged[1]) {
            self.slots.release_all();
        }
        self.slots.cohort.list(cohort);
        cohort.len() * usize::from(self.slots.cohort.bits)
    }

    /// Lists the other slots that have something to send, and returns about how many bits that is.
    fn choose(&mut self, occasion: &Occasion, chosen: &mut Vec<Choice>) -> usize {
        let mut bits = 0;
        chosen.clear();
        for index in self.slots.loose().iter() {
            let slot = &self.slots[index];
            let [_, older] = occasion.baselines(slot);
            if let Some(lane) = occasion.convoy.plain_lane(slot.entity, older, self.peer.client_id()) {
                chosen.push(Choice::Plain(PlainMove { slot: index, lane }));
                bits += usize::from(slot.bits);
            } else if let Some(cost) = self.review(occasion, index) {
                chosen.push(Choice::Other(index));
                bits += cost;
            }
        }
        bits
    }

    /// About how many bits a pending slot has to send now, if any.
    fn review(&mut self, occasion: &Occasion, index: u32) -> Option<usize> {
        let (slot, entities) = (self.slots[index], occasion.entities);
        let has_news = |tick| entities.get(slot.entity).map_or(tick == 0, |entity| entity.has_news(self.peer, tick));
        if slot.phase == Phase::Shown && slot.sent == 0 && self.slots.leaving > MAX_LEAVING {
            return None;
        }
        if matches!(slot.phase, Phase::Free | Phase::Hidden) || !has_news(occasion.baselines(&slot)[0]) {
            self.slots.pending.remove(index);
            return None;
        }
        // The longer a client leaves us unanswered, the less often it is told the same again.
        let unanswered = self.outbox.flights.oldest_unanswered().map_or(0, |tick| occasion.tick - tick);
        let patience = if occasion.is_full { 0 } else { (unanswered / 2).min(MAX_PATIENCE) };
        (has_news(slot.sent) || occasion.tick - slot.sent >= patience).then(|| occasion.estimate_bits(&slot))
    }

    /// Sends at least one datagram, and returns the bytes of them all.
    fn write(
        &mut self,
        occasion: &Occasion,
        desk: &mut Desk,
        mut send: impl FnMut(&[u8]) -> Result<(), SendError>,
    ) -> usize {
        let Self { outbox, slots, .. } = self;
        let &Occasion { now, tick, interval, history, .. } = occasion;
        let recipient = Recipient { peer: self.peer, tick, history, kind_numbers: &self.kind_numbers };
        let Desk { cohort, chosen, bytes: buffer } = desk;
        let mut written = slots.cohort.members().clone();
        chosen.iter().for_each(|choice| written.insert(choice.slot()));
        let mut packer = Packer::new(slots, occasion, recipient, cohort, chosen);
        let mut bytes = 0;
        loop {
            outbox.sequence += 1;
            let header = Header { sequence: outbox.sequence, tick, interval };
            let (first, mut writer) = (packer.next_slot(), SnapshotWriter::over(std::mem::take(buffer), header));
            packer.fill(&mut writer);
            // A client that has gone is forgotten when the endpoint reports that.
            let _ = send(writer.bytes());
            bytes += writer.bytes().len();
            outbox.budget.spend(now, writer.bytes().len() + DATAGRAM_OVERHEAD);
            if let Some((first, last)) = first.zip(writer.last_slot()) {
                outbox.flights.launch(outbox.sequence, tick, written.within(first..=last));
            }
            *buffer = writer.into_buffer();
            if packer.next_slot().is_none() {
                break;
            }
        }
        let mean_bits = packer.mean_plain_bits().unwrap_or(slots.cohort.bits);
        (slots.cohort.sent, slots.cohort.bits) = (tick, mean_bits);
        for &choice in chosen.iter() {
            if let Choice::Plain(PlainMove { slot, lane }) = choice {
                slots.enlist(slot, lane);
            }
        }
        bytes
    }
}
