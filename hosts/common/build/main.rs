//! The build script of each program.

mod linking;
mod notices;

use std::env;
use std::path::PathBuf;

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn main() {
    // For any other system that crate is empty.
    if variable("CARGO_PKG_NAME") == "moai-android" && variable("CARGO_CFG_TARGET_OS") != "android" {
        return println!("cargo:rerun-if-changed=Cargo.toml");
    }
    let out = PathBuf::from(variable("OUT_DIR"));
    notices::write(&out);
    linking::configure(&out);
}
