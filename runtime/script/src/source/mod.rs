//! Lua source before it runs.

pub(crate) mod dialect;
pub(crate) mod syntax;
