//! What goes into a pak, and what never does.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use moai_assets::MAX_FILE_BYTES;
use moai_data::text::decode_lossy;
use moai_host_common::{Failure, Patterns, Project, pak};
use moai_script::{Recording, SyntaxChecker};

use super::progress::{self, Progress};
use super::{LICENCE_FILE, cannot, zip_file};

/// These are left out unless the project file includes them.
#[rustfmt::skip]
const USUALLY_LEFT_OUT: [&str; 14] = [
    "/build/", "/dist/", "/doc/", "/docs/", "/spec/", "/target/", "/test/", "/tests/",
    "/*.md", "*_test.lua", ".*", "*~", "Thumbs.db", "desktop.ini",
];
/// These are always left out. So are packages, recordings and secrets, which are recognised by their contents.
const ALWAYS_LEFT_OUT: [&str; 6] = ["/Saved/", "*.key", "*.jks", "*.keystore", "*.p12", "*.pfx"];
/// Only a server's package has this folder, unless the project file includes it by name.
const SERVER_FOLDER: &str = "server";
/// A line of a secret's file begins with one of these.
const SECRET_STARTS: [&str; 3] = ["moai-android-key ", "moai-signing-key ", "moai-server-identity "];
const SNIFFED_BYTES: u64 = 4096;
const MAX_NAMES_SHOWN: usize = 20;

pub(super) enum Content {
    /// Empty folders are kept, because a game may expect to write in one.
    Folder,
    File {
        path: PathBuf,
        size: u64,
    },
    Made(Vec<u8>),
}

pub(crate) struct Contents {
    /// By their names in the pak, which have forward slashes.
    pub(super) entries: BTreeMap<String, Content>,
    /// The names of the pictures that cooked models use, and whether each is a normal map.
    pub(super) model_pictures: BTreeMap<String, bool>,
    left_out: Vec<String>,
    left_to_server: Vec<String>,
}

impl Contents {
    /// `out` is the folder for packages, which may be within the game's.
    pub(crate) fn gather(folder: &Path, project: &Project, out: &Path, is_for_server: bool) -> Result<Self, Failure> {
        let mut walk = Walk {
            project,
            is_for_server,
            root: fs::canonicalize(folder).map_err(cannot("read", folder))?,
            out: fs::canonicalize(out).ok(),
            usually_left_out: Patterns::parse(&USUALLY_LEFT_OUT).expect("they are valid"),
            always_left_out: Patterns::parse(&ALWAYS_LEFT_OUT).expect("they are valid"),
            ancestors: Vec::new(),
            entries: BTreeMap::new(),
            left_out: Vec::new(),
            left_to_server: Vec::new(),
        };
        walk.enter(folder, "", false)?;
        let Walk { mut entries, left_out, left_to_server, .. } = walk;
        // The runtime reads what the game is called from this, and has no folder's name to fall back on.
        entries.insert(Project::FILE_NAME.into(), Content::Made(project.to_shipped_text().into()));
        Ok(Self { entries, model_pictures: BTreeMap::new(), left_out, left_to_server })
    }

    pub(super) fn report_left_out(&self) {
        report("Leaving out", self.left_out.clone());
        report("Leaving to the server's package:", self.left_to_server.clone());
    }

    /// Hashes what changes when a file is saved, without reading the file.
    pub(crate) fn hash_versions(&self, hasher: &mut impl Hasher) {
        for (name, content) in &self.entries {
            match content {
                Content::Folder => name.hash(hasher),
                Content::File { path, size } => {
                    (name, size, path.metadata().and_then(|it| it.modified()).ok()).hash(hasher)
                }
                Content::Made(bytes) => bytes.hash(hasher),
            }
        }
    }

    /// Reads each script, and gives its name and its source.
    pub(super) fn scripts(&self) -> impl Iterator<Item = Result<(&str, Vec<u8>), Failure>> {
        self.entries.iter().filter_map(|(name, content)| match content {
            Content::File { path, .. } if is_script(name) => {
                Some(fs::read(path).map(|source| (name.as_str(), source)).map_err(cannot("read", path)))
            }
            _ => None,
        })
    }

