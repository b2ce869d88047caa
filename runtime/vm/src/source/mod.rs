//! Lua source before it runs.

mod bytecode;
mod dialect;
mod syntax;

pub use bytecode::note_dumped;
pub use dialect::{adapt, tokens};
pub use syntax::{SyntaxChecker, is_unfinished_lua};
