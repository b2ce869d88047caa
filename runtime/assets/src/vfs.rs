use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::{fs, process};

/// The one way in which the runtime reaches a game's files. Names are relative to the working folder.
#[derive(Debug, Default)]
pub struct Vfs {}

/// Where a name led.
#[derive(Debug, PartialEq, Eq)]
pub struct Located {
    pub path: PathBuf,
    /// The name had the wrong case, or backslashes.
    pub was_misspelt: bool,
}

impl Vfs {
    /// Finds a file or folder as Windows would, since most Moai games were written there or on a Mac.
    pub fn locate(&self, name: &str) -> Option<Located> {
        if Path::new(name).exists() {
            return Some(Located { path: name.into(), was_misspelt: false });
        }
        let mut path = PathBuf::new();
        for component in Path::new(&name.replace('\\', "/")).components() {
            match component {
                Component::Normal(entry) if !path.join(entry).exists() => {
                    path.push(entry_ignoring_case(&path, entry.to_str()?)?);
                }
                _ => path.push(component),
            }
        }
        path.exists().then_some(Located { path, was_misspelt: true })
    }

    pub fn read(&self, located: &Located) -> io::Result<Vec<u8>> {
        // A device or a pipe could be read forever.
        if !fs::metadata(&located.path)?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        fs::read(&located.path)
    }

    /// Replaces a file in one go, so that a failure leaves the old one whole.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let mut draft = path.as_os_str().to_owned();
        draft.push(format!(".{}.part", process::id()));
        let written =
            fs::File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_data()));
        written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// The first in byte order of a folder's entries that match, so that the choice is the same everywhere.
fn entry_ignoring_case(folder: &Path, name: &str) -> Option<OsString> {
    let wanted = name.to_lowercase();
    let entries = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten().map(|entry| entry.file_name());
    entries.filter(|entry| entry.to_str().is_some_and(|entry| entry.to_lowercase() == wanted)).min()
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
}
