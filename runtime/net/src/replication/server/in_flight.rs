//! The snapshot datagrams that one client has yet to acknowledge.

use std::collections::VecDeque;

use super::slot_set::SlotSet;
use super::slots::Slots;
use crate::replication::messages::Acks;
use crate::replication::{LOSS_SMOOTHING, Tick};

/// Beyond this many unacknowledged datagrams, the oldest counts as lost.
const MAX_IN_FLIGHT: usize = 256;

struct Datagram {
    sequence: u64,
    tick: Tick,
    /// The slots that have a record in the datagram.
    slots: SlotSet,
}

#[derive(Default)]
pub struct InFlight {
    /// Oldest first. The first `arrived` have been acknowledged since the last snapshot.
    datagrams: VecDeque<Datagram>,
    arrived: usize,
    /// The smoothed share of datagrams that are lost, once any has been acknowledged.
    pub loss: Option<f64>,
}

impl InFlight {
    pub fn push(&mut self, sequence: u64, tick: Tick, slots: SlotSet) {
        if self.datagrams.len() - self.arrived == MAX_IN_FLIGHT {
            self.datagrams.remove(self.arrived);
        }
        self.datagrams.push_back(Datagram { sequence, tick, slots });
    }

    pub fn oldest_unacknowledged(&self) -> Option<Tick> {
        self.datagrams.get(self.arrived).map(|datagram| datagram.tick)
    }

    /// Notes the datagrams that have arrived, and forgets the older ones that have not.
    pub fn acknowledge(&mut self, acks: Acks) {
        while let Some(datagram) = self.datagrams.get(self.arrived).filter(|next| next.sequence <= acks.newest) {
            let (has_arrived, loss) = (acks.contains(datagram.sequence), self.loss.get_or_insert(0.0));
            *loss += (f64::from(u8::from(!has_arrived)) - *loss) * LOSS_SMOOTHING;
            if has_arrived {
                self.arrived += 1;
            } else {
                self.datagrams.remove(self.arrived);
            }
        }
    }

    /// Updates the slots whose records have arrived. This waits for the next snapshot, which reads the same slots.
    pub fn apply_acknowledgements(&mut self, slots: &mut Slots) {
        let mut arrived = self.datagrams.drain(..std::mem::take(&mut self.arrived)).peekable();
        while let Some(mut datagram) = arrived.next() {
            while let Some(next) = arrived.next_if(|next| next.tick == datagram.tick) {
                datagram.slots.insert_all(&next.slots);
            }
            slots.acknowledge(datagram.tick, &datagram.slots);
        }
    }
}
