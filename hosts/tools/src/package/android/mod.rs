//! A game as an Android app: an aligned and signed APK, which is made without Android's SDK.

mod binary_xml;
mod chunks;
mod key;
mod manifest;
mod resources;
mod signature;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::Path;

use moai_assets::image::is_picture_name;
use moai_cook::Family;
use moai_host_common::{Failure, Project};
use moai_host_native::{PAK_IN_APK, Stamp};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

use self::key::Key;
use self::manifest::Manifest;
use super::contents::Contents;
use super::key_file::KeyFile;
use super::layout::PackageInfo;
use super::runtime::{ANDROID_LIBRARY, Runtime};
use super::{cannot, cooking, progress};

/// The launcher's icon on the densest screens, in pixels.
const ICON_SIDE: u32 = 192;
/// Android maps stored files into memory. A library must begin at a page, and the largest pages have 16 KiB.
const STORED: SimpleFileOptions = DEFLATED.compression_method(CompressionMethod::Stored).with_alignment(4);
const LIBRARY: SimpleFileOptions = STORED.with_alignment(16 << 10);
const DEFLATED: SimpleFileOptions =
    SimpleFileOptions::DEFAULT.system(System::Unix).compression_method(CompressionMethod::Deflated);
/// An APK cannot use zip's 64-bit sizes, and some installers keep its size in 31 bits. This leaves room for the runtime.
const MAX_PAK_BYTES: u64 = 1900 << 20;

pub(super) struct App {
    manifest: Manifest,
    key: Key,
}

impl App {
    /// Checks that the project suits Android, and loads its key. `named_key` is the value of `--android-key`.
    pub(super) fn new(project: &Project, game: &Path, named_key: Option<&Path>) -> Result<Self, Failure> {
        let manifest = Manifest::new(project).map_err(Failure::Usage)?;
        Ok(Self { manifest, key: Key::load(game, named_key)? })
    }

    /// Writes the APK, and moves the pak into it.
    pub(super) fn write(
        &self,
        path: &Path,
        pak_path: &Path,
        game: &PackageInfo,
        runtime: &Runtime,
        licences: &[(&str, &[u8])],
    ) -> Result<(), Failure> {
        let mut pak = File::open(pak_path).map_err(cannot("read", pak_path))?;
        if pak.metadata().map_err(cannot("read", pak_path))?.len() > MAX_PAK_BYTES {
            let most = progress::size(MAX_PAK_BYTES);
            return Err(Failure::System(format!("a game for Android can have at most {most} of files")));
        }
        let mut libraries = runtime.android_libraries()?;
        let stamp = Stamp { key: game.key, pak_name: PAK_IN_APK.into() };
        for (_, library) in &mut libraries {
            stamp.apply(&mut library.bytes).map_err(cannot("package", &library.path))?;
        }
        let mut write = || {
            let file = File::options().read(true).write(true).create_new(true).open(path)?;
            let mut zip = ZipWriter::new(BufWriter::new(file));
            let mut add = |name: &str, options: SimpleFileOptions, contents: &mut dyn Read| -> io::Result<()> {
                zip.start_file(name, options)?;
                io::copy(contents, &mut zip).map(drop)
            };
            // A licence comes first, which is how `package` knows a package and keeps it out of later ones.
            licences.iter().try_for_each(|&(name, mut text)| add(name, DEFLATED, &mut text))?;
            add("AndroidManifest.xml", DEFLATED, &mut &self.manifest.to_bytes(game.icon.is_some())[..])?;
            let table = resources::table(&self.manifest.id, &game.project.name, game.icon.is_some());
            add("resources.arsc", STORED, &mut &table[..])?;
            if let Some(icon) = game.icon {
                add(resources::ICON_FILE, STORED, &mut &icon.png(ICON_SIDE)[..])?;
            }
            for (processor, library) in &libraries {
                add(&format!("lib/{processor}/{ANDROID_LIBRARY}"), LIBRARY, &mut &library.bytes[..])?;
            }
            add(PAK_IN_APK, STORED, &mut pak)?;
            let mut file = zip.finish()?.into_inner()?;
            signature::sign(&mut file, &self.key)?;
            file.sync_all()
        };
        write().map_err(cannot("write", path))?;
        drop(pak);
        fs::remove_file(pak_path).map_err(cannot("remove", pak_path))
    }
}

/// Gives the pictures the cooked copies that phones use, in place of those for desktops.
pub(super) fn cook(contents: &mut Contents, project: &Project, out: &Path) -> Result<(), Failure> {
    let for_desktops = Family::Bc7.suffix();
    contents.entries.retain(|name, _| !name.strip_suffix(&for_desktops).is_some_and(is_picture_name));
    // It has a cache of its own, since cooking fewer pictures for another system would remove the rest from theirs.
    cooking::cook(contents, project, [Family::Astc, Family::Etc2].into(), &out.join(".android"))
}
