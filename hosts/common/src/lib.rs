//! Runs a game one frame at a time, on any platform.
//!
//! This crate has no loop, thread, socket or terminal. A host implements the traits in [`platform`], loads a [`Game`],
//! and calls [`Game::run_frame`] whenever a frame is due. `tests/frames.rs` is a very small host.

mod failure;
mod game;
mod layout;
mod notices;
pub mod overlay;
pub mod pak;
pub mod platform;
mod project;
mod watch;

pub use failure::Failure;
pub use game::{
    Display, Game, JournalMode, NetworkRole, Profiling, RESTART_REQUEST, Restart, RestartError, Restarted, Settings,
};
pub use layout::Layout;
pub use notices::Notices;
pub use project::{AndroidSettings, Icon, Orientation, Patterns, Project};

/// The runtime paces Lua's garbage collector by the bytes that this allocator counts.
#[global_allocator]
static ALLOCATOR: moai_memory::CountingAllocator = moai_memory::CountingAllocator;
