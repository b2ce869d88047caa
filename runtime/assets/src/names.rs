//! How operating systems treat file names.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// Returns a file's canonical path, with links resolved. The file need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        let (resolved, rest) = (dunce::canonicalize(start).ok()?, path.strip_prefix(start).ok()?);
        Some(resolved.components().chain(rest.components()).collect())
    });
    resolved.unwrap_or_else(|| path.into())
}

/// Returns a path as scripts get it, with forward slashes on every system.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Returns a name in Unicode NFC. macOS stores an accent apart from its letter, but editors combine them.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// Returns a form of a name that is the same whatever its case, and however its accents are stored.
pub fn fold_case(name: &str) -> String {
    composed(name).to_lowercase()
}

/// On Windows no file or folder can have such a name, with any extension.
pub fn is_windows_device(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix("com").or_else(|| name.strip_prefix("lpt")) {
        Some(number) => matches!(number.as_bytes(), [b'0'..=b'9']) || matches!(number, "¹" | "²" | "³"),
        None => matches!(&*name, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$"),
    }
}
