//! What the operating system makes of a file's name.

use std::path::{Path, PathBuf};

/// The one path that a file has, whatever links it was reached through. It need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        let (resolved, rest) = (start.canonicalize().ok()?, path.strip_prefix(start).ok()?);
        Some(resolved.components().chain(rest.components()).collect())
    });
    resolved.unwrap_or_else(|| path.into())
}

/// No file or folder there can have such a name, with any extension.
pub fn is_windows_device(name: &str) -> bool {
    matches!(
        name.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}
