use std::collections::BTreeMap;

use moai_sim::pacing::LoopFlags;

use crate::classes::graphics::render_mgr::MOAIRenderMgr;
use crate::classes::graphics::texture::texture_bytes;
use crate::classes::prelude::*;
use crate::context::collector::{class_of_id, count_by_class, run_collector, sweep};

/// The widest and tallest window; GPUs draw on nothing larger.
const MAX_WINDOW_SIDE: u32 = 16_384;
/// The longest and shortest step, in seconds.
const STEP_RANGE: std::ops::RangeInclusive<f64> = 1e-4..=60.0;
const MAX_STEP_MULTIPLIER: u32 = 10_000;

pub(crate) fn window_size(width: u32, height: u32) -> Fallible<UVec2> {
    let size = UVec2::new(width, height);
    let fits = size.min_element() > 0 && size.max_element() <= MAX_WINDOW_SIDE;
    ensure!(fits, "a window's sides are from 1 to {MAX_WINDOW_SIDE}");
    let fits = u64::from(size.element_product()) <= FrameBuffer::MAX_AREA;
    ensure!(fits, "a window has at most {} pixels", FrameBuffer::MAX_AREA);
    Ok(size)
}

const fn flags(flags: &[LoopFlags]) -> u32 {
    match flags {
        [] => 0,
        [first, rest @ ..] => first.bits() | self::flags(rest),
    }
}

/// The window, the clock, the main loop and the collector.
#[class(singleton)]
impl MOAISim {
    /// The program is about to end.
    const EVENT_FINALIZE: Event = Event(0);
    const EVENT_PAUSE: Event = Event(1);
    const EVENT_RESUME: Event = Event(2);
    /// Step at least once in every frame.
    const SIM_LOOP_FORCE_STEP: u32 = LoopFlags::FORCE_STEP.bits();
    /// Catch up with one long step when far behind.
    const SIM_LOOP_ALLOW_BOOST: u32 = LoopFlags::ALLOW_BOOST.bits();
    /// Catch up with several steps in one frame.
    const SIM_LOOP_ALLOW_SPIN: u32 = LoopFlags::ALLOW_SPIN.bits();
    /// Slow down when behind, and do not catch up later.
    const SIM_LOOP_NO_DEFICIT: u32 = LoopFlags::NO_DEFICIT.bits();
    /// Do not wait after steps that ran ahead of real time.
    const SIM_LOOP_NO_SURPLUS: u32 = LoopFlags::NO_SURPLUS.bits();
    /// Forget the steps that are overdue, once.
    const SIM_LOOP_RESET_CLOCK: u32 = LoopFlags::RESET_CLOCK.bits();
    /// Sleep through the rest of each frame, which the loop always does.
    const SIM_LOOP_ALLOW_SOAK: u32 = LoopFlags::ALLOW_SOAK.bits();
    const LOOP_FLAGS_DEFAULT: u32 = flags(&[LoopFlags::ALLOW_SPIN, LoopFlags::LONG_DELAY]);
    const LOOP_FLAGS_FIXED: u32 = flags(&[LoopFlags::FORCE_STEP, LoopFlags::NO_DEFICIT, LoopFlags::NO_SURPLUS]);
    const LOOP_FLAGS_MULTISTEP: u32 = flags(&[LoopFlags::ALLOW_SPIN, LoopFlags::NO_SURPLUS]);
    const LOOP_FLAGS_SOAK: u32 = flags(&[LoopFlags::LONG_DELAY, LoopFlags::ALLOW_SOAK]);
    const DEFAULT_STEPS_PER_SECOND: f64 = 60.0;
    const DEFAULT_BOOST_THRESHOLD: f64 = 3.0;
    const DEFAULT_LONG_DELAY_THRESHOLD: f64 = 10.0;
    const DEFAULT_CPU_BUDGET: f64 = 2.0;
    const DEFAULT_STEP_MULTIPLIER: u32 = 1;

    /// Opens the window, or changes its title and size. The size is in window units, which a HiDPI screen scales.
    fn openWindow(cx: &mut Cx, title: String, width: u32, height: u32) -> Fallible {
        let size = window_size(width, height)?;
        if cx.window.opened_size.replace(size) != Some(size) {
            (cx.window.size, cx.graphics.canvas) = (Some(size), size);
            cx.world.input.controls.overlay.canvas = size;
        }
        cx.window.title = title;
        Ok(())
    }

    /// Fills the screen with the window.
    fn enterFullscreenMode(cx: &mut Cx) {
        cx.window.fullscreen = true;
    }

    /// Goes back to a window with a frame.
    fn exitFullscreenMode(cx: &mut Cx) {
        cx.window.fullscreen = false;
    }

    /// Hides the mouse cursor while it is over the window.
    fn hideCursor(cx: &mut Cx) {
        cx.window.hides_cursor = true;
    }

