//! The debug hook. Lua has only one, so all that need to stop running code share this function: `os.exit`, the
//! [`Interrupter`](super::Interrupter), the limits and the debugger's line hook.
//!
//! A user of the hook first records its request in its own state, and then calls [`HookHandle::arm`]. The hook runs before each
//! instruction, so that not even `pcall` keeps the code running. It removes itself once no request is left.
//! Arming it replaces a hook that a game has set with `debug.sethook`.

use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use super::engine::{self, ffi};
use super::{Cx, Embedder, Vm};

/// Where in Lua's registry the hook finds the [`Shared`](super::Shared) state.
const SHARED_KEY: &CStr = c"moai-host";

/// Sets the hook of one Lua state. It has no type parameter, so a signal handler or an allocator can hold it.
#[derive(Clone, Copy, Debug)]
pub(super) struct HookHandle {
    pub(super) lua: *mut ffi::lua_State,
    hook: ffi::lua_Hook,
}

// SAFETY: another thread only calls `arm`, whose caller guarantees that the state is open.
unsafe impl Send for HookHandle {}

impl HookHandle {
    pub(super) fn new<S: Embedder>(lua: *mut ffi::lua_State) -> Self {
        Self { lua, hook: hook::<S> }
    }

    /// Has the hook run before the next instruction.
    ///
    /// # Safety
    /// The state is open. LuaJIT lets a hook be set at any moment, as its own interpreter does for Ctrl+C.
    pub(super) unsafe fn arm(self) {
        // SAFETY: as the caller promises. In LuaJIT the hook holds for all Lua threads.
        unsafe { ffi::lua_sethook(self.lua, Some(self.hook), ffi::LUA_MASKCOUNT, 1) };
    }
}

/// Why the next instruction must raise an error.
enum Abort {
    Exit,
    Interrupt,
    Limit,
    Debugger(&'static str),
}

impl<S: Embedder> Vm<S> {
    pub(super) fn prepare_hook(&mut self) {
        // SAFETY: no call is under way, and there is room for a value.
        unsafe {
            ffi::lua_pushlightuserdata(self.main_thread, self.shared.as_ptr().cast());
            ffi::lua_setfield(self.main_thread, ffi::LUA_REGISTRYINDEX, SHARED_KEY.as_ptr());
        }
    }
}

impl<S: Embedder> Cx<S> {
    /// The status that the program is to exit with. While there is one, no call into Lua begins.
    #[inline]
    pub fn exit_status(&self) -> Option<i32> {
        self.control().exit_status
    }

    /// Sets or clears that status. Lua code that is running goes on until it calls a bound function.
    pub fn set_exit_status(&mut self, status: Option<i32>) {
        self.control_mut().exit_status = status;
    }

    /// Sets the exit status, and unwinds all Lua code that is running.
    pub fn exit(&mut self, status: i32) {
        self.set_exit_status(Some(status));
        // SAFETY: the state is open while it has a `Cx`.
        unsafe { HookHandle::new::<S>(self.lua).arm() };
    }

    /// Clears and returns the exit status, so that Lua code can run again for the shutdown.
    pub fn take_exit_status(&mut self) -> Option<i32> {
        self.disarm_hook();
        self.interrupter().cancel_break();
        self.control_mut().exit_status.take()
    }

    /// Lets Lua code run again after [`exit`](Self::exit), as finalizers must.
    pub fn disarm_hook(&mut self) {
        let mask = if self.control().line_hook.is_on() { ffi::LUA_MASKLINE | ffi::LUA_MASKCALL } else { 0 };
        // SAFETY: a hook may be set or removed at any time.
        unsafe { ffi::lua_sethook(self.lua, Some(hook::<S>), mask, 0) };
    }

    fn pending_abort(&mut self) -> Option<Abort> {
        if self.exit_status().is_some() {
            Some(Abort::Exit)
        } else if self.poll_interrupter() {
            Some(Abort::Interrupt)
        } else if self.are_limits_pending() {
            self.enforce_limits().then_some(Abort::Limit)
        } else {
            self.disarm_hook();
            S::wake(self);
            None
        }
    }
}

unsafe extern "C-unwind" fn hook<S: Embedder>(lua: *mut ffi::lua_State, record: *mut ffi::lua_Debug) {
    // SAFETY: a hook has room for a value. The key holds the address of `Shared`, which outlives the Lua state.
    let (shared, argument_count) = unsafe {
        ffi::lua_getfield(lua, ffi::LUA_REGISTRYINDEX, SHARED_KEY.as_ptr());
        let shared = ffi::lua_touserdata(lua, -1);
        ffi::lua_pop(lua, 1);
        (shared, ffi::lua_gettop(lua))
    };
    let Some(shared) = NonNull::new(shared.cast()) else { return };
    // Lua is running, so by rule 1 nothing else borrows the state.
    let mut cx = Cx::<S> { lua, shared, function: None, argument_count };
    // SAFETY: Lua passes a record of the event.
    let event = if cfg!(target_family = "wasm") { ffi::LUA_HOOKCOUNT } else { unsafe { (*record).event } };
    if event == ffi::LUA_HOOKCALL {
        return cx.note_call();
    }
    let decide =
        || if event == ffi::LUA_HOOKLINE { cx.run_line_hook().map(Abort::Debugger) } else { cx.pending_abort() };
    let Some(abort) = catch_unwind(AssertUnwindSafe(decide)).unwrap_or(Some(Abort::Limit)) else { return };
    // SAFETY: a hook has room for a value and may raise an error. This frame has nothing left to drop.
    unsafe {
        match abort {
            Abort::Exit => ffi::lua_pushliteral(lua, c"the program is exiting"),
            Abort::Interrupt => ffi::lua_pushliteral(lua, c"interrupted"),
            Abort::Limit | Abort::Debugger(_) => {
                let text = if let Abort::Debugger(text) = abort { text } else { "stopped" };
                // The handler of an `xpcall` is skipped, since it would run within the hook, where nothing can stop it.
                ffi::lua_pushlstring_(lua, text.as_ptr().cast(), text.len());
                engine::throw(lua);
            }
        }
        ffi::lua_error(lua);
    }
}
