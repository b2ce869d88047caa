//! Gathers the licences of a program's dependencies, which the program embeds. `src/notices.rs` reads the result.

mod licences;
mod tree;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use self::licences::Work;
use crate::variable;

pub fn write(out: &Path) {
    let program = variable("CARGO_PKG_NAME");
    let folder = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let workspace = folder.ancestors().nth(2).expect("the programs are in hosts/");
    watch(&workspace.join("Cargo.lock"));
    watch(&workspace.join("Cargo.toml"));

    // A runtime without notices still runs games. Only `package` refuses it.
    let text = gather(&program, &folder, workspace, out).unwrap_or_else(|cause| {
        println!("cargo:warning=this {program} cannot be packaged, for want of notices: {}", cause.replace('\n', " "));
        String::new()
    });
    let version = variable("CARGO_PKG_VERSION");
    let platform = format!("{}-{}", variable("CARGO_CFG_TARGET_OS"), variable("CARGO_CFG_TARGET_ARCH"));
    let record = format!("\u{1}moai-host notices 1 {program} {version} {platform} {}\n{text}", text.len());
    fs::write(out.join("notices"), record).expect("OUT_DIR can be written");
}

fn watch(file: &Path) {
    println!("cargo:rerun-if-changed={}", file.display());
}

fn gather(program: &str, folder: &Path, workspace: &Path, out: &Path) -> Result<String, String> {
    let mut works = licences::toolchain(&variable("CARGO_CFG_TARGET_OS"));
    for member in tree::of(program, folder, workspace, out)? {
        if member.is_ours {
            // A change of features can bring in a crate that the lock file has already.
            watch(&member.folder.join("Cargo.toml"));
        } else {
            works.extend(licences::works_in(&member)?);
        }
    }
    licences::share_standard_texts(&mut works);
    Ok(markdown(program, &works))
}

fn markdown(program: &str, works: &[Work]) -> String {
    let mut page = format!(
        "# Third-party notices\n\n\
         This program is built on {program}, which contains these works or was built with their help.\n\
         The source of each, those under the Mozilla Public License included, is at the address given.\n\n\
         | Work | Licence | Source | Texts |\n|---|---|---|---|\n"
    );
    // Texts that differ only in white space are printed once.
    let (mut numbers, mut texts) = (BTreeMap::new(), Vec::<(&str, Vec<&str>)>::new());
    for work in works {
        let mut cited = Vec::new();
        for text in &work.texts {
            let number = *numbers.entry(text.split_whitespace().collect::<String>()).or_insert_with(|| {
                texts.push((text, Vec::new()));
                texts.len()
            });
            texts[number - 1].1.push(&work.name);
            cited.push(format!("[{number}](#text-{number})"));
        }
        if cited.is_empty() {
            println!("cargo:warning={} comes with no text of its licence, {}", work.name, work.licence);
        }
        _ = writeln!(page, "| {} | {} | {} | {} |", work.name, work.licence, work.source, cited.join(", "));
    }
    for ((text, names), number) in texts.iter().zip(1..) {
        _ = write!(page, "\n## Text {number}\n\nFor {}.\n\n`````text\n{text}\n`````\n", names.join(", "));
    }
    page
}
