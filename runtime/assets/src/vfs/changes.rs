//! Making, copying and deleting. None of it reaches into an archive.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{EntryKind, Located, Overseer, Place, Vfs, size_of_file};

impl Vfs {
    /// Replaces a file in one go, so that a failure leaves the old one whole.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let path = &through_link(self.to_change(path)?);
        let existing = fs::symlink_metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let mut draft = path.as_os_str().to_owned();
        draft.push(format!(".{}-{}.part", process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
        let written = File::create(&draft).and_then(|mut file| {
            // Some file systems have no permissions to keep.
            _ = existing.map(|existing| file.set_permissions(existing.permissions()));
            file.write_all(bytes).and_then(|()| file.sync_data())
        });
        written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    /// Writes a file, and makes the folders that lead to it.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.make_way(path).and_then(|()| self.write(path, bytes))
    }

    /// Opens a plain file on the disk. `changes` says whether the options let it be written.
    pub fn open(&self, path: &Path, options: &OpenOptions, changes: bool) -> io::Result<File> {
        let path = if changes { self.to_change(path) } else { self.on_disk(path) }?;
        if path.exists() {
            size_of_file(&path)?;
        }
        options.open(path)
    }

    /// Makes the folders that lead to a file.
    pub fn make_way(&self, file: &Path) -> io::Result<()> {
        file.parent().map_or(Ok(()), |folder| self.make_folder(folder))
    }

    pub fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.announce(path, Overseer::before_making_folder);
        match self.place(path) {
            Place::Archive(..) if self.kind(path) == Some(EntryKind::Folder) => Ok(()),
            _ => fs::create_dir_all(self.on_disk(path)?),
        }
    }

    pub fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(self.to_change(from)?, self.to_change(to)?)
    }

    pub fn delete_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(self.to_change(path)?)
    }

    /// Links are deleted, never followed.
    pub fn delete_folder(&self, path: &Path, with_contents: bool) -> io::Result<()> {
        // A trailing slash would lead through a link.
        let path = self.to_change(path)?;
        let path = path.components().as_path();
        if with_contents { fs::remove_dir_all(path) } else { fs::remove_dir(path) }
    }

    /// Copies a file, or a folder with all that is in it. Links to folders within it are left out.
    pub fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        // All is listed before anything is made, so that a copy into the folder itself comes to an end.
        let mut copies = vec![(from.to_owned(), to.to_owned(), self.kind(from).ok_or(io::ErrorKind::NotFound)?)];
        let mut listed = 0;
        while let Some((from, to, kind)) = copies.get(listed).cloned() {
            listed += 1;
            if kind == EntryKind::Folder {
                let is_link = |name: &str| self.on_disk(&from.join(name)).is_ok_and(|path| path.is_symlink());
                let entries = self.list(&from)?.into_iter();
                let entries = entries.filter(|(name, kind)| *kind == EntryKind::File || !is_link(name));
                copies.extend(entries.map(|(name, kind)| (from.join(&name), to.join(&name), kind)));
            }
        }
        copies.into_iter().try_for_each(|(path, to, kind)| match kind {
            EntryKind::Folder => self.make_folder(&to),
            EntryKind::File => self.save(&to, &self.read(&Located { path, was_misspelt: false })?),
        })
    }
}

/// Players link their saves into a synchronised folder. The links in `/dev` and `/proc` stand for open streams instead.
fn through_link(path: PathBuf) -> PathBuf {
    let is_link = path.is_symlink() && !path.starts_with("/dev") && !path.starts_with("/proc");
    is_link.then(|| fs::canonicalize(&path).ok()).flatten().unwrap_or(path)
}
