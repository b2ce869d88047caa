//! The build script of each program.

mod linking;
mod notices;

use std::env;
use std::path::PathBuf;

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    notices::write(&out);
    linking::configure(&out);
}
