//! Compares two versions of a Lua file, and plans the patch from one to the other. It has no Lua state and no I/O.
//!
//! A file is parsed into an [`outline`], and runs with the [`hooks`] that let a patch find its functions and its
//! locals. [`plan`] turns two outlines into the changes to make, or the reason why only a restart will do.

mod hooks;
mod outline;
mod plan;
mod script;

pub use hooks::{Mark, Marks};
pub use plan::{Assignment, FilePatch, History, Patch, Replacement, Snippet, Upvalue, plan};
pub use script::Script;
