//! The game's files: the disk, with the game's pak and zip archives mounted over it.

mod archive;
mod changes;
mod hooks;
mod pak;
mod paths;
mod shared;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use archive::Archive;
pub use hooks::FileHooks;
use pak::Pak;
pub use shared::SharedFile;
use shared::SharedSource;

use crate::names::{composed, fold_case};

/// Half of the longest string that Lua can hold.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The one way in which the runtime reaches a game's files. Names are relative to the working folder.
#[derive(Clone, Default)]
pub struct Vfs {
    /// By absolute path. An archive hides whatever the disk has there.
    mounts: BTreeMap<PathBuf, Arc<Archive>>,
    /// A packaged game's files, and the folder that they appear in. Files that the game writes there shadow them.
    pak: Option<(PathBuf, Arc<Pak>)>,
    /// The working folder, if it is not that of the process.
    folder: Option<PathBuf>,
    hooks: Option<Arc<dyn FileHooks>>,
}

/// The path that a name resolves to.
#[derive(Debug, PartialEq, Eq)]
pub struct Located {
    pub path: PathBuf,
    /// The name had the wrong case, or backslashes.
    pub was_misspelt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    File,
    Folder,
}

enum Place<'a> {
    Disk(PathBuf),
    /// An archive, and the entry's name in it.
    Archive(&'a Archive, String),
}

impl Vfs {
    /// Finds a file or folder as Windows would, since most Moai games were written there or on a Mac.
    pub fn locate(&self, name: &str) -> Option<Located> {
        Some(self.spell(name)).filter(|located| self.kind(&located.path).is_some())
    }

    /// Corrects as much of a name as exists, for a file or folder that may have to be made.
    pub fn spell(&self, name: &str) -> Located {
        if self.kind(Path::new(name)).is_some() {
            return Located { path: name.into(), was_misspelt: false };
        }
        let mut path = PathBuf::new();
        for component in Path::new(&name.replace('\\', "/")).components() {
            match component {
                Component::Normal(entry) if self.kind(&path.join(entry)).is_none() => {
                    let entry = entry.to_string_lossy();
                    path.push(self.entry_ignoring_case(&path, &entry).as_deref().unwrap_or(&entry));
                }
                _ => path.push(component),
            }
        }
        Located { was_misspelt: Path::new(&composed(&path.to_string_lossy())) != Path::new(&composed(name)), path }
    }

    /// The first in byte order of a folder's entries that match, so that the choice is the same everywhere.
    fn entry_ignoring_case(&self, folder: &Path, name: &str) -> Option<String> {
        let (wanted, entries) = (fold_case(name), self.list(&Path::new(".").join(folder)).ok()?);
        entries.into_iter().map(|(entry, _)| entry).find(|entry| fold_case(entry) == wanted)
    }

    pub fn kind(&self, path: &Path) -> Option<EntryKind> {
        if path.as_os_str().is_empty() {
            return None;
        }
        let found = match self.place(path) {
            Place::Disk(_) if self.is_hidden_by_pak(path) => None,
            Place::Disk(path) => kind_on_disk(&path),
            Place::Archive(archive, name) => archive.kind(&name),
        };
        found.or_else(|| self.names_toward_mounts(path).next().map(|_| EntryKind::Folder))
    }

    /// What is in a folder, in byte order.
    pub fn list(&self, folder: &Path) -> io::Result<BTreeSet<(String, EntryKind)>> {
        let mut entries: BTreeSet<_> = self.names_toward_mounts(folder).map(|name| (name, EntryKind::Folder)).collect();
        match self.place(folder) {
            Place::Disk(path) if !entries.is_empty() && !path.exists() => {}
            Place::Disk(path) => entries.extend(list_on_disk(&path)?),
            Place::Archive(archive, name) => {
                entries.extend(archive.list(&name));
                if self.is_pak(archive) {
                    let written = list_on_disk(&self.disk_path(folder)).into_iter().flatten();
                    entries.extend(written.filter(|(name, kind)| self.kind(&folder.join(name)) == Some(*kind)));
                }
            }
        }
        for name in self.stood_in_for(folder).into_iter().chain(self.removed_in(folder)) {
            entries.remove(&(name.clone(), EntryKind::File));
            entries.remove(&(name.clone(), EntryKind::Folder));
            entries.extend(self.kind(&folder.join(&name)).map(|kind| (name, kind)));
        }
        Ok(entries)
    }

    pub fn read(&self, located: &Located) -> io::Result<Vec<u8>> {
        self.call_hook(&located.path, FileHooks::before_reading);
        match self.place(&located.path) {
            Place::Archive(archive, name) => archive.read(&name),
            Place::Disk(path) if size_of_file(&path)? > MAX_FILE_BYTES => Err(too_large(MAX_FILE_BYTES)),
            Place::Disk(path) => fs::read(path),
        }
    }

    /// Opens a file that is to be read a little at a time.
    pub fn open_shared(&self, located: &Located) -> io::Result<SharedFile> {
        match self.place(&located.path) {
            Place::Archive(archive, name) => archive.open_shared(&name),
            Place::Disk(path) => {
                let length = size_of_file(&path)?;
                Ok(SharedFile { source: SharedSource::new(File::open(path)?), start: 0, length, is_deflated: false })
            }
        }
    }