    /// Shows the mouse cursor again.
    fn showCursor(cx: &mut Cx) {
        cx.window.hides_cursor = false;
    }

    /// Returns `MOAIActionMgr`, which Moai 1.6 reaches in this way.
    #[returns(manager)]
    fn getActionMgr(cx: &mut Cx) -> Table {
        Table(cx.private(Private::named("MOAIActionMgr")))
    }

    /// Returns `MOAIInputMgr`, which Moai 1.6 reaches in this way.
    #[returns(manager)]
    fn getInputMgr(cx: &mut Cx) -> Table {
        Table(cx.private(Private::named("MOAIInputMgr")))
    }

    /// Returns the seconds simulated before this step.
    #[returns(seconds)]
    fn getElapsedTime(world: &mut World) -> f64 {
        world.elapsed
    }

    /// Returns the number of frames drawn.
    #[returns(frames)]
    fn getElapsedFrames(state: &mut State) -> f64 {
        state.graphics.frame as f64
    }

    /// Returns the real seconds since the start. Under `--frames` this clock moves with the steps.
    getter!(getDeviceTime() -> seconds: f64 = state.outside.now());

    /// Returns the recent frame rate.
    #[returns(frames_per_second)]
    fn getPerformance(cx: &mut Cx) -> f64 {
        if cx.frame_interval > 0.0 { cx.frame_interval.recip() } else { 0.0 }
    }

    /// Returns the length of a step.
    getter!(getStep() -> seconds: f64 = state.pacer.step);

    /// Sets the length of a step, and with it the frame rate.
    fn setStep(state: &mut State, #[or(1.0 / 60.0)] seconds: f64) -> Fallible {
        let (shortest, longest) = STEP_RANGE.into_inner();
        ensure!(STEP_RANGE.contains(&seconds), "a step lasts from {shortest} to {longest} seconds");
        state.pacer.step = seconds;
        Ok(())
    }

    /// Converts steps to seconds.
    #[returns(seconds)]
    fn framesToTime(state: &mut State, steps: f64) -> f64 {
        steps * state.pacer.step
    }

    /// Converts seconds to steps.
    #[returns(steps)]
    fn timeToFrames(state: &mut State, seconds: f64) -> f64 {
        seconds / state.pacer.step
    }

    /// Runs this many steps each time that one is due.
    fn setStepMultiplier(state: &mut State, #[or(1)] count: u32) -> Fallible {
        ensure!(count <= MAX_STEP_MULTIPLIER, "the multiplier is at most {MAX_STEP_MULTIPLIER}");
        state.pacer.multiplier = count;
        Ok(())
    }

    /// Returns the loop flags that are on.
    getter!(getLoopFlags() -> flags: u32 = state.pacer.flags.bits());

    /// Turns loop flags on, and leaves the others as they are.
    fn setLoopFlags(state: &mut State, #[or(0)] flags: u32) {
        state.pacer.flags.insert(LoopFlags::from_bits_truncate(flags));
    }

    /// Turns loop flags off: all of them, if none are given.
    fn clearLoopFlags(state: &mut State, flags: Option<u32>) {
        state.pacer.flags.remove(flags.map_or(LoopFlags::all(), LoopFlags::from_bits_truncate));
    }

