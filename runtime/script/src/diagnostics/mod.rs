//! What the runtime tells a developer: the log, the errors that a window shows, and timings. It has no Lua.

pub(crate) mod console;
pub(crate) mod excerpt;
pub(crate) mod log;
pub(crate) mod meter;
pub(crate) mod problems;
pub(crate) mod profile;
pub(crate) mod throttle;
