//! mlua, linked to the LuaJIT that `build.rs` makes.

pub mod probe;

use std::ffi::{c_int, c_void};

pub use mlua;
use mlua::ffi::{lua_Debug, lua_State};

#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    /// Pushes a table of the functions in `heap.c`. The stack needs room for three values.
    pub fn moai_push_heap_functions(lua: *mut lua_State);

    /// Pushes a table's entry. If that is a thread that has yielded, resumes it and returns its status, and pops it if it
    /// has yielded again. Otherwise returns -1.
    pub fn moai_resume_entry(lua: *mut lua_State, table: *const c_void, key: c_int, number: f64) -> c_int;
}

#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    /// For an allocator: the running thread, if Lua code or Lua's own library is asking, so that an error would reach a
    /// protected call before any foreign frame. Otherwise null.
    pub fn moai_thread_that_may_fail(lua: *mut lua_State) -> *mut lua_State;

    /// If compiled code is running, sets `short_src` and `currentline` to where that begins, and returns 1.
    pub fn moai_describe_trace(lua: *mut lua_State, record: *mut lua_Debug) -> c_int;

    /// Frees all that can be freed. A collector that is stopped stays so.
    pub fn moai_collect(lua: *mut lua_State);

    /// As `lua_error`, but calls no error handler.
    pub fn moai_throw(lua: *mut lua_State) -> !;
}

#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    /// Numbers the next objects that become keys from the beginning. See `patches/4-object-key-order.patch`.
    pub fn moai_restart_key_ids(lua: *mut lua_State);

    /// From now on, lets the collector free a string that has been removed from a table as its key.
    pub fn moai_forget_removed_string_keys(lua: *mut lua_State);
}

// These name a table by what `lua_topointer` gives, and a userdata by its payload. None of them runs the collector or
// a metamethod. Those that push need room for a value.
#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    pub fn moai_push_entry(lua: *mut lua_State, table: *const c_void, key: c_int);
    pub fn moai_push_field(lua: *mut lua_State, table: *const c_void, name: *const u8, length: usize);
    /// Null if the entry is not a userdata.
    pub fn moai_userdata_at(table: *const c_void, key: c_int) -> *mut c_void;
    /// Null if the entry is not a table.
    pub fn moai_table_at(table: *const c_void, key: c_int) -> *const c_void;
    /// Returns 1 if the entry was nil.
    pub fn moai_put_userdata(lua: *mut lua_State, table: *const c_void, key: c_int, userdata: *const c_void) -> c_int;
    pub fn moai_remove_entry(table: *const c_void, key: c_int);
    pub fn moai_environment(userdata: *const c_void) -> *const c_void;
    pub fn moai_set_environment(lua: *mut lua_State, userdata: *const c_void, table: *const c_void);
}

/// The line that the line hook has been called for.
#[repr(C)]
pub struct LineRecord {
    pub chunk_name: *const u8,
    pub chunk_name_length: usize,
    /// In slots from the bottom of the stack.
    pub base: usize,
    pub line: u32,
    /// The instruction before this one in the function is on another line.
    pub begins_line: c_int,
}

// For the debugger. The web has none of these.
#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    /// Only for the line hook.
    pub fn moai_describe_line(lua: *mut lua_State, record: *mut LineRecord);
    /// Only for a hook.
    pub fn moai_is_in_lua_function(lua: *mut lua_State) -> c_int;
    /// Only for the line hook: whether no earlier instruction of the function is on this line.
    pub fn moai_is_first_on_line(lua: *mut lua_State) -> c_int;
    /// The base of the innermost call of a function from a file, from a level on, or 0.
    pub fn moai_base_in_file(lua: *mut lua_State, level: c_int) -> usize;
    /// 0 if the thread is in no function from a file. Otherwise 1 if it has yielded, or else 2.
    pub fn moai_thread_state(thread: *mut lua_State) -> c_int;
    pub fn moai_mark_released(thread: *mut lua_State);
    pub fn moai_is_in_finalizer(lua: *mut lua_State) -> c_int;
    /// Sets whether a hook counts as running, and returns whether one did.
    pub fn moai_swap_hook_active(lua: *mut lua_State, is_active: c_int) -> c_int;
    /// Drops all compiled code, turns the compiler on or off, and returns whether it was on. Not for a finalizer.
    pub fn moai_swap_compiler(lua: *mut lua_State, is_on: c_int) -> c_int;
    /// Pushes a table of the Lua functions in `debugging.c`. The stack needs room for three values.
    pub fn moai_push_debugging_functions(lua: *mut lua_State);
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    /// A Lua function that does what `makeFast` does through the FFI.
    pub fn moai_make_fast(lua: *mut lua_State) -> c_int;
}
