//! The Lua implementation. No other file of this crate names LuaJIT. `moai_luajit` has the contract of each function.

pub use moai_luajit::mlua;
pub(super) use moai_luajit::mlua::ffi;
// Access to tables and userdata by address, which avoids the stack. The C API can do the same, more slowly.
pub(super) use moai_luajit::{
    moai_environment as environment, moai_push_entry as push_entry, moai_push_field as push_field,
    moai_put_userdata as put_userdata, moai_remove_entry as remove_entry, moai_resume_entry as resume_entry,
    moai_set_environment as set_environment, moai_table_at as table_at, moai_userdata_at as userdata_at,
};
// For the limits on time and memory.
pub(super) use moai_luajit::{
    moai_collect as collect, moai_describe_trace as describe_trace, moai_thread_that_may_fail as thread_that_may_fail,
    moai_throw as throw,
};
// For hot reload, and for an order of `pairs` that is the same in each run.
pub(super) use moai_luajit::{
    moai_forget_removed_string_keys as forget_removed_string_keys, moai_push_heap_functions as push_heap_functions,
    moai_restart_key_ids as restart_key_ids,
};

// For the profiler.
pub(super) use moai_luajit::probe;

// For the debugger.
pub(super) use moai_luajit::{
    moai_base_in_file as base_in_file, moai_is_first_on_line as is_first_on_line,
    moai_is_in_finalizer as is_in_finalizer, moai_is_in_lua_function as is_in_lua_function,
    moai_mark_released as mark_released, moai_push_debugging_functions as push_debugging_functions,
    moai_swap_compiler as swap_compiler, moai_swap_hook_active as swap_hook_active, moai_thread_state as thread_state,
};

/// Returns the line that is about to run, and its chunk's name.
///
/// # Safety
/// The line hook is running. The name must not outlive the line's function.
pub(super) unsafe fn describe_line<'a>(lua: *mut ffi::lua_State) -> (moai_luajit::LineRecord, &'a [u8]) {
    let mut record = std::mem::MaybeUninit::uninit();
    // SAFETY: as the caller promises. The call sets every field.
    unsafe {
        moai_luajit::moai_describe_line(lua, record.as_mut_ptr());
        let record = record.assume_init();
        let name = std::slice::from_raw_parts(record.chunk_name, record.chunk_name_length);
        (record, name)
    }
}

/// Wraps a fast path, where there is no FFI to do that with.
#[cfg(target_family = "wasm")]
pub(super) const MAKE_FAST: Option<ffi::lua_CFunction> = Some(moai_luajit::moai_make_fast);
#[cfg(not(target_family = "wasm"))]
pub(super) const MAKE_FAST: Option<ffi::lua_CFunction> = None;

unsafe extern "C-unwind" {
    /// As in Lua 5.3.
    pub(super) fn lua_isyieldable(lua: *mut ffi::lua_State) -> std::ffi::c_int;
}
