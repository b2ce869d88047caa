//! Builds LuaJIT here, and not through mlua's `vendored` feature, so that our options also hold under
//! `cargo install`, which does not read `.cargo/config.toml`.

use std::path::PathBuf;
use std::{env, fs};

/// Compiled loops check for hooks too. Without this, nothing can stop `while true do end`.
const OPTIONS: &str = "-DLUAJIT_ENABLE_CHECKHOOK";

#[allow(unsafe_code)]
fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    // LuaJIT's makefile reads TARGET_CFLAGS and Microsoft's compiler reads CL.
    for variable in ["TARGET_CFLAGS", "CL"] {
        let inherited = env::var(variable).unwrap_or_default();
        // SAFETY: no other thread exists that could read the environment.
        unsafe { env::set_var(variable, format!("{inherited} {OPTIONS}")) };
    }
    let luajit = luajit_src::Build::new().build();
    // The linker takes the first definition that it finds, so ours must be named before LuaJIT's library.
    build_strings_with_stable_ids();
    luajit.print_cargo_metadata();
}

/// LuaJIT gives strings random ids, so `pairs` visits their keys in another order in each run. Games depend on the
/// order without knowing it. `luajit_src` cannot patch its source, so that one file is compiled a second time.
fn build_strings_with_stable_ids() {
    const STOCK: &str = "s->sid = g->str.id++;";
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let sources = out.join("luajit-build/src");
    let stock = fs::read_to_string(sources.join("lj_str.c")).expect("luajit_src leaves its sources behind");
    assert!(stock.contains(STOCK), "LuaJIT has changed how it numbers strings");

    let patched = out.join("lj_str_stable.c");
    let text = include_str!("string_id.h").to_owned() + &stock.replace(STOCK, "s->sid = string_id(str, len);");
    fs::write(&patched, text).expect("OUT_DIR can be written");
    cc::Build::new().file(patched).include(sources).opt_level(2).warnings(false).compile("luajit_strings");
}
