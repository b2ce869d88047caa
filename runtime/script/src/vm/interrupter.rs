//! Breaks into running Lua code from another thread.

use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use moai_luajit::mlua::ffi;

use super::{Cx, Vm};

/// Where in Lua's registry the hook finds the runtime.
const SHARED_KEY: &CStr = c"moai-host";

/// Reaches the newest of the living runtimes that were given it in their options.
#[derive(Clone, Debug, Default)]
pub struct Interrupter(Arc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    /// The process outlives a break into the game's own code, to wait for a fix.
    awaits_fixes: bool,
    is_asked: AtomicBool,
    is_final: AtomicBool,
    /// Oldest first. There are two during a restart, which may fail.
    targets: Mutex<Vec<Target>>,
}

#[derive(Debug, PartialEq)]
struct Target(*mut ffi::lua_State);

// SAFETY: another thread only passes it to `lua_sethook`, under the lock that must be taken before the state closes.
unsafe impl Send for Target {}

impl Interrupter {
    pub fn new(awaits_fixes: bool) -> Self {
        Self(Arc::new(Inner { awaits_fixes, ..Inner::default() }))
    }

    /// Notes a request to stop. A final one ends the process whatever the code that is broken into.
    pub fn ask(&self, is_final: bool) {
        self.0.is_final.fetch_or(is_final, SeqCst);
        self.0.is_asked.store(true, SeqCst);
    }

    /// Whether a request stands. One that has been met by a break that the process outlives does not.
    pub fn is_asked(&self) -> bool {
        self.0.is_asked.load(SeqCst) || self.0.is_final.load(SeqCst)
    }

    /// Has the Lua code that is running, or the next to run, end with an error that says where it was.
    pub fn break_in(&self) {
        if let Some(&Target(lua)) = self.targets().last() {
            // SAFETY: the state is open while the lock is held. LuaJIT lets a hook be set asynchronously, as its
            // own interpreter does for Ctrl+C, which on Windows is also from another thread.
            unsafe { ffi::lua_sethook(lua, Some(raise), ffi::LUA_MASKCOUNT, 1) };
        }
    }

    pub(crate) fn may_be_survived(&self, is_typed: bool) -> bool {
        (is_typed || self.0.awaits_fixes) && !self.0.is_final.load(SeqCst)
    }

    pub(crate) fn withdraw(&self) {
        self.0.is_asked.store(false, SeqCst);
    }

    fn targets(&self) -> MutexGuard<'_, Vec<Target>> {
        self.0.targets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Vm {
    pub(super) fn attach_interrupter(&mut self) {
        // SAFETY: no call is under way, and there is room for a value.
        unsafe {
            ffi::lua_pushlightuserdata(self.main_thread, self.shared.as_ptr().cast());
            ffi::lua_setfield(self.main_thread, ffi::LUA_REGISTRYINDEX, SHARED_KEY.as_ptr());
        }
        self.state().interrupter.targets().push(Target(self.main_thread));
    }

    pub(super) fn detach_interrupter(&mut self) {
        self.state().interrupter.targets().retain(|target| *target != Target(self.main_thread));
    }
}

impl Cx {
    /// # Safety
    /// Lua is calling a hook on this thread. So by rule 1 nothing else borrows the state.
    pub(super) unsafe fn in_hook(lua: *mut ffi::lua_State) -> Option<Self> {
        // SAFETY: a hook has room for a value. The key holds the address of `Shared`, which outlives the Lua state.
        unsafe {
            ffi::lua_getfield(lua, ffi::LUA_REGISTRYINDEX, SHARED_KEY.as_ptr());
            let shared = ffi::lua_touserdata(lua, -1);
            ffi::lua_pop(lua, 1);
            Some(Self {
                lua,
                shared: NonNull::new(shared.cast())?,
                function: None,
                argument_count: ffi::lua_gettop(lua),
            })
        }
    }
}

/// Runs before every instruction, so that not even `pcall` keeps the code running.
unsafe extern "C-unwind" fn raise(lua: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: this is a hook.
    let Some(mut cx) = (unsafe { Cx::in_hook(lua) }) else { return };
    if !cx.tools.interruption.is_unwinding && cx.exit_status.is_none() {
        if !cx.interrupter.is_asked() {
            return cx.set_unwinding(false);
        }
        _ = catch_unwind(AssertUnwindSafe(|| cx.note_break()));
    }
    // SAFETY: a hook has room for a value and may raise; this frame has nothing left to drop.
    unsafe {
        ffi::lua_pushliteral(lua, c"interrupted");
        ffi::lua_error(lua);
    }
}
