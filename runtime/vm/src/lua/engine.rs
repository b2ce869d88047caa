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

/// Wraps a fast path, where there is no FFI to do that with.
#[cfg(target_family = "wasm")]
pub(super) const MAKE_FAST: Option<ffi::lua_CFunction> = Some(moai_luajit::moai_make_fast);
#[cfg(not(target_family = "wasm"))]
pub(super) const MAKE_FAST: Option<ffi::lua_CFunction> = None;

unsafe extern "C-unwind" {
    /// As in Lua 5.3.
    pub(super) fn lua_isyieldable(lua: *mut ffi::lua_State) -> std::ffi::c_int;
}
