//! The file that holds a server's key pair. Clients pin its public key, so it is never replaced.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use moai_net::Identity;
use tempfile::NamedTempFile;

pub(super) fn load_or_create(path: &Path) -> Result<Identity, String> {
    let name = path.display();
    if !path.exists() {
        create(path).map_err(|cause| format!("cannot save the server's key as '{name}': {cause}"))?;
    }
    let file = fs::read(path).map_err(|cause| format!("cannot read the server's key '{name}': {cause}"))?;
    Identity::parse(&file).map_err(|cause| {
        format!(
            "cannot use the server's key '{name}': {cause}\nRestore it, or delete it to get a new key, which clients that pin the old one will refuse."
        )
    })
}

/// The file appears whole or not at all, and only its owner can read it, as with any temporary file.
fn create(path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(Identity::generate().to_file_text().as_bytes())?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        // Another server that started in this folder at the same moment has won, and its key serves both.
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}
