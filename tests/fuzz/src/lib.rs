//! Fuzz targets for the parsers that we wrote. `scripts/fuzz` runs them.
//!
//! A target takes any bytes, does what a peer or a file's author could do with them, and panics at a fault.

mod datagram;
mod font;
mod import;
mod link;
mod markup;
mod model;
mod pak;
mod pex;
mod recording;
mod rpc;
mod shim;
mod snapshot;
mod stage;
mod steps;
mod web_listeners;
mod xml;

/// Code that its own crate keeps private, or that would bring all of a host with it.
#[allow(dead_code, unused_imports)]
#[path = "../../.."]
mod borrowed {
    #[path = "hosts/common/src/pak/mod.rs"]
    pub mod pak;
    #[path = "hosts/native/src/network/web/protocol/mod.rs"]
    pub mod protocol;
    #[path = "runtime/net/src/sodium.rs"]
    pub mod sodium;
}

use std::fs;
use std::path::Path;

pub struct Target {
    pub name: &'static str,
    /// Valid inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Says whether the parser took any of the input in.
    check: fn(&[u8]) -> bool,
    /// The most that an input of the size that `scripts/fuzz` allows may have allocated at once.
    max_mib: u64,
}

pub const TARGETS: [Target; 12] = [
    Target { name: "datagram", seeds: datagram::seeds, check: datagram::check, max_mib: 32 },
    Target { name: "snapshot", seeds: snapshot::seeds, check: snapshot::check, max_mib: 16 },
    Target { name: "rpc", seeds: rpc::seeds, check: rpc::check, max_mib: 8 },
    Target { name: "pak", seeds: pak::seeds, check: pak::check, max_mib: 64 },
    Target { name: "recording", seeds: recording::seeds, check: recording::check, max_mib: 64 },
    Target { name: "shim", seeds: shim::seeds, check: shim::check, max_mib: 4 },
    Target { name: "markup", seeds: markup::seeds, check: markup::check, max_mib: 8 },
    Target { name: "font", seeds: font::seeds, check: font::check, max_mib: 128 },
    Target { name: "import", seeds: import::seeds, check: import::check, max_mib: 1536 },
    Target { name: "model", seeds: model::seeds, check: model::check, max_mib: 128 },
    Target { name: "pex", seeds: pex::seeds, check: pex::check, max_mib: 4 },
    Target { name: "xml", seeds: xml::seeds, check: xml::check, max_mib: 16 },
];

impl Target {
    /// Returns whether the parser took any of the input in.
    pub fn run(&self, input: &[u8]) -> bool {
        let mut was_taken = false;
        let peak = allocation_counter::measure(|| was_taken = (self.check)(input)).bytes_max;
        assert!(peak <= self.max_mib << 20, "{} bytes of input took {peak} of memory", input.len());
        was_taken
    }
}

/// A file of the tests of `moai-host`.
fn fixture(name: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name);
    fs::read(&path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
}
