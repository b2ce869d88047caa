//! A thread that notices when a turn has passed the time limit.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use self::alarm::Alarm;
use super::hook::HookHandle;

/// The watchdog counts its own checks and reads no clock. So a turn costs two stores, and the time for which the whole
/// process is frozen counts as one check.
const CHECKS_PER_LIMIT: u32 = 8;
const NO_TURN: u64 = 0;

pub(super) struct Watchdog {
    hook: HookHandle,
    limit: Duration,
    turns_begun: u64,
    turns: Arc<Turns>,
    /// The thread ends when the sender is dropped.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Default)]
struct Turns {
    running: AtomicU64,
    overdue: AtomicU64,
}

impl Watchdog {
    /// The result must be dropped before the Lua state is closed.
    pub(super) fn start(hook: HookHandle, limit: Duration) -> io::Result<Self> {
        let (turns, (stop, stopped), alarm) = (Arc::<Turns>::default(), mpsc::channel(), Alarm::new(hook));
        let watched = Arc::clone(&turns);
        let thread = thread::Builder::new().name("watchdog".into());
        let thread = thread.spawn(move || watch(&watched, limit / CHECKS_PER_LIMIT, &alarm, &stopped))?;
        Ok(Self { hook, limit, turns_begun: 0, turns, thread: Some((stop, thread)) })
    }

    pub(super) fn begin_turn(&mut self) {
        self.turns_begun += 1;
        Alarm::set_target(Some(self.hook));
        self.turns.running.store(self.turns_begun, Relaxed);
    }

    pub(super) fn end_turn(&mut self) {
        self.turns.running.store(NO_TURN, Relaxed);
        Alarm::set_target(None);
    }

    /// The limit, if the running turn has passed it.
    pub(super) fn overrun(&self) -> Option<Duration> {
        let running = self.turns.running.load(Relaxed);
        (running != NO_TURN && running == self.turns.overdue.load(Relaxed)).then_some(self.limit)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.end_turn();
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

fn watch(turns: &Turns, interval: Duration, alarm: &Alarm, stopped: &Receiver<()>) {
    let (mut seen, mut checks) = (NO_TURN, 0u32);
    while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
        let running = turns.running.load(Relaxed);
        checks = if running == seen { checks.saturating_add(1) } else { 0 };
        seen = running;
        if running != NO_TURN && checks >= CHECKS_PER_LIMIT {
            turns.overdue.store(running, Relaxed);
            alarm.ring();
        }
    }
}

/// Sets the hook on Lua's own thread, by a signal. From another thread that would race with the compiler's state.
#[cfg(all(unix, not(target_family = "wasm")))]
mod alarm {
    use std::cell::Cell;
    use std::ffi::c_int;

    use super::super::engine::ffi;
    use super::HookHandle;

    /// Nothing else in the process uses this signal, and by default it is ignored.
    const SIGNAL: c_int = libc::SIGURG;

    thread_local! {
        static TARGET: Cell<Option<HookHandle>> = const { Cell::new(None) };
    }

    pub(super) struct Alarm(libc::pthread_t);

    // SAFETY: it only names a thread.
    unsafe impl Send for Alarm {}

    impl Alarm {
        pub(super) fn new(_: HookHandle) -> Self {
            // SAFETY: the handler does nothing but what LuaJIT allows one to.
            unsafe {
                libc::signal(SIGNAL, on_signal as extern "C" fn(c_int) as libc::sighandler_t);
                Self(libc::pthread_self())
            }
        }

        pub(super) fn set_target(hook: Option<HookHandle>) {
            TARGET.set(hook);
        }

        pub(super) fn ring(&self) {
            // SAFETY: that thread owns the watchdog, and joins this one when it drops it.
            unsafe { libc::pthread_kill(self.0, SIGNAL) };
        }
    }

    extern "C" fn on_signal(_: c_int) {
        if let Some(hook) = TARGET.get() {
            // SAFETY: the state is open during its turn. An earlier signal may have come while LuaJIT was rewriting
            // its dispatch table, and been undone. Clearing the hook first has the table written again.
            unsafe {
                ffi::lua_sethook(hook.lua, None, 0, 0);
                hook.arm();
            }
        }
    }
}

/// With no signals, the hook is set from the watchdog's thread, as LuaJIT's own interpreter does for Ctrl+C there.
#[cfg(any(not(unix), target_family = "wasm"))]
mod alarm {
    use super::HookHandle;

    pub(super) struct Alarm(HookHandle);

    impl Alarm {
        pub(super) fn new(hook: HookHandle) -> Self {
            Self(hook)
        }

        pub(super) fn set_target(_: Option<HookHandle>) {}

        pub(super) fn ring(&self) {
            // SAFETY: this thread is joined before the state closes.
            unsafe { self.0.arm() };
        }
    }
}