    /// Reports every script that does not compile.
    pub(super) fn check_scripts(&self) -> Result<(), Failure> {
        let sizes = self.entries.iter().filter(|(name, _)| is_script(name)).map(|(_, content)| content.size());
        let progress = Progress::new("Checking scripts", sizes.sum());
        let (checker, mut problems) = (SyntaxChecker::new().map_err(Failure::System)?, Vec::new());
        for script in self.scripts() {
            let (name, source) = script?;
            progress.advance(source.len() as u64);
            problems.extend(checker.check(name, source).err());
        }
        if problems.is_empty() {
            return Ok(());
        }
        let advice =
            format!("One that the game does not use can go in `exclude`, under [package] in {}.", Project::FILE_NAME);
        let problems = problems.join("\n");
        Err(Failure::System(format!("nothing was packaged, because of these scripts:\n{problems}\n{advice}")))
    }

    pub(super) fn file_count(&self) -> usize {
        self.entries.values().filter(|content| !matches!(content, Content::Folder)).count()
    }

    pub(super) fn size(&self) -> u64 {
        self.entries.values().map(Content::size).sum()
    }
}

impl Content {
    fn size(&self) -> u64 {
        match self {
            Self::Folder => 0,
            Self::File { size, .. } => *size,
            Self::Made(bytes) => bytes.len() as u64,
        }
    }
}

struct Walk<'a> {
    project: &'a Project,
    is_for_server: bool,
    /// The canonical path of the game's folder.
    root: PathBuf,
    /// The canonical path of the output folder, if it exists yet.
    out: Option<PathBuf>,
    usually_left_out: Patterns,
    always_left_out: Patterns,
    /// The canonical paths of the folders that are being walked. Links are followed, and may lead back to one.
    ancestors: Vec<PathBuf>,
    entries: BTreeMap<String, Content>,
    left_out: Vec<String>,
    left_to_server: Vec<String>,
}

impl Walk<'_> {
    /// `only_included` is for a folder that is left out, except for the entries that the project file includes.
    fn enter(&mut self, folder: &Path, prefix: &str, only_included: bool) -> Result<(), Failure> {
        let real_path = fs::canonicalize(folder).map_err(cannot("read", folder))?;
        if self.ancestors.iter().any(|ancestor| ancestor.starts_with(&real_path)) {
            return Err(cannot("pack", folder)("it is a link to a folder that it is in"));
        }
        self.ancestors.push(real_path);
        for entry in fs::read_dir(folder).map_err(cannot("read", folder))? {
            let entry = entry.map_err(cannot("read", folder))?;
            self.visit(&entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()), only_included)?;
        }
        self.ancestors.pop();
        Ok(())
    }

    fn visit(&mut self, path: &Path, name: String, only_included: bool) -> Result<(), Failure> {
        let (Project { include, exclude, icon, .. }, is_folder) = (self.project, path.is_dir());
        if self.always_left_out.matches(&name, is_folder) || path.join(LICENCE_FILE).exists() {
            self.left_out.push(shown(name, is_folder));
            return Ok(());
        }
        if !self.is_for_server && self.is_server_only(path, &name, is_folder) {
            self.left_to_server.push(shown(name, is_folder));
            return Ok(());
        }
        let is_unwanted = only_included
            || self.usually_left_out.matches(&name, is_folder)
            || exclude.matches(&name, is_folder)
            || (is_folder && self.out.is_some() && fs::canonicalize(path).ok() == self.out);
        let leads_to_icon = icon.as_ref().is_some_and(|icon| icon.starts_with(&name));
        if is_unwanted && !include.matches(&name, is_folder) && (is_folder || !leads_to_icon) {
            if is_folder && (leads_to_icon || include.reaches_into(&name)) {
                return self.enter(path, &format!("{name}/"), true);
            }
            self.left_out.push(shown(name, is_folder));
            return Ok(());
        }
        check_name(path).map_err(cannot("pack", path))?;
        if is_folder {
            self.entries.insert(name.clone(), Content::Folder);
            return self.enter(path, &format!("{name}/"), false);
        }
        let size = size_of(path).map_err(cannot("pack", path))?;
        if has_private_contents(path, is_script(&name)).map_err(cannot("read", path))? {
            self.left_out.push(name);
        } else {
            self.entries.insert(name, Content::File { path: path.into(), size });
        }
        Ok(())
    }

    /// Whether a file or folder is only for the server's package, by its own name or by that of a link's target.
    fn is_server_only(&self, path: &Path, name: &str, is_folder: bool) -> bool {
        let Project { include, server_only, .. } = self.project;
        let is_listed = |name: &str| {
            let top_folder = name.split_once('/').map(|(top, _)| top).or(is_folder.then_some(name));
            let is_in_folder = top_folder.is_some_and(|top| top.eq_ignore_ascii_case(SERVER_FOLDER));
            (is_in_folder && !include.names(SERVER_FOLDER)) || server_only.covers(name, is_folder)
        };
        let real_path = fs::canonicalize(path).unwrap_or_default();
        let real_name = real_path.strip_prefix(&self.root).map(|name| name.to_string_lossy().replace('\\', "/"));
        is_listed(name) || real_name.is_ok_and(|name| is_listed(&name))
    }
}

