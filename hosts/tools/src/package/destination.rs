//! The package's folder. A new package is made beside the old one, and takes its place only when it is complete.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use moai_host_common::Failure;

use super::system::{FORBIDDEN_ON_WINDOWS, is_device_name};
use super::{LICENCE_FILE, cannot};

/// Leaves room for the suffixes within what file systems allow.
const MAX_NAME_BYTES: usize = 160;

pub(super) struct Destination {
    pub(super) folder: PathBuf,
    staging: PathBuf,
    previous: PathBuf,
}

impl Destination {
    /// Refuses a folder that is not an old package, or whose next version would give saves and keys to players.
    pub(super) fn check(parent: &Path, name: &str) -> Result<Self, Failure> {
        let folder = parent.join(name);
        let is_empty = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
        let refuse = |why| Err(Failure::Usage(format!("'{}' {why}; move that, or use --out", folder.display())));
        if folder.exists() && !is_empty && !folder.join(LICENCE_FILE).exists() {
            return refuse("is in the way, and is not a package");
        }
        if folder.is_symlink() {
            return refuse("is a link");
        }
        if folder.join("Saved").exists() {
            return refuse("has a Saved folder, which must not go to players");
        }
        Ok(Self { staging: parent.join(format!(".{name}.new")), previous: parent.join(format!(".{name}.old")), folder })
    }

    /// Makes an empty folder to write the new package in.
    pub(super) fn stage(&self) -> Result<Staging<'_>, Failure> {
        // Recover from an earlier run that was interrupted.
        if !self.folder.exists() {
            _ = fs::rename(&self.previous, &self.folder);
        }
        self.clean_up()?;
        let made = make_folder_of(&self.staging).and_then(|_| fs::create_dir(&self.staging));
        made.map(|()| Staging(self)).map_err(cannot("make", &self.folder))
    }

    fn swap(&self) -> io::Result<()> {
        if self.folder.exists() {
            rename(&self.folder, &self.previous)?;
        }
        rename(&self.staging, &self.folder).inspect_err(|_| _ = fs::rename(&self.previous, &self.folder))
    }

    fn clean_up(&self) -> Result<(), Failure> {
        _ = fs::remove_dir_all(&self.staging);
        if self.folder.exists() && self.previous.exists() {
            self.keep_additions().map_err(cannot("move the files that were added to", &self.previous))?;
            _ = fs::remove_dir_all(&self.previous);
        }
        Ok(())
    }

    /// Moves files that the developer has added, such as a manual, to the new package. They may be the only copies.
    fn keep_additions(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.previous)?.collect::<Result<Vec<_>, _>>()? {
            let kept = self.folder.join(entry.file_name());
            if kept.symlink_metadata().is_err() {
                fs::rename(entry.path(), &kept)?;
                println!("Keeping {}", kept.display());
            }
        }
        Ok(())
    }
}

/// A package that is being written. Dropping it deletes it.
pub(super) struct Staging<'a>(&'a Destination);

impl Staging<'_> {
    pub(super) fn path(&self) -> &Path {
        &self.0.staging
    }

    /// Puts the new package in place of the old one.
    pub(super) fn commit(self) -> Result<(), Failure> {
        self.0.swap().map_err(cannot("replace", &self.0.folder)).and(self.0.clean_up())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.path());
    }
}

/// Turns a game's name into a file name that is valid on every system.
pub(super) fn file_name(game: &str) -> String {
    let words = game.split(|c: char| c.is_whitespace() || c.is_control() || FORBIDDEN_ON_WINDOWS.contains(c));
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    while name.len() > MAX_NAME_BYTES {
        name.pop();
    }
    let name = name.trim_matches(['.', ' ']);
    let is_taken = name.is_empty() || is_device_name(name);
    if is_taken { format!("Game {name}").trim_end().into() } else { name.into() }
}

/// On Windows a virus scanner holds a new file open for a moment, and so does a running game for longer.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const TRIES: u32 = 20;
    if !cfg!(windows) {
        return fs::rename(from, to);
    }
    let retry = |_| {
        thread::sleep(Duration::from_millis(100));
        fs::rename(from, to)
    };
    let advice = "Close the game, and any window that shows its folder.";
    let outcome = (1..TRIES).fold(fs::rename(from, to), |outcome, _| outcome.or_else(retry));
    outcome.map_err(|cause| io::Error::other(format!("{cause}\n{advice}")))
}

/// Makes the folder that a file is to be in, and returns it.
pub(super) fn make_folder_of(file: &Path) -> io::Result<&Path> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map(|()| folder)
}

pub(super) fn write_durably(path: &Path, mut contents: impl Read) -> Result<(), Failure> {
    let file = make_folder_of(path).and_then(|_| File::create_new(path));
    let written = file.and_then(|mut file| io::copy(&mut contents, &mut file).and_then(|_| file.sync_all()));
    written.map_err(cannot("write", path))
}

#[cfg(unix)]
pub(super) fn make_executable(path: &Path) -> Result<(), Failure> {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).map_err(cannot("make a program of", path))
}

#[cfg(not(unix))]
pub(super) fn make_executable(_: &Path) -> Result<(), Failure> {
    Ok(())
}
