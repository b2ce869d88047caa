//! What a debugger needs: a call before each line, and a view of the threads.

use std::ffi::c_int;

use super::engine::{self, ffi};
use super::{BUILT_IN_PREFIX, Cx, Embedder, Local};

/// A line that is about to run.
#[derive(Clone, Copy)]
pub struct Line {
    pub number: u32,
    /// Identifies the thread, for as long as that lives.
    pub thread: usize,
    /// Where the call's variables begin in the thread's stack. A deeper call has a higher base.
    pub base: usize,
    /// The function has just been called.
    pub is_entry: bool,
    /// The line is from a script's file, and none of it has run yet. Otherwise it is from a string, or has come again
    /// after a call or in a loop.
    pub is_new_in_file: bool,
}

/// What a thread is doing with the code from scripts' files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ThreadState {
    NotInScript,
    Waiting,
    /// It runs, or has resumed the thread that runs.
    Running,
}

#[derive(Default)]
pub(super) struct LineHook {
    /// While the hook is on: whether the compiler was on before.
    had_compiler: Option<bool>,
    marks_released_threads: bool,
    /// A Lua function has been called, and its first line is next.
    is_entering: bool,
    /// The hook is running for a line, and this is that line's thread.
    thread: Option<*mut ffi::lua_State>,
}

impl LineHook {
    pub(super) fn is_on(&self) -> bool {
        self.had_compiler.is_some()
    }
}

impl<S: Embedder> Cx<S> {
    /// Starts or stops the calls of [`Embedder::before_line`]. Compiled code makes none, so the compiler is off meanwhile.
    pub fn set_line_hook(&mut self, is_on: bool) {
        let had_compiler = self.control().line_hook.had_compiler;
        if is_on != had_compiler.is_some() && !self.is_in_finalizer() {
            // SAFETY: no finalizer is running, and compiled code never calls into Rust with a `Cx` that can do this.
            let was_on = unsafe { engine::swap_compiler(self.lua, had_compiler.unwrap_or(false).into()) } != 0;
            self.control_mut().line_hook.had_compiler = is_on.then_some(was_on);
        } else if !is_on {
            return;
        }
        // This also takes the hook back from `debug.sethook`.
        if self.exit_status().is_none() && !self.interrupter().is_asked() {
            self.disarm_hook();
        }
    }

    pub fn is_in_finalizer(&self) -> bool {
        // SAFETY: only reads the state.
        unsafe { engine::is_in_finalizer(self.lua) != 0 }
    }

    /// Call it only from the hook, for a call event.
    pub(super) fn note_call(&mut self) {
        // SAFETY: in a hook a function is on top.
        self.control_mut().line_hook.is_entering = unsafe { engine::is_in_lua_function(self.lua) } != 0;
    }

    /// Returns the error that the line must raise, if any. Call it only from the hook, for a line event.
    pub(super) fn run_line_hook(&mut self) -> Option<&'static str> {
        let is_entry = std::mem::take(&mut self.control_mut().line_hook.is_entering);
        // SAFETY: in the line hook a Lua function is on top. Its chunk's name lives as long as it does.
        let (record, name) = unsafe { engine::describe_line(self.lua) };
        if name.get(1..).is_some_and(|name| name.starts_with(BUILT_IN_PREFIX.as_bytes())) {
            return None;
        }
        let line = Line {
            number: record.line,
            thread: self.lua.addr(),
            base: record.base,
            is_entry,
            is_new_in_file: record.begins_line != 0 && name.starts_with(b"@"),
        };
        let thread = self.lua;
        let outer = self.control_mut().line_hook.thread.replace(thread);
        let problem = self.scope(|cx| S::before_line(cx, line));
        self.control_mut().line_hook.thread = outer;
        problem
    }

    /// Within [`Embedder::before_line`], returns the line's file if the line is at its very first instruction. A
    /// statement of several lines comes back to its first line for its last instructions.
    pub fn file_at_start_of_line(&self) -> Option<&[u8]> {
        let is_hooked = self.function.is_none() && self.control().line_hook.thread == Some(self.lua);
        // SAFETY: this is the hook's own context, so the line's function is on top.
        unsafe {
            let is_first = is_hooked && engine::is_first_on_line(self.lua) != 0;
            is_first.then(|| engine::describe_line(self.lua).1.strip_prefix(b"@")).flatten()
        }
    }

    /// Returns the base of the nearest function from a file that has called the running one, or 0.
    pub fn caller_base(&self) -> usize {
        // SAFETY: only reads the thread.
        unsafe { engine::base_in_file(self.lua, 1) }
    }

    /// Runs `body`, whose Lua code gets hooks even if a hook is running.
    pub fn with_nested_hooks<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        // SAFETY: the flag only keeps hooks from nesting, and ours may nest. It is restored before the hook returns.
        let was_active = unsafe { engine::swap_hook_active(self.lua, 0) };
        let result = body(self);
        // SAFETY: as above.
        unsafe { engine::swap_hook_active(self.lua, was_active) };
        result
    }

    /// Runs `body` on a new thread, which gets a copy of `value`. The running thread's stack may be full.
    pub fn on_new_thread<R>(&mut self, value: Local, body: impl FnOnce(&mut Self, Local) -> R) -> R {
        self.scope(|cx| {
            cx.reserve();
            // SAFETY: there is headroom, and the new thread stays on this stack, which keeps it alive.
            let lua = unsafe { ffi::lua_newthread(cx.lua) };
            cx.push(value);
            // SAFETY: a new thread has room for a value.
            unsafe { ffi::lua_xmove(cx.lua, lua, 1) };
            body(&mut Self { lua, shared: cx.shared, function: cx.function, argument_count: 0 }, Local(1))
        })
    }

    pub fn push_running_thread(&mut self) -> Local {
        self.reserve();
        // SAFETY: there is room.
        unsafe { ffi::lua_pushthread(self.lua) };
        Local(self.top())
    }

    /// Returns `None` for a value that is no thread.
    pub fn thread_state(&self, thread: Local) -> Option<ThreadState> {
        const STATES: [ThreadState; 3] = [ThreadState::NotInScript, ThreadState::Waiting, ThreadState::Running];
        // SAFETY: the position is in the stack, which keeps the thread alive.
        unsafe {
            let thread = (thread.0 <= self.top()).then(|| ffi::lua_tothread(self.lua, thread.0))?;
            (!thread.is_null()).then(|| STATES[engine::thread_state(thread) as usize])
        }
    }

    /// Pushes a table of the Lua functions in `debugging.c`.
    pub fn push_debugging_functions(&mut self) -> Local {
        self.reserve();
        // SAFETY: there is headroom for its three values.
        unsafe { engine::push_debugging_functions(self.lua) };
        Local(self.top())
    }

    /// From now on, `threads` in `debugging.c` leaves out the threads whose handles have been released.
    pub fn mark_released_threads(&mut self) {
        self.control_mut().line_hook.marks_released_threads = true;
    }

    #[inline]
    pub(super) fn note_release(&mut self, slot: c_int) {
        if cfg!(not(target_family = "wasm")) && self.control().line_hook.marks_released_threads {
            self.reserve();
            // SAFETY: there is room, and the table lives as long as the state.
            unsafe {
                engine::push_entry(self.lua, self.address_of(super::Registry::Threads), slot);
                let thread = ffi::lua_tothread(self.lua, -1);
                if !thread.is_null() {
                    engine::mark_released(thread);
                }
                ffi::lua_pop(self.lua, 1);
            }
        }
    }
}
