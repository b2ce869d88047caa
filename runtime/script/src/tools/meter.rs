//! Times the parts of a frame, while an overlay wants to know.

use std::time::{Duration, Instant};

use moai_render::Texture;
use moai_sim::Phase;

use crate::{NetworkStatus, Runtime};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Receiving and sending. Handlers count as input.
    Network,
    Input,
    Actions,
    Nodes,
    /// Culling, sorting and draw callbacks.
    DrawList,
    /// Handing the draw list to the driver.
    Gl,
    /// Collecting between steps, jobs and sound.
    Other,
}

impl Part {
    pub const ALL: [Self; 7] =
        [Self::Input, Self::Actions, Self::Nodes, Self::Network, Self::DrawList, Self::Gl, Self::Other];
}

impl From<Phase> for Part {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Input => Self::Input,
            Phase::Actions => Self::Actions,
            Phase::Nodes => Self::Nodes,
        }
    }
}

#[derive(Default)]
pub(crate) struct Meter {
    /// When the last part ended. With `None` the meter is off, and reads no clock.
    mark: Option<Instant>,
    times: [Duration; Part::ALL.len()],
    steps: u32,
    nodes_updated: usize,
}

impl Meter {
    /// Counts the time since the last part ended towards this one.
    #[inline]
    pub(crate) fn end(&mut self, part: Part) {
        if let Some(mark) = &mut self.mark {
            let now = Instant::now();
            self.times[part as usize] += now - std::mem::replace(mark, now);
        }
    }

    #[inline]
    pub(crate) fn count_step(&mut self, nodes_updated: usize) {
        if self.mark.is_some() {
            self.steps += 1;
            self.nodes_updated += nodes_updated;
        }
    }
}

/// Times and steps are sums since the last readings; the rest is as it is now.
#[derive(Debug)]
pub struct Readings {
    times: [Duration; Part::ALL.len()],
    pub steps: u32,
    pub nodes_updated: usize,
    pub draw_calls: usize,
    pub objects: usize,
    pub lua_bytes: usize,
    pub texture_bytes: u64,
    pub network: NetworkStatus,
}

impl Readings {
    pub fn time(&self, part: Part) -> Duration {
        self.times[part as usize]
    }
}

impl Runtime {
    /// Turns the meter on, or leaves it on, and times from now. A host that has waited calls this again.
    pub fn start_meter(&mut self) {
        self.vm.enter(|cx| cx.tools.meter.mark = Some(Instant::now()));
    }

    pub fn stop_meter(&mut self) {
        self.vm.enter(|cx| cx.tools.meter = Meter::default());
    }

    pub fn take_readings(&mut self) -> Option<Readings> {
        let network = self.network_status();
        self.vm.enter(|cx| {
            let Meter { mark, times, steps, nodes_updated } = std::mem::take(&mut cx.tools.meter);
            cx.tools.meter.mark = mark;
            let textures = cx.world.ids().filter_map(|id| cx.world.get::<Texture>(id));
            Readings {
                times,
                steps,
                nodes_updated,
                draw_calls: cx.graphics.last_draw_calls,
                objects: cx.world.script_ids().count(),
                lua_bytes: cx.lua_bytes(),
                texture_bytes: textures.map(Texture::bytes_on_gpu).sum(),
                network,
            }
        })
    }
}
