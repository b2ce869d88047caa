//! mlua, linked to the LuaJIT that `build.rs` makes.

pub use mlua;

#[allow(unsafe_code)]
unsafe extern "C-unwind" {
    /// Pushes a table of the functions in `heap.c`. The stack needs room for three values.
    pub fn moai_push_heap_functions(lua: *mut mlua::ffi::lua_State);
}
