//! The reference and the LuaLS annotations, made from the declarations of the classes.

mod annotations;
mod markdown;
mod modules;
mod signature;

pub use annotations::annotations;
pub use markdown::markdown;