    /// Sets how many steps behind the loop must be for `SIM_LOOP_ALLOW_BOOST` to act.
    setter!(setBoostThreshold(#[or(3.0)] steps: f64) => state.pacer.boost_threshold);

    /// Sets how many steps behind the loop may be before it skips the delay instead of catching up.
    setter!(setLongDelayThreshold(#[or(10.0)] steps: f64) => state.pacer.long_delay_threshold);

    /// Sets how many steps' worth of real time one frame may spend on catching up.
    setter!(setCpuBudget(#[or(2.0)] steps: f64) => state.pacer.cpu_budget);

    /// Counts a frame that is within this fraction of a whole number of steps as that number.
    setter!(setTimerError(#[or(0.0)] fraction: f64) => state.pacer.timer_error);

    /// Stops all steps, or resumes them without catching up. Frames are still drawn.
    fn pauseTimer(cx: &mut Cx, #[or(true)] paused: bool) {
        if std::mem::replace(&mut cx.paused, paused) != paused {
            cx.pacer.flags.set(LoopFlags::RESET_CLOCK, !paused);
            fire(cx, cx.singletons.sim, if paused { Self::EVENT_PAUSE } else { Self::EVENT_RESUME }, |_| {});
        }
    }

    /// Sets or clears the function for one of the `EVENT_` constants.
    fn setListener(cx: &mut Cx, event: u32, listener: Option<Callback>) {
        set_listener(cx, cx.singletons.sim, event, listener);
    }

    /// Returns the function for an event.
    #[returns(listener)]
    fn getListener(cx: &mut Cx, event: u32) -> OrNil<Callback> {
        get_listener(cx, cx.singletons.sim, event)
    }

    /// Sets a function that gets each uncaught error, in place of the runtime's own report.
    fn setTraceback(cx: &mut Cx, reporter: Option<Callback>) {
        cx.set_private(Private::TRACEBACK, reporter);
    }

    /// Runs a full garbage collection before the next step.
    fn forceGC(cx: &mut Cx) {
        cx.collector.is_requested = true;
    }

    /// The same as `forceGC`.
    fn forceGarbageCollection(cx: &mut Cx) {
        Self::forceGC(cx);
    }

    /// Turns automatic garbage collection on or off.
    fn setGCActive(cx: &mut Cx, #[or(false)] active: bool) {
        cx.collector.is_stopped = !active;
        run_collector(cx, if active { "restart" } else { "stop" }, 0);
    }

    /// Makes the collector do extra work in each step, as if this much had been allocated.
    setter!(setGCStep(#[or(0)] kilobytes: u32) => state.collector.kilobytes_per_step);

    /// Returns the memory in use as the fields `lua`, `texture` and `total`, in bytes or in the unit `"K"` or `"M"`.
    #[returns(usage)]
    fn getMemoryUsage(cx: &mut Cx, unit: Option<String>) -> Table {
        let divisor = match unit.and_then(|unit| unit.to_lowercase().chars().next()) {
            Some('k') => 1024.0,
            Some('m') => 1024.0 * 1024.0,
            _ => 1.0,
        };
        let (lua, texture) = (cx.lua_bytes() as f64, texture_bytes(&cx.world) as f64);
        let (lua, texture) =
            cx.outside.journal.read_exactly(Source::Function, "MOAISim.getMemoryUsage", || (lua, texture));
        let usage = [("lua", lua), ("_luagc_count", lua), ("texture", texture), ("total", lua + texture)];
        Table(cx.table_of(usage, |cx, bytes| cx.push(bytes / divisor)))
    }

    /// Returns the number of objects that have not been collected.
    #[returns(count)]
    fn getLuaObjectCount(cx: &mut Cx) -> usize {
        sweep(cx);
        cx.world.script_ids().count()
    }

    /// Lets `getHistogram` and `reportHistogram` count objects.
    setter!(setHistogramEnabled(#[or(false)] enabled: bool) => state.collector.counts_classes);

    /// Returns the number of live objects by class name, if the histogram is enabled.
    #[returns(counts)]
    fn getHistogram(cx: &mut Cx) -> Option<Table> {
        count_by_class(cx).map(|counts| Table(cx.table_of(counts, Cx::push)))
    }

    /// Logs the number of live objects of each class.
    fn reportHistogram(cx: &mut Cx) -> Fallible {
        let counts = count_by_class(cx).ok_or_else(|| Warning::new("call MOAISim.setHistogramEnabled(true) first"))?;
        counts.into_iter().for_each(|(class, count)| cx.log.write(&format!("{count:>8} {class}\n")));
        Ok(())
    }

    /// Makes the runtime remember where each new object is made, for `reportLeaks`.
    fn setLeakTrackingEnabled(cx: &mut Cx, #[or(false)] enabled: bool) {
        cx.collector.creation_sites = enabled.then(|| cx.collector.creation_sites.take().unwrap_or_default());
    }

    /// Collects garbage, and logs where the tracked objects that are left were made. It can then forget them.
    fn reportLeaks(cx: &mut Cx, #[or(false)] forget: bool) {
        run_collector(cx, "collect", 0);
        sweep(cx);
        let Some(tracked) = cx.collector.creation_sites.as_mut() else { return };
        let mut counts = BTreeMap::<_, usize>::new();
        for (id, site) in if forget { std::mem::take(tracked) } else { tracked.clone() } {
            *counts.entry((site, class_of_id(cx, id).map_or("", |class| class.name))).or_default() += 1;
        }
        counts.into_iter().for_each(|((site, class), count)| cx.log.write(&format!("{site}{count} {class}\n")));
    }

    /// The same as `MOAIRenderMgr.pushRenderPass`.
    fn pushRenderPass(cx: &mut Cx, pass: Local) {
        MOAIRenderMgr::pushRenderPass(cx, pass);
    }

    /// The same as `MOAIRenderMgr.popRenderPass`.
    fn popRenderPass(cx: &mut Cx) {
        MOAIRenderMgr::popRenderPass(cx);
    }

    /// The same as `MOAIRenderMgr.removeRenderPass`.
    fn removeRenderPass(cx: &mut Cx, pass: Local) {
        MOAIRenderMgr::removeRenderPass(cx, pass);
    }

    /// The same as `MOAIRenderMgr.clearRenderStack`.
    fn clearRenderStack(cx: &mut Cx) {
        MOAIRenderMgr::clearRenderStack(cx);
    }
}
