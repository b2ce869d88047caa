//! What happens in a frame and in each of its steps, in order.

use moai_sim::input::InputEvent;
use moai_sim::scene::Interpolation;
use moai_sim::{Host, Phase, StepHost};

use super::replay::check_against_journal;
use crate::bind::prelude::*;
use crate::classes::graphics::gfx_device::MOAIGfxDevice;
use crate::classes::input::device;
use crate::classes::sound::audio_voice::advance_sounds;
use crate::classes::system::sim::MOAISim;
use crate::context::collector::collect_between_steps;
use crate::context::jobs::{complete_job, poll_jobs};
use crate::context::online::deliver_online_events;
use crate::context::references::keeping_actions;
use crate::context::tracing::end_traced_step;
use crate::diagnostics::meter::FramePart;
use crate::modules::input::{report_notice, report_to_input_module};
use crate::modules::network::agones::announce_game_server;
use crate::modules::network::delivery::{deliver_backlogs, report_network_event};
use crate::modules::network::replication::{begin_replication_step, end_replication_frame};
use crate::modules::network::roles::receive_from_network;
use crate::modules::window::report_to_window_module;
use crate::tools::console::{run_console_line, run_typed_input};
use crate::tools::debugger::begin_debugged_step;

/// How much of the smoothed frame interval each new frame makes up.
const FRAME_RATE_SMOOTHING: f64 = 0.1;

pub(crate) fn run_fixed_frame(cx: &mut Cx) {
    let (dt, count) = (cx.pacer.step, cx.pacer.multiplier);
    note_frame(cx, dt);
    with_network(cx, |cx| (0..count).for_each(|_| run_step(cx, dt)));
}

pub(crate) fn with_network(cx: &mut Cx, run_steps: impl FnOnce(&mut Cx)) {
    if cx.network.is_active() {
        cx.outside.journal.note_network_role();
    }
    receive_from_network(cx);
    cx.meter.end(FramePart::Network);
    run_steps(cx);
    cx.meter.end(FramePart::Other);
    end_replication_frame(cx);
    cx.network.transmit();
    cx.online.flush();
    cx.meter.end(FramePart::Network);
}

pub(crate) fn note_frame(cx: &mut Cx, interval: f64) {
    let smoothed = if cx.frame_interval > 0.0 { cx.frame_interval } else { interval };
    cx.frame_interval = smoothed + (interval - smoothed) * FRAME_RATE_SMOOTHING;
    cx.outside.pass_virtual_time(interval);
}

pub(crate) fn run_step(cx: &mut Cx, dt: f64) {
    begin_debugged_step(cx);
    cx.timed_out.clear();
    cx.review_memory();
    if cx.outside.journal.is_exact() {
        cx.outside.journal.flush();
        cx.run_private(Private::PACE_COLLECTOR, |_| {});
    }
    // After Ctrl+C in an endless loop, the frame's other steps would be stuck too. But peers cannot wait for a fix.
    let awaits_fix = cx.log.problems.is_interrupted && !cx.network.is_active();
    if !cx.paused && cx.exit_status().is_none() && !awaits_fix {
        cx.outside.journal.count_step();
        collect_between_steps(cx);
        crate::classes::graphics::uniform_names::check(cx);
        poll_jobs(cx);
        cx.meter.end(FramePart::Other);
        keeping_actions(cx, |cx| {
            deliver_online_events(cx, dt);
            begin_replication_step(cx, dt);
            deliver_backlogs(cx, dt);
            cx.meter.end(FramePart::Network);
            moai_sim::step(&mut Step(Callbacks(cx)), dt);
        });
        advance_sounds(cx, dt);
        end_traced_step(cx);
        check_against_journal(cx);
    } else {
        cx.world.interpolation.iter_mut().for_each(Interpolation::hold_still);
        if cx.paused {
            run_typed_input(cx);
        }
    }
}

/// Routes a step's input events to the parts of the runtime that they are for.
struct Step<'a>(Callbacks<'a>);

impl StepHost for Step<'_> {
    fn host(&mut self) -> &mut dyn Host {
        &mut self.0
    }

    fn input(&mut self, event: &InputEvent) {
        let cx = &mut *self.0.0;
        match *event {
            InputEvent::JobDone => complete_job(cx),
            InputEvent::Command(ref line) => run_console_line(cx, line),
            InputEvent::HostInfo(ref json) => announce_game_server(cx, json),
            InputEvent::Network => report_network_event(cx),
            InputEvent::Resize { width, height } => {
                cx.graphics.canvas = UVec2::new(width, height);
                let device = cx.singletons.gfx_device;
                fire(cx, device, MOAIGfxDevice::EVENT_RESIZE, |cx| _ = (cx.push(width), cx.push(height)));
            }
            InputEvent::Background { is_in_background } => {
                let was_paused = cx.paused;
                report_to_window_module(cx, event);
                let listener = if is_in_background { MOAISim::EVENT_PAUSE } else { MOAISim::EVENT_RESUME };
                fire(cx, cx.singletons.sim, listener, |_| {});
                // A game that stopped its own timer on leaving would never get the step that tells of its return.
                if is_in_background {
                    cx.paused = was_paused;
                }
            }
            InputEvent::Window(_)
            | InputEvent::Insets(_)
            | InputEvent::PointerMotion { .. }
            | InputEvent::FileDropped { .. } => report_to_window_module(cx, event),
            _ => device::report(cx, event),
        }
        report_to_input_module(cx, event);
    }

    fn notice(&mut self, notice: moai_sim::controls::Notice) {
        report_notice(self.0.0, notice);
    }

    fn end_phase(&mut self, phase: Phase) {
        let cx = &mut *self.0.0;
        cx.meter.end(phase.into());
        if phase == Phase::Nodes {
            let nodes_updated = cx.world.nodes_updated();
            cx.meter.count_step(nodes_updated);
        }
    }
}