    /// Returns the size of a file in bytes.
    pub fn size(&self, path: &Path) -> io::Result<u64> {
        match self.place(path) {
            Place::Archive(archive, name) => archive.size(&name),
            Place::Disk(path) => size_of_file(&path),
        }
    }

    /// Shows a zip archive as a folder, in place of any that was mounted there. Returns the names of the entries
    /// that are left out because they would lie outside it. An archive may hold code, so the pak's copy comes first.
    pub fn mount(&mut self, folder: &Path, zip: &Located) -> io::Result<Vec<String>> {
        self.call_hook(&zip.path, FileHooks::before_reading);
        let shadowed = self.shadowed_code(&zip.path).map(|(pak, name)| Place::Archive(pak, name));
        let (archive, skipped) = match shadowed.unwrap_or_else(|| self.place(&zip.path)) {
            Place::Disk(path) => size_of_file(&path).and_then(|_| Archive::open(BufReader::new(File::open(path)?)))?,
            Place::Archive(outer, name) => Archive::open(Cursor::new(outer.read(&name)?))?,
        };
        self.mounts.insert(self.absolute(folder), Arc::new(archive));
        Ok(skipped)
    }

    pub fn unmount(&mut self, folder: &Path) {
        self.mounts.remove(&self.absolute(folder));
    }

    /// The path to give the operating system for reading. An entry of the pak or of an archive has none.
    pub fn on_disk(&self, path: &Path) -> io::Result<PathBuf> {
        match self.place(path) {
            Place::Disk(path) => Ok(path),
            Place::Archive(..) => Err(io::Error::other("it is in a pak or an archive")),
        }
    }

    fn place(&self, path: &Path) -> Place<'_> {
        let entry = self.place_in_mount(path).or_else(|| self.place_in_pak(path));
        entry.unwrap_or_else(|| Place::Disk(self.disk_path(path)))
    }

    fn place_in_mount(&self, path: &Path) -> Option<Place<'_>> {
        if path.as_os_str().is_empty() || self.mounts.is_empty() {
            return None;
        }
        let path = self.absolute(path);
        // Of two nested mounts, the inner one sorts last.
        let mut mounts = self.mounts.iter().rev();
        mounts.find_map(|(folder, archive)| Some(Place::Archive(archive, name_within(folder, &path)?)))
    }

    /// Where a path leads on the disk, whatever the pak and the archives have there.
    fn disk_path(&self, path: &Path) -> PathBuf {
        let is_as_given =
            path.as_os_str().is_empty() || (self.mounts.is_empty() && self.pak.is_none() && self.folder.is_none());
        self.stand_in(path).unwrap_or_else(|| if is_as_given { path.into() } else { self.absolute(path) })
    }

    /// Returns the names in a folder that are mount points or their parents. They need not exist on the disk.
    fn names_toward_mounts(&self, folder: &Path) -> impl Iterator<Item = String> {
        self.mounts.keys().filter_map(|mount| {
            Some(mount.strip_prefix(self.absolute(folder)).ok()?.iter().next()?.to_string_lossy().into_owned())
        })
    }
}

impl fmt::Debug for Vfs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Vfs").field("folder", &self.folder).finish_non_exhaustive()
    }
}

/// Returns the name of `path` within an archive that is mounted on `folder`.
fn name_within(folder: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

fn kind_on_disk(path: &Path) -> Option<EntryKind> {
    fs::metadata(path).ok().map(|found| if found.is_dir() { EntryKind::Folder } else { EntryKind::File })
}

fn list_on_disk(folder: &Path) -> io::Result<impl Iterator<Item = (String, EntryKind)> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().filter_map(|entry| {
        let kind = match entry.file_type() {
            Ok(kind) if kind.is_file() => EntryKind::File,
            _ => kind_on_disk(&entry.path())?,
        };
        Some((entry.file_name().to_string_lossy().into_owned(), kind))
    }))
}

/// Fails for a device or a pipe, which could be read forever.
fn size_of_file(path: &Path) -> io::Result<u64> {
    let found = fs::metadata(path)?;
    if found.is_file() { Ok(found.len()) } else { Err(io::Error::other("it is not a file")) }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than {} MiB", limit >> 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_resolve_in_any_case_and_with_backslashes() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("Art").join("Héro.PNG");
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(&file, "pixels").unwrap();
        let (vfs, root) = (Vfs::default(), folder.path().to_str().unwrap());

        assert!(!vfs.locate(file.to_str().unwrap()).unwrap().was_misspelt);
        let located = vfs.locate(&format!("{root}/art\\hÉro.png")).unwrap();
        assert_eq!(vfs.read(&located).unwrap(), b"pixels");
        assert_eq!(vfs.locate(&format!("{root}/art/villain.png")), None);
        assert_eq!(vfs.locate(""), None);
    }

    #[test]
    fn writing_replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("save");
        for text in ["old", "new"] {
            Vfs::default().write(&file, text.as_bytes()).unwrap();
        }
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_private_file_stays_private_when_it_is_replaced() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("save");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        Vfs::default().write(&file, b"new").unwrap();
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
