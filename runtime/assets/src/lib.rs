//! The files and images that games load.

pub mod compressed;
pub mod image;
mod vfs;

pub use self::image::Image;
pub use vfs::{EntryKind, Located, MAX_FILE_BYTES, Overseer, Vfs};
