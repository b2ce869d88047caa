//! The files and images that games load.

pub mod compressed;
pub mod image;
mod names;
mod vfs;

pub use self::image::Image;
pub use names::{is_windows_device, real_path};
pub use vfs::{EntryKind, Located, MAX_FILE_BYTES, Overseer, Vfs};
