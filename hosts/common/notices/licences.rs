//! Finds the licence texts in a crate's source, those of the libraries and fonts that it carries included.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::tree::Crate;

const FILE_STARTS: [&str; 6] = ["copying", "copyright", "licence", "license", "notice", "unlicense"];
/// Nothing in these goes into a program.
const UNUSED_FOLDERS: [&str; 8] = ["benches", "ci", "doc", "docs", "examples", "images", "test", "tests"];
const FOLDER_DEPTH: usize = 3;
const APACHE_END: &str = "END OF TERMS AND CONDITIONS";

/// A work by others that a crate carries or is a port of.
struct Carried {
    by: &'static str,
    name: &'static str,
    licence: &'static str,
    source: &'static str,
    /// Who holds it under the MIT licence, if the crate does not say. Else its texts are those in the crate's folders.
    holder: Option<&'static str>,
}

#[rustfmt::skip]
const CARRIED: &[Carried] = &[
    Carried { by: "box2d-rs", name: "Box2D", licence: "MIT", source: "https://box2d.org", holder: Some("2019 Erin Catto") },
    Carried { by: "dejavu", name: "DejaVu fonts", licence: "Bitstream-Vera", source: "https://dejavu-fonts.github.io", holder: None },
    Carried { by: "libsodium-sys", name: "libsodium", licence: "ISC", source: "https://libsodium.org", holder: None },
    Carried { by: "luajit-src", name: "LuaJIT", licence: "MIT", source: "https://luajit.org", holder: None },
];

pub struct Work {
    pub name: String,
    pub licence: String,
    pub source: String,
    pub texts: Vec<String>,
}

pub fn standard_library() -> Work {
    Work {
        name: "The Rust standard library".into(),
        licence: "MIT OR Apache-2.0".into(),
        source: "https://github.com/rust-lang/rust".into(),
        texts: vec![mit("The Rust Project Contributors")],
    }
}

/// The crate itself, and any work that it is known to carry.
pub fn works_in(member: &Crate) -> Result<Vec<Work>, String> {
    let unreadable = |cause| format!("cannot read '{}': {cause}", member.folder.display());
    let mut files = Vec::new();
    find(&member.folder, FOLDER_DEPTH, &mut files).map_err(unreadable)?;
    files.sort();
    let (own, nested): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.parent() == Some(&member.folder));
    let (mut texts, mut nested) = (read(&own).map_err(unreadable)?, read(&nested).map_err(unreadable)?);

    let carried = CARRIED.iter().find(|work| work.by == member.name).map(|work| Work {
        name: work.name.into(),
        licence: work.licence.into(),
        source: work.source.into(),
        texts: work.holder.map_or_else(|| std::mem::take(&mut nested), |holder| vec![mit(holder)]),
    });
    if texts.is_empty() && !member.licence.contains(" AND ") && member.licence.split([' ', '/']).any(|id| id == "MIT") {
        texts.push(mit(&format!("the authors of {}", member.name)));
    }
    texts.append(&mut nested);
    let Crate { name, version, licence, repository, .. } = member;
    let source = if repository.is_empty() { format!("the Rust crate {name}") } else { repository.clone() };
    let own = Work { name: format!("{name} {version}"), licence: licence.clone(), source, texts };
    Ok([own].into_iter().chain(carried).collect())
}

/// Gives the text to those that only name the Apache licence. Its terms name no holder, so any copy will do.
pub fn share_apache_text(works: &mut [Work]) {
    let terms = |text: &String| {
        let end = text.find(APACHE_END).filter(|_| text.trim_start().starts_with("Apache License"))?;
        Some(text[..end + APACHE_END.len()].to_owned())
    };
    let terms = works.iter().flat_map(|work| &work.texts).find_map(terms);
    for work in works.iter_mut().filter(|work| work.texts.is_empty() && work.licence.contains("Apache-2.0")) {
        work.texts.extend(terms.clone());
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

/// For a work that names the MIT licence and comes without its text. Ours has the same terms.
fn mit(holder: &str) -> String {
    let ours = include_str!("../../../LICENSE").replace('\r', "");
    let terms = &ours[ours.find("Permission is hereby granted").expect("our licence is the MIT licence")..];
    format!("MIT License\n\nCopyright (c) {holder}\n\n{}", terms.trim_end())
}
