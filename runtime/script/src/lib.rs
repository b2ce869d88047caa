//! Moai's classes and our modules in Lua, and the [`Runtime`] that hosts call.
//!
//! Each folder imports only from those in the rows below its own.
//!
//! | Folders | Job |
//! |---|---|
//! | `runtime`, `reference` | What hosts call, and the generator of the reference. |
//! | `boot` | Sets a new Lua state up. |
//! | `profiler` | Starts and stops the profiler, and names the functions in its samples. |
//! | `modules`, `reload`, `tools` | The Rust side of the `moai.*` modules, of hot reload and of the console. |
//! | `classes` | The `MOAI` classes. |
//! | `bind` | The types and macros that bindings are written with. |
//! | `context` | The state, the lifetime of objects, callbacks, coroutines and files. |
//! | `network`, `watch`, `debugging` | The state of the network, of `--watch` and of the debugger, with no Lua. |
//! | `diagnostics` | The log, errors and timings, with no Lua. |

mod bind;
mod boot;
mod classes;
mod context;
mod debugging;
mod diagnostics;
mod modules;
mod network;
mod profiler;
pub mod reference;
mod reload;
mod runtime;
mod tools;
mod watch;

pub use classes::particles::pex_file::parse_pex;
pub use context::UserFolders;
pub use context::jobs::Workers;
pub use context::window::{Cursor, DesktopServices, Picture, Rumble, Scaling, Window};
pub use debugging::breakpoints::Breakpoint;
pub use debugging::timeline::{Moment, Position};
pub use debugging::{Configuration, DebugLink, Debugger, LinkEvent, Seek};
pub use diagnostics::excerpt::Excerpt;
pub use diagnostics::meter::FramePart;
pub use diagnostics::problems::{ErrorReport, Problem};
pub use diagnostics::profile::recent::FunctionCost;
pub use moai_journal::{
    PrivateDisk, REPLAY_WARNINGS, Recording, create_secret_file, log, log_line, private_temporary_folder,
};
pub use moai_net::{NetworkDevice, Socket};
pub use moai_online::OnlineServices;
pub use moai_vm::source::{SyntaxChecker, is_unfinished_lua, tokens as lua_tokens};
pub use moai_vm::{Interrupter, LimitStatus, ResourceLimits};
pub use modules::network::agones::AgonesState;
pub use network::settings::{
    MAX_CONNECTIONS, MAX_SNAPSHOT_RATE, NetworkSettings, Protocol, ReplicationMode, ServerAddress,
};
pub use network::status::NetworkStatus;
pub use reload::assets::{AssetKind, AssetReload};
pub use reload::{CodeReload, Patched};
pub use runtime::readings::Readings;
pub use runtime::{Options, Runtime};
pub use watch::lookups::Lookup;

/// On the web the page is reloaded instead, and the linker leaves out the code that this guards.
pub const HAS_HOT_RELOAD: bool = cfg!(not(target_family = "wasm"));
/// The same for the debugger.
pub const HAS_DEBUGGER: bool = HAS_HOT_RELOAD;
/// The same for the profiler.
pub const HAS_PROFILER: bool = moai_vm::HAS_PROBE;
