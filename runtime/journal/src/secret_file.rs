//! Makes the files that hold keys.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Creates a file atomically, readable only by its owner. An existing file is left unchanged.
pub fn create_secret_file(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    // A browser's files have no links, with which the check would be made, and no other process to race with.
    let is_alone = cfg!(target_family = "wasm") && !path.exists();
    match if is_alone { file.persist(path) } else { file.persist_noclobber(path) } {
        // Another process that started in this folder at the same moment has won, and its key serves both.
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => {
            // A key that has been used must outlast a power cut. Not every system can flush a folder.
            _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
            Ok(())
        }
    }
}
