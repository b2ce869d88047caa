//! Builds LuaJIT with our patches and options. mlua's `vendored` feature can apply neither.

use std::path::PathBuf;
use std::{env, fs, io};

/// Compiled loops check for hooks too. Without this, nothing can stop `while true do end`.
const OPTIONS: &str = "-DLUAJIT_ENABLE_CHECKHOOK";

/// Under the hardened runtime of macOS, memory for compiled code must be asked for as such.
const MACOS_OPTIONS: &str = "-DLUAJIT_ENABLE_OSX_HRT";

/// On Windows, LuaJIT calls the versions of these C functions that are in `WINDOWS_LIBRARY`.
const REPLACED_ON_WINDOWS: [&str; 10] =
    ["fgets", "fopen", "fputc", "fwrite", "putchar", "remove", "rename", "strftime", "tmpfile", "tmpnam"];
const WINDOWS_LIBRARY: &str = "src/windows.c";

/// Our additions to Lua's API. They use LuaJIT's internal headers.
const EXTENSIONS: [&str; 5] = ["src/debugging.c", "src/limits.c", "src/heap.c", "src/key_order.c", "src/shortcuts.c"];
/// The profiler's part of them, which the web does not have.
const PROBE: [&str; 4] = ["src/probe/allocations.c", "src/probe/code.c", "src/probe/stacks.c", "src/probe/timer.c"];

/// `luajit_src` copies the source to `OUT_DIR/luajit-build` and runs make in its `src`, in one call. Make reads this
/// file before LuaJIT's own makefile, which is the one chance to patch the copy, and to ask for the library alone.
const PATCH_STEP: &str = "\
.DEFAULT_GOAL := libluajit.a
FAILURE := $(shell patch --silent --forward --fuzz=0 --strip=2 < ../../all.patch 2>&1 || echo failed)
$(if $(FAILURE),$(error the patches do not apply to LuaJIT: $(FAILURE)))
";

/// For WebAssembly, the same chance is taken to replace that makefile.
const WASM_STEP: &str = "$(shell cp '$(CARGO_MANIFEST_DIR)/src/wasm/Makefile' Makefile)\n";

#[allow(unsafe_code)]
fn main() -> io::Result<()> {
    for path in ["build.rs", "patches", "src/probe", "src/wasm", WINDOWS_LIBRARY].iter().chain(&EXTENSIONS) {
        println!("cargo:rerun-if-changed={path}");
    }
    let variable = |name| env::var(name).unwrap_or_default();
    assert_ne!(variable("CARGO_CFG_TARGET_ENV"), "msvc", "LuaJIT is patched through make: use a windows-gnu target");
    let out = PathBuf::from(variable("OUT_DIR"));

    let mut patches = fs::read_dir("patches")?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    patches.retain(|path| path.extension().is_some_and(|extension| extension == "patch"));
    patches.sort();
    fs::write(out.join("all.patch"), patches.iter().map(fs::read_to_string).collect::<io::Result<String>>()?)?;
    let system = variable("CARGO_CFG_TARGET_OS");
    let is_wasm = system == "emscripten";
    fs::write(out.join("patch.mk"), [PATCH_STEP, if is_wasm { WASM_STEP } else { "" }].concat())?;

    let (make_name, system_options) = match system.as_str() {
        "windows" => ("Windows", REPLACED_ON_WINDOWS.map(|name| format!("-D{name}=moai_{name}")).join(" ")),
        "macos" => ("Darwin", MACOS_OPTIONS.into()),
        "linux" => ("Linux", String::new()),
        _ => ("Other", String::new()),
    };
    for (name, value) in [
        ("MAKEFILES", "../../patch.mk".into()),
        ("MAKEFLAGS", format!("-j{}", variable("NUM_JOBS"))),
        ("TARGET_CFLAGS", format!("{} {OPTIONS} {system_options}", variable("TARGET_CFLAGS"))),
        ("TARGET_SYS", make_name.into()),
    ] {
        // SAFETY: no other thread exists that could read the environment.
        unsafe { env::set_var(name, value) };
    }
    if is_wasm {
        // SAFETY: as above. Otherwise `luajit_src` would ask for a 32-bit compiler, which our makefile does not need.
        unsafe { env::set_var("HOST_CC", "cc") };
        luajit_src::Build::new().build().print_cargo_metadata();
        return Ok(());
    }
    let luajit = luajit_src::Build::new().build();
    cc::Build::new()
        .files(EXTENSIONS)
        .files(PROBE)
        .include(out.join("luajit-build/src"))
        // Lua errors unwind through these functions.
        .flag_if_supported("-funwind-tables")
        .opt_level(2)
        .warnings(false)
        .compile("luajit_extensions");
    luajit.print_cargo_metadata();
    if system == "windows" {
        // With the replacements still in force, these functions would call themselves.
        // SAFETY: as above.
        unsafe { env::remove_var("TARGET_CFLAGS") };
        cc::Build::new().file(WINDOWS_LIBRARY).compile("luajit_windows");
    }
    Ok(())
}
