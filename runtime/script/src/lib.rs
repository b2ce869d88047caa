//! The Lua state, the object model and the bindings.
//!
//! `vm` wraps Lua's C API and holds the `unsafe` code but for one call in `coroutines`, `bind` is the declarative layer on top of it, and
//! `classes` has one file for each Lua class. Hosts see only [`Runtime`].

mod assets;
mod bind;
mod boot;
mod classes;
mod collector;
mod coroutines;
mod dialect;
mod frame;
mod holds;
mod host;
mod jobs;
mod journal;
mod log;
mod modules;
mod network;
mod outside;
pub mod reference;
mod reload;
mod runtime;
mod saving;
mod state;
mod syntax;
mod throttle;
mod tools;
mod vm;

pub use assets::{AssetKind, AssetReload};
pub use journal::{PrivateDisk, Recording};
pub use network::{
    AgonesState, MAX_CONNECTIONS, MAX_SNAPSHOT_RATE, NetworkDevice, NetworkSettings, NetworkStatus, Protocol,
    ReplicationMode, ServerAddress, Socket,
};
pub use reload::CodeReload;
pub use runtime::{Options, Runtime};
pub use state::{UserFolders, Window};
pub use syntax::SyntaxChecker;
pub use tools::{ErrorReport, Excerpt, Part, Problem, Readings, is_unfinished_lua};
pub use vm::{CapStatus, Caps, Interrupter};
