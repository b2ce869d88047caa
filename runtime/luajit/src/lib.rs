//! mlua, linked to the LuaJIT that `build.rs` makes.

pub use mlua;
