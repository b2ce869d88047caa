//! The files and images that games load.

pub mod compressed;
pub mod image;
mod names;
mod other_format;
mod vfs;

pub use self::image::Image;
pub use names::{composed, fold_case, is_windows_device, path_text, real_path};
pub use other_format::OtherFormat;
pub use vfs::{EntryKind, FileHooks, Located, MAX_FILE_BYTES, SharedFile, Vfs};
