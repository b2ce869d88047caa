//! Models: their data, the two kinds of file that hold them, and their instances in a world. Nothing here knows of Lua
//! or GL, or opens a file.
//!
//! An error is a sentence that names the place in the file. The caller adds the file's name.

/// Returns an error from the function unless a condition holds. The rest is as for `format!`.
macro_rules! ensure {
    ($condition:expr, $($text:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($text)*));
        }
    };
}

mod check;
pub mod cooked;
pub mod data;
pub mod gltf;
pub mod levels;
mod limits;
mod optimize;
mod paths;
pub mod scene;
mod track;

pub use data::Model;
pub use limits::{Budget, MAX_LEVELS, MAX_PIXELS};
pub use paths::{is_model_name, path_beside};
