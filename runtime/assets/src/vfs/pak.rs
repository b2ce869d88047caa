//! A packaged game's files. They lie over a folder of the disk, where the game may write any other name.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Archive, MAX_FILE_BYTES, Place, Vfs, composed, name_within};

pub(super) struct Pak {
    archive: Archive,
    /// The archive's entries in lower case, each with a slash after it.
    folded_names: BTreeSet<String>,
}

impl Pak {
    fn has_in_any_case(&self, name: &str) -> bool {
        let prefix = folded(name);
        self.folded_names.range(prefix.clone()..).next().is_some_and(|entry| entry.starts_with(&prefix))
    }
}

impl Vfs {
    /// Shows a zip archive's files among those of the working folder. The archive's come first, and cannot be changed.
    pub fn with_pak(zip: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let archive = Archive::open(zip)?.0.with_entry_limit(MAX_FILE_BYTES);
        let pak = Pak { folded_names: archive.names_under("").map(folded).collect(), archive };
        let folder = Self::default().working_folder();
        Ok(Self { pak: Some((folder.clone(), Arc::new(pak))), folder: Some(folder), ..Self::default() })
    }

    /// Takes the pak along to another working folder, whose path is absolute and has no links.
    pub fn moved_to(self, folder: PathBuf) -> Self {
        Self { pak: self.pak.map(|(_, pak)| (folder.clone(), pak)), folder: Some(folder), ..self }
    }

    /// Whether there is a pak and this path leads to the disk, where nobody has signed what is there.
    pub fn is_beside_pak(&self, path: &Path) -> bool {
        self.pak.is_some() && matches!(self.place(path), Place::Disk(_))
    }

    pub(super) fn place_in_pak(&self, absolute: &Path) -> Option<Place<'_>> {
        let (folder, pak) = self.pak.as_ref()?;
        let name = name_within(folder, absolute)?;
        pak.archive.kind(&name).map(|_| Place::Archive(&pak.archive, name))
    }

    /// Whether the pak has this name in another case. The disk must then not answer to it, as Windows's would.
    pub(super) fn is_hidden_by_pak(&self, absolute: &Path) -> bool {
        let has = |(folder, pak): &(PathBuf, Arc<Pak>)| {
            name_within(folder, absolute).is_some_and(|name| pak.has_in_any_case(&name))
        };
        self.pak.as_ref().is_some_and(has)
    }

    pub(super) fn is_pak(&self, archive: &Archive) -> bool {
        self.pak.as_ref().is_some_and(|(_, pak)| std::ptr::eq(&pak.archive, archive))
    }
}

fn folded(name: &str) -> String {
    composed(name).to_lowercase() + "/"
}
