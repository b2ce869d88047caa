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
        "emscripten" => EMSCRIPTEN_FLAGS.iter().for_each(|flag| println!("cargo:rustc-link-arg-bins={flag}")),
        _ => {}
    }
}

/// Crates with C++ in them ask for the shared C++ library, which players may lack. Each pair names a static library,
/// and the shared library that it replaces. The linker finds a script under the shared library's name first.
fn link_statically(out: &Path, libraries: &[(&str, &str)]) {
    let compiler = cc::Build::new().cpp(true).cargo_metadata(false).get_compiler();
    for (archive, shared) in libraries {
        let answer = compiler.to_command().arg(format!("-print-file-name={archive}")).output();
        let answer = answer.expect("the C++ compiler has built the dependencies");
        let path = String::from_utf8_lossy(&answer.stdout).trim().to_owned();
        if Path::new(&path).is_absolute() {
            fs::write(out.join(shared), format!("INPUT(\"{path}\")\n")).expect("OUT_DIR can be written");
        } else {
            println!("cargo:warning=the compiler has no {archive}, so this program needs the shared library");
        }
    }
    println!("cargo:rustc-link-search=native={}", out.display());
}
