//! A game's side of the debugger's connection, and what it shares with `moai-host dap`.

mod link;
mod port;
pub mod wire;

pub use self::link::{DebugFlags, Rerun};
pub use self::port::{DebugPort, connect};
