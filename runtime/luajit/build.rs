//! Builds LuaJIT here, and not through mlua's `vendored` feature, so that our options also hold under
//! `cargo install`, which does not read `.cargo/config.toml`.

use std::path::PathBuf;
use std::{env, fs};

/// Compiled loops check for hooks too. Without this, nothing can stop `while true do end`.
const OPTIONS: &str = "-DLUAJIT_ENABLE_CHECKHOOK";

/// These use LuaJIT's internal headers, so they are compiled along with the patches.
const EXTENSIONS: [&str; 3] = ["src/caps.c", "src/heap.c", "src/shortcuts.c"];

/// Each is a file, text that is in it, and what takes that text's place.
const PATCHES: &[(&str, &[(&str, &str)])] = &[
    (
        "lib_string.c",
        &[
            ("static int check_capture(", concat!(include_str!("patches/match_hook.h"), "static int check_capture(")),
            ("  if (++ms->depth > LJ_MAX_XLEVEL)", "  CHECK_HOOK(ms->L) if (++ms->depth > LJ_MAX_XLEVEL)"),
        ],
    ),
    // The rest make `pairs` visit string keys as Lua 5.1 does, and not in another order in each run. Games depend on
    // the order without knowing it.
    (
        "lj_str.c",
        &[
            ("#define LUA_CORE\n", concat!("#define LUA_CORE\n", include_str!("patches/string_id.h"))),
            ("s->sid = g->str.id++;", "s->sid = string_id(str, len);"),
        ],
    ),
    // A table that grows moves its last entry first.
    ("lj_tab.c", &[("for (i = 0; i <= oldhmask; i++) {", "for (i = oldhmask + 1; i-- > 0;) {")]),
    (
        "lj_parse.c",
        &[
            ("static void expr_table(", concat!(include_str!("patches/field_order.h"), "static void expr_table(")),
            ("int vcall = 0, needarr = 0;", "int vcall = 0, needarr = 0; Fields fields; fields.count = 0;"),
            ("v = lj_tab_set(fs->L, t, &k);", "v = lj_tab_set(fs->L, t, &k); note_field(&fields, &k);"),
            (
                "lj_tab_reasize(fs->L, t, narr-1);",
                "{ lj_tab_reasize(fs->L, t, narr-1); } if (nhash && nhash == fields.count) order_fields(fs->L, t, &fields);",
            ),
        ],
    ),
];

#[allow(unsafe_code)]
fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    for file in EXTENSIONS {
        println!("cargo:rerun-if-changed={file}");
    }
    // LuaJIT's makefile reads TARGET_CFLAGS and Microsoft's compiler reads CL.
    for variable in ["TARGET_CFLAGS", "CL"] {
        let inherited = env::var(variable).unwrap_or_default();
        // SAFETY: no other thread exists that could read the environment.
        unsafe { env::set_var(variable, format!("{inherited} {OPTIONS}")) };
    }
    let luajit = luajit_src::Build::new().build();
    // The linker takes the first definition that it finds, so ours must be named before LuaJIT's library.
    build_patched_files();
    luajit.print_cargo_metadata();
}

/// `luajit_src` cannot patch its source, so those files are compiled a second time.
fn build_patched_files() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let sources = out.join("luajit-build/src");
    let mut build = cc::Build::new();
    build.files(EXTENSIONS);
    for (name, edits) in PATCHES {
        let mut text = fs::read_to_string(sources.join(name)).expect("luajit_src leaves its sources behind");
        for (stock, ours) in *edits {
            assert!(text.contains(stock), "LuaJIT's {name} no longer has `{stock}`");
            text = text.replace(stock, ours);
        }
        let patched = out.join(format!("patched_{name}"));
        fs::write(&patched, text).expect("OUT_DIR can be written");
        build.file(patched);
    }
    // Lua errors unwind through these functions.
    build.flag_if_supported("-funwind-tables").include(sources).opt_level(2).warnings(false).compile("luajit_patches");
}
