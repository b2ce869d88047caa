//! Calls from Rust into Lua.

use std::ffi::{CStr, c_int};

use super::engine::ffi;
use super::{Cx, Embedder, Local, Push};

/// Nested calls between Lua and Rust use the machine's stack, which cannot grow. Lua 5.1 has the same limit.
const MAX_CALL_DEPTH: u32 = 200;

/// How much of the machine's stack Lua's own recursion may use. The smallest main thread, on Windows, has 1 MiB.
/// `runtime/luajit/src/wasm/entry.c` explains why a browser has less.
const MAX_STACK_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 10 } else { 640 << 10 };

impl<S: Embedder> Cx<S> {
    pub fn is_machine_stack_full(&self) -> bool {
        // SAFETY: this only copies a field that nothing borrows.
        let base = unsafe { (*self.shared.as_ptr()).stack_base };
        base.abs_diff(std::ptr::from_ref(self).addr()) > MAX_STACK_BYTES
    }

    /// Calls `function` with the values that `push_arguments` pushes, and leaves its first `N` results on the
    /// stack. An error is reported as uncaught, and gives `None`.
    pub fn call<const N: usize>(
        &mut self,
        function: Local,
        push_arguments: impl FnOnce(&mut Self),
    ) -> Option<[Local; N]> {
        let handler = self.private(S::ERROR_HANDLER);
        self.push(function);
        push_arguments(self);
        self.finish_call(handler, N).then(|| std::array::from_fn(|result| Local(handler.0 + 1 + result as c_int)))
    }

    /// Calls a function that the built-in Lua files export.
    pub fn call_private<const N: usize>(
        &mut self,
        key: S::PrivateKey,
        push_arguments: impl FnOnce(&mut Self),
    ) -> Option<[Local; N]> {
        let function = self.private(key);
        self.call(function, push_arguments)
    }

    /// Like [`call_private`](Self::call_private), but drops the results and leaves the stack as it was.
    pub fn run_private(&mut self, key: S::PrivateKey, push_arguments: impl FnOnce(&mut Self)) {
        self.scope(|cx| _ = cx.call_private::<0>(key, push_arguments));
    }

    /// Calls such a function with one argument, and returns its result if that is a string.
    pub fn call_private_for_text(&mut self, key: S::PrivateKey, argument: impl Push<S>) -> Option<String> {
        self.scope(|cx| cx.call_private(key, |cx| _ = cx.push(argument)).and_then(|[text]| cx.text(text)))
    }

    fn finish_call(&mut self, handler: Local, result_count: usize) -> bool {
        // Each level of a runaway recursion would otherwise try again, which takes exponential time.
        let control = self.control_mut();
        control.has_overflowed &= control.call_depth > 1;
        if control.exit_status.is_some() || control.has_overflowed {
            return false;
        }
        if control.call_depth >= MAX_CALL_DEPTH || !self.has_room(result_count) {
            self.control_mut().has_overflowed = true;
            let site = self.call_site();
            self.report_error(&format!("{site}stack overflow: callbacks are nested more than {MAX_CALL_DEPTH} deep"));
            return false;
        }
        S::update_references(self);
        let argument_count = self.top() - handler.0 - 1;
        assert!(argument_count >= 0);
        self.control_mut().call_depth += 1;
        self.enter_lua();
        // SAFETY: the function and its arguments are on top, and the call is protected.
        let status = unsafe { ffi::lua_pcall(self.lua, argument_count, result_count as c_int, handler.0) };
        self.control_mut().call_depth -= 1;
        let is_reported = self.leave_lua();
        if !is_reported && status != ffi::LUA_OK && self.exit_status().is_none() {
            let text = self.text(Local(self.top())).unwrap_or_else(|| "an error that cannot be described".into());
            self.report_error(&text);
        }
        status == ffi::LUA_OK
    }

    /// `file:line: ` of the innermost script code that is running, or nothing.
    pub fn call_site(&mut self) -> String {
        // SAFETY: this is the thread that is running.
        unsafe { innermost_site(self.lua) }.unwrap_or_default()
    }
}

/// # Safety
/// The thread is alive, and is not running compiled code.
pub(super) unsafe fn innermost_site(lua: *mut ffi::lua_State) -> Option<String> {
    // SAFETY: as the caller promises.
    (0..20).find_map(|level| unsafe { site_at(lua, level) })
}

/// `file:line: ` of one call, if that is of a script's own code.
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
    let is_script = record.currentline > 0 && !source.starts_with(super::BUILT_IN_PREFIX);
    is_script.then(|| format!("{source}:{}: ", record.currentline))
}
