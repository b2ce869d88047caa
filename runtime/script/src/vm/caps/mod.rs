//! Stops a handler that runs for too long, or that takes Lua's memory past its cap.
//!
//! A turn lasts from when the host calls or resumes Lua code until that returns or yields. The watchdog and the
//! allocator only set a hook, which decides between two instructions. Once a turn is being stopped, each instruction
//! of the game's raises an error, so `pcall` does not help it. The built-in Lua code still runs, to clean up.

mod memory;
mod watchdog;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use moai_luajit::mlua::ffi;
use moai_net::replication::KindId;
use moai_sim::Id;

use self::memory::MemoryCap;
use self::watchdog::Watchdog;
use super::calls::site_at;
use super::{Cx, Vm};
use crate::lifetime::holds::Slot;
use crate::log::Throttle;

/// The instructions that built-in code, or the steps that a pattern, may take before it is stopped like the game's own.
const BUILT_IN_GRACE: u32 = 100_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Caps {
    pub lua_mebibytes: Option<u32>,
    pub handler_time: Option<Duration>,
}

/// For the health port.
#[derive(Clone, Copy, Debug, Default)]
pub struct CapStatus {
    pub lua_bytes: usize,
    pub memory_stops: u64,
    pub time_stops: u64,
}

/// What may call the game thousands of times in one step.
#[derive(PartialEq)]
pub(crate) enum Caller {
    Listener(Id, Slot),
    /// The rule of visibility of a kind of entity.
    Rule(KindId),
}

#[derive(Default)]
pub(crate) struct Warden {
    is_on: bool,
    memory: Option<MemoryCap>,
    watchdog: Option<Watchdog>,
    /// The calls and resumes of this turn that are under way.
    depth: u32,
    is_untimed: bool,
    /// The turn has been stopped and reported, so its errors are no news.
    pub(crate) is_stopping: bool,
    /// It is for its time that the turn is being stopped.
    is_overdue: bool,
    barred: Vec<Caller>,
    built_in_instructions: u32,
    status: CapStatus,
    log: Throttle,
}

impl Vm {
    pub(crate) fn set_caps(&mut self, caps: Caps) -> Result<(), String> {
        let lua = self.main_thread;
        let watchdog = caps.handler_time.map(|cap| Watchdog::start(lua, cap)).transpose();
        let watchdog = watchdog.map_err(|cause| format!("cannot watch the time of handlers: {cause}"))?;
        self.enter(|cx| {
            let memory = caps.lua_mebibytes.map(|cap| MemoryCap::install(lua, cap, cx.lua_bytes()));
            let is_on = memory.is_some() || watchdog.is_some();
            cx.warden = Warden { is_on, memory, watchdog, ..Warden::default() };
        });
        Ok(())
    }

    /// Both caps point to the Lua state, so they must go before it does.
    pub(super) fn lift_caps(&mut self) {
        // SAFETY: no call is under way, so nothing borrows the state.
        unsafe { self.shared.as_mut().state.warden = Warden::default() };
    }

    pub(crate) fn cap_status(&self) -> CapStatus {
        let cx = Cx { lua: self.main_thread, shared: self.shared, function: None, argument_count: 0 };
        CapStatus { lua_bytes: cx.lua_bytes(), ..cx.warden.status }
    }
}

impl Warden {
    fn start_clock(&mut self) {
        self.built_in_instructions = 0;
        if let Some(watchdog) = self.watchdog.as_mut().filter(|_| !self.is_untimed) {
            watchdog.begin_turn();
        }
    }
}

impl Cx {
    /// Call it just before Lua code is called or resumed.
    #[inline]
    pub(crate) fn enter_lua(&mut self) {
        if self.warden.is_on {
            self.warden.depth += 1;
            if self.warden.depth == 1 {
                self.warden.start_clock();
            }
        }
    }

    /// Call it when that code has returned. Says whether a cap has stopped it.
    #[inline]
    pub(crate) fn leave_lua(&mut self) -> bool {
        self.warden.is_on && self.leave_capped_lua()
    }

    #[inline(never)]
    fn leave_capped_lua(&mut self) -> bool {
        self.report_refusal();
        let warden = &mut self.warden;
        warden.depth = warden.depth.saturating_sub(1);
        if warden.depth > 0 {
            return warden.is_stopping;
        }
        warden.watchdog.iter_mut().for_each(Watchdog::end_turn);
        if std::mem::take(&mut warden.is_overdue) {
            // Many more may overrun in this step, and clients must not take the server for dead.
            self.network.keep_alive();
        }
        std::mem::take(&mut self.warden.is_stopping)
    }

