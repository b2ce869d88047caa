//! The figures that the overlay shows.

use std::time::{Duration, Instant};

use super::Runtime;
use crate::classes::graphics::texture::texture_bytes;
use crate::diagnostics::meter::{FramePart, Meter};
use crate::diagnostics::profile::recent::FunctionCost;
use crate::network::status::NetworkStatus;

/// Times and steps are sums since the last readings; the rest is as it is now.
#[derive(Debug)]
pub struct Readings {
    times: [Duration; FramePart::ALL.len()],
    pub steps: u32,
    pub nodes_updated: usize,
    pub draw_calls: usize,
    pub objects: usize,
    pub lua_bytes: usize,
    pub texture_bytes: u64,
    pub network: NetworkStatus,
    /// The costliest functions of the last few seconds. The web has no profiler, and so none.
    pub functions: Vec<FunctionCost>,
}

impl Readings {
    pub fn time(&self, part: FramePart) -> Duration {
        self.times[part as usize]
    }
}

impl Runtime {
    /// Turns the meter on, or leaves it on, and times from now. A host that has waited calls this again.
    pub fn start_meter(&mut self) {
        self.track_recent_costs(true);
        self.vm.enter(|cx| cx.meter.mark = Some(Instant::now()));
    }

    pub fn stop_meter(&mut self) {
        self.track_recent_costs(false);
        self.vm.enter(|cx| {
            cx.meter.mark = None;
            cx.meter.clear();
        });
    }

    pub fn take_readings(&mut self) -> Option<Readings> {
        let network = self.network_status();
        self.vm.enter(|cx| {
            let Meter { times, steps, nodes_updated, .. } = cx.meter;
            cx.meter.clear();
            let recent = cx.profiler.recent.as_mut().filter(|_| crate::HAS_PROFILER);
            let functions = recent.map(|recent| recent.take_reading()).unwrap_or_default();

            Readings {
                times,
                steps,
                nodes_updated,
                draw_calls: cx.graphics.last_draw_calls,
                objects: cx.world.script_ids().count(),
                lua_bytes: cx.lua_bytes(),
                texture_bytes: texture_bytes(&cx.world),
                network,
                functions,
            }
        })
    }
}
