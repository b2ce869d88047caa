//! Builds LuaJIT here, and not through mlua's `vendored` feature, so that our options also hold under
//! `cargo install`, which does not read `.cargo/config.toml`.

/// Compiled loops check for hooks too. Without this, nothing can stop `while true do end`.
const OPTIONS: &str = "-DLUAJIT_ENABLE_CHECKHOOK";

#[allow(unsafe_code)]
fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    // LuaJIT's makefile reads TARGET_CFLAGS and Microsoft's compiler reads CL.
    for variable in ["TARGET_CFLAGS", "CL"] {
        let inherited = std::env::var(variable).unwrap_or_default();
        // SAFETY: no other thread exists that could read the environment.
        unsafe { std::env::set_var(variable, format!("{inherited} {OPTIONS}")) };
    }
    luajit_src::Build::new().build().print_cargo_metadata();
}
