//! The thread that notices when a turn has gone on for too long.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use moai_luajit::mlua::ffi;

use self::bell::Bell;

/// It counts its own looks and reads no clock. So a turn costs two stores, and the time for which the whole process
/// is frozen counts as one look.
const LOOKS_PER_CAP: u32 = 8;
const NO_TURN: u64 = 0;

pub(super) struct Watchdog {
    lua: *mut ffi::lua_State,
    cap: Duration,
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
    /// It must be dropped before the state is closed.
    pub(super) fn start(lua: *mut ffi::lua_State, cap: Duration) -> io::Result<Self> {
        let (turns, (leash, release), bell) = (Arc::<Turns>::default(), mpsc::channel(), Bell::new(lua));
        let watched = Arc::clone(&turns);
        let thread = thread::Builder::new().name("watchdog".into());
        let thread = thread.spawn(move || watch(&watched, cap / LOOKS_PER_CAP, &bell, &release))?;
        Ok(Self { lua, cap, turns_begun: 0, turns, thread: Some((leash, thread)) })
    }

    pub(super) fn begin_turn(&mut self) {
        self.turns_begun += 1;
        Bell::hear_in(self.lua);
        self.turns.running.store(self.turns_begun, Relaxed);
    }

    pub(super) fn end_turn(&mut self) {
        self.turns.running.store(NO_TURN, Relaxed);
        Bell::hear_in(std::ptr::null_mut());
    }

    /// The cap, if the running turn has passed it.
    pub(super) fn overrun(&self) -> Option<Duration> {
        let running = self.turns.running.load(Relaxed);
        (running != NO_TURN && running == self.turns.overdue.load(Relaxed)).then_some(self.cap)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.end_turn();
        if let Some((leash, thread)) = self.thread.take() {
            drop(leash);
            _ = thread.join();
        }
    }
}

fn watch(turns: &Turns, interval: Duration, bell: &Bell, release: &Receiver<()>) {
    let (mut seen, mut looks) = (NO_TURN, 0u32);
    while release.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
        let running = turns.running.load(Relaxed);
        looks = if running == seen { looks.saturating_add(1) } else { 0 };
        seen = running;
        if running != NO_TURN && looks >= LOOKS_PER_CAP {
            turns.overdue.store(running, Relaxed);
            bell.ring();
        }
    }
}

/// Sets the hook on Lua's own thread, by a signal. From another thread that would race with the compiler's state.
#[cfg(unix)]
mod bell {
    use std::cell::Cell;
    use std::ffi::c_int;

    use moai_luajit::mlua::ffi;

    /// Nothing else here uses it, and one that comes unasked is ignored by default.
    const SIGNAL: c_int = libc::SIGURG;

    thread_local! {
        static LISTENER: Cell<*mut ffi::lua_State> = const { Cell::new(std::ptr::null_mut()) };
    }

    pub(super) struct Bell(libc::pthread_t);

    // SAFETY: it only names a thread.
    unsafe impl Send for Bell {}

    impl Bell {
        pub(super) fn new(_: *mut ffi::lua_State) -> Self {
            // SAFETY: the handler does nothing but what LuaJIT allows one to.
            unsafe {
                libc::signal(SIGNAL, answer as extern "C" fn(c_int) as libc::sighandler_t);
                Self(libc::pthread_self())
            }
        }

        pub(super) fn hear_in(lua: *mut ffi::lua_State) {
            LISTENER.set(lua);
        }

        pub(super) fn ring(&self) {
            // SAFETY: that thread owns the watchdog, and joins this one when it drops it.
            unsafe { libc::pthread_kill(self.0, SIGNAL) };
        }
    }

    extern "C" fn answer(_: c_int) {
        let lua = LISTENER.get();
        if !lua.is_null() {
            // SAFETY: the state is open during its turn. An earlier signal may have come while LuaJIT was rewriting
            // its dispatch table, and been undone. Clearing the hook first has the table written again.
            unsafe {
                ffi::lua_sethook(lua, None, 0, 0);
                super::super::set_hook(lua);
            }
        }
    }
}

/// With no signals, the hook is set from the watchdog's thread, as LuaJIT's own interpreter does for Ctrl+C there.
#[cfg(not(unix))]
mod bell {
    use moai_luajit::mlua::ffi;

    pub(super) struct Bell(*mut ffi::lua_State);

    // SAFETY: the other thread only passes it to `lua_sethook`.
    unsafe impl Send for Bell {}

    impl Bell {
        pub(super) fn new(lua: *mut ffi::lua_State) -> Self {
            Self(lua)
        }

        pub(super) fn hear_in(_: *mut ffi::lua_State) {}

        pub(super) fn ring(&self) {
            // SAFETY: this thread is joined before the state closes.
            unsafe { super::super::set_hook(self.0) };
        }
    }
}
