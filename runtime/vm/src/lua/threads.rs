//! Lua threads that Rust resumes.

use std::ffi::c_int;

use super::engine::{self, ffi};
use super::objects::slot;
use super::{Cx, Embedder, Local, Registry};

const NOT_YIELDED: c_int = -1;

slotmap::new_key_type! {
    /// A weak handle to a thread. Its owner keeps the thread alive by storing it in some Lua table.
    pub struct Thread;
}

pub enum Resumed {
    Yielded,
    Returned,
    /// The thread is on the stack, with its error value above it.
    Failed {
        thread: Local,
        error: Local,
        /// A limit or an interrupt has raised the error, and has reported it.
        is_reported: bool,
    },
}

impl<S: Embedder> Cx<S> {
    /// Pushes a thread that will call the argument `function` with all the arguments after it.
    pub fn new_thread(&mut self, function: Local) -> Option<(Thread, Local)> {
        let count = self.argument_count - function.0 + 1;
        if count < 1 || !self.has_room(count as usize + 1) {
            return None;
        }
        // SAFETY: both stacks have room for the copies.
        unsafe {
            let thread = ffi::lua_newthread(self.lua);
            if ffi::lua_checkstack(thread, count) == 0 {
                return None;
            }
            for position in function.0..=self.argument_count {
                ffi::lua_pushvalue(self.lua, position);
            }
            ffi::lua_xmove(self.lua, thread, count);
        }
        let (handle, value) = (self.control_mut().threads.insert(()), Local(self.top()));
        let threads = self.push(Registry::Threads);
        self.set(threads, slot(handle), value);
        self.pop_from(threads);
        Some((handle, value))
    }

    /// Frees a handle for reuse. A thread that is running is not affected.
    pub fn release_thread(&mut self, thread: Thread) {
        if self.control_mut().threads.remove(thread).is_some() {
            self.note_release(slot(thread));
            // SAFETY: the table lives as long as the state.
            unsafe { engine::remove_entry(self.address_of(Registry::Threads), slot(thread)) };
        }
    }

    /// Starts a thread, or returns `dt` from its yield. A thread that has been collected counts as returned.
    #[inline(always)]
    pub fn resume_thread(&mut self, thread: Thread, dt: f32) -> Resumed {
        self.enter_lua();
        // SAFETY: there is headroom, and the thread is on the stack, which keeps it alive while it runs. A thread that
        // has yielded has room for a result, and resuming is protected.
        let status =
            unsafe { engine::resume_entry(self.lua, self.address_of(Registry::Threads), slot(thread), dt.into()) };
        if status != ffi::LUA_YIELD {
            return self.start_or_end_thread(status);
        }
        self.leave_lua();
        Resumed::Yielded
    }

    /// The rare cases of `resume_thread`. The thread, or nil, is on top of the stack.
    #[cold]
    fn start_or_end_thread(&mut self, status: c_int) -> Resumed {
        // SAFETY: as in `resume_thread`.
        unsafe {
            let lua = ffi::lua_tothread(self.lua, -1);
            let status = match status {
                NOT_YIELDED if !lua.is_null() && ffi::lua_status(lua) == ffi::LUA_OK && ffi::lua_gettop(lua) > 0 => {
                    ffi::lua_resume_(lua, ffi::lua_gettop(lua) - 1)
                }
                // It has been collected, or a script has resumed it to its end.
                NOT_YIELDED => ffi::LUA_OK,
                status => status,
            };
            let is_reported = self.leave_lua();
            if let ffi::LUA_YIELD | ffi::LUA_OK = status {
                ffi::lua_pop(self.lua, 1);
                return if status == ffi::LUA_YIELD { Resumed::Yielded } else { Resumed::Returned };
            }
            self.reserve();
            ffi::lua_xmove(lua, self.lua, 1);
            Resumed::Failed { thread: Local(self.top() - 1), error: Local(self.top()), is_reported }
        }
    }

    /// Whether the running function was called from a coroutine, with no Rust call in between.
    pub fn can_yield(&self) -> bool {
        // SAFETY: only reads the thread.
        unsafe { engine::lua_isyieldable(self.lua) != 0 }
    }
}
