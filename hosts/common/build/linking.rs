//! Links a program so that it starts on a player's machine, and behaves the same on each system.

use std::fs;
use std::path::Path;

use crate::variable;

/// What Linux and macOS give the main thread. The limits on nested calls assume it, and MinGW's default is 2 MiB.
const STACK_BYTES: usize = 8 << 20;

/// The program is a JavaScript module, which the files in `hosts/web/page` load and call.
const EMSCRIPTEN_FLAGS: &[&str] = &[
    "-Oz",
    "-sMODULARIZE",
    "-sEXPORT_ES6",
    "-sENVIRONMENT=web",
    "-sEXPORTED_FUNCTIONS=_main,_fflush,_moai_inbox,_moai_handle_message",
    "-sEXPORTED_RUNTIME_METHODS=FS,GL,HEAPU8",
    "-sFORCE_FILESYSTEM",
    "-sALLOW_MEMORY_GROWTH",
    "-sMAXIMUM_MEMORY=2GB",
    "-sSTACK_SIZE=4MB",
    "-sSUPPORT_LONGJMP=wasm",
    "-sMIN_WEBGL_VERSION=2",
    "-sMAX_WEBGL_VERSION=2",
    "-sGL_ENABLE_GET_PROC_ADDRESS",
    concat!("--js-library=", env!("CARGO_MANIFEST_DIR"), "/src/imports.js"),
];

/// Android has only a small part of the C++ library, and newer phones have pages of 16 KiB. A missing symbol would
/// otherwise show only when the app starts.
const ANDROID_FLAGS: &[&str] = &["-lc++_static", "-lc++abi", "-Wl,-z,max-page-size=16384", "-Wl,--no-undefined"];

pub fn configure(out: &Path) {
    match variable("CARGO_CFG_TARGET_OS").as_str() {
        "linux" => link_statically(out, &[("libstdc++.a", "libstdc++.so")]),
        "windows" => {
            link_statically(out, &[("libstdc++.a", "libstdc++.dll.a"), ("libwinpthread.a", "libpthread.dll.a")]);
            println!("cargo:rustc-link-arg=-Wl,--stack,{STACK_BYTES}");
            // The default manifest makes UTF-8 the code page, so that C's `fopen` takes any name. It also declares
            // per-monitor DPI awareness.
            let manifest = embed_manifest::new_manifest(&variable("CARGO_PKG_NAME"));
            embed_manifest::embed_manifest(manifest).expect("OUT_DIR can be written");
        }
        "android" => {
            ANDROID_FLAGS.iter().for_each(|flag| println!("cargo:rustc-link-arg={flag}"));
            // LuaJIT needs `__clear_cache` from the compiler's own library, which Rust leaves out.
            println!("cargo:rustc-link-arg={}", ask_compiler("-print-libgcc-file-name"));
        }
        "emscripten" => EMSCRIPTEN_FLAGS.iter().for_each(|flag| println!("cargo:rustc-link-arg-bins={flag}")),
        _ => {}
    }
}

fn ask_compiler(flag: &str) -> String {
    let answer = cc::Build::new().cpp(true).cargo_metadata(false).get_compiler().to_command().arg(flag).output();
    String::from_utf8_lossy(&answer.expect("the C++ compiler has built the dependencies").stdout).trim().to_owned()
}

/// Crates with C++ in them ask for the shared C++ library, which players may lack. Each pair names a static library,
/// and the shared library that it replaces. The linker finds a script under the shared library's name first.
fn link_statically(out: &Path, libraries: &[(&str, &str)]) {
    for (archive, shared) in libraries {
        let path = ask_compiler(&format!("-print-file-name={archive}"));
        if Path::new(&path).is_absolute() {
            fs::write(out.join(shared), format!("INPUT(\"{path}\")\n")).expect("OUT_DIR can be written");
        } else {
            println!("cargo:warning=the compiler has no {archive}, so this program needs the shared library");
        }
    }
    println!("cargo:rustc-link-search=native={}", out.display());
}