fn shown(name: String, is_folder: bool) -> String {
    name + if is_folder { "/" } else { "" }
}

fn is_script(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".lua")
}

fn check_name(path: &Path) -> Result<(), &'static str> {
    let name = path.file_name().and_then(|name| name.to_str()).ok_or("its name is not UTF-8")?;
    let is_portable = !name.contains('\\') && !name.trim_end_matches(['.', ' ']).is_empty();
    if is_portable { Ok(()) } else { Err("its name would mean something else on Windows") }
}

fn size_of(path: &Path) -> io::Result<u64> {
    let found = fs::metadata(path)?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if found.len() > MAX_FILE_BYTES {
        let limit = progress::size(MAX_FILE_BYTES);
        return Err(io::Error::other(format!("a game cannot read more than {limit} at once")));
    }
    Ok(found.len())
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(SNIFFED_BYTES).read_to_end(&mut start).map(|_| start)
}

/// Whether a file is a key or a recording, by its name or by its contents.
pub(super) fn is_secret(path: &Path, name: &str) -> io::Result<bool> {
    let names = Patterns::parse(&ALWAYS_LEFT_OUT).expect("they are valid");
    let start = start_of(path)?;
    Ok(names.matches(name, false) || (!start.starts_with(pak::MAGIC) && begins_a_secret(&start, is_script(name))))
}

/// Whether a file is a key, a pak, a zipped package or a recording, whatever its name.
fn has_private_contents(path: &Path, is_script: bool) -> io::Result<bool> {
    let start = start_of(path)?;
    Ok(start.starts_with(pak::MAGIC) || zip_file::is_package(&start) || begins_a_secret(&start, is_script))
}

/// A recording is a secret too, because it holds all that was typed.
fn begins_a_secret(start: &[u8], is_script: bool) -> bool {
    let is_secret = |line: &str| {
        // JSON and YAML hold PEM keys as values, but a script that has those words is likely only to parse them.
        let pem = line.split_once("-----BEGIN ").filter(|(before, _)| before.is_empty() || !is_script);
        SECRET_STARTS.iter().any(|secret| line.trim_start().starts_with(secret))
            || pem.is_some_and(|(_, label)| label.contains("PRIVATE KEY"))
    };
    Recording::is_one(start) || decode_lossy(start).lines().any(is_secret)
}

/// Lists the files that were left out, except hidden ones, so that the developer notices if the game needs one.
fn report(heading: &str, mut left_out: Vec<String>) {
    left_out.retain(|name| !name.split('/').any(|part| part.starts_with('.')));
    left_out.sort();
    if left_out.len() > MAX_NAMES_SHOWN {
        let more = left_out.drain(MAX_NAMES_SHOWN..).count();
        left_out.push(format!("and {more} more"));
    }
    if !left_out.is_empty() {
        println!("{heading} {}", left_out.join(", "));
    }
}
