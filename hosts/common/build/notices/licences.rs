//! Finds the licence texts in a crate's source, including those of the libraries and fonts that it bundles.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::tree::Crate;

const FILE_STARTS: [&str; 6] = ["copying", "copyright", "licence", "license", "notice", "unlicense"];
/// Nothing in these goes into a program.
const UNUSED_FOLDERS: [&str; 8] = ["benches", "ci", "doc", "docs", "examples", "images", "test", "tests"];
const FOLDER_DEPTH: usize = 3;
const APACHE_END: &str = "END OF TERMS AND CONDITIONS";

/// Where the licence of a bundled work is.
enum Text {
    /// In the crate's files whose paths begin with this.
    Files(&'static str),
    /// The crate has no file for it. It is the MIT licence, with this holder.
    Mit(&'static str),
    /// Its authors have given up their copyright.
    PublicDomain,
}

/// Works by others that crates bundle or are ports of: the crate, the work, its licence, its home and its text. The
/// texts of those that are not listed here are still found, and go under their crates' names.
#[rustfmt::skip]
const BUNDLED: &[(&str, &str, &str, &str, Text)] = &[
    ("box2d-rs", "Box2D", "MIT", "box2d.org", Text::Mit("2019 Erin Catto")),
    ("box2d-rust", "Box2D 3", "MIT", "box2d.org", Text::Mit("2022 Erin Catto")),
    ("ctt-astcenc", "astcenc", "Apache-2.0", "github.com/ARM-software/astc-encoder", Text::Files("LICENSE-APACHE-ASTCENC")),
    ("ctt-etcpak", "etcpak", "BSD-3-Clause", "github.com/wolfpld/etcpak", Text::Files("LICENSE-BSD-ETCPAK")),
    ("dejavu", "DejaVu fonts", "Bitstream-Vera", "dejavu-fonts.github.io", Text::Files("assets")),
    ("gilrs", "SDL_GameControllerDB", "Zlib", "github.com/mdqinc/SDL_GameControllerDB", Text::Files("SDL_")),
    ("libsodium-sys", "libsodium", "ISC", "libsodium.org", Text::Files("libsodium")),
    ("libsqlite3-sys", "SQLite", "blessing", "sqlite.org", Text::PublicDomain),
    ("luajit-src", "LuaJIT", "MIT", "luajit.org", Text::Files("luajit2")),
    ("meshopt", "meshoptimizer", "MIT", "meshoptimizer.org", Text::Mit("2016-2026 Arseny Kapoulkine")),
];

pub struct Work {
    pub name: String,
    pub licence: String,
    pub source: String,
    pub texts: Vec<String>,
}

/// Returns the libraries that the compilers link into a program for this system. GCC's own libraries are left out,
/// because their licence has an exception that asks for no notice.
pub fn toolchain(system: &str) -> Vec<Work> {
    let work = |name: &str, licence: &str, source: &str, holder| Work {
        name: name.into(),
        licence: licence.into(),
        source: source.into(),
        texts: vec![mit(holder)],
    };
    let rust = "https://github.com/rust-lang/rust";
    let mut works = vec![work("The Rust standard library", "MIT OR Apache-2.0", rust, "The Rust Project Contributors")];
    if system == "windows" {
        let (name, licence) = ("The MinGW-w64 runtime and winpthreads", "ZPL-2.1 AND MIT AND BSD-3-Clause");
        works.push(work(name, licence, "https://www.mingw-w64.org", "the mingw-w64 project"));
    }
    if system == "emscripten" {
        works.push(work("Emscripten", "MIT", "https://emscripten.org", "2010-2014 Emscripten authors"));
        works.push(work("musl", "MIT", "https://musl.libc.org", "2005-2020 Rich Felker, et al."));
    }
    works
}

/// Returns the crate itself, and any work that it is known to bundle.
pub fn works_in(member: &Crate) -> Result<Vec<Work>, String> {
    let unreadable = |cause| format!("cannot read '{}': {cause}", member.folder.display());
    let mut files = Vec::new();
    find(&member.folder, FOLDER_DEPTH, &mut files).map_err(unreadable)?;
    files.sort();
    let mut bundled = None;
    if let Some(&(_, name, licence, home, ref text)) = BUNDLED.iter().find(|(by, ..)| *by == member.name) {
        let texts = match text {
            Text::Mit(holder) => vec![mit(holder)],
            Text::PublicDomain => vec![format!("{name} is in the public domain.")],
            Text::Files(start) => {
                let start = member.folder.join(start).to_string_lossy().into_owned();
                let theirs: Vec<_> = files.extract_if(.., |file| file.to_string_lossy().starts_with(&start)).collect();
                read(&theirs).map_err(unreadable)?
            }
        };
        bundled = Some(Work { name: name.into(), licence: licence.into(), source: format!("https://{home}"), texts });
    }
    let mut texts = read(&files).map_err(unreadable)?;
    let has_its_own = files.iter().any(|file| file.parent() == Some(&member.folder));
    if !has_its_own && member.licence.split([' ', '/', '(', ')']).any(|id| id == "MIT") {
        texts.push(mit(&format!("the authors of {}", member.name)));
    }
    let Crate { name, version, licence, repository, .. } = member;
    let source = if repository.is_empty() { format!("the Rust crate {name}") } else { repository.clone() };
    let own = Work { name: format!("{name} {version}"), licence: licence.clone(), source, texts };
    Ok([own].into_iter().chain(bundled).collect())
}

/// Adds the text to works that only name the Apache, Mozilla or Boost licence. These texts name no copyright holder,
/// so another work's copy can be used.
pub fn share_standard_texts(works: &mut [Work]) {
    let terms = |text: &String| {
        let end = text.find(APACHE_END).filter(|_| text.trim_start().starts_with("Apache License"))?;
        Some(text[..end + APACHE_END.len()].to_owned())
    };
    let terms = works.iter().flat_map(|work| &work.texts).find_map(terms);
    for work in works.iter_mut().filter(|work| work.texts.is_empty() && work.licence.contains("Apache-2.0")) {
        work.texts.extend(terms.clone());
    }
    for (licence, title) in [("MPL-2.0", "Mozilla Public License Version 2.0"), ("BSL-1.0", "Boost Software License")] {
        let terms =
            works.iter().flat_map(|work| &work.texts).find(|text| text.trim_start().starts_with(title)).cloned();
        for work in works.iter_mut().filter(|work| work.texts.is_empty() && work.licence == licence) {
            work.texts.extend(terms.clone());
        }
    }
}

fn find(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let holds_licences = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("licenses"));
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.file_type()?.is_dir() {
            if depth > 0 && !name.starts_with('.') && !UNUSED_FOLDERS.contains(&name.as_str()) {
                find(&entry.path(), depth - 1, files)?;
            }
        } else if !name.ends_with(".rs") && (holds_licences || FILE_STARTS.iter().any(|start| name.starts_with(start)))
        {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn read(files: &[PathBuf]) -> io::Result<Vec<String>> {
    let tidy = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).replace('\r', "").trim_matches('\n').to_owned();
    files.iter().map(|file| fs::read(file).map(tidy)).collect()
}

/// Makes the text for a work that only names the MIT licence, from the terms in our own licence.
fn mit(holder: &str) -> String {
    let ours = include_str!("../../../../LICENSE").replace('\r', "");
    let terms = &ours[ours.find("Permission is hereby granted").expect("our licence is the MIT licence")..];
    format!("MIT License\n\nCopyright (c) {holder}\n\n{}", terms.trim_end())
}