    /// Skips `call` if the same caller has already run out of time in this step.
    #[inline]
    pub(crate) fn unless_barred<R>(&mut self, caller: Caller, call: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        if self.warden.barred.contains(&caller) {
            return None;
        }
        let time_stops = self.warden.status.time_stops;
        let result = call(self);
        if self.warden.status.time_stops != time_stops {
            self.warden.barred.push(caller);
        }
        result
    }

    /// For built-in code that starts one handler after another: each has its own time, and is stopped alone.
    pub(crate) fn as_own_turn<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        if !self.warden.is_on || self.warden.is_stopping {
            return body(self);
        }
        let depth = std::mem::take(&mut self.warden.depth);
        let result = body(self);
        self.warden.depth = depth;
        self.warden.start_clock();
        result
    }

    /// For loading, which may rightly take long.
    pub(crate) fn untimed<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        self.warden.is_untimed = true;
        let result = body(self);
        self.warden.is_untimed = false;
        result
    }

    /// Lifts the bars, and sees what a handler that was stopped for memory has left behind. Call it between steps.
    #[inline]
    pub(crate) fn review_stops(&mut self) {
        self.warden.barred.clear();
        if !self.warden.memory.as_mut().is_some_and(MemoryCap::take_review) {
            return;
        }
        self.collect_now();
        if let Some(problem) = self.warden.memory.as_mut().and_then(MemoryCap::review) {
            self.log.error(&problem);
            self.exit_status.get_or_insert(1);
        }
    }

    fn collect_now(&mut self) {
        // SAFETY: no string is half built between two instructions or in a match. Finalizers' errors are caught.
        unsafe { moai_luajit::moai_collect(self.lua) };
    }

    /// Whether the instruction that is about to run is to raise an error instead.
    fn must_stop(&mut self) -> bool {
        // There is one hook, and this one has taken the place of another.
        if self.exit_status.is_some() || self.tools.interruption.is_unwinding {
            self.set_unwinding(true);
            return true;
        }
        self.report_refusal();
        let overrun = self.warden.watchdog.as_ref().and_then(Watchdog::overrun);
        if !self.warden.is_stopping && overrun.is_none() && !self.warden.memory.as_ref().is_some_and(MemoryCap::is_due)
        {
            self.set_unwinding(false);
            return false;
        }
        self.warden.built_in_instructions += 1;
        // SAFETY: this is the thread that is running.
        if self.warden.built_in_instructions < BUILT_IN_GRACE && unsafe { site_at(self.lua, 0) }.is_none() {
            return false;
        }
        self.warden.built_in_instructions = 0;
        match overrun {
            _ if self.warden.is_stopping => {}
            Some(cap) => {
                self.warden.status.time_stops += 1;
                self.warden.is_overdue = true;
                let seconds = cap.as_secs_f64();
                self.stop_here(&format!("stopped: this has run for more than the {seconds} s of --max-handler-time"));
            }
            None => self.check_memory(),
        }
        self.warden.is_stopping
    }

    fn check_memory(&mut self) {
        self.collect_now();
        let is_games = !self.call_site().is_empty();
        if let Some(problem) = self.warden.memory.as_mut().and_then(|memory| memory.judge(is_games)) {
            self.warden.status.memory_stops += 1;
            self.stop_here(&problem);
        }
    }

    fn report_refusal(&mut self) {
        let Some(report) = self.warden.memory.as_mut().and_then(MemoryCap::take_refusal) else { return };
        self.warden.status.memory_stops += 1;
        self.stop(report);
    }

    fn stop_here(&mut self, problem: &str) {
        let calls = self.describe_calls();
        let report = format!("{}{problem}{calls}", self.call_site());
        self.stop(report);
    }

    fn stop(&mut self, report: String) {
        self.warden.is_stopping = true;
        let report = self.warden.log.pass(Instant::now(), report);
        self.log.error(&report.unwrap_or_default());
    }
}

/// Has the caps looked at before the next instruction.
///
/// # Safety
/// The state is open. LuaJIT lets a hook be set at any moment.
unsafe fn set_hook(lua: *mut ffi::lua_State) {
    // SAFETY: as the caller promises.
    unsafe { ffi::lua_sethook(lua, Some(hook), ffi::LUA_MASKCOUNT, 1) };
}

unsafe extern "C-unwind" fn hook(lua: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: this is a hook.
    let Some(mut cx) = (unsafe { Cx::in_hook(lua) }) else { return };
    if catch_unwind(AssertUnwindSafe(|| cx.must_stop())).unwrap_or(true) {
        // SAFETY: a hook has room for a value and may raise; this frame has nothing left to drop. The handler of an
        // `xpcall` is passed over, since it would run within the hook, where nothing could stop it.
        unsafe {
            ffi::lua_pushliteral(lua, c"stopped");
            moai_luajit::moai_throw(lua);
        }
    }
}
