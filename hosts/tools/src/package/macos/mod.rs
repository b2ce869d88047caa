//! A game as a macOS app: its folders, `Info.plist`, icon and list of sealed resources.

mod signature;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use icns::{IconElement, IconFamily, OSType};
use moai_host_common::{Failure, Icon, Project};
use plist::{Dictionary, Value};
use sha1::Sha1;
use sha2::{Digest, Sha256};

pub(super) use self::signature::{Seal, sign};
use super::cannot;
use super::destination::write_durably;
use super::layout::PackageInfo;

/// `scripts/toolchain` builds the runtime for this version.
const OLDEST_MACOS: &str = "11.0";
const ICON_FILE: &str = "Icon.icns";
/// The types of icon that hold a PNG, with their sides in pixels.
const ICON_TYPES: [(&[u8; 4], u32); 6] =
    [(b"ic11", 32), (b"ic12", 64), (b"ic07", 128), (b"ic08", 256), (b"ic09", 512), (b"ic10", 1024)];

pub(super) struct App {
    name: String,
    /// The name of the executable and the pak. It is ASCII, because some tools that unpack a zip file change how an
    /// accent is stored, and a sealed name that has changed breaks the signature.
    inner_name: String,
}

impl App {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), inner_name: if name.is_ascii() { name } else { "Game" }.into() }
    }

    pub(super) fn folder(&self) -> String {
        format!("{}.app", self.name)
    }

    pub(super) fn executable(&self) -> String {
        format!("{}/Contents/MacOS/{}", self.folder(), self.inner_name)
    }

    pub(super) fn pak(&self) -> String {
        format!("{}/Contents/Resources/{}.pak", self.folder(), self.inner_name)
    }

    pub(super) fn pak_from_executable(&self) -> String {
        format!("../Resources/{}.pak", self.inner_name)
    }

    /// Writes everything but the pak and the executable, and returns what the executable's signature must cover.
    pub(super) fn write_resources(
        &self,
        package: &Path,
        game: &PackageInfo,
        files: &[(&str, &[u8])],
    ) -> Result<Seal, Failure> {
        let contents = package.join(self.folder()).join("Contents");
        let (resources, icon) = (contents.join("Resources"), game.icon.map(icon_file));
        for (name, bytes) in files.iter().copied().chain(icon.as_deref().map(|icon| (ICON_FILE, icon))) {
            write_durably(&resources.join(name), bytes)?;
        }
        let sealed = sealed_resources(&resources).map_err(cannot("read", &resources))?;
        let seal = Seal { info: to_xml(&self.info(game)), resources: to_xml(&sealed) };
        write_durably(&contents.join("Info.plist"), &*seal.info)?;
        write_durably(&contents.join("_CodeSignature/CodeResources"), &*seal.resources)?;
        Ok(seal)
    }

    fn info(&self, game: &PackageInfo) -> Value {
        let Project { name, .. } = game.project;
        let [major, minor, patch, _] = game.project.version_numbers();
        let version = format!("{major}.{minor}.{patch}");
        let texts = [
            ("CFBundleDisplayName", name.as_str()),
            ("CFBundleExecutable", &self.inner_name),
            ("CFBundleIdentifier", &bundle_id(game.project)),
            ("CFBundleInfoDictionaryVersion", "6.0"),
            ("CFBundleName", name),
            ("CFBundlePackageType", "APPL"),
            ("CFBundleShortVersionString", &version),
            ("CFBundleVersion", &version),
            ("LSApplicationCategoryType", "public.app-category.games"),
            ("LSMinimumSystemVersion", OLDEST_MACOS),
        ];
        let texts = texts.into_iter().chain(game.icon.map(|_| ("CFBundleIconFile", ICON_FILE)));
        // App Nap would slow the steps and the network of a game whose window is hidden.
        let flags = ["NSAppSleepDisabled", "NSHighResolutionCapable"].map(|key| (key, Value::from(true)));
        dictionary(texts.map(|(key, text)| (key, text.into())).chain(flags))
    }
}

/// Apple allows no underscore in an id.
pub(super) fn bundle_id(project: &Project) -> String {
    project.id.replace('_', "-")
}

fn icon_file(icon: &Icon) -> Vec<u8> {
    let elements = ICON_TYPES.map(|(kind, side)| IconElement::new(OSType(*kind), icon.png(side))).into();
    let mut file = Vec::new();
    IconFamily { elements }.write(&mut file).expect("it is written to memory");
    file
}

/// Returns the contents of `CodeResources`. It lists each file twice: macOS checks the second list, which has SHA-256.
fn sealed_resources(folder: &Path) -> io::Result<Value> {
    let (mut first, mut second) = (Dictionary::new(), Dictionary::new());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (mut file, mut block) = (File::open(entry.path())?, vec![0; 1 << 16]);
        let (mut sha1, mut sha256) = (Sha1::new(), Sha256::new());
        while let length @ 1.. = file.read(&mut block)? {
            sha1.update(&block[..length]);
            sha256.update(&block[..length]);
        }
        let name = format!("Resources/{}", entry.file_name().display());
        first.insert(name.clone(), Value::Data(sha1.finalize().to_vec()));
        second.insert(name, dictionary([("hash2", Value::Data(sha256.finalize().to_vec()))]));
    }
    first.sort_keys();
    second.sort_keys();
    // Of the rules that match a path, the one with the greatest weight decides.
    let rule = |flag, weight: f64| dictionary([(flag, true.into()), ("weight", weight.into())]);
    let rules = [
        ("^(.*/)?\\.DS_Store$", rule("omit", 2000.0)),
        ("^.*", true.into()),
        ("^Info\\.plist$", rule("omit", 20.0)),
        ("^MacOS/", rule("nested", 10.0)),
        ("^Resources/", dictionary([("weight", 20.0.into())])),
    ];
    Ok(dictionary([
        ("files", first.into()),
        ("files2", second.into()),
        ("rules", dictionary([("^Resources/", true.into())])),
        ("rules2", dictionary(rules)),
    ]))
}

fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Dictionary::from_iter(entries).into()
}

fn to_xml(value: &Value) -> Vec<u8> {
    let mut file = Vec::new();
    value.to_writer_xml(&mut file).expect("it is written to memory");
    file
}
