//! Chooses the file for each save, so that two saves never share a file on any file system.
//!
//! A save is the file `NAME.save` where that is possible. It is `encoded/HEX.save` if some system forbids that file
//! name, or if the folder already has one that differs from it only in case or in how accents are stored.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use moai_assets::{EntryKind, Located, Vfs, composed, fold_case, is_windows_device};
use moai_data::{encoding, json};
use rustc_hash::FxHashMap;

pub(super) const EXTENSION: &str = ".save";
/// The key under which a save keeps a name that is not ASCII, since some file systems respell such names.
pub(super) const NAME_KEY: &str = "name";
const ENCODED_FOLDER: &str = "encoded";

#[derive(Default)]
pub(super) struct SaveFolder {
    /// Absolute, since scripts may change the working folder.
    pub(super) path: PathBuf,
    /// The stems of the folder's saves by their [`folded`] form, so that the folder is not listed for each call.
    stems: Option<FxHashMap<String, Vec<String>>>,
}

impl SaveFolder {
    /// The file that has this save or would get it. `is_for_writing` keeps later saves from choosing a similar name.
    pub(super) fn file_of(&mut self, vfs: &Vfs, name: &[u8], is_for_writing: bool) -> PathBuf {
        let folder = self.find(vfs);
        let digits = encoding::to_hex(name).unwrap_or_default().to_ascii_lowercase();
        let encoded = file_in(&folder.join(ENCODED_FOLDER), &String::from_utf8_lossy(&digits));
        let Some(name) = str::from_utf8(name).ok().filter(|_| vfs.kind(&encoded).is_none()) else { return encoded };

        let (plain, key) = (file_in(&folder, name), folded(name));
        let is_taken = is_portable(name) && vfs.kind(&plain).is_some();
        // Another process may have written the file since the folder was listed.
        self.stems.take_if(|stems| is_taken && !stems.get(&key).is_some_and(|known| known.iter().any(|it| it == name)));
        let stems = self.stems.get_or_insert_with(|| index_of(vfs, &folder));
        let mut similar: Vec<_> =
            stems.get(&key).into_iter().flatten().filter(|stem| vfs.kind(&file_in(&folder, stem)).is_some()).collect();
        similar.sort_by_key(|stem| *stem != name);
        if let Some(own) = similar.iter().find(|stem| holds(vfs, &folder, stem, name)) {
            return file_in(&folder, own);
        }
        if is_taken || !similar.is_empty() || !is_portable(name) {
            return encoded;
        }
        if is_for_writing {
            stems.insert(key, vec![name.into()]);
        }
        plain
    }

    /// The names of all saves.
    pub(super) fn names(&self, vfs: &Vfs) -> BTreeSet<Vec<u8>> {
        let folder = self.find(vfs);
        let plain = stems_in(vfs, &folder).map(|stem| stored_name(vfs, &folder, &stem).unwrap_or(stem).into_bytes());
        let encoded = stems_in(vfs, &folder.join(ENCODED_FOLDER)).flat_map(|stem| encoding::from_hex(stem.as_bytes()));
        plain.chain(encoded).filter(|name| !name.is_empty()).collect()
    }

    /// Returns the folder. Like the game's other folders, it is found whatever the case of its name.
    fn find(&self, vfs: &Vfs) -> PathBuf {
        self.path.to_str().map_or_else(|| self.path.clone(), |path| vfs.spell(path).path)
    }
}

fn file_in(folder: &Path, stem: &str) -> PathBuf {
    folder.join(format!("{stem}{EXTENSION}"))
}

fn stems_in(vfs: &Vfs, folder: &Path) -> impl Iterator<Item = String> + use<> {
    let files = vfs.list(folder).into_iter().flatten().filter(|(_, kind)| *kind == EntryKind::File);
    files.filter_map(|(file, _)| Some(file.strip_suffix(EXTENSION)?.to_owned()))
}

fn index_of(vfs: &Vfs, folder: &Path) -> FxHashMap<String, Vec<String>> {
    let mut index = FxHashMap::<_, Vec<_>>::default();
    stems_in(vfs, folder).for_each(|stem| index.entry(folded(&stem)).or_default().push(stem));
    index
}

/// Whether the file with this stem is the save of this name. A Mac may have taken the accents of the stem apart.
fn holds(vfs: &Vfs, folder: &Path, stem: &str, name: &str) -> bool {
    stored_name(vfs, folder, stem).map_or_else(|| stem == name || composed(stem) == name, |stored| stored == name)
}

/// Returns the name that is stored in a save's file, unless the file has since been copied or renamed.
fn stored_name(vfs: &Vfs, folder: &Path, stem: &str) -> Option<String> {
    if stem.is_ascii() {
        return None;
    }
    let bytes = vfs.read(&Located { path: file_in(folder, stem), was_misspelt: false }).ok()?;
    let stored = json::parse(&bytes).ok()?[NAME_KEY].as_str()?.to_owned();
    (composed(&stored) == composed(stem)).then_some(stored)
}

/// Returns a key that is the same for names that some file system may confuse. The round trip through upper case makes
/// "ß" equal "ss".
pub(super) fn folded(name: &str) -> String {
    composed(&fold_case(name).to_uppercase().to_lowercase())
}

fn is_portable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim();
    !stem.is_empty()
        && !is_windows_device(stem)
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}
