//! Calls from Rust into Lua.

use std::ffi::{CStr, c_int};

use moai_luajit::mlua::ffi;

use super::{Cx, Local};

/// Lua calls Rust calls Lua on the machine's stack, which cannot grow. Lua 5.1 has the same limit.
const MAX_CALL_DEPTH: u32 = 200;

/// How much of the machine's stack Lua's own recursion may use. The smallest main thread, on Windows, has 1 MiB.
const MAX_STACK_BYTES: usize = 640 << 10;

impl Cx {
    pub(crate) fn is_machine_stack_full(&self) -> bool {
        // SAFETY: this only copies a field that nothing borrows.
        let base = unsafe { (*self.shared.as_ptr()).stack_base };
        base.abs_diff(std::ptr::from_ref(self).addr()) > MAX_STACK_BYTES
    }

    /// Calls `function` with the values that `push_arguments` pushes, and leaves its first `N` results on the
    /// stack. An error is reported as uncaught, and gives `None`.
    pub(crate) fn call<const N: usize>(
        &mut self,
        function: Local,
        push_arguments: impl FnOnce(&mut Self),
    ) -> Option<[Local; N]> {
        let handler = self.private("describeError");
        self.push(function);
        push_arguments(self);
        self.finish_call(handler, N).then(|| std::array::from_fn(|result| Local(handler.0 + 1 + result as c_int)))
    }

    /// Calls a function that the built-in Lua files export.
    pub(crate) fn call_private<const N: usize>(
        &mut self,
        name: &str,
        push_arguments: impl FnOnce(&mut Self),
    ) -> Option<[Local; N]> {
        let function = self.private(name);
        self.call(function, push_arguments)
    }

    fn finish_call(&mut self, handler: Local, result_count: usize) -> bool {
        // Each level of a runaway recursion would otherwise try again, which takes exponential time.
        self.has_overflowed &= self.call_depth > 1;
        if self.exit_status.is_some() || self.has_overflowed {
            return false;
        }
        if self.call_depth >= MAX_CALL_DEPTH || !self.has_room(result_count) {
            self.has_overflowed = true;
            let site = self.call_site();
            self.log.error(&format!("{site}stack overflow: callbacks are nested more than {MAX_CALL_DEPTH} deep"));
            return false;
        }
        self.apply_holds();
        let argument_count = self.top() - handler.0 - 1;
        assert!(argument_count >= 0);
        self.call_depth += 1;
        self.enter_lua();
        // SAFETY: the function and its arguments are on top, and the call is protected.
        let status = unsafe { ffi::lua_pcall(self.lua, argument_count, result_count as c_int, handler.0) };
        self.call_depth -= 1;
        let is_reported = self.leave_lua() | self.was_broken_into();
        if !is_reported && status != ffi::LUA_OK && self.exit_status.is_none() {
            let text = self.text(Local(self.top())).unwrap_or_else(|| "an error that cannot be described".into());
            self.log.error(&text);
        }
        status == ffi::LUA_OK
    }

    /// `file:line: ` of the innermost script code that is running, or nothing.
    pub(crate) fn call_site(&mut self) -> String {
        // SAFETY: this is the thread that is running.
        unsafe { innermost_site(self.lua) }.unwrap_or_default()
    }

    /// Makes all Lua code raise an error, again and again, so that not even `pcall` keeps it running.
    pub(crate) fn set_unwinding(&mut self, unwinding: bool) {
        unsafe extern "C-unwind" fn raise(lua: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
            // SAFETY: a hook has room for a value and may raise; this frame has nothing to drop.
            unsafe {
                ffi::lua_pushliteral(lua, c"the program is exiting");
                ffi::lua_error(lua);
            }
        }
        // SAFETY: a hook may be set at any time. In LuaJIT it holds for all threads.
        unsafe { ffi::lua_sethook(self.lua, unwinding.then_some(raise), ffi::LUA_MASKCOUNT, 1) };
    }
}

/// # Safety
/// The thread is alive, and is not running compiled code.
pub(super) unsafe fn innermost_site(lua: *mut ffi::lua_State) -> Option<String> {
    // SAFETY: as the caller promises.
    (0..20).find_map(|level| unsafe { site_at(lua, level) })
}

/// `file:line: ` of one call, if that is of the game's own code.
///
/// # Safety
/// As for [`innermost_site`].
pub(super) unsafe fn site_at(lua: *mut ffi::lua_State, level: c_int) -> Option<String> {
    // SAFETY: the record is plain data that Lua fills in.
    unsafe {
        let mut record: ffi::lua_Debug = std::mem::zeroed();
        if ffi::lua_getstack(lua, level, &raw mut record) == 0 {
            return None;
        }
        ffi::lua_getinfo(lua, c"Sl".as_ptr(), &raw mut record);
        site_of(&record)
    }
}

/// # Safety
/// `short_src` has a NUL in it.
pub(super) unsafe fn site_of(record: &ffi::lua_Debug) -> Option<String> {
    // SAFETY: as the caller promises.
    let source = unsafe { CStr::from_ptr(record.short_src.as_ptr()) }.to_string_lossy();
    let is_games = record.currentline > 0 && !source.starts_with(super::BUILT_IN_PREFIX);
    is_games.then(|| format!("{source}:{}: ", record.currentline))
}
